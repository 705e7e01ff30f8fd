"""Faults that other word finders have, each with several strings of its kind, at default settings."""

import numpy as np
import pytest

import cimiao
from cimiao.discovery.numerals import listable

DRINKS = ["椰云拿铁", "桂雾乌龙", "芝芝莓莓", "青提冰茶"]
HORSE = [
    "他骑着{}过了河。",
    "这匹{}跑得真快。",
    "{}一跃三丈。",
    "人人都夸{}神骏。",
    "先生把{}送给朋友。",
    "谁见过{}吃草？",
]


def counts(lines, **options):
    return {found.word: found.count for found in cimiao.discover("\n".join(lines), **options)}


@pytest.fixture
def listed(frames):
    """The list with its counts, less whatever lies wholly in the frames: that is the bundled weights' affair."""
    bare = "".join(frames("|"))

    def listed(lines, **options):
        found = cimiao.discover("\n".join(lines), **options)
        assert not [entry.word for entry in found if entry.word in bare and entry.kind == "phrase"]
        return {entry.word: entry.count for entry in found if entry.word not in bare}

    return listed


@pytest.mark.parametrize(
    "term",
    [
        *DRINKS,
        *("云栈", "岚图", "轻乳茶", "照夜玉狮子", "和府捞面", "七分甜", "洛伦·米娅", "𠮷野饭"),
        *("低温慢萃冷泡乌龙", "石墨烯远红外理疗护膝", "超导磁悬浮无人驾驶观光列车"),
        *("NFC果汁", "5G专网", "维C软糖", "零糖Pro", "β葡聚糖", "双11礼盒"),
    ],
)
def test_a_term_is_listed_whole_and_none_of_its_pieces(frames, listed, term):
    assert listed(frames(term)) == {term: 6}


@pytest.mark.parametrize(
    "terms",
    [
        DRINKS[:2],
        DRINKS,
        ["椰云拿铁", "椰云"],
        ["桂雾乌龙", "桂雾"],
        ["云栈", "智算云栈"],
        ["生椰拿铁", "厚乳拿铁", "酱香拿铁", "椰云拿铁"],
        ["NFC果汁", "HPP果汁", "的卢马"],
    ],
)
def test_terms_that_share_a_text_or_a_piece_keep_their_own_counts(frames, listed, terms):
    assert listed([line for term in terms for line in frames(term)]) == dict.fromkeys(terms, 6)


@pytest.mark.parametrize("term", DRINKS[:2])
@pytest.mark.parametrize("glued", ["的{}", "{}的", "{}了", "和{}", "这款{}", "一杯{}", "新{}"])
def test_a_term_glued_to_a_neighbour_is_counted_without_it(frames, listed, term, glued):
    assert listed(frames(term) + frames(glued.format(term))) == {term: 12}


@pytest.mark.parametrize("string", ["红茶(大杯)", "红茶（大杯）", "红茶/大杯", "红茶 大杯", "红茶☕大杯"])
def test_nothing_is_joined_across_a_symbol(frames, listed, string):
    assert set(listed(frames(string))) <= {"大杯"}


@pytest.mark.parametrize("term", [*DRINKS[:2], "低温慢萃冷泡乌龙", "NFC果汁"])
def test_a_term_at_the_start_of_every_line_or_in_quotes(frames, listed, term):
    assert listed([line[3:] for line in frames(term)]) == {term: 6}
    assert listed(frames(f"“{term}”")) == listed(frames(f"《{term}》")) == {term: 6}


def test_latin_is_never_listed_in_pieces(frames, listed):
    assert listed(frames("latte") + frames("later")) == {}
    assert listed(frames("NFC果汁") + frames("KFC果汁")) == {"NFC果汁": 6, "KFC果汁": 6}


@pytest.mark.parametrize("term", ["椰云拿铁", "低温慢萃冷泡乌龙", "NFC果汁"])
def test_what_is_known_is_not_listed_and_nor_are_its_pieces(frames, listed, term):
    lines = frames("咖啡") + frames(term)
    assert listed(lines) == {term: 6}
    assert listed(lines, known=[term]) == {}


def test_an_empty_list_says_how_much_was_read_and_why(write, tmp_path):
    (tmp_path / "folder").mkdir()
    paths = [write("empty.txt", ""), write("english.txt", ["Nothing but English here."]), tmp_path / "folder"]
    empty, english, folder = (cimiao.discover(path).summary for path in paths)
    assert (empty.characters, empty.files, empty.why_empty) == (0, 1, "there is no text")
    assert (english.characters, english.why_empty) == (26, "the text has no Chinese characters")
    assert (folder.files, folder.why_empty) == (0, "there are no files to read")


@pytest.mark.parametrize("name", ["的卢马", "了空驹", "不归骝", "也速驹"])
def test_a_name_is_not_dropped_for_its_first_character(name):
    found = counts(line.format(name) for line in HORSE)
    assert found[name] == 6
    assert name[1:] not in found


@pytest.mark.parametrize("name", ["十五五", "十六五"])
def test_a_name_made_of_numerals_is_listed_and_numbers_are_not(frames, name):
    found = counts(frames(name) + frames("一百二十") + frames("三月") + frames("2031年"))
    assert found[name] == 6
    assert not [word for word in found if word != name and set(word) & set("一百二十三月2年")]


@pytest.mark.parametrize(
    ("strings", "wanted"),
    [
        ("一百二十 三月 第三 初八 正月 十七八 三分之一 2013年 约5万元 第3届 15公里 3月5 latte a.b@c.org ·米娅", False),
        ("十有二 四百二十有六 十有一月 十来万 三千馀 七八月份", False),
        ("千秋节 九重 万年县 三点水 万有 第五琦", True),
        ("十五五 三顿半 双11 双11礼盒 618大促 5g专网 洛伦·米娅 椰云", True),
    ],
)
def test_numerals_dates_and_addresses_are_told_from_names(strings, wanted):
    words = strings.split()
    assert dict(zip(words, listable(words, np.full(len(words), 9)), strict=True)) == dict.fromkeys(words, wanted)


def test_results_do_not_vary(frames, write, command):
    for folder, ending, names in (("a", "\n", "123"), ("b", "\r\n", "321")):
        for name, term in zip(names, ["椰云拿铁", "NFC果汁", "的卢马"], strict=True):
            write(f"{folder}/{name}.txt", ending.join(frames(term)))
    runs = [
        command("discover", "a", "--workers", 1, env={"PYTHONHASHSEED": "1", "LC_ALL": "C"}),
        command("discover", "b/3.txt", "b/1.txt", "b/2.txt", "--workers", 3, env={"PYTHONHASHSEED": "2"}),
    ]
    first, second = ([line.split("\t")[:4] for line in run.stdout.splitlines()] for run in runs)
    assert first == second
    assert {"椰云拿铁", "NFC果汁", "的卢马"} <= {row[0] for row in first}


@pytest.mark.parametrize(
    "footer", ["转载请注明", " 转载请注明出处", "【来源云帆日报】", "扫码领优惠券", "\n未经授权禁止转载"]
)
def test_a_footer_is_not_listed_and_copies_are_one_witness(frames, footer):
    advert = ["全场星舟耳机今日限时半价，欢迎到店选购。"]
    lines = [line + footer for line in frames("椰云拿铁")]
    found = counts(lines + advert * 50)
    assert found.pop("椰云拿铁") == 6
    assert not [word for word in found if word in footer]
    assert all(count == 1 for word, count in found.items() if word in advert[0])


def test_a_word_across_a_hard_wrap_is_found_and_cited_by_page(frames, write):
    text = "".join(frames("椰云拿铁"))
    wrapped = [text[start : start + 16] + "¶" for start in range(0, len(text), 16)]
    assert "\n".join(wrapped).count("椰云拿铁") < 6
    header = ["# -*- mode: mandoku-view -*-", "#+TITLE: 茶錄", "#+PROPERTY: ID KR9z0001", "<pb:KR9z0001_WYG_001-7a>¶"]
    found = {entry.word: entry for entry in cimiao.discover(write("KR9z0001_001.txt", header + wrapped))}
    assert found["椰云拿铁"].count == 6
    assert "7a" in found["椰云拿铁"].citation


@pytest.mark.parametrize("spellings", [("量子點", "量子点"), ("椰雲拿鐵", "椰云拿铁"), ("NFC果汁", "ｎｆｃ果汁")])
def test_two_scripts_make_one_entry(frames, spellings):
    found = cimiao.discover("\n".join(frames(spellings[0]) + frames(spellings[1])))
    [entry] = [entry for entry in found if entry.word in spellings]
    assert (entry.count, set(entry.spellings)) == (12, set(spellings))
