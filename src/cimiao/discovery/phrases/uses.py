"""Which occurrences of the shortlisted phrases are uses of them, and which words those take their characters from."""

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import Codes
from cimiao.lattice.matches import Matches, find_matches
from cimiao.lattice.spans import CUT, Chances, cut_before
from cimiao.lexicon.keys import Spans
from cimiao.lexicon.table import Table
from cimiao.methods.pooling import USE
from cimiao.methods.protocol import Columns

# A phrase's value in the table. A doubtful one is counted, but takes nothing from the strings inside it, so that asking
# for lower scores only adds to a list. A firm one overrules the model's cuts, wherever a cut is possible at all.
DOUBTFUL, TAKEN, FIRM = 1, 2, 3


def phrase_uses(table: Table, codes: Codes, chances: Chances) -> tuple[Matches, Columns, NDArray[np.bool_]]:
    """The matches that are cut at both ends; their evidence, in which one inside a longer phrase does not count; and
    a flag for each character that a phrase takes."""
    matches = find_matches(table, codes)
    values = table.values_of(matches.keys)
    edges = np.minimum(cut_before(chances, matches.starts), chances[matches.ends - 1, CUT])
    order = np.flatnonzero(edges > np.where(values == FIRM, 0, USE))
    order = order[np.lexsort((-matches.ends[order], matches.starts[order]))]
    uses = Matches(matches.starts[order], matches.ends[order], matches.keys[order])
    taken = values[order] > DOUBTFUL
    outermost = uses.ends > np.maximum.accumulate(np.append(0, uses.ends * taken))[:-1]
    covered = np.zeros(len(codes), np.bool_)
    covered[Spans(codes, uses.starts, uses.ends).take(taken & outermost).positions()] = True
    evidence = {"count": outermost, "free": outermost, "sum": np.ones(len(order)), "most": outermost}
    return uses, evidence, covered


def outside_phrases(evidence: Columns, matches: Matches, covered: NDArray[np.bool_]) -> Columns:
    """What is left of the evidence from each occurrence of a word, once the phrases have had their characters."""
    free = ~(covered[matches.starts] | covered[matches.ends - 1])
    return {"count": evidence["uses"] & free, "free": evidence["sum"] * free}
