"""Run a round's tasks on this machine's threads, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from cimiao.errors import CimiaoError
from cimiao.threads import ordered_map

Runner = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]  # Like `map`.
PATIENCE = 5  # Seconds to wait for a scheduler, and
WORKER_PATIENCE = 60  # for it to have a worker.


def on_threads(workers: int) -> Runner:
    return lambda task, items: ordered_map(task, items, min(workers, len(items)))


def _dask_map(client: Any, task: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
    from distributed import KilledWorker

    futures = [client.submit(task, item, pure=False) for item in items]
    try:
        while futures:
            yield futures.pop(0).result()
    except KilledWorker as error:
        raise CimiaoError("a shard killed each worker that tried it; give each thread 1 GB of memory") from error
    finally:
        client.cancel(futures)


@contextmanager
def on_cluster(address: str, workers: int) -> Iterator[Runner]:
    """`address` is a scheduler's, or "local" for a cluster of `workers` processes on loopback."""
    try:
        from distributed import Client, LocalCluster
    except ImportError:
        raise CimiaoError("--cluster needs Dask: pip install 'cimiao[cluster]'") from None
    with ExitStack() as stack:
        target = address
        if address == "local":
            quiet: dict[str, Any] = {"dashboard_address": None, "silence_logs": 50, "memory_limit": None}
            # The scheduler serves HTTP even with its dashboard off, by default on every interface.
            quiet["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
            target = stack.enter_context(
                LocalCluster(n_workers=workers, threads_per_worker=1, host="127.0.0.1", **quiet)
            )
        try:
            client = stack.enter_context(Client(target, timeout=PATIENCE, set_as_default=False))
        except (OSError, ValueError) as error:
            raise CimiaoError(f"{address}: no Dask scheduler answers there") from error
        try:
            client.wait_for_workers(1, timeout=WORKER_PATIENCE)
        except TimeoutError as error:
            raise CimiaoError(f"{address}: the scheduler has had no worker for {WORKER_PATIENCE} s") from error
        yield partial(_dask_map, client)
