"""What a corpus and its list show about any one string."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cimiao.corpus.characters import INVISIBLE, decode, encode, fold, kinds_of
from cimiao.corpus.shards import Shard
from cimiao.discovery.findings import Findings, Word
from cimiao.discovery.listing import TEXT
from cimiao.discovery.rounds import open_shard
from cimiao.discovery.survey import Survey
from cimiao.errors import CimiaoError
from cimiao.index.concordance import LIKELY, Concordance, Occurrences, Tally
from cimiao.lattice.spans import LONGEST_WORD
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Spans
from cimiao.lexicon.table import Table
from cimiao.lexicon.user import spans_of

MOST_CHARACTERS = 30_000_000  # A concordance takes 20 bytes for each.
SHOWN = 8


class Rival(NamedTuple):
    word: str
    count: int  # type: ignore[assignment]  # Its uses, if it is listed; else those in which it takes the string, or 0.
    score: float | None  # None if it is not listed.
    known: bool  # It is in the default dictionary.


class Evidence(NamedTuple):
    occurrences: int  # As a string, whether or not it is a word there.
    uses: int  # Those where it is more likely a word, or a whole phrase, than not.
    documents: int
    gaps: list[float]  # The mean probability of a cut before it, and after each of its characters.
    left: list[Tally]
    right: list[Tally]
    spellings: list[Tally]
    readings: list[tuple[list[str], int]]
    longer: list[Rival]
    shorter: list[Rival]


def checked(string: str) -> str:
    """`string` as a shard would hold it, with no invisible characters or outer blanks, if it could be a word."""
    spans_of([string])
    codes = encode(string.encode(errors="replace").decode())
    if not (word := decode(codes[kinds_of(codes) != INVISIBLE]).strip()):
        raise CimiaoError("the word is empty")
    return word


def concordance_of(survey: Survey, wanted: Callable[[Shard], bool] | None = None) -> Concordance:
    """The `wanted` shards as the model read them when it counted. `findings_of` has been run on the survey."""
    shards, chances = [], []
    for part in survey.parts:
        if wanted is None or wanted(survey.shard(part.number)):
            shard, text, model, guide = open_shard(survey.job, part)
            found = Table.over(survey.job.store.shared("shortlist")["found"])
            shards.append(shard)
            chances.append(model.weigh(text, replace(guide, found=found)))
    return Concordance(shards, chances)


class Inquiry:
    """A list beside the corpus that it came from."""

    def __init__(self, found: Findings, corpus: Concordance) -> None:
        self.found, self.corpus = found, corpus
        keys = Spans.of_words(found.columns["word"].tolist()).strings()
        self.folded, self.rows = np.array(keys, TEXT), {key: row for row, key in enumerate(keys)}

    def entry(self, string: str) -> Word | None:
        row = self.rows.get(fold(string))
        return None if row is None else self.found[row]

    def is_phrase(self, string: str) -> bool:
        return (entry := self.entry(string)) is not None and entry.kind == "phrase"

    def rivals(self, counts: dict[str, int]) -> list[Rival]:
        known = dictionary().find(Spans.of_words(counts).keys()) >= 0
        rivals = {}
        for (word, count), is_known in zip(counts.items(), known.tolist(), strict=True):
            entry = self.entry(word)
            rival = (
                Rival(entry.word, entry.count, entry.score, is_known) if entry else Rival(word, count, None, is_known)
            )
            rivals[fold(word)] = rival
        return sorted(rivals.values(), key=lambda rival: (-rival.count, -len(rival.word)))

    def longer(self, string: str, readings: list[tuple[list[str], int]]) -> list[Rival]:
        """Listed entries that hold the string, and any other word that the model reads round it."""
        rows = np.flatnonzero(np.strings.find(self.folded, fold(string)) >= 0)
        rows = rows[np.argsort(-self.found.columns["count"][rows], kind="stable")[: SHOWN + 1]]
        counts = {words[0]: count for words, count in readings if len(words) == 1}
        counts |= dict.fromkeys(self.found.columns["word"][rows].tolist(), 0)
        return [rival for rival in self.rivals(counts) if len(rival.word) > len(string)][:SHOWN]

    def shorter(self, string: str) -> list[Rival]:
        """The listed and dictionary words inside the string."""
        lengths = range(2, min(len(string), LONGEST_WORD + 1))
        parts = (string[start : start + length] for length in lengths for start in range(len(string) - length + 1))
        rivals = self.rivals(dict.fromkeys(parts, 0))
        return [rival for rival in rivals if rival.known or rival.score is not None][:SHOWN]

    def evidence(self, string: str, occurrences: Occurrences) -> Evidence:
        readings = occurrences.readings(4 * SHOWN)
        return Evidence(
            len(occurrences.starts),
            int((occurrences.word_chances(self.is_phrase(string)) > LIKELY).sum()),
            occurrences.documents(),
            occurrences.gaps(),
            occurrences.neighbours("left", SHOWN),
            occurrences.neighbours("right", SHOWN),
            occurrences.spellings()[:SHOWN],
            readings[:SHOWN],
            self.longer(string, readings),
            self.shorter(string),
        )
