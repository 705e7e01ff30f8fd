"""From the scores of a line to the ends of its tokens."""

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel, step
from cimiao.corpus.characters import Codes
from cimiao.lattice.atoms import settle_atoms
from cimiao.lattice.chain import ZERO, best_cuts
from cimiao.lattice.line import PAD, Line, at, load_line, new_line
from cimiao.lattice.user_words import keep_user_words, split_deleted_words
from cimiao.lexicon.table import Slots

RETURN, NEWLINE = map(ord, "\r\n")

Ends = NDArray[np.int64]


@step
def settle_line(line: Line, codes: Codes, user: Slots, stop: int, seen: int) -> None:
    settle_atoms(line, codes, stop, seen)
    if len(user) > 1:
        keep_user_words(line, user, stop)


@step
def cut_line(line: Line, codes: Codes, user: Slots, stop: int, start: int, limit: int, ends: Ends, count: int) -> int:
    """Append the token ends of a settled line, and of the line break after it, to the `count` that `ends` holds."""
    best_cuts(line, stop)
    if len(user) > 1:
        split_deleted_words(line, user, stop)
    for place in range(PAD, stop - 1):
        ends[at(count)] = line.origin[at(place + 1)]
        count += line.gap[at(place)] > ZERO
    end = line.origin[at(stop)]
    if end > start:
        ends[at(count)] = end
        count += 1
    if end < limit:
        ends[at(count)] = end + 1 + (end + 1 < limit and codes[end] == RETURN and codes[end + 1] == NEWLINE)
        count += 1
    return count


@kernel
def cut_scored(characters: Codes, user: Slots, codes: Codes, limits: Ends, scores: NDArray, ends: Ends) -> int:
    """Cut by log-odds that a method has worked out for the gap after each character. Returns the number of ends."""
    line = new_line(len(codes))
    start = count = 0
    for limit in limits:
        while start < limit:
            stop, seen = load_line(line, characters, codes, start, limit)
            for place in range(PAD, stop):
                line.gap[at(place)] = scores[at(line.origin[at(place + 1)] - 1)]
                line.single[at(place)] = ZERO
            settle_line(line, codes, user, stop, seen)
            count = cut_line(line, codes, user, stop, start, limit, ends, count)
            start = ends[count - 1]
    return count
