import random
import subprocess
import sys
import textwrap

import pytest

import cimiao
from cimiao.corpus.readers import packing

PLACES = "北京 上海 学校 公司 医院 车站 公园 商场 图书馆 办公室".split()
TIMES = "今天 昨天 上午 晚上 周末 去年 最近 刚才".split()
DEEDS = "参加了会议 发表了讲话 买了很多东西 接受了采访 介绍了情况 等了很久 遇到了朋友 完成了工作".split()
WAYS = "在 去 来到 也在 已经到 回到 曾经在 走进 又去 还在".split()
NAMES = ["芙琳娜", "欧阳岚", "赵梓萱", "趙梓萱", "陈昊霖", "陳昊霖", "卡维洛"]
OFFICERS = "王彥昇 李處耘 趙彥徽 張令鐸 韓重贇 羅彥瓌".split()
ACTS = "帝嘉之，賜錢百萬 上怒，詔削其官 既至，賊皆遁去 未幾卒，贈侍中 乃引兵而還 固辭不拜，許之".split()


def modern_lines(count, seed, names=NAMES):
    """No two are alike, so none is a repost. The names are quoted, so that no count hangs on a model's doubts."""
    pick = random.Random(seed).choice
    return [
        f"{seed}-{n}：{pick(TIMES)}，“{pick(names)}”{pick(WAYS)}{pick(PLACES)}{pick(DEEDS)}，也{pick(DEEDS)}。"
        for n in range(count)
    ]


def classical_lines(count, seed):
    pick = random.Random(seed).choice
    return [f"{seed}-{n}：以{pick(OFFICERS)}為節度使，{pick(ACTS)}。{pick(ACTS)}。" for n in range(count)]


@pytest.fixture(scope="session")
def modern():
    return modern_lines


@pytest.fixture(scope="session")
def classical():
    return classical_lines


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """The default work folder's parent. Temporary files go beside it."""
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / ".cache" / name)
    return tmp_path / ".cache" / "cimiao"


@pytest.fixture
def leftovers(tmp_path, cache):
    return lambda: sorted([*cache.glob("*"), *(tmp_path / "temporary").glob("*")])


@pytest.fixture
def short_passages(monkeypatch):
    """So that a small file spans shards."""
    monkeypatch.setattr(packing, "LONGEST_PASSAGE", 1000)


@pytest.fixture
def corpus(write, tmp_path):
    """Twelve files, each of which fills a shard of 1,000 characters. Every third is classical."""
    for number in range(12):
        write(f"corpus/{number:02}.txt", (modern_lines if number % 3 else classical_lines)(50, number))
    return tmp_path / "corpus"


@pytest.fixture
def listed(tmp_path):
    """The bytes of the list that `discover` makes, by default from small shards."""

    def listed(texts, **options):
        found = cimiao.discover(texts, **{"shard_size": 1000} | options)
        assert len(found) > 3
        found.save(tmp_path / "listed.tsv")
        return (tmp_path / "listed.tsv").read_bytes()

    return listed


@pytest.fixture
def start(tmp_path):
    """Start the command with small shards, after some code of the test's own."""
    started = []

    def start(*arguments, first=""):
        script = (
            "import functools\nfrom cimiao.cli import main, options\n"
            "options.settings_of = functools.partial(options.settings_of, shard_size=1000)\n"
            f"{textwrap.dedent(first)}\nmain()"
        )
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-c", script, *map(str, arguments)]
        started.append(subprocess.Popen(command, cwd=tmp_path, encoding="utf-8", **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
