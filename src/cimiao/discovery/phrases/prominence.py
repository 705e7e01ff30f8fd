"""Rules for the strings that make up a large share of a text, as they do in a short one.

Six uses of 椰云拿铁 among different neighbours in six lines make it a term, however the model cuts it and whatever its
parts of speech. In a long text the same counts come about by chance, and only the fitted scorer can tell.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import encode
from cimiao.discovery.phrases import parts as role
from cimiao.discovery.phrases.parts import Parts, look_up
from cimiao.discovery.phrases.repeats import Repeated
from cimiao.lexicon.keys import Spans

STRIKING = 250  # A string that comes once in so many characters is judged by these rules alone.
NEIGHBOURS = 4  # A term has so many different ones on each side,
OWN_SHARE = 0.15  # and accounts for this share of the uses of its rarest character.
ALWAYS = 0.8
ALONE = 1.3  # A part stands alone if it occurs this many times as often as the whole.
COMMON = 2000  # The dictionary frequency from which a word is trusted to be the part of speech that it is tagged as.
SHORTEST_FOOTER = 4
LONG = 7
LIGHT_WORDS = encode("很是有请要说让叫来去到能会想")  # Their tags do not tell how freely they join.

Flags = NDArray[np.bool_]


class Verdicts(NamedTuple):
    terms: Flags
    refused: Flags
    footers: Flags  # Neither they nor the words in them are wanted.


def plays(words: Spans, *roles: int) -> Flags:
    found, frequencies = look_up(words)
    return np.isin(found, roles) & (frequencies >= COMMON)


def grammatical(words: Spans) -> Flags:
    return plays(words, role.FUNCTION) | ((words.lengths == 1) & np.isin(words.codes[words.starts], LIGHT_WORDS))


def glued(repeated: Repeated) -> Flags:
    """Whether each string is a word and a neighbour that is no part of it.

    的椰云拿铁 and 一杯椰云拿铁 are, where 椰云拿铁 also stands alone, and 的咖啡 always is; 的卢马 is not.
    """
    (codes, starts, ends), count = repeated.strings, repeated.measures["count"]
    flags = np.zeros(len(count), np.bool_)
    for size in (1, 2):
        sizes = np.minimum(size, ends - starts - 1)
        for leads, edge, rest in (
            (True, Spans(codes, starts, starts + sizes), Spans(codes, starts + sizes, ends)),
            (False, Spans(codes, ends - sizes, ends), Spans(codes, starts, ends - sizes)),
        ):
            roles, frequencies = look_up(rest)
            known, alone = (frequencies > 0) & (roles != role.AMOUNT), repeated.census.counts(rest) >= ALONE * count
            first = edge._replace(ends=edge.starts + 1)
            closed = grammatical(edge) | (leads & plays(edge, role.AMOUNT))
            # 这款, 一杯, 很好; and 买 or 新 before a term. As a word's last character these may be its head: 量子点.
            loose = (sizes == 2) & (grammatical(first) | plays(first, role.AMOUNT))
            loose |= leads & (sizes == 1) & plays(edge, role.VERB, role.QUALITY, role.AMOUNT)
            wide = rest.lengths > 1
            flags |= (closed & (alone | (known & wide))) | (loose & alone & ~known & wide)
    return flags


def is_nominal(parts: Parts) -> Flags:
    """It holds an unknown word, or else ends in a noun and holds no grammatical word."""
    tail, roles = parts.roles[parts.tails], parts.roles
    novel = parts.any_of(np.isin(roles, (role.UNKNOWN, role.LATIN)) & (parts.words.lengths > 1))
    noun = np.isin(tail, (role.NOUN, role.PERSON, role.PLACE, role.PROPER, role.ACTION))
    return novel | (noun & ~parts.any_of(grammatical(parts.words)))


def judge_prominent(repeated: Repeated, parts: Parts) -> Verdicts:
    strings, measures, census = repeated.strings, repeated.measures, repeated.census
    count, positions, lengths = measures["count"], strings.positions(), strings.lengths
    letters = census.counts(Spans(strings.codes, positions, positions + 1))
    own_share = count / np.minimum.reduceat(letters, np.cumsum(lengths) - lengths)
    variety = np.minimum(measures["left_variety"], measures["right_variety"])
    striking, clause, nominal = count * STRIKING >= census.size, measures["clause"] >= ALWAYS, is_nominal(parts)

    # What always opens or closes a clause has shown only one free edge, as 我买了 and 很划算 do.
    breaks = np.maximum(measures["left_break"], measures["right_break"])
    terms = striking & (own_share >= OWN_SHARE) & ((breaks < ALWAYS) | nominal)
    # In a longer text it must hardly ever have the same neighbour twice, and own a character or be too long for chance.
    restless = (variety >= ALWAYS) & (breaks <= 0.5) & ~measures["one_word"]
    terms |= restless & ((own_share >= ALWAYS) | (nominal & (lengths >= LONG)))
    terms &= (np.rint(variety * count) >= NEIGHBOURS) & ~clause & ~glued(repeated)
    closing = clause & (measures["line_end"] >= ALWAYS) & (lengths >= SHORTEST_FOOTER)
    footers = closing & (repeated.cuts.max(axis=1) > 0.5) & ((measures["line_start"] < ALWAYS) | ~nominal)
    return Verdicts(terms, (striking & ~terms) | closing, footers)
