"""What every benchmark needs: the yardstick, whole corpora, and Markdown tables."""

import runpy
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from types import SimpleNamespace

DOCS = Path(__file__).parents[1] / "docs"


@cache
def yardstick(shared: Path) -> SimpleNamespace:
    """The functions of tools/score.py."""
    return SimpleNamespace(**runpy.run_path(str(shared / "tools/score.py")))


def whole_corpus(shared: Path, name: str) -> list[Path]:
    """The files that together are all of "song_ci" or "songshi"."""
    return [shared / "data/raw" / folder / f"{name}.txt" for folder in ("classical", "unseen")]


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    def cell(value: object) -> str:
        return f"{value:.1f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else str(value)

    print(f"\n### {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print("|", " | ".join(map(cell, row)), "|", flush=True)
