"""Score the gaps of a line: add up a row of weights for each feature, rectify, and take two weighted sums."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import step
from cimiao.lattice.line import PAD, Line, at
from cimiao.lexicon.table import Slots
from cimiao.methods.crf.features import (
    CORPUS_TERMS,
    FOUND,
    KNOWN,
    LINE_TERMS,
    ROW_SIZE,
    SOURCES,
    STEPS,
    Rows,
    describe_characters,
    describe_repeats,
    describe_words,
)
from cimiao.methods.crf.lanes import add_lanes, load_lanes, rectified_dot
from cimiao.methods.crf.statistics import Statistics

SCALE = 256  # Weights are stored as this many times their value.
UNIT = np.float32(1 / SCALE**2)

# The rows of `outputs`: two that turn the sum into scores, then one to start the sum from for each genre.
GAP, SINGLE, GENRES = 0, 1, 2


class Network(NamedTuple):
    alphabet: NDArray[np.uint16]  # The first row of each folded code point.
    vocabulary: Slots
    weights: NDArray[np.int16]
    outputs: NDArray[np.int16]


class Clues(NamedTuple):
    """What is known beyond the line itself. An empty table has one slot, and absent statistics no row."""

    user: Slots
    found: Slots
    statistics: Statistics
    genre: int


@step
def describe(line: Line, rows: Rows, network: Network, clues: Clues, stop: int) -> None:
    describe_characters(line, rows, network.alphabet, stop)
    for source in range(1 + (len(clues.found) > 1)):  # A loop, so that the matcher is compiled once.
        describe_words(line, rows, clues.found if source else network.vocabulary, stop, FOUND if source else KNOWN)
    if len(clues.statistics):
        describe_repeats(line, rows, clues.statistics, stop)


@step
def score_line(line: Line, rows: Rows, network: Network, clues: Clues, stop: int) -> None:
    describe(line, rows, network, clues, stop)
    with_corpus = len(clues.found) > 1 or len(clues.statistics) > 0
    # A pickled segmenter keeps its genre, though its model's file may since hold a model with fewer.
    bias = load_lanes(network.outputs, GENRES + clues.genre * (GENRES + clues.genre < len(network.outputs)))
    to_gap, to_single = load_lanes(network.outputs, GAP), load_lanes(network.outputs, SINGLE)
    for place in range(PAD, stop):
        hidden = bias
        for term in range(LINE_TERMS):
            row = rows[at(place * ROW_SIZE + SOURCES[term])] + STEPS[term]
            hidden = add_lanes(hidden, load_lanes(network.weights, row))
        if with_corpus:
            for term in range(LINE_TERMS, CORPUS_TERMS):
                row = rows[at(place * ROW_SIZE + SOURCES[term])] + STEPS[term]
                hidden = add_lanes(hidden, load_lanes(network.weights, row))
        line.gap[at(place)] = np.float32(rectified_dot(hidden, to_gap)) * UNIT
        line.single[at(place)] = np.float32(rectified_dot(hidden, to_single)) * UNIT
