"""The chance that a string is a word: its mean probability, corrected by a perceptron.

The perceptron sees the string's pooled evidence, and vectors for its characters and their neighbours.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import CODE_POINTS, Codes
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Spans
from cimiao.methods.products import times
from cimiao.methods.protocol import Columns

FEATURES = 28
SLOTS = 9
HIDDEN = 128
VECTOR_SCALE = np.float32(1 / 48)
ABSENT, NEWLINE = 0, ord("\n")
HOPELESS = 0.08
BATCH = 1024
LARGEST_WEIGHT = 1e6  # No sum of smaller ones overflows.
READINGS = 3
RATE, DECAY, DROPOUT = 0.002, 0.1, 0.15


class Examples(NamedTuple):
    features: NDArray[np.float32]  # A row for each string. The first feature is the one that is corrected.
    slots: Codes


class Ranker(NamedTuple):
    characters: Codes  # Sorted.
    vectors: NDArray[np.int8]  # One for each character, then one for all others. They may have no width.
    layer: NDArray[np.float32]  # From the features and the slots' vectors to the hidden units; the last row, out.

    def rows_of(self, slots: Codes) -> NDArray:
        rows = np.full(int(self.characters.max(initial=0)) + 2, len(self.characters), np.int32)
        rows[self.characters] = np.arange(len(self.characters))
        return rows.take(slots, mode="clip")

    def inputs(self, features: NDArray, rows: NDArray) -> NDArray[np.float32]:
        inputs = np.empty((len(rows), len(self.layer) - 1), np.float32)
        inputs[:, :FEATURES] = features * 2
        np.multiply(self.vectors.take(rows, axis=0).reshape(len(rows), -1), VECTOR_SCALE, out=inputs[:, FEATURES:])
        return inputs

    def predict(
        self, inputs: NDArray, product: Callable[[NDArray, NDArray], NDArray] = times
    ) -> tuple[NDArray, NDArray]:
        hidden = np.maximum(product(inputs, self.layer[:-1]), 0)
        log_odds = 1.5 * inputs[:, 0] + np.einsum("ij,j->i", hidden, self.layer[-1])
        return 1 / (1 + np.exp(-np.clip(log_odds, -30, 30))), hidden

    def rank(self, words: Spans, evidence: Columns) -> NDArray:
        features, slots = examples_of(words, evidence)
        scores, rows, asked = evidence["sum"] / evidence["hits"], self.rows_of(slots), hopeful(evidence)
        for batch in np.split(asked, range(BATCH, len(asked), BATCH)) if len(asked) else ():
            scores[batch] = self.predict(self.inputs(features[batch], rows[batch]))[0]
        return np.minimum(scores.round(2), 0.99)  # No finer, so that among the surest the most frequent come first.

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray]) -> "Ranker":
        ranker = cls(*(arrays[f"ranker_{name}"] for name in cls._fields))
        count, width = ranker.vectors.shape
        fitting = ranker.characters.shape == (count - 1,) and len(ranker.layer) == FEATURES + SLOTS * width + 1
        in_range = ranker.characters.dtype == np.uint32 and ranker.characters.max(initial=0) < CODE_POINTS
        typed = ranker.vectors.dtype == np.int8 and ranker.layer.dtype == np.float32 and ranker.layer.ndim == 2
        if not (fitting and in_range and typed and (np.abs(ranker.layer) < LARGEST_WEIGHT).all()):
            raise ValueError("its ranker has the wrong shape or values")
        return ranker


def hopeful(evidence: Columns) -> NDArray:
    """The rows that are worth the perceptron's time."""
    return np.flatnonzero(np.maximum(evidence["most"], evidence["most_first"] / 2) > HOPELESS)


def logit(probabilities: NDArray) -> NDArray:
    clipped = np.clip(probabilities, 0.003, 0.997).astype(np.float32)
    return np.log(clipped / (1 - clipped)) / 3


def kinship(characters: Codes, means: NDArray) -> list[NDArray]:
    """How often the corpus's other candidates with the same first, or last, character are words: 魂师, 魂环, 魂力."""
    kin, words = np.bincount(characters)[characters] - 1, np.bincount(characters, means)[characters] - means
    return [
        4 * ((words + 2 * means.mean()) / (kin + 2) - means.mean()),
        np.log1p(words * 1000 / (len(means) + 1000)) / 2,
    ]


def slots_of(words: Spans, once: NDArray[np.bool_]) -> Codes:
    """The first two and last three characters; and, of a string that occurs once, two neighbours on each side."""
    starts, ends, lengths = words.starts, words.ends, words.lengths
    places = (starts - 2, starts - 1, starts, starts + 1, ends - 3, ends - 2, ends - 1, ends, ends + 1)
    slots = np.column_stack([words.codes.take(place, mode="wrap") for place in places])
    slots[slots[:, 1] == NEWLINE, 0] = slots[slots[:, 7] == NEWLINE, 8] = NEWLINE
    slots[lengths < 4, 4] = slots[lengths < 3, 5] = ABSENT
    slots[:, [0, 1, 7, 8]] *= once[:, None]
    return slots


def examples_of(words: Spans, evidence: Columns) -> Examples:
    hits, first_hits, lengths = evidence["hits"], evidence["first_hits"], words.lengths
    mean, slots = evidence["sum"] / hits, slots_of(words, hits == 1)
    longer = np.flatnonzero(lengths > 2)
    has_word = np.zeros((2, len(hits)), np.bool_)
    for flags, part in zip(
        has_word, (words._replace(ends=words.ends - 1), words._replace(starts=words.starts + 1)), strict=True
    ):
        flags[longer] = dictionary().find(part.take(longer).keys()) >= 0
    features = [
        logit(mean),
        logit(evidence["most"]),
        logit(evidence["first_sum"] / first_hits),
        logit(evidence["most_first"]),
        logit(evidence["cut_before"] / hits),
        logit(evidence["cut_after"] / hits),
        mean,
        evidence["uses"] / hits,
        np.log(hits) / 2,
        np.log1p(evidence["sum"]),
        np.log1p(evidence["uses"]),
        hits == 1,
        np.log(evidence["left"] / first_hits),
        np.log(evidence["right"] / first_hits),
        (evidence["left"] == 1) & (first_hits > 1),
        (evidence["right"] == 1) & (first_hits > 1),
        lengths == 2,
        lengths == 3,
        lengths == 4,
        lengths > 5,
        *has_word,
        *kinship(slots[:, 2], mean),
        *kinship(slots[:, 6], mean),
        np.log10(np.clip(evidence["most_characters"], 1e4, 3e6)) - 5,
        np.ones(len(hits)),
    ]
    return Examples(np.array(features, np.float32).T, slots)


def fit_ranker(
    blank: Ranker, examples: Examples, targets: NDArray, weights: NDArray, random: np.random.Generator
) -> Ranker:
    """AdamW on cross-entropy, with the vectors of `blank`. Few examples get few steps, and correct little."""
    size = FEATURES + SLOTS * blank.vectors.shape[1]
    ranker = blank._replace(layer=random.normal(0, (3 * size) ** -0.5, (size + 1, HIDDEN)).astype(np.float32))
    layer, rows, steps = ranker.layer, ranker.rows_of(examples.slots), READINGS * len(targets) // BATCH
    layer[-1] = 0
    mean, square = np.zeros((2, *layer.shape), np.float32)
    masks = (random.random((4 * BATCH, size - FEATURES)) > DROPOUT) / np.float32(1 - DROPOUT)
    for step, batch in enumerate(
        random.choice(len(targets), (steps, BATCH), p=weights / weights.sum()) if steps else ()
    ):
        inputs = ranker.inputs(examples.features[batch], rows[batch])
        inputs[:, FEATURES:] *= masks[random.integers(3 * BATCH) :][:BATCH]
        scores, hidden = ranker.predict(inputs, np.matmul)
        errors = (scores - targets[batch].astype(np.float32)) / BATCH
        gradient = np.vstack([inputs.T @ (np.outer(errors, layer[-1]) * (hidden > 0)), errors @ hidden])
        mean += 0.1 * (gradient - mean)
        square += max(0.002, 1 / (step + 1)) * (gradient**2 - square)
        layer -= RATE * (1 - step / steps) * (mean / (np.sqrt(square) + 1e-8) + DECAY * layer)
    return ranker


NO_VECTORS = Ranker(np.zeros(0, np.uint32), np.zeros((1, 0), np.int8), np.zeros((FEATURES + 1, 1), np.float32))
