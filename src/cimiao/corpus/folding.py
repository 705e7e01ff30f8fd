"""Fold script, width and case, one character to one character, so that offsets into the original still hold."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FOLD_FILE = Path(__file__).parents[1] / "models" / "fold.json"
FOLDED_RANGE = 0x34000  # Past the last Han block; nothing above it folds.

Codes = NDArray[np.uint32]


def encode(text: str) -> Codes:
    """The code points of `text`, read-only."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def decode(codes: Codes) -> str:
    return str(np.ascontiguousarray(codes).data, "utf-32-le", "surrogatepass")


@cache
def fold_table() -> Codes:
    """The folded form of every code point."""
    pairs = json.loads(FOLD_FILE.read_text("utf-8"))
    table = np.arange(0x110000, dtype=np.uint32)
    table[encode(pairs["from"])] = encode(pairs["to"])
    return table


def fold(text: str) -> str:
    """`text` in simplified, narrow, lower-case characters: 量子點 and 量子点 fold alike. Its length never changes."""
    return decode(fold_table()[encode(text)])
