"""The default method: a CRF over gaps, scored by a small network, and a ranker over pooled evidence."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import CODE_POINTS, KIND_SHIFT, KINDS, Codes, character_table, read_only
from cimiao.lattice.matches import Matches
from cimiao.lattice.spans import Chances
from cimiao.lattice.tokens import Ends
from cimiao.lexicon.keys import Keys, Spans
from cimiao.lexicon.table import Table
from cimiao.methods.crf import passes
from cimiao.methods.crf.features import BASES, CHARACTER, MOST_CHARACTERS, STRIDES
from cimiao.methods.crf.genres import guess_genre
from cimiao.methods.crf.lanes import WIDTH, aligned
from cimiao.methods.crf.network import GENRES, Clues, Network
from cimiao.methods.crf.ranker import Ranker
from cimiao.methods.crf.statistics import NO_STATISTICS, Statistics, statistics_of
from cimiao.methods.pooling import propose_likely
from cimiao.methods.protocol import Columns, Guide, Proposal, Text
from cimiao.threads import ordered_map

FLOOR = 0.08  # A string is a candidate if it is somewhere a word with this probability,
MEAN_FLOOR = 0.03  # and over all its occurrences with this.
MEAN_BANDS = (0.15, 0.3, 0.45, 0.6, 0.75, 0.9, 0.97)
COUNT_BANDS = (2, 3, 5, 10, 30)
STRETCH = 1 << 18  # Characters scored by one call.

NO_ENDS: Ends = np.zeros(0, np.int64)
NO_CHANCES: Chances = np.zeros((0, 2), np.float32)


def rows_for(characters: int) -> int:
    """How many rows of weights a model has. Each kind of character has rows too, for those that it never saw."""
    return int(BASES[CHARACTER] + (KINDS + characters) * STRIDES[CHARACTER])


def alphabet_of(characters: Codes) -> NDArray[np.uint16]:
    alphabet = (character_table() >> KIND_SHIFT).astype(np.uint16) * np.uint16(STRIDES[CHARACTER]) + np.uint16(
        BASES[CHARACTER]
    )
    alphabet[characters] = np.arange(rows_for(0), rows_for(len(characters)), STRIDES[CHARACTER])
    return alphabet


def chances_of(network: Network, clues: Clues, text: Text) -> Chances:
    chances = np.ones((len(text.codes), 2), np.float32)

    def fill(part: slice) -> None:
        codes, own = read_only(text.codes[part]), clues._replace(statistics=clues.statistics[part])
        passes.run(character_table(), network, own, codes, np.array([len(codes)]), NO_ENDS, chances[part])

    line_ends = np.flatnonzero(text.codes == ord("\n")) + 1
    bounds = np.unique([0, *line_ends[np.flatnonzero(np.diff(line_ends // STRETCH))], len(text.codes)]).tolist()
    list(ordered_map(fill, map(slice, bounds, bounds[1:]), text.threads, len(bounds)))
    return chances


def clues_of(guide: Guide, statistics: Statistics = NO_STATISTICS) -> Clues:
    return Clues(guide.user.slots, guide.found.slots, statistics, guide.genre)


def found_values(evidence: Columns) -> NDArray:
    mean = evidence["first_sum"] / evidence["first_hits"]
    values = (
        1 + np.digitize(mean, MEAN_BANDS) * (len(COUNT_BANDS) + 1) + np.digitize(evidence["first_hits"], COUNT_BANDS)
    )
    return values * (mean > MEAN_FLOOR)


@dataclass(frozen=True, eq=False)
class CrfModel:
    characters: Codes  # Folded; each has its own rows.
    vocabulary: Keys  # Table entries.
    weights: NDArray[np.int16]
    outputs: NDArray[np.int16]
    genres: NDArray[np.float32]  # For each genre, the log-probability of each character.
    ranker: Ranker
    threshold: float = 0.4  # With honest scores, F1 is highest at about half its own value.

    method: ClassVar[str] = "crf"

    @cached_property
    def network(self) -> Network:
        return Network(
            alphabet_of(self.characters),
            Table(self.vocabulary, len(self.vocabulary) * 3 // 2).slots,
            aligned(self.weights),
            self.outputs,
        )

    def cut(self, codes: Codes, limits: Ends, guide: Guide) -> Ends:
        ends = np.empty(len(codes) + 1, np.int64)
        count = passes.run(character_table(), self.network, clues_of(guide), read_only(codes), limits, ends, NO_CHANCES)
        return ends[:count]

    def cutter(self, guide: Guide) -> Callable[[str], list[str]]:
        from cimiao.methods.crf.quick import quick_cutter

        return quick_cutter(self.network, clues_of(guide))

    def genre_of(self, text: Text) -> int:
        return guess_genre(self.genres, self.characters, text.folded)

    def propose(self, text: Text, guide: Guide) -> Proposal:
        chances = chances_of(self.network, clues_of(guide, statistics_of(text.index, text.threads)), text)
        return propose_likely(text, chances, FLOOR)

    def shortlist(self, evidence: Columns) -> NDArray:
        return found_values(evidence)

    def weigh(self, text: Text, guide: Guide) -> Chances:
        return chances_of(self.network, clues_of(guide), text)

    def observe(self, chances: Chances, matches: Matches) -> Columns:
        return {}

    def judge(self, words: Spans, evidence: Columns) -> Columns:
        return {"score": self.ranker.rank(words, evidence)}

    def to_arrays(self) -> tuple[dict[str, NDArray], dict[str, Any]]:
        arrays = {name: getattr(self, name) for name in ("characters", "vocabulary", "weights", "outputs", "genres")}
        arrays |= {f"ranker_{name}": array for name, array in self.ranker._asdict().items()}
        return arrays, {"threshold": self.threshold}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray], settings: Mapping[str, Any]) -> Self:
        characters, genres = len(arrays["characters"]), len(arrays["genres"])
        expected = {
            "characters": (np.uint32, (characters,)),
            "vocabulary": (np.uint64, (arrays["vocabulary"].size,)),
            "weights": (np.int16, (rows_for(characters), WIDTH)),
            "outputs": (np.int16, (GENRES + 1 + genres, WIDTH)),
            "genres": (np.float32, (genres, characters)),
        }
        for name, (dtype, shape) in expected.items():
            if arrays[name].dtype != dtype or arrays[name].shape != shape:
                raise ValueError(f"its {name} have the wrong shape or type")
        if characters > MOST_CHARACTERS or arrays["characters"].max(initial=0) >= CODE_POINTS:
            raise ValueError("its characters are out of range")
        ranker, threshold = Ranker.from_arrays(arrays), float(settings["threshold"])
        if not (0 <= threshold <= 1 and np.isfinite(arrays["genres"]).all()):
            raise ValueError("its threshold or genres are out of range")
        return cls(**{name: arrays[name] for name in expected}, ranker=ranker, threshold=threshold)
