import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cimiao.corpus.passages import LONGEST_PASSAGE, Reading
from cimiao.corpus.readers import packing, read_file, streams
from cimiao.errors import CimiaoError

TEXT = "山中有客自遠方來，問道於雲棲先生。\n先生不答，但指庭前柏樹而已。"
PROSE = (
    "小镇东头新开了一家茶馆。老板姓周，从前在省城教书，退休以后闲不住。他把祖屋收拾干净，摆上六张方桌。"
    "招牌是一种叫椰云拿铁的饮料，年轻人都爱喝。老人起初看不惯，后来也跟着尝。到了秋天，门口每天排起长队。"
    "周老板却不肯再添桌子，他说人多了就听不见雨声。镇上的人都笑他傻。"
)


def wrapped(text, width):
    return "\n".join(text[start : start + width] for start in range(0, len(text), width))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "gb18030", "cp950"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(texts, encoding, end):
    assert texts("语料 一/甲.txt", f"{TEXT}\n".replace("\n", end).encode(encoding)) == [TEXT]


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compression_is_told_by_content(texts, module):
    packed = module.compress(TEXT.encode("gb18030"))
    assert texts("a.txt", packed) == [TEXT]
    with pytest.raises(CimiaoError, match=r"b\.gz: the compressed data is damaged or cut short"):
        texts("b.gz", packed[:-9])


def test_encoding_is_settled_after_a_long_ascii_start(texts):
    start = "An English preface.\n" * 20_000
    assert "\n".join(texts("a.txt", (start + TEXT).encode("gb18030"))) == start + TEXT


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (f"{TEXT}約翰‧史密斯～", "cp950"),
        ("1234,2024-01-01,https://example.org/a/long/path,椰云拿铁\n" * 50 + "。", "gbk"),
    ],
)
def test_windows_punctuation_and_sparse_chinese(texts, text, encoding):
    assert texts("a.txt", text.encode(encoding)) == [text]


def test_encoding_option(texts):
    assert texts("a.txt", "云".encode("gbk"), encoding="gbk") == ["云"]
    assert texts("a.txt", "abc".encode("utf-16-le"), encoding="utf-16-le") == ["abc"]


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (TEXT.encode() + b"\xff" + TEXT.encode(), None, "line 2 is not valid utf-8.*--encoding"),
        (TEXT.encode()[:-1], None, "line 2 is not valid utf-8"),
        (TEXT.encode("gb18030"), "utf-8", "line 1 is not valid utf-8"),
        (TEXT.encode(), "gb18030", "is UTF-8, not gb18030"),
        ("이것은 한국어 문장입니다 오늘 날씨가 좋네요".encode("euc_kr"), None, "not clearly UTF-8.*--encoding"),
        ("élan über straße".encode("cp1252"), None, "not clearly UTF-8"),
        (f"{TEXT * 5}€".encode("cp950"), None, "not clearly UTF-8"),
        (b"abc", "base64", "--encoding base64 is not known"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40), None, "not a text file"),
        (b"%PDF-1.4\n1 0 obj", None, "not a text file"),
        (bytes(100), "latin-1", "not a text file"),
    ],
)
def test_undecodable_files_are_refused(texts, content, encoding, message):
    with pytest.raises(CimiaoError, match=rf"a\.txt: {message}"):
        texts("a.txt", content, encoding=encoding)


def test_only_line_feeds_and_returns_end_lines(read, place):
    text = "甲\u2028乙\x0b丙\x0c\x85\u200b丁\x00戊\n己"
    passages = read("a.txt", text)
    assert (passages[0].text, place(passages, "己")) == (text, ":2")


@pytest.mark.parametrize("content", ["", "\n", "甲", "甲\n\n", "\n\n甲 \n乙", wrapped(PROSE, 20), '{"a": "甲"}'])
def test_keep_lines_gives_every_line_as_it_is(texts, content):
    lines = [line for text in texts("a.txt", content, keep_lines=True) for line in text.split("\n")]
    assert lines == content.splitlines()


def test_a_long_line_is_cut_after_punctuation(read):
    line = "椰云拿铁很好喝，真的。" * 60_000
    passages = read("a.txt", f"头\n{line}\n尾")
    assert "".join(p.text + "\n" * (not p.unfinished) for p in passages) == f"头\n{line}\n尾\n"
    assert [(p.line, p.unfinished, p.text[-1]) for p in passages] == [
        (1, False, "头"),
        (2, True, "。"),
        (2, True, "。"),
        (2, False, "尾"),
    ]
    assert max(len(passage.text) for passage in passages) <= LONGEST_PASSAGE


@given(st.lists(st.text("甲。 \n", max_size=30)), st.booleans())
def test_packing_loses_nothing_and_keeps_places(parts, eager):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(packing, "LONGEST_PASSAGE", 16)
        passages = list(packing.pack((packing.Piece(text, f"{at}") for at, text in enumerate(parts)), "a", eager))
    whole, owners = "".join(parts), [at for at, text in enumerate(parts) for _ in text]
    joined = ""
    for passage in passages:
        assert len(passage.text) <= 16
        assert passage.line == joined.count("\n") + 1
        assert all(passage.cite(at, 0) == f"a, {owners[len(joined) + at]}" for at in range(len(passage.text)))
        joined += passage.text + "\n" * (not passage.unfinished)
    assert joined == (whole.removesuffix("\n") + "\n" if whole else "")


def test_characters_and_line_ends_may_straddle_chunks(texts, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK", 7)
    assert texts("a.txt", "\r\n".join([TEXT] * 9)) == ["\n".join([TEXT] * 9)]


@pytest.mark.parametrize("width", [14, 20, 30])
def test_wrapped_prose_is_joined_and_cited_by_line(read, place, width):
    passages = read("a.txt", f"茶馆\n{wrapped(PROSE, width)}\n\n完\n")
    assert passages[0].text.replace("。\n", "。") == f"茶馆\n{PROSE}\n完"
    assert place(passages, "椰云拿铁") == f"line {2 + PROSE.index('椰') // width}"


def test_wrapped_text_without_punctuation_is_joined(texts):
    bare = PROSE.replace("。", "").replace("，", "")
    paragraphs = [bare[:75], bare[10:88], bare[20:100]]
    assert texts("a.txt", "\n".join(wrapped(text, 18) for text in paragraphs)) == ["\n".join(paragraphs)]


@pytest.mark.parametrize(
    "lines",
    [
        ["春山多細雨，野店少行人。獨坐看雲起，不知溪水深"] * 12,
        ["春山多細雨野店少行人獨坐看雲起不知溪水深"] * 12,
        ["春山", "春山多細雨野店少行人獨坐看雲起不知溪水深", "題溪上小亭子", "無名氏"] * 6,
        ["春山多細雨，", "野店少行人。"] * 12,
        ["椰云拿铁", "低温慢萃", "冷泡乌龙", "云栈"] * 12,
        PROSE.replace("。", "。\n").split(),
        PROSE.split("。")[:-1],
    ],
)
def test_verse_lists_and_sentences_stay_apart(texts, lines):
    assert texts("a.txt", "\n".join(lines)) == ["\n".join(lines)]


def test_a_pipe_gives_each_line_as_it_arrives(monkeypatch):
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb") as source, os.fdopen(writer, "wb", buffering=0) as sink:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(source))
        passages = read_file("-", Reading(keep_lines=True))
        for line in ["one", "", "你好"]:
            sink.write(f"{line}\n".encode())
            assert next(passages).text == line


def test_plain_input_imports_no_format_library():
    code = (
        "import sys; from cimiao.corpus import passages, readers;"
        "assert next(readers.read_file('-', passages.Reading())).text == '\\u4f60';"
        "assert not {'chardet', 'lxml', 'python_calamine', 'markdown_it', 'fsspec'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], input="你\n".encode(), check=True)
