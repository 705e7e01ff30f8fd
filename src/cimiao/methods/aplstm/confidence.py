"""Word confidence: WC = mu * BP + (1 - mu) * (1 - CP)."""

import numpy as np

from cimiao.lattice.spans import CUT, Chances
from cimiao.lexicon.keys import Offsets
from cimiao.methods.pooling import coarse
from cimiao.methods.protocol import Columns

LEAST = np.float32(1e-6)  # A gap that the shared rules close has probability 0, which has no logarithm.


def log_means(chances: Chances, starts: Offsets, ends: Offsets) -> Columns:
    """For each occurrence, the mean log-probability of a cut at its two edges, and at its inner gaps."""
    before = np.append(np.float32(0), coarse(np.log(np.maximum(chances[:, CUT], LEAST))))
    running = np.cumsum(before, dtype=np.float64)
    inner = (running[ends - 1] - running[starts]) / (ends - starts - 1)
    return {"log_edges": (before[starts] + before[ends]) / 2, "log_inner": coarse(inner.astype(np.float32))}


def confidence(evidence: Columns, mu: float) -> Columns:
    """`evidence` has the sums of `log_means` over each string's "hits"."""
    branching, cohesion = (np.exp(evidence[name] / evidence["hits"]) for name in ("log_edges", "log_inner"))
    return {"score": mu * branching + (1 - mu) * (1 - cohesion), "bp": branching, "cp": cohesion}
