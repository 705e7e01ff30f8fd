"""Every string that an indexed text has several times, of all lengths at once."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from cimiao.index.suffixes import DEPTH, Index
from cimiao.lexicon.keys import Offsets


class Runs(NamedTuple):
    """Strings as runs of the suffix array, the shorter ones first."""

    slots: Offsets
    counts: Offsets
    lengths: Offsets

    def take(self, which: Offsets | slice) -> "Runs":
        return Runs(*(column[which] for column in self))

    @property
    def firsts(self) -> Offsets:
        """Where each string's occurrences begin in `starts`."""
        return np.cumsum(self.counts) - self.counts

    def starts(self, index: Index) -> Offsets:
        """Where in the text each occurrence starts, string by string."""
        slots = np.repeat(self.slots - self.firsts, self.counts)
        slots += np.arange(len(slots))
        return index.suffixes.take(slots).astype(np.int64)


def frequent_strings(index: Index, least: int) -> Runs:
    """The strings shorter than DEPTH that occur `least` times or more. `least` is 2 or more."""
    # Entry n is the prefix that the `least` suffixes from slot n - 1 share. The first and the last entry are 0.
    shared, size = np.append(index.shared, np.zeros(least, np.uint8)), len(index.shared)
    common = np.append(reduce(np.minimum, (shared[shift : shift + size] for shift in range(least - 1))), np.uint8(0))
    slots = np.flatnonzero(common[1:] != common[:-1])
    before, after, found = common[slots], common[slots + 1], []
    for length in range(1, DEPTH):
        live = np.flatnonzero(np.maximum(before, after) >= length)
        slots, before, after = slots[live], before[live], after[live]
        opening, closing = slots[np.flatnonzero(before < length)], slots[np.flatnonzero(after < length)]
        found.append((opening, closing - opening + least - 1, np.full(len(opening), length)))
    return Runs(*map(np.concatenate, zip(*found, strict=True)))
