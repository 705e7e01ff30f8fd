"""Say why a string was or was not listed."""

import logging
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from cimiao.corpus.characters import fold_codes
from cimiao.corpus.shards import Shard
from cimiao.discovery.evidence import MOST_CHARACTERS, Evidence, Inquiry, checked, concordance_of
from cimiao.discovery.findings import Word
from cimiao.discovery.listing import findings_of, judge_words, stands_alone
from cimiao.discovery.numerals import listable
from cimiao.discovery.phrases import THRESHOLD, judge_phrases
from cimiao.discovery.shortlist import LEAST_PHRASE, shortlist_phrases, shortlist_words
from cimiao.discovery.stores import take_rows
from cimiao.discovery.survey import Survey, surveying
from cimiao.discovery.totals import Totals, add_up
from cimiao.index.concordance import Line, search
from cimiao.lattice.spans import LONGEST_WORD
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Spans, locate
from cimiao.lexicon.user import source_words, with_decisions
from cimiao.settings import Settings, Sources, split_sources

LINES = 6


class Explanation(NamedTuple):
    word: str
    reason: str  # One of the names in docs/review.md: "listed", "absent", "dictionary" and so on.
    verdict: str  # The same as a sentence.
    entry: Word | None  # If it is listed.
    evidence: Evidence
    lines: list[Line]  # From the likeliest use as a word to the least likely.


def times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def why_unlistable(word: Spans, evidence: Evidence) -> tuple[str, str] | None:
    if word.lengths[0] == 1:
        return "unlistable", "single characters are never listed"
    if not listable(word.strings(), np.array([evidence.uses]))[0]:
        return "unlistable", "numerals, dates, addresses and strings with signs or with no Han are never listed"
    return None


def why_known(word: Spans, settings: Settings) -> tuple[str, str] | None:
    keys = word.keys()
    decided = with_decisions(replace(settings, words=(), rejected=()))
    lists: list[tuple[Sources, str, str]] = [
        (decided.words, "accepted", f"it was accepted in {settings.workspace}, and so is known"),
        (decided.rejected, "rejected", f"it was rejected in {settings.workspace}"),
        (settings.rejected, "rejected", "it is among the rejected words"),
    ]
    for strings, paths in map(split_sources, (settings.known, settings.words)):
        lists.append((strings, "known", "it is known from the words that you gave"))
        lists += [(path, "known", f"it is known from {path}") for path in paths]
    for sources, reason, verdict in lists:
        if np.isin(keys, source_words(sources).keys()).any():
            return reason, verdict
    known = dictionary()
    if settings.default_dictionary and (row := int(known.find(keys)[0])) >= 0:
        entry = f"{word.strings()[0]} (frequency {known.frequencies[row]:,}, tag {known.tag_names[known.tags[row]]})"
        return "dictionary", f"jieba's dictionary has it as {entry}; --no-default-dictionary lists such words too"
    return None


def why_passed_over(score: float, totals: Totals, row: int, evidence: Evidence, settings: Settings) -> tuple[str, str]:
    """For a candidate whose score is high enough."""
    counted = take_rows(totals.evidence, np.array(row))
    if not stands_alone(counted):
        holders = ", ".join(rival.word for rival in evidence.longer[:3] if rival.score is not None)
        return (
            "fragment",
            f"it scores {score:g}, but nearly all its uses are in {holders or 'longer recurring strings'}",
        )
    if (count := max(int(counted["count"]), 1)) < settings.min_count:
        return "count", f"it is used {times(count)}, and --min-count is {settings.min_count}"
    if settings.top:
        return "top", f"its score of {score:g} is not among the best {settings.top:,}"
    return "count", f"it scores {score:g} as a phrase, but a phrase has to stand free at least twice"


def why_dropped(word: Spans, evidence: Evidence, survey: Survey) -> tuple[str, str]:
    """For a string that occurs and is not known. It has had its chance as a phrase, and as a word."""
    settings, keys, low = survey.settings, word.keys(), []

    def least(default: float) -> float:
        return default if settings.min_score is None else settings.min_score

    for table in survey.merged("phrases") if settings.phrases else ():
        for score in judge_phrases(table)[table["key"] == keys[0]].round(3).tolist():
            candidates = shortlist_phrases(survey)
            if score >= least(THRESHOLD) and (row := locate(candidates.evidence["key"], keys)[0]) >= 0:
                return why_passed_over(score, add_up(survey, "phrase", candidates), row, evidence, settings)
            low.append(f"as a phrase it scores {score:g}, and needs {max(least(THRESHOLD), LEAST_PHRASE):g}")
    candidates, threshold = shortlist_words(survey), least(survey.job.model(survey.models[0]).threshold)
    if (row := locate(candidates.evidence["key"], keys)[0]) >= 0:
        totals = add_up(survey, "word", candidates)
        score = round(float(judge_words(survey, candidates, totals)["score"][row]), 3)
        if score >= threshold and score:
            return why_passed_over(score, totals, row, evidence, settings)
        low.insert(0, f"as a word it scores {score:g}, and needs {max(threshold, 0.001):g}")

    [(words, count), *_], length = evidence.readings, int(word.lengths[0])
    share = (
        "wherever it occurs" if count == evidence.occurrences else f"in {count:,} of {evidence.occurrences:,} places"
    )
    if len(words) == 1 and len(words[0]) > length:
        return "taken", "; ".join([f"it is part of the longer word {words[0]} {share}", *low])
    reading = [f"the model reads {' | '.join(words)} {share}"] * (len(words) > 1)
    if low:
        return "score", "; ".join(reading + low)
    if length > LONGEST_WORD:
        return "unlistable", f"a word has at most {LONGEST_WORD} characters, and it does not recur as a phrase does"
    return "unlikely", "; ".join([*reading, "it was no candidate"])


def explanation_of(string: str, survey: Survey, settings: Settings) -> Explanation:
    """`settings` are as the user gave them: the survey's no longer tell a workspace's words from others."""
    word, found, held = Spans.of_words([string]), findings_of(survey), list[int]()

    def holds(shard: Shard) -> bool:
        if sum(held) < MOST_CHARACTERS and len(search(fold_codes(shard.codes), word.codes[:-1])):
            held.append(len(shard.codes))
            return True
        return False

    inquiry = Inquiry(found, concordance_of(survey, holds))
    if sum(held) >= MOST_CHARACTERS:
        message = "The verdict is on the whole corpus; the evidence is from %s characters of it"
        logging.getLogger("cimiao").info(message, f"{sum(held):,}")
    occurrences, entry = inquiry.corpus.find(string), inquiry.entry(string)
    evidence, phrase = inquiry.evidence(string, occurrences), inquiry.is_phrase(string)
    if entry:
        rank = f"number {inquiry.rows[word.strings()[0]] + 1:,} of {len(found):,}"
        reason, verdict = "listed", f"a {entry.kind} with score {entry.score:g}, used {times(entry.count)}, {rank}"
    elif not evidence.occurrences:
        read = f"the {found.summary.characters:,} characters that were read"
        reason, verdict = "absent", f"it does not occur, in either script, in {read}"
    else:
        reason, verdict = (
            why_unlistable(word, evidence) or why_known(word, settings) or why_dropped(word, evidence, survey)
        )
    order = np.argsort(-occurrences.word_chances(phrase), kind="stable")
    lines = occurrences.take(order[np.linspace(0, len(order) - 1, min(LINES, len(order))).astype(int)]).lines(phrase)
    return Explanation(string, reason, f"{string} is {'not ' * (not entry)}listed: {verdict}.", entry, evidence, lines)


def explain(word: str, texts: Sources, **options: Any) -> Explanation:
    """Why `discover`, given the same texts and options, does or does not list `word`."""
    word, settings = checked(word), Settings(**options)
    with surveying(*split_sources(texts), settings) as survey:
        return explanation_of(word, survey, settings)
