"""What a person sees: messages and progress on standard error, and tables."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from cimiao.settings import RESUMING, Progress


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class Messages(logging.Handler):
    """It looks standard error up each time, since a progress bar swaps it for a stream that prints above the bar."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def show_messages() -> None:
    logger = logging.getLogger("cimiao")
    logger.handlers, logger.propagate = [Messages()], False
    logger.setLevel(logging.INFO)


def explain_compiling() -> None:
    from numba.core import event

    class Once(event.Listener):
        said = False

        def on_start(self, _: Any) -> None:
            if not self.said:
                self.said = True
                say("Compiling for this machine. That takes some seconds, and is kept for later runs where it can be.")

        def on_end(self, _: Any) -> None:
            """Nothing to add."""

    event.register("numba:compile", Once())


class Pace:
    """The time left, going by what this run has done: the work that it resumed from took it no time."""

    since: tuple[float, float] | None = None  # A time, and the share that was done by then.

    def time_left(self, doing: str, done: float, now: float) -> str:
        if not self.since or doing == RESUMING:
            self.since = now, done
        elapsed, gained = now - self.since[0], done - self.since[1]
        if elapsed < 1 or gained < 0.001:
            return ""
        return f"{timedelta(seconds=round(elapsed * (1 - done) / gained))} left"


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Progress | None]:
    """A bar with the time left, if standard error is a terminal."""
    if sys.stderr.isatty():
        explain_compiling()
    if not (wanted and sys.stderr.isatty()):
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns: Any = (progress.SpinnerColumn(), *progress.Progress.get_default_columns()[:-1], "{task.fields[left]}")
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task, pace = bar.add_task("Starting", total=1, left=""), Pace()
        yield lambda doing, done: bar.update(
            task, description=doing, completed=done, left=pace.time_left(doing, done, time.monotonic())
        )


def show_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Numbers are set right. The last column gives way when the terminal is narrow."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    listed = list(rows)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name, cell in zip(header, listed[0], strict=True):
        table.add_column(name, justify="left" if isinstance(cell, str) else "right", no_wrap=name != header[-1])
    for row in listed:
        cells = (
            cell if isinstance(cell, str) else f"{cell:,}" if isinstance(cell, int) else f"{cell:.2f}" for cell in row
        )
        table.add_row(*(Text(cell, no_wrap=True, overflow="ellipsis") for cell in cells))
    Console().print(table)


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
