"""The best cuts of a line, and the probability of each cut.

The gaps form a chain of yes-or-no choices. It is the BMES chain with its redundancy taken out: a character's tag
is the pair of gaps round it, and of its four scores only two differences matter, `gap` and `single`.
"""

import math

import numpy as np

from cimiao.compiled import step
from cimiao.lattice.line import PAD, Line, at

ZERO = np.float32(0)
FIXED = np.float32(1 << 16)
SUREST = np.float32(30)  # Larger log-odds change no float32 probability.


@step
def best_cuts(line: Line, stop: int) -> None:
    """Viterbi. Afterwards `line.gap` is positive exactly at the cuts of the best path."""
    # Each step waits for the last, and cuts are as good as random: so this is in integers, and never branches.
    lead = np.int64(line.gap[PAD - 1] * FIXED)  # How much the best path that cuts here beats the best that does not.
    for place in range(PAD, stop):
        before_cut = lead + np.int64(line.single[at(place)] * FIXED)
        line.saved[at(place), 0], line.saved[at(place), 1] = lead, before_cut  # If this gap is joined; if it is cut.
        line.longest[at(place)] = (lead > 0) + 2 * (before_cut > 0)
        lead = np.int64(line.gap[at(place)] * FIXED) - (lead & ~(lead >> 63)) + (before_cut & ~(before_cut >> 63))
    line.gap[at(stop - 1)], cut = lead / FIXED, 1
    for place in range(stop - 1, PAD, -1):
        line.gap[at(place - 1)] = line.saved[at(place), at(cut)] * (np.float32(1) / FIXED)
        cut = line.longest[at(place)] >> cut & 1


@step
def odds(score: np.float32) -> float:
    return float(math.exp(min(max(score, -SUREST), SUREST)))


@step
def cut_probabilities(line: Line, stop: int) -> None:
    """Forward-backward. Afterwards `gap` is the probability of a cut, and `single` that of cuts on both sides."""
    forward = 1e20  # The odds of a cut, given only the characters so far.
    for place in range(PAD, stop):
        before_cut = forward * odds(line.single[at(place)])
        gap_odds = odds(line.gap[at(place)])
        line.gap[at(place)] = forward / (1 + forward)  # Now: the chance that the gap before is cut, if this one is not,
        line.single[at(place)] = before_cut / (1 + before_cut)  # and if it is.
        forward = gap_odds * (1 + before_cut) / (1 + forward)
    cut = np.float32(1)
    for place in range(stop - 1, PAD - 1, -1):
        both = cut * line.single[at(place)]
        before = both + (np.float32(1) - cut) * line.gap[at(place)]
        line.gap[at(place)], line.single[at(place)] = cut, both
        cut = before
