"""The list with the decisions beside it, to search, filter and sort."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import fold
from cimiao.discovery.evidence import Inquiry
from cimiao.errors import CimiaoError
from cimiao.lexicon.keys import Offsets
from cimiao.review.workspace import ACCEPTED, OPEN, REJECTED, TAGS, Decision, keys_of

KINDS = ("word", "phrase", "own")  # An own word was decided on, but is not in this corpus's list.
STATUSES = (OPEN, ACCEPTED, REJECTED)
SORTS = ("useful", "score", "count", "length", "kind", "status")
CHOICES = {"kind": KINDS, "status": STATUSES, "tag": ("", *TAGS)}  # These columns hold places in these.
OWN = KINDS.index("own")


@dataclass(frozen=True)
class Query:
    search: str = ""
    min_score: float = 0
    min_count: int = 0
    min_length: int = 0
    max_length: int = 1000
    kind: str = ""
    status: str = ""
    tag: str = ""
    sort: str = "useful"  # Numbers run from the largest, and the rest in the order of CHOICES,
    reverse: bool = False  # unless this is set.

    def __post_init__(self) -> None:
        for name, choices in (CHOICES | {"sort": SORTS}).items():
            if getattr(self, name) not in choices and (getattr(self, name) or name == "sort"):
                raise CimiaoError(f"{name} is one of {', '.join(filter(None, choices))}")


class Row(NamedTuple):
    word: str
    score: float | None  # An own word has none.
    count: int  # type: ignore[assignment]
    kind: str
    status: str = OPEN
    tag: str = ""


class Sheet:
    """Rows are only ever added, so their numbers hold. An own word with no decision is hidden."""

    def __init__(self, inquiry: Inquiry) -> None:
        listed = inquiry.found.columns
        self.rows = dict(inquiry.rows)
        self.columns: dict[str, NDArray] = {
            "word": listed["word"],
            "folded": inquiry.folded,
            "score": listed["score"],
            "count": listed["count"],
            "useful": inquiry.found.usefulness(),
            "length": np.strings.str_len(inquiry.folded),
            "kind": (listed["kind"] == "phrase").astype(np.int8),
            "status": np.zeros(len(inquiry.found), np.int8),
            "tag": np.zeros(len(inquiry.found), np.int8),
        }

    def clear(self) -> None:
        self.columns["status"][:] = self.columns["tag"][:] = 0

    def mark(self, decisions: Iterable[Decision]) -> None:
        listed = list(decisions)
        keys = keys_of([decision.word for decision in listed])
        if new := {key: decision for key, decision in zip(keys, listed, strict=True) if key not in self.rows}:
            self._add(new)
        rows = [self.rows[key] for key in keys]
        for name in ("status", "tag"):
            places = {choice: place for place, choice in enumerate(CHOICES[name])}
            self.columns[name][rows] = [places.get(getattr(decision, name), 0) for decision in listed]

    def _add(self, own: dict[str, Decision]) -> None:
        counts = [decision.count for decision in own.values()]
        added = {"word": [decision.word for decision in own.values()], "folded": list(own), "count": counts}
        added |= {"length": list(map(len, own)), "kind": [OWN] * len(own), "useful": [-1] * len(own)}
        first = len(self.columns["word"])
        self.rows.update(zip(own, range(first, first + len(own)), strict=True))
        for name, column in self.columns.items():
            self.columns[name] = np.concatenate([column, np.array(added.get(name, [0] * len(own)), column.dtype)])

    def select(self, query: Query) -> Offsets:
        """The rows that match, in order. The searched word itself comes first."""
        columns, search = self.columns, fold(query.search.strip().encode(errors="replace").decode())
        kept = (columns["kind"] != OWN) | (columns["status"] != 0)
        kept &= (columns["score"] >= query.min_score) & (columns["count"] >= query.min_count)
        kept &= (columns["length"] >= query.min_length) & (columns["length"] <= query.max_length)
        for name, choices in CHOICES.items():
            if wanted := getattr(query, name):
                kept &= columns[name] == choices.index(wanted)
        if search:
            kept &= np.strings.find(columns["folded"], search) >= 0
        rows = np.flatnonzero(kept)
        sign = -1 if (query.sort in CHOICES) == query.reverse else 1
        rows = rows[np.argsort(sign * columns[query.sort][rows], kind="stable")]
        exact = rows == self.rows.get(search, -1)
        return np.concatenate([rows[exact], rows[~exact]])

    def take(self, rows: Offsets | list[int]) -> list[Row]:
        cells = zip(*(self.columns[name][rows].tolist() for name in Row._fields), strict=True)
        return [
            Row(word, None if kind == OWN else score, count, KINDS[kind], STATUSES[status], CHOICES["tag"][tag])
            for word, score, count, kind, status, tag in cells
        ]

    def find(self, words: list[str]) -> list[Row | None]:
        numbers = [self.rows.get(key) for key in keys_of(words)]
        rows = iter(self.take([number for number in numbers if number is not None]))
        return [None if number is None else next(rows) for number in numbers]

    def totals(self) -> dict[str, int]:
        status = self.columns["status"]
        counts = np.bincount(status[(self.columns["kind"] != OWN) | (status != 0)], minlength=len(STATUSES))
        return dict(zip(STATUSES, counts.tolist(), strict=True))
