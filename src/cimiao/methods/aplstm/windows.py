"""The four characters round each gap that the network decides. Training and inference both read text here."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel
from cimiao.corpus.characters import CODE_POINTS, Codes, character_table, read_only
from cimiao.lattice.atoms import RULES
from cimiao.lattice.line import PAD, at, load_line, new_line
from cimiao.lattice.tokens import Ends
from cimiao.lexicon.keys import Offsets

WINDOW = 4
PADDING, UNKNOWN, FIRST_CHARACTER = 0, 1, 2  # Rows of the embedding.
MOST_CHARACTERS = 20_000

Rows = NDArray[np.uint16]


class Windows(NamedTuple):
    rows: Rows  # For each gap, the embedding rows of the two characters before it and the two after.
    gaps: Offsets  # The offset just before each gap.


def alphabet_of(characters: Codes) -> Rows:
    """The embedding row of every folded code point."""
    alphabet = np.full(CODE_POINTS, UNKNOWN, np.uint16)
    alphabet[characters] = FIRST_CHARACTER + np.arange(len(characters))
    alphabet[ord("\n")] = PADDING
    return alphabet


@kernel
def fill_windows(characters: Codes, alphabet: Rows, codes: Codes, limits: Ends, windows: Windows) -> int:
    """Returns how many there are. A gap that the kinds of its characters decide has none."""
    line = new_line(len(codes))
    start = count = 0
    for limit in limits:
        while start < limit:
            stop, _ = load_line(line, characters, codes, start, limit)
            for place in range(PAD, stop - 1):
                for column in range(WINDOW):
                    windows.rows[at(count), column] = alphabet[line.folded[at(place - 1 + column)]]
                windows.gaps[at(count)] = line.origin[at(place + 1)] - 1
                count += RULES[line.kind[at(place)], line.kind[at(place + 1)]] == 0
            start = min(line.origin[at(stop)] + 1, limit)
    return count


def windows_of(alphabet: Rows, codes: Codes, limits: Ends) -> Windows:
    windows = Windows(np.empty((len(codes), WINDOW), np.uint16), np.empty(len(codes), np.int64))
    count = fill_windows(character_table(), alphabet, read_only(codes), limits, windows)
    return Windows(windows.rows[:count], windows.gaps[:count])
