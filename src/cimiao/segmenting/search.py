"""The shorter words inside long tokens, which a search engine indexes too."""

from functools import cache
from itertools import chain

import numpy as np

from cimiao.corpus.characters import HAN, encode, kinds_of
from cimiao.lattice.matches import find_matches
from cimiao.lattice.user_words import DELETED
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.table import Table, entries_for

Token = tuple[str, int, int]


@cache
def dictionary_table() -> Table:
    """As in jieba, the words of two and three characters."""
    words = dictionary().words
    return Table(entries_for(words.take((words.lengths == 2) | (words.lengths == 3)), 1))


def with_inner_words(text: str, tokens: list[Token], user: Table) -> list[Token]:
    codes = encode(text)
    known, own = find_matches(dictionary_table(), codes), find_matches(user, codes)
    starts, ends = np.append(known.starts, own.starts), np.append(known.ends, own.ends)
    token_ends = np.array([end for _, _, end in tokens], np.int64)
    numbers = np.searchsorted(token_ends, starts, "right")
    kept = (ends <= token_ends[numbers]) & (ends - starts < np.diff(token_ends, prepend=0)[numbers])
    kept &= user.values_of(np.append(known.keys, own.keys)) != DELETED
    han = np.concatenate([[True], kinds_of(codes) == HAN, [True]])
    kept &= (han[starts] | han[starts + 1]) & (han[ends] | han[ends + 1])  # No edge inside a Latin word.
    inner: list[list[Token]] = [[] for _ in tokens]
    for number, length, start in sorted(
        set(zip(*(c[kept].tolist() for c in (numbers, ends - starts, starts)), strict=True))
    ):
        inner[number].append((text[start : start + length], start, start + length))
    return list(chain.from_iterable([*words, token] for words, token in zip(inner, tokens, strict=True)))
