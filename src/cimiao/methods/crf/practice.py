"""A practice corpus, seen in one of the three ways that the model will meet text: line by line, with the corpus's
statistics, or with the corpus's own candidates."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.lattice.matches import find_matches
from cimiao.lattice.spans import Chances, span_probabilities
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Groups, Spans, locate
from cimiao.lexicon.table import Table, entries_for
from cimiao.methods.crf.model import FLOOR, chances_of, found_values
from cimiao.methods.crf.network import Clues, Network
from cimiao.methods.crf.ranker import examples_of, hopeful
from cimiao.methods.crf.statistics import NO_STATISTICS, statistics_of
from cimiao.methods.pooling import occurrence_evidence, pool, propose_likely
from cimiao.methods.protocol import Columns, Text

SAMPLE = 30_000  # A string counts as a word if it would be used as one in a sample of this many characters.
WAYS = ALONE, WITH_STATISTICS, WITH_CANDIDATES = range(3)
NO_TABLE = Table().slots


class Practice(NamedTuple):
    text: Text
    targets: Chances
    network: Network
    genre: int
    weight: float
    way: int


def first_round(practice: Practice) -> tuple[Spans, Columns, Clues]:
    """The candidates that discovery would shortlist, their evidence, and the clues for its second round."""
    clues = Clues(NO_TABLE, NO_TABLE, statistics_of(practice.text.index), practice.genre)
    _, words, evidence = propose_likely(practice.text, chances_of(practice.network, clues, practice.text), FLOOR)
    values = found_values(evidence) * (dictionary().find(words.keys()) < 0)
    kept = np.flatnonzero(values)
    found = Table(entries_for(words.take(kept), values[kept]))
    evidence = {name: column[kept] for name, column in evidence.items()}
    return words.take(kept), evidence, Clues(NO_TABLE, found.slots, NO_STATISTICS, practice.genre)


def clues_for(practice: Practice) -> Clues:
    if practice.way == WITH_CANDIDATES:
        return first_round(practice)[2]
    statistics = statistics_of(practice.text.index) if practice.way == WITH_STATISTICS else NO_STATISTICS
    return Clues(NO_TABLE, NO_TABLE, statistics, practice.genre)


def ranker_examples(practice: Practice) -> tuple[NDArray, ...]:
    """The features, slots, targets and weights of the corpus's candidates, if it has any."""
    words, evidence, clues = first_round(practice)
    if not len(words.starts):
        return ()
    codes = practice.text.codes
    matches = find_matches(Table.over(clues.found), codes)
    truth = span_probabilities(practice.targets, matches.starts, matches.ends)
    columns = occurrence_evidence(chances_of(practice.network, clues, practice.text), matches)
    groups = Groups(matches.keys)
    pooled = pool(groups, columns | {"true_sum": truth, "most_true": truth})
    order = np.argsort(groups.keys)
    order = order[locate(groups.keys[order], words.keys())]
    evidence |= {name: column[order] for name, column in pooled.items()}
    evidence["most_characters"] = np.full(len(order), len(codes))
    draws = np.maximum(evidence["hits"] * min(1, SAMPLE / len(codes)), np.minimum(evidence["hits"], 1.5))
    chance = np.minimum(
        evidence["most_true"], 1 - (1 - np.minimum(evidence["true_sum"] / evidence["hits"], 1)) ** draws
    )
    rows = hopeful(evidence)
    features, slots = examples_of(words, evidence)
    return features[rows], slots[rows], chance[rows], np.full(len(rows), practice.weight**1.5)
