"""A workspace steers discovery and segmenting."""

import pytest

import cimiao
from cimiao.review.workspace import Decision, Workspace

LINE = "研究生命起源的中华人民共和国学者"


@pytest.fixture
def decided(tmp_path):
    with Workspace(tmp_path / "w", create=True) as workspace:
        accepted, rejected = ["椰雲", "生命起源"], ["量子点", "中华人民共和国", "学者"]
        workspace.decide([*(Decision(w, "accepted") for w in accepted), *(Decision(w, "rejected") for w in rejected)])
    return tmp_path / "w"


def test_decided_words_are_not_listed_again(decided, frames):
    texts = [*frames("椰云"), *frames("量子点"), *frames("云栈")]
    before = {entry.word for entry in cimiao.discover(texts, min_score=0.05)}
    after = {entry.word for entry in cimiao.discover(texts, min_score=0.05, workspace=decided)}
    assert {"椰云", "量子点", "云栈"} <= before
    assert after & {"椰云", "量子点", "云栈"} == {"云栈"}


def test_a_segmenter_keeps_accepted_words_and_cuts_rejected_ones(decided):
    segmenter = cimiao.Segmenter()
    assert "学者" in segmenter.cut(LINE)
    segmenter.load_workspace(decided)
    assert {"生命起源", "学者", "中华人民共和国"} & set(segmenter.cut(LINE)) == {"生命起源"}


def test_the_commands_take_a_workspace_and_never_write_over_it(decided, command, write, frames):
    write("a.txt", [LINE, *frames("量子点")])
    assert {"生命起源", "学者"} & set(command("segment", "a.txt", "--workspace", "w").stdout.split()) == {"生命起源"}
    listed = command("discover", "a.txt", "--workspace", "w", "--min-score", "0.05").stdout
    assert listed.startswith("word\t")
    assert "\n量子点\t" not in listed
    for name in ("discover", "segment"):
        assert "is also an input" in command(name, "a.txt", "--workspace", "w", "-o", "w").stderr
    assert "typo: no such workspace" in command("segment", "a.txt", "--workspace", "typo").stderr
