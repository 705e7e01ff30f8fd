"""What the network sees of a line. Training and cutting both get it from here.

Each place of a line holds one code in each plane: its character, the word of two characters that starts there,
and so on. A gap sees each plane at a few offsets, and each code has one row of weights for each of those. The
codes are stored as the number of their first row, and 0, whose rows are blank, stands for nothing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import step
from cimiao.corpus.characters import LOOSE, Codes
from cimiao.lattice.line import PAD, Line, at, grow_matches, open_matches, prune_matches
from cimiao.lexicon.table import VALUE, Slots
from cimiao.methods.crf import statistics

PAIR_CODES = 1085  # The values of a lexicon's two-character strings are below this,
WORD_CODES = 56  # and those of its longer ones below this. A higher value is a surer word.
LONGEST_CLAUSE = 8
BLANK_ROWS = 8
MOST_CHARACTERS = 8000


class Plane(NamedTuple):
    codes: int
    offsets: tuple[int, ...]  # From the character before the gap.


def lexicon_planes(pair_codes: int) -> list[Plane]:
    """Words of two and of three characters by their start; longer ones by their start, their end and their inside."""
    long_codes = 3 * WORD_CODES
    return [
        Plane(pair_codes, (-2, -1, 0, 1)),
        Plane(WORD_CODES, (-2, -1, 0, 1)),
        Plane(long_codes, (0, 1)),
        Plane(long_codes, (0,)),
        Plane(long_codes, (0,)),
    ]


# The planes before FOUND describe any line. Those from there on need a corpus.
CLAUSE, KNOWN, CHARACTER, FOUND, REPEATS = 0, 1, 6, 7, 12
PLANES = [
    Plane((LONGEST_CLAUSE + 1) ** 2, (0,)),
    *lexicon_planes(PAIR_CODES),
    Plane(0, (-2, -1, 0, 1, 2, 3)),  # Its rows come last, since their number varies.
    *lexicon_planes(WORD_CODES),
    Plane(statistics.CODES, (-1, 0, 1)),
    Plane(statistics.CODES, (-2, -1, 0, 1)),
    Plane(statistics.CODES, (-3, -1, 1)),
]
ROW_SIZE = 16  # Planes stored for each place.
STRIDES = np.array([len(plane.offsets) for plane in PLANES])
LAST_CODES = np.array([plane.codes - 1 for plane in PLANES])
BASES = BLANK_ROWS + np.cumsum([0, *(STRIDES * (LAST_CODES + 1))])
BASES[CHARACTER] = BASES[-1]

# One entry for each row that a gap adds up: where its code is stored, from the gap's own place, and which row it is.
SOURCES = np.array([offset * ROW_SIZE + number for number, plane in enumerate(PLANES) for offset in plane.offsets])
STEPS = np.array([step for plane in PLANES for step in range(len(plane.offsets))])
LINE_TERMS = int(STRIDES[:FOUND].sum())
CORPUS_TERMS = len(SOURCES)

Rows = NDArray[np.uint16]  # Flat: ROW_SIZE numbers for each place of a line.


@step
def raise_code(rows: Rows, place: int, plane: int, code: int) -> None:
    row = (BASES[plane] + min(code, LAST_CODES[plane]) * STRIDES[plane]) * (code != 0)
    rows[at(place * ROW_SIZE + plane)] = max(rows[at(place * ROW_SIZE + plane)], row)


@step
def describe_characters(line: Line, rows: Rows, alphabet: NDArray[np.uint16], stop: int) -> None:
    """Clear the rows, then fill in the characters and their distances to the ends of their clause."""
    for cell in range((stop + PAD) * ROW_SIZE):
        rows[at(cell)] = 0
    before = 0
    for place in range(stop + PAD):
        rows[at(place * ROW_SIZE + CHARACTER)] = alphabet[line.folded[at(place)]]
        before = min(before + 1, LONGEST_CLAUSE) * (line.kind[at(place)] <= LOOSE)
        rows[at(place * ROW_SIZE + CLAUSE)] = BASES[CLAUSE] + before * (LONGEST_CLAUSE + 1)
    after = 0
    for place in range(stop - 1, PAD - 1, -1):
        after = min(after + 1, LONGEST_CLAUSE) * (line.kind[at(place)] <= LOOSE)
        rows[at(place * ROW_SIZE + CLAUSE)] += after


@step
def describe_words(line: Line, rows: Rows, slots: Slots, stop: int, first_plane: int) -> None:
    count, length = open_matches(line, stop), 2
    while count:
        grow_matches(line, slots, count, length)
        for match in range(count):
            start, code = line.starts[at(match)], np.int64(line.values[at(match)] & VALUE)
            if length < 4:
                raise_code(rows, start, first_plane + length - 2, code)
            elif code:
                code = 3 * code + min(length - 4, 2)
                raise_code(rows, start, first_plane + 2, code)
                raise_code(rows, start + length - 1, first_plane + 3, code)
                for place in range(start, start + length - 1):
                    raise_code(rows, place, first_plane + 4, code)
        length += 1
        count = prune_matches(line, count, stop - length)


@step
def describe_repeats(line: Line, rows: Rows, codes: Codes, stop: int) -> None:
    for place in range(PAD, stop):
        for column in range(len(statistics.LENGTHS)):
            raise_code(rows, place, REPEATS + column, np.int64(codes[at(line.origin[at(place)]), column]))
