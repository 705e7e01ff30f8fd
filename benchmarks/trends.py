"""What `compare` finds in two years of news, and how much it finds where nothing has changed.

Usage: python -m benchmarks.trends SHARED_FOLDER
"""

import random
import sys
import time
from pathlib import Path

import cimiao

TOP = 10
RUN = 20  # Lines that are dealt together, about one news item.


def main(shared: Path) -> None:
    old, new = (shared / "data" / "raw" / "modern" / f"news_{year}.txt" for year in (2023, 2024))
    cimiao.compare("他们喝咖啡。", ["芙琳娜来了。", "我见过芙琳娜。"])  # Loads the kernels.
    start = time.process_time()
    trends = cimiao.compare(old, new, workers=1)
    seconds = time.process_time() - start

    old_text, new_text = old.read_text("utf-8"), new.read_text("utf-8")
    print(
        "| Word | Uses in 2023 | Uses in 2024 | Substring hits in 2023 | In 2024 | Keyness |\n|---|--:|--:|--:|--:|--:|"
    )
    for one in trends[:TOP]:
        hits = f"{old_text.count(one.word)} | {new_text.count(one.word)}"
        print(f"| {one.word} | {one.old_count} | {one.count} | {hits} | {one.keyness:.0f} |")

    lines = new_text.splitlines()
    runs = ["\n".join(lines[at : at + RUN]) for at in range(0, len(lines), RUN)]
    random.Random(0).shuffle(runs)
    halves = cimiao.compare(runs[::2], runs[1::2], workers=1)
    print("\n| Comparison | Listed | Keyness of 30 or more | Highest keyness |\n|---|--:|--:|--:|")
    for name, result in (("2023 to 2024", trends), ("Two random halves of 2024", halves)):
        scores = result.columns["keyness"]
        print(f"| {name} | {len(result):,} | {(scores >= 30).sum()} | {scores.max(initial=0):.0f} |")
    size = old.stat().st_size + new.stat().st_size
    print(f"\nThe two years, {size / 1e6:.0f} MB, took {seconds:.1f} s of CPU time on one thread.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
