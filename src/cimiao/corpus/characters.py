"""What each character is, and how it folds.

Script, width and case fold one character to one character, so offsets into the original still hold.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

CHARACTERS_FILE = Path(__file__).parents[1] / "models" / "characters.json"
CODE_POINTS = 0x110000

# The kinds of character. Those up to LOOSE can be part of a word.
HAN = 0  # Also kana, and the private-use characters that editions give to rare glyphs.
LETTER = 1
DIGIT = 2
LOOSE = 3  # Signs that may or may not join their neighbours: the dot of 洛伦·米娅, the zero of 二〇〇一.
MARK = 4
EMOJI = 5
SPACE = 6
INVISIBLE = 7  # Selectors, joiners and combining signs. They cling to the character before.
BREAK = 8
KINDS = 9

KIND_SHIFT = 24
FOLD_MASK = (1 << KIND_SHIFT) - 1

Codes = NDArray[np.uint32]


def encode(text: str) -> Codes:
    """The code points of `text`, read-only."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def read_only(codes: Codes) -> Codes:
    """Numba compiles anew for a writable array, and encoded text is never one."""
    view = codes.view()
    view.flags.writeable = False
    return view


def decode(codes: Codes) -> str:
    return str(np.ascontiguousarray(codes).data, "utf-32-le", "surrogatepass")


@cache
def character_table() -> Codes:
    """For each code point, its folded form, and above that its kind."""
    stored = json.loads(CHARACTERS_FILE.read_text("utf-8"))
    table = np.repeat(np.array(stored["kinds"], np.uint32) << KIND_SHIFT, stored["run_lengths"])
    table |= np.arange(CODE_POINTS, dtype=np.uint32)
    table[encode(stored["from"])] = table[encode(stored["to"])]
    return table


def fold_codes(codes: Codes) -> Codes:
    folded = character_table().take(codes)
    folded &= FOLD_MASK
    return folded


def kinds_of(codes: Codes) -> NDArray[np.uint8]:
    return (character_table().take(codes) >> KIND_SHIFT).astype(np.uint8)


def fold(text: str) -> str:
    """`text` in simplified, narrow, lower-case characters: 量子點 and 量子点 fold alike. Its length never changes."""
    return decode(fold_codes(encode(text)))
