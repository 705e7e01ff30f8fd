"""Where the rounds leave their results: in memory for a small corpus, and in a folder for a large one."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from cimiao.atomic import replacing
from cimiao.errors import CimiaoError
from cimiao.lexicon.keys import MULTIPLIER, Groups
from cimiao.methods.pooling import pool
from cimiao.methods.protocol import Columns

COPIES = 4  # Merging rows, and then sifting them, takes this many times their size.
HALF_KEYS = 1 << 32


def take_rows(table: Columns, rows: NDArray) -> Columns:
    return {name: column[rows] for name, column in table.items()}


def join_tables(tables: list[Columns]) -> Columns:
    """It empties `tables` as it goes, so that only one column at a time is held twice."""
    return {name: np.concatenate([table.pop(name) for table in tables]) for name in list(tables[0])}


def merge_tables(tables: Iterable[Columns]) -> Columns:
    """One row for each "key". protocol.py says how rows are combined."""
    columns = join_tables([dict(table) for table in tables])
    keys = columns.pop("key")
    groups = Groups(keys * MULTIPLIER)  # It goes by the top half, which many keys may share.
    return {"key": keys[groups.firsts]} | pool(groups, columns)


class MemoryStore(dict[str, Columns]):
    def shared(self, name: str) -> Columns:
        return self[name]

    def merged(self, names: Sequence[str], memory: int) -> Iterator[Columns]:
        """The named tables merged, in parts. Keys with the same top half are in the same part."""
        if names:
            yield self[names[0]] if len(names) == 1 else merge_tables(self[name] for name in names)


@lru_cache(maxsize=1)
def load_shared(store: "FolderStore", name: str, _stamp: int) -> Columns:
    return store[name]


@dataclass(frozen=True)
class FolderStore:
    """Each item is a file that is there whole or not at all, so a run can resume from whatever it finds."""

    folder: Path
    sign: Path  # It is there while the run lasts. A task that outlives its run can store nothing, and so ends.

    @classmethod
    @contextmanager
    def opened(cls, folder: Path) -> Iterator["FolderStore"]:
        store = cls(folder, folder / f".{os.urandom(8).hex()}")
        try:
            with replacing(store.sign):
                pass
            yield store
        finally:
            store.sign.unlink(missing_ok=True)
            load_shared.cache_clear()

    def _path(self, name: str) -> Path:
        if not self.sign.exists():
            raise CimiaoError(f"{self.folder}: is gone, or a worker cannot see it; name a shared one with --work-dir")
        return self.folder / name

    def __contains__(self, name: str) -> bool:
        return self._path(name).exists()

    def __getitem__(self, name: str) -> Columns:
        return load_file(self._path(name))

    def __setitem__(self, name: str, arrays: Columns) -> None:
        packed = save({column: np.ascontiguousarray(values) for column, values in arrays.items()})
        try:
            with replacing(self._path(name)) as stream:
                stream.write(packed)
        except CimiaoError as error:
            raise self._no_room(error.__cause__.strerror) if isinstance(error.__cause__, OSError) else error from None

    def _no_room(self, cause: str | None) -> CimiaoError:
        return CimiaoError(f"{self.folder.parent}: cannot be written: {cause}; name another folder with --work-dir")

    def shared(self, name: str) -> Columns:
        """An item that every task needs: a process holds one copy."""
        return load_shared(self, name, self._path(name).stat().st_mtime_ns)

    def merged(self, names: Sequence[str], memory: int) -> Iterator[Columns]:
        parts = COPIES * sum(self._path(name).stat().st_size for name in names) // memory + 1
        if parts > 1:
            with self._database(memory) as connection:
                yield from merge_on_disk(connection, (self[name] for name in names), parts)
        elif names:
            yield merge_tables(self[name] for name in names)

    @contextmanager
    def _database(self, memory: int) -> Iterator[Any]:
        import duckdb

        folder = self._path("merging")
        config: Any = {"memory_limit": f"{max(memory // 2, 64_000_000)}B", "threads": 1}
        try:
            folder.mkdir()
            with duckdb.connect(folder / "rows.duckdb", config=config) as connection:
                connection.execute("SET enable_progress_bar = false; SET force_compression = 'uncompressed'")
                yield connection
        except duckdb.OutOfMemoryException as error:
            raise CimiaoError("merging ran out of memory or of disk; see --memory and --work-dir") from error
        except (duckdb.OperationalError, duckdb.FatalException) as error:
            raise self._no_room(str(error).splitlines()[0].rpartition(": ")[2]) from error
        except RuntimeError as error:
            if "interrupted" in str(error):  # DuckDB's word for whatever a signal's handler raised.
                raise KeyboardInterrupt from None
            raise
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def merge_on_disk(connection: Any, tables: Iterable[Columns], parts: int) -> Iterator[Columns]:
    """Each part is a range of keys. The rows are sorted first, so that a part reads only its own."""
    columns: list[str] = []
    for table in (table for table in tables if len(table["key"])):  # An empty one may not have the right types.
        connection.register("shard", table)
        connection.execute(f"{'INSERT INTO unsorted BY NAME' if columns else 'CREATE TABLE unsorted AS'} FROM shard")
        connection.unregister("shard")
        columns = [name for name in table if name != "key"]
    if not columns:
        return
    connection.execute("CREATE TABLE evidence AS FROM unsorted ORDER BY key")
    totals = ", ".join(
        f'max("{name}") "{name}"' if name.startswith("most") else f'sum("{name}")::DOUBLE "{name}"' for name in columns
    )
    for part in range(parts):
        low, high = (HALF_KEYS * edge // parts * HALF_KEYS for edge in (part, part + 1))
        within = f"key BETWEEN {low}::UBIGINT AND {high - 1}::UBIGINT"
        yield connection.execute(f"SELECT key, {totals} FROM evidence WHERE {within} GROUP BY key").fetchnumpy()


Store = MemoryStore | FolderStore
