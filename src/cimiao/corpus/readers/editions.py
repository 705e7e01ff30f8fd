"""Plain-text editions that carry their own page marks: Kanripo's and CBETA's."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from cimiao.corpus.readers.packing import MISSING, STOPS, Piece

_PAGE = re.compile(r"<(pb|md):([^<>]*)>")
_NOTE = re.compile(r"\(([^()/]*)/?([^()]*)\)")  # Small type in two columns: (right/left).
_GLYPH = re.compile(r"&[A-Z][\w-]*;")
_SHORTEST_COLUMN = 12

_CBETA_PARAGRAPH = re.compile(r"\[(\d{4}[a-c]\d\d)\] ?")
_CBETA_LINE = re.compile(r"[A-Z]+\d+n\w+p(\d{4}\w\d\d)\S*?║")
_CBETA_COLOPHON = ("【經文資訊】", "【版本記錄】", "【編輯說明】", "【原始資料】", "【其他事項】")


def kanripo_pieces(lines: Iterator[str]) -> Iterator[Piece]:
    """Printed columns end in "¶". One that fills the page runs on into the next; a shorter one ends a paragraph."""
    sample = list(islice(lines, 500))
    heights = Counter(height for line in sample if (height := _height(line)) >= _SHORTEST_COLUMN and line[0] != "#")
    full = heights.most_common(1)[0][0] - 1 if heights else float("inf")
    has_pilcrows = any("¶" in line for line in sample)
    runs_on, cited, indent = False, False, 0
    held = ""  # The closing bracket of a note that may go on in the next column.
    for number, line in enumerate(chain(sample, lines), 1):
        line = line.rstrip(" \t")
        if line.startswith("#") or not line:
            continue
        heading = re.match(r"\*+ ", line)
        parts = _PAGE.split(_GLYPH.sub(MISSING, line[heading.end() if heading else 0 :]).replace("¶", ""))
        printed = "".join(parts[::3])
        is_column = bool(printed) or len(parts) == 1
        if is_column:
            indent_before, indent = indent, len(printed) - len(printed.lstrip())
            if runs_on and (heading or indent > indent_before + 1):
                yield Piece(held + "\n")
                runs_on, held = False, ""
        for index in range(0, len(parts), 3):
            if index and parts[index - 2] == "pb":
                cited = True
                yield Piece("", f"page {parts[index - 1].rpartition('_')[2]}")
            if text := _NOTE.sub(r"(\1\2)", parts[index].lstrip() if runs_on else parts[index]):
                text = text[1:] if held and text[0] == "(" else held + text
                held = ")" if text.endswith(")") and not parts[index].endswith("/)") else ""
                yield Piece(text.removesuffix(held), "" if cited else f"line {number}")
        if is_column:
            unbroken = has_pilcrows and not line.endswith("¶")
            runs_on = not heading and (unbroken or _height(line) >= full) and printed[-1:] not in STOPS
            if not runs_on:
                yield Piece(held + "\n")
                held = ""
    yield Piece(held)


def _height(line: str) -> int:
    """How many full-size characters a column takes up."""
    line = _GLYPH.sub(MISSING, _PAGE.sub("", line)).replace("¶", "").rstrip()
    return len(_NOTE.sub(lambda note: max(note[1], note[2], key=len), line))


def cbeta_pieces(lines: Iterator[str]) -> Iterator[Piece]:
    """Paragraphs that start "[0001a05] ", or printed lines that start "T09n0262_p0001a05║"."""
    cited, before = False, 0
    for number, line in enumerate(lines, 1):
        if found := _CBETA_LINE.match(line):
            text = line[found.end() :].rstrip()
            runs_on = before >= _SHORTEST_COLUMN and text[:1].strip()
            yield Piece("" if runs_on or not before else "\n")
            yield Piece(text, found[1])
            cited, before = True, len(text)
        elif not line.startswith(_CBETA_COLOPHON):
            yield Piece("\n" if before else "")
            found = _CBETA_PARAGRAPH.match(line)
            cited, before = cited or bool(found), 0
            yield Piece(line[found.end() :], found[1]) if found else Piece(line, "" if cited else f"line {number}")
            yield Piece("\n")
