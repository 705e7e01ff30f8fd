"""The repeats of a text that are no mere piece of a longer one, and how they sit among their neighbours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import encode
from cimiao.index.frequent import Runs, frequent_strings
from cimiao.index.suffixes import DEPTH
from cimiao.lattice.spans import CUT, Chances
from cimiao.lexicon.keys import Groups, Keys, Offsets, Spans
from cimiao.lexicon.table import KEY, VALUE, Table
from cimiao.methods.protocol import Columns, Text

LEAST_COUNT = 5
LONGEST = DEPTH - 2
PIECE = 0.8  # A string is a piece of the string one character longer that has more than this share of its uses.
CLEAN_EDGE = 0.6  # The mean probability of a cut that each edge needs, unless the string is prominent.
SPLIT = 0.2  # With no likelier cut inside it, a string is left to be judged as a word.
PROMINENT = 3000  # A string is prominent if it comes once in so many characters.
FULL = 255
STEPS_PER_BIT = 1024

# What a neighbour may say of a string: that it is quoted, is a noun, is an item of a list, or is an office.
LINE, QUOTE, BRACKET, NOMINAL, LISTING, APPOINTING = range(1, 7)
HINTS = np.zeros(0x10000, np.uint8)
for hint, characters in {
    LINE: "\n",
    QUOTE: "\"'“”‘’「」『』《》〈〉",
    BRACKET: "【】〔〕()[]",
    NOMINAL: "的等是在有",
    LISTING: "、和与及或",
    APPOINTING: "为兼拜授迁除置改加赠充领以",
}.items():
    HINTS[encode(characters)] = hint


class Census(NamedTuple):
    """How often a text has each of its frequent strings, and so each part of one."""

    table: Table  # Logarithms.
    size: int

    @classmethod
    def of(cls, keys: Keys, counts: Offsets, size: int) -> "Census":
        steps = np.minimum(np.rint(np.log2(counts) * STEPS_PER_BIT).astype(np.uint64), VALUE - np.uint64(1))
        return cls(Table(keys & KEY | steps), size)

    def counts(self, strings: Spans) -> NDArray:
        return np.exp2(self.table.values_of(strings.keys()) / STEPS_PER_BIT)


class Repeated(NamedTuple):
    strings: Spans
    measures: Columns
    cuts: NDArray  # For each string, the mean probability of a cut after each of its characters but the last.
    census: Census

    def take(self, rows: Offsets) -> "Repeated":
        measures = {name: column[rows] for name, column in self.measures.items()}
        return Repeated(self.strings.take(rows), measures, self.cuts[rows], self.census)


def largest_extensions(strings: Spans, keys: Keys, counts: Offsets) -> Columns:
    """The share of each string's occurrences that its commonest neighbour has; 0 if that one is not frequent."""
    longer = np.flatnonzero(strings.lengths > 1)
    codes, starts, ends = strings.take(longer)
    parts = (Spans(codes, starts + 1, ends).keys(), Spans(codes, starts, ends - 1).keys())
    rows = Groups(np.concatenate([keys, *parts])).numbers[len(keys) :].reshape(2, -1)
    largest = np.zeros((2, len(keys)), np.int64)
    for side in range(2):
        np.maximum.at(largest[side], rows[side], counts[longer])
    return {"left_extension": largest[0] / counts, "right_extension": largest[1] / counts}


def mean_of(runs: Runs, values: NDArray) -> NDArray:
    """`values` has an entry for each occurrence. Integers add up to the same in any order."""
    return np.add.reduceat(values, runs.firsts, dtype=np.int64) / runs.counts


def inner_cuts(runs: Runs, starts: Offsets, cuts: NDArray) -> NDArray:
    means, firsts = np.zeros((len(runs.counts), LONGEST), np.float32), np.append(runs.firsts, len(starts))
    for offset in range(1, int(runs.lengths.max(initial=0))):
        row = np.searchsorted(runs.lengths, offset, "right")
        means[row:, offset - 1] = mean_of(runs.take(slice(row, None)), cuts[offset:].take(starts[firsts[row] :])) / FULL
    return means


def neighbours(text: Text, runs: Runs, starts: Offsets) -> Columns:
    """A quotation mark or bracket is looked through, so that a quoted term is seen in its sentence."""
    measures, breaks, quotes = {}, [], []
    rows = np.repeat(np.arange(len(runs.counts)), runs.counts)
    sides = (("left", "line_start", starts - 1, -1), ("right", "line_end", starts + runs.lengths[rows], 1))
    for side, edge, places, outwards in sides:
        hints = HINTS.take(text.folded.take(places, mode="wrap"), mode="clip")
        beyond = HINTS.take(text.folded.take(places + outwards, mode="wrap"), mode="clip")
        quotes.append(hints == QUOTE)
        ids = text.index.ids[places + outwards * (quotes[-1] | (hints == BRACKET))]
        breaks.append(ids == 0)
        measures[edge] = mean_of(runs, (hints == LINE) | (breaks[-1] & (beyond == LINE)))
        pairs = np.sort(rows << 16 | ids)
        measures[f"{side}_variety"] = mean_of(runs, (np.diff(pairs, prepend=-1) != 0) | (pairs & 0xFFFF == 0))
        measures[f"{side}_break"] = mean_of(runs, breaks[-1])
        for name, hint in (("nominal", NOMINAL), ("listing", LISTING), ("appointing", APPOINTING)):
            measures[f"{side}_{name}"] = mean_of(runs, hints == hint)
    return measures | {"clause": mean_of(runs, breaks[0] & breaks[1]), "quoted": mean_of(runs, quotes[0] & quotes[1])}


def repeats_of(text: Text, chances: Chances) -> Repeated:
    """Each step looks at more of each string, and at fewer strings."""
    index, size = text.index, len(text.index.suffixes)
    runs = frequent_strings(index, LEAST_COUNT)
    positions = index.suffixes[runs.slots].astype(np.int64)
    strings = Spans(text.folded, positions, positions + runs.lengths)
    keys = strings.keys()
    census = Census.of(keys, runs.counts, size)
    measures = largest_extensions(strings, keys, runs.counts)
    measures |= {"count": runs.counts, "prominent": runs.counts * PROMINENT >= size}

    def keep(flags: NDArray) -> Offsets:
        nonlocal runs, strings, measures
        rows = np.flatnonzero(flags)
        runs, strings = runs.take(rows), strings.take(rows)
        measures = {name: column[rows] for name, column in measures.items()}
        return rows

    whole = np.maximum(measures["left_extension"], measures["right_extension"]) <= PIECE
    keep(whole & (runs.lengths + measures["prominent"] > 2) & (runs.lengths <= LONGEST))

    cuts = np.full(len(chances) + 1, FULL, np.uint8)  # Before each character.
    np.multiply(chances[:, CUT], FULL, out=cuts[1:], casting="unsafe")
    starts = runs.starts(index)
    measures["left_cut"] = mean_of(runs, cuts.take(starts)) / FULL
    measures["right_cut"] = mean_of(runs, cuts.take(starts + np.repeat(runs.lengths, runs.counts))) / FULL
    measures["clean"] = np.minimum(measures["left_cut"], measures["right_cut"]) >= CLEAN_EDGE
    keep(measures["clean"] | measures["prominent"])

    inner = inner_cuts(runs, runs.starts(index), cuts)
    measures["one_word"] = measures["clean"] & (inner.max(axis=1) < SPLIT)
    measures["ordinary"] = measures["clean"] & ~measures["one_word"] & (runs.lengths > 2)
    inner = inner[keep(measures["ordinary"] | measures["prominent"])]
    return Repeated(strings, measures | neighbours(text, runs, runs.starts(index)), inner, census)
