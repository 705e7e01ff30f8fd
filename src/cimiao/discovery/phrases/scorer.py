"""The fitted chance that a dictionary keeper would take a repeat as a term. training/phrases.py fits it."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from cimiao.lexicon.table import Table
from cimiao.methods.products import times

SCORERS_FILE = Path(__file__).parents[2] / "models" / "phrases.safetensors"


class Scorer(NamedTuple):
    """A perceptron with one hidden layer. In each matrix the last row is the bias."""

    affixes: Table
    hidden: NDArray[np.float32]
    output: NDArray[np.float32]

    def scores(self, features: NDArray) -> NDArray:
        log_odds = (np.maximum(times(features, self.hidden[:-1]) + self.hidden[-1], 0) * self.output[:-1]).sum(
            axis=1
        ) + self.output[-1]
        return (1 + np.tanh(log_odds / 2)) / 2


@cache
def scorer_for(variety: str) -> Scorer:
    stored = load_file(SCORERS_FILE)
    affixes, hidden, output = (stored[f"{variety}.{name}"] for name in Scorer._fields)
    return Scorer(Table(affixes), hidden, output)
