"""Expand the paths that a user names into the files to read."""

import os
import stat
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from pathlib import PurePath

from cimiao.corpus.readers.decoding import NotTextError, decode
from cimiao.corpus.readers.formats import FORMATS
from cimiao.corpus.readers.streams import blaming, is_url, opened, remote, suffix_of
from cimiao.errors import CimiaoError

_HIDDEN = (".", "~$", "__MACOSX")  # Word and Excel keep a "~$" lock file beside each open document.
_SYSTEM = ("desktop.ini", "Thumbs.db")


def list_files(paths: Iterable[str | os.PathLike[str]]) -> list[str]:
    """The files that `paths` name or hold, each once, in the order named. "-" is standard input."""
    listing = _Listing()
    for path in paths:
        name = os.fspath(path)
        if name == "-":
            listing.files.setdefault(name, name)
        elif is_url(name):
            listing.add_remote(name)
        else:
            listing.add_local(name)
    if listing.skipped:
        import logging

        kinds = ", ".join(f"{count} {kind}" for kind, count in listing.skipped.most_common(8))
        logging.getLogger("cimiao").info("Skipped %d hidden or non-text files (%s)", listing.skipped.total(), kinds)
    return list(listing.files.values())


class _Listing:
    def __init__(self) -> None:
        self.files: dict[Hashable, str] = {}
        self.folders: set[Hashable] = set()
        self.skipped: Counter[str] = Counter()

    def add_local(self, top: str) -> None:
        pending = [top]
        while pending:
            name = pending.pop()
            with blaming(name):
                status = os.stat(name)  # noqa: PTH116
                identity = (status.st_dev, status.st_ino or os.path.realpath(name))
                if stat.S_ISDIR(status.st_mode):
                    if identity not in self.folders:  # A link may lead back to a folder above.
                        self.folders.add(identity)
                        pending += sorted(self._visible(name), reverse=True)
                    continue
            if name is not top and not stat.S_ISREG(status.st_mode):
                self.skipped["special"] += 1
            elif name is top or self._is_text(name):
                self.files.setdefault(identity, name)

    def add_remote(self, url: str) -> None:
        with blaming(url):
            system, top = remote(url)
            if not system.isdir(top):
                system.info(top)
                self.files.setdefault(url, url)
                return
            inside = sorted(path.removeprefix(top).strip("/").split("/") for path in system.find(top))
        for parts in inside:
            name = "/".join([url.rstrip("/"), *parts])
            if not any(map(self._is_hidden, parts)) and self._is_text(name):
                self.files.setdefault(name, name)

    def _visible(self, folder: str) -> Iterator[str]:
        with os.scandir(folder) as entries:
            yield from (entry.path for entry in entries if not self._is_hidden(entry.name))

    def _is_hidden(self, name: str) -> bool:
        hidden = name.startswith(_HIDDEN) or name in _SYSTEM
        if hidden:
            self.skipped["hidden"] += 1
        return hidden

    def _is_text(self, name: str) -> bool:
        """A file whose extension promises text is always kept: if it cannot be read, the user must hear of it."""
        if suffix_of(name) not in FORMATS:
            try:
                with opened(name) as chunks:
                    next(decode(chunks, name, None), "")
            except NotTextError:
                self.skipped[PurePath(name).suffix.lower() or "without extension"] += 1
                return False
            except CimiaoError:
                pass  # Reading it will say what is wrong, unless --encoding mends it.
        return True
