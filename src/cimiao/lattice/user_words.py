"""Let a user's words overrule a method's scores."""

import numpy as np

from cimiao.compiled import step
from cimiao.lattice.atoms import CERTAIN
from cimiao.lattice.chain import ZERO
from cimiao.lattice.line import PAD, Line, grow_matches, open_matches, prune_matches
from cimiao.lexicon.keys import SEED, extend
from cimiao.lexicon.table import VALUE, Slots, probe

# The values of the user's table.
WANTED, FORCED, DELETED = 1, 2, 3

# A wanted word gives way when the scores against cutting at its two edges add up to more than this.
TOLERANCE = np.float32(4)
FIRM = np.float32(4) * CERTAIN


@step
def resistance(line: Line, start: int, end: int) -> np.float32:
    return -min(line.gap[start - 1], ZERO) - min(line.gap[end - 1], ZERO)


@step
def keep_user_words(line: Line, slots: Slots, stop: int) -> None:
    """Make one word of each match that fits its neighbours. Of overlapping ones, the leftmost, then longest, wins."""
    for place in range(PAD, stop):
        line.longest[place] = 0
    count, length = open_matches(line, stop), 2
    while count:
        grow_matches(line, slots, count, length)
        for match in range(count):
            value, start = np.int64(line.values[match] & VALUE), line.starts[match]
            if value == WANTED or value == FORCED:  # noqa: SIM109
                bearable = TOLERANCE if value == WANTED else CERTAIN / 2
                if resistance(line, start, start + length) < bearable:
                    line.longest[start] = length
        length += 1
        count = prune_matches(line, count, stop - length)
    start = PAD
    while start < stop:
        length = line.longest[start]
        if length:
            for place in range(start, start + length - 1):
                line.gap[place] = -FIRM
            line.gap[start - 1] = line.gap[start + length - 1] = FIRM
        start += max(length, 1)


@step
def split_deleted_words(line: Line, slots: Slots, stop: int) -> None:
    """Once the cuts are chosen, cut each deleted word at its weakest join, and its parts again if need be."""
    start, place, key, weakest = PAD, PAD, SEED, PAD
    while place < stop:
        key = extend(key, line.folded[place])
        if line.gap[place] <= ZERO:
            weakest = place if line.gap[place] > line.gap[weakest] else weakest
            place += 1
            continue
        if place > start and line.gap[weakest] > -CERTAIN / 2 and np.int64(slots[probe(slots, key)] & VALUE) == DELETED:
            line.gap[weakest] = CERTAIN
        else:
            start = place + 1
        place, key, weakest = start, SEED, start
