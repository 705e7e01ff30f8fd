"""Character vectors by word2vec: skip-gram with negative sampling."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel, loose_step
from cimiao.methods.aplstm.network import sigmoid
from cimiao.methods.aplstm.windows import PADDING, Rows
from cimiao.methods.products import Floats

REACH = 2  # The furthest neighbour that a character predicts.
NEGATIVES = 5
RATE = 0.05
COMMON = 1e-3  # Characters with a larger share of the text are thinned out.
PIECE = 20_000
NOISE = 1 << 18


@loose_step
def learn_pair(vector: Floats, context: Floats, label: np.float32, rate: np.float32, change: Floats) -> None:
    """One step of logistic regression. `context` moves now; `vector`'s move is added to `change`."""
    product = np.float32(0)
    for unit in range(len(vector)):
        product += vector[unit] * context[unit]
    push = rate * (label - sigmoid(product))
    for unit in range(len(vector)):
        change[unit] += push * context[unit]
        context[unit] += push * vector[unit]


@kernel
def learn_pairs(vectors: Floats, contexts: Floats, centres: Rows, targets: Rows, rate: np.float32) -> None:
    """Each row of `targets` is a true neighbour of its centre, and then the negative samples."""
    change = np.zeros(vectors.shape[1], np.float32)
    for pair in range(len(centres)):
        vector = vectors[centres[pair]]
        for sample in range(targets.shape[1]):
            learn_pair(vector, contexts[targets[pair, sample]], np.float32(sample == 0), rate, change)
        for unit in range(len(vector)):
            vector[unit] += change[unit]
            change[unit] = 0


def neighbours(text: Rows, random: np.random.Generator) -> Rows:
    """Pairs of a character and one near it in its line, shuffled. The nearer, the more often they are taken."""
    lines, reach = np.cumsum(text == PADDING), random.integers(1, REACH + 1, len(text))
    pairs = []
    for distance in range(1, REACH + 1):
        taken = (lines[:-distance] == lines[distance:]) & (reach[distance:] >= distance) & (text[:-distance] != PADDING)
        pair = np.column_stack([text[:-distance], text[distance:]])[taken]
        pairs += [pair, pair[:, ::-1]]
    joined = np.concatenate(pairs)
    return joined[random.permutation(len(joined))]


def word2vec(
    text: Rows, shape: tuple[int, int], epochs: int, random: np.random.Generator, report: Callable[[float], None]
) -> Floats:
    """A vector for each embedding row. `text` has PADDING between its lines."""
    vectors, contexts = (random.random(shape, np.float32) - 0.5) / shape[1], np.zeros(shape, np.float32)
    counts: NDArray = np.bincount(text, minlength=shape[0]) + 1e-9
    kept = np.sqrt(COMMON * len(text) / counts) + COMMON * len(text) / counts
    kept[PADDING] = 1
    noise = random.choice(shape[0], NOISE, p=counts**0.75 / (counts**0.75).sum()).astype(np.uint16)
    starts = [start for _ in range(epochs) for start in random.permutation(range(0, len(text), PIECE))]
    for number, start in enumerate(starts):
        piece = text[start : start + PIECE]
        pairs = neighbours(piece[random.random(len(piece)) < kept[piece]], random)
        targets = np.column_stack([pairs[:, 1], noise[random.integers(NOISE, size=(len(pairs), NEGATIVES))]])
        learn_pairs(vectors, contexts, pairs[:, 0].copy(), targets, np.float32(RATE * (1 - number / len(starts))))
        report(number / len(starts))
    return vectors
