"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from cimiao.errors import CimiaoError


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[BinaryIO]:
    """A stream whose bytes take the place of `path` only if the block ends well."""
    if Path(path).exists() and not Path(path).is_file():  # A device or a pipe cannot be replaced, only written to.
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename not in (None, str(draft)):
            raise
        raise CimiaoError(f"{path}: cannot be written: {error.strerror}") from error
    finally:
        with suppress(OSError):  # Where no draft could be made, removing it fails too, and would hide the cause.
            draft.unlink()


def check_output(output: str | PathLike[str], inputs: Iterable[str | PathLike[str]]) -> None:
    """Refuse, before any work is done, an output that has nowhere to go or that would replace an input."""
    path = Path(output)
    if path.is_dir():
        raise CimiaoError(f"{output}: is a folder; name a file to write")
    if not path.parent.is_dir():
        raise CimiaoError(f"{output}: cannot be written: there is no folder {path.parent}")
    if (path.is_file() or not path.exists()) and not os.access(folder := path.resolve().parent, os.W_OK):
        raise CimiaoError(f"{output}: cannot be written: the folder {folder} is read-only")
    if path.is_file() and any(Path(name).exists() and path.samefile(name) for name in inputs):
        raise CimiaoError(f"{output}: is also an input, and would be lost; write to another file")
