"""Huge input streams and hostile input is refused, in a process whose memory and CPU time are capped."""

import bz2
import gzip
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

CAPPED = """
import os, resource, sys
from cimiao.corpus.passages import Reading
from cimiao.corpus.readers import read_file
from cimiao.errors import CimiaoError
in_use = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
resource.setrlimit(resource.RLIMIT_AS, (in_use + int(sys.argv[2]) * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
try:
    print(sum(len(passage.text) for passage in read_file(sys.argv[1], Reading())))
except CimiaoError as error:
    print(error)
"""


@pytest.fixture
def capped(write):
    def capped(name, content, megabytes=300):
        command = [sys.executable, "-c", CAPPED, write(name, content), str(megabytes)]
        return subprocess.run(command, capture_output=True, check=True, text=True).stdout.strip()

    return capped


def repeated(start, part, times, end=""):
    """A gzip file of `part` many times over, made without compressing it each time."""
    first, middle, last = (gzip.compress(text.encode()) for text in (start, part, end))
    return first + middle * times + last


@pytest.mark.parametrize(
    ("name", "start", "form", "end"),
    [("a.txt.gz", "", "{}", ""), ("a.csv.gz", "id,text\n", "1,{}\n", ""), ("a.json.gz", "[", '"{}",', "0]")],
)
def test_files_larger_than_memory_stream(capped, name, start, form, end):
    content = repeated(start, form.format("云栈来了。" * 20_000), 250, end)
    assert int(capped(name, content, megabytes=40)) in (25_000_000, 25_000_001)


@pytest.mark.parametrize(
    ("name", "start", "part", "message"),
    [
        ("a.jsonl.gz", '{"text": "', "a", "the record on line 1 is longer than the limit"),
        ("a.csv.gz", "text\n", "a", "line 2 is longer than the limit"),
        ("a.csv.gz", 'text\n"', "a" * 999 + "\n", "row 2 has a quotation mark that is never closed"),
        ("a.json.gz", "", "[", "nested too deeply"),
        ("a.xml.gz", "<a>", "a", "larger than the limit of 64,000,000 characters"),
        ("a.md.gz", "", "a", "larger than the limit of 8,000,000 characters"),
    ],
)
def test_oversized_records_and_documents(capped, name, start, part, message):
    assert message in capped(name, repeated(start, part * (1_000_000 // len(part)), 1000), megabytes=500)


def test_too_many_tags(capped):
    assert "4,000,000 tags" in capped("a.xml.gz", repeated("<a>", "<b/>" * 100_000, 50, "</a>"))


def test_xml_nesting_and_entity_expansion(capped):
    assert "Excessive depth" in capped("a.xml", "<a>" * 5000 + "</a>" * 5000)
    entities = "".join(f'<!ENTITY e{level} "{f"&e{level - 1};" * 10}">' for level in range(1, 12))
    assert "not valid XML" in capped("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e11;</a>')


def test_a_compression_bomb(capped):
    assert "expands to over 2,000 times" in capped("a.bz2", bz2.compress(b"a" * 4_000_000) * 2000)


def test_a_package_that_expands_too_far(capped, document):
    content = bytearray(document("<p/>"))
    size_at = content.rindex(b"PK\x01\x02") + 24
    content[size_at : size_at + 4] = (2**31).to_bytes(4, "little")
    assert "expands past the limit" in capped("a.docx", content)


def test_a_sheet_with_one_far_cell(capped, workbook):
    content = workbook(posts={0: ["text"], 1_000_000: [None] * 16_000 + ["云栈"]})
    assert "a sheet spans 1,000,001 rows and 16,001 columns" in capped("a.xlsx", content)
