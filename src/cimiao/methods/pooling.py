"""Pool the occurrences of each string into evidence about it."""

import numpy as np
from numpy.typing import NDArray

from cimiao.lattice.matches import Matches
from cimiao.lattice.spans import CUT, Chances, cut_before, likely_spans, span_probabilities
from cimiao.lexicon.keys import Groups, Spans
from cimiao.methods.protocol import Columns, Proposal, Text
from cimiao.threads import ordered_map

USE = 0.5  # An occurrence is a use when it is more likely a word than not. So uses never overlap.
GRAIN = np.float32(1024)


def coarse(values: NDArray) -> NDArray[np.float32]:
    """Rounded to binary fractions, whose sums are exact, and so the same in any order."""
    return np.rint(values * GRAIN) / GRAIN


def pool(groups: Groups, columns: Columns) -> Columns:
    return {
        name: groups.max(values) if name.startswith("most") else groups.sum(values) for name, values in columns.items()
    }


def repeat_evidence(text: Text, words: Spans) -> Columns:
    """How often each string occurs, as a word or not, and among how many different neighbours."""
    evidence = {name: np.ones(len(words.starts)) for name in ("first_hits", "left", "right")}
    lengths = words.lengths
    present = np.flatnonzero(np.bincount(lengths)).tolist()
    for length, repeats in zip(present, ordered_map(text.index.repeats, present, text.threads), strict=True):
        which = np.flatnonzero(lengths == length)
        numbers = repeats.number_at[words.starts[which]]
        for column, values in zip(evidence.values(), (repeats.count, repeats.left, repeats.right), strict=True):
            column[which] = values[numbers]
    return evidence


def propose_likely(text: Text, chances: Chances, floor: float) -> Proposal:
    """Propose each string that is somewhere a word with a probability above `floor`."""
    likely = likely_spans(chances, floor)
    spans = Spans(text.folded, likely.starts, likely.ends)
    groups, probabilities = Groups(spans.keys()), coarse(likely.probabilities)
    evidence = pool(groups, {"first_sum": probabilities, "most_first": probabilities})
    words = spans.take(groups.firsts)
    return Proposal(chances, words, evidence | repeat_evidence(text, words))


def occurrence_evidence(chances: Chances, matches: Matches) -> Columns:
    """What every method learns from each occurrence of a candidate."""
    probabilities = coarse(span_probabilities(chances, matches.starts, matches.ends))
    return {
        "hits": np.ones(len(probabilities), np.float32),
        "uses": probabilities > USE,
        "sum": probabilities,
        "most": probabilities,
        "cut_before": coarse(cut_before(chances, matches.starts)),
        "cut_after": coarse(chances[matches.ends - 1, CUT]),
    }
