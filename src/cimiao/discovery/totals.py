"""Add up what round two counted in each shard."""

from typing import NamedTuple

import numpy as np

from cimiao.discovery.shortlist import Candidates, join_tables, take_rows
from cimiao.discovery.survey import Survey
from cimiao.lexicon.keys import Groups, locate
from cimiao.methods.pooling import pool
from cimiao.methods.protocol import Columns


class Totals(NamedTuple):
    evidence: Columns  # A row for each candidate.
    shares: Columns  # For each model, its shards' part of each candidate's occurrences.
    respellings: Columns  # A row for each spelling but a candidate's first: "count", "most_place", and its "most_row".


def add_up(survey: Survey, kind: str, candidates: Candidates) -> Totals:
    keys, store = candidates.evidence["key"], survey.job.store
    evidence, shares, respellings = dict(candidates.evidence), Columns(), []
    evidence["most_characters"] = np.broadcast_to(sum(survey.sizes), len(keys))
    open_document = {model: np.zeros(len(keys), np.int64) for model in set(survey.models)}
    for part, model in zip(survey.parts, survey.models, strict=True):
        table = dict(store[f"{kind}-counts-{part.number}"])
        rows = locate(keys, table.pop("key"))
        table, rows = take_rows(table, rows >= 0), rows[rows >= 0]  # A table compares only 47 bits of a key.
        opening = table.pop("opening")
        table["documents"] = table["documents"] - ((opening != 0) & (opening == open_document[model][rows]))
        closing = table.pop("closing")
        open_document[model][rows] = closing
        shares.setdefault(model, np.zeros(len(keys), np.float32))[rows] += table.get("hits", 1)
        for name, column in table.items():
            dtype = column.dtype if name.startswith("most") else np.int64 if name == "count" else np.float32
            total = evidence.setdefault(name, np.zeros(len(keys), dtype))
            total[rows] = np.maximum(total[rows], column) if name.startswith("most") else total[rows] + column

        spellings = dict(store[f"{kind}-spellings-{part.number}"])
        rows = spellings["most_row"] = locate(keys, spellings.pop("most_word"))
        other = rows >= 0
        other[other] = spellings["key"][other] != candidates.spelt[rows[other]]
        respellings.append(take_rows(spellings, other))
    joined = join_tables(respellings)
    groups = Groups(joined.pop("key"))
    return Totals(evidence, shares, pool(groups, joined))
