"""From token ends to Python strings, which take longer to make than the cuts do to find."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cimiao.compiled import kernel
from cimiao.corpus.characters import BREAK, KIND_SHIFT, SPACE, Codes, character_table, decode
from cimiao.lattice.line import at
from cimiao.lattice.tokens import Ends
from cimiao.lexicon.keys import MULTIPLIER, Groups, Keys

BLANK, NEWLINE = map(ord, " \n")
FEW_TOKENS = 1000


@kernel
def fill_apart(characters: Codes, codes: Codes, ends: Ends, as_lines: bool, out: Codes) -> int:
    """Copy the tokens with a NUL between each two; or, `as_lines`, the words with a space. Returns the length."""
    size, token, pending = 0, 0, False
    for offset in range(len(codes)):
        code = codes[at(offset)]
        closes = offset + 1 == ends[at(token)]
        token += closes
        if as_lines and characters[code] >> KIND_SHIFT >= SPACE:
            if characters[code] >> KIND_SHIFT == BREAK:
                out[at(size)] = NEWLINE
                size, pending = size + 1, False
                continue
            between = pending or size == 0 or out[size - 1] == NEWLINE
            if characters[code] >> KIND_SHIFT == SPACE and (between or closes):  # Only a user's word keeps one.
                pending |= not between
                continue
        out[at(size)] = BLANK if as_lines else 0
        size += pending
        out[at(size)] = code
        size += 1
        pending = closes
    return size


def lines_of(codes: Codes, ends: Ends) -> str:
    """The text with one space between words, and no other."""
    out = np.empty(len(codes) + len(ends) + 1, np.uint32)
    return decode(out[: fill_apart(character_table(), codes, ends, True, out)])


@kernel
def fill_identities(codes: Codes, bounds: Ends, keys: Keys) -> None:
    """Keys that are equal only for equal tokens. Three code points fit in one; a longer token is keyed by its place."""
    for token in range(len(keys)):
        start, last = bounds[at(token)], bounds[at(token + 1)] - 1
        first, second, third = at(codes[at(start)]), at(codes[at(min(start + 1, last))]), at(codes[at(last)])
        packed = (
            first << at(42) | (second + at(1)) * at(last > start) << at(21) | (third + at(1)) * at(last > start + 1)
        )
        keys[at(token)] = (packed if last - start < 3 else ~at(token)) * MULTIPLIER


class Types(NamedTuple):
    """A text's tokens as numbers of its distinct ones, so that each of those is made into a string only once."""

    numbers: Ends
    starts: Ends
    ends: Ends

    @classmethod
    def of(cls, codes: Codes, ends: Ends) -> "Types":
        bounds, keys = np.append(0, ends), np.empty(len(ends), np.uint64)
        fill_identities(codes, bounds, keys)
        groups = Groups(keys)
        return cls(groups.numbers, bounds[groups.firsts], ends[groups.firsts])

    def tokens(self, text: str) -> list[str]:
        strings = [text[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]
        return np.fromiter(strings, object, len(strings))[self.numbers].tolist()


def tokens_of(text: str, codes: Codes, ends: Ends) -> list[str]:
    if len(ends) > FEW_TOKENS:
        return Types.of(codes, ends).tokens(text)
    return [text[start:end] for start, end in pairwise([0, *ends.tolist()])]
