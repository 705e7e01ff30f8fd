"""The result of a discovery."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple, overload

from numpy.typing import NDArray

from cimiao.export.tables import rows_of, save_table
from cimiao.settings import PathName

SPELLINGS_APART = " "


class Word(NamedTuple):
    word: str  # As the corpus most often spells it.
    score: float
    count: int  # type: ignore[assignment]
    kind: str
    documents: int
    spellings: tuple[str, ...]  # All of them, the most frequent first.
    example: str
    citation: str
    measures: Mapping[str, float] = MappingProxyType({})  # A method's own columns.


class Summary(NamedTuple):
    characters: int
    files: int
    documents: int
    models: tuple[str, ...]
    why_empty: str = ""


@dataclass(frozen=True, eq=False)
class Findings(Sequence[Word]):
    """Words, best first. They are held as columns, so that millions take little room."""

    columns: dict[str, NDArray]  # The fields of Word in order, with spellings joined by spaces, then the measures.
    summary: Summary

    def __len__(self) -> int:
        return len(self.columns["word"])

    @overload
    def __getitem__(self, which: int) -> Word: ...
    @overload
    def __getitem__(self, which: slice | NDArray) -> "Findings": ...
    def __getitem__(self, which: Any) -> "Word | Findings":
        if isinstance(which, slice) or getattr(which, "ndim", False):
            return Findings({name: column[which] for name, column in self.columns.items()}, self.summary)
        row = range(len(self))[which]
        return next(iter(self[row : row + 1]))

    def __iter__(self) -> Iterator[Word]:
        names = list(self.columns)[len(Word._fields) - 1 :]
        for word, score, count, kind, documents, spellings, example, citation, *more in rows_of(self.columns):
            spelt, measures = tuple(spellings.split(SPELLINGS_APART)), dict(zip(names, more, strict=True))
            yield Word(word, score, count, kind, documents, spelt, example, citation, measures)

    def save(self, path: PathName) -> None:
        """Write TSV, CSV, JSON Lines or xlsx, as the extension says."""
        save_table(self.columns, path)

    def __repr__(self) -> str:
        shown = " ".join(self.columns["word"][:10].tolist())
        return f"<Findings: {len(self):,} entries{': ' * bool(shown)}{shown}{' ...' * (len(self) > 10)}>"

    def highlights(self, size: int) -> "Findings":
        """The most useful entries: confident and frequent."""
        usefulness = self.columns["score"] ** 6 * self.columns["count"] ** 0.5
        return self[(-usefulness).argsort(kind="stable")[:size]]
