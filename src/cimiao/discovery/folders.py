"""The folder in which a large job keeps its shards. It holds the user's text, so it stays only to be resumed from."""

import logging
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from cimiao.atomic import replacing
from cimiao.discovery.runners import ClusterError
from cimiao.discovery.stores import FolderStore
from cimiao.errors import CimiaoError
from cimiao.settings import PathName

KEPT_DAYS = 7
NAME = re.compile(r"cimiao-[0-9a-f]{16}")
LOCK, INPUTS = "lock", "inputs"

Lock = Any  # filelock is slow to import, and a small job never needs it.

log = logging.getLogger("cimiao")


class Identity(NamedTuple):
    """Digests by which a later run knows what it can resume from."""

    job: str  # The files' names, and the settings that shape the shards.
    inputs: str  # The state of the files, and whatever else the results hang on.


def nameless() -> str:
    return f"cimiao-{os.urandom(8).hex()}"


def locked(folder: Path) -> Lock:
    """Raises TimeoutError if another run has the folder."""
    from filelock import FileLock

    lock = FileLock(folder / LOCK)
    lock.acquire(blocking=False)
    return lock


def remove(folder: Path, lock: Lock) -> None:
    with suppress(OSError):  # Out of reach of a task that is still writing.
        folder = folder.rename(folder.with_name(nameless()))
    lock.release()
    shutil.rmtree(folder, ignore_errors=True)


def sweep(parent: Path) -> None:
    """Remove what killed runs left that cannot be resumed, and what nobody has come back for."""
    for folder in parent.iterdir():
        with suppress(OSError):  # Another run has it, or another user.
            if NAME.fullmatch(folder.name) and not folder.is_symlink():
                old = time.time() - folder.stat().st_mtime > KEPT_DAYS * 86400
                if old or ((folder / LOCK).exists() and not (folder / INPUTS).exists()):
                    remove(folder, locked(folder))


def claim(parent: Path, job: str | None, mode: int) -> tuple[Path, Lock, bool]:
    """The job's folder, its lock, and True; or a nameless folder, if there is no job or another run is at it."""
    folder = parent / (f"cimiao-{job}" if job else nameless())
    folder.mkdir(mode, exist_ok=True)
    try:
        return folder, locked(folder), bool(job)
    except TimeoutError:
        return claim(parent, None, mode)


def claim_in(parent: PathName | None, job: str | None, stack: ExitStack) -> tuple[Path, Lock, bool]:
    """In a folder of the user's choosing, its own permissions say who else (a cluster's workers) may look."""
    from platformdirs import user_cache_path

    place = Path(parent or user_cache_path("cimiao")).resolve()
    try:
        place.mkdir(parents=True, exist_ok=True)
        sweep(place)
        return claim(place, job, 0o777 if parent else 0o700)
    except OSError as error:
        if not parent:  # A read-only home.
            with suppress(OSError):
                temporary = tempfile.TemporaryDirectory(prefix="cimiao-", ignore_cleanup_errors=True)
                return claim(Path(stack.enter_context(temporary)), None, 0o700)
        raise CimiaoError(f"{place}: cannot be written: {error.strerror}; name another with --work-dir") from error


def prepare(folder: Path, inputs: str) -> None:
    """Keep an interrupted run's finished items if its inputs were the same, and nothing else."""
    manifest = folder / INPUTS
    same = manifest.exists() and manifest.read_bytes() == inputs.encode()
    if same:
        log.info("Resuming from %s", folder)
    elif manifest.exists():
        log.info("An input has changed since the interrupted run; starting afresh")
        manifest.unlink()
    for path in folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        elif path.name != LOCK and (not same or path.name.startswith(".")):
            path.unlink()
    with replacing(manifest) as stream:
        stream.write(inputs.encode())


def is_interruption(error: BaseException) -> bool:
    """Bad input and a lack of room are not: the same run would only fail again."""
    return isinstance(error, ClusterError) or not isinstance(error, CimiaoError | OSError | MemoryError)


@contextmanager
def work_folder(parent: PathName | None, identity: Identity | None) -> Iterator[FolderStore]:
    """A store that outlasts an interruption, if the job has an identity to be known by."""
    with ExitStack() as stack:
        (folder, lock, resumable), keep = claim_in(parent, identity.job if identity else None, stack), False
        try:
            if identity and resumable:
                prepare(folder, identity.inputs)
            with FolderStore.opened(folder) as store:
                yield store
        except BaseException as error:
            keep = resumable and is_interruption(error)
            raise
        finally:
            if keep:
                log.info("Run it again within %d days to resume from %s", KEPT_DAYS, folder)
                lock.release()
            else:
                remove(folder, lock)
