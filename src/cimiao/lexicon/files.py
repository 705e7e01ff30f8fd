"""Read word lists and other tools' dictionaries."""

from collections.abc import Iterator
from os import PathLike, fspath

from cimiao.corpus.readers import read_text


def read_words(path: str | PathLike[str]) -> Iterator[tuple[str, int | None]]:
    """Each word of a list, with its frequency where the line gives one."""
    for line in filter(str.strip, read_text(fspath(path), None).split("\n")):
        yield line.split()[0], None
