import io
import json

import pytest

from cimiao.corpus.passages import Reading
from cimiao.corpus.readers import read_segmented
from cimiao.errors import CimiaoError
from cimiao.lexicon.files import read_words

OUTPUT = [["word", "score", "count", "kind"], ["云栈", 0.9, 12, "word"], ["=等号", 0.5, 0, "phrase"]]


@pytest.mark.parametrize(
    ("line", "entry"),
    [
        ("云栈", ("云栈", None)),
        (" 云栈\u3000", ("云栈", None)),
        ("云栈 10", ("云栈", 10)),
        ("云栈 10 NZ", ("云栈", 10)),
        ("云栈 nz", ("云栈", None)),
        ("云栈 0", ("云栈", 0)),
        ("云栈 0 n", ("云栈", 0)),
        ("星舟\t10\tn", ("星舟", 10)),
        ("星舟\tn", ("星舟", None)),
        ("星舟\t0", ("星舟", None)),
        ("星舟\txing zhou\t7", ("星舟", 7)),
        ("iPhone 15\t3", ("iPhone 15", 3)),
        ("云栈 nz 10 v 5", ("云栈", 15)),
        ("云栈 nz 0", ("云栈", None)),
        ("blue moon", ("blue moon", None)),
        ("blue moon 10", ("blue moon", 10)),
        ("blue moon nz", ("blue moon", None)),
        ("Nova Air耳机 5 n", ("Nova Air耳机", 5)),
        ("维生素 C", ("维生素 C", None)),
        ("#话题#", ("#话题#", None)),
        ("985", ("985", None)),
        ("平方 ²", ("平方 ²", None)),
    ],
)
def test_dictionary_lines(write, line, entry):
    assert list(read_words(write("a.txt", f"\ufeff# 注释\r\n\r\n{line}\r\n"))) == [entry]


def test_rime(write):
    body = "# 注释\n云栈\tyun zhan\t10\n星舟\txing zhou\t0\n# no comment\n#号\n"
    entries = [("云栈", 10), ("星舟", None), ("#号", None)]
    assert list(read_words(write("a.txt", f"# Rime\n---\nname: a\nversion: '1'\n...\n{body}"))) == entries
    columns = "name: a\ncolumns:\n  - code # 编码\n  - text\n  - weight\n...\nyz\t云栈\t3\n"
    assert list(read_words(write("a.dict.yaml", columns))) == [("云栈", 3)]


def test_our_own_output(write, workbook):
    def table(delimiter):
        return "".join(delimiter.join(map(str, row)) + "\n" for row in OUTPUT)

    files = {
        "a.tsv": table("\t"),
        "piped": table("\t"),
        "a.csv": "\ufeff" + table(",").replace("=", "'="),
        "saved-again.csv": "新词\n" + table(";").replace("12", "12.0"),
        "a.jsonl": "".join(json.dumps(dict(zip(OUTPUT[0], row, strict=True))) + "\n" for row in OUTPUT[1:]),
        "a.xlsx": workbook(words=OUTPUT),
    }
    for name, content in files.items():
        assert list(read_words(write(name, content))) == [("云栈", 12), ("=等号", None)], name


def test_a_table_with_no_header(write):
    assert list(read_words(write("a.csv", '云栈,nz,"1,200"\n星舟\n'))) == [("云栈", 1200), ("星舟", None)]


@pytest.mark.parametrize("stream", [io.StringIO("\ufeff云栈 3\r\n星舟"), io.BytesIO("云栈 3\n星舟".encode("utf-16"))])
def test_open_files(stream):
    assert list(read_words(stream)) == [("云栈", 3), ("星舟", None)]
    assert not stream.closed


def test_half_an_emoji_in_json_is_replaced(write):
    assert list(read_words(write("a.json", '["云\\ud83d"]'))) == [("云\ufffd", None)]


def test_unreadable_lists_are_named(write, tmp_path):
    with pytest.raises(CimiaoError, match=r"gone\.txt: no such file"):
        list(read_words(tmp_path / "gone.txt"))
    with pytest.raises(CimiaoError, match=r'a\.jsonl: line 2 has no "word"'):
        list(read_words(write("a.jsonl", '{"word": "甲"}\n{"name": "乙"}\n')))


@pytest.mark.parametrize(
    "content",
    [
        "云栈  公司\u30001/2\n\n[ 来\n",
        "云栈/nz 公司/n 1/2/m\n[/w 来/Vg\n",
        "19980101-01-001-001/m  [云栈/nz  公司/n]nt  1/2/m\n19980101-01-001-002/m  [/w  来/v\n",
        "# text\n"
        + "".join(
            f"{index}\t{form}" + "\t_" * 8 + "\n" if index else "\n"
            for index, form in [("1-2", "云栈公司"), (1, "云栈"), (2, "公司"), (3, "1/2"), (0, ""), (1, "["), (2, "来")]
        ),
    ],
)
def test_segmented_text(write, content):
    assert list(read_segmented(write("a.txt", content), Reading())) == [["云栈", "公司", "1/2"], ["[", "来"]]


def test_damaged_conllu_is_refused(write):
    with pytest.raises(CimiaoError, match=r"a\.conllu: line 2 is not CoNLL-U"):
        list(read_segmented(write("a.conllu", "# text\n云栈 公司\n"), Reading()))


@pytest.mark.parametrize(
    "content", ["これはひらがなのことばです\n".encode("cp932") * 5, "云栈数据库公司\n".encode() + b"\xff"]
)
def test_a_word_list_is_not_told_to_use_the_encoding_option(write, content):
    with pytest.raises(CimiaoError, match=r"a\.txt: .*; save it as UTF-8$"):
        list(read_words(write("a.txt", content)))
