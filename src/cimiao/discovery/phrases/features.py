"""Describe each repeat by numbers, for training and for scoring alike."""

import numpy as np
from numpy.typing import NDArray

from cimiao.discovery.phrases.parts import AMOUNT, FUNCTION, PERSON, PLACE, ROLES, UNKNOWN, VERB, Parts
from cimiao.discovery.phrases.repeats import Census, Repeated
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Groups, Spans
from cimiao.lexicon.table import Table

SHARES = (
    "left_extension right_extension left_cut right_cut left_variety right_variety left_break right_break clause"
).split()
# For these, that it happens at all says more than how often.
HINTED = "quoted left_nominal right_nominal left_listing right_listing left_appointing right_appointing".split()

# A value in the table of affixes is five logarithms of three bits each: of how many listed terms open with the string,
# close with it and contain it, how many people's names open with it, and how many places' names close with it.
OPENS, CLOSES, WITHIN, SURNAME, GENERIC = FIELDS = range(5)
FIELD_BITS = 3


def log_rate(counts: NDArray, census: Census) -> NDArray:
    return np.log(counts / census.size)


def affix_counts(affixes: Table, strings: Spans) -> NDArray[np.int16]:
    """A row for each field."""
    shifts = np.array(FIELDS, np.int16)[:, None] * FIELD_BITS
    return affixes.values_of(strings.keys()).astype(np.int16) >> shifts & (1 << FIELD_BITS) - 1


def end_features(repeated: Repeated, parts: Parts, which: NDArray, rest: Spans, affixes: Table) -> list[NDArray]:
    """Of the word at one end, and the rest of the string."""
    word, count, census = parts.words.take(which), repeated.measures["count"], repeated.census
    uses, rest_keys = census.counts(word), rest.keys()
    first, last = word._replace(ends=word.starts + 1), word._replace(starts=word.ends - 1)
    return [
        *(parts.roles[which] == role for role in ROLES),
        word.lengths == 1,
        word.lengths > 2,
        np.log1p(parts.frequencies[which]),
        log_rate(uses, census),
        np.log(count / uses),
        np.log(count / census.counts(rest)),
        (dictionary().find(rest_keys) >= 0) & (rest.lengths > 1),
        # A word that ends many repeats, as 刺史 and 总统 do, joins freely.
        *(np.log(groups.sum()[groups.numbers]) for groups in map(Groups, (word.keys(), rest_keys))),
        *affix_counts(affixes, word)[: WITHIN + 1],
        *affix_counts(affixes, first)[[OPENS, CLOSES, SURNAME]],
        *affix_counts(affixes, last)[[OPENS, CLOSES, GENERIC]],
        *(log_rate(census.counts(letter), census) for letter in (first, last)),
    ]


def pair_features(strings: Spans, affixes: Table) -> list[NDArray]:
    """How usual the string's pairs of characters are in listed terms."""
    starts, sizes = strings._replace(ends=strings.ends - 1).positions(), strings.lengths - 1
    counts, firsts = affix_counts(affixes, Spans(strings.codes, starts, starts + 2))[WITHIN], np.cumsum(sizes) - sizes
    return [
        np.minimum.reduceat(counts, firsts),
        np.add.reduceat(counts, firsts) / sizes,
        np.add.reduceat(counts > 0, firsts, dtype=np.int16) / sizes,
    ]


def features_of(repeated: Repeated, parts: Parts, affixes: Table) -> NDArray[np.float32]:
    """A row for each repeat."""
    (codes, starts, ends), measures, census = repeated.strings, repeated.measures, repeated.census
    count, sizes, lengths = measures["count"], parts.tails - parts.heads + 1, ends - starts
    surprise = -np.add.reduceat(log_rate(census.counts(parts.words), census), parts.heads)
    columns = [
        *(np.sqrt(measures[name]) for name in HINTED),
        *(measures[name] for name in SHARES),
        np.log(count),
        log_rate(count, census),
        np.log(count * measures["left_variety"]),
        np.log(count * measures["right_variety"]),
        (surprise + log_rate(count, census)) / np.maximum(sizes - 1, 1),
        repeated.cuts.max(axis=1),
        np.log(lengths),
        lengths == 3,
        lengths == 4,
        sizes > 2,
        sizes > 3,
        *(parts.inside(parts.roles == role) for role in (FUNCTION, AMOUNT, VERB, PERSON, PLACE, UNKNOWN)),
        parts.inside(parts.words.lengths == 1),
        *pair_features(repeated.strings, affixes),
        *end_features(repeated, parts, parts.heads, Spans(codes, parts.words.ends[parts.heads], ends), affixes),
        *end_features(repeated, parts, parts.tails, Spans(codes, starts, parts.words.starts[parts.tails]), affixes),
    ]
    return np.array(columns, np.float32).T
