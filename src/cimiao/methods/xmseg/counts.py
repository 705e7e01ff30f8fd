"""Weighted counts of the n-grams of spaced text, in a trie.

A node is an n-gram, and the context of its children. After " 迈向 " at order 1 the nodes are the empty root, then
" ", " 迈", "迈", "迈向", "向" and "向 ". The first space is context only, so " " has the count 1.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel, step
from cimiao.corpus.characters import DIGIT, KINDS, LETTER, SPACE, Codes, kinds_of
from cimiao.errors import CimiaoError
from cimiao.lattice.line import at
from cimiao.lexicon.keys import MULTIPLIER, Offsets, Spans

GAP = ord(" ")  # The symbol between words.
# A symbol is a folded character, but all letters are one, as are all digits, and all white space in the text itself.
KIND_SYMBOLS = np.zeros(KINDS, np.uint32)
KIND_SYMBOLS[[LETTER, DIGIT, SPACE]] = ord("a"), ord("0"), 0x3000
MOST_NODES = 50_000_000
BATCH = 20_000  # Spans counted between two checks for room.
PARENT, SYMBOL, CHILD = 0, 1, 2  # The columns of an edge. The fourth is spare, and a CHILD of 0 marks a free slot.
HALF, SPREAD = np.uint64(32), np.uint64(0x2545F4914F6CDD1D)

Numbers = NDArray[np.int32]


class Trie(NamedTuple):
    """The roots come first, and a parent before its children. `size` holds how many nodes are in use."""

    edges: Numbers  # A hash table.
    parents: Numbers
    symbols: Numbers
    backs: Numbers  # The n-gram without its first symbol.
    depths: NDArray[np.uint8]
    counts: NDArray[np.float64]
    size: Offsets


def symbols_of(folded: Codes) -> Codes:
    shared = KIND_SYMBOLS[kinds_of(folded)]
    return np.where(shared, shared, folded)


def new_trie(room: int, roots: int = 1) -> Trie:
    """One that can take `room` nodes beside its roots."""
    parents, symbols, backs = np.zeros((3, room + roots), np.int32)
    edges, depths = np.zeros((room * 3 // 2 + 2, 4), np.int32), np.zeros(room + roots, np.uint8)
    return Trie(edges, parents, symbols, backs, depths, np.zeros(room + roots), np.array([roots]))


@step
def home_of(edges: Numbers, parent: int, symbol: int) -> np.uint64:
    return (((at(parent) * SPREAD + at(symbol)) * MULTIPLIER >> HALF) * at(len(edges))) >> HALF


@step
def slot_of(edges: Numbers, parent: int, symbol: int) -> np.uint64:
    """The slot that holds the edge, or the free one where it would go."""
    slot = home_of(edges, parent, symbol)
    while (edges[slot, CHILD] != 0) & ((edges[slot, PARENT] != parent) | (edges[slot, SYMBOL] != symbol)):
        slot = slot + at(1) if slot + at(1) < at(len(edges)) else at(0)
    return slot


@step
def child_of(trie: Trie, parent: int, symbol: int) -> int:
    """It is made if need be. Whoever calls this sets its `backs`."""
    slot = slot_of(trie.edges, parent, symbol)
    if not trie.edges[slot, CHILD]:
        node = trie.size[0]
        trie.edges[slot, PARENT], trie.edges[slot, SYMBOL], trie.edges[slot, CHILD] = parent, symbol, node
        trie.parents[node], trie.symbols[node], trie.depths[node] = parent, symbol, trie.depths[parent] + 1
        trie.size[0] += 1
    return np.int64(trie.edges[slot, CHILD])  # type: ignore[return-value]


@step
def count_symbol(trie: Trie, context: int, symbol: int, weight: float) -> int:
    """Count `symbol` after `context` and after each of its suffixes. Returns the longest n-gram counted."""
    longest = node = child_of(trie, context, symbol)
    trie.counts[node] += weight
    while trie.depths[context]:
        context = np.int64(trie.backs[context])  # type: ignore[assignment]
        shorter = child_of(trie, context, symbol)
        trie.backs[node] = shorter
        trie.counts[shorter] += weight
        node = shorter
    trie.backs[node] = context
    return longest


@kernel
def count_spans(trie: Trie, spans: Spans, weights: NDArray, roots: Offsets, order: int) -> None:
    """Count each span of symbols, with a GAP on both sides, under its root. The trie has room for them."""
    for span in range(len(weights)):
        context = count_symbol(trie, roots[span], GAP, 0.0)
        for position in range(spans.starts[span], spans.ends[span] + 1):
            if trie.depths[context] > order:
                context = np.int64(trie.backs[context])
            symbol = np.int64(spans.codes[position]) if position < spans.ends[span] else GAP
            context = count_symbol(trie, context, symbol, weights[span])


def most_nodes(spans: Spans, order: int) -> int:
    """How many nodes `count_spans` can add."""
    return int((spans.lengths + 2).sum()) * (order + 1)


@kernel
def copy_nodes(trie: Trie, parents: Numbers, symbols: Numbers) -> bool:
    """Fill an empty trie of one root. Returns whether the nodes were distinct, and each had its suffix before it."""
    for node in range(1, len(parents)):
        parent, symbol = np.int64(parents[node]), np.int64(symbols[node])
        if not 0 <= parent < node or child_of(trie, parent, symbol) != node:
            return False
        if parent:
            trie.backs[node] = trie.edges[slot_of(trie.edges, np.int64(trie.backs[parent]), symbol), CHILD]
            if not trie.backs[node]:
                return False
    return True


class Counts(NamedTuple):
    """A trie of one root as it is kept: level by level, and within a level by parent, then by symbol."""

    parents: Numbers
    symbols: Numbers
    counts: NDArray[np.float64]
    levels: list[int]  # Where the n-grams of each length end.

    @classmethod
    def of(cls, trie: Trie) -> "Counts":
        depths, numbers = trie.depths[: trie.size[0]], np.zeros(trie.size[0], np.int64)
        nodes, levels = [np.zeros(1, np.int64)], [1]
        for depth in range(1, int(depths.max()) + 1):
            level = np.flatnonzero(depths == depth)
            nodes.append(level[np.argsort(numbers[trie.parents[level]] << 21 | trie.symbols[level])])
            numbers[nodes[-1]] = levels[-1] + np.arange(len(level))
            levels.append(levels[-1] + len(level))
        kept = np.concatenate(nodes)
        return cls(numbers[trie.parents[kept]].astype(np.int32), trie.symbols[kept], trie.counts[kept], levels)

    def up_to(self, order: int) -> "Counts":
        levels = self.levels[: order + 2]
        return Counts(self.parents[: levels[-1]], self.symbols[: levels[-1]], self.counts[: levels[-1]], levels)

    def to_trie(self, spare: int) -> Trie:
        """With room for `spare` more nodes."""
        trie = new_trie(len(self.parents) + spare)
        if not copy_nodes(trie, self.parents, self.symbols):
            raise ValueError("its n-grams do not form a trie")
        trie.counts[: len(self.counts)] = self.counts
        return trie


NO_COUNTS = Counts(np.zeros(1, np.int32), np.zeros(1, np.int32), np.zeros(1), [1])


def add_spans(counts: Counts, spans: Spans, weight: int, order: int) -> Trie:
    """A trie of `counts` and of the spans, which grows as it fills."""
    trie = counts.to_trie(min(most_nodes(spans, order), 2_000_000))
    for start in range(0, len(spans.starts), BATCH):
        batch = spans.take(slice(start, start + BATCH))
        if trie.size[0] + (more := most_nodes(batch, order)) > len(trie.counts):
            trie = Counts.of(trie).to_trie(more + int(trie.size[0]))
        count_spans(
            trie, batch, np.full(len(batch.starts), float(weight)), np.zeros(len(batch.starts), np.int64), order
        )
        if trie.size[0] > MOST_NODES:
            raise CimiaoError(f"the text has over {MOST_NODES:,} distinct n-grams; use less of it, or a lower order")
    return trie
