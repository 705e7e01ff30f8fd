"""Let a user's words overrule a method's scores."""

import math

import numpy as np

from cimiao.compiled import step
from cimiao.lattice.atoms import CERTAIN
from cimiao.lattice.chain import ZERO, cut_probabilities
from cimiao.lattice.line import PAD, Line, at, grow_matches, open_matches, prune_matches
from cimiao.lexicon.keys import SEED, extend
from cimiao.lexicon.table import DELETED, FORCED, VALUE, Slots, probe

# A wanted word gives way when cuts at its two edges would surprise the model by more than this, in nats.
TOLERANCE = 2.2
# How much that counts where the cut strands no lone character (智能|网联), or parts Han from Latin.
LENIENCY = 0.2
FIRM = np.float32(4) * CERTAIN


@step
def resistance(line: Line, gap: int, beyond: int, forced: bool) -> float:
    """How much the model objects to a cut at `gap`. `beyond` is the next gap out from the word."""
    if line.saved[gap, 0] < -CERTAIN / 2:
        return math.inf
    if forced:
        return 0.0
    breaks = line.gap[beyond] > 0.5 and line.kind[gap] == line.kind[gap + 1]
    return -math.log(max(line.gap[gap], 1e-9)) * (1.0 if breaks else LENIENCY)


@step
def turn_to_chances(line: Line, stop: int) -> None:
    for place in range(PAD - 1, stop):
        line.saved[place, 0], line.saved[place, 1] = line.gap[place], line.single[place]
        line.longest[place] = 0
    cut_probabilities(line, stop)
    line.gap[PAD - 2] = line.gap[PAD - 1] = line.gap[stop] = 1


@step
def choose_user_words(line: Line, slots: Slots, stop: int) -> bool:
    """Fill `line.longest` with the matches that fit their neighbours, if the line has any matches at all."""
    count, length, matched = open_matches(line, stop), 2, False
    while count:
        grow_matches(line, slots, count, length)
        for match in range(count):
            value, start = np.int64(line.values[at(match)] & VALUE), line.starts[at(match)]
            if 0 < value < DELETED:
                if not matched:
                    turn_to_chances(line, stop)
                matched, forced, last = True, value == FORCED, start + length - 1
                if (
                    resistance(line, start - 1, start - 2, forced) + resistance(line, last, last + 1, forced)
                    < TOLERANCE
                ):
                    line.longest[start] = length
        length += 1
        count = prune_matches(line, count, stop - length)
    return matched


@step
def keep_user_words(line: Line, slots: Slots, stop: int) -> bool:
    """Make one word of each match that fits, and say if the line has matches. The leftmost, then longest, wins."""
    if not choose_user_words(line, slots, stop):
        return False
    for place in range(PAD - 1, stop):
        line.gap[place], line.single[place] = line.saved[place, 0], line.saved[place, 1]
    start = PAD
    while start < stop:
        length = line.longest[start]
        if length:
            for place in range(start, start + length - 1):
                line.gap[place] = -FIRM
            line.gap[start - 1] = line.gap[start + length - 1] = FIRM
        start += max(length, 1)
    return True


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
