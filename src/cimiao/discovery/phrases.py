"""Recurring terms that a segmentation standard would cut, but a dictionary keeper wants whole."""

import numpy as np
from numpy.typing import NDArray

from cimiao.lattice.spans import Chances
from cimiao.lexicon.keys import Spans
from cimiao.methods.protocol import Columns, Text

THRESHOLD = 0.5


def propose_phrases(text: Text, chances: Chances, model: str) -> tuple[Spans, Columns]:
    """Distinct strings of the text that may be terms, and evidence that adds up across shards."""
    none = np.zeros(0, np.int64)
    return Spans(text.folded, none, none), {"uses": np.zeros(0)}


def judge_phrases(evidence: Columns) -> NDArray:
    """The chance that each is a term."""
    return np.zeros(len(evidence["key"]))
