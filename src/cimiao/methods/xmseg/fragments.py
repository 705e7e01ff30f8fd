"""The local context of a document: strings that recur among the fragments that a first cut leaves."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel
from cimiao.corpus.characters import FOLD_MASK, HAN, INVISIBLE, KIND_SHIFT, Codes, character_table, encode
from cimiao.index.suffixes import LONGEST_TEXT, Index, Numbers
from cimiao.lattice.matches import find_matches
from cimiao.lattice.tokens import Ends
from cimiao.lexicon.keys import SEED, Groups, Keys, Offsets, Spans, extend, locate
from cimiao.lexicon.table import VALUE, Slots, Table, entries_for, probe

STOP_WORDS = encode("的了们是个在说和为有到")
LONGEST_ENTRY = 8
FAR_MORE = 5  # Times as frequent.
NEWLINE = ord("\n")


class Fragments(NamedTuple):
    """Runs of two or more folded characters, a line each."""

    codes: Codes
    documents: Offsets  # For each character.


class Entries(NamedTuple):
    words: Spans
    documents: Offsets
    counts: Offsets

    def take(self, which: NDArray) -> "Entries":
        return Entries(self.words.take(which), self.documents[which], self.counts[which])

    def lines(self) -> Spans:
        """The words, each on a line of its own."""
        codes = self.words.codes[self.words._replace(ends=self.words.ends + 1).positions()]
        codes[np.cumsum(self.words.lengths + 1) - 1] = NEWLINE
        return Spans.of_lines(codes)


@kernel
def fill_fragments(characters: Codes, codes: Codes, limits: Ends, ends: Ends, whole: Slots, out: Fragments) -> int:
    """A fragment is a Han token of one character that is no stop word; or, if the table `whole` is not empty, a
    longer one that it lacks. Returns the size of `out`."""
    size = run = start = document = 0
    for end in ends:
        while limits[document] < end:
            document += 1
        before, key, fragment = size, SEED, True
        for offset in range(start, end):
            kind, folded = characters[codes[offset]] >> KIND_SHIFT, np.uint32(characters[codes[offset]] & FOLD_MASK)
            out.codes[size], out.documents[size] = folded, document
            if kind != INVISIBLE:
                size, key, fragment = size + 1, extend(key, folded), fragment and kind == HAN
        if size - before == 1:
            for stop_word in STOP_WORDS:
                fragment &= out.codes[before] != stop_word
        else:
            fragment = fragment and len(whole) > 1 and not whole[probe(whole, key)] & VALUE
        size = size if fragment else before
        if not fragment or end == limits[document]:
            out.codes[size], out.documents[size] = NEWLINE, document
            size = run = size + 1 if size - run > 1 else run
        start = end
    return size


def fragments_of(codes: Codes, limits: Ends, ends: Ends, whole: Table) -> Fragments:
    room = len(codes) + len(ends) + 1
    out = Fragments(np.empty(room, np.uint32), np.empty(room, np.int64))
    size = min(fill_fragments(character_table(), codes, limits, ends, whole.slots, out), LONGEST_TEXT)
    out.codes[size - 1] = NEWLINE
    return Fragments(out.codes[:size], out.documents[:size])


@kernel
def fill_pairs(fragments: Fragments, keys: Keys) -> int:
    """A key for each two characters in a row, with their document. Returns how many there are."""
    codes, count = fragments.codes, 0
    for place in range(len(codes) - 1):
        keys[count] = extend(
            extend(extend(SEED, np.uint32(fragments.documents[place])), codes[place]), codes[place + 1]
        )
        count += codes[place] != NEWLINE and codes[place + 1] != NEWLINE
    return count


def anything_recurs(fragments: Fragments) -> bool:
    """Most short texts have no repeat, and this tells so in a fraction of the time that an index takes."""
    keys = np.empty(len(fragments.codes), np.uint64)
    count = fill_pairs(fragments, keys)
    return count > 1 and len(Groups(keys[:count]).firsts) < count


FIRST, COUNT, LEFT, RIGHT = range(4)


@kernel
def fill_tallies(ids: NDArray, number_at: Numbers, documents: Offsets, length: int, rows: Offsets, out: Offsets) -> int:
    """Tally the repeats of one length by document. A row of `out`, zeros at first, is the FIRST position, the COUNT,
    and whether the neighbours vary on the LEFT and RIGHT. `rows` is each repeat's latest row, or -1."""
    count = 0
    for position in range(len(documents)):
        number = number_at[position]
        if number:
            if rows[number] < 0 or documents[out[rows[number], FIRST]] != documents[position]:
                rows[number], out[count, FIRST] = count, position
                count += 1
            row = rows[number]
            before, after, first = ids[position - 1], ids[position + length], out[row, FIRST]
            out[row, COUNT] += 1
            out[row, LEFT] |= (before == 0) | (before != ids[first - 1])
            out[row, RIGHT] |= (after == 0) | (after != ids[first + length])
    return count


def maximal_repeats(fragments: Fragments) -> Entries:
    """The strings that recur in a document, and would lose an occurrence if extended on either side."""
    index, found, lengths = Index(fragments.codes), [np.zeros((0, 4), np.int64)], [0]
    for length in range(2, min(int(index.shared.max()), LONGEST_ENTRY) + 1):
        repeats = index.repeats(length)
        rows, out = np.full(len(repeats.count), -1), np.zeros((repeats.count.sum(), 4), np.int64)
        out = out[: fill_tallies(index.ids, repeats.number_at, fragments.documents, length, rows, out)]
        found.append(out[(out[:, COUNT] > 1) & (out[:, LEFT] & out[:, RIGHT] > 0)])
        lengths.append(length)
    starts, counts = np.concatenate(found).T[: COUNT + 1].copy()
    words = Spans(fragments.codes, starts, starts + np.repeat(lengths, [len(rows) for rows in found]))
    return Entries(words, fragments.documents[starts], counts)


def covers_word(lines: Spans, lexicon: Table) -> NDArray[np.bool_]:
    """Whether each string has within it, and shorter than itself, a lexicon word of two or more characters."""
    matches = find_matches(lexicon, lines.codes)
    which = np.searchsorted(lines.ends, matches.starts)
    covers = np.zeros(len(lines.starts), np.bool_)
    covers[which[matches.ends - matches.starts < lines.lengths[which]]] = True
    return covers


def occurrences(entries: Entries, codes: Codes, documents: Offsets) -> tuple[Offsets, Offsets, Offsets]:
    """The start, end and number of each entry that `codes` holds, among the characters of its own document."""
    starts, ends, keys = find_matches(Table(entries_for(entries.words, 1)), codes)
    own = entries.words.keys() + entries.documents.view(np.uint64)
    by_key = np.argsort(own)
    which = locate(own[by_key], keys + documents[starts].view(np.uint64))
    return starts[which >= 0], ends[which >= 0], by_key[which[which >= 0]]


def without_extensions(entries: Entries) -> Entries:
    """An entry that covers a far more frequent one is that word and a neighbour: 唐三向, beside 唐三."""
    if entries.counts.max() < 2 * FAR_MORE:
        return entries
    lines = entries.lines()
    starts, _, inner = occurrences(entries, lines.codes, np.repeat(entries.documents, lines.lengths + 1))
    outer, kept = np.searchsorted(lines.ends, starts), np.ones(len(lines.starts), np.bool_)
    kept[outer[entries.counts[inner] >= FAR_MORE * entries.counts[outer]]] = False
    return entries.take(kept)


def outermost(entries: Entries, fragments: Fragments) -> Entries:
    """The entries counted again, without the occurrences that lie in a longer one: 戴沐白 is no witness for 沐白."""
    if np.ptp(entries.words.lengths) == 0:
        return entries
    starts, ends, which = occurrences(entries, *fragments)
    order = np.lexsort((-ends, starts))
    outer = order[np.diff(np.maximum.accumulate(np.append(0, ends[order]))) > 0]
    counts = np.bincount(which[outer], minlength=len(entries.counts))
    return entries._replace(counts=counts).take(counts > 1)
