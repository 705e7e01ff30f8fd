"""The ordered Apriori-like candidates, and the two rules that add to and take from them.

P and Q join when P without its first character is Q without its last. So a join occurs exactly where one frequent
string starts and another starts a character later, and the suffix index gives every level without a search.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cimiao.index.suffixes import Index
from cimiao.lattice.spans import CUT, Chances, cut_before
from cimiao.lexicon.keys import Offsets
from cimiao.methods.aplstm.parameters import Parameters


def joins(index: Index, parameters: Parameters) -> Iterator[tuple[int, Offsets]]:
    """Each length, and where the joins of that length start. One that misses the support is never extended."""
    for length in range(2, parameters.longest + 1):
        parts = index.repeats(length - 1)
        frequent = (parts.count >= parameters.support)[parts.number_at]
        starts = np.flatnonzero(frequent[:-1] & frequent[1:])
        yield length, starts
        if not len(starts):
            return


def admitted(counts: NDArray, parameters: Parameters) -> NDArray[np.bool_]:
    """Which joins are candidates: the frequent ones, and by Rule 1 the rare ones."""
    most_rare = {"all": parameters.support, "literal": parameters.low_frequency, "off": 0}[parameters.rule1]
    return (counts >= parameters.support) | (counts <= most_rare)


def stands_apart(chances: Chances, starts: Offsets, length: int, parameters: Parameters) -> NDArray[np.bool_]:
    """Rule 2: which occurrences have a likely cut at both edges."""
    passes = np.minimum(cut_before(chances, starts), chances[starts + length - 1, CUT]) > parameters.edge
    for inner in range(length - 1) if parameters.whole else ():
        passes &= chances[starts + inner, CUT] <= parameters.edge
    return passes
