"""From token ends to Python strings. One `str.split` of a buffer makes them far faster than slicing does."""

from itertools import pairwise

import numpy as np

from cimiao.compiled import kernel
from cimiao.corpus.characters import BREAK, KIND_SHIFT, SPACE, Codes, character_table, decode
from cimiao.lattice.line import at
from cimiao.lattice.tokens import Ends

BLANK, NEWLINE = map(ord, " \n")


@kernel
def fill_apart(characters: Codes, codes: Codes, ends: Ends, as_lines: bool, out: Codes) -> int:
    """Copy the tokens with a NUL between each two; or, `as_lines`, the words with a space. Returns the length."""
    size, token, pending = 0, 0, False
    for offset in range(len(codes)):
        code = codes[at(offset)]
        closes = offset + 1 == ends[at(token)]
        token += closes
        if as_lines and characters[code] >> KIND_SHIFT >= SPACE and (pending or size == 0 or out[size - 1] == NEWLINE):
            if characters[code] >> KIND_SHIFT == BREAK:
                out[at(size)] = NEWLINE
                size, pending = size + 1, False
                continue
            if characters[code] >> KIND_SHIFT == SPACE and closes:
                continue
        out[at(size)] = BLANK if as_lines else 0
        size += pending
        out[at(size)] = code
        size += 1
        pending = closes
    return size


def _apart(codes: Codes, ends: Ends, as_lines: bool) -> str:
    out = np.empty(len(codes) + len(ends) + 1, np.uint32)
    return decode(out[: fill_apart(character_table(), codes, ends, as_lines, out)])


def tokens_of(text: str, codes: Codes, ends: Ends) -> list[str]:
    if "\0" in text or not text:
        return [text[start:end] for start, end in pairwise([0, *ends.tolist()])]
    return _apart(codes, ends, False).split("\0")


def lines_of(codes: Codes, ends: Ends) -> str:
    """The text with one space between words, and no other."""
    return _apart(codes, ends, True)
