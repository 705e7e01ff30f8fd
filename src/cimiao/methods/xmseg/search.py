"""Exact search over every way to put spaces in a line.

The trellis has a layer of states for each character. A state is the two models' contexts after that character, and
whether a space came before it; paths that agree on those have the same future, and merge. Two arcs leave each
state: JOIN adds the next character, and CUT a space and then that character.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import allocating_step, kernel, step
from cimiao.corpus.characters import Codes
from cimiao.lattice.atoms import CERTAIN, settle_atoms
from cimiao.lattice.line import PAD, Line, at, load_line, new_line, store_line
from cimiao.lattice.tokens import Ends, cut_line
from cimiao.lattice.user_words import keep_user_words
from cimiao.lexicon.table import Slots
from cimiao.methods.xmseg.counts import GAP, KIND_SYMBOLS
from cimiao.methods.xmseg.ppm import AFTER_GAP, BACK, GAP_CHANCE, Local, Ppm, blend, expect, predict

JOIN, CUT = 0, 1
SETTLED = CERTAIN / 2  # A gap whose score is beyond this is not the model's to decide.
TINY = 1e-100
LOW = 0xFFFFFFFF


class Trellis(NamedTuple):
    layers: NDArray[np.int64]  # The first state of each place of the line.
    states: NDArray[np.int64]  # The global context above bit 32, then the local one, and in bit 0 the space.
    targets: NDArray[np.int64]  # For each state, where its two arcs lead,
    arcs: NDArray[np.float64]  # and their probabilities.
    masses: NDArray[np.float64]  # The probability of the paths up to each state; later, of those on from it.


class Search(NamedTuple):
    characters: Codes
    ppm: Ppm
    local: Local
    user: Slots
    width: int  # The most states in a layer.


def width_of(order: int) -> int:
    """In how many ways spaces can stand among the last `order` symbols: a Fibonacci number."""
    return 2 if order <= 2 else 3 if order == 3 else width_of(order - 1) + width_of(order - 2)


@allocating_step
def new_trellis(places: int, width: int) -> Trellis:
    size = places * width
    return Trellis(
        np.empty(places + 1, np.int64),
        np.empty(size, np.int64),
        np.empty((size, 2), np.int64),
        np.empty((size, 2), np.float64),
        np.empty(size, np.float64),
    )


@step
def combine(first: float, second: float, summing: bool) -> float:
    return first + second if summing else max(first, second)


@step
def after_gap(ppm: Ppm, local: Local, root: int, state: int) -> tuple[float, int]:
    chance, own = np.float64(ppm.context_values[at(state >> 32), GAP_CHANCE]), 0
    if root >= 0:
        chance, own = blend(local, root, (state & LOW) >> 1, GAP, chance)
    return chance, np.int64(ppm.contexts[at(state >> 32), AFTER_GAP]) << 32 | own << 1 | CUT  # type: ignore[return-value]


@step
def after_symbol(ppm: Ppm, local: Local, root: int, state: int, symbol: int) -> tuple[float, int]:
    chance, context = predict(ppm, state >> 32, symbol)
    own = 0
    if root >= 0:
        chance, own = blend(local, root, (state & LOW) >> 1, symbol, chance)
    return chance, context << 32 | own << 1


@step
def expect_layer(ppm: Ppm, states: NDArray, first: int, last: int, symbol: int) -> None:
    for source in range(first, last):
        expect(ppm, states[at(source)] >> 32, symbol)
    for source in range(first, last):
        for column in (BACK, AFTER_GAP):
            expect(ppm, np.int64(ppm.contexts[at(states[at(source)] >> 32), column]), symbol)


@step
def forward(trellis: Trellis, line: Line, search: Search, root: int, stop: int, summing: bool) -> None:
    """Lay out the trellis. The place before the line has one state, and a settled cut. Each layer is rescaled."""
    layers, states, targets, arcs, masses = trellis
    layers[PAD - 1], states[0], masses[0] = 0, max(root, 0) << 1, 1.0
    first, end, largest = 0, 1, 1.0
    for place in range(PAD, stop):
        symbol, gap = np.int64(KIND_SYMBOLS[line.kind[at(place)]] or line.folded[at(place)]), line.gap[at(place - 1)]
        last, scale, largest = end, 1 / largest, TINY
        expect_layer(search.ppm, states, first, last, symbol)
        for source in range(first, last):
            arcs[at(source), JOIN] = arcs[at(source), CUT] = 0.0
            targets[at(source), JOIN] = targets[at(source), CUT] = last
            for arc in range(int(gap > SETTLED), 1 + int(gap > -SETTLED)):
                opening, state = 1.0, states[at(source)]
                if arc == CUT:
                    opening, state = after_gap(search.ppm, search.local, root, state)
                chance, state = after_symbol(search.ppm, search.local, root, state, symbol)
                states[at(end)], masses[at(end)], target = state | arc, 0.0, last
                while states[at(target)] != state | arc:
                    target += 1
                end += target == end
                targets[at(source), arc], arcs[at(source), arc] = target, opening * chance * scale
                masses[at(target)] = combine(masses[at(target)], masses[at(source)] * arcs[at(source), arc], summing)
                largest = max(largest, masses[at(target)])
        layers[at(place)] = first = last
    layers[at(stop)] = end
    for source in range(first, end):  # The line ends in a space, and then in one last state.
        arcs[source, JOIN], arcs[source, CUT] = 0.0, after_gap(search.ppm, search.local, root, states[source])[0]
        targets[source, JOIN] = targets[source, CUT] = end
    masses[end] = 1.0


@step
def backward(trellis: Trellis, line: Line, stop: int, summing: bool) -> None:
    """Score each open gap by the log-odds of the best path that cuts it against the best that does not; or, when
    `summing`, put the probability of a cut in `gap`, and that of cuts on both sides in `single`."""
    layers, states, targets, arcs, masses = trellis
    for place in range(stop - 1, PAD - 1, -1):
        joined = cut = alone = 0.0
        for source in range(layers[at(place)], layers[at(place + 1)]):
            joining = arcs[at(source), JOIN] * masses[at(targets[at(source), JOIN])]
            cutting = arcs[at(source), CUT] * masses[at(targets[at(source), CUT])]
            joined = combine(joined, masses[at(source)] * joining, summing)
            cut = combine(cut, masses[at(source)] * cutting, summing)
            alone += masses[at(source)] * cutting * (states[at(source)] & CUT)
            masses[at(source)] = combine(joining, cutting, summing)
        if summing:
            line.gap[at(place)], line.single[at(place)] = cut / (cut + joined + TINY), alone / (cut + joined + TINY)
        elif abs(line.gap[at(place)]) < SETTLED:
            line.gap[at(place)] = math.log((cut + TINY) / (joined + TINY))


@step
def trace(trellis: Trellis, line: Line, stop: int) -> None:
    """Give each score the sign of one best path. Where paths tie, as in 哈哈哈哈哈, the scores alone would mix them."""
    _, _, targets, arcs, masses = trellis
    state = targets[0, CUT]
    for place in range(PAD, stop):
        joining = arcs[at(state), JOIN] * masses[at(targets[at(state), JOIN])]
        arc = int(arcs[at(state), CUT] * masses[at(targets[at(state), CUT])] > joining)
        line.gap[at(place)] = max(abs(line.gap[at(place)]), 1e-3) * (2 * arc - 1)
        state = targets[at(state), arc]


@step
def solve(trellis: Trellis, line: Line, search: Search, root: int, stop: int, summing: bool) -> None:
    """A user's words are weighed against the best paths, and then bind the search as the shared rules do."""
    for last in range(len(search.user) <= 1, 2):
        forward(trellis, line, search, root, stop, summing and last == 1)
        backward(trellis, line, stop, summing and last == 1)
        if not last and not keep_user_words(line, search.user, stop) and not summing:
            break
    if not summing:
        trace(trellis, line, stop)


@kernel
def run(search: Search, codes: Codes, limits: Ends, summing: bool, ends: Ends, scores: NDArray) -> int:
    """Cut the documents that end at `limits`, and return how many token ends that put in `ends`.

    Or, if `scores` has rows, fill in for each character what `backward` leaves in `gap` and `single`.
    """
    line, trellis = new_line(len(codes)), new_trellis(0, search.width)
    start = count = 0
    for document, limit in enumerate(limits):
        while start < limit:
            stop, seen = load_line(line, search.characters, codes, start, limit)
            if stop >= len(trellis.layers):
                trellis = new_trellis(stop + stop // 4, search.width)
            for place in range(PAD, stop):
                line.gap[at(place)] = line.single[at(place)] = 0
            settle_atoms(line, codes, stop, seen)
            solve(trellis, line, search, search.local.roots[document], stop, summing)
            if len(scores):
                start = store_line(line, stop, scores)
            else:
                count = cut_line(line, codes, search.user, stop, start, limit, ends, count)
                start = ends[count - 1]
        start = limit
    return count
