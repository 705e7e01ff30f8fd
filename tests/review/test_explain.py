import pytest

import cimiao
from cimiao.review.workspace import Decision, Workspace


@pytest.fixture(scope="module")
def texts(frames):
    return [*frames("椰云拿铁"), *frames("咖啡"), *frames("量子點"), "中华人民共和国有一百二十人。"]


@pytest.mark.parametrize(
    ("word", "options", "reason", "said"),
    [
        ("量子點", {"min_score": 0.05}, "listed", "is listed: a word with score"),
        ("量子\U000e0100点", {"min_score": 0.05}, "listed", "is listed"),
        ("星舟", {}, "absent", "does not occur"),
        ("咖啡", {}, "dictionary", "has it as 咖啡 (frequency"),
        ("量子点", {"known": ["量子點"]}, "known", "the words that you gave"),
        ("量子点", {"rejected": ["量子點"]}, "rejected", "rejected"),
        ("一百二十", {}, "unlistable", "numerals"),
        ("椰", {}, "unlistable", "single characters"),
        ("华人民共", {}, "taken", "the longer word 中华人民共和国"),
        ("椰云", {"min_score": 0.05}, "fragment", "its uses are in 椰云拿铁"),
        ("啡很", {}, "unlikely", "咖啡 | 很"),
        ("量子点", {"min_score": 0.05, "min_count": 7}, "count", ", and --min-count is 7"),
    ],
)
def test_each_reason(texts, word, options, reason, said):
    explanation = cimiao.explain(word, texts, **options)
    assert explanation.reason == reason
    assert said in explanation.verdict


def test_it_agrees_with_discover(texts):
    for entry in cimiao.discover(texts, min_score=0.01)[:4]:
        assert cimiao.explain(entry.word, texts, min_score=0.01).entry == entry
    found = cimiao.discover(texts, min_score=0.01, phrases=False)
    last = found[-1]
    missed = cimiao.explain(last.word, texts, min_score=last.score + 0.001, phrases=False)
    assert f"as a word it scores {last.score:g}, and needs" in missed.verdict
    assert cimiao.explain(last.word, texts, min_score=0.01, top=1, phrases=False).reason == "top"


def test_the_file_or_workspace_that_knows_a_word_is_named(texts, tmp_path, write):
    with Workspace(tmp_path / "w", create=True) as workspace:
        workspace.decide([Decision("量子点", "rejected"), Decision("椰云拿铁", "accepted")])
    reasons = [cimiao.explain(word, texts, workspace=workspace.path).reason for word in ("量子點", "椰云拿铁")]
    assert reasons == ["rejected", "accepted"]
    known = [write("甲.txt", ["星舟"]), write("乙.txt", ["量子点 5 n"])]
    assert cimiao.explain("量子點", texts, known=known).verdict.endswith("乙.txt.")


def test_evidence_is_gathered_from_every_shard(tmp_path):
    lines = [f"第{number}天，他买了{'椰云拿铁' if number % 100 == 0 else '咖啡'}。" for number in range(400)]
    explanation = cimiao.explain("椰云拿铁", lines, shard_size=1000, work_dir=tmp_path)
    assert {line.citation for line in explanation.lines} == {f"text {n}:1" for n in (1, 101, 201, 301)}
    assert explanation.evidence.left == [("了", 4)]


def test_nothing_to_explain(write):
    assert cimiao.explain("云栈", write("empty.txt", "")).reason == "absent"
    for word in (" ", "云\n栈", "云" * 201):
        with pytest.raises(cimiao.CimiaoError):
            cimiao.explain(word, ["云栈"])


def test_the_command(command, write, texts):
    write("a.txt", texts)
    said = command("explain", "华人民共", "a.txt").stdout
    assert said.startswith("华人民共 is not listed: it is part of the longer word 中华人民共和国")
    assert "中【华人民共】和国有一百二十人。" in said
    assert said.rstrip().endswith("a.txt:19")
    assert all(name in said for name in ("Chance of a cut", "Before it", "After it", "Longer rivals"))
