import io
import logging
import zipfile

import pytest
import xlsxwriter

from cimiao.corpus.passages import Reading
from cimiao.corpus.readers import notices, read_file


@pytest.fixture(autouse=True)
def fresh_notices(caplog, monkeypatch):
    monkeypatch.setattr(notices, "_given", set())
    monkeypatch.setattr(logging.getLogger("cimiao"), "propagate", True)
    caplog.set_level(logging.INFO, logger="cimiao")


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return write


@pytest.fixture
def read(write):
    return lambda name, content, **options: list(read_file(write(name, content), Reading(**options)))


@pytest.fixture
def texts(read):
    return lambda *file, **options: [passage.text for passage in read(*file, **options)]


@pytest.fixture
def place():
    """How a word is cited, after the file's name."""

    def place(passages, word):
        passage = next(passage for passage in passages if word in passage.text)
        offset = passage.text.index(word)
        return passage.cite(offset, passage.text.count("\n", 0, offset)).removeprefix(passage.source).lstrip(", ")

    return place


@pytest.fixture
def workbook():
    def workbook(**sheets):
        data = io.BytesIO()
        with xlsxwriter.Workbook(data, {"default_date_format": "yyyy-mm-dd", "strings_to_formulas": False}) as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                    sheet.write_row(number, 0, row)
        return data.getvalue()

    return workbook


@pytest.fixture
def document():
    def document(body, **other_parts):
        data = io.BytesIO()
        space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for part, xml in {"document": f"<body>{body}</body>", **other_parts}.items():
                archive.writestr(f"word/{part}.xml", f'<{part} xmlns="{space}">{xml}</{part}>')
        return data.getvalue()

    return document
