"""Between the rounds: merge the shards' candidates, and keep those that are worth counting."""

import logging
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import fold_codes
from cimiao.discovery import rounds
from cimiao.discovery.phrases import THRESHOLD, is_firm, judge_phrases, table_values
from cimiao.discovery.stores import join_tables, take_rows
from cimiao.discovery.survey import PROPOSED, READ, Survey
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Keys, Offsets, Spans
from cimiao.lexicon.table import HALF, Table, entries_for
from cimiao.methods.protocol import NEIGHBOURS, Columns

LEAST_PHRASE = 0.1  # No phrase with a lower score is listed, whatever the minimum score.
UNLISTED = 1e-4  # The value of a phrase that is to be counted only. As a score it rounds to 0.


class Candidates(NamedTuple):
    words: Spans  # Folded.
    spelt: Keys  # The key of each as it is first spelt, unfolded.
    evidence: Columns  # With the columns "key", by which the rows are sorted, and "value".


def fetch(survey: Survey, places: Offsets, lengths: NDArray, margin: int = 0) -> Spans:
    """The strings at `places`, as they are spelt there, each with `margin` characters of its text on either side."""
    sizes = lengths.astype(np.int64) + 2 * margin
    ends = np.cumsum(sizes)
    fetched = Spans(np.empty(sizes.sum(), np.uint32), ends - sizes, ends)
    for shard, which, offsets in survey.visit(places):
        wanted = Spans(shard.codes, offsets - margin, offsets - margin + sizes[which])
        fetched.codes[fetched.take(which).positions()] = shard.codes.take(wanted.positions(), mode="wrap")
    return Spans(fetched.codes, fetched.starts + margin, fetched.ends - margin)


def worth_of(table: Columns) -> Keys:
    """Which rows to keep when not all fit: the likely and frequent. The key breaks ties."""
    worth = table["first_sum"] ** 2 / table["first_hits"] if "first_sum" in table else table["value"]
    return worth.astype(np.float32).view(np.uint32).astype(np.uint64) << HALF | table["key"] >> HALF


def narrowed(column: NDArray) -> NDArray:
    return column.astype(np.float32) if column.dtype == np.float64 else column


def best_rows(tables: Iterable[Columns], value_of: Callable[[Columns], NDArray], most: int) -> list[Columns]:
    """The rows that are given a value, or the `most` worthiest of those."""
    kept, least = list[Columns](), np.uint64(0)
    for table in tables:
        values = value_of(table)
        rows = np.flatnonzero(values)
        kept.append({name: narrowed(column[rows]) for name, column in (table | {"value": values}).items()})
        if least:
            kept[-1] = take_rows(kept[-1], worth_of(kept[-1]) > least)
        if sum(len(table["key"]) for table in kept) > most:
            least = np.partition(np.concatenate([worth_of(table) for table in kept]), -most - 1)[-most - 1]
            for number, table in enumerate(kept):
                kept[number] = take_rows(table, worth_of(table) > least)
    if least:
        message = "Only the %s likeliest and most frequent candidates fit; --memory makes room for more"
        logging.getLogger("cimiao").warning(message, f"{most:,}")
    return kept


def candidates_of(survey: Survey, kept: list[Columns]) -> Candidates:
    none = np.zeros(0, np.int64)
    evidence = join_tables(
        kept or [{"key": none.view(np.uint64), "most_place": none, "most_length": none, "value": none}]
    )
    order = np.argsort(evidence["key"])
    for name, column in evidence.items():
        evidence[name] = column[order]
    spelt = fetch(survey, evidence["most_place"], evidence.pop("most_length"), NEIGHBOURS)
    return Candidates(spelt._replace(codes=fold_codes(spelt.codes)), spelt.keys(), evidence)


def shortlist_words(survey: Survey) -> Candidates:
    """Run round one."""
    survey.run_round(
        partial(rounds.propose, spare_core=survey.spare_core), "words", "Finding candidates", (READ, PROPOSED)
    )
    value_of = survey.job.model(survey.models[0]).shortlist
    return candidates_of(survey, best_rows(survey.merged("words"), value_of, survey.budget.words))


def shortlist_phrases(survey: Survey) -> Candidates:
    """Their value is their score."""
    floor = min(
        THRESHOLD, THRESHOLD if survey.settings.min_score is None else max(survey.settings.min_score, LEAST_PHRASE)
    )

    def score(table: Columns) -> NDArray:
        scores = judge_phrases(table)
        return np.maximum(scores * (scores >= floor) * ~np.isin(table["key"], survey.known), UNLISTED * is_firm(table))

    tables = survey.merged("phrases") if survey.job.phrases else ()
    return candidates_of(survey, best_rows(tables, score, survey.budget.phrases))


def table_of(words: Spans, values: NDArray) -> Table:
    table = Table(room=len(values) * 5 // 4)
    for start in range(0, len(values), 500_000):
        part = slice(start, start + 500_000)
        table.add(entries_for(words.take(part), values[part]))
    return table


def phrase_table(phrases: Candidates) -> Table:
    return table_of(phrases.words, table_values(phrases.words, phrases.evidence)) if len(phrases.spelt) else Table()


def found_table(survey: Survey, words: Candidates) -> Table:
    """What a model adapts to: the candidates that it does not have from the dictionary."""
    new = slice(None) if survey.job.default_dictionary else dictionary().find(words.evidence["key"]) < 0
    return table_of(words.words.take(new), words.evidence["value"][new])
