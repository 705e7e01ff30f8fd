"""Time and peak memory of whole commands from 15 MB to 1 GB, and what sharding costs in accuracy.

Usage: python -m benchmarks.scale SHARED_FOLDER [LARGEST_MB]

It needs a Unix, and 5 GB of room in the temporary folder.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import cimiao

SHARDS = 8
PLANTED, USES = 200, 20


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*arguments: object) -> Cost:
    """A child's peak is never below its parent's, so this process stays small until all are measured."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "cimiao", *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"cimiao {arguments[0]} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak / 1e6)


def generated(data: Path, path: Path, size: int) -> list[str]:
    from benchmarks.generated_text import write_text

    return write_text(sorted((data / "raw" / "modern").glob("*.txt")), path, size, PLANTED, USES)


def counts_in(path: Path) -> Iterator[tuple[str, int]]:
    with path.open(encoding="utf-8") as lines:
        next(lines)
        for line in lines:
            word, _, count, _ = line.split("\t", 3)
            yield word, int(count)


def size_of(paths: list[Path]) -> float:
    return sum(file.stat().st_size for path in paths for file in (path.iterdir() if path.is_dir() else [path])) / 1e6


def discover_row(name: str, paths: list[Path], output: Path, planted: list[str]) -> str:
    cost, size, wanted = (
        measure("discover", *paths, "-o", output, "--work-dir", output.parent),
        size_of(paths),
        {*planted},
    )
    counts = [count for word, count in counts_in(output) if word in wanted]
    found = f"{len(counts)} of {len(planted)} ({counts.count(USES)})" if planted else ""
    times = f"{cost.seconds:.1f} | {1000 * cost.seconds / size:.0f} | {1000 * cost.cpu_seconds / size:.0f}"
    return (
        f"| {name} | {size:,.0f} | {times} | {cost.megabytes:,.0f} | {sum(1 for _ in counts_in(output)):,} | {found} |"
    )


def discover_table(data: Path, song: Path, folder: Path, largest: int) -> Iterator[str]:
    yield f"| Corpus | MB | Seconds | ms per MB | CPU ms per MB | Peak MB | Listed | Planted found (count is {USES}) |"
    yield "|---|--:|--:|--:|--:|--:|--:|--:|"
    output, text = folder / "words.tsv", folder / "generated.txt"
    yield discover_row("History of Song", [song], output, [])
    yield discover_row("Classical and modern", [data / "raw" / "classical", data / "raw" / "modern"], output, [])
    for megabytes in (size for size in (15, 100, 1000) if size <= largest):
        with ProcessPoolExecutor(1) as pool:
            planted = pool.submit(generated, data, text, megabytes * 10**6).result()
        yield discover_row("Generated, one file", [text], output, planted)


def memory_table(data: Path, folder: Path) -> Iterator[str]:
    yield "| Command | `--memory 2GB`: seconds | Peak MB | `--memory 500MB`: seconds | Peak MB |\n|---|--:|--:|--:|--:|"
    paths = data / "raw" / "modern", data / "raw" / "classical"
    for command in ("discover", "compare", "segment"):
        options = "-o", folder / "output.tsv", "--work-dir", folder, "--memory"
        costs = (measure(command, *paths, *options, memory) for memory in ("2GB", "500MB"))
        yield f"| `{command}` | " + " | ".join(f"{cost.seconds:.1f} | {cost.megabytes:,.0f}" for cost in costs) + " |"


def sharding_table(shared: Path, song: Path, folder: Path) -> Iterator[str]:
    sys.path.insert(0, str(shared / "tools"))
    import score

    from cimiao.discovery.listing import findings_of
    from cimiao.discovery.survey import surveying
    from cimiao.settings import SHARD_SIZE, Settings

    gold, text = score.read(shared / "data" / "dev" / "classical" / "songshi.model.txt"), song.read_text("utf-8")
    edges = [0, *(text.index("\n", len(text) * part // SHARDS - 1) + 1 for part in range(1, SHARDS + 1))]
    files = [folder / f"song-{part}.txt" for part in range(SHARDS)]
    for file, start, end in zip(files, edges, edges[1:], strict=False):
        file.write_text(text[start:end], "utf-8")
    yield "| Shards | Precision | Recall | F1 |\n|--:|--:|--:|--:|"
    for shard_size in (SHARD_SIZE, len(text) // SHARDS * 99 // 100):
        with surveying([], files, Settings(shard_size=shard_size, work_dir=folder)) as survey:
            rates = score.score_words(gold, findings_of(survey).columns["word"].tolist(), sample=True)
        yield f"| {len(survey.parts)} | {rates['precision']:.1f} | {rates['recall']:.1f} | {rates['f1']:.1f} |"


def main(shared: Path, largest: int = 1000) -> None:
    data = shared / "data"
    with TemporaryDirectory() as name:
        folder, song = Path(name), Path(name) / "song.txt"
        song.write_bytes(
            b"".join((data / "raw" / part / "songshi.txt").read_bytes() for part in ("classical", "unseen"))
        )
        measure("compare", song, song, "-o", folder / "warm.tsv", "--memory", "500MB")  # Compiles.
        print(f"cimiao {cimiao.__version__} on {os.cpu_count()} cores\n")
        tables = discover_table(data, song, folder, largest), memory_table(data, folder)
        for table in (*tables, sharding_table(shared, song, folder)):
            for row in table:
                print(row, flush=True)
            print()


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
