"""Pack a stream of text into passages of bounded length."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cimiao.corpus.passages import LONGEST_PASSAGE, Passage

STOPS = "。！？!?"
MISSING = "〓"  # The printer's mark for a character that has no type.


class Piece(NamedTuple):
    """Text that runs on from the piece before. Lines end only where it holds "\\n"."""

    text: str
    place: str = ""  # How to cite it, if not as the piece before.


def pack(pieces: Iterable[Piece], source: str, eager: bool = False) -> Iterator[Passage]:
    """Passages cut by content alone; with `eager`, also at the last line end of each piece."""
    parts: list[str] = []
    marks: list[tuple[int, str]] = []
    size, line = 0, 1
    for text, place in pieces:
        if place and (not marks or marks[-1][1] != place):
            if marks and marks[-1][0] == size:
                marks.pop()
            marks.append((size if marks else 0, place))
        parts.append(text)
        size += len(text)
        if size <= LONGEST_PASSAGE and not (eager and "\n" in text):
            continue
        text, start = "".join(parts), 0
        while size - start > LONGEST_PASSAGE or (eager and text.find("\n", start) >= 0):
            end = text.rfind("\n", start, start + LONGEST_PASSAGE + 1)
            unfinished = end < 0
            if unfinished:
                end = _pause(text, start + LONGEST_PASSAGE)
            yield Passage(text[start:end], source, line, _between(marks, start, end) or (), unfinished=unfinished)
            after = end + (not unfinished)
            line += text.count("\n", start, after)
            start = after
        parts, marks, size = [text[start:]], _between(marks, start, size), size - start
    if size:
        yield Passage("".join(parts).removesuffix("\n"), source, line, marks or ())


def glue(before: str, after: str) -> str:
    """What stands for a line break that only the layout made: nothing, but a space between Latin words."""
    return " " if before and after and before[-1] < "\u2000" and after[0] < "\u2000" and before[-1] != "-" else ""


def _pause(text: str, limit: int) -> int:
    """Where to cut an over-long line: after the strongest punctuation not far before `limit`."""
    for punctuation in ("。！？", "；，、：", " \t\u3000"):
        if end := max(text.rfind(mark, limit - LONGEST_PASSAGE // 8, limit) for mark in punctuation) + 1:
            return end
    return limit


def _between(marks: list[tuple[int, str]], start: int, end: int) -> list[tuple[int, str]]:
    """The marks that apply from `start` to `end`, counted from `start`."""
    first, last = (bisect_right(marks, offset, key=lambda mark: mark[0]) for offset in (start, end))
    return [(max(0, offset - start), place) for offset, place in marks[max(0, first - 1) : last]]
