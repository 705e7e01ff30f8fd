"""Spread work over threads. Kernels release the GIL, and threads, unlike Numba's own, survive a fork."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int, ahead: int = 0
) -> Iterator[Result]:
    """`map`, with no more than `workers` items, or `ahead` if that is more, under way or waiting to be taken."""
    if workers <= 1:
        yield from map(function, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(workers)
    try:
        pending: deque[Future[Result]] = deque()
        for item in items:
            ready = [pending.popleft().result()] if len(pending) == max(workers, ahead) else []
            pending.append(pool.submit(function, item))
            yield from ready
        while pending:
            yield pending.popleft().result()
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C does not wait for what is under way.
        raise
    pool.shutdown()


def both(first: Callable[[], Item], second: Callable[[], Result], at_once: bool) -> tuple[Item, Result]:
    if not at_once:
        return first(), second()
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        later = pool.submit(second)
        return first(), later.result()
