"""A hash table from strings to small numbers, laid out for matching at every position of a text.

A slot is 64 bits: the top 47 of the key, then CROWDED, EXTENDS and a 15-bit value. An entry is the same
without CROWDED. With 椰云拿铁 in it, a table also holds 椰云 and 椰云拿, with EXTENDS set and the value 0.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel, step
from cimiao.lexicon.keys import Keys, Spans

VALUE = np.uint64(0x7FFF)
EXTENDS = np.uint64(0x8000)  # A longer string starts with this one.
CROWDED = np.uint64(0x10000)  # An entry that belongs in this slot had to go further on.
KEY = ~(VALUE | EXTENDS | CROWDED)
KEEP = VALUE  # As the value of an entry being inserted: leave the value that is there.
NOTHING = np.uint64(0)
HALF = np.uint64(32)
FULLEST = 0.5
WANTED, FORCED, DELETED = 1, 2, 3  # The values in a table of users' words.

Slots = NDArray[np.uint64]


@step
def home(slots: Slots, key: np.uint64) -> np.uint64:
    return ((key >> HALF) * np.uint64(len(slots))) >> HALF


@step
def probe(slots: Slots, key: np.uint64) -> int:
    """The slot that holds `key`, or the empty one where it would go."""
    place = np.int64(home(slots, key))
    while slots[place] and (slots[place] ^ key) & KEY:
        place = place + 1 if place + 1 < len(slots) else np.int64(0)
    return int(place)


@step
def resolve(slots: Slots, key: np.uint64, at_home: np.uint64) -> np.uint64:
    """The value and EXTENDS bit of `key`, given what its home slot holds. Only one look-up in ten takes the branch."""
    difference = (at_home ^ key) >> np.uint64(17)
    # Crowded, and another's. As two tests it would compile to two branches, the first of them often mispredicted.
    if difference + ((at_home & CROWDED) << np.uint64(31)) > CROWDED << np.uint64(31):
        return slots[probe(slots, key)] & (VALUE | EXTENDS)
    return at_home & (VALUE | EXTENDS) & (np.uint64(difference != NOTHING) - np.uint64(1))


@kernel
def insert(slots: Slots, entries: Keys) -> int:
    """Returns how many of the entries were new."""
    new = 0
    for entry in entries:
        place = probe(slots, entry)
        old = slots[place]
        value = old & VALUE if entry & VALUE == KEEP else entry & VALUE
        slots[place] = ((old | entry) & ~VALUE) | value
        new += old == NOTHING
        if place != np.int64(home(slots, entry)):
            slots[home(slots, entry)] |= CROWDED
    return new


@kernel
def fill_values(slots: Slots, keys: Keys, values: Keys) -> None:
    for number in range(len(keys)):
        values[number] = slots[probe(slots, keys[number])] & VALUE


def entries_for(words: Spans, values: Any) -> Keys:
    """What to insert so that `words` are matched, with one value or a value for each."""
    own = (words.keys() & KEY) | np.asarray(values, np.uint64)
    return np.concatenate([own, (words.prefixes().keys() & KEY) | EXTENDS | KEEP])


class Table:
    """It grows as entries come. Those inserted first are the quickest to find."""

    def __init__(self, entries: Keys | None = None, room: int = 0) -> None:
        self.slots: Slots = np.zeros(int(room / FULLEST) + 1, np.uint64)
        self.filled = 0
        if entries is not None:
            self.add(entries)

    @classmethod
    def over(cls, slots: Slots) -> "Table":
        """A table for matching only."""
        table = cls()
        table.slots = slots
        return table

    def add(self, entries: Keys) -> None:
        if self.filled + len(entries) > FULLEST * len(self.slots):
            slots = np.zeros(int((1.4 * self.filled + len(entries)) / FULLEST) + 2, np.uint64)
            insert(slots, self.entries())
            self.slots = slots
        self.filled += insert(self.slots, np.require(entries, requirements="W"))

    def values_of(self, keys: Keys) -> Keys:
        """0 for a key that is not there."""
        values = np.empty_like(keys)
        fill_values(self.slots, keys, values)
        return values

    def entries(self) -> Keys:
        return self.slots[self.slots != NOTHING] & ~CROWDED
