"""The tables and the chart of docs/speed.md: python -m benchmarks.speed SHARED_FOLDER

Rivals take turns, and each keeps its best time. The texts are from raw/unseen, which nothing was trained on.
"""

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import rjieba
from matplotlib.figure import Figure

import cimiao
from benchmarks.reporting import DOCS, show, whole_corpus

CIMIAO = (sys.executable, "-m", "cimiao")
SMOOTHNLP = """
import sys
from smoothnlp.algorithm.phrase import extract_phrase
words = extract_phrase(open(sys.argv[1], encoding="utf-8").read().split("\\n"), top_k=100_000, max_n=5)
open(sys.argv[2], "w", encoding="utf-8").write("\\n".join(words))
"""
RJIEBA = """
import sys, rjieba
with open(sys.argv[1], encoding="utf-8") as lines, open(sys.argv[2], "w", encoding="utf-8") as out:
    out.writelines(" ".join(rjieba.cut(line)) for line in lines)
"""
# A child counts its parent's memory as its own, so a small process stands between.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
"""


def race(*jobs: Callable[[], object], turns: int = 5) -> list[float]:
    best = [float("inf")] * len(jobs)
    for _ in range(turns):
        for number, job in enumerate(jobs):
            gc.collect()
            start = time.perf_counter()
            result = job()
            best[number] = min(best[number], time.perf_counter() - start)
            del result
    return best


def measure(*command: object, **env: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole process."""
    printed = subprocess.check_output([sys.executable, "-c", MEASURE, *map(str, command)], env=os.environ | env)
    seconds, megabytes = map(float, printed.split())
    return seconds, megabytes


def race_commands(*commands: tuple[object, ...], turns: int) -> list[tuple[float, float]]:
    return [
        min(runs) for runs in zip(*([measure(*command) for command in commands] for _ in range(turns)), strict=True)
    ]


def each(function: Callable[[str], object], texts: list[str]) -> list[object]:
    return [function(text) for text in texts]


def call_rows(unseen: Path) -> Iterator[list[object]]:
    for model, name in (("modern", "news_2026"), ("modern", "reviews_hotel"), ("classical", "taipingguangji")):
        text = (unseen / f"{name}.txt").read_text("utf-8")
        one, two = cimiao.Segmenter(model), cimiao.Segmenter(model, workers=2)
        shapes = {
            "lines": text.split("\n"),
            "10 characters": [text[at : at + 10] for at in range(0, 500_000, 10)],
            "one string": [text],
        }
        for shape, texts in shapes.items():
            jobs = (partial(each, rjieba.cut), one.boundaries, one.cut_many, two.cut_many, partial(each, one.cut))
            peer, *ours = race(*(partial(job, texts) for job in jobs))
            yield [f"{name}, {shape}", sum(map(len, texts)) / peer / 1e6, *(peer / seconds for seconds in ours)]


def command_rows(shared: Path, scratch: Path) -> Iterator[list[object]]:
    line, big, out = scratch / "line.txt", scratch / "big.txt", scratch / "out.tsv"
    line.write_text("我们明天在图书馆门口见面。\n", "utf-8")
    mixture = b"".join(path.read_bytes() for path in sorted((shared / "data/raw/modern").glob("*.txt")))
    big.write_bytes((mixture * 2)[: (mixture * 2).index(b"\n", 50_000_000) + 1])
    smoothnlp = (sys.executable, "-c", SMOOTHNLP, scratch / "songshi.txt", out)
    races = {
        ("`discover`, the History of Song", "SmoothNLP", 3): (
            (*CIMIAO, "discover", scratch / "songshi.txt", "-o", out),
            smoothnlp,
        ),
        ("`segment`, one line", "`python -m jieba`", 9): (
            (*CIMIAO, "segment", line),
            (sys.executable, "-m", "jieba", line),
        ),
        ("`segment --no-adapt`, 50 MB", "a script round rjieba", 3): (
            (*CIMIAO, "segment", "--no-adapt", big, "-o", out),
            (sys.executable, "-c", RJIEBA, big, out),
        ),
    }
    for (job, peer, turns), commands in races.items():
        (ours, our_memory), (theirs, their_memory) = race_commands(*commands, turns=turns)
        yield [
            job,
            peer,
            f"{ours:.2f} s, {our_memory:,.0f} MB",
            f"{theirs:.2f} s, {their_memory:,.0f} MB",
            theirs / ours,
        ]


def other_rows(shared: Path, scratch: Path) -> Iterator[list[object]]:
    news, words = shared / "data/raw/unseen/news_2026.txt", shared / "data/lexicons/jieba_dict_big.txt"
    lines, segmenter = news.read_text("utf-8").split("\n"), cimiao.Segmenter()
    (scratch / "small").mkdir()
    for number, line in enumerate(lines[:10_000]):
        (scratch / "small" / f"{number}.txt").write_text(line, "utf-8")
    found, loaded = cimiao.discover(scratch / "songshi.txt"), cimiao.Segmenter()
    loaded.load_userdict(words)
    calls = {
        "`add_word`, then `cut` a line, 10,000 times": lambda: [
            (segmenter.add_word(line[:4]), segmenter.cut(line)) for line in lines[:10_000]
        ],
        "`load_userdict`, 584,000 words": lambda: cimiao.Segmenter().load_userdict(words),
        "`cut_many` with those words, the news": lambda: loaded.cut_many(lines),
        "`tokenize`, each line of the news": lambda: each(cimiao.tokenize, lines),
        "`cut_for_search`, each line of the news": lambda: each(cimiao.cut_for_search, lines),
        "`discover`, one paragraph": lambda: cimiao.discover(max(lines[:50], key=len)),
    }
    for suffix in ("tsv", "csv", "jsonl", "xlsx"):
        calls[f"`save`, {len(found):,} entries as {suffix}"] = partial(found.save, scratch / f"out.{suffix}")
    for job, call in calls.items():
        yield [job, f"{race(call, turns=2)[0]:.3f}", ""]
    commands = {
        "`discover`, the news": ("discover", news),
        "`discover`, 10,000 small files": ("discover", scratch / "small"),
        "`discover`, all Song ci": ("discover", scratch / "song_ci.txt"),
        "`discover --method aplstm`, all Song ci": ("discover", scratch / "song_ci.txt", "--method", "aplstm"),
        "`discover --method xmseg`, the news": ("discover", news, "--method", "xmseg"),
        "`segment`, the news": ("segment", news),
        "`segment --method xmseg`, the news": ("segment", news, "--method", "xmseg"),
        "`train`, January 1998": (
            "train",
            shared / "data/train/modern/peoples_daily_199801.txt",
            "-o",
            scratch / "model",
        ),
        "`--help`": ("--help",),
    }
    for job, command in commands.items():
        [(seconds, megabytes)] = race_commands((*CIMIAO, *command), turns=2)
        yield [job, f"{seconds:.2f}", round(megabytes)]
    seconds, megabytes = measure(
        *CIMIAO, "discover", DOCS.parent / "examples/cafe.txt", NUMBA_CACHE_DIR=str(scratch / "cache")
    )
    yield ["The first `discover` after installing, which compiles", f"{seconds:.2f}", round(megabytes)]


def chart(ratios: dict[str, float]) -> None:
    figure = Figure(figsize=(7.5, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.bar_label(axes.barh(list(ratios), list(ratios.values()), color="#2a7040"), fmt="%.1f×", padding=3)
    axes.axvline(1, color="#555", linestyle="--", linewidth=1)
    axes.invert_yaxis()
    axes.set_xlabel("Times the peer's speed")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "speed.png", dpi=110)


def main(shared: Path) -> None:
    calls = ["`boundaries`", "`cut_many`", "`cut_many`, two threads", "`cut`, one by one"]
    call_table = list(call_rows(shared / "data/raw/unseen"))
    show("Calls, as times the speed of `rjieba.cut`", ["Text", "rjieba, M characters/s", *calls], call_table)
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name in ("song_ci", "songshi"):
            (scratch / f"{name}.txt").write_bytes(b"".join(map(Path.read_bytes, whole_corpus(shared, name))))
        command_table = list(command_rows(shared, scratch))
        show("Whole processes", ["Job", "Peer", "cimiao", "The peer", "Times its speed"], command_table)
        show("The rest", ["Job", "Seconds", "Peak MB"], other_rows(shared, scratch))
    ratios = {f"{call} (rjieba)": ratio for call, ratio in zip(calls, call_table[0][2:], strict=True)}
    ratios |= {f"{row[0]} ({row[1].split()[-1]})": row[-1] for row in command_table}
    chart({label.replace("`", ""): ratio for label, ratio in ratios.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
