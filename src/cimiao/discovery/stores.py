"""Where the rounds leave their results: in memory for a small corpus, and in a folder for a large one."""

import json
import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save

from cimiao.atomic import replacing
from cimiao.errors import CimiaoError
from cimiao.lexicon.keys import Groups
from cimiao.methods.pooling import pool
from cimiao.methods.protocol import Columns

ROWS_AT_ONCE = 1_500_000


class MemoryStore(dict[str, Columns]):
    def shared(self, name: str) -> Columns:
        return self[name]

    def merged(self, names: Sequence[str], memory: int) -> Iterator[Columns]:
        """One row for each "key" of the named tables, in parts. protocol.py says how rows are combined."""
        if len(names) == 1:
            yield self[names[0]]
        elif names:
            columns = {column: np.concatenate([self[name][column] for name in names]) for column in self[names[0]]}
            groups = Groups(columns.pop("key"))
            yield {"key": groups.keys} | pool(groups, columns)


@lru_cache(maxsize=1)
def load_shared(path: Path, _stamp: int) -> Columns:
    return load_file(path)


class FolderStore:
    """Each item is a file that is there whole or not at all, so a run can resume from whatever it finds."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __contains__(self, name: str) -> bool:
        return (self.folder / name).exists()

    def __getitem__(self, name: str) -> Columns:
        return load_file(self.folder / name)

    def __setitem__(self, name: str, arrays: Columns) -> None:
        if not self.folder.is_dir():
            raise CimiaoError(f"{self.folder}: a worker cannot see this folder; name a shared one with --work-dir")
        with replacing(self.folder / name) as stream:
            stream.write(save({column: np.ascontiguousarray(values) for column, values in arrays.items()}))

    def shared(self, name: str) -> Columns:
        """An item that every task needs: a process holds one copy."""
        return load_shared(self.folder / name, (self.folder / name).stat().st_mtime_ns)

    def merged(self, names: Sequence[str], memory: int) -> Iterator[Columns]:
        import duckdb

        database = self.folder / "merging"
        shutil.rmtree(database, ignore_errors=True)
        database.mkdir()
        config: Any = {
            "memory_limit": f"{max(memory // 4, 200_000_000)}B",
            "threads": 2,
            "preserve_insertion_order": False,
        }
        try:
            with duckdb.connect(database / "rows.duckdb", config=config) as connection:
                connection.execute("SET enable_progress_bar = false")
                yield from self._merge(connection, names)
        except duckdb.Error as error:
            raise CimiaoError(f"{database}: merging failed: {str(error).splitlines()[0]}") from error
        finally:
            shutil.rmtree(database, ignore_errors=True)

    def _merge(self, connection: Any, names: Sequence[str]) -> Iterator[Columns]:
        rows, columns = 0, list[str]()
        for name in names:
            table = self[name]
            connection.register("part", table)
            connection.execute("INSERT INTO evidence FROM part" if columns else "CREATE TABLE evidence AS FROM part")
            connection.unregister("part")
            rows, columns = rows + len(table["key"]), [column for column in table if column != "key"]
        totals = ", ".join(
            f'max("{name}") "{name}"' if name.startswith("most") else f'sum("{name}")::DOUBLE "{name}"'
            for name in columns
        )
        parts = -(-rows // ROWS_AT_ONCE)
        for part in range(parts):
            query = f"SELECT key, {totals} FROM evidence WHERE (key >> 32) % {parts} = {part} GROUP BY key ORDER BY key"
            yield connection.execute(query).fetchnumpy()


Store = MemoryStore | FolderStore


@contextmanager
def work_folder(parent: Path | None, job: str, inputs: object) -> Iterator[FolderStore]:
    """A private folder for `job`. It outlasts a failure, for the same job to resume from while `inputs` stay equal."""
    from filelock import FileLock
    from platformdirs import user_cache_path

    folder = (parent or user_cache_path("cimiao")).resolve() / f"run-{job}"
    manifest, described = folder / "inputs.json", json.dumps(inputs).encode()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.with_suffix(".lock"))
        lock.acquire()
    except OSError as error:
        raise CimiaoError(
            f"{folder.parent}: cannot be written: {error.strerror}; name another with --work-dir"
        ) from error
    try:
        if manifest.exists() and manifest.read_bytes() == described:
            logging.getLogger("cimiao").info("Resuming from %s", folder)
        elif folder.exists():
            logging.getLogger("cimiao").info("An input has changed since the interrupted run; starting afresh")
            shutil.rmtree(folder)
        # In a folder of the user's choosing, its own permissions say who else (a cluster's workers) may look.
        folder.mkdir(0o777 if parent else 0o700, exist_ok=True)
        with replacing(manifest) as stream:
            stream.write(described)
        yield FolderStore(folder)
        shutil.rmtree(folder)
    finally:
        load_shared.cache_clear()
        lock.release()
