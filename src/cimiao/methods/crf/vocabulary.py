"""What a model remembers of strings: one code for each, from the dictionary and from how the training text cut it.

A code is only useful if the network learns how far to trust it. So while training, each stretch of text sees codes
worked out from the other stretches alone, and meets as many strangers as a user's text will.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import LOOSE, Codes, fold_codes, kinds_of
from cimiao.lattice.matches import find_matches
from cimiao.lattice.spans import CUT, Chances, cut_before, likely_spans, span_probabilities
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Groups, Keys, Offsets, Spans, locate
from cimiao.lexicon.table import EXTENDS, KEEP, KEY, Table

LEARNED_PAIR_CODES = 1 + 4 * 6 * 3 * 3
DICTIONARY_BANDS = 7


class Tally(NamedTuple):
    """How some strings were cut. The columns of `sums`: occurrences, joined, cut before, cut after."""

    strings: Offsets
    sums: NDArray[np.float32]


def dictionary_bands() -> NDArray[np.uint8]:
    """How much each entry's say-so is worth, by its frequency and part of speech."""
    known = dictionary()

    def tagged(*names: str) -> NDArray[np.bool_]:
        return np.isin(known.tag_names, names)[known.tags]

    frequency, name = known.frequencies, tagged("nr", "nrfg")
    pair = np.select([frequency >= 300, frequency >= 10, name], [4, 3, 1], 2)
    fixed = tagged("i", "ns", "nrt", "nz")
    longer = np.select([tagged("l", "m", "nt"), frequency >= 100, frequency >= 10, fixed, name], [1, 6, 5, 4, 2], 3)
    return np.where(known.words.lengths == 2, pair, longer).astype(np.uint8)


def pair_codes(sums: NDArray) -> NDArray:
    count = sums[:, 0]
    joined, before, after = (sums[:, column] / np.maximum(count, 1) for column in (1, 2, 3))
    code = np.digitize(count, (1.5, 3.5, 15.5)) * 6 + np.digitize(joined, (0.04, 0.2, 0.5, 0.8, 0.96))
    code = (code * 3 + np.digitize(before, (0.3, 0.8))) * 3 + np.digitize(after, (0.3, 0.8))
    return (1 + code) * ((count > 1.5) | (joined > 0.3))  # A pair seen once, and cut, is not worth its room.


def word_codes(sums: NDArray) -> NDArray:
    count, as_word = sums[:, 0], sums[:, 1]
    share = as_word / np.maximum(count, 1)
    sure = np.where(share > 0.8, np.digitize(count, (1.5, 4.5)) + 5, 4)
    return np.select([share > 0.55, share > 0.3, as_word > 0.5, count > 1.5], [sure, 3, 2, 1], 0)


class Inventory:
    """Every pair and word of the training texts, every dictionary word, and their prefixes.

    Where the texts say nothing of a string, the entry of the `base` vocabulary stands.
    """

    def __init__(self, texts: Sequence[tuple[Codes, Chances]], base: Keys | None = None) -> None:
        self.base = np.zeros(0, np.uint64) if base is None else base
        known = dictionary()
        pairs, words = [], [known.words.take(known.words.lengths > 1)]
        for codes, chances in texts:
            folded, wordy = fold_codes(codes), kinds_of(codes) <= LOOSE
            starts = np.flatnonzero(wordy[:-1] & wordy[1:])
            pairs.append(Groups(Spans(folded, starts, starts + 2).keys()).keys)
            likely = likely_spans(chances, 0.5)
            words.append(Spans(folded, likely.starts, likely.ends).take(likely.ends - likely.starts > 2))
        prefixes = [spans.prefixes() for spans in words]
        pairs += [spans.take(spans.lengths == 2).keys() for spans in words + prefixes]
        whole, partial = (np.concatenate([spans.keys() for spans in group]) for group in (words, prefixes))
        self.keys = np.sort(Groups(np.concatenate([*pairs, whole, partial])).keys)
        self.is_pair, self.is_word, self.extends = (
            self.among(keys) for keys in (np.concatenate(pairs), whole, partial)
        )
        self.bands = np.append(dictionary_bands(), np.uint8(0))[known.find(self.keys)]
        self.table = Table(self.keys & KEY | self.extends * EXTENDS | np.uint64(1))
        self.tallies = [self.tally(*text) for text in texts]
        self.totals = self.total(range(len(texts)))

    def among(self, keys: Keys) -> NDArray[np.bool_]:
        return locate(np.sort(keys), self.keys) >= 0

    def tally(self, codes: Codes, chances: Chances) -> Tally:
        starts, ends, keys = find_matches(self.table, codes)
        joined = np.where(ends - starts == 2, 1 - chances[starts, CUT], span_probabilities(chances, starts, ends))
        groups = Groups(keys)
        columns = (None, joined, cut_before(chances, starts), chances[ends - 1, CUT])
        sums = np.column_stack([groups.sum(column) for column in columns]).astype(np.float32)
        return Tally(locate(self.keys, groups.keys), sums)

    def total(self, texts: Sequence[int]) -> NDArray[np.float32]:
        sums = np.zeros((len(self.keys), 4), np.float32)
        for text in texts:
            sums[self.tallies[text].strings] += self.tallies[text].sums
        return sums

    def entries(self, strings: Offsets, sums: NDArray, bands: NDArray) -> Keys:
        """Table entries for `strings`, the most frequent first."""
        pair = bands.astype(np.int64) * LEARNED_PAIR_CODES + pair_codes(sums)
        word = word_codes(sums) * ((sums[:, 1] > 0.5) | (bands > 0)) * DICTIONARY_BANDS + bands
        codes = np.where(self.is_pair[strings], pair, word * self.is_word[strings]).astype(np.uint64)
        if len(self.base):
            codes[np.where(self.is_pair[strings], pair_codes(sums), word_codes(sums)) == 0] = KEEP
        entries = self.keys[strings] & KEY | self.extends[strings] * EXTENDS | codes
        entries = entries[np.argsort(-sums[:, 0], kind="stable")]
        return Table(np.append(self.base, entries)).entries() if len(self.base) else entries[(entries & ~KEY) != 0]

    def all_entries(self) -> Keys:
        return self.entries(np.arange(len(self.keys)), self.totals, self.bands)

    def entries_for(self, codes: Codes, hidden: NDArray, forget: float, random: np.random.Generator) -> Keys:
        """Entries for the strings of a text, less the sums in `hidden`, with a share of the rare ones forgotten."""
        strings = locate(self.keys, np.sort(Groups(find_matches(self.table, codes).keys).keys))
        sums, bands = np.maximum(self.totals[strings] - hidden[strings], 0), self.bands[strings]
        rare = (sums[:, 0] < 16) & (bands != np.where(self.is_pair[strings], 4, 6))
        kept = ~(rare & (random.random(len(strings)) < forget))
        return self.entries(strings, sums * kept[:, None], bands * kept)
