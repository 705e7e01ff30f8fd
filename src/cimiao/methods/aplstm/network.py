"""The BiLSTM, run without PyTorch.

The log-odds of a cut are a sum over the two directions, so each is run by itself. Its windows are sorted in its own
reading order, and a state is worked out once for all the windows that share the prefix read so far: 明月几时 and
明月别枝 part only at the third step. Equal windows never part.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel, loose_step
from cimiao.methods.aplstm.windows import WINDOW, Rows
from cimiao.methods.products import Floats, multiply, padded, tiled

BATCH = 512  # Windows whose gates fit the cache together.
ONE, HALF, FLAT = np.float32(1), np.float32(0.5), np.float32(6.3)
ODD = tuple(map(np.float32, (34459425, 4729725, 135135, 990, 1)))
EVEN = tuple(map(np.float32, (34459425, 16216200, 945945, 13860, 45)))


class Direction(NamedTuple):
    """A row of gates is the input, forget, cell and output gates one after another, as in PyTorch."""

    inputs: Floats  # For each embedding row, what it adds to the gates, with the bias.
    recurrent: Floats  # From a hidden state to the gates.
    readout: Floats  # From the last hidden state to the log-odds.


class Network(NamedTuple):
    forward: Direction
    backward: Direction
    bias: np.float32


def weight_shapes(rows: int, embedding: int, hidden: int) -> dict[str, tuple[int, ...]]:
    """What a model stores. A leading 2 is the direction."""
    return {
        "vectors": (rows, embedding),
        "input_weights": (2, 4 * hidden, embedding),
        "recurrent_weights": (2, 4 * hidden, hidden),
        "gate_biases": (2, 4 * hidden),
        "readout": (2, hidden),
        "bias": (1,),
    }


def direction_of(weights: Mapping[str, NDArray], side: int) -> Direction:
    vectors, gates = padded(weights["vectors"], columns=True), padded(weights["input_weights"][side].T)
    inputs = np.empty((len(vectors), gates.shape[1]), np.float32)
    multiply(vectors, gates, inputs)
    inputs += weights["gate_biases"][side].astype(np.float32)
    return Direction(inputs, padded(weights["recurrent_weights"][side].T), padded(weights["readout"][side, :, None]))


def network_of(weights: Mapping[str, NDArray]) -> Network:
    return Network(direction_of(weights, 0), direction_of(weights, 1), np.float32(weights["bias"][0]))


@loose_step
def tanh(value: np.float32) -> np.float32:
    """Lambert's continued fraction, good to 1e-5. Unlike the C library's, it can be vectorised."""
    value = value if value < FLAT else FLAT
    value = value if value > -FLAT else -FLAT
    square = value * value
    odd = ODD[0] + square * (ODD[1] + square * (ODD[2] + square * (ODD[3] + square)))
    even = EVEN[0] + square * (EVEN[1] + square * (EVEN[2] + square * (EVEN[3] + square * EVEN[4])))
    return value * odd / even


@loose_step
def sigmoid(value: np.float32) -> np.float32:
    return HALF + HALF * tanh(HALF * value)


@loose_step
def step_cell(own: Floats, carried: Floats, old_cell: Floats, cell: Floats, hidden: Floats) -> None:
    size = len(cell)
    for unit in range(size):
        cell[unit] = sigmoid(own[unit] + carried[unit])
    own, carried = own[size:], carried[size:]
    for unit in range(size):
        hidden[unit] = sigmoid(own[unit] + carried[unit]) * old_cell[unit]
    own, carried = own[size:], carried[size:]
    for unit in range(size):
        cell[unit] = hidden[unit] + cell[unit] * tanh(own[unit] + carried[unit])
    own, carried = own[size:], carried[size:]
    for unit in range(size):
        hidden[unit] = sigmoid(own[unit] + carried[unit]) * tanh(cell[unit])


@kernel
def advance(
    inputs: Floats, rows: Rows, states: NDArray, carried: Floats, old_cells: Floats, cells: Floats, hidden: Floats
) -> int:
    """Read one more character, `rows[i]`, of each sorted window. Returns how many distinct states there now are.

    `states[i]` numbers window i's state: on entry in `carried` and `old_cells`, on return in `cells` and `hidden`.
    """
    count, last_state, last_row = 0, -1, -1
    for window in range(len(rows)):
        state, row = states[window], np.int64(rows[window])
        if state != last_state or row != last_row:
            step_cell(inputs[row], carried[state], old_cells[state], cells[count], hidden[count])
            count, last_state, last_row = count + 1, state, int(row)
        states[window] = count - 1
    return count


def run_direction(direction: Direction, rows: Rows) -> Floats:
    """This direction's part of the log-odds, for windows given in its reading order."""
    order = np.argsort(np.ascontiguousarray(rows, ">u2").view(">u8")[:, 0].astype(np.uint64))
    parts, room = np.empty(len(rows), np.float32), tiled(min(len(rows), BATCH))
    carried = np.empty((room, direction.inputs.shape[1]), np.float32)
    old_cells, cells = np.empty((2, room, direction.inputs.shape[1] // 4), np.float32)
    hidden, last = np.zeros((room, len(direction.readout)), np.float32), np.empty((room, 1), np.float32)
    for start in range(0, len(rows), BATCH):
        batch = order[start : start + BATCH]
        states = np.zeros(len(batch), np.int64)
        carried[0] = old_cells[0] = 0
        for depth, column in enumerate(np.ascontiguousarray(rows[batch].T), 1):
            count = advance(direction.inputs, column, states, carried, old_cells, cells, hidden)
            old_cells, cells = cells, old_cells
            if depth < WINDOW:
                multiply(hidden[: tiled(count)], direction.recurrent, carried)
        multiply(hidden[: tiled(count)], direction.readout, last)
        parts[batch] = last[states, 0]
    return parts


def log_odds(network: Network, rows: Rows) -> Floats:
    """Of a cut in the middle of each window."""
    return run_direction(network.forward, rows) + run_direction(network.backward, rows[:, ::-1]) + network.bias
