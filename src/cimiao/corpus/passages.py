"""The unit that every reader yields: some text, and where it came from."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

LONGEST_PASSAGE = 1 << 18  # Characters. Readers cut longer text, so that no stage holds a whole file.


@dataclass(frozen=True)
class Reading:
    """How files are read."""

    text_field: str | None = None
    encoding: str | None = None
    keep_lines: bool = False  # Leave hard-wrapped lines apart, for output that follows the input line by line.


class Passage(NamedTuple):
    """One or more lines with "\\n" between them, and none at the end.

    Passages in a row with the same `source` and `record` are one document.
    """

    text: str
    source: str
    line: int = 1  # The number of the first line. It is cited where there are no marks.
    marks: Sequence[tuple[int, str]] = ()  # Where each place starts, from offset 0: (0, "page 1a"), (57, "page 1b").
    record: str = ""  # A row's or record's id, or failing that its number.
    date: str = ""  # ISO 8601: 2024, 2024-03 or 2024-03-09.
    unfinished: bool = False  # The last line was too long, and goes on in the next passage.

    def cite(self, offset: int, lines_before: int) -> str:
        """Where the character at `offset`, which follows `lines_before` line breaks, is found."""
        if self.marks:
            return f"{self.source}, {self.marks[bisect_right(self.marks, offset, key=lambda mark: mark[0]) - 1][1]}"
        return f"{self.source}:{self.line + lines_before}"
