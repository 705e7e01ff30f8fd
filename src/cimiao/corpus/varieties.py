"""Tell classical text from modern by its characters."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from cimiao.corpus.characters import encode, fold_codes
from cimiao.corpus.passages import Passage

VARIETIES_FILE = Path(__file__).parents[1] / "models" / "varieties.safetensors"
SAMPLE = 100_000
# The weights were fitted with novels on the classical side only, so modern fiction in an old manner comes out even.
# The modern model cuts it better.
LEAN = 0.04
TELLING = 300  # Characters that nearly always settle it.
CLEAR = 15  # Log-odds. It is the most that the files before a file count for, so one that says more has its way.


@cache
def classical_weights() -> NDArray[np.float32]:
    """What each folded code point adds to the log-odds that a text is classical. The last entry is 0."""
    stored = load_file(VARIETIES_FILE)
    weights = np.zeros(int(stored["characters"].max()) + 2, np.float32)
    weights[stored["characters"]] = stored["weights"] - LEAN
    return weights


def peek(passages: Iterable[Passage], size: int = SAMPLE) -> tuple[str, Iterator[Passage]]:
    """Some `size` characters from the start, and all the passages still."""
    rest, head, length = iter(passages), [], 0
    for passage in rest:
        head.append(passage)
        length += len(passage.text)
        if length >= size:
            break
    return "\n".join(passage.text for passage in head)[:SAMPLE], chain(head, rest)


class Chooser:
    """Picks one of the models on offer for each file in turn."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        self.so_far = 0.0

    def choose(self, sample: str) -> str:
        if len(self.names) == 1:
            return self.names[0]
        odds = float(classical_weights().take(fold_codes(encode(sample)), mode="clip").sum())
        self.so_far = min(max(self.so_far + odds, -CLEAR), CLEAR)
        return "classical" if self.so_far > 0 else "modern"
