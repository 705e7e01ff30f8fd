"""A suffix array with common-prefix lengths.

No word or term runs across punctuation or past DEPTH characters, so suffixes are ordered only that far. That
makes the sort a few rounds of NumPy's vectorised one, each over the suffixes still tied, and linear on any text.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel
from cimiao.corpus.characters import FOLD_MASK, KIND_SHIFT, LOOSE, Codes, character_table
from cimiao.lattice.line import at

DEPTH = 16
SHORT = 4096  # Sorting fewer characters is quicker than a pass over all code points.
LONGEST_TEXT = (1 << 24) - DEPTH - 2
POSITION = np.uint64((1 << 24) - 1)
ID_SHIFT, SLOT_SHIFT = np.uint64(24), np.uint64(40)
ID = np.uint64(0xFFFF)

Numbers = NDArray[np.int32]


class Repeats(NamedTuple):
    """The strings of one length that occur twice or more. Number 0 stands for every other string."""

    number_at: Numbers  # For each position of the text, the number of the string that starts there.
    position: Numbers  # For each string, one place where it starts;
    count: Numbers  # type: ignore[assignment]  # how often it occurs;
    left: Numbers  # and how many different characters come before it and after it. Each break counts as another.
    right: Numbers


@kernel
def refine(ids: NDArray, keys: NDArray, depth: int, suffixes: Numbers, shared: NDArray) -> int:
    """Place the suffixes that were tied at `depth`. Returns how many still are, whose keys are now at the front.

    A key is the first slot of the suffix's tied group, the id at `depth`, and the position. `keys` is sorted.
    """
    tied, slot, first, previous = 0, at(0), at(0), ~np.uint64(0)
    for number in range(len(keys)):
        key = keys[at(number)]
        following = keys[at(number + 1)] if number + 1 < len(keys) else ~np.uint64(0)
        slot = slot + at(1) if key >> SLOT_SHIFT == previous >> SLOT_SHIFT else key >> SLOT_SHIFT
        goes_on = ((key >> ID_SHIFT) & ID) != 0
        as_previous = goes_on & (key >> ID_SHIFT == previous >> ID_SHIFT)
        first = first if as_previous else slot
        suffixes[slot] = key & POSITION
        shared[slot] += as_previous
        next_id = np.uint64(ids[(key & POSITION) + at(depth + 1)])
        keys[at(tied)] = first << SLOT_SHIFT | next_id << ID_SHIFT | key & POSITION
        tied += as_previous | (goes_on & (key >> ID_SHIFT == following >> ID_SHIFT))
        previous = key
    return tied


@kernel
def fill_repeats(ids: NDArray, suffixes: Numbers, shared: NDArray, length: int, repeats: Repeats, seen: Numbers) -> int:
    """Each run of suffixes that share `length` characters is one repeat. `seen` has a zero for each id."""
    number = 0
    for slot in range(len(suffixes)):
        if max(shared[at(slot)], shared[at(slot + 1)]) >= length:
            position = suffixes[at(slot)]
            number += shared[at(slot)] < length
            before = ids[position - 1]
            repeats.number_at[at(position)] = number
            repeats.position[at(number)] = position
            repeats.count[at(number)] += 1
            repeats.left[at(number)] += (seen[before] != number) | (before == 0)
            repeats.right[at(number)] += shared[at(slot)] <= length
            seen[before] = number
    return number + 1


def dense_ids(codes: Codes) -> NDArray[np.uint16]:
    """A 16-bit id for each folded character, and 0 for whatever cannot be in a word. Zeros pad the end."""
    if len(codes) < SHORT:
        characters, codes = np.unique(codes, return_inverse=True)  # type: ignore[assignment]
        present, described = np.ones(len(characters), np.bool_), character_table()[characters]
    else:
        present = np.zeros(len(character_table()), np.bool_)
        present[codes] = True
        described = character_table()[present]
    _, ranks = np.unique(described & FOLD_MASK, return_inverse=True)
    table = np.zeros(len(present), np.uint16)
    table[present] = np.where(described >> KIND_SHIFT <= LOOSE, ranks % 0xFFFF + 1, 0)
    return np.concatenate([table[codes], np.zeros(DEPTH + 1, np.uint16)])


class Index:
    def __init__(self, codes: Codes) -> None:
        if len(codes) > LONGEST_TEXT:
            raise OverflowError(f"one index holds at most {LONGEST_TEXT:,} characters")
        self.size = len(codes)
        self.ids = dense_ids(codes)
        keys = np.flatnonzero(self.ids).view(np.uint64)
        keys |= self.ids[self.ids != 0].astype(np.uint64) << ID_SHIFT
        self.suffixes = np.empty(len(keys), np.int32)
        self.shared = np.zeros(len(keys) + 1, np.uint8)  # The prefix that each suffix shares with the one before.
        for depth in range(DEPTH):
            keys.sort()
            keys = keys[: refine(self.ids, keys, depth, self.suffixes, self.shared)]
            if not len(keys):
                break

    def repeats(self, length: int) -> Repeats:
        """`length` is below DEPTH."""
        most = np.count_nonzero(self.shared >= length) + 1
        repeats = Repeats(np.zeros(len(self.ids), np.int32), *np.zeros((4, most), np.int32))
        found = fill_repeats(self.ids, self.suffixes, self.shared, length, repeats, np.zeros(1 << 16, np.int32))
        repeats.count[0] = repeats.left[0] = repeats.right[0] = 1
        return Repeats(repeats.number_at, *(column[:found] for column in repeats[1:]))
