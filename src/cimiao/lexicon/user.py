"""A user's words, as entries for the table that steers the cutting."""

from collections.abc import Iterable
from dataclasses import replace
from typing import IO, Any

import numpy as np

from cimiao.errors import CimiaoError
from cimiao.lexicon.files import read_words
from cimiao.lexicon.keys import Keys, Spans
from cimiao.lexicon.table import DELETED, FORCED, WANTED, entries_for
from cimiao.settings import PathName, Settings, Sources, split_sources

LONGEST_USER_WORD = 200


def spans_of(words: Iterable[str], source: str = "") -> Spans:
    stripped = list(map(str.strip, words))
    joined = "".join(stripped)
    if "\n" in joined or "\r" in joined or max(map(len, stripped), default=0) > LONGEST_USER_WORD:
        odd = next(word for word in stripped if len(word) > LONGEST_USER_WORD or "\n" in word or "\r" in word)
        raise CimiaoError(f"{source}{odd[:20]!r}... is no word: one is a line of up to {LONGEST_USER_WORD} characters")
    return Spans.of_words(stripped)


def user_entries(entries: Iterable[tuple[str, int | None]], force: bool, source: str = "") -> Keys:
    """As in jieba, a frequency of 0 deletes a word. Other frequencies make no difference."""
    listed = list(entries)
    values = np.where([frequency == 0 for _, frequency in listed], DELETED, FORCED if force else WANTED)
    return entries_for(spans_of((word for word, _ in listed), source), values)


def file_entries(file: PathName | IO[Any], force: bool) -> Keys:
    return user_entries(read_words(file), force, f"{getattr(file, 'name', file) if hasattr(file, 'read') else file}: ")


def source_entries(sources: Sources, force: bool) -> Keys:
    words, paths = split_sources(sources)
    return np.concatenate(
        [*(file_entries(path, force) for path in paths), user_entries(((w, None) for w in words), force)]
    )


def source_words(sources: Sources) -> Spans:
    words, paths = split_sources(sources)
    lists = [spans_of((word for word, _ in read_words(path)), f"{path}: ") for path in paths]
    return Spans.of_lines(np.concatenate([spans.codes for spans in (spans_of(words), *lists)]))


def with_decisions(settings: Settings) -> Settings:
    """The settings with their workspace read: its accepted words join `words`, and its rejected ones `rejected`."""
    if settings.workspace is None:
        return settings
    from cimiao.review.workspace import Workspace

    with Workspace(settings.workspace) as workspace:
        accepted, rejected = ([row.word for row in rows] for rows in (workspace.accepted(), workspace.rejected()))

    def joined(sources: Sources, more: list[str]) -> Sources:
        strings, paths = split_sources(sources)
        return [*strings, *paths, *more]

    words, unwanted = joined(settings.words, accepted), joined(settings.rejected, rejected)
    return replace(settings, words=words, rejected=unwanted, workspace=None)


def cutting_entries(settings: Settings) -> Keys:
    """The words to keep whole, and the rejected ones, which are never to be one token."""
    settings = with_decisions(settings)
    deleted = entries_for(source_words(settings.rejected), DELETED)
    return np.concatenate([deleted, source_entries(settings.words, settings.force)])
