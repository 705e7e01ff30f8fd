"""The options of a job, as one object. Importing this loads no NumPy."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cimiao.corpus.passages import Reading
from cimiao.errors import CimiaoError

PathName = str | os.PathLike[str]
Sources = PathName | Iterable[PathName]  # A string is text, or a word; a path object is a file or folder.
Progress = Callable[[str, float], None]  # What is being done, and the share of the whole job that is done.
RESUMING = "Resuming"  # What progress is told when the share jumps over work that was done before.

METHODS = ("crf", "aplstm", "xmseg")
VARIETIES = ("classical", "modern")
SHARD_SIZE = 6_000_000
LEAST_MEMORY = 500_000_000
LEAST_KEYNESS = 6.63  # For `compare`: one chance in a hundred, if uses were independent.
LEAST_RISING_COUNT = 3


@dataclass(frozen=True, kw_only=True)
class Settings:
    """docs/library.md describes each."""

    model: PathName = "auto"
    method: str | None = None
    parameters: Mapping[str, object] = field(default_factory=dict)
    known: Sources = ()
    words: Sources = ()
    force: bool = False
    rejected: Sources = ()
    workspace: PathName | None = None
    default_dictionary: bool = True
    min_score: float | None = None
    min_count: int = 1
    top: int | None = None
    phrases: bool = True
    text_field: str | None = None
    encoding: str | None = None
    workers: int | None = None
    memory: int = 2_000_000_000
    shard_size: int = SHARD_SIZE
    cluster: str | None = None
    work_dir: PathName | None = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        rules = {
            "parameters is a dict of names and values": isinstance(self.parameters, Mapping),
            "min_score is from 0 to 1": self.min_score is None or 0 <= self.min_score <= 1,
            "min_count is at least 1": self.min_count >= 1,
            "top is at least 1": self.top is None or self.top >= 1,
            "workers is at least 1": self.workers is None or self.workers >= 1,
            "memory is at least 500 MB": self.memory >= LEAST_MEMORY,
            "shard_size is from 1,000 to 16,000,000 characters": 1000 <= self.shard_size <= 16_000_000,
        }
        for rule, holds in rules.items():
            if not holds:
                raise CimiaoError(rule)

    @property
    def reading(self) -> Reading:
        return Reading(self.text_field, self.encoding)

    def report(self, doing: str, done: float) -> None:
        if self.progress:
            self.progress(doing, done)


def split_sources(sources: Sources) -> tuple[list[str], list[Path]]:
    """The strings, and the paths."""
    items = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    strings = [item for item in items if isinstance(item, str)]
    paths = [Path(item) for item in items if isinstance(item, os.PathLike)]
    if len(strings) + len(paths) < len(items):
        stranger = next(item for item in items if not isinstance(item, str | os.PathLike))
        raise TypeError(f"expected strings or paths, not {type(stranger).__name__}")
    # A string is never opened, since it may be a stranger's text. But a file's name is surely not meant as text.
    if strings and all(("." in item or os.sep in item) and os.path.exists(item) for item in strings):  # noqa: PTH110
        raise CimiaoError(
            f"{strings[0]}: a string is taken as text; to read the file, pass pathlib.Path({strings[0]!r})"
        )
    return strings, paths
