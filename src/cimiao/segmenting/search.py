"""The words inside and across tokens, which a search engine indexes too."""

import math
from functools import cache
from itertools import chain

import numpy as np

from cimiao.corpus.characters import DIGIT, INVISIBLE, LETTER, encode, kinds_of
from cimiao.lattice.matches import find_matches
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Offsets
from cimiao.lexicon.table import DELETED, Table, entries_for

Token = tuple[str, int, int]


@cache
def dictionary_table(longest: float) -> Table:
    words = dictionary().words
    return Table(entries_for(words.take((words.lengths >= 2) & (words.lengths <= longest)), 1))


def word_spans(text: str, dictionary_words: Table, user: Table) -> tuple[Offsets, Offsets]:
    """Where the words of either table start and end, but for deleted ones and those with an edge in a Latin word."""
    codes = encode(text)
    known, own = find_matches(dictionary_words, codes), find_matches(user, codes)
    starts, ends = np.append(known.starts, own.starts), np.append(known.ends, own.ends)
    kept = user.values_of(np.append(known.keys, own.keys)) != DELETED
    kinds = kinds_of(codes)
    visible = np.flatnonzero(kinds != INVISIBLE)
    latin = ((kinds == LETTER) | (kinds == DIGIT))[visible]
    inside = np.zeros(len(codes) + 1, np.bool_)
    inside[visible[1:]] = latin[:-1] & latin[1:]
    kept &= ~(inside[starts] | inside[ends])
    return starts[kept], ends[kept]


def with_all_words(text: str, tokens: list[Token], user: Table) -> list[str]:
    """By start, then by length. As in jieba, a single character is given only where no word covers it."""
    starts, ends = word_spans(text, dictionary_table(math.inf), user)
    spans = set(zip(starts.tolist(), ends.tolist(), strict=True))
    covered = {place for start, end in spans for place in range(start, end)}
    spans |= {(start, end) for _, start, end in tokens if end - start > 1 or start not in covered}
    return [text[start:end] for start, end in sorted(spans)]


def with_inner_words(text: str, tokens: list[Token], user: Table) -> list[Token]:
    """As in jieba, the dictionary gives its words of two and three characters."""
    starts, ends = word_spans(text, dictionary_table(3), user)
    token_ends = np.array([end for _, _, end in tokens], np.int64)
    numbers = np.searchsorted(token_ends, starts, "right")
    kept = (ends <= token_ends[numbers]) & (ends - starts < np.diff(token_ends, prepend=0)[numbers])
    inner: list[list[Token]] = [[] for _ in tokens]
    for number, length, start in sorted(
        set(zip(*(c[kept].tolist() for c in (numbers, ends - starts, starts)), strict=True))
    ):
        inner[number].append((text[start : start + length], start, start + length))
    return list(chain.from_iterable([*words, token] for words, token in zip(inner, tokens, strict=True)))
