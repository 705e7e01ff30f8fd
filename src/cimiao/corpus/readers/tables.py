"""The rows of CSV and TSV, and the records of any table whose header has to be found."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from cimiao.corpus.readers.decoding import split_lines
from cimiao.corpus.readers.limits import LONGEST_RECORD
from cimiao.corpus.readers.notices import notify
from cimiao.corpus.readers.records import DATE_FIELD, HAN, ID_FIELD, SENTENCE_MARK, Record, field_key, missing_field
from cimiao.errors import CimiaoError

Row = tuple[int, list[str]]  # The number that a spreadsheet shows, and the cells.

_TEXT_FIELD = re.compile(r"text|content|body|review|comment|sentence|title|正文|[内內]容|文本|评论|評論|标题|標題")
_TOP = 30  # Rows among which the header is sought.


def delimited_rows(head: str, rest: Iterable[str], suffix: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))
    delimiter = _find_delimiter(head[:50_000], "\t" if suffix in (".tsv", ".tab") else ",")
    lines = split_lines(chain([head], rest))
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        size = 0
        while (line := again.popleft() if again else next(lines, None)) is not None:
            size = len(line) + 1 + (size if taken else 0)
            taken.append(line)
            if size > LONGEST_RECORD:
                raise csv.Error
            yield line + "\n"

    number = 0
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t"):
                number += 1
                taken.clear()
                yield number, cells
            return
        except csv.Error:
            number += 1
            if delimiter != "\t" and (len(taken) > 1 or taken[0].count('"') % 2):
                raise CimiaoError(
                    f"row {number} has a quotation mark that is never closed, or over {LONGEST_RECORD:,} characters"
                ) from None
            # Many programs write TSV with no quoting, so that a cell may just start with a quotation mark.
            yield number, taken[0].split("\t") if delimiter == "\t" else next(csv.reader(taken, delimiter=delimiter))
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _find_delimiter(sample: str, usual: str) -> str:
    """The delimiter that gives most rows the same number of cells."""

    def agreement(delimiter: str) -> float:
        rows = list(filter(None, islice(csv.reader(sample.split("\n"), delimiter=delimiter), 100)))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        share = max(widths.values(), default=0) / max(1, len(rows))
        return max(share, 0.3) if delimiter == usual else share

    return max([usual, "\t", ";", ",", "|"], key=agreement)


def split_top(rows: Iterator[Row]) -> tuple[list[Row], Iterator[Row]]:
    """The first rows, which hold the header if there is one, and the rest. Empty rows are dropped."""
    rows = (row for row in rows if "".join(row[1]).strip())
    return list(islice(rows, _TOP)), rows


def table_records(sheets: Iterable[tuple[str, Iterator[Row]]], name: str, wanted: str | None) -> Iterator[Record]:
    """The records under the header of each sheet. A CSV file is one sheet with no title."""
    passed_over: dict[str, list[str]] = {}
    used = False
    for title, rows in sheets:
        top, rows = split_top(rows)
        if not top:
            continue
        at = _find_header([cells for _, cells in top], wanted)
        header = top[at][1] if at >= 0 else [""] * max(len(cells) for _, cells in top)
        names = _field_names(header)
        if wanted and field_key(wanted) not in map(field_key, names):
            passed_over[title] = names
            continue
        used, prefix = True, f"sheet {title}, " if title else ""
        for number, cells in chain(top[at + 1 :], rows):
            if len(cells) > len(names):  # Unquoted delimiters in the last cell.
                cells[len(names) - 1 :] = [",".join(cells[len(names) - 1 :]).rstrip(",")]
            if cells != header:
                fields = dict(zip(names, map(str.strip, cells), strict=False))
                yield Record(fields, f"{title}!{number}" if title else str(number), f"{prefix}row {number}")
    if wanted and passed_over:
        if not used:
            raise missing_field(wanted, chain.from_iterable(passed_over.values()))
        notify(name, f"passed over sheets with no field {wanted!r}: {', '.join(passed_over)}")


def _find_header(rows: list[list[str]], wanted: str | None) -> int:
    """The index of the header among the first rows, which may start with titles; -1 if there is none."""
    filled = [[field_key(cell) for cell in row if cell.strip()] for row in rows]
    if wanted:
        for index, cells in enumerate(filled):
            if field_key(wanted) in cells:
                return index
    width = Counter(map(len, reversed(filled))).most_common(1)[0][0]
    labels = [index for index, cells in enumerate(filled) if len(cells) >= width and all(map(_is_label, cells))]
    for index, cells in enumerate(filled[:10]):
        known = sum(any(role.fullmatch(cell) for role in (_TEXT_FIELD, ID_FIELD, DATE_FIELD)) for cell in cells)
        if known >= 2 or (known and index in labels):
            return index
    first = next(index for index, cells in enumerate(filled) if len(cells) >= width)
    return first if first in labels and (width > 1 or not HAN.search(filled[first][0])) else -1


def _is_label(cell: str) -> bool:
    return len(HAN.findall(cell[:100])) <= 6 and not SENTENCE_MARK.search(cell) and not cell[0].isdigit()


def _field_names(header: list[str]) -> list[str]:
    """The header's cells, with "column 3" for one that is empty or a repeat."""
    names: dict[str, None] = {}
    for number, cell in enumerate(map(str.strip, header), 1):
        names[cell if cell and cell not in names else f"column {number}"] = None
    return list(names)
