"""What a method must do for the segmenter and for discovery."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import Codes, fold_codes
from cimiao.index.suffixes import Index
from cimiao.lattice.matches import Matches
from cimiao.lattice.spans import Chances
from cimiao.lattice.tokens import Ends
from cimiao.lexicon.keys import Spans
from cimiao.lexicon.table import Table

# Evidence about strings: arrays with an entry for each. Two shards' entries for a string are added up, or, in a
# column whose name starts with "most", the larger is kept.
Columns = dict[str, NDArray]
NEIGHBOURS = 2  # The spans that `judge` is given lie among this many characters of their first occurrence's text.


@dataclass(frozen=True)
class Text:
    """A shard's characters. None is invisible, and each document ends in a line break."""

    codes: Codes
    limits: Ends  # Where each document ends.
    threads: int = 1  # How many a model may use on it. The result is the same.

    @cached_property
    def folded(self) -> Codes:
        return fold_codes(self.codes)

    @cached_property
    def index(self) -> Index:
        return Index(self.codes)


@dataclass(frozen=True)
class Guide:
    """What steers a model, beyond its weights."""

    user: Table = field(default_factory=Table)  # Its values are WANTED, FORCED or DELETED.
    found: Table = field(default_factory=Table)  # The corpus's candidates, with the values that `shortlist` gave them.
    genre: int = 0
    adapting: bool = True  # Whether an online model may learn from the document that it cuts.


class Proposal(NamedTuple):
    chances: Chances
    words: Spans  # Distinct strings, as spans of the text's folded characters.
    evidence: Columns


class Model(Protocol):
    """Discovery calls `propose` on each shard and `shortlist` on the merged evidence; then, on each shard again,
    `weigh` and `observe`; and last `judge`. All are pure, and safe to call from many threads.

    A model whose `cut` makes no use of `Guide.found` may set `adapts = False`, to spare the segmenter finding them.
    One that can have no candidates for a reason of its own gives that as `why_none`.
    A model may also have `cutter(guide)`, which gives a quicker function from one short text, not empty and with no
    NUL, to its tokens.
    """

    method: ClassVar[str]

    @property
    def threshold(self) -> float:
        """The score from which a string is listed by default."""

    def cut(self, codes: Codes, limits: Ends, guide: Guide) -> Ends:
        """The end of every token of the texts that `codes` holds one after another, each up to its limit."""

    def genre_of(self, text: Text) -> int:
        """Which of the model's genres suits the text; 0 suits any."""

    def propose(self, text: Text, guide: Guide) -> Proposal:
        """The strings that may be words."""

    def shortlist(self, evidence: Columns) -> NDArray:
        """A table value for each candidate; 0 drops it."""

    def weigh(self, text: Text, guide: Guide) -> Chances:
        """The probabilities of the gaps, now that the candidates are known."""

    def observe(self, chances: Chances, matches: Matches) -> Columns:
        """The method's own evidence from each occurrence of a candidate, beyond what pooling.py gathers."""

    def judge(self, words: Spans, evidence: Columns) -> Columns:
        """A "score" from 0 to 1 for each candidate, and any further columns for the list."""

    def to_arrays(self) -> tuple[dict[str, NDArray], dict[str, Any]]:
        """Arrays and JSON to store."""

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray], settings: Mapping[str, Any]) -> Self:
        """Raises ValueError or KeyError on anything that a kernel could not safely index with."""


def whole_text(codes: Codes) -> Text:
    return Text(codes, np.array([len(codes)]))
