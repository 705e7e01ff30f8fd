"""The chance that a string is a word: its mean probability, corrected by a perceptron over its pooled evidence."""

import numpy as np
from numpy.typing import NDArray

from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Spans
from cimiao.methods.protocol import Columns

FEATURES = 24
HIDDEN = 32
SHAPE = (FEATURES + 1, HIDDEN)  # The last row weighs the hidden units.
STEPS = 3000
BATCH = 512
DECAY = 2e-4


def logit(probabilities: NDArray) -> NDArray:
    clipped = np.clip(probabilities, 0.003, 0.997).astype(np.float32)
    return np.log(clipped / (1 - clipped))


def sigmoid(logits: NDArray) -> NDArray:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def features_of(words: Spans, evidence: Columns) -> NDArray[np.float32]:
    """A row for each string. The first feature is the one that the perceptron corrects."""
    hits, first_hits, lengths = evidence["hits"], evidence["first_hits"], words.lengths
    ends = (Spans(words.codes, words.starts, words.ends - 1), Spans(words.codes, words.starts + 1, words.ends))
    features = [
        logit(evidence["sum"] / hits) / 3,
        logit(evidence["most"]) / 3,
        logit(evidence["first_sum"] / first_hits) / 3,
        logit(evidence["most_first"]) / 3,
        logit(evidence["cut_before"] / hits) / 3,
        logit(evidence["cut_after"] / hits) / 3,
        evidence["sum"] / hits,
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
        *((dictionary().find(part.keys()) >= 0) & (lengths > 2) for part in ends),
        (np.log10(np.clip(evidence["most_characters"], 1e4, 3e6)) - 5),
        np.ones(len(hits)),
    ]
    return np.array(features, np.float32).T


def predict(ranker: NDArray, features: NDArray) -> tuple[NDArray, NDArray]:
    hidden = np.maximum(features @ ranker[:-1], 0)
    return sigmoid(3 * features[:, 0] + hidden @ ranker[-1]), hidden


def rank(ranker: NDArray, words: Spans, evidence: Columns) -> NDArray:
    return predict(ranker, features_of(words, evidence))[0]


def fit_ranker(
    features: NDArray, targets: NDArray, weights: NDArray, random: np.random.Generator
) -> NDArray[np.float32]:
    """Adam on cross-entropy. Few examples get few steps, which leaves the mean probability nearly as it is."""
    ranker = random.normal(0, 0.2, SHAPE).astype(np.float32)
    ranker[-1] = 0
    steps = min(STEPS, len(targets) // 50)
    mean, square = np.zeros((2, *SHAPE), np.float32)
    for step, batch in enumerate(
        random.choice(len(targets), (steps, BATCH), p=weights / weights.sum()) if steps else ()
    ):
        scores, hidden = predict(ranker, features[batch])
        errors = (scores - targets[batch]) / BATCH
        gradient = np.vstack([features[batch].T @ (np.outer(errors, ranker[-1]) * (hidden > 0)), errors @ hidden])
        gradient += DECAY * ranker
        mean += 0.1 * (gradient - mean)
        square += max(0.01, 1 / (step + 1)) * (gradient**2 - square)
        ranker -= 0.005 * (1 - step / steps) * mean / (np.sqrt(square) + 1e-8)
    return ranker


def check_ranker(ranker: NDArray) -> None:
    if ranker.shape != SHAPE or not np.isfinite(ranker).all():
        raise ValueError("its ranker has the wrong shape or values")
