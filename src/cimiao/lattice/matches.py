"""Find every occurrence of a table's strings in a text."""

from typing import NamedTuple

import numpy as np

from cimiao.compiled import kernel
from cimiao.corpus.characters import Codes, character_table, read_only
from cimiao.lattice.line import at, grow_matches, load_line, new_line, open_matches, prune_matches
from cimiao.lexicon.keys import Keys, Offsets
from cimiao.lexicon.table import VALUE, Slots, Table


class Matches(NamedTuple):
    """Line by line, and within a line by length, then by start."""

    starts: Offsets
    ends: Offsets
    keys: Keys


@kernel
def fill_matches(characters: Codes, slots: Slots, codes: Codes, matches: Matches) -> int:
    """Returns how many there are, which may be more than `matches` could take."""
    line = new_line(len(codes))
    start = total = 0
    while start < len(codes):
        stop, _ = load_line(line, characters, codes, start, len(codes))
        count, length = open_matches(line, stop), 2
        while count:
            grow_matches(line, slots, count, length)
            for match in range(count):
                slot, first = at(min(total, len(matches.keys) - 1)), line.starts[at(match)]
                matches.starts[slot], matches.ends[slot] = line.origin[at(first)], line.origin[at(first + length)]
                matches.keys[slot] = line.keys[at(match)]
                total += (line.values[at(match)] & VALUE) != 0
            length += 1
            count = prune_matches(line, count, stop - length)
        start = line.origin[stop] + 1
    return total


def find_matches(table: Table, codes: Codes) -> Matches:
    """The occurrences of the strings whose value is not 0."""
    room = len(codes) + 1
    codes = codes[: len(codes) * (len(table.slots) > 1)]
    while True:
        matches = Matches(np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.uint64))
        count = fill_matches(character_table(), table.slots, read_only(codes), matches)
        if count < room:
            return Matches(matches.starts[:count], matches.ends[:count], matches.keys[:count])
        room = count + 1
