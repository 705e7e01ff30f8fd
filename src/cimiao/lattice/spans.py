"""The probability that a span of a text is exactly one word."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel, step
from cimiao.lattice.line import at
from cimiao.lexicon.keys import Offsets

LONGEST_WORD = 12
TINY = np.float32(1e-6)
ONE = np.float32(1)

# For each character: the probability of a cut after it, and that of cuts on both its sides.
Chances = NDArray[np.float32]
CUT, ALONE = 0, 1


class Likely(NamedTuple):
    starts: Offsets
    ends: Offsets
    probabilities: NDArray[np.float32]


@step
def begins(chances: Chances, position: int) -> np.float32:
    """The probability that a word of two or more characters begins here."""
    return (chances[at(position - 1), CUT] if position else ONE) - chances[at(position), ALONE]


@step
def closes(chances: Chances, position: int) -> np.float32:
    """The probability that a word ends with this character, given that it runs on into it."""
    ending = chances[at(position), CUT] - chances[at(position), ALONE]
    return min(max(ending, np.float32(0)) / max(ONE - chances[at(position - 1), CUT], TINY), ONE)


@kernel
def fill_likely(chances: Chances, floor: float, likely: Likely) -> int:
    """Returns how many spans there are, which may be more than `likely` could take."""
    count = 0
    for start in range(len(chances)):
        running, end = begins(chances, start), start + 2
        while running > floor and end <= min(start + LONGEST_WORD, len(chances)):
            whole = running * closes(chances, end - 1)
            slot = at(min(count, len(likely.starts) - 1))
            likely.starts[slot], likely.ends[slot], likely.probabilities[slot] = start, end, whole
            count += whole > floor
            running -= whole
            end += 1
    return count


@kernel
def fill_probabilities(chances: Chances, starts: Offsets, ends: Offsets, probabilities: NDArray) -> None:
    for span in range(len(starts)):
        running = max(begins(chances, starts[span]), np.float32(0))
        for position in range(starts[span] + 1, ends[span] - 1):
            running *= ONE - closes(chances, position)
        probabilities[span] = running * closes(chances, ends[span] - 1)


def likely_spans(chances: Chances, floor: float) -> Likely:
    """Every span of two or more characters whose probability is above `floor`."""
    room = len(chances) + 1
    while True:
        likely = Likely(np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.float32))
        count = fill_likely(chances, floor, likely)
        if count < room:
            return Likely(likely.starts[:count], likely.ends[:count], likely.probabilities[:count])
        room = count + 1


def span_probabilities(chances: Chances, starts: Offsets, ends: Offsets) -> NDArray[np.float32]:
    """The spans have two or more characters."""
    probabilities = np.empty(len(starts), np.float32)
    fill_probabilities(chances, starts, ends, probabilities)
    return probabilities


def cut_before(chances: Chances, starts: Offsets) -> NDArray[np.float32]:
    return np.where(starts > 0, chances[starts - 1, CUT], ONE)


def certain_chances(cuts: NDArray[np.bool_]) -> Chances:
    """The chances of a text whose cuts, one flag after each character, are known."""
    return np.column_stack([cuts, cuts & np.append(True, cuts[:-1])]).astype(np.float32)
