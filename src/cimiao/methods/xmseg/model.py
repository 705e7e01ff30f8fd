"""Cut once with the global model, learn each document's local model from what that leaves, and cut again."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import Codes, character_table, encode, read_only
from cimiao.errors import CimiaoError
from cimiao.lattice.matches import Matches
from cimiao.lattice.spans import Chances
from cimiao.lattice.tokens import Ends
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Spans
from cimiao.lexicon.table import Table, entries_for
from cimiao.methods.parameters import stored_parameters
from cimiao.methods.pooling import propose_likely
from cimiao.methods.protocol import Columns, Guide, Proposal, Text
from cimiao.methods.xmseg.counts import Counts, add_spans, symbols_of
from cimiao.methods.xmseg.fragments import (
    Entries,
    anything_recurs,
    covers_word,
    fragments_of,
    maximal_repeats,
    outermost,
    without_extensions,
)
from cimiao.methods.xmseg.packing import pack, unpack
from cimiao.methods.xmseg.parameters import HIGHEST_ORDER, Parameters
from cimiao.methods.xmseg.ppm import ESCAPES, Global, Local, global_model, local_model, no_local
from cimiao.methods.xmseg.ranking import FEATURES, features_of, rank
from cimiao.methods.xmseg.search import Search, run, width_of

FLOOR = 0.1  # A string is a candidate if it is somewhere a word with this probability,
MEAN_FLOOR = 0.03  # and over all its occurrences with this.

NO_ENDS: Ends = np.zeros(0, np.int64)
NO_SCORES = np.zeros((0, 2), np.float32)
NO_WORDS = Table()
NUMERALS = encode("〇零一二两三四五六七八九十百千万亿")


class Tables(NamedTuple):
    model: Global
    lexicon: Table


def lexicon_of(size: int) -> Spans:
    """The dictionary's most frequent words. Numerals are made by rule and are none, so 十七大 covers no word."""
    words = dictionary().words
    others = np.append(0, np.cumsum(~np.isin(words.codes, NUMERALS)))
    listed = np.flatnonzero(others[words.ends] > others[words.starts])
    return words.take(np.sort(listed[np.argsort(~dictionary().frequencies[listed], kind="stable")[:size]]))


@dataclass(frozen=True, eq=False)
class XmsegModel:
    counts: Counts  # Of the sentences. The lexicon's are added on first use, so that its weight can still be set.
    counted_order: int
    ranker: NDArray[np.float32]
    parameters: Parameters

    method: ClassVar[str] = "xmseg"
    threshold: ClassVar[float] = 0.3
    adapts: ClassVar[bool] = False  # It learns from each document as it cuts, and needs no survey of the corpus.

    def __post_init__(self) -> None:
        if self.parameters.order > self.counted_order:
            raise CimiaoError(
                f"this model was trained at order {self.counted_order}, so order cannot be {self.parameters.order}; "
                "a higher one needs a model trained from scratch"
            )

    @cached_property
    def tables(self) -> Tables:
        order, weight = self.parameters.order, self.parameters.lexicon_weight
        words = lexicon_of(self.parameters.lexicon_size)
        taught = words._replace(codes=symbols_of(words.codes)).take(slice(None if weight else 0))
        trie = add_spans(self.counts.up_to(order), taught, weight, order)
        return Tables(global_model(trie, ESCAPES[self.parameters.escape]), Table(entries_for(words, 1)))

    def search(self, local: Local, user: Table) -> Search:
        return Search(character_table(), self.tables.model.ppm, local, user.slots, width_of(self.parameters.order))

    def cut_with(self, local: Local, user: Table, codes: Codes, limits: Ends) -> Ends:
        ends = np.empty(len(codes) + 1, np.int64)
        return ends[: run(self.search(local, user), read_only(codes), limits, False, ends, NO_SCORES)]

    def score_with(self, local: Local, user: Table, codes: Codes, limits: Ends, summing: bool) -> NDArray[np.float32]:
        scores = np.ones((len(codes), 2), np.float32)
        if len(codes):
            run(self.search(local, user), read_only(codes), limits, summing, NO_ENDS, scores)
        return scores

    def cut_odds(self, lines: Spans) -> NDArray:
        """The global model's log-odds for the likeliest cut in each string, when it is given that string alone."""
        gaps = self.score_with(no_local(1), NO_WORDS, lines.codes, np.array([len(lines.codes)]), False)[:, 0]
        gaps[lines.ends - 1] = gaps[lines.ends] = -np.inf
        return np.maximum.reduceat(gaps, lines.starts)

    def entries_of(self, codes: Codes, limits: Ends, ends: Ends) -> Entries | None:
        """What each document's local model is trained on, given the `ends` of the first cut."""
        whole = self.tables.lexicon if self.parameters.fragments == "unknown" else NO_WORDS
        fragments = fragments_of(read_only(codes), limits, ends, whole)
        if not anything_recurs(fragments):
            return None
        repeats = maximal_repeats(fragments)
        lines = repeats.lines()
        per_thousand = 1000 * (repeats.counts - 1) / np.diff(limits, prepend=0)[repeats.documents]
        is_cut = self.cut_odds(lines) > np.log1p(self.parameters.leniency * per_thousand)
        kept = np.flatnonzero(~covers_word(lines, self.tables.lexicon) & ~is_cut)
        entries = outermost(without_extensions(repeats.take(kept)), fragments) if len(kept) else None
        return entries if entries and len(entries.counts) else None

    def local_of(self, entries: Entries, documents: int) -> Local:
        order, escape = self.parameters.order, ESCAPES[self.parameters.escape]
        weights = entries.counts * float(self.parameters.local_weight)
        return local_model(self.tables.model, entries.words, weights, entries.documents, documents, order, escape)

    def first_pass(self, codes: Codes, limits: Ends, guide: Guide) -> tuple[Ends, Local | None]:
        ends = self.cut_with(no_local(len(limits)), guide.user, codes, limits)
        entries = self.entries_of(codes, limits, ends) if self.parameters.local and guide.adapting else None
        return ends, None if entries is None else self.local_of(entries, len(limits))

    def cut(self, codes: Codes, limits: Ends, guide: Guide) -> Ends:
        ends, local = self.first_pass(codes, limits, guide)
        return ends if local is None else self.cut_with(local, guide.user, codes, limits)

    def genre_of(self, text: Text) -> int:
        return 0

    def propose(self, text: Text, guide: Guide) -> Proposal:
        return propose_likely(text, self.weigh(text, guide), FLOOR)

    def shortlist(self, evidence: Columns) -> NDArray:
        mean = evidence["first_sum"] / evidence["first_hits"]
        return np.ceil(100 * mean) * (mean > MEAN_FLOOR)

    def weigh(self, text: Text, guide: Guide) -> Chances:
        local = self.first_pass(text.codes, text.limits, guide)[1] if self.parameters.local else None
        return self.score_with(local or no_local(len(text.limits)), guide.user, text.codes, text.limits, True)

    def observe(self, chances: Chances, matches: Matches) -> Columns:
        return {}

    def judge(self, words: Spans, evidence: Columns) -> Columns:
        return {"score": rank(self.ranker, features_of(words, evidence))}

    def to_arrays(self) -> tuple[dict[str, NDArray], dict[str, Any]]:
        settings = {
            "nodes": len(self.counts.parents),
            "order": self.counted_order,
            "parameters": asdict(self.parameters),
        }
        return {"counts": pack(self.counts), "ranker": self.ranker}, settings

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray], settings: Mapping[str, Any]) -> Self:
        parameters, ranker = stored_parameters("xmseg", settings["parameters"]), arrays["ranker"]
        nodes, order = settings["nodes"], settings["order"]
        if not (isinstance(nodes, int) and isinstance(order, int) and parameters.order <= order <= HIGHEST_ORDER):
            raise ValueError("its order or size is out of range")
        if ranker.dtype != np.float32 or ranker.shape != (FEATURES,) or not np.isfinite(ranker).all():
            raise ValueError("its ranker has the wrong shape or type")
        return cls(unpack(arrays["counts"], nodes, order), order, ranker, parameters)
