"""How the memory that a job may use is shared out."""

import ctypes
import sys
from typing import NamedTuple

from cimiao.corpus.passages import LONGEST_PASSAGE
from cimiao.settings import Settings

PROGRAM = 320_000_000  # Bytes for Python, Numba, DuckDB, the dictionary and the models.
SHARDS_SHARE = 0.75  # Of the rest. While a round runs, the shortlist has what the shards leave.
BYTES_PER_CHARACTER = 100  # At the peak of a round.
BYTES_PER_CANDIDATE = 600  # At the peak of the listing, when no round runs.
PHRASES_SHARE = 0.2  # Of the candidates.


class Budget(NamedTuple):
    shard_size: int  # Characters.
    threads: int  # How many shards fit at once,
    processes: int  # and how many if each needs a program of its own.
    words: int  # The most candidates of each kind.
    phrases: int
    merging: int  # Bytes.

    @classmethod
    def of(cls, settings: Settings) -> "Budget":
        spare = settings.memory - PROGRAM
        for_shards, candidates = int(spare * SHARDS_SHARE), spare // BYTES_PER_CANDIDATE
        shard_size = min(settings.shard_size, for_shards // BYTES_PER_CHARACTER - LONGEST_PASSAGE)
        each = (shard_size + LONGEST_PASSAGE) * BYTES_PER_CHARACTER  # A shard's last passage may run over.
        processes = max(for_shards // (each + PROGRAM), 1)
        return cls(shard_size, for_shards // each, processes, candidates, int(candidates * PHRASES_SHARE), spare // 2)


def release_memory() -> None:
    """glibc keeps what a thread has freed for that thread, so the peaks of the stages would add up."""
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.malloc_trim(0)
