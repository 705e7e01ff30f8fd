import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from cimiao import CimiaoError
from cimiao.review.workspace import Decision, Workspace, is_workspace

# Never edit this: it is what release 0.1 wrote, and every later release must open it.
FORMAT_1 = """
    PRAGMA application_id = 1130974569;
    PRAGMA user_version = 1;
    CREATE TABLE decisions (
        key TEXT PRIMARY KEY, word TEXT NOT NULL, status TEXT NOT NULL CHECK (status IN ('accepted', 'rejected')),
        tag TEXT NOT NULL, count INTEGER NOT NULL, corrects TEXT NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE history (
        step INTEGER NOT NULL, key TEXT NOT NULL, word TEXT NOT NULL, status TEXT NOT NULL,
        tag TEXT NOT NULL, count INTEGER NOT NULL, corrects TEXT NOT NULL
    );
    CREATE INDEX steps ON history (step);
    CREATE TABLE revision (number INTEGER NOT NULL);
    INSERT INTO revision VALUES (2);
    INSERT INTO decisions VALUES
        ('韩世忠', '韓世忠', 'accepted', 'person', 310, '韓世'), ('韩世', '韓世', 'rejected', '', 2, ''),
        ('转运使', '轉運使', 'accepted', 'office', 900, '');
    INSERT INTO history VALUES
        (1, '转运使', '轉運使', 'open', '', 0, ''), (2, '韩世忠', '韓世忠', 'open', '', 0, ''),
        (2, '韩世', '韓世', 'open', '', 0, '');
"""


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)
    return path


@pytest.fixture
def workspace(tmp_path):
    with Workspace(tmp_path / "语料 ?#.workspace", create=True) as workspace:
        yield workspace


def test_format_1_still_opens(tmp_path):
    with Workspace(run_sql(tmp_path / "old", FORMAT_1)) as old:
        assert [(row.word, row.count, row.tag) for row in old.accepted()] == [
            ("轉運使", 900, "office"),
            ("韓世忠", 310, "person"),
        ]
        assert [row.word for row in old.rejected()] == ["韓世"]
        assert [row.word for row in old.undo()] == ["韓世忠", "韓世"]
        old.decide([Decision("转运使", "rejected")])
        assert old.decisions() == [Decision("转运使", "rejected")]


def test_one_decision_covers_every_spelling(workspace):
    workspace.decide([Decision("量子點", "accepted", "term", 6)])
    workspace.decide([Decision("量子点", "rejected")])
    assert workspace.decisions() == [Decision("量子点", "rejected")]


def test_undo_walks_back_through_an_earlier_run(workspace):
    steps = [
        [Decision("云栈", "accepted"), Decision("𠮷田屋", "rejected")],
        [Decision("云栈", "accepted", "term", 3)],
        [Decision("云栈", "open"), Decision("星舟", "accepted")],
    ]
    states = []
    for step in steps:
        states.append(workspace.decisions())
        workspace.decide(step)
    with Workspace(workspace.path) as again:
        for state in reversed(states):
            assert again.undo()
            assert workspace.decisions() == state
        assert again.undo() == []


@pytest.mark.parametrize(
    "bad",
    [
        ("", "accepted"),
        ("云\n栈", "accepted"),
        ("\ud800栈", "accepted"),
        ("云" * 201, "accepted"),
        ("云栈", "maybe"),
        ("云栈", "accepted", "verb"),
    ],
)
def test_a_bad_decision_spoils_its_whole_step(workspace, bad):
    with pytest.raises(CimiaoError):
        workspace.decide([Decision("星舟", "accepted"), Decision(*bad)])
    assert workspace.decisions() == []


def test_a_decision_survives_a_kill(tmp_path):
    script = """if True:
        import sys
        from cimiao.review.workspace import Decision, Workspace
        workspace = Workspace(sys.argv[1], create=True)
        for step in range(10**6):
            workspace.decide(Decision(f"w{step}-{n}", "accepted") for n in range(500))
            print(flush=True)
    """
    with subprocess.Popen([sys.executable, "-c", script, tmp_path / "w"], stdout=subprocess.PIPE) as process:
        for _ in range(3):
            process.stdout.readline()
        process.kill()
    with Workspace(tmp_path / "w") as workspace:
        steps, rest = divmod(len(workspace.accepted()), 500)
    assert steps >= 3
    assert rest == 0


def test_files_that_are_not_to_be_used_are_named_and_left_alone(tmp_path, write):
    whole = run_sql(tmp_path / "whole", FORMAT_1).read_bytes()
    cases = {
        "no cimiao workspace": [write("list.txt", ["云栈"]), run_sql(tmp_path / "other", "CREATE TABLE t (x)")],
        "is damaged": [write("cut", whole[:5000]), write("smeared", whole[:4096] + b"\xff" * (len(whole) - 4096))],
        "format 2, and this cimiao reads format 1": [run_sql(write("newer", whole), "PRAGMA user_version = 2")],
    }
    for message, paths in cases.items():
        for path in paths:
            before = path.read_bytes()
            with pytest.raises(CimiaoError, match=f"{path.name}: .*{message}"):
                Workspace(path, create=True)
            assert path.read_bytes() == before
    with pytest.raises(CimiaoError, match="no such workspace"):
        Workspace(tmp_path / "missing")
    assert [is_workspace(tmp_path / name) for name in ("whole", "other", "missing", "")] == [True, False, False, False]
