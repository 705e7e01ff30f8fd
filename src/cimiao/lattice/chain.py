"""The best cuts of a line, and the probability of each cut.

The gaps form a chain of yes-or-no choices. It is the BMES chain with its redundancy taken out: a character's tag
is the pair of gaps round it, and of its four scores only two differences matter, `gap` and `single`.
"""

import math

import numpy as np

from cimiao.compiled import step
from cimiao.lattice.line import PAD, Line, at

ZERO, HALF = np.float32(0), np.float32(0.5)
SUREST = np.float32(30)  # Larger log-odds change no float32 probability.


@step
def best_cuts(line: Line, stop: int) -> None:
    """Viterbi. Afterwards `line.gap` is positive exactly at the cuts of the best path."""
    # Cuts are as good as random to a processor, so nothing here branches: max(x, 0) is (x + |x|) / 2.
    lead = line.gap[PAD - 1]  # How much better the best path that cuts here is than the best that does not.
    for place in range(PAD, stop):
        single = line.single[at(place)]
        line.saved[at(place), 0], line.saved[at(place), 1] = lead, lead + single  # If this gap is joined; if cut.
        lead = line.gap[at(place)] + HALF * single + HALF * (abs(lead + single) - abs(lead))
    line.gap[at(stop - 1)], cut = lead, 1
    for place in range(stop - 1, PAD, -1):
        line.gap[at(place - 1)] = line.saved[at(place), at(cut)]
        cut = ((line.saved[at(place), 0] > ZERO) + 2 * (line.saved[at(place), 1] > ZERO)) >> cut & 1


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
