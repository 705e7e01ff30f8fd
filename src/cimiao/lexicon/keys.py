"""Strings as 64-bit hashes of their folded characters, which is how every table knows them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel, step
from cimiao.corpus.characters import INVISIBLE, Codes, decode, encode, fold_codes, kinds_of, read_only

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
SEED = np.uint64(0x2545F4914F6CDD1D)

Keys = NDArray[np.uint64]
Offsets = NDArray[np.int64]


@step
def extend(key: np.uint64, code: np.uint32) -> np.uint64:
    """The key of a string, given the key of all but its last character. The empty string's key is SEED."""
    return ((key ^ (key >> np.uint64(29))) + np.uint64(code)) * MULTIPLIER


@kernel
def fill_keys(folded: Codes, starts: Offsets, ends: Offsets, keys: Keys) -> None:
    for span in range(len(starts)):
        key = SEED
        for position in range(starts[span], ends[span]):
            key = extend(key, folded[position])
        keys[span] = key


class Spans(NamedTuple):
    """Many strings as slices of one array of characters."""

    codes: Codes
    starts: Offsets
    ends: Offsets

    @classmethod
    def of_words(cls, words: Iterable[str]) -> "Spans":
        """`words`, folded and without their invisible characters. None may hold a line break."""
        codes = encode("\n".join([*words, ""]))
        return cls.of_lines(fold_codes(codes[kinds_of(codes) != INVISIBLE]))

    @classmethod
    def of_lines(cls, codes: Codes) -> "Spans":
        ends = np.flatnonzero(codes == ord("\n"))
        return cls(codes, np.concatenate([[0], ends + 1])[:-1], ends)

    @property
    def lengths(self) -> Offsets:
        return self.ends - self.starts

    def take(self, which: NDArray | slice) -> "Spans":
        return Spans(self.codes, self.starts[which], self.ends[which])

    def keys(self) -> Keys:
        keys = np.empty(len(self.starts), np.uint64)
        fill_keys(read_only(self.codes), self.starts, self.ends, keys)
        return keys

    def positions(self) -> Offsets:
        """The offset of every character of every string."""
        lengths = self.lengths
        return np.repeat(self.ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())

    def strings(self) -> list[str]:
        """The strings themselves. None may hold a line break."""
        codes = self.codes.take(self._replace(ends=self.ends + 1).positions(), mode="clip")
        codes[np.cumsum(self.lengths + 1) - 1] = ord("\n")
        return decode(codes).split("\n")[:-1]

    def prefixes(self) -> "Spans":
        """Every proper prefix of two or more characters, with repeats."""
        longer = self.take(self.lengths > 2)
        ends = longer._replace(starts=longer.starts + 2)
        return Spans(self.codes, np.repeat(longer.starts, ends.lengths), ends.positions())


def locate(sorted_keys: Keys, keys: Keys) -> Offsets:
    """Where each of `keys` stands in `sorted_keys`, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    order, found = np.argsort(keys), np.empty(len(keys), np.int64)  # Searches made in order stay in the cache.
    places = np.minimum(np.searchsorted(sorted_keys, keys[order]), len(sorted_keys) - 1)
    found[order] = np.where(sorted_keys[places] == keys[order], places, -1)
    return found


@kernel
def fill_groups(keys: Keys, slots: NDArray[np.int32], numbers: Offsets, firsts: Offsets) -> int:
    """`slots` is a hash table, all zeros, of one more than each group's first place in `keys`."""
    groups = 0
    for place in range(len(keys)):
        slot = int(np.int64(((keys[place] >> np.uint64(32)) * np.uint64(len(slots))) >> np.uint64(32)))
        while slots[slot] and keys[slots[slot] - 1] != keys[place]:
            slot = slot + 1 if slot + 1 < len(slots) else 0
        if slots[slot]:
            numbers[place] = numbers[slots[slot] - 1]
        else:
            slots[slot], numbers[place], firsts[groups] = place + 1, groups, place
            groups += 1
    return groups


class Groups:
    """Equal keys gathered, and numbered in the order in which they first come."""

    def __init__(self, keys: Keys) -> None:
        self.numbers, firsts = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
        self.firsts = firsts[: fill_groups(keys, np.zeros(2 * len(keys), np.int32), self.numbers, firsts)]
        self.keys = keys[self.firsts]

    def sum(self, values: NDArray | None = None) -> NDArray:
        """The total of each group's values, or its size."""
        return np.bincount(self.numbers, values, len(self.keys))

    def max(self, values: NDArray) -> NDArray:
        largest = values[self.firsts]
        np.maximum.at(largest, self.numbers, values)
        return largest
