"""Turn files into passages."""

import sys
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

import chardet

from cimiao.corpus.passages import Passage, Reading
from cimiao.errors import CimiaoError


def list_files(paths: Iterable[str | PathLike[str]]) -> list[str]:
    """The files that `paths` name or hold. "-" is standard input."""
    files = []
    for path in map(Path, paths):
        if path.is_dir():
            files += sorted(str(file) for file in path.rglob("*") if file.is_file())
        elif path.exists() or str(path) == "-":
            files.append(str(path))
        else:
            raise CimiaoError(f"{path}: no such file or folder")
    return files


def read_text(name: str, encoding: str | None) -> str:
    data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    return data.decode(encoding or chardet.detect(data)["encoding"] or "utf-8")


def read_file(name: str, reading: Reading) -> Iterator[Passage]:
    lines = read_text(name, reading.encoding).removesuffix("\n").split("\n")
    for first in range(0, len(lines), 1000):
        yield Passage("\n".join(lines[first : first + 1000]), name, first + 1)


def read_segmented(name: str, reading: Reading) -> Iterator[list[str]]:
    """The words of each sentence of a segmented file."""
    return filter(None, map(str.split, read_text(name, reading.encoding).split("\n")))
