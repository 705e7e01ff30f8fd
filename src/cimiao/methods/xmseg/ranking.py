"""The chance that a candidate is a word. The paper lists words without scores; this is a logistic model of ours."""

import numpy as np
from numpy.typing import NDArray

from cimiao.lexicon.keys import Spans
from cimiao.methods.protocol import Columns

FEATURES = 10
UNFITTED = np.eye(FEATURES, dtype=np.float32)[1]  # The score is the mean probability itself.


def log_odds(chances: NDArray) -> NDArray:
    return np.log((chances + 0.01) / (1.01 - chances))


def features_of(words: Spans, evidence: Columns) -> NDArray:
    hits, lengths = np.maximum(evidence["hits"], 1), words.lengths
    columns = [
        np.ones(len(hits)),
        log_odds(evidence["sum"] / hits),
        log_odds(evidence["most"]),
        log_odds(evidence["cut_before"] / hits),
        log_odds(evidence["cut_after"] / hits),
        np.log(np.clip(evidence["uses"], 1, 30)),
        np.log(np.clip(np.minimum(evidence["left"], evidence["right"]), 1, 10)),
        lengths == 3,
        lengths == 4,
        lengths > 4,
    ]
    return np.column_stack(columns)


def rank(weights: NDArray, features: NDArray) -> NDArray:
    return 0.5 + 0.5 * np.tanh((features * weights).sum(axis=1) / 2)


def fit_ranker(features: NDArray, right: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Newton's method, with a unit penalty on the square of each weight."""
    weights = np.zeros(FEATURES)
    for _ in range(20):
        chances = rank(weights, features)
        curvature = (features.T * chances * (1 - chances)) @ features + np.eye(FEATURES)
        weights += np.linalg.solve(curvature, features.T @ (right - chances) - weights)
    return weights.astype(np.float32)
