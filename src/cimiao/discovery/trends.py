"""The result of a comparison."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.atomic import replacing
from cimiao.discovery.findings import SPELLINGS_APART, Ranking
from cimiao.errors import CimiaoError
from cimiao.export.charts import Panel, draw_panels
from cimiao.export.tables import rows_of
from cimiao.settings import PathName

CHARTED = 12


class Trend(NamedTuple):
    word: str
    count: int  # type: ignore[assignment]  # In the new corpus, or in the period.
    old_count: int  # In the old corpus, or before the period.
    rate: float  # Uses in a million characters.
    old_rate: float
    keyness: float
    trend: str  # "new" or "rising".
    kind: str
    spellings: tuple[str, ...]
    example: str
    citation: str
    period: str = ""
    first_seen: str = ""


class Timeline(NamedTuple):
    """Both corpora together by period; or, unless both have dates, the old corpus and then the new one."""

    unit: str
    periods: list[str]
    sizes: NDArray[np.int64]  # In characters.
    counts: Mapping[str, NDArray[np.int64]]  # Of the words with the highest keyness, a thousand at most.
    new: NDArray[np.bool_]  # Which periods hold text of the new corpus.


def check_chart(path: PathName) -> None:
    if Path(path).suffix.lower() != ".svg":
        raise CimiaoError(f"{path}: a chart is written as SVG; end the name in .svg")


@dataclass(frozen=True, eq=False, repr=False)
class Trends(Ranking[Trend]):
    """By keyness, within periods that run from the latest back. "period" and "first_seen" are columns only if known."""

    timeline: Timeline
    characters: int  # That were counted: no blanks and no reposts.
    old_characters: int
    why_empty: str = ""

    def __iter__(self) -> Iterator[Trend]:
        for row in rows_of(self.columns):
            fields = dict(zip(self.columns, row, strict=True))
            fields["spellings"] = tuple(fields["spellings"].split(SPELLINGS_APART))
            yield Trend(**fields)

    def leaders(self, size: int) -> "Trends":
        """The first rows of each period."""
        return self[ranks_within(self.columns.get("period", np.zeros(len(self)))) < size]

    def chart(self, size: int = CHARTED) -> str:
        """An SVG picture of the rates of the words with the highest keyness."""
        unit, periods, sizes, counts, new = self.timeline
        panels: dict[str, Panel] = {}
        for row in self[np.argsort(-self.columns["keyness"], kind="stable")]:
            if len(panels) == size:
                break
            if row.word in counts and row.word not in panels:
                marked = np.array(periods) == row.period if row.period else new
                note = f"first seen {row.first_seen}" if row.first_seen else row.trend
                panels[row.word] = Panel(row.word, note, (counts[row.word] / sizes * 1e6).tolist(), marked.tolist())
        title = f"New and rising words: uses per million characters{f', by {unit}' * bool(unit)}"
        return draw_panels(title, periods, list(panels.values()))

    def save_chart(self, path: PathName, size: int = CHARTED) -> None:
        check_chart(path)
        with replacing(path) as stream:
            stream.write(self.chart(size).encode())


def ranks_within(groups: NDArray) -> NDArray[np.int64]:
    """The place of each row in its run of equal values, from 0."""
    places = np.arange(len(groups))
    return places - np.maximum.accumulate(places * (groups != np.roll(groups, 1)))
