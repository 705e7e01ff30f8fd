"""What the text at hand says of its own 2- to 4-grams, as one small code for each length and position."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel
from cimiao.index.suffixes import Index, Repeats
from cimiao.lattice.line import at
from cimiao.threads import ordered_map

LENGTHS = (2, 3, 4)
COUNT_BANDS = (2, 3, 6, 20)
# Cohesion, in bits. A pair's is its mutual information; a longer string's is its count over that of its two ends.
PAIR_COHESION = (0.5, 2.5, 4.5, 7)
LONG_COHESION = (-5, -3, -1.5, -0.5)
CODES = 1 + 5 * 3 * 3 * 5

Statistics = NDArray[np.uint8]
NO_STATISTICS: Statistics = np.zeros((0, len(LENGTHS)), np.uint8)


def variety_band(neighbours: NDArray, count: NDArray) -> NDArray:
    """One neighbour only, few, or many."""
    return (neighbours > 1).astype(np.uint8) + (neighbours.astype(np.float32) ** 1.5 > count)


@kernel
def fill_codes(
    codes: NDArray,
    number_at: NDArray,
    shapes: NDArray,
    bits: NDArray,
    part_at: NDArray,
    part_bits: NDArray,
    bands: NDArray,
) -> None:
    """`shapes` and `bits` describe each repeat; `part_at` and `part_bits` those that are one character shorter."""
    for position in range(len(codes)):
        number = at(number_at[at(position)])
        cohesion = bits[number] - part_bits[at(part_at[at(position)])] - part_bits[at(part_at[at(position + 1)])]
        band = (cohesion > bands[0]) + (cohesion > bands[1]) + (cohesion > bands[2]) + (cohesion > bands[3])
        codes[at(position)] = 1 + shapes[number] * 5 + band


def shape_codes(repeats: Repeats) -> NDArray[np.uint8]:
    count = np.digitize(repeats.count, COUNT_BANDS).astype(np.uint8)
    return count * 9 + variety_band(repeats.left, repeats.count) * 3 + variety_band(repeats.right, repeats.count)


def statistics_of(index: Index, threads: int = 1) -> Statistics:
    statistics = np.empty((index.size, len(LENGTHS)), np.uint8)
    found = ordered_map(index.repeats, (1, *LENGTHS), threads)
    for column, (length, (parts, repeats)) in enumerate(zip(LENGTHS, pairwise(found), strict=True)):
        bits, part_bits = np.log2(repeats.count, dtype=np.float32), np.log2(parts.count, dtype=np.float32)
        if length == 2:
            bands = np.array(PAIR_COHESION) - np.log2(len(index.suffixes) + 1000)
        else:
            bands, part_bits = np.array(LONG_COHESION), part_bits / 2
        fill_codes(
            statistics[:, column], repeats.number_at, shape_codes(repeats), bits, parts.number_at, part_bits, bands
        )
    return statistics
