"""Run a round's tasks on this machine's threads, or on a Dask cluster."""

import logging
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

import cimiao
from cimiao.errors import CimiaoError
from cimiao.threads import ordered_map

Task = Callable[[Any], Any]
Runner = Callable[[Task, Sequence[Any]], Iterator[Any]]  # Like `map`.
PATIENCE = 5  # Seconds to wait for a scheduler, and
WORKER_PATIENCE = 60  # for it to have a worker.


class ClusterError(CimiaoError):
    """The cluster failed, not the job, so what is done is worth keeping."""


def on_threads(workers: int) -> Runner:
    return lambda task, items: ordered_map(task, items, min(workers, len(items)), ahead=len(items))


def _on_worker(version: str, task: Task, item: Any) -> Any:
    if cimiao.__version__ != version:
        raise ClusterError(f"a worker has cimiao {cimiao.__version__}, not {version}")
    return task(item)


def _result(client: Any, address: str, future: Any) -> Any:
    """Dask itself would wait for ever on a cluster that has lost all its workers."""
    staffed = time.monotonic()
    while True:
        with suppress(TimeoutError):
            error = future.exception(timeout=1)
            break
        if client.nthreads():
            staffed = time.monotonic()
        elif time.monotonic() - staffed > WORKER_PATIENCE:
            raise ClusterError(f"{address}: the scheduler has had no worker for {WORKER_PATIENCE} s")
    if isinstance(error, ImportError):
        raise ClusterError(f"{address}: a worker lacks {error.name}; install cimiao[cluster] there")
    return future.result()


def _dask_map(client: Any, address: str, task: Task, items: Sequence[Any]) -> Iterator[Any]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    futures: deque[Any] = deque()
    try:
        futures += client.map(partial(_on_worker, cimiao.__version__, task), items, pure=False)
        while futures:
            yield _result(client, address, futures[0])
            futures.popleft()
    except KilledWorker as error:
        raise ClusterError("a shard killed each worker that tried it; give each thread 1 GB of memory") from error
    except (CancelledError, ClosedClientError, OSError) as error:
        raise ClusterError(f"{address}: the cluster failed: {' '.join(str(error).split())[:200]}") from error
    finally:
        futures.clear()  # Dask drops a task once nothing refers to it.


@contextmanager
def _deaf_children() -> Iterator[None]:
    """Processes started inside never hear Ctrl-C, at which each would print a traceback. This one hears it after."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Starting it would lift the block.
    heard = []
    handler = signal.signal(signal.SIGINT, lambda *_: heard.append(True))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
    if heard:
        signal.raise_signal(signal.SIGINT)


def _local_cluster(workers: int, stack: ExitStack) -> Any:
    from tempfile import TemporaryDirectory

    import dask
    from distributed import LocalCluster

    scratch = stack.enter_context(TemporaryDirectory(prefix="cimiao-", ignore_cleanup_errors=True))
    stack.enter_context(dask.config.set({"temporary-directory": scratch}))
    # The scheduler serves HTTP even with its dashboard off, by default on every interface.
    quiet: dict[str, Any] = {"scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False}}
    quiet |= {"dashboard_address": None, "silence_logs": logging.CRITICAL, "memory_limit": None}
    with _deaf_children():
        return stack.enter_context(LocalCluster(n_workers=workers, threads_per_worker=1, host="127.0.0.1", **quiet))


@contextmanager
def on_cluster(address: str, workers: int) -> Iterator[Runner]:
    """`address` is a scheduler's, or "local" for a cluster of `workers` processes on loopback."""
    try:
        from distributed import Client
    except ImportError:
        raise CimiaoError("--cluster needs Dask: pip install 'cimiao[cluster]'") from None
    with ExitStack() as stack:
        target = _local_cluster(workers, stack) if address == "local" else address
        try:
            client = stack.enter_context(Client(target, timeout=PATIENCE, set_as_default=False))
        except (OSError, ValueError) as error:
            raise ClusterError(f"{address}: no Dask scheduler answers there") from error
        if not client.nthreads():
            logging.getLogger("cimiao").info("%s: waiting for a worker", address)
        yield partial(_dask_map, client, address)
