"""Training text, in pieces small enough to deal into practice corpora."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cimiao.corpus.characters import INVISIBLE, Codes, encode, kinds_of
from cimiao.lattice.spans import Chances, certain_chances

LONGEST_LESSON = 25_000
FEWEST_LESSONS = 8
MOST_WORDS = 400
DRILL = -1  # The genre of made-up text. It has a bias of its own, which takes up its oddity and is then thrown away.


class Lesson(NamedTuple):
    """Some thousands of characters, none invisible, ending in a line break, and how they should be cut."""

    codes: Codes
    targets: Chances
    book: str = ""  # Lessons of one book come in a row.
    genre: int = 0
    weight: float = 1


def short_lines(sentences: Sequence[Sequence[str]]) -> Iterator[Sequence[str]]:
    """A line is one step of the descent, so one that holds a whole book is broken, after a full stop if it has one."""
    for words in sentences:
        start = 0
        while len(words) - start > MOST_WORDS:
            ends = range(start + MOST_WORDS, start + MOST_WORDS // 2, -1)
            end = next((end for end in ends if words[end - 1] == "。"), ends[0])
            yield words[start:end]
            start = end
        yield words[start:]


def lessons_from(sentences: Sequence[Sequence[str]], book: str = "", genre: int = 0, weight: float = 1) -> list[Lesson]:
    """Each sentence is a list of words, with no space in any."""
    spaced = encode("".join(" ".join(words) + " \n " for words in short_lines(sentences)))
    spaced = spaced[kinds_of(spaced) != INVISIBLE]
    is_space = spaced == ord(" ")
    codes, targets = spaced[~is_space], certain_chances(np.append(is_space[1:], True)[~is_space])
    line_ends = np.flatnonzero(codes == ord("\n")) + 1
    count = max(FEWEST_LESSONS, len(codes) // LONGEST_LESSON)
    ends = np.unique(line_ends[np.searchsorted(line_ends, np.linspace(0, len(codes), count + 1)[1:-1])])
    pieces = zip(np.split(codes, ends), np.split(targets, ends), strict=True)
    return [Lesson(*piece, book, genre, weight) for piece in pieces if len(piece[0])]
