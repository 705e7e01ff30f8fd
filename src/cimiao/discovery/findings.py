"""The result of a discovery."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any, NamedTuple, Self, TypeVar, overload

from numpy.typing import NDArray

from cimiao.export import frames
from cimiao.export.tables import rows_of, save_table
from cimiao.settings import PathName

SPELLINGS_APART = " "

Row = TypeVar("Row")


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


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Sequence[Row]):
    """Rows, best first. They are held as columns, so that millions take little room."""

    columns: dict[str, NDArray]

    def __len__(self) -> int:
        return len(self.columns["word"])

    @overload
    def __getitem__(self, which: int) -> Row: ...
    @overload
    def __getitem__(self, which: slice | NDArray) -> Self: ...
    def __getitem__(self, which: Any) -> Row | Self:
        if isinstance(which, slice) or getattr(which, "ndim", False):
            return replace(self, columns={name: column[which] for name, column in self.columns.items()})
        row = range(len(self))[which]
        return next(iter(self[row : row + 1]))

    @abstractmethod
    def __iter__(self) -> Iterator[Row]:
        """The rows, made from the columns."""

    def __contains__(self, item: object) -> bool:
        """A row, or a word as it is listed."""
        return bool((self.columns["word"] == item).any()) if isinstance(item, str) else super().__contains__(item)

    def save(self, path: PathName) -> None:
        """Write TSV, CSV, JSON Lines or xlsx, as the extension says."""
        save_table(self.columns, path)

    def to_pandas(self) -> Any:
        """A DataFrame with the columns that `save` writes."""
        return frames.to_pandas(self.columns)

    def to_polars(self) -> Any:
        """A DataFrame with the columns that `save` writes."""
        return frames.to_polars(self.columns)

    def _repr_html_(self) -> str:
        return frames.html_table(self.columns)

    def __repr__(self) -> str:
        shown = " ".join(self.columns["word"][:10].tolist()) or getattr(self, "why_empty", "")
        return f"<{type(self).__name__}: {len(self):,} entries{': ' * bool(shown)}{shown}{' ...' * (len(self) > 10)}>"


@dataclass(frozen=True, eq=False, repr=False)
class Findings(Ranking[Word]):
    """Its columns are the fields of Word in order, with spellings joined by spaces, and then the measures."""

    summary: Summary

    @property
    def why_empty(self) -> str:
        return self.summary.why_empty

    def __iter__(self) -> Iterator[Word]:
        names = list(self.columns)[len(Word._fields) - 1 :]
        for word, score, count, kind, documents, spellings, example, citation, *more in rows_of(self.columns):
            spelt, measures = tuple(spellings.split(SPELLINGS_APART)), dict(zip(names, more, strict=True))
            yield Word(word, score, count, kind, documents, spelt, example, citation, measures)

    def usefulness(self) -> NDArray:
        return self.columns["score"] ** 6 * self.columns["count"] ** 0.5

    def highlights(self, size: int) -> "Findings":
        """The most useful entries: confident and frequent."""
        return self[(-self.usefulness()).argsort(kind="stable")[:size]]
