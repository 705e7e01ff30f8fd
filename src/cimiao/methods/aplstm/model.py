"""Apriori-like candidates, judged by a BiLSTM's probabilities of a cut."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import BREAK, CODE_POINTS, Codes, character_table, kinds_of, read_only
from cimiao.lattice.atoms import RULES
from cimiao.lattice.chain import SUREST
from cimiao.lattice.matches import Matches
from cimiao.lattice.spans import Chances
from cimiao.lattice.tokens import Ends, cut_scored
from cimiao.lexicon.keys import Groups, Spans
from cimiao.methods.aplstm.candidates import admitted, joins, stands_apart
from cimiao.methods.aplstm.confidence import confidence, log_means
from cimiao.methods.aplstm.network import Network, log_odds, network_of, weight_shapes
from cimiao.methods.aplstm.parameters import Parameters
from cimiao.methods.aplstm.windows import FIRST_CHARACTER, MOST_CHARACTERS, Rows, alphabet_of, windows_of
from cimiao.methods.parameters import stored_parameters
from cimiao.methods.products import Floats
from cimiao.methods.protocol import Columns, Guide, Proposal, Text

THRESHOLD = 0.75
GRADES = 1000


@dataclass(frozen=True, eq=False)
class AplstmModel:
    characters: Codes  # Folded; each has its own vector.
    weights: Mapping[str, NDArray[np.float16]]  # As `weight_shapes` lays them out.
    parameters: Parameters
    # The last shard proposed from, by digest. A corpus of one shard then passes through the network only once.
    _waiting: dict[bytes, Chances] = field(default_factory=dict, init=False, repr=False)

    method: ClassVar[str] = "aplstm"
    adapts: ClassVar[bool] = False
    why_none: ClassVar[str] = (
        "aplstm joins only frequent strings, and found no new one; on a short text, lower its support"
    )
    threshold: ClassVar[float] = THRESHOLD

    @cached_property
    def alphabet(self) -> Rows:
        return alphabet_of(self.characters)

    @cached_property
    def network(self) -> Network:
        return network_of(self.weights)

    def gap_scores(self, codes: Codes, limits: Ends) -> Floats:
        """The log-odds of a cut after each character; 0 where the shared rules decide."""
        windows, scores = windows_of(self.alphabet, codes, limits), np.zeros(len(codes), np.float32)
        scores[windows.gaps] = log_odds(self.network, windows.rows).clip(-SUREST, SUREST)
        return scores

    def chances(self, text: Text) -> Chances:
        """The network takes each gap by itself, so cuts on both sides of a character are a product."""
        kinds = np.append(kinds_of(text.codes), np.uint8(BREAK))
        scores = self.gap_scores(text.codes, text.limits) + RULES[kinds[:-1], kinds[1:]]
        cuts = 1 / (1 + np.exp(-scores.clip(-SUREST, SUREST)))
        return np.column_stack([cuts, cuts * np.roll(cuts, 1)])

    def cut(self, codes: Codes, limits: Ends, guide: Guide) -> Ends:
        ends, scores = np.empty(len(codes) + 1, np.int64), self.gap_scores(codes, limits)
        return ends[: cut_scored(character_table(), guide.user.slots, read_only(codes), limits, scores, ends)]

    def genre_of(self, text: Text) -> int:
        return 0

    def propose(self, text: Text, guide: Guide) -> Proposal:
        """The joins that pass Rule 2. Their counts are tested in `judge`, where those of the whole corpus are known."""
        chances, starts, ends = self.chances(text), [], []
        self._waiting.clear()
        self._waiting[_digest(text)] = chances
        for length, joined in joins(text.index, self.parameters):
            starts.append(joined[stands_apart(chances, joined, length, self.parameters)])
            ends.append(starts[-1] + length)
        spans = Spans(text.folded, np.concatenate(starts), np.concatenate(ends))
        groups = Groups(spans.keys())
        each = confidence(log_means(chances, spans.starts, spans.ends) | {"hits": np.ones(1)}, self.parameters.mu)
        return Proposal(chances, spans.take(groups.firsts), {"most_confident": groups.max(each["score"])})

    def shortlist(self, evidence: Columns) -> NDArray:
        """All are kept. Should they not fit the memory, those whose best occurrence is the weakest go."""
        return 1 + (GRADES * evidence["most_confident"]).astype(np.int16)

    def weigh(self, text: Text, guide: Guide) -> Chances:
        chances = self._waiting.pop(_digest(text), None)
        return self.chances(text) if chances is None else chances

    def observe(self, chances: Chances, matches: Matches) -> Columns:
        return log_means(chances, matches.starts, matches.ends)

    def judge(self, words: Spans, evidence: Columns) -> Columns:
        verdict = confidence(evidence, self.parameters.mu)
        return verdict | {"score": verdict["score"] * admitted(evidence["hits"], self.parameters)}

    def to_arrays(self) -> tuple[dict[str, NDArray], dict[str, Any]]:
        return {"characters": self.characters, **self.weights}, asdict(self.parameters)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray], settings: Mapping[str, Any]) -> Self:
        characters, parameters = arrays["characters"], stored_parameters(cls.method, settings)
        if characters.dtype != np.uint32 or characters.ndim != 1:
            raise ValueError("its characters have the wrong shape or type")
        if len(characters) > MOST_CHARACTERS or characters.max(initial=0) >= CODE_POINTS:
            raise ValueError("its characters are out of range")
        shapes = weight_shapes(FIRST_CHARACTER + len(characters), parameters.embedding, parameters.hidden)
        for name, shape in shapes.items():
            if arrays[name].dtype != np.float16 or arrays[name].shape != shape or not np.isfinite(arrays[name]).all():
                raise ValueError(f"its {name} have the wrong shape, type or values")
        return cls(characters, {name: arrays[name] for name in shapes}, parameters)


def _digest(text: Text) -> bytes:
    return hashlib.sha256(np.ascontiguousarray(text.codes).data).digest()
