"""Counts as compressed bytes.

Each node has three 32-bit numbers: how many children it has, its symbol and its count. Like bytes are stored
together, since most of the high ones are zero.
"""

import zlib

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import CODE_POINTS
from cimiao.methods.xmseg.counts import MOST_NODES, Counts

NODE_BYTES = 12


def pack(counts: Counts) -> NDArray[np.uint8]:
    children = np.bincount(counts.parents[1:], minlength=len(counts.parents))
    table = np.column_stack([children, counts.symbols, np.minimum(counts.counts, 2**32 - 1)]).astype("<u4")
    return np.frombuffer(zlib.compress(table.view(np.uint8).T.tobytes(), 6), np.uint8)


def unpack(packed: NDArray, nodes: int, order: int) -> Counts:
    """Raises ValueError unless they are the `nodes` n-grams of a model of that order."""
    if not 1 < nodes <= MOST_NODES:
        raise ValueError("its number of n-grams is out of range")
    try:
        planes = np.frombuffer(zlib.decompressobj().decompress(packed.tobytes(), nodes * NODE_BYTES), np.uint8)
    except zlib.error as error:
        raise ValueError("its counts cannot be unpacked") from error
    if len(planes) != nodes * NODE_BYTES:
        raise ValueError("its counts are cut short")
    children, symbols, counts = planes.reshape(NODE_BYTES, nodes).T.copy().view("<u4").T
    if children.sum(dtype=np.int64) != nodes - 1 or symbols.max() >= CODE_POINTS or counts[0] or not counts[1:].all():
        raise ValueError("its counts are out of range")
    levels = [1]
    while levels[-1] < nodes and len(levels) < order + 2:
        levels.append(1 + int(children[: levels[-1]].sum()))
    if levels[-1] < nodes:
        raise ValueError("its n-grams are longer than its order allows")
    parents = np.append(np.int32(0), np.repeat(np.arange(nodes, dtype=np.int32), children))
    unpacked = Counts(parents, symbols.astype(np.int32), counts.astype(np.float64), levels)
    unpacked.to_trie(0)
    return unpacked
