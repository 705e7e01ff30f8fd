"""Recurring terms that a segmentation standard would cut, but a dictionary keeper wants whole."""

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.varieties import SAMPLE, classical_weights
from cimiao.discovery.numerals import listable
from cimiao.discovery.phrases.features import features_of
from cimiao.discovery.phrases.parts import Parts, parts_of
from cimiao.discovery.phrases.prominence import judge_prominent
from cimiao.discovery.phrases.repeats import Repeated, repeats_of
from cimiao.discovery.phrases.scorer import scorer_for
from cimiao.discovery.phrases.uses import DOUBTFUL, FIRM, TAKEN
from cimiao.lattice.spans import Chances
from cimiao.lexicon.keys import Offsets, Spans
from cimiao.methods.pooling import coarse
from cimiao.methods.protocol import Columns, Text

SUREST = 0.98  # No phrase is as sure as the surest words, so those head the list.
THRESHOLD = 0.75
FLOOR = 0.05  # A shard says nothing of a string that it scores lower.
RULED_SCORE = 0.9  # The least score of a string that the rules of prominence take.
MOST_FIRM = 30  # Among more occurrences than this, some are truly parts of other words.


def ordinary_repeats(repeated: Repeated) -> tuple[Offsets, Repeated, Parts]:
    """Those that the fitted scorer judges, with their rows and their words."""
    rows = np.flatnonzero(repeated.measures["ordinary"])
    repeated = repeated.take(rows)
    return rows, repeated, parts_of(repeated.strings, repeated.cuts)


def propose_phrases(text: Text, chances: Chances) -> tuple[Spans, Columns]:
    """Distinct strings of the text that may be terms, and evidence that adds up across shards."""
    repeated = repeats_of(text, chances)
    scores, ruled, footers = np.zeros((3, len(repeated.cuts)))

    sample = text.folded[:: len(text.folded) // SAMPLE + 1]
    scorer = scorer_for("classical" if classical_weights().take(sample, mode="clip").sum() > 0 else "modern")
    rows, ordinary, parts = ordinary_repeats(repeated)
    scores[rows] = scorer.scores(features_of(ordinary, parts, scorer.affixes))

    rows = np.flatnonzero(repeated.measures["prominent"])
    prominent = repeated.take(rows)
    ruled[rows], refused, footers[rows] = judge_prominent(prominent, parts_of(prominent.strings, prominent.cuts))
    scores[rows] = np.maximum(scores[rows] * ~refused, RULED_SCORE * ruled[rows])

    kept = np.flatnonzero((scores >= FLOOR) | (footers > 0))
    shares: Columns = {
        "first_hits": np.ones(len(scores)),
        "first_sum": coarse(scores),
        "ruled": ruled,
        "footer": footers,
    }
    counts = repeated.measures["count"][kept]
    return repeated.strings.take(kept), {name: share[kept] * counts for name, share in shares.items()}


def judge_phrases(evidence: Columns) -> NDArray:
    """The chance that each is a term: each shard's verdict counts by its share of the occurrences."""
    return evidence["first_sum"] / evidence["first_hits"]


def is_firm(evidence: Columns) -> NDArray[np.bool_]:
    """Whether the repeats are better evidence of each one's edges than the model's cuts are. Such a string is
    counted even if it is not to be listed, to keep its pieces out of the list."""
    hits = evidence["first_hits"]
    return ((evidence["ruled"] == hits) & (hits <= MOST_FIRM)) | (evidence["footer"] == hits)


def table_values(phrases: Spans, evidence: Columns) -> NDArray:
    """How round two is to count each. A numeral or a date is not counted, so it takes nothing from any word."""
    values = np.select([is_firm(evidence), judge_phrases(evidence).round(3) >= THRESHOLD], [FIRM, TAKEN], DOUBTFUL)
    return values * listable(phrases.strings(), evidence["first_hits"])
