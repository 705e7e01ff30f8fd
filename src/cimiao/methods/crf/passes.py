"""Run the network over every line of a text."""

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel
from cimiao.corpus.characters import Codes
from cimiao.lattice.chain import cut_probabilities
from cimiao.lattice.line import load_line, new_line, store_line
from cimiao.lattice.tokens import Ends, cut_line, settle_line
from cimiao.methods.crf.features import ROW_SIZE
from cimiao.methods.crf.network import Clues, Network, score_line


@kernel
def run(
    characters: Codes, network: Network, clues: Clues, codes: Codes, limits: Ends, ends: Ends, chances: NDArray
) -> int:
    """Cut the texts that end at `limits`, and return how many token ends that put in `ends`.

    Or, if `chances` has rows, fill in for each character the probability of a cut after it and of cuts on both
    sides. One kernel does both, since compiling is most of what a first run waits for.
    """
    line = new_line(len(codes))
    rows = np.empty(len(line.gap) * ROW_SIZE, np.uint16)
    start = count = 0
    for limit in limits:
        while start < limit:
            stop, seen = load_line(line, characters, codes, start, limit)
            score_line(line, rows, network, clues, stop)
            settle_line(line, codes, clues.user, stop, seen)
            if len(chances):
                cut_probabilities(line, stop)
                start = store_line(line, stop, chances)
            else:
                count = cut_line(line, codes, clues.user, stop, start, limit, ends, count)
                start = ends[count - 1]
        start = limit
    return count
