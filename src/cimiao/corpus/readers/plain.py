"""Plain text, with hard-wrapped lines joined again."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from cimiao.corpus.passages import LONGEST_PASSAGE, Passage
from cimiao.corpus.readers.notices import notify
from cimiao.corpus.readers.packing import STOPS, Piece, glue, pack

_SAMPLE = 16_000  # Characters from the start of a file that show whether it is wrapped.
_SLACK = 0.15  # How far a full line may be from the margin: typesetters and OCR leave it ragged.
_NARROWEST = 10  # Characters.
_CLOSERS = STOPS + "”’」』）)…"
_PUNCTUATION = re.compile(r"[，。！？；：、,!?]")


class _Margin(NamedTuple):
    measure: Callable[[str], int]
    width: int

    def reached_by(self, line: str) -> bool:
        return abs(self.measure(line) - self.width) <= self.width * _SLACK


def read_plain(head: str, rest: Iterable[str], name: str, keep_lines: bool) -> Iterator[Passage]:
    passages = pack(map(Piece, chain([head], rest)), name, eager=keep_lines)
    if keep_lines or not (margin := _find_margin(head[:_SAMPLE])):
        return passages
    notify(name, "lines are hard-wrapped, and were joined")
    return pack(_unwrap(passages, margin), name)


def _columns(line: str) -> int:
    """The width on a terminal: one for ASCII, two for Han."""
    return (len(line) + len(line.encode(errors="replace"))) // 2


def _find_margin(sample: str) -> _Margin | None:
    """The margin at which the text was wrapped, if many lines reach one and hardly any pass it."""
    if sample.count("\n") < 3 or sample.isascii():
        return None
    lines = list(filter(None, map(str.rstrip, sample.split("\n"))))
    if sum(line[-1] in _CLOSERS for line in lines) >= 0.8 * len(lines):
        return None
    for measure in (len, _columns):
        widths = sorted(map(measure, lines))
        margin = _Margin(measure, widths[len(widths) * 9 // 10])
        if widths[len(widths) * 49 // 50] > margin.width * (1 + _SLACK):
            continue
        full = list(filter(margin.reached_by, lines))
        if len(full) < max(3, len(lines) / 5) or max(map(len, full)) < _NARROWEST:
            continue
        if len(full) < 10 and sum(abs(measure(line) - margin.width) <= 1 for line in full) < 3:
            continue  # A few lines may be about as long as each other by chance.
        if _is_cut_prose(full) if _PUNCTUATION.search("".join(full)) else _is_cut_block(lines, margin):
            return margin
    return None


def _is_cut_prose(full: list[str]) -> bool:
    """Whether sentences end anywhere but at the margin. In verse, punctuation keeps to the same columns."""
    cut = sum(line[-1].isalnum() for line in full)
    stopped = sum("。" in line[:-1] or "？" in line[:-1] or "！" in line[:-1] for line in full)
    metres = Counter(tuple(map(len, _PUNCTUATION.split(line))) for line in full)
    regular = sum(count for _, count in metres.most_common(3) if count > 1) > len(full) / 2
    return cut >= len(full) / 3 and stopped >= max(2, len(full) / 10) and not regular


def _is_cut_block(lines: list[str], margin: _Margin) -> bool:
    """Whether unpunctuated lines run in blocks of just one width, each ending in a line of any length."""
    exact = [margin.measure(line) == margin.width for line in lines]
    endings = {len(line) for line in lines if not margin.reached_by(line) and len(line) % 5 and len(line) % 7}
    in_runs = sum(first and second for first, second in pairwise(exact))
    return len(endings) >= 3 and in_runs >= len(lines) / 2 and not any(" " in line.strip() for line in lines[:50])


def _unwrap(passages: Iterable[Passage], margin: _Margin) -> Iterator[Piece]:
    before, ending = "", ""  # The line before if it may run on, and else what ends it.
    for passage in passages:
        for number, line in enumerate(passage.text.split("\n"), passage.line):
            if len(line) < LONGEST_PASSAGE // 2:
                line = line.rstrip()
            yield Piece(glue(before, line) if before and line[:1].strip() else ending)
            yield Piece(line, f"line {number}")
            before = line if margin.reached_by(line) and line[-1] not in STOPS else ""
            ending = "" if passage.unfinished else "\n"
