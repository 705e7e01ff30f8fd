"""Write columns as TSV, CSV, JSON Lines or xlsx. Users' text stays text in each."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from json.encoder import encode_basestring
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray

from cimiao.atomic import replacing
from cimiao.errors import CimiaoError
from cimiao.settings import PathName

BATCH = 10_000
MOST_SHEET_ROWS = 1_048_575
# What a spreadsheet would run as a formula. A leading apostrophe stops that. In TSV it also stops a leading quote
# from opening a quoted cell.
FORMULA = re.compile(r"\n(?=[=+\-@])")
FORMULA_OR_QUOTE = re.compile(r"\n(?=[=+\-@\"])")
CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x85\u2028\u2029]")
LINE_BREAK = re.compile(r"[\x85\u2028\u2029]")  # JSON allows them bare, but some readers end a line there.
CREATED = datetime(2000, 1, 1)  # A workbook must bear a date. A fixed one keeps equal results equal as files.

Table = Mapping[str, NDArray]


def text_column(texts: Sequence[str]) -> NDArray:
    return np.array(texts, StringDType())


def is_numeric(column: NDArray) -> bool:
    return column.dtype.kind in "iuf"


def batches(table: Table) -> Iterator[list[list[Any]]]:
    for start in range(0, len(next(iter(table.values()))), BATCH):
        yield [column[start : start + BATCH].tolist() for column in table.values()]


def rows_of(table: Table) -> Iterator[tuple[Any, ...]]:
    return (row for batch in batches(table) for row in zip(*batch, strict=True))


def as_cells(column: list[Any], guard: re.Pattern[str]) -> Iterable[str]:
    if not isinstance(column[0], str):
        return map({number: str(number) for number in set(column)}.__getitem__, column)
    text = "\n".join(column)
    if text.count("\n") >= len(column):
        text = "\n".join(cell.replace("\n", " ") for cell in column)
    return guard.sub("\n'", CONTROL.sub(" ", "\n" + text)).split("\n")[1:]


def write_tsv(table: Table, stream: BinaryIO) -> None:
    stream.write(("\t".join(table) + "\n").encode())
    for batch in batches(table):
        rows = zip(*(as_cells(column, FORMULA_OR_QUOTE) for column in batch), strict=True)
        stream.write(("\n".join(map("\t".join, rows)) + "\n").encode())


def write_csv(table: Table, stream: BinaryIO) -> None:
    """With a byte-order mark, without which Excel misreads it."""
    text = io.TextIOWrapper(stream, "utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(table)
    for batch in batches(table):
        writer.writerows(zip(*(as_cells(column, FORMULA) for column in batch), strict=True))
    text.detach()


def write_jsonl(table: Table, stream: BinaryIO) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    line = "{" + ", ".join(f"{encode(name).replace('%', '%%')}: %s" for name in table) + "}\n"
    for batch in batches(table):
        columns = (
            map(encode_basestring, column) if isinstance(column[0], str) else encode(column)[1:-1].split(", ")
            for column in batch
        )
        text = "".join([line % row for row in zip(*columns, strict=True)])
        stream.write(LINE_BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode())


def write_text_cell(sheet: Any, row: int, column: int, text: str) -> None:
    """XlsxWriter copies a string that looks like its own rich text into the file unescaped."""
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


def write_xlsx(table: Table, stream: BinaryIO) -> None:
    from xlsxwriter import Workbook

    if (size := len(next(iter(table.values())))) > MOST_SHEET_ROWS:
        raise CimiaoError(f"{size:,} rows do not fit a worksheet; write .tsv or .csv, or use --top {MOST_SHEET_ROWS}")
    packed = io.BytesIO()
    with Workbook(packed, {"constant_memory": True}) as book:
        book.set_properties({"created": CREATED})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 1)
        writers = [
            sheet.write_number if is_numeric(column) else partial(write_text_cell, sheet) for column in table.values()
        ]
        for place, name in enumerate(table):
            sheet.set_column(place, place, 60 if name == "example" else 14)
            sheet.write_string(0, place, name)
        for number, row in enumerate(rows_of(table), 1):
            for place, (write, cell) in enumerate(zip(writers, row, strict=True)):
                write(number, place, cell)
    stream.write(packed.getbuffer())


WRITERS = {
    ".tsv": write_tsv,
    ".txt": write_tsv,
    "": write_tsv,
    ".csv": write_csv,
    ".jsonl": write_jsonl,
    ".ndjson": write_jsonl,
    ".xlsx": write_xlsx,
}


def writer_for(path: PathName) -> Any:
    if (suffix := Path(path).suffix.lower()) not in WRITERS:
        raise CimiaoError(f"{path}: cannot write a {suffix} file; end the name in .tsv, .csv, .jsonl or .xlsx")
    return WRITERS[suffix]


def save_table(table: Table, path: PathName) -> None:
    write = writer_for(path)
    with replacing(path) as stream:
        write(table, stream)
