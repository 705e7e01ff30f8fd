"""Rank the words and phrases that are new or rising.

The terms are those that discovery lists for the new corpus. They are then counted afresh, in both corpora alike.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.discovery.keyness import against_the_old, against_the_past, risen
from cimiao.discovery.listing import add_examples, findings_of
from cimiao.discovery.periods import check_unit, choose_unit, date_text
from cimiao.discovery.phrases.uses import TAKEN
from cimiao.discovery.shortlist import table_of
from cimiao.discovery.stores import join_tables, take_rows
from cimiao.discovery.survey import Survey, surveying
from cimiao.discovery.trends import Timeline, Trends, ranks_within
from cimiao.discovery.usage import NEVER, Calendar, Usage, count_usage, dates_of
from cimiao.errors import CimiaoError
from cimiao.export.tables import text_column
from cimiao.lexicon.keys import Offsets, Spans
from cimiao.lexicon.table import Table
from cimiao.methods.protocol import Columns
from cimiao.settings import LEAST_KEYNESS, LEAST_RISING_COUNT, PathName, Settings, Sources, split_sources

HISTORIES = 1000
LISTED, NEW_COUNTED = 0.7, 0.85  # How much of the job is done by then.


class Corpus(NamedTuple):
    strings: Sequence[str]
    paths: Sequence[PathName]
    name: str  # For messages.


def open_corpus(stack: ExitStack, corpus: Corpus, settings: Settings, beside: Survey | None = None) -> Survey:
    """Its progress is scaled to the part of the job that lists the terms, and never runs back."""
    report, reached = settings.progress, 0.0

    def progress(doing: str, done: float) -> None:
        nonlocal reached
        reached = max(reached, done if doing == "Comparing" else done * LISTED)
        if report and (not beside or doing == "Comparing"):
            report(doing, reached)

    # One use is no trend. Which terms are listed must not hang on the options that only trim the result.
    own = replace(settings, min_count=2, top=None, progress=progress)
    if beside:  # The user's lists are read once, and steer the counting of both corpora.
        own = replace(own, known=(), words=(), rejected=(), workspace=None)
    survey = stack.enter_context(surveying(corpus.strings, corpus.paths, own, beside))
    if not survey.parts:
        raise CimiaoError(f"{corpus.name}: empty: there is no text to compare")
    return survey


def plan_periods(dates: Counter[int], old_dates: Counter[int], by: str | None, name: str) -> tuple[str, Calendar]:
    """`old_dates` is empty if there is one corpus."""
    unit = choose_unit(dates + old_dates) if by in (None, "auto") else str(by)
    if by:
        own = Calendar.of(dates, unit)
        if not any(dates):
            raise CimiaoError(f"{name}: has no date field; give an old and a new corpus, or dated records")
        if len(own.names) == 1:
            raise CimiaoError(f"{name}: its dates do not tell the {unit}; choose a longer period with --by")
        if len(own.names) == 2 and not old_dates:
            raise CimiaoError(f"{name}: all its dates fall in {own.names[1]}, which leaves nothing to compare")
        if left := sum(dates[date] for date in own.dates[own.periods == 0].tolist()):
            logging.getLogger("cimiao").warning(
                "Left out %s records whose date does not tell the %s", f"{left:,}", unit
            )
    return unit, Calendar.of(dates + old_dates, unit)


def list_terms(survey: Survey) -> tuple[Columns, Columns, str]:
    """The terms in the order of their keys, what a round needs to count them, and why there are none."""
    found = findings_of(survey)
    spans = Spans.of_words(found.columns["word"].tolist())
    keys, order = np.unique(spans.keys(), return_index=True)
    terms = {name: found.columns[name][order] for name in ("word", "kind", "spellings")}
    shortlist = survey.job.store["shortlist"]
    guide = {"user": survey.job.store["user"]["slots"], "found": shortlist["found"]}
    values = np.maximum(Table.over(shortlist["phrases"]).values_of(spans.keys()), TAKEN)  # A firm phrase stays firm.
    return terms, guide | {"keys": keys, "slots": table_of(spans, values).slots}, found.summary.why_empty


def rank(usage: Usage, old: Columns, old_size: int, by: bool, settings: Settings, min_keyness: float) -> Columns:
    """The rows to list, in order. `old` has the old corpus's totals."""
    tables: Iterable[Columns]
    if by:
        tables = (against_the_past(rows, usage.sizes, old, old_size) for rows in usage.by_period())
    else:
        tables = [against_the_old(usage.totals, usage.sizes.sum(), old, old_size)]
    rows = join_tables([risen(table, min_keyness, settings.min_count) for table in tables])
    order = np.lexsort((rows["term"], -rows["keyness"].round(6), -rows["period"]))
    return take_rows(rows, order[ranks_within(rows["period"][order]) < (settings.top or len(order))])


def timeline_of(
    usages: list[Usage], rows: Columns, words: NDArray, unit: str, calendar: Calendar, by: bool
) -> Timeline:
    """`usages` has the new corpus last. An undated old corpus is one period."""
    terms = rows["term"][np.argsort(-rows["keyness"], kind="stable")]
    terms = np.sort(terms[np.sort(np.unique(terms, return_index=True)[1])[:HISTORIES]])
    # The sizes go along as a last row, so that they are gathered in the same way as the counts.
    *old, new = (np.vstack([usage.histories(terms), usage.sizes]) for usage in usages)
    if new[-1, 1:].any() and all(table[-1, 1:].any() for table in old):
        periods, table, fresh = calendar.names[1:], sum(old, new)[:, 1:], new[-1, 1:] > 0
    else:
        periods, shown = (calendar.names[1:], new[:, 1:]) if by else (["new"], new.sum(1, keepdims=True))
        periods, table = ["old", *periods], np.column_stack([old[0].sum(1), shown])
        unit, fresh = unit * by, np.arange(len(periods)) > 0
    filled = np.flatnonzero(table[-1])
    counts = dict(zip(words[terms].tolist(), table[:-1, filled], strict=True))
    return Timeline(unit, [periods[at] for at in filled], table[-1, filled], counts, fresh[filled])


def first_seen(totals: Columns, old_totals: Columns, terms: Offsets) -> NDArray:
    """It is unknown for a term that undated old text holds."""
    earliest = np.maximum(totals["most_date"], old_totals["most_date"]) * (old_totals["undated"] == 0)
    dates, which = np.unique((NEVER - earliest[terms]) % NEVER, return_inverse=True)
    return text_column([date_text(date) for date in dates.tolist()])[which]


def describe(survey: Survey, rows: Columns, terms: Columns) -> Columns:
    word, kind, spellings = (terms[name][rows["term"]] for name in ("word", "kind", "spellings"))
    table = {"word": word, "count": rows["count"], "old_count": rows["old_count"]}
    table |= {f"{age}rate": (rows[f"{age}count"] / rows[f"{age}size"] * 1e6).round(3) for age in ("", "old_")}
    table["keyness"] = rows["keyness"].round(2)
    table["trend"] = text_column(["new", "rising"])[np.sign(rows["old_count"])]
    table |= {"kind": kind, "spellings": spellings, "place": rows["place"], "length": np.strings.str_len(word)}
    add_examples(survey, table)
    return table


def trends_of(old: Corpus | None, new: Corpus, settings: Settings, by: str | None, min_keyness: float) -> Trends:
    check_unit(by)
    if not min_keyness >= 0:
        raise CimiaoError("min_keyness is at least 0")
    if old and "-" in old.paths and "-" in new.paths:
        raise CimiaoError("standard input can be the old corpus or the new one, but not both")
    by = by or (None if old else "auto")
    with ExitStack() as stack:
        survey = open_corpus(stack, new, settings)
        old_survey = open_corpus(stack, old, settings, survey) if old else None
        dates, old_dates = dates_of(survey), dates_of(old_survey) if old_survey else Counter()
        unit, calendar = plan_periods(dates, old_dates, by, new.name)
        terms, tables, why_empty = list_terms(survey)

        usages = [count_usage(survey, tables, calendar, bool(by), (LISTED, NEW_COUNTED if old else 1))]
        if old_survey:
            usages.insert(0, count_usage(old_survey, tables, calendar, bool(by), (NEW_COUNTED, 1)))
        for corpus, usage in zip((new, old), reversed(usages), strict=False):
            if corpus and not usage.sizes.any():
                raise CimiaoError(f"{corpus.name}: empty: there is no text to compare")
        totals, old_size = usages[-1].totals, int(usages[0].sizes.sum()) if old else 0
        old_totals = usages[0].totals if old else {name: column * 0 for name, column in totals.items()}
        rows = rank(usages[-1], old_totals, old_size, bool(by), settings, min_keyness)

        table = describe(survey, rows, terms)
        if by:
            table["period"] = text_column(calendar.names)[rows["period"]]
        if any(dates):
            table["first_seen"] = first_seen(totals, old_totals, rows["term"])
        table |= {name: table.pop(name) for name in ("spellings", "example", "citation")}
        timeline = timeline_of(usages, rows, terms["word"], unit, calendar, bool(by))
    why_empty = "" if len(table["word"]) else why_empty or "no term has risen enough, or is used often enough"
    return Trends(table, timeline, int(usages[-1].sizes[bool(by) :].sum()), old_size, why_empty)


def compare(
    old: Sources,
    new: Sources | None = None,
    *,
    by: str | None = None,
    min_keyness: float = LEAST_KEYNESS,
    **options: Any,
) -> Trends:
    """The words and phrases that are more frequent in `new` than in `old`.

    With `by` (auto, day, week, month, quarter or year), or with one corpus alone, each period of the dated records is
    set against all earlier text. The options are the fields of `Settings`; `top` holds for each period.
    """
    options.setdefault("min_count", LEAST_RISING_COUNT)
    settings = Settings(**options)
    if new is None:
        return trends_of(None, Corpus(*split_sources(old), "the corpus"), settings, by, min_keyness)
    corpora = Corpus(*split_sources(old), "the old corpus"), Corpus(*split_sources(new), "the new corpus")
    return trends_of(*corpora, settings, by, min_keyness)
