"""Add up what round two counted in each shard."""

from typing import NamedTuple

import numpy as np

from cimiao.discovery.shortlist import Candidates
from cimiao.discovery.stores import merge_tables, take_rows
from cimiao.discovery.survey import Survey
from cimiao.lexicon.keys import Offsets, locate
from cimiao.methods.protocol import Columns

EXACT = ("count", "documents")


class Totals(NamedTuple):
    evidence: Columns  # A row for each candidate.
    shares: Columns  # For each model, its shards' part of each candidate's occurrences.
    respellings: Columns  # A row for each spelling but a candidate's first: "count", "most_place", and its "most_row".


def add_rows(totals: Columns, size: int, rows: Offsets, table: Columns) -> None:
    for name, column in table.items():
        largest = name.startswith("most")
        if name not in totals:
            totals[name] = np.zeros(size, column.dtype if largest else np.int64 if name in EXACT else np.float32)
        totals[name][rows] = (np.maximum if largest else np.add)(totals[name][rows], column)


def respellings_of(survey: Survey, kind: str, candidates: Candidates) -> Columns:
    tables: list[Columns] = []
    for part in survey.parts:
        table = dict(survey.job.store[f"{kind}-spellings-{part.number}"])
        rows = table["most_row"] = locate(candidates.evidence["key"], table.pop("most_word"))
        other = rows >= 0
        other[other] = table["key"][other] != candidates.spelt[rows[other]]
        tables.append(take_rows(table, other))
        if sum(len(table["key"]) for table in tables[1:]) > len(tables[0]["key"]):
            tables = [merge_tables(tables)]
    return merge_tables(tables)


def add_up(survey: Survey, kind: str, candidates: Candidates) -> Totals:
    keys, store = candidates.evidence["key"], survey.job.store
    evidence, shares = dict(candidates.evidence), Columns()
    characters = sum(int(store[f"outline-{part.number}"]["characters"][0]) for part in survey.parts)
    evidence["most_characters"] = np.broadcast_to(characters, len(keys))
    # For each candidate, the last document that has a use of it and that ran to the end of one of a model's shards.
    open_documents = {model: np.zeros(len(keys), np.int64) for model in set(survey.models)}
    for part, model in zip(survey.parts, survey.models, strict=True):
        table = dict(store[f"{kind}-counts-{part.number}"])
        rows = locate(keys, table.pop("key"))
        if (rows < 0).any():  # A table compares only 47 bits of a key.
            table, rows = take_rows(table, rows >= 0), rows[rows >= 0]
        opening, still_open = table.pop("opening"), open_documents[model][rows]
        table["documents"] = table["documents"] - ((opening != 0) & (opening == still_open))
        open_documents[model][rows] = np.maximum(still_open, table.pop("closing"))
        add_rows(shares, len(keys), rows, {model: table.get("hits", np.ones(1))})
        add_rows(evidence, len(keys), rows, table)
    return Totals(evidence, shares, respellings_of(survey, kind, candidates))
