"""From a result, a word list or a workspace to another tool's dictionary."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cimiao.atomic import check_output, replacing
from cimiao.corpus.passages import Reading
from cimiao.errors import CimiaoError
from cimiao.export.dictionaries import Entry, check_format, dictionary_bytes
from cimiao.lexicon.files import read_words
from cimiao.review.workspace import Workspace, is_workspace
from cimiao.settings import PathName

if TYPE_CHECKING:
    from cimiao.export.documents import Document

# The name of a word list or a workspace; or strings; or anything with `word`, such as the rows of a result.
Words = PathName | Iterable[Any]


def entries_of(words: Words) -> list[Entry]:
    """Each spelling is an entry of its own. A word that a jieba list deletes is none."""
    if not isinstance(words, str | os.PathLike):
        return [entry for item in words for entry in spelt_out(item)]
    if not is_workspace(words):
        return [Entry(word, count) for word, count in read_words(words) if count != 0]
    with Workspace(words) as workspace:
        return entries_of(workspace.accepted())


def spelt_out(item: Any) -> list[Entry]:
    if isinstance(item, str):
        return [Entry(item)]
    if not hasattr(item, "word"):
        raise TypeError(f"expected words or the rows of a result, not {type(item).__name__}")
    others = [Entry(spelling) for spelling in getattr(item, "spellings", ()) if spelling != item.word]
    return [Entry(item.word, item.count if isinstance(item.count, int) else None, getattr(item, "tag", None)), *others]


def export_words(words: Words, path: PathName, to: str) -> None:
    """Write `words` as a dictionary for the tool `to`. docs/export.md lists the formats."""
    check_format(to)
    check_output(path, [words] if isinstance(words, str | os.PathLike) else [])
    content = dictionary_bytes(entries := entries_of(words), to, Path(path).name)
    if not entries or not content:
        raise CimiaoError(f"{path}: not written, since there are no words that {to} takes")
    with replacing(path) as stream:
        stream.write(content)


def documents_holding(
    words: Words, corpus: PathName | Iterable[PathName], text_field: str | None = None, encoding: str | None = None
) -> Iterator["Document"]:
    """The records or files of `corpus`, which names files and folders, that hold any of `words`."""
    from cimiao.corpus.readers import list_files
    from cimiao.export.documents import find_documents

    files = list_files([corpus] if isinstance(corpus, str | os.PathLike) else corpus)
    return find_documents([entry.word for entry in entries_of(words)], files, Reading(text_field, encoding))
