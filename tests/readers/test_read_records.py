import gzip
import json
from datetime import date

import pytest

from cimiao.corpus.passages import LONGEST_PASSAGE
from cimiao.corpus.readers import streams
from cimiao.corpus.readers.dates import iso_date
from cimiao.errors import CimiaoError

FIRST, SECOND = "我买了椰云拿铁，很划算。", "他想要云栈都说好。"
TABLE = f"id,date,user,text\n7,2024-03-09,张三,{FIRST}\n8,2024/3/10,李四,{SECOND}\n"
POSTS = [
    {"id": 7, "date": "2024-03-09", "user": {"name": "张三"}, "text": FIRST},
    {"id": 8, "date": "2024年3月10日", "user": {"name": "李四"}, "text": SECOND},
]
LINES = "".join(json.dumps(post) + "\n" for post in POSTS)
EXPECTED = [(FIRST, "7", "2024-03-09"), (SECOND, "8", "2024-03-10")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", TABLE),
        ("a.CSV.gz", gzip.compress(TABLE.encode("gb18030"))),
        ("a.csv", "sep=;\n" + TABLE.replace(",", ";")),
        ("a.csv", "三月的评论,,,\n导出,2024-04-01\n,,,\n" + TABLE.replace("\n", "\n\n")),
        ("a.tsv", TABLE.replace(",", "\t").encode("utf-16")),
        ("a.jsonl", LINES),
        ("a.json", LINES),
        ("a", LINES),
        ("a.json", json.dumps(POSTS, indent=1)),
        ("a.json", json.dumps({"status": 0, "data": {"items": POSTS}})),
        ("a.json", json.dumps({post["id"]: post for post in POSTS})),
    ],
)
@pytest.mark.parametrize("text_field", [None, "text"])
def test_text_id_and_date(read, name, content, text_field):
    assert [(p.text, p.record, p.date) for p in read(name, content, text_field=text_field)] == EXPECTED


def test_workbooks(read, workbook, place):
    rows = [["评论"], [], ["编号", "日期", "内容"], [7, date(2024, 3, 9), FIRST], [8, 45361, SECOND]]
    content = workbook(about=[["made by", "me"]], empty=[], posts=rows)
    for text_field in (None, "内容"):
        passages = read("a.xlsx", content, text_field=text_field)
        assert [(p.text, p.record, p.date) for p in passages] == EXPECTED
        assert place(passages, "云栈") == "sheet posts, row 5, id 8"


def test_citations(read, place):
    assert place(read("a.csv", TABLE), "云栈") == "row 3, id 8"
    assert place(read("a.jsonl", f'"{FIRST}"\n\n"{SECOND}"'), "云栈") == "line 3"
    assert place(read("a.json", json.dumps([FIRST, SECOND])), "云栈") == "record 2"


def test_the_choice_of_fields_is_said_once(texts, caplog):
    poem = {"author": "無名氏", "title": "春山", "paragraphs": ["春山多細雨，野店少行人。", "獨坐看雲起。"]}
    for name in ("a.json", "b.json"):
        assert texts(name, json.dumps([poem])) == ["春山多細雨，野店少行人。\n獨坐看雲起。"]
    (message,) = caplog.messages
    assert message.endswith("a.json: took the text from paragraphs (not author, title); --text-field overrides")


def test_every_field_of_running_text_is_taken_even_if_it_starts_late(texts):
    lines = [{"q": "no Chinese"}] * 600 + [{"q": FIRST, "reply": {"body": SECOND}}]
    assert texts("a.jsonl", "\n".join(map(json.dumps, lines))) == [
        *["no Chinese"] * 100,
        f"{FIRST}\n{SECOND}",
    ]


def test_a_file_with_no_chinese_says_so(texts, caplog):
    assert texts("a.csv", "id,text\n1,hello\n") == []
    assert "no field holds Chinese text" in caplog.text


@pytest.mark.parametrize(("name", "content"), [("a.csv", TABLE), ("a.jsonl", LINES)])
def test_text_field(texts, name, content):
    assert texts(name, content, text_field="User") == ["张三", "李四"]
    with pytest.raises(CimiaoError, match="no field 'body' for --text-field; it has: id, date, user"):
        texts(name, content, text_field="body")


def test_a_table_with_no_extension_is_known_by_its_text_field(texts):
    assert texts("a", TABLE, text_field="text", keep_lines=True) == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", f"1,{FIRST}\n0,{SECOND}\n", [FIRST, SECOND]),
        ("a.csv", f"{FIRST}\n{SECOND}\n", [FIRST, SECOND]),
        ("a.csv", f"text\n{FIRST}\n好,很好\n{SECOND}\n", [FIRST, "好,很好", SECOND]),
        ("a.csv", f'id,text\n1,"{FIRST}\n""好"""\n2,"好"他说\n', [f'{FIRST}\n"好"', "好他说"]),
        ("a.tsv", f'id\ttext\n1\t"{FIRST}\n2\t"好"他说\n3\t{SECOND}\n', [f'"{FIRST}', '"好"他说', SECOND]),
        ("a.jsonl", '{"text": "半个\\ud83d\\r\\n表情"}', ["半个\ufffd\n表情"]),
    ],
)
def test_untidy_records(texts, name, content, expected):
    assert texts(name, content) == expected


def test_keep_lines_keeps_empty_records(texts):
    assert texts("a.csv", f"id,text\n1,\n2,{FIRST}\n", keep_lines=True) == ["", FIRST]


def test_a_long_record_is_one_document(read):
    text = FIRST * (LONGEST_PASSAGE // 10)
    passages = read("a.csv", f"id,text\n7,{text}\n")
    assert [(p.record, p.unfinished) for p in passages] == [("7", True), ("7", False)]
    assert "".join(passage.text for passage in passages) == text


def test_json_values_may_straddle_chunks(read, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK", 5)
    passages = read("a.json", json.dumps([*POSTS, 1234567890, None, True]))
    assert [(p.text, p.record, p.date) for p in passages] == [*EXPECTED, ("1234567890", "3", "")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", f'id,text\n1,"{FIRST}\n2,{SECOND}\n', "row 2 has a quotation mark that is never closed"),
        ("a.jsonl", LINES + "{oops}\n" + LINES, "not valid JSON on line 3"),
        ("a.json", json.dumps(POSTS)[:-1], "not valid JSON: the file ends before its closing"),
        ("a.xlsx", b"PK\x03\x04broken", "a damaged zip archive"),
    ],
)
def test_damaged_records_are_refused(read, name, content, message):
    with pytest.raises(CimiaoError, match=f"{name}: {message}"):
        read(name, content)


@pytest.mark.parametrize(
    "written",
    [
        *["2024-03-09T23:00:00+08:00", "2024.3.9", "2024年3月9日 10:00", "20240309", "1709985600", "1709985600000"],
        *["Sat Mar 09 12:00:00 +0800 2024", "9 March 2024", "March 9, 2024"],
    ],
)
def test_dates(written):
    assert iso_date(written) == "2024-03-09"


def test_partial_and_impossible_dates():
    assert list(map(iso_date, ["2024", "2024年3月", "2024-02-30", "昨天"])) == ["2024", "2024-03", "", ""]


def test_day_and_month_are_never_guessed(read, caplog):
    table = f"date,text\n01/02/2024,{FIRST}\n"
    assert [p.date for p in read("a.csv", f"{table}13/02/2024,{SECOND}")] == ["2024-02-01", "2024-02-13"]
    assert [p.date for p in read("a.csv", table)] == [""]
    assert "row 2: '01/02/2024' is not a clear date" in caplog.text
