"""How surely a word is more frequent in one text than in another."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cimiao.discovery.stores import take_rows
from cimiao.methods.protocol import Columns

COUNTS = ("count", "free")
ROUNDING = 1e-6  # Equal rates can give this much.


def keyness(count: NDArray, size: ArrayLike, old_count: NDArray, old_size: ArrayLike) -> NDArray[np.float64]:
    """The log-likelihood ratio G² of two Poisson rates against one. It is negative where the rate has fallen."""
    share = np.divide(size, np.add(size, old_size))
    total, ratio = count + old_count, np.zeros(len(count))
    for seen, expected in ((count, total * share), (old_count, total * (1 - share))):
        ratio += 2 * seen * np.log(np.divide(seen, expected, out=np.ones(len(seen)), where=seen > 0))
    return np.copysign(np.maximum(ratio, 0), count - total * share)


def against_the_old(totals: Columns, size: int, old: Columns, old_size: int) -> Columns:
    """Set each row of one `Usage.totals` against that of another."""
    terms = np.arange(len(totals["count"]))
    table = {"term": terms, "period": terms * 0, "place": totals["most_place"]}
    table |= {"size": np.full(len(terms), size), "old_size": np.full(len(terms), old_size)}
    return table | {name: totals[name] for name in COUNTS} | {f"old_{name}": old[name] for name in COUNTS}


def against_the_past(rows: Columns, sizes: NDArray, old: Columns, old_size: int) -> Columns:
    """Set each row of `Usage.by_period` against all earlier text, if the term has gained on the period before.

    Without that condition, a word that came and stayed would be listed again in every later period.
    """
    dated = np.flatnonzero(rows["most_period"])
    terms, periods = rows["most_term"][dated], rows["most_period"][dated]
    table = {"term": terms, "period": periods, "place": rows["most_place"][dated]}
    table |= {"size": sizes[periods], "old_size": old_size + np.cumsum(sizes)[periods - 1] - sizes[0]}
    opens = np.diff(terms, prepend=-1) != 0
    for name in COUNTS:
        counts = table[name] = rows[name][dated]
        running = np.cumsum(counts) - counts
        table[f"old_{name}"] = running - np.maximum.accumulate(running * opens) + old[name][terms]
    previous = np.maximum.accumulate(np.arange(len(sizes)) * (sizes > 0))[periods - 1]
    rates = table["count"] / np.maximum(table["size"], 1)
    previous_rates = np.roll(rates, 1) * (~opens & (np.roll(periods, 1) == previous))
    return take_rows(table, (rates > previous_rates) & (table["old_size"] > 0))


def risen(table: Columns, min_keyness: float, min_count: int) -> Columns:
    """The rows that have risen, with their keyness. Their free uses must rise too: 生产力 does not with 新质生产力."""
    scores, free = (keyness(table[name], table["size"], table[f"old_{name}"], table["old_size"]) for name in COUNTS)
    good = (np.minimum(scores, free) >= max(min_keyness, ROUNDING)) & (table["count"] >= min_count)
    return take_rows(table | {"keyness": scores}, good)
