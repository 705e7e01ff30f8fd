"""A model with a user's words."""

import io
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from itertools import accumulate, chain, pairwise
from typing import IO, Any, NamedTuple, TypeVar, cast

import numpy as np

from cimiao.corpus.characters import Codes, encode
from cimiao.errors import CimiaoError
from cimiao.lattice.strings import Types, tokens_of
from cimiao.lattice.tokens import Ends
from cimiao.lexicon.keys import Keys
from cimiao.lexicon.user import cutting_entries, file_entries, user_entries
from cimiao.methods.protocol import Guide
from cimiao.methods.storage import load_model, model_files
from cimiao.settings import PathName, Settings, Sources, split_sources
from cimiao.threads import ordered_map

SHORT = 5000  # A longer text is worth releasing the GIL for.
BATCH = 1 << 17  # Characters cut by one call of a kernel.

Finished = TypeVar("Finished")


class Boundaries(NamedTuple):
    """The tokens of text i end at `ends[offsets[i] : offsets[i + 1]]`, counted in characters from its start."""

    ends: Ends
    offsets: Ends


class Batch(NamedTuple):
    text: str
    codes: Codes
    limits: Ends
    ends: Ends

    def offsets(self) -> Ends:
        return np.searchsorted(self.ends, np.append(0, self.limits), "right")

    def typed(self) -> tuple[str, Types, Ends]:
        return self.text, Types.of(self.codes, self.ends), self.offsets()

    def rebased(self) -> tuple[Ends, Ends]:
        """The ends, each counted from the start of its own text, and how many each text has."""
        counts = np.diff(self.offsets())
        return self.ends - np.repeat(np.append(0, self.limits[:-1]), counts), counts


class Segmenter:
    """Cuts text into tokens that join back to it. Threads may share one, and it can be pickled."""

    def __init__(
        self,
        model: PathName = "modern",
        *,
        method: str | None = None,
        parameters: Mapping[str, object] | None = None,
        workers: int = 1,
    ) -> None:
        """`model` is "modern", "classical" or a file. `workers` is the number of threads for batches."""
        if model == "auto":
            raise CimiaoError('a Segmenter needs one model: "classical", "modern" or a file')
        self.workers = Settings(workers=workers, parameters=parameters or {}).workers or 1
        self._parameters = dict(parameters or {})
        [self._file] = model_files(model, method).values()
        self._open(Guide())

    def _open(self, guide: Guide) -> None:
        self._model, self._guide, self._lock = load_model(self._file, self._parameters), guide, threading.Lock()
        self._cutter: Callable[[str], list[str]] | None = None

    def __getstate__(self) -> tuple[str, dict[str, object], Guide, int]:
        return self._file, self._parameters, self._guide, self.workers

    def __setstate__(self, state: tuple[str, dict[str, object], Guide, int]) -> None:
        self._file, self._parameters, guide, self.workers = state
        self._open(deepcopy(guide))  # Its arrays may be another's, or lent read-only, as joblib and Dask lend them.

    def cut(self, text: str, cut_all: bool = False, HMM: bool = True) -> list[str]:
        """The tokens of `text`, whitespace and punctuation among them.

        `cut_all` is jieba's full mode: every dictionary and user word too, overlapping. `HMM` has no effect.
        """
        if cut_all:
            from cimiao.segmenting.search import with_all_words

            return with_all_words(text, self.tokenize(text), self._guide.user)
        if type(text) is str and 0 < len(text) < SHORT and "\0" not in text:
            return (self._cutter or self._new_cutter())(text)
        return self._cut_any(_checked(text))

    lcut = cut

    def _cut_any(self, text: str) -> list[str]:
        codes = encode(text)
        return tokens_of(text, codes, self._model.cut(codes, np.array([len(codes)]), self._guide))

    def _new_cutter(self) -> Callable[[str], list[str]]:
        with self._lock:
            self._cutter = cutter = self._model.cutter(self._guide) if hasattr(self._model, "cutter") else self._cut_any
        return cutter

    def cut_many(self, texts: Iterable[str]) -> list[list[str]]:
        cut: list[list[str]] = []
        for text, types, offsets in self._cut_batches(texts, Batch.typed):
            tokens = types.tokens(text)
            cut += [tokens[start:end] for start, end in pairwise(offsets.tolist())]
        return cut

    def boundaries(self, texts: Iterable[str]) -> Boundaries:
        """Where the tokens end, with no string made."""
        batches = [(np.zeros(0, np.int64), np.zeros(1, np.int64)), *self._cut_batches(texts, Batch.rebased)]
        ends, counts = map(np.concatenate, zip(*batches, strict=True))
        return Boundaries(ends, counts.cumsum())

    def _cut_batches(self, texts: Iterable[str], finish: Callable[[Batch], Finished]) -> Iterator[Finished]:
        if isinstance(texts, str):
            raise TypeError("expected many texts, not one string; use cut(text), or pass [text]")
        listed = texts if isinstance(texts, list) else list(texts)
        limits = np.fromiter(map(len, listed), np.int64, len(listed)).cumsum()
        firsts = np.flatnonzero(np.diff((limits - 1) // BATCH, prepend=-2)).tolist()

        def cut(rows: tuple[int, int]) -> Finished:
            text = "".join(listed[rows[0] : rows[1]])
            codes, own = encode(text), limits[rows[0] : rows[1]] - (limits[rows[1] - 1] - len(text))
            return finish(Batch(text, codes, own, self._model.cut(codes, own, self._guide)))

        return ordered_map(cut, pairwise([*firsts, len(listed)]), min(self.workers, len(firsts)))

    def tokenize(self, text: str, mode: str = "default", HMM: bool = True) -> list[tuple[str, int, int]]:
        """Each token with its start and end. In the mode "search", the words inside a long token come before it."""
        if mode not in ("default", "search"):
            raise CimiaoError(f'mode is "default" or "search", not {mode!r}')
        tokens = self.cut(text)
        ends = list(accumulate(map(len, tokens)))
        placed = list(zip(tokens, chain([0], ends), ends, strict=False))
        if mode == "default":
            return placed
        from cimiao.segmenting.search import with_inner_words

        return with_inner_words(text, placed, self._guide.user)

    def cut_for_search(self, text: str, HMM: bool = True) -> list[str]:
        """The tokens, and the dictionary and user words inside them: what a search engine should index."""
        return [token for token, _, _ in self.tokenize(text, "search")]

    lcut_for_search = cut_for_search

    def add_word(self, word: str, freq: int | None = None, tag: str | None = None, *, force: bool = False) -> None:
        """Keep `word` whole where that breaks no neighbour; with `force`, even where it does.

        `freq` and `tag` are jieba's arguments. A frequency of 0 deletes the word; otherwise neither has an effect.
        """
        self._add(user_entries([(_checked(word), freq)], force))

    def del_word(self, word: str) -> None:
        """Never give `word` as one token."""
        self.add_word(word, 0)

    def load_userdict(self, file: PathName | IO[Any] | Iterable[str], *, force: bool = False) -> None:
        """Add the words of a plain list, another tool's dictionary, or one of our own lists: a file, or its lines."""
        if not (isinstance(file, str | os.PathLike) or hasattr(file, "read")):
            file = io.StringIO("\n".join(file))
        self._add(file_entries(cast("PathName | IO[Any]", file), force))

    def load_workspace(self, path: PathName, *, force: bool = False) -> None:
        """Add the accepted words of a review's workspace, and delete its rejected ones."""
        self._add(cutting_entries(Settings(workspace=path, force=force)))

    def _add(self, entries: Keys) -> None:
        with self._lock:
            slots = self._guide.user.slots
            self._guide.user.add(entries)
            if self._guide.user.slots is not slots:
                self._cutter = None

    def adapt(self, texts: Sources) -> None:
        """Learn the genre and the recurring words of a corpus, in place of any learned before."""
        from cimiao.segmenting.adapting import learn

        settings = Settings(model=self._file, parameters=self._parameters, phrases=False, workers=self.workers)
        found, genre = learn(*split_sources(texts), settings)
        with self._lock:
            self._guide, self._cutter = replace(self._guide, found=found, genre=genre), None


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected a string, not {type(text).__name__}")
    return text
