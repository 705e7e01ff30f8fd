import csv
import json
import zipfile

import numpy as np
import openpyxl
import pandas
import polars
import pytest
from lxml import html

import cimiao
from cimiao.export import tables
from cimiao.export.tables import save_table, text_column
from cimiao.lexicon.files import read_words

AWKWARD = [
    "=1+1",
    "+云",
    "-云",
    "@云",
    '"云',
    '云"栈',
    "云,栈",
    "云\t栈",
    "云\n栈",
    "云\u2028栈",
    "<r>&云</r>",
    "100%",
    "𠮷",
]
READERS = {
    "tsv": lambda path: pandas.read_csv(path, sep="\t"),
    "csv": pandas.read_csv,
    "jsonl": lambda path: pandas.read_json(path, lines=True, precise_float=True),
    "xlsx": lambda path: pandas.read_excel(path, engine="openpyxl"),
}


@pytest.fixture
def awkward(monkeypatch):
    monkeypatch.setattr(tables, "BATCH", 5)
    return {"word": text_column(AWKWARD), "count": np.arange(len(AWKWARD)), "score": np.arange(len(AWKWARD)) / 8}


@pytest.fixture(scope="module")
def found(frames):
    return cimiao.discover([f"<b>{line}" for line in frames("芙琳娜") + frames("蔻萊雅") + frames("蔻莱雅")])


@pytest.mark.parametrize("suffix", READERS)
def test_discover_writes_what_pandas_reads_back(command, write, frames, suffix):
    corpus = write("a.txt", frames("芙琳娜") + frames("蔻萊雅") + frames("蔻莱雅"))
    output = corpus.with_name(f"words.{suffix}")
    assert command("discover", corpus, "-o", output).returncode == 0
    frame = READERS[suffix](output)
    assert list(frame)[:4] == ["word", "score", "count", "kind"]
    pandas.testing.assert_frame_equal(frame, cimiao.discover(corpus).to_pandas(), check_dtype=False)
    assert {"芙琳娜", "蔻萊雅", "蔻莱雅"} <= {word for word, _ in read_words(output)}


@pytest.mark.parametrize(("suffix", "delimiter"), [("tsv", "\t"), ("csv", ",")])
def test_no_cell_is_a_formula_or_breaks_its_row(awkward, tmp_path, suffix, delimiter):
    save_table(awkward, path := tmp_path / f"a.{suffix}")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf") == (suffix == "csv")
    _, *rows = csv.reader(path.read_text("utf-8-sig").splitlines(), delimiter=delimiter, strict=True)
    assert [row[0] for row in rows[:4]] == ["'=1+1", "'+云", "'-云", "'@云"]
    assert [row[0].lstrip("'") for row in rows] == [" ".join(word.split()) for word in AWKWARD]
    assert [(int(row[1]), float(row[2])) for row in rows] == [(n, n / 8) for n in range(len(AWKWARD))]


def test_json_lines_are_exact(awkward, tmp_path):
    save_table(awkward, path := tmp_path / "a.jsonl")
    rows = list(map(json.loads, path.read_text("utf-8").splitlines()))
    assert rows == [{"word": word, "count": n, "score": n / 8} for n, word in enumerate(AWKWARD)]


def test_a_workbook_holds_text_as_text_and_bears_no_clock_time(awkward, tmp_path):
    save_table(awkward, path := tmp_path / "a.xlsx")
    _, *rows = openpyxl.load_workbook(path).active.rows
    assert [(row[0].value, row[0].data_type, row[1].value) for row in rows] == [
        (word, "s", n) for n, word in enumerate(AWKWARD)
    ]
    assert b"2000-01-01T00:00:00Z" in zipfile.ZipFile(path).read("docProps/core.xml")


def test_too_many_rows_for_a_worksheet_leave_the_old_file(write):
    path = write("a.xlsx", "old")
    with pytest.raises(cimiao.CimiaoError, match="do not fit a worksheet"):
        save_table({"count": np.zeros(tables.MOST_SHEET_ROWS + 1)}, path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx"])
def test_an_empty_result_keeps_its_header(found, tmp_path, suffix):
    found[:0].save(path := tmp_path / f"a.{suffix}")
    assert READERS[suffix](path).shape == (0, len(found.columns))


@pytest.mark.parametrize("size", [0, None])
def test_frames_have_typed_columns(found, size):
    part = found[:size]
    frame, other = part.to_pandas(), part.to_polars()
    assert frame.to_dict("list") == other.to_dict(as_series=False) == {k: v.tolist() for k, v in part.columns.items()}
    assert (frame["count"].dtype, frame["score"].dtype) == (np.int64, np.float64)
    assert pandas.api.types.is_string_dtype(frame["word"])
    assert other.dtypes[:3] == [polars.String, polars.Float64, polars.Int64]


def test_a_notebook_shows_text_as_text(found):
    page = html.fromstring(found._repr_html_())
    assert page.xpath("//th/text()") == list(found.columns)
    assert page.xpath("//tr/td[7]/text()") == [word.example for word in found]
    assert "<b>" in page.text_content() and not page.xpath("//b")


def test_a_notebook_shows_only_the_first_rows(found):
    page = html.fromstring(found[np.zeros(5000, int)]._repr_html_())
    assert len(page.xpath("//tbody/tr")) == 20
    assert "20 of 5,000 entries" in page.text_content()


def test_findings_hold_words_and_rows(found):
    assert "芙琳娜" in found and found[-1] in found and "咖啡" not in found
