import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cimiao
from cimiao import CimiaoError

NAMES = ["沈清漪", "顾长渊"]
PATTERNS = [
    "{}说今天不去了。",
    "我们都在等{}。",
    "这是{}的书。",
    "老师问{}为什么迟到。",
    "记者采访了{}，",
    "他把信交给{}。",
    "{}和同学去了北京。",
    "没有人认识{}。",
]


def story(name):
    return [pattern.format(name) for pattern in PATTERNS]


def by_word(found):
    return {entry.word: entry for entry in found}


def test_an_entry_carries_its_evidence(write):
    first = write("甲.txt", ["开头。", "", *story("顾长渊")[:5]])
    second = write("乙.txt", story("顧長淵")[5:])
    entry = by_word(cimiao.discover([first, second]))["顾长渊"]
    assert (entry.count, entry.kind, entry.documents, entry.spellings) == (8, "word", 2, ("顾长渊", "顧長淵"))
    name, line = entry.citation.rsplit(":", 1)
    assert entry.example == {str(first): first, str(second): second}[name].read_text().split("\n")[int(line) - 1]
    assert entry.score > 0.8


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from(PATTERNS), st.integers(0, 2)), max_size=30))
def test_counts_equal_a_brute_force_count(uses):
    documents = [story(NAMES[0]), story(NAMES[1]), []]
    for number, (name, pattern, document) in enumerate(uses):
        documents[document].append(f"{number}、{pattern.format(name)}")
    texts = ["\n".join(lines) for lines in documents]
    found = by_word(cimiao.discover(texts, model="modern", phrases=False))
    for name in NAMES:
        assert found[name].count == sum(text.count(name) for text in texts)
        assert found[name].documents == sum(name in text for text in texts)


def test_a_word_is_spelt_as_in_the_corpus():
    lines = [
        "乾德元年，以沈義倫為樞密副使。",
        "乾德二年春正月，大雨雪。",
        "乾德初，遷右諫議大夫。",
        "改元乾德，大赦天下。",
    ]
    found = cimiao.discover(lines, default_dictionary=False)
    assert by_word(found)["乾德"].count == 4
    assert found.summary.models == ("classical",)


def test_invisible_characters_do_not_hide_a_word():
    lines = story("沈清漪")[:4] + story("沈\u200b清\u00ad漪")[4:]
    entry = by_word(cimiao.discover(lines))["沈清漪"]
    assert (entry.count, entry.spellings) == (8, ("沈清漪",))


def test_the_list_is_ranked_and_can_be_cut_short():
    lines = story("沈清漪") + story("顾长渊")[:3]
    everything = cimiao.discover(lines, min_score=0)
    assert [entry.score for entry in everything] == sorted((entry.score for entry in everything), reverse=True)
    assert list(cimiao.discover(lines, min_score=0, top=1)) == [everything[0]]
    assert [entry.word for entry in cimiao.discover(lines, min_count=4)] == ["沈清漪"]


def test_known_words_in_either_script_are_left_out(write):
    lines = story("沈清漪") + story("顾长渊")
    for known in (["顧長淵"], write("known.txt", ["顧長淵 3 nr"])):
        assert set(by_word(cimiao.discover(lines, known=known))) & set(NAMES) == {"沈清漪"}
    assert "老师" not in by_word(cimiao.discover(lines))
    assert "老师" in by_word(cimiao.discover(lines, default_dictionary=False))


def test_a_million_of_one_character():
    found = cimiao.discover("囧" * 1_000_000)
    assert found.summary.characters >= 1_000_000
    assert len(found) < 5


@settings(max_examples=25)
@given(st.lists(st.text(st.characters() | st.sampled_from("沈清漪说了，\n\r\u200b\ud800"), max_size=40), max_size=4))
def test_any_text_gives_entries_that_it_holds(texts):
    assert all(
        entry.spellings[0] == entry.word and 0 < entry.score <= 1 for entry in cimiao.discover(texts, min_score=0.01)
    )


def test_a_file_name_as_a_string_is_not_taken_for_text(write):
    with pytest.raises(CimiaoError, match=r"pass pathlib\.Path"):
        cimiao.discover(str(write("a.txt", story("沈清漪"))))


@pytest.mark.parametrize("options", [{"min_score": 2}, {"top": 0}, {"workers": 0}, {"method": "hmm"}])
def test_bad_options_are_named(options):
    with pytest.raises(CimiaoError, match=next(iter(options))):
        cimiao.discover("你好", **options)
