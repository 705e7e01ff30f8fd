"""Word documents and Excel workbooks. Both are zip archives of XML, held in memory."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from functools import partial

from cimiao.corpus.readers.decoding import NotTextError, decode
from cimiao.corpus.readers.limits import LARGEST_PACKAGE, MOST_CELLS, whole
from cimiao.corpus.readers.markup import Dialect, Element, parse, running_text
from cimiao.corpus.readers.packing import Piece
from cimiao.corpus.readers.streams import CHUNK
from cimiao.corpus.readers.tables import Row
from cimiao.errors import CimiaoError

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)
_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]{0,200}\s)?r=["']([A-Za-z]{1,7})(\d{1,12})["'][^<>]{0,200}(?<!/)>""")


class Package:
    """A docx or xlsx file."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._data = b"".join(whole(chunks, LARGEST_PACKAGE, "bytes"))
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(self._data))
        except _DAMAGE as error:
            raise CimiaoError(f"a damaged zip archive ({error})") from None
        self._parts = [part for part in self._archive.infolist() if not re.search("/media/|/embed", part.filename)]
        names = [part.filename for part in self._parts]
        self._document = next((name for name in names if re.fullmatch(r"word/document\d*\.xml", name)), None)
        self.is_workbook = "xl/workbook.xml" in names
        if not self._document and not self.is_workbook:
            raise NotTextError("a zip archive that is neither docx nor xlsx; unpack it")
        if sum(part.file_size for part in self._parts) > LARGEST_PACKAGE:
            raise CimiaoError(f"expands past the limit of {LARGEST_PACKAGE:,} bytes; save it as plain text or CSV")

    def pieces(self, name: str) -> Iterator[Piece]:
        """The body of a document, then its footnotes and endnotes."""
        parts = {self._document: "paragraph", "word/footnotes.xml": "footnote", "word/endnotes.xml": "endnote"}
        for part, unit in parts.items():
            if part in self._archive.namelist() and (root := parse(decode(self._read(part), name, None))) is not None:
                yield from running_text(root, _Word(unit))

    def sheets(self) -> Iterator[tuple[str, Iterator[Row]]]:
        """The name and the rows of each worksheet."""
        from python_calamine import CalamineError, CalamineWorkbook

        for part in self._parts:
            self._check_extent(part.filename)
        try:
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(self._data))
            for title in workbook.sheet_names:
                rows = workbook.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
                yield title, ((number, list(map(_cell_text, row))) for number, row in enumerate(rows, 1))
        except CalamineError as error:
            raise CimiaoError(f"a damaged workbook ({error})") from None

    def _read(self, part: str) -> Iterator[bytes]:
        try:
            with self._archive.open(part) as stream:
                yield from iter(partial(stream.read, CHUNK), b"")
        except _DAMAGE as error:
            raise CimiaoError(f"a damaged zip archive ({error})") from None

    def _check_extent(self, part: str) -> None:
        """Calamine allocates a sheet's whole rectangle, and aborts the process if one stray cell makes that huge."""
        height, width, overlap = 0, 0, b""
        for chunk in self._read(part):
            if cells := _FILLED_CELL.findall(overlap + chunk):
                columns, rows = map(set, zip(*cells, strict=True))
                height, width = max(height, *map(int, rows)), max(width, *map(_column_number, columns))
            overlap = chunk[-512:]
        if height * width > MOST_CELLS:
            raise CimiaoError(
                f"a sheet spans {height:,} rows and {width:,} columns, over the limit of {MOST_CELLS:,} cells; "
                "delete stray cells, or save it as CSV"
            )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _cell_text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


class _Word(Dialect):
    # Tracked deletions, field codes, ruby, formatting, and the second copy that Word keeps of each text box.
    _SKIPPED = frozenset("del moveFrom instrText rt pPr rPr Fallback posOffset align".split())

    def __init__(self, unit: str) -> None:
        self.unit, self.count = unit, 0

    def skips(self, element: Element, tag: str) -> bool:
        return tag in self._SKIPPED or (tag in ("footnote", "endnote") and element.find(".//{*}t") is None)

    def breaks(self, element: Element, tag: str) -> bool:
        return tag in ("p", "br", "cr")

    def place(self, element: Element, tag: str) -> str:
        if tag != ("p" if self.unit == "paragraph" else self.unit):
            return ""
        self.count += 1
        return f"{self.unit} {self.count}"

    def opening(self, element: Element, tag: str) -> str:
        return element.text or "" if tag == "t" else {"tab": " ", "noBreakHyphen": "-"}.get(tag, "")
