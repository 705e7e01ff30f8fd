"""Count one list of terms in a corpus, period by period, by a rule that is the same for every corpus.

A use is an occurrence with a word boundary at both ends. What the model does inside it makes no difference, so a term
is counted alike where it would be one word, several, or no candidate at all. A use inside no longer term is free.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.shards import BLANK, NEWLINE, Shard
from cimiao.discovery import rounds
from cimiao.discovery.periods import date_number, period_of
from cimiao.discovery.phrases.uses import phrase_uses
from cimiao.discovery.rounds import Job, Part
from cimiao.discovery.survey import READ, Survey, digest
from cimiao.lexicon.keys import MULTIPLIER, Groups, Offsets, locate
from cimiao.lexicon.table import Table
from cimiao.methods.pooling import pool
from cimiao.methods.protocol import Columns, Guide, Text

NEVER = 10**8  # Later than any date. The column "most_date" holds NEVER - date, so that the largest is the earliest.


class Calendar(NamedTuple):
    names: list[str]  # Of the periods, in order. Period 0, named "", takes the text that has none.
    dates: Offsets  # Sorted.
    periods: Offsets  # Of each date.

    @classmethod
    def of(cls, records: Mapping[int, int], unit: str) -> "Calendar":
        dates = sorted({0, *records})
        names, periods = np.unique([period_of(date, unit) for date in dates], return_inverse=True)
        return cls(names.tolist(), np.array(dates), periods)


def list_dates(job: Job, part: Part) -> None:
    passages = Shard.from_arrays(job.store[part.name]).passages()
    job.store[f"dates-{part.number}"] = {"dates": np.array([date_number(one.date) for one in passages], np.int64)}


def dates_of(survey: Survey) -> Counter[int]:
    """How many passages bear each date."""
    survey.run_round(list_dates, "dates", "Reading", (READ, READ))
    records: Counter[int] = Counter()
    for part in survey.parts:
        dates, sizes = np.unique(survey.job.store[f"dates-{part.number}"]["dates"], return_counts=True)
        records.update(dict(zip(dates.tolist(), sizes.tolist(), strict=True)))
    return records


def passage_dates(calendar: Calendar, job: Job, part: Part) -> tuple[Offsets, Offsets]:
    """The date and the period of each of the shard's passages."""
    dates = job.store[f"dates-{part.number}"]["dates"]
    return dates, calendar.periods[np.searchsorted(calendar.dates, dates)]


def list_lines_by_period(calendar: Calendar, prefix: str, job: Job, part: Part) -> None:
    """Like round zero, but a line is a repost only of one in its own period."""
    shard = Shard.from_arrays(job.store[part.name])
    lines = rounds.long_lines(shard.codes)
    periods = passage_dates(calendar, job, part)[1][shard.passage_at(lines.starts)]
    groups = Groups(lines.keys() + periods.astype(np.uint64) * MULTIPLIER)
    places = rounds.first_place(part, lines.starts[groups.firsts])
    job.store[f"{prefix}lines-{part.number}"] = {"key": groups.keys, "most_place": places}


def count_terms(calendar: Calendar, prefix: str, name: str, job: Job, part: Part) -> None:
    """A row for each term and period. A repost is not counted, but it may give the earliest date."""
    shard, terms = Shard.from_arrays(job.store[part.name]), job.store.shared("terms")
    # No genre is guessed: two shards that were given different ones would be cut by different standards.
    guide = Guide(Table.over(terms["user"]), Table.over(terms["found"]))
    chances = job.model(shard.model).weigh(Text(shard.codes, shard.document_limits()), guide)
    uses, verdicts, _ = phrase_uses(Table.over(terms["slots"]), shard.codes, chances)
    rows = locate(terms["keys"], uses.keys)
    kept = rows >= 0  # A table compares only 47 bits of a key.
    starts, rows, free = uses.starts[kept], rows[kept], verdicts["free"][kept]

    codes = rounds.load_shard(job, part, prefix).codes
    counted, (dates, periods) = (codes != BLANK) & (codes != NEWLINE), passage_dates(calendar, job, part)
    sizes = np.bincount(periods, np.add.reduceat(counted, shard.starts, dtype=np.int64), len(calendar.names))
    job.store[f"{name}-sizes-{part.number}"] = {"sizes": sizes.astype(np.int64)}

    passages = shard.passage_at(starts)
    # Merging parts a table by the top half of its keys, so a term's rows stay together.
    keys = (rows.astype(np.uint64) * MULTIPLIER) << np.uint64(32) | periods[passages].astype(np.uint64)
    groups = Groups((keys ^ keys >> np.uint64(32)) * MULTIPLIER)
    evidence = {
        "count": counted[starts],
        "free": counted[starts] & free,
        "undated": dates[passages] == 0,
        "most_term": rows,
        "most_period": periods[passages],
        "most_date": (NEVER - dates[passages]) % NEVER,
        "most_place": rounds.first_place(part, starts) * counted[starts],
    }
    job.store[f"{name}-{part.number}"] = {"key": keys[groups.firsts]} | pool(groups, evidence)


@dataclass(frozen=True)
class Usage:
    """The counts, which stay in the survey's store. Terms are numbered in the order of their keys."""

    survey: Survey
    name: str
    terms: int
    sizes: Offsets  # The characters of each period, without blanks and reposts.

    def tables(self) -> Iterator[Columns]:
        return (self.survey.job.store[f"{self.name}-{part.number}"] for part in self.survey.parts)

    @cached_property
    def totals(self) -> Columns:
        """A row for each term."""
        totals = {
            name: np.zeros(self.terms, np.int64) for name in ("count", "free", "undated", "most_date", "most_place")
        }
        for table in self.tables():
            for name, total in totals.items():
                gather = np.maximum if name.startswith("most") else np.add
                gather.at(total, table["most_term"], table[name].astype(np.int64))
        return totals

    def by_period(self) -> Iterator[Columns]:
        """A row for each term and period, in parts. Each term's rows are together, in order of time."""
        # With no rows at all, merging yields no part.
        for table in self.survey.merged(self.name) if self.totals["count"].any() else [next(self.tables())]:
            order = np.argsort(table["key"])
            yield {name: column[order].astype(np.int64) for name, column in table.items() if name != "key"}

    def histories(self, terms: Offsets) -> NDArray[np.int64]:
        """For each of `terms`, which are sorted, its count in each period."""
        counts = np.zeros((len(terms), len(self.sizes)), np.int64)
        for table in self.tables():
            which = np.flatnonzero(np.isin(table["most_term"], terms))
            cells = np.searchsorted(terms, table["most_term"][which]), table["most_period"][which]
            counts[cells] += table["count"][which].astype(np.int64)
        return counts


def count_usage(
    survey: Survey, terms: Columns, calendar: Calendar, by_period: bool, span: tuple[float, float]
) -> Usage:
    """`terms` has their sorted "keys", the "slots" of their table, and the "user" and "found" tables of a guide."""
    # An interrupted run may have left the counts of other terms or periods, so the names in the store tell them apart.
    prefix = f"{digest(calendar.names)}-" if by_period else ""
    name = f"usage-{digest(prefix, calendar.names, *terms.values())}"
    if by_period:
        survey.drop_reposts(partial(list_lines_by_period, calendar, prefix), prefix)
    survey.job.store["terms"] = terms
    survey.run_round(partial(count_terms, calendar, prefix, name), name, "Comparing", span)
    sizes = np.sum([survey.job.store[f"{name}-sizes-{part.number}"]["sizes"] for part in survey.parts], axis=0)
    return Usage(survey, name, len(terms["keys"]), sizes)
