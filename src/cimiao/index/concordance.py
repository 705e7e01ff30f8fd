"""Every occurrence of a string in a corpus held in memory, and how the model reads the text there.

A string is found by one vectorised scan of the folded text, which takes milliseconds. That needs no index to
be built or held, and also finds strings with spaces or punctuation in them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import HAN, Codes, decode, fold, fold_codes, kinds_of
from cimiao.corpus.shards import NEWLINE, Shard
from cimiao.lattice.spans import ALONE, CUT, LONGEST_WORD, Chances, cut_before, span_probabilities
from cimiao.lexicon.keys import MULTIPLIER, Groups, Offsets, Spans

CONTEXT = 70  # Characters of a line on each side of the string.
LIKELY = 0.5
SORT_DEPTH = 3  # Three code points fit one sort key.
BARS, FEWEST_BARS = 60, 5


class Tally(NamedTuple):
    text: str
    count: int  # type: ignore[assignment]


class Line(NamedTuple):
    left: str
    word: str
    right: str
    citation: str
    chance: float  # That the string is one word here; for a phrase, that there is a cut at each of its ends.


class Bars(NamedTuple):
    """The corpus in stretches, for a chart of where a string occurs."""

    unit: str  # Each bar is one "document", several "documents", or, where there are too few, a "stretch" of text.
    starts: Offsets
    citations: list[str]


def search(folded: Codes, wanted: Codes) -> Offsets:
    """Where `wanted` starts. It has no line break, so the one that ends the text keeps each match in bounds."""
    starts = np.flatnonzero(folded == wanted[0]) if len(wanted) else np.zeros(0, np.int64)
    for depth, code in enumerate(wanted[1:], 1):
        starts = starts[folded[starts + depth] == code]
    return starts


class Concordance:
    def __init__(self, shards: Sequence[Shard], chances: Sequence[Chances]) -> None:
        self.shards = shards
        self.shard_starts = np.cumsum([0, *(len(shard.codes) for shard in shards)])
        self.codes: Codes = np.concatenate([np.zeros(0, np.uint32), *(shard.codes for shard in shards)])
        self.folded = fold_codes(self.codes)
        self.chances: Chances = np.concatenate([np.zeros((0, 2), np.float32), *chances])
        placed = [start + shard.starts for start, shard in zip(self.shard_starts, shards, strict=False)]
        numbers = np.concatenate([np.zeros(0, np.int64), *(shard.documents for shard in shards)])
        self.document_starts = np.concatenate([numbers[:0], *placed])[np.diff(numbers, prepend=-1) != 0]

    def find(self, string: str) -> "Occurrences":
        """In any script, width or case. `string` is not empty, and has no line break."""
        wanted = Spans.of_words([string]).codes[:-1]
        return Occurrences(self, search(self.folded, wanted), max(len(wanted), 1))

    def cite(self, offsets: Offsets) -> list[str]:
        citations, numbers = np.empty(len(offsets), object), np.searchsorted(self.shard_starts, offsets, "right") - 1
        for number in np.unique(numbers):
            which = numbers == number
            citations[which] = self.shards[number].cite(offsets[which] - self.shard_starts[number])
        return citations.tolist()

    def bars(self) -> Bars:
        unit, starts = "document", self.document_starts
        even = np.unique(np.arange(BARS) * len(self.codes) // BARS)
        if len(starts) < FEWEST_BARS:
            unit, starts = "stretch", even
        elif len(starts) > BARS:  # Runs of whole documents, as near to one size as they allow.
            unit, starts = "documents", starts[np.unique(np.searchsorted(starts, even, "right") - 1)]
        return Bars(unit, starts, self.cite(starts))

    def is_traditional(self) -> bool:
        """Whether the text is mostly in traditional script, of whose running characters over a quarter fold."""
        sample = slice(None, None, len(self.codes) // 100_000 + 1)
        han = kinds_of(self.codes[sample]) == HAN
        return bool((self.codes[sample] != self.folded[sample])[han].sum() > han.sum() / 8)


def commonest(keys: NDArray, most: int | None) -> list[tuple[int, int]]:
    """The first row and the size of each of the largest groups of equal keys."""
    groups = Groups(keys)
    counts = groups.sum()
    order = np.argsort(-counts, kind="stable")[:most]
    return list(zip(groups.firsts[order].tolist(), counts[order].tolist(), strict=True))


class Occurrences(NamedTuple):
    corpus: Concordance
    starts: Offsets
    length: int

    @property
    def ends(self) -> Offsets:
        return self.starts + self.length

    def take(self, which: NDArray | slice) -> "Occurrences":
        return self._replace(starts=self.starts[which])

    def documents(self) -> int:
        return int(np.count_nonzero(np.bincount(np.searchsorted(self.corpus.document_starts, self.starts, "right"))))

    def bar_numbers(self, bars: Bars) -> Offsets:
        return np.searchsorted(bars.starts, self.starts, "right") - 1

    def word_chances(self, phrase: bool = False) -> NDArray[np.float32]:
        chances = self.corpus.chances
        if phrase:
            return np.minimum(cut_before(chances, self.starts), chances[self.ends - 1, CUT])
        return span_probabilities(chances, self.starts, self.ends) if self.length > 1 else chances[self.starts, ALONE]

    def gaps(self) -> list[float]:
        """The mean probability of a cut before the string, and after each of its characters."""
        if not len(self.starts):
            return []
        after = (self.corpus.chances[self.starts + depth, CUT] for depth in range(self.length))
        return [round(float(cuts.mean()), 3) for cuts in (cut_before(self.corpus.chances, self.starts), *after)]

    def beside(self, side: str, depth: int = 1) -> Offsets:
        """Where the character `depth` places to the "left" or "right" is. Past either end stands the last break."""
        return np.clip(self.starts - depth if side == "left" else self.ends + depth - 1, -1, len(self.corpus.codes) - 1)

    def neighbours(self, side: str, most: int) -> list[Tally]:
        """The commonest characters on one side. The edge of a line is "\\n"."""
        places = self.beside(side)
        rows = commonest(self.corpus.folded[places] * MULTIPLIER, most)
        return [Tally(chr(self.corpus.codes[places[row]]), count) for row, count in rows]

    def next_to(self, side: str, character: str) -> "Occurrences":
        return self.take(self.corpus.folded[self.beside(side)] == ord(fold(character)))

    def spellings(self) -> list[Tally]:
        spans = Spans(self.corpus.codes, self.starts, self.ends)
        return [Tally(spans.take(slice(row, row + 1)).strings()[0], n) for row, n in commonest(spans.keys(), None)]

    def readings(self, most: int) -> list[tuple[list[str], int]]:
        """The commonest runs of words that the model reads where the string stands: 运使司 may be 转运使, 司."""
        codes, cuts = self.corpus.codes, self.corpus.chances[:, CUT]
        starts, ends = self.starts.copy(), self.ends
        for edges, step in ((starts, -1), (ends, 1)):
            moving = np.arange(len(edges))
            for _ in range(LONGEST_WORD):
                places = edges[moving]
                moving = moving[(cuts[places - 1] <= LIKELY) & (codes[places + min(step, 0)] != NEWLINE)]
                edges[moving] += step
        keys = Spans(self.corpus.folded, starts, ends).keys()
        for depth in range(self.length - 1):
            keys = (keys + (cuts[self.starts + depth] > LIKELY)) * MULTIPLIER
        readings = []
        for row, count in commonest(keys, most):
            inner = np.flatnonzero(cuts[starts[row] : ends[row] - 1] > LIKELY) + 1
            readings.append((list(map(decode, np.split(codes[starts[row] : ends[row]], inner))), count))
        return readings

    def sorted_by(self, side: str) -> "Occurrences":
        """Those with the same characters on one side together."""
        keys = np.zeros(len(self.starts), np.int64)
        for depth in range(1, SORT_DEPTH + 1):
            keys = keys << 21 | self.corpus.folded[self.beside(side, depth)]
        return self.take(np.argsort(-keys, kind="stable"))  # Downwards, so that Han comes before most punctuation.

    def lines(self, phrase: bool = False) -> list[Line]:
        codes, lines = self.corpus.codes, []
        placed = zip(self.starts, self.ends, self.corpus.cite(self.starts), self.word_chances(phrase), strict=True)
        for start, end, citation, chance in placed:
            left = decode(codes[max(start - CONTEXT, 0) : start]).rpartition("\n")[2]
            right = decode(codes[end : end + CONTEXT]).partition("\n")[0]
            lines.append(Line(left, decode(codes[start:end]), right, citation, round(float(chance), 3)))
        return lines
