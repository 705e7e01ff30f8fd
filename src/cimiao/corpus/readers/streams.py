"""Open a path, a pipe or a URL as chunks of bytes, unpacked where it is compressed."""

import importlib
import io
import os
import re
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from typing import IO, Any

from cimiao.corpus.readers.limits import LARGEST_PACKAGE, MOST_EXPANSION
from cimiao.errors import CimiaoError

CHUNK = 1 << 18
_URL = re.compile(r"[A-Za-z][\w+.:-]+://")
_COMPRESSED = re.compile(rb"(?P<gzip>\x1f\x8b\x08)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P))|(?P<lzma>\xfd7zXZ\x00)")
_SUFFIX = re.compile(r"(\.[a-z0-9]+?)(?:\.gz|\.bz2|\.xz)?$")


def suffix_of(name: str) -> str:
    """The extension that tells the format: ".csv" for both a.CSV and a.csv.gz."""
    found = _SUFFIX.search(name.lower())
    return found[1] if found and found[1] not in (".gz", ".bz2", ".xz") else ""


def is_url(name: str) -> bool:
    return bool(_URL.match(name))


def remote(url: str) -> tuple[Any, str]:
    """The fsspec file system that holds `url`, and the path within it."""
    try:
        import fsspec
    except ImportError:
        raise CimiaoError("reading a URL needs fsspec: pip install 'cimiao[cluster]'") from None
    try:
        return fsspec.core.url_to_fs(url)
    except (ImportError, ValueError) as error:  # An unknown scheme, or one whose package is missing.
        raise CimiaoError(str(error)) from None


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Make a failure inside one line that starts with the file's name. Readers give only the cause."""
    try:
        yield
    except (CimiaoError, OSError, RecursionError) as error:
        if isinstance(error, FileNotFoundError):
            cause = "no such file or folder"
        elif isinstance(error, RecursionError):
            cause = "nested too deeply"
        else:
            cause = getattr(error, "strerror", None) or str(error)
        kind = type(error) if isinstance(error, CimiaoError) else CimiaoError
        raise kind(f"{'standard input' if name == '-' else name}: {' '.join(cause.split())}") from error


def is_pipe(name: str) -> bool:
    """Whether it can be read only once."""
    return name == "-" or not (is_url(name) or os.path.isfile(name))  # noqa: PTH113


def file_stamp(name: str) -> tuple[int, str]:
    """The size in bytes, or 0 if unknown, and a token that changes when the file does. A pipe's never repeats."""
    with blaming(name):
        if is_url(name):
            system, path = remote(name)
            return system.size(path) or 0, str(system.ukey(path))
        if name != "-" and stat.S_ISREG((status := os.stat(name)).st_mode):  # noqa: PTH116
            return status.st_size, f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"
        return 0, os.urandom(8).hex()


@contextmanager
def opened(name: str, eager: bool = False) -> Iterator[Iterator[bytes]]:
    """The chunks of a file. With `eager`, a pipe's bytes come as they arrive, not in chunks of a fixed size."""
    with blaming(name), ExitStack() as stack:
        if name == "-":
            stream = sys.stdin.buffer
        elif is_url(name):
            system, path = remote(name)
            stream = stack.enter_context(system.open(path, "rb"))
        else:
            stream = stack.enter_context(open(name, "rb"))  # noqa: PTH123
        yield chunks_of(stream, eager)


def chunks_of(stream: IO[bytes], eager: bool = False) -> Iterator[bytes]:
    read = stream.read1 if eager and isinstance(stream, io.BufferedReader) else stream.read
    chunks = iter(partial(read, CHUNK), b"")
    head = next(chunks, b"")
    if head:
        packed = _COMPRESSED.match(head)
        chunks = chain([head], chunks)
        yield from _unpack(chunks, str(packed.lastgroup)) if packed else chunks


class _Packed(io.RawIOBase):
    """Chunks as the file object that a decompressor wants, counting what it takes."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.chunks, self.current, self.taken = chunks, io.BytesIO(), 0

    def read(self, size: int = -1) -> bytes:
        data = self.current.read(size)
        if len(data) < size:
            self.current = io.BytesIO(next(self.chunks, b""))
            data += self.current.read(size - len(data))
        self.taken += len(data)
        return data


def _unpack(chunks: Iterator[bytes], method: str) -> Iterator[bytes]:
    module, packed, size = importlib.import_module(method), _Packed(chunks), 0
    try:
        with module.open(packed) as stream:
            while chunk := stream.read(CHUNK):
                size += len(chunk)
                if size > max(LARGEST_PACKAGE, packed.taken * MOST_EXPANSION):
                    raise CimiaoError(f"expands to over {MOST_EXPANSION:,} times its size; unpack it if that is meant")
                yield chunk
    except (EOFError, OSError, zlib.error, getattr(module, "LZMAError", EOFError)) as error:
        raise CimiaoError(f"the compressed data is damaged or cut short ({error})") from None
