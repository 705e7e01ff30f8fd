"""One pass of gradient descent over described lines."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel, loose_step
from cimiao.corpus.characters import Codes
from cimiao.lattice.atoms import CERTAIN, settle_atoms
from cimiao.lattice.chain import cut_probabilities
from cimiao.lattice.line import PAD, Line, at, load_line, new_line
from cimiao.lattice.spans import ALONE, CUT
from cimiao.methods.crf.features import BLANK_ROWS, CORPUS_TERMS, ROW_SIZE, SOURCES, STEPS, Rows
from cimiao.methods.crf.lanes import WIDTH
from cimiao.methods.crf.network import GAP, GENRES, SINGLE, Clues, Network, describe

NEGLIGIBLE = 0.01  # Errors below this teach too little to be worth an update.
OUTPUT_RATE = np.float32(0.002)  # Every gap moves these weights, so they take far smaller steps.


class Course(NamedTuple):
    """Described lines. The first three have an entry for each place of each line, padding included."""

    rows: Rows
    rules: NDArray[np.float32]
    targets: NDArray[np.float32]
    lines: NDArray[np.int64]  # First place, stop, genre, and weight in hundredths.


class Learner(NamedTuple):
    weights: NDArray[np.float32]
    outputs: NDArray[np.float32]
    squares: NDArray[np.float32]  # Each row's sum of squared gradients (AdaGrad).


@kernel
def describe_text(
    characters: Codes, network: Network, clues: Clues, codes: Codes, targets: NDArray, course: Course
) -> None:
    """Fill `course` for a text with no invisible characters, whose every line ends in a break."""
    line = new_line(len(codes))
    start = first = 0
    for number in range(len(course.lines)):
        stop, seen = load_line(line, characters, codes, start, len(codes))
        describe(line, course.rows[first * ROW_SIZE :], network, clues, stop)
        for place in range(stop):
            line.gap[place] = 0
        settle_atoms(line, codes, stop, seen)
        for place in range(PAD, stop):
            course.rules[first + place] = line.gap[place]
            course.targets[first + place, CUT] = targets[line.origin[place], CUT]
            course.targets[first + place, ALONE] = targets[line.origin[place], ALONE]
        course.lines[number, 0], course.lines[number, 1] = first, stop
        first += stop + PAD
        start = line.origin[stop] + 1


@loose_step
def forward(learner: Learner, rows: Rows, line: Line, hidden: NDArray, place: int, genre: int) -> None:
    for lane in range(len(hidden)):
        hidden[lane] = learner.outputs[GENRES + genre, lane]
    for term in range(CORPUS_TERMS):
        row = at(rows[at(place * ROW_SIZE + SOURCES[term])] + STEPS[term])
        if row >= BLANK_ROWS:
            for lane in range(len(hidden)):
                hidden[lane] += learner.weights[row, lane]
    gap = single = np.float32(0)
    for lane in range(len(hidden)):
        hidden[lane] = max(hidden[lane], np.float32(0))
        gap += hidden[lane] * learner.outputs[GAP, lane]
        single += hidden[lane] * learner.outputs[SINGLE, lane]
    line.gap[place], line.single[place] = gap, single


@loose_step
def backward(
    learner: Learner, rows: Rows, hidden: NDArray, place: int, genre: int, errors: tuple, rate: np.float32
) -> None:
    """`errors` are those of the gap and the single score. `hidden` is overwritten with its gradient."""
    outputs, square = learner.outputs, np.float32(0)
    for lane in range(len(hidden)):
        gradient = (errors[0] * outputs[GAP, lane] + errors[1] * outputs[SINGLE, lane]) * np.float32(hidden[lane] > 0)
        outputs[GAP, lane] -= OUTPUT_RATE * rate * errors[0] * hidden[lane]
        outputs[SINGLE, lane] -= OUTPUT_RATE * rate * errors[1] * hidden[lane]
        outputs[GENRES + genre, lane] -= OUTPUT_RATE * rate * gradient
        hidden[lane] = gradient
        square += gradient * gradient
    for term in range(CORPUS_TERMS):
        row = at(rows[at(place * ROW_SIZE + SOURCES[term])] + STEPS[term])
        if row >= BLANK_ROWS:
            learner.squares[row] += square / np.float32(WIDTH)
            size = rate / np.sqrt(learner.squares[row])
            for lane in range(len(hidden)):
                learner.weights[row, lane] -= size * hidden[lane]


@kernel
def descend(learner: Learner, course: Course, rates: NDArray[np.float32], hidden: NDArray) -> float:
    """Learn from each line at its rate. `hidden` has a row for each place of the longest. Returns the squared error."""
    line = new_line(len(hidden))
    loss = 0.0
    for number in range(len(course.lines)):
        first, stop, genre = course.lines[number, 0], course.lines[number, 1], course.lines[number, 2]
        rows, weight = course.rows[first * ROW_SIZE :], np.float32(course.lines[number, 3] / 100)
        for place in range(PAD, stop):
            forward(learner, rows, line, hidden[place], place, genre)
            line.gap[place] += course.rules[first + place]
        cut_probabilities(line, stop)
        for place in range(PAD, stop):
            free = abs(course.rules[first + place]) < CERTAIN / 2
            free_before = place > PAD and abs(course.rules[first + place - 1]) < CERTAIN / 2
            gap = (line.gap[place] - course.targets[first + place, CUT]) * np.float32(free)
            single = (line.single[place] - course.targets[first + place, ALONE]) * np.float32(free or free_before)
            loss += gap * gap
            if abs(gap) + abs(single) > NEGLIGIBLE:
                backward(learner, rows, hidden[place], place, genre, (gap * weight, single * weight), rates[number])
    return loss
