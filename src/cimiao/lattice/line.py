"""One line of text as kernels see it: folded, padded, and without invisible characters."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import allocating_step, step
from cimiao.corpus.characters import BREAK, FOLD_MASK, INVISIBLE, KIND_SHIFT, Codes
from cimiao.lattice.prefetching import prefetch
from cimiao.lexicon.keys import SEED, extend
from cimiao.lexicon.table import EXTENDS, Slots, home, resolve

PAD = 4  # Blank places before and after the characters, so that no feature sees another line.
at = np.uint64  # Numba checks a signed index for a negative value, at a cost, and an unsigned one not.


class Line(NamedTuple):
    """Scratch space. Characters fill the places from PAD up to a `stop`; gap i is the one after character i.

    A way to cut the line scores the sum of `gap` over its cuts and of `single` over its one-character words.
    """

    folded: Codes
    kind: NDArray[np.uint8]
    origin: NDArray[np.int64]  # The character's offset in the text; at `stop`, that of the line's end.
    gap: NDArray[np.float32]
    single: NDArray[np.float32]
    # Dictionary matches that may yet grow longer: where each starts, its key, and what the table says of it.
    starts: NDArray[np.int64]
    keys: NDArray[np.uint64]
    values: NDArray[np.uint64]
    longest: NDArray[np.int64]  # The length of the user word chosen to start here; later, Viterbi's choices.
    saved: NDArray[np.float32]  # Two spare numbers for each place.


@allocating_step
def new_line(characters: int) -> Line:
    size = characters + 2 * PAD + 1
    return Line(
        np.empty(size, np.uint32),
        np.empty(size, np.uint8),
        np.empty(size, np.int64),
        np.empty(size, np.float32),
        np.empty(size, np.float32),
        np.empty(size, np.int64),
        np.empty(size, np.uint64),
        np.empty(size, np.uint64),
        np.empty(size, np.int64),
        np.empty((size, 2), np.float32),
    )


@step
def load_line(line: Line, characters: Codes, codes: Codes, start: int, limit: int) -> tuple[int, int]:
    """Load from `start` up to a line break or `limit`. Returns the stop, and a bit for each kind of character seen."""
    stop, offset, seen = PAD, start, 0
    while offset < limit:
        described = characters[codes[at(offset)]]
        kind = described >> KIND_SHIFT
        if kind == BREAK:
            break
        line.folded[at(stop)] = described & FOLD_MASK
        line.kind[at(stop)] = kind
        line.origin[at(stop)] = offset
        seen |= 1 << kind
        stop += kind != INVISIBLE
        offset += 1
    line.origin[at(stop)] = offset
    for place in range(PAD):
        line.folded[at(place)] = line.folded[at(stop + place)] = 10
        line.kind[at(place)] = line.kind[at(stop + place)] = BREAK
    return stop, seen


@step
def store_line(line: Line, stop: int, out: NDArray[np.float32]) -> int:
    """Copy each character's `gap` and `single` to its row of `out`. Returns the offset after the line's break."""
    for place in range(PAD, stop):
        out[at(line.origin[at(place)]), 0] = line.gap[at(place)]
        out[at(line.origin[at(place)]), 1] = line.single[at(place)]
    return line.origin[stop] + 1


@step
def open_matches(line: Line, stop: int) -> int:
    """Start a match at each character that has another after it. Returns how many there are."""
    count = max(stop - PAD - 1, 0)
    for match in range(count):
        line.starts[at(match)] = PAD + match
        line.keys[at(match)] = extend(SEED, line.folded[at(PAD + match)])
    return count


@step
def grow_matches(line: Line, slots: Slots, count: int, length: int) -> None:
    """Look each match up at `length`. The first pass only asks for the slots, so its cache misses overlap."""
    for match in range(count):
        key = extend(line.keys[at(match)], line.folded[at(line.starts[at(match)] + length - 1)])
        line.keys[at(match)] = key
        prefetch(slots, np.int64(home(slots, key)))
    for match in range(count):
        key = line.keys[at(match)]
        line.values[at(match)] = resolve(slots, key, slots[home(slots, key)])


@step
def prune_matches(line: Line, count: int, last_start: int) -> int:
    """Keep the matches that can grow and start no later than `last_start`. Returns how many there are."""
    kept = 0
    for match in range(count):
        start = line.starts[at(match)]
        line.starts[at(kept)] = start
        line.keys[at(kept)] = line.keys[at(match)]
        kept += ((line.values[at(match)] & EXTENDS) != 0) & (start <= last_start)
    return kept
