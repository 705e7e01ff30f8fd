"""A matrix product that runs on the calling thread, and in which a row's result depends on that row alone.

NumPy's is no faster on one thread. Its own threads stall on products this small when the cores are busy, and their
number changes the rounding, and with it the list.
"""

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel, loose_step

TILE = 4

Floats = NDArray[np.float32]
Four = tuple[np.float32, np.float32, np.float32, np.float32]


def tiled(size: int) -> int:
    return -(-size // TILE) * TILE


def padded(matrix: NDArray, columns: bool = False) -> Floats:
    """With zeros up to a whole number of tiles: downwards, and with `columns` also across."""
    whole = np.zeros((tiled(len(matrix)), tiled(matrix.shape[1]) if columns else matrix.shape[1]), np.float32)
    whole[: len(matrix), : matrix.shape[1]] = matrix
    return whole


@loose_step
def four(matrix: Floats, row: int, first: int) -> Four:
    return matrix[row, first], matrix[row, first + 1], matrix[row, first + 2], matrix[row, first + 3]


@loose_step
def add_tile(left: Floats, right: Floats, product: Floats, row: int, first: int) -> None:
    """Add the part of four rows of the product that comes from four rows of `right`."""
    a, b, c, d = (
        four(left, row, first),
        four(left, row + 1, first),
        four(left, row + 2, first),
        four(left, row + 3, first),
    )
    into_a, into_b, into_c, into_d = product[row], product[row + 1], product[row + 2], product[row + 3]
    ws, xs, ys, zs = right[first], right[first + 1], right[first + 2], right[first + 3]
    for column in range(len(ws)):
        w, x, y, z = ws[column], xs[column], ys[column], zs[column]
        into_a[column] = into_a[column] + a[0] * w + a[1] * x + a[2] * y + a[3] * z
        into_b[column] = into_b[column] + b[0] * w + b[1] * x + b[2] * y + b[3] * z
        into_c[column] = into_c[column] + c[0] * w + c[1] * x + c[2] * y + c[3] * z
        into_d[column] = into_d[column] + d[0] * w + d[1] * x + d[2] * y + d[3] * z


@kernel
def multiply(left: Floats, right: Floats, product: Floats) -> None:
    """Fill the first rows of `product` with `left @ right`. Both have a whole number of tiles of rows."""
    for row in range(0, len(left), TILE):
        for line in range(row, row + TILE):
            cleared = product[line]
            for column in range(len(cleared)):
                cleared[column] = 0
        for first in range(0, len(right), TILE):
            add_tile(left, right, product, row, first)


def times(left: NDArray, right: NDArray) -> Floats:
    """`left @ right`, for matrices of any size."""
    product = np.empty((tiled(len(left)), right.shape[1]), np.float32)
    multiply(padded(left, columns=True), padded(right), product)
    return product[: len(left)]
