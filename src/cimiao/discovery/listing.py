"""Judge the counted candidates, and list the good ones with their spellings and an example."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray

from cimiao.corpus.characters import HAN, kinds_of
from cimiao.discovery import phrases as phrase_finder
from cimiao.discovery import rounds
from cimiao.discovery.findings import SPELLINGS_APART, Findings, Summary, Word
from cimiao.discovery.numerals import listable
from cimiao.discovery.shortlist import (
    Candidates,
    fetch,
    found_table,
    phrase_table,
    shortlist_phrases,
    shortlist_words,
    table_of,
)
from cimiao.discovery.stores import join_tables, take_rows
from cimiao.discovery.survey import COUNTED, SHORTLISTED, Survey, surveying
from cimiao.discovery.totals import Totals, add_up
from cimiao.lexicon.keys import Offsets, Spans, locate
from cimiao.methods.protocol import Columns, Model
from cimiao.settings import Settings, Sources, split_sources
from cimiao.threads import ordered_map

CONTEXT = 14  # Characters of an example on each side of the word.
FREE_SHARE = 0.2  # A string with fewer of its uses than this outside longer phrases is a fragment of them.
OFTEN = 5  # With so many uses outside them, half that share will do.
BATCH = 200_000
TEXT = StringDType()


def judge_words(survey: Survey, words: Candidates, totals: Totals) -> Columns:
    """Each model's verdict counts by its share of the word's occurrences."""
    verdicts: Columns = defaultdict(lambda: np.zeros(len(words.spelt), np.float32), score=np.zeros(len(words.spelt)))

    def judge(model: Model, rows: Offsets) -> Columns:
        return model.judge(words.words.take(rows), take_rows(totals.evidence, rows))

    for name, hits in totals.shares.items():
        seen = np.flatnonzero(hits)
        batches = np.array_split(seen, -(-len(seen) // BATCH)) if len(seen) else []
        judged = ordered_map(partial(judge, survey.job.model(name)), batches, min(survey.threads, len(batches)))
        for rows, columns in zip(batches, judged, strict=True):
            for column, values in columns.items():
                verdicts[column][rows] += values * hits[rows] / totals.evidence["hits"][rows]
    return dict(verdicts)


def stands_alone(evidence: Mapping[str, Any]) -> NDArray[np.bool_]:
    return evidence["free"] >= np.where(evidence["count"] < OFTEN, FREE_SHARE, FREE_SHARE / 2) * evidence["sum"]


def choose(survey: Survey, candidates: Candidates, totals: Totals, scores: NDArray, threshold: float) -> Offsets:
    """The rows to list."""
    settings, evidence = survey.settings, totals.evidence
    counts = evidence["count"]
    good = scores.round(3) >= (threshold if settings.min_score is None else settings.min_score)
    good &= (np.maximum(counts, 1) >= settings.min_count) & stands_alone(evidence) & (scores > 0)
    rows = np.flatnonzero(good & (locate(survey.known, evidence["key"]) < 0))
    parts = np.array_split(rows, len(rows) // BATCH + 1)
    return np.concatenate([part[listable(candidates.words.take(part).strings(), counts[part])] for part in parts])


def spell(survey: Survey, candidates: Candidates, totals: Totals, rows: Offsets) -> tuple[NDArray, NDArray]:
    """Each row's most frequent spelling, and all its spellings."""
    lengths, evidence = candidates.words.lengths, totals.evidence
    words = as_text(fetch(survey, evidence["most_example"][rows], lengths[rows]))
    spellings = words.copy()
    others = take_rows(totals.respellings, np.isin(totals.respellings["most_row"], rows))
    varied, which = np.unique(others["most_row"], return_inverse=True)
    # A candidate's first spelling has the uses that the others leave.
    owners = np.append(varied, others["most_row"])
    counts = np.append(evidence["count"][varied] - np.bincount(which, others["count"]), others["count"])
    spelt = as_text(fetch(survey, np.append(evidence["most_place"][varied], others["most_place"]), lengths[owners]))
    order = np.argsort(spelt, kind="stable")
    order = order[np.lexsort((-counts[order], owners[order]))]
    order = order[counts[order] > 0]
    places, spelt = np.searchsorted(rows, owners[order]), spelt[order]
    ranks = np.arange(len(places)) - np.searchsorted(places, places)
    words[places[ranks == 0]] = spellings[places[ranks == 0]] = spelt[ranks == 0]
    for rank in range(1, ranks.max(initial=0) + 1):
        spellings[places[ranks == rank]] += SPELLINGS_APART + spelt[ranks == rank]
    return words, spellings


def as_text(spans: Spans) -> NDArray:
    parts = range(0, len(spans.starts) + 1, BATCH // 10)
    return np.concatenate([np.array(spans.take(slice(at, at + BATCH // 10)).strings(), TEXT) for at in parts])


def entries(
    survey: Survey, kind: str, candidates: Candidates, totals: Totals, verdicts: Columns, rows: Offsets
) -> Columns:
    word, spellings = spell(survey, candidates, totals, rows)
    evidence = totals.evidence
    table = {"word": word, "kind": np.full(len(rows), kind, TEXT), "spellings": spellings}
    # A word can be likely enough overall with no one occurrence that is: its likeliest then counts as its use.
    table |= {name: np.maximum(evidence[name][rows], 1).astype(np.int64) for name in ("count", "documents")}
    table |= {name: column[rows].astype(np.float64).round(3) for name, column in verdicts.items()}
    return table | {"place": evidence["most_example"][rows], "length": candidates.words.lengths[rows]}


def add_examples(survey: Survey, table: Columns) -> None:
    places, lengths = table.pop("place"), table.pop("length")
    table["example"], table["citation"] = np.empty(len(places), TEXT), np.empty(len(places), TEXT)
    for shard, which, starts in survey.visit(places):
        first, last = shard.lines_round(starts)
        spans = Spans(
            shard.codes, np.maximum(starts - CONTEXT, first), np.minimum(starts + lengths[which] + CONTEXT, last)
        )
        table["example"][which] = np.strings.strip(as_text(spans))
        table["citation"][which] = shard.cite(starts)


def list_entries(survey: Survey) -> tuple[Columns, int]:
    """The entries in no order, and how many candidates there were."""
    words, phrases = shortlist_words(survey), shortlist_phrases(survey)
    tables = {"found": found_table(survey, words), "phrases": phrase_table(phrases)}
    if not survey.job.default_dictionary:
        tables["words"] = table_of(words.words, np.ones(len(words.spelt)))
    survey.end_stage()
    survey.job.store["shortlist"] = {name: tables.pop(name).slots for name in list(tables)}
    count = partial(rounds.count, spare_core=survey.spare_core)
    survey.run_round(count, "word-counts", "Counting", (SHORTLISTED, COUNTED))
    survey.settings.report("Ranking", COUNTED)

    totals = add_up(survey, "phrase", phrases)
    scores = np.minimum(phrases.evidence["value"].round(2), phrase_finder.SUREST) * (totals.evidence["count"] > 1)
    phrase_rows = choose(survey, phrases, totals, scores, phrase_finder.THRESHOLD)
    listed = [entries(survey, "phrase", phrases, totals, {"score": scores}, phrase_rows)]

    totals = add_up(survey, "word", words)
    verdicts, threshold = judge_words(survey, words, totals), survey.job.model(survey.models[0]).threshold
    survey.end_stage()
    rows = choose(survey, words, totals, verdicts["score"], threshold)
    rows = rows[locate(phrases.evidence["key"][phrase_rows], words.evidence["key"][rows]) < 0]
    listed.insert(0, entries(survey, "word", words, totals, verdicts, rows))
    # A string that is both is counted as a phrase, which takes in its uses as one word, and is listed as a word.
    both = locate(words.evidence["key"], phrases.evidence["key"][phrase_rows])
    as_word = np.append(verdicts["score"], 0)[both] >= threshold
    listed[1]["kind"][as_word] = "word"
    for name, column in verdicts.items():
        own = listed[1].get(name, np.zeros(len(both)))
        listed[1][name] = np.where(as_word, np.maximum(np.append(column, 0)[both].round(3), own), own)
    return join_tables(listed), len(words.spelt)


def why_empty(survey: Survey, candidates: int) -> str:
    if not survey.parts:
        return "there is no text" if survey.files else "there are no files to read"
    if not any((kinds_of(survey.shard(part.number).codes) == HAN).any() for part in survey.parts):
        return "the text has no Chinese characters"
    if candidates:
        return "whatever might be a word is known already, or is below the minimum score or count"
    return getattr(survey.job.model(survey.models[0]), "why_none", "every word in the text is in the dictionary")


def findings_of(survey: Survey) -> Findings:
    table: Columns = {name: np.zeros(0, TEXT) for name in Word._fields[:-1]}
    table |= {"score": np.zeros(0), "count": np.zeros(0, np.int64), "documents": np.zeros(0, np.int64)}
    candidates = 0
    if survey.parts:
        listed, candidates = list_entries(survey)
        # The first three characters settle nearly every tie, and the rest keep the order of their keys.
        opening = listed["word"].astype("U3").view(np.uint32).reshape(-1, 3).astype(np.int64) @ [1 << 42, 1 << 21, 1]
        order = np.lexsort((opening, -listed["count"], -listed["score"]))[: survey.settings.top]
        for name in list(listed):
            table[name] = listed.pop(name)[order]
        survey.end_stage()
        add_examples(survey, table)
        survey.end_stage()
    why = "" if len(table["word"]) else why_empty(survey, candidates)
    survey.settings.report("Ranking", 1)
    return Findings(
        table, Summary(sum(survey.sizes), survey.files, survey.documents, tuple(dict.fromkeys(survey.models)), why)
    )


def discover(texts: Sources, **options: Any) -> Findings:
    """The words of `texts` that the dictionary lacks, best first.

    A string is text, and a path object is a file or folder. The options are the fields of `Settings`.
    """
    with surveying(*split_sources(texts), Settings(**options)) as survey:
        return findings_of(survey)
