"""Dask on loopback, and files behind URLs."""

import socket
import subprocess
import sys

import fsspec
import pytest
from distributed import Client, LocalCluster

import cimiao
from cimiao import CimiaoError
from cimiao.discovery import runners
from cimiao.discovery.listing import findings_of
from cimiao.discovery.survey import surveying
from cimiao.settings import RESUMING, Settings


@pytest.fixture
def scheduler(tmp_path):
    import dask

    quiet = {"scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False}, "dashboard_address": None}
    with (
        dask.config.set({"temporary-directory": str(tmp_path / "dask")}),
        LocalCluster(n_workers=0, host="127.0.0.1", silence_logs=50, **quiet) as cluster,
    ):
        yield cluster


@pytest.fixture
def hire(scheduler, tmp_path):
    """Start worker processes, in another folder than the client's, and wait until they have joined."""
    workers = []

    def hire(count):
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
        command += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard", "--no-nanny"]
        command += ["--nthreads", "1", "--local-directory", tmp_path / "dask"]
        workers.extend(
            subprocess.Popen(command, cwd=tmp_path / "temporary", stderr=subprocess.DEVNULL) for _ in range(count)
        )
        with Client(scheduler, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)
        return workers[-count:]

    yield hire
    for worker in workers:
        worker.kill()
        worker.wait()


def rows_from(paths, **options):
    with surveying([], paths, Settings(shard_size=1000, **options)) as survey:
        return list(findings_of(survey))


def test_two_workers_one_of_them_killed(corpus, listed, scheduler, hire, write, monkeypatch, leftovers):
    monkeypatch.chdir(corpus.parent)
    relative, address, workers = corpus.relative_to(corpus.parent), scheduler.scheduler_address, hire(2)

    def progress(_, done):
        if done > 0.2:
            workers[0].kill()

    assert listed(relative, cluster=address, progress=progress) == listed(relative)
    assert workers[0].wait(60) and workers[1].poll() is None

    assert listed(relative, cluster=address, shard_size=10**6) == listed(relative, shard_size=10**6)
    assert rows_from([corpus.as_uri()], cluster=address) == rows_from([corpus.as_uri()])
    trends = [cimiao.compare(corpus / "00.txt", corpus, shard_size=1000, cluster=one) for one in (address, None)]
    assert list(trends[0]) == list(trends[1]) != []

    write("corpus/bad.jsonl", ['{"text": "你好"}', '{"text": '])
    with pytest.raises(CimiaoError, match=r"bad\.jsonl"):
        listed(relative, cluster=address)
    assert not leftovers()


@pytest.mark.parametrize("lost", ["worker", "scheduler"])
def test_a_lost_cluster_is_an_error_and_the_run_resumes(corpus, listed, scheduler, hire, monkeypatch, lost):
    monkeypatch.setattr(runners, "WORKER_PATIENCE", 1)
    expected, [worker], address, told = listed(corpus), hire(1), scheduler.scheduler_address, []

    def progress(_, done):
        if done > 0.2:
            worker.kill() if lost == "worker" else scheduler.close()

    with pytest.raises(CimiaoError, match=f"^{address}: [^\n]*$"):
        listed(corpus, cluster=address, progress=progress)
    assert listed(corpus, progress=lambda doing, _: told.append(doing)) == expected and RESUMING in told


def test_a_local_cluster(corpus, command, leftovers):
    alone, together = (command("discover", corpus, *more) for more in ([], ["--cluster", "local", "--workers", 2]))
    assert (together.stdout, together.stderr) == (alone.stdout, alone.stderr) and "芙琳娜" in alone.stdout
    assert not leftovers()


def test_an_unreachable_scheduler(corpus, monkeypatch, leftovers):
    monkeypatch.setattr(runners, "PATIENCE", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(CimiaoError, match=f"{address}: no Dask scheduler answers"):
            cimiao.discover(corpus, cluster=address)
    assert not leftovers()


def test_without_dask(corpus, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(CimiaoError, match=r"cimiao\[cluster\]"):
        cimiao.discover(corpus, cluster="local")


def test_urls_are_read_as_files_are(corpus):
    memory, expected = fsspec.filesystem("memory"), [row[:7] for row in rows_from([corpus])]
    memory.put(str(corpus), "/scale", recursive=True)
    try:
        for url in (corpus.as_uri(), "memory://scale"):
            rows = rows_from([url])
            assert [row[:7] for row in rows] == expected and rows[0].citation.startswith(url)
    finally:
        memory.rm("/scale", recursive=True)
