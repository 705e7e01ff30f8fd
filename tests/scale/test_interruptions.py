"""Resuming, failing, and what is left behind."""

import errno
import json
import logging
import os
import signal
import sys
import time

import pytest

import cimiao
from cimiao import CimiaoError
from cimiao.cli.terminal import Pace
from cimiao.discovery import folders, rounds
from cimiao.discovery.stores import FolderStore
from cimiao.settings import RESUMING

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")

STALLING = """
    import time
    from cimiao.discovery import rounds
    def propose(job, part, propose=rounds.propose, **options):
        if part.number == 3:
            print("stalled", flush=True)
            time.sleep(600)
        propose(job, part, **options)
    rounds.propose = propose
"""


def interrupt(texts, share, **options):
    def progress(_, done):
        if done >= share:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cimiao.discover(texts, shard_size=1000, workers=1, progress=progress, **options)


@pytest.fixture
def opened(monkeypatch):
    """The numbers of the shards that the two rounds have worked on."""
    numbers, open_shard = [], rounds.open_shard
    monkeypatch.setattr(
        rounds, "open_shard", lambda job, part, *more: numbers.append(part.number) or open_shard(job, part, *more)
    )
    return numbers


@pytest.mark.parametrize("share", [0.01, 0.3, 0.7, 1])
def test_a_run_resumes_and_does_no_shard_twice(corpus, listed, opened, leftovers, share):
    expected, whole = listed(corpus), sorted(opened)
    opened.clear()
    interrupt(corpus, share)
    assert len(leftovers()) == 1
    told = []
    assert listed(corpus, progress=lambda doing, _: told.append(doing)) == expected
    assert sorted(opened) == whole and not leftovers()
    assert (RESUMING in told) == (share > 0.1)


def test_the_time_left_goes_by_this_run_alone():
    reports = [
        ("Reading", 0, 100),
        ("Reading", 1e-12, 105),
        ("Reading", 0.1, 110),
        (RESUMING, 0.6, 111),
        ("", 0.7, 171),
    ]
    pace = Pace()
    assert [pace.time_left(*report) for report in reports] == ["", "", "0:01:30 left", "", "0:03:00 left"]


def test_a_changed_input_is_noticed(corpus, listed, caplog, leftovers):
    caplog.set_level(logging.INFO, "cimiao")
    interrupt(corpus, 0.7)
    path = corpus / "01.txt"
    before = path.stat()
    path.write_bytes(path.read_bytes().replace("芙琳娜".encode(), "缇娜莉".encode()))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    resumed = listed(corpus)
    assert "has changed" in caplog.text and "缇娜莉".encode() in resumed
    assert resumed == listed(corpus) and not leftovers()


@pytest.mark.parametrize("options", [{"min_score": 0.1}, {"known": ["芙琳娜"]}, {"rejected": ["芙琳娜"]}])
def test_counts_made_under_other_options_are_not_used(corpus, listed, opened, options):
    expected, whole = listed(corpus, **options), len(opened)
    interrupt(corpus, 0.8)
    opened.clear()
    assert listed(corpus, **options) == expected and len(opened) == whole


def test_other_strings_start_afresh(modern, listed, leftovers):
    expected = listed(modern(200, 1))
    interrupt(modern(200, 0), 0.7)
    assert listed(modern(200, 1)) == expected and not leftovers()


@pytest.mark.parametrize("workers", [1, 3])
def test_bad_input_leaves_nothing(corpus, write, leftovers, workers):
    write("corpus/05a.jsonl", ['{"text": "你好"}', '{"text": '])
    with pytest.raises(CimiaoError, match=r"05a\.jsonl"):
        cimiao.discover(corpus, shard_size=1000, workers=workers)
    assert not leftovers()


def test_the_same_job_can_run_twice_at_once(corpus, listed, leftovers):
    inner = []
    outer = listed(corpus, progress=lambda _, done: done > 0.3 and not inner and inner.append(listed(corpus)))
    assert inner == [outer] and not leftovers()


def test_folders_that_nobody_came_back_for_are_removed(corpus, listed, cache, leftovers):
    interrupt(corpus, 0.3, phrases=False)
    [old], stranger = leftovers(), cache / "cimiao-notes"
    stranger.mkdir()
    listed(corpus)
    assert old.exists()
    for folder in (old, stranger):
        os.utime(folder, (0, time.time() - (folders.KEPT_DAYS + 1) * 86400))
    listed(corpus)
    assert leftovers() == [stranger]


def test_a_cache_that_cannot_be_written_is_done_without(corpus, listed, cache, write):
    expected = listed(corpus)
    cache.rmdir()
    cache.touch()
    assert listed(corpus) == expected
    with pytest.raises(CimiaoError, match=r"cannot be written.*--work-dir"):
        listed(corpus, work_dir=write("file", "") / "work")


@posix
def test_a_signal_during_a_merge_is_an_interruption(tmp_path):
    handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with FolderStore.opened(tmp_path) as store, pytest.raises(KeyboardInterrupt), store._database(10**8) as base:
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            base.execute("SELECT sum(hash(n)) FROM range(100_000_000_000) numbers(n)")
    finally:
        signal.signal(signal.SIGALRM, handler)


def test_a_task_that_outlives_its_run_stores_nothing(tmp_path):
    with FolderStore.opened(tmp_path) as old:
        pass
    with FolderStore.opened(tmp_path), pytest.raises(CimiaoError, match="--work-dir"):
        old["item"] = {}


@pytest.mark.parametrize("writes", [0, 1, 8, 45, 100])
def test_a_full_disk_is_named_and_leaves_nothing(corpus, leftovers, monkeypatch, writes):
    room = iter(range(writes))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(CimiaoError, match="cannot be written: No space left on device"):
        cimiao.discover(corpus, shard_size=1000)
    assert not leftovers()


@posix
@pytest.mark.parametrize(("command", "source", "limit"), [("discover", "corpus", 20_000), ("segment", "-", 1000)])
def test_a_limit_on_file_size(corpus, start, write, leftovers, command, source, limit):
    """`discover` meets it in DuckDB, and `segment` as it copies the pipe."""
    output = write("out.tsv", "earlier")
    first = f"""
        import resource
        from cimiao.discovery import stores
        stores.COPIES = 10**5
        resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))
    """
    process = start(command, source, "-o", output, "--model", "modern", first=first)
    _, errors = process.communicate((corpus / "01.txt").read_text("utf-8"))
    assert process.returncode == 1 and errors.count("\n") == 1 and "File too large; name another folder" in errors
    assert output.read_text() == "earlier" and not leftovers() and not list(output.parent.glob(".*.part"))


@posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_does_not_wait_for_a_shard_and_the_run_resumes(corpus, start, listed, leftovers, monkeypatch, stop):
    monkeypatch.chdir(corpus.parent)
    expected = listed(corpus)
    process = start("discover", corpus, "-o", "out.tsv", "--workers", 2, first=STALLING)
    assert process.stdout.readline() == "stalled\n"
    process.send_signal(getattr(signal, stop))
    _, errors = process.communicate(timeout=120)
    assert process.returncode and "Traceback" not in errors and not (corpus.parent / "out.tsv").exists()
    told = []
    assert listed(corpus, progress=lambda doing, _: told.append(doing)) == expected
    assert RESUMING in told and not leftovers()


@posix
@pytest.mark.parametrize(("command", "stop"), [("discover", "SIGINT"), ("segment", "SIGINT"), ("discover", "SIGKILL")])
def test_no_copy_of_a_pipe_stays(corpus, start, modern, listed, leftovers, command, stop):
    process = start(command, "-", "--text-field", "text", first=STALLING)
    process.stdin.write("".join(json.dumps({"text": line}) + "\n" for line in modern(300, 0)))
    process.stdin.close()
    assert process.stdout.readline() == "stalled\n" and leftovers()
    process.send_signal(getattr(signal, stop))
    process.wait(timeout=120)
    if stop == "SIGKILL":  # It had no chance to clear up, so the next run does.
        listed(corpus)
    assert not leftovers() and "Traceback" not in process.stderr.read()
