"""From counts to probabilities: the global PPM model, the local one, and the two together."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel, step
from cimiao.corpus.characters import CODE_POINTS
from cimiao.lattice.line import at
from cimiao.lattice.prefetching import prefetch
from cimiao.lexicon.keys import Offsets, Spans
from cimiao.methods.xmseg.counts import (
    CHILD,
    GAP,
    PARENT,
    SYMBOL,
    Numbers,
    Trie,
    count_spans,
    home_of,
    most_nodes,
    new_trie,
    slot_of,
)

UNIFORM = 1 / CODE_POINTS  # Order -1.
CHANCE = 3  # The spare column of an edge.
BACK, ESCAPE, AFTER_GAP, GAP_CHANCE = range(4)  # The columns of a context.


class Escape(NamedTuple):
    """A symbol counts for `discount` less than it was seen; the escape, for `fixed` and `per_symbol` for each."""

    discount: float
    per_symbol: float
    fixed: float


ESCAPES = {"A": Escape(0, 0, 1), "B": Escape(1, 1, 0), "C": Escape(0, 1, 0), "D": Escape(0.5, 0.5, 0)}


class Ppm(NamedTuple):
    """An automaton whose states are contexts. Each table is seen both as integers and as floats, so that one cache
    line holds all that a step needs. An edge's CHILD is the longest context that the text then ends in."""

    edges: Numbers
    edge_values: NDArray[np.float32]
    contexts: Numbers
    context_values: NDArray[np.float32]


class Global(NamedTuple):
    ppm: Ppm
    depths: NDArray[np.uint8]  # Of each context.
    totals: NDArray[np.float32]  # How often each was seen.


class Local(NamedTuple):
    """A trie with a root for each document. An n-gram's share, and a context's escape, are by node."""

    edges: Numbers
    backs: Numbers
    states: Numbers  # The longest context that each n-gram ends in.
    shares: NDArray[np.float64]
    escapes: NDArray[np.float64]
    roots: Offsets  # For each document; -1 where it has no entries.


def estimate(parents: Numbers, counts: NDArray, escape: Escape, elsewhere: NDArray | float) -> tuple[NDArray, NDArray]:
    """Each n-gram's share of its context, and each context's escape probability. Roots have the count 0.

    `elsewhere` is added to each context's count of escapes.
    """
    own = np.maximum(counts - escape.discount, 0)
    escapes = np.bincount(parents, counts > 0, len(parents)) * escape.per_symbol + escape.fixed + elsewhere
    escapes[escapes == 0] = 1
    totals = np.bincount(parents, own, len(parents)) + escapes
    return own / totals[parents], escapes / totals


def longest_contexts(backs: Numbers, depths: NDArray, totals: NDArray) -> Numbers:
    """For each n-gram, its longest suffix after which something was seen."""
    states = np.arange(len(backs), dtype=np.int32)
    unseen = np.flatnonzero((totals == 0) & (depths > 0))
    while len(unseen):
        states[unseen] = shorter = backs[states[unseen]]
        unseen = unseen[(totals[shorter] == 0) & (depths[shorter] > 0)]
    return states


@step
def predict(ppm: Ppm, context: int, symbol: int) -> tuple[float, int]:
    """The probability of `symbol`, and the context after it."""
    escaped = 1.0
    while True:
        slot = slot_of(ppm.edges, context, symbol)
        if ppm.edges[slot, CHILD]:
            return escaped * ppm.edge_values[slot, CHANCE], np.int64(ppm.edges[slot, CHILD]) - 1  # type: ignore[return-value]
        escaped *= ppm.context_values[at(context), ESCAPE]
        if not context:
            return escaped * UNIFORM, 0
        context = np.int64(ppm.contexts[at(context), BACK])  # type: ignore[assignment]


@step
def expect(ppm: Ppm, context: int, symbol: int) -> None:
    """Start loading what `predict` reads first. Waiting for memory is most of a search's time."""
    prefetch(ppm.edges, home_of(ppm.edges, context, symbol) * at(4))
    prefetch(ppm.contexts, context * 4)


@kernel
def fill_ppm(ppm: Ppm, trie: Trie, numbers: Numbers, states: Numbers, chances: NDArray) -> None:
    """Insert each n-gram's edge. `numbers` renames the contexts; a CHILD is stored plus one, as it may be the root."""
    for node in range(1, len(chances)):
        parent, symbol = np.int64(numbers[trie.parents[node]]), np.int64(trie.symbols[node])
        slot = slot_of(ppm.edges, parent, symbol)
        ppm.edges[slot, PARENT], ppm.edges[slot, SYMBOL] = parent, symbol
        ppm.edges[slot, CHILD], ppm.edge_values[slot, CHANCE] = numbers[states[node]] + 1, chances[node]
    for context in range(len(ppm.contexts)):
        ppm.context_values[context, GAP_CHANCE], ppm.contexts[context, AFTER_GAP] = predict(ppm, context, GAP)


def global_model(trie: Trie, escape: Escape) -> Global:
    """An escape shares its probability among only the symbols that its context does not predict itself."""
    size = trie.size[0]
    parents, backs, depths, counts = trie.parents[:size], trie.backs[:size], trie.depths[:size], trie.counts[:size]
    chances, escapes = estimate(parents, counts, escape, 0.0)
    chances[0] = UNIFORM
    for depth in range(1, int(depths.max()) + 1):
        level = np.flatnonzero(depths == depth)
        above, lower, own = parents[level], chances[backs[level]], chances[level]
        escapes /= np.maximum(1 - np.bincount(above, lower * (own > 0), size), 1e-15)
        chances[level] = np.where(own > 0, own, escapes[above] * lower)  # B predicts nothing that it saw only once.
    totals = np.bincount(parents, counts, size)
    kept = np.flatnonzero((totals > 0) | (depths == 0))
    numbers = np.zeros(size, np.int32)
    numbers[kept] = np.arange(len(kept))
    edges, contexts = np.zeros((2 * size, 4), np.int32), np.zeros((len(kept), 4), np.int32)
    ppm = Ppm(edges, edges.view(np.float32), contexts, contexts.view(np.float32))
    contexts[:, BACK], ppm.context_values[:, ESCAPE] = numbers[backs[kept]], escapes[kept]
    fill_ppm(ppm, trie, numbers, longest_contexts(backs, depths, totals), chances)
    return Global(ppm, depths[kept], totals[kept].astype(np.float32))


@kernel
def fill_global_totals(model: Global, trie: Trie, contexts: Offsets, totals: NDArray) -> None:
    """How often the global model saw each of the trie's n-grams as a context. `contexts` is scratch, all zeros."""
    for node in range(len(totals)):
        if trie.depths[node]:
            contexts[node] = predict(model.ppm, contexts[trie.parents[node]], np.int64(trie.symbols[node]))[1]
        totals[node] = model.totals[contexts[node]] * (model.depths[contexts[node]] == trie.depths[node])


def local_model(
    model: Global, entries: Spans, weights: NDArray, owners: Offsets, documents: int, order: int, escape: Escape
) -> Local:
    """A PPM model of each document's entries. What the global model saw of a context counts as escapes from it."""
    trie = new_trie(most_nodes(entries, order), documents)
    count_spans(trie, entries, weights, owners, order)
    size = trie.size[0]
    parents, counts, seen = trie.parents[:size], trie.counts[:size], np.empty(size)
    fill_global_totals(model, trie, np.zeros(size, np.int64), seen)
    states = longest_contexts(trie.backs[:size], trie.depths[:size], np.bincount(parents, counts, size))
    roots = np.full(documents, -1)
    roots[owners] = owners
    shares, escapes = estimate(parents, counts, escape, seen)
    return Local(trie.edges, trie.backs, states, shares, escapes, roots)


def no_local(documents: int) -> Local:
    numbers, chances = np.zeros(1, np.int32), np.zeros(1)
    return Local(np.zeros((1, 4), np.int32), numbers, numbers, chances, chances, np.full(documents, -1))


@step
def blend(local: Local, root: int, context: int, symbol: int, chance: float) -> tuple[float, int]:
    """The probability of `symbol` by both models, given its `chance` by the global one; and the local context after."""
    total, escaped, after = 0.0, 1.0, root
    while True:
        node = local.edges[slot_of(local.edges, context, symbol), CHILD]
        if node:
            total += escaped * local.shares[at(node)]
            after = np.int64(local.states[at(node)]) if after == root else after  # type: ignore[assignment]
        escaped *= local.escapes[at(context)]
        if context == root:
            return total + escaped * chance, after
        context = np.int64(local.backs[at(context)])  # type: ignore[assignment]
