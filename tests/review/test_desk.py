import pytest

from cimiao import CimiaoError
from cimiao.review import desk as desks
from cimiao.review.desk import Desk, open_desk
from cimiao.review.sheet import Query, Row
from cimiao.review.workspace import Decision, Workspace
from cimiao.settings import Settings


def words(desk, **query):
    return [row.word for row in desk.page(Query(**query)).rows]


def test_search_filters_and_orders(desk):
    desk.decide(["田屋"], "rejected")
    desk.decide(["云拿铁"], "accepted", "term")
    assert words(desk, search=" 量子点 ") == ["量子點"]
    assert words(desk, search="ｎｆｃ") == words(desk, kind="phrase") == ["NFC果汁"]
    assert words(desk, search="雲拿鐵") == ["云拿铁", "椰云拿铁"]
    assert words(desk, min_score=0.9, sort="score") == ["椰云拿铁", "量子點", "田屋"]
    assert words(desk, min_count=6, sort="count", reverse=True) == ["NFC果汁", "椰云拿铁", "量子點"]
    assert words(desk, min_length=3, max_length=4, min_score=0.6, sort="length") == ["椰云拿铁", "量子點", "云拿铁"]
    assert words(desk, sort="status", reverse=True)[:2] == ["田屋", "云拿铁"]
    assert words(desk, status="accepted") == words(desk, tag="term") == ["云拿铁"]


def test_paging_skips_nothing_while_words_are_decided(desk):
    query, seen = Query(status="open"), []
    while page := desk.page(query, len(seen)).rows:
        seen += page
        desk.decide([row.word for row in page], "rejected")
    assert len({row.word for row in seen}) == len(desk.inquiry.found)


def test_bulk_spares_earlier_decisions_and_is_one_step(desk):
    desk.decide(["填1"], "accepted")
    assert desk.decide_all(Query(search="填"), "rejected").totals == {"open": 5, "accepted": 1, "rejected": 249}
    assert desk.decide_all(Query(status="accepted"), "rejected").count == 0
    assert desk.undo().totals == {"open": 254, "accepted": 1, "rejected": 0}


def test_a_correction_is_one_step_and_keeps_the_tag(desk):
    desk.decide(["田屋"], "accepted", "place")
    desk.correct("田屋", "𠮷田屋")
    assert desk.workspace.decisions() == [
        Decision("田屋", "rejected", "", 2),
        Decision("𠮷田屋", "accepted", "place", 2, "田屋"),
    ]
    assert desk.page(Query(kind="own")).rows == [Row("𠮷田屋", None, 2, "own", "accepted", "place")]
    assert desk.detail("田屋").row.status == "rejected"
    desk.undo()
    assert words(desk, search="田屋", status="accepted") == words(desk, search="田屋") == ["田屋"]


def test_evidence_and_lines(desk):
    detail = desk.detail("量子点")
    assert (detail.row.word, detail.spread) == ("量子點", [0, 6, 6, 0, 0, 0])
    assert detail.evidence.spellings == [("量子點", 6), ("量子点", 6)]
    assert [rival.word for rival in detail.evidence.shorter if rival.known] == ["量子"]
    assert "椰云拿铁" in [rival.word for rival in desk.detail("云拿铁").evidence.longer]
    assert [line.left for line in desk.lines("量子点", left="了").lines] == ["我买了"] * 2
    assert [line.citation[-7:] for line in desk.lines("量子点", "text", 4, bar=2).lines] == ["3.txt:5", "3.txt:6"]


def test_the_cut_follows_each_decision(desk):
    text = "研究生命起源的学者"
    assert desk.cut(text).before == desk.cut(text).after
    desk.decide(["生命起源"], "accepted")
    before, after = desk.cut(text)
    assert ("生命起源" in before, "生命起源" in after, "".join(after)) == (False, True, text)
    with pytest.raises(CimiaoError, match="20,000 characters"):
        desk.cut("云" * 20_001)


def test_two_desks_on_one_workspace_see_each_other(desk):
    with Workspace(desk.workspace.path) as workspace:
        other = Desk(desk.inquiry, workspace, "modern")
        for one, word in ((desk, "田屋"), (other, "量子点"), (desk, "云拿铁")):
            change = one.decide([word], "accepted")
        assert change.totals["accepted"] == other.sheet.totals()["accepted"] == 3


def test_decisions_outlast_their_corpus(desk, frames):
    desk.decide(["量子點", "田屋"], "accepted", "term")
    later = open_desk(frames("量子点"), [], Settings(min_score=0.05), desk.workspace)
    rows = later.page(Query(status="accepted")).rows
    assert [(row.word, row.kind, row.tag) for row in rows] == [("量子点", "word", "term"), ("田屋", "own", "term")]
    assert later.detail("田屋").evidence.occurrences == 0


def test_a_corpus_that_is_empty_or_too_large_is_refused(desk, write, monkeypatch):
    with pytest.raises(CimiaoError, match=r"none\.txt: empty"):
        open_desk([], [write("none.txt", "")], Settings(), desk.workspace)
    path = write("a.txt", "云栈" * 10)
    for limit, message in (("MOST_CHARACTERS", "21 characters, and review holds at most 20"), ("MOST_BYTES", "MB")):
        monkeypatch.setattr(desks, limit, 20)
        with pytest.raises(CimiaoError, match=message):
            open_desk([], [path], Settings(), desk.workspace)


def test_a_text_with_no_new_words_can_still_be_searched(desk):
    plain = open_desk(["Hello there."], [], Settings(), desk.workspace)
    assert plain.page(Query()).total == 0
    assert plain.decide(["hello"], "accepted").rows == [Row("hello", None, 1, "own", "accepted")]
    assert plain.detail("hello").evidence.spellings == [("Hello", 1)]
