"""Gather passages into shards: bounded stretches of a corpus, each read by one model."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cimiao.compiled import kernel
from cimiao.corpus.characters import INVISIBLE, KIND_SHIFT, SPACE, Codes, character_table, decode, encode
from cimiao.corpus.passages import Passage
from cimiao.corpus.varieties import Chooser, peek

NEWLINE, BLANK = np.uint32(ord("\n")), np.uint32(ord(" "))
PASSAGE_COST = 8  # What a passage's citation weighs in a shard, in characters.

Offsets = NDArray[np.int64]


@kernel
def fill_tidy(characters: Codes, raw: Codes, codes: Codes, dropped: Offsets) -> int:
    """Copy `raw` as a shard holds it, and note where its invisible characters stood. Returns how many are left."""
    size = 0
    for offset in range(len(raw)):
        code = raw[offset]
        kind = characters[code] >> KIND_SHIFT
        if kind == INVISIBLE:
            dropped[offset - size] = offset
            continue
        unprintable = (code < 32) | (127 <= code < 160) | (0xD800 <= code < 0xE000)
        codes[size] = BLANK if (kind == SPACE) | (unprintable & (code != NEWLINE)) else code
        size += 1
    return size


@dataclass(frozen=True)
class Shard:
    """Passages, each ended by a line break. Invisible characters are gone, and other blanks and controls are spaces."""

    model: str
    codes: Codes
    starts: Offsets  # Of each passage.
    documents: Offsets  # A number for each passage's document, which rises through the corpus.
    dropped: Offsets  # For each invisible character, the offset that it stood before.
    origins: bytes  # The passages without their text, as JSON: only citing needs them.

    @classmethod
    def of(cls, model: str, passages: Sequence[Passage], documents: Sequence[int]) -> Self:
        raw = encode("\n".join([*(passage.text for passage in passages), ""]))
        codes, dropped = np.empty_like(raw), np.empty(len(raw), np.int64)
        codes = codes[: fill_tidy(character_table(), raw, codes, dropped)]
        dropped = dropped[: len(raw) - len(codes)]
        starts = np.cumsum([0, *(len(passage.text) + 1 for passage in passages)])[:-1]
        starts -= np.searchsorted(dropped, starts)
        origins = json.dumps([passage[1:] for passage in passages]).encode()
        return cls(model, codes, starts, np.array(documents, np.int64), dropped - np.arange(len(dropped)), origins)

    def to_arrays(self) -> dict[str, NDArray]:
        arrays = {name: getattr(self, name) for name in ("codes", "starts", "documents", "dropped")}
        return arrays | {"model": encode(self.model), "origins": np.frombuffer(self.origins, np.uint8)}

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray]) -> Self:
        numbers = (arrays[name] for name in ("codes", "starts", "documents", "dropped"))
        return cls(decode(arrays["model"]), *numbers, arrays["origins"].tobytes())  # type: ignore[call-arg,arg-type]

    def passages(self) -> list[Passage]:
        """Where each passage came from. Their text is left empty."""
        return self._passages

    @cached_property
    def _passages(self) -> list[Passage]:
        return [Passage("", *origin) for origin in json.loads(self.origins)]

    @cached_property
    def _breaks(self) -> Offsets:
        return np.append(-1, np.flatnonzero(self.codes == NEWLINE))

    def passage_at(self, offsets: Offsets) -> Offsets:
        return np.searchsorted(self.starts, offsets, "right") - 1

    def document_limits(self) -> Offsets:
        return np.append(self.starts[1:][np.diff(self.documents) != 0], len(self.codes))

    def lines_round(self, offsets: Offsets) -> tuple[Offsets, Offsets]:
        """The start and end of the line that holds each offset."""
        after = np.searchsorted(self._breaks, offsets)
        return self._breaks[after - 1] + 1, self._breaks[after]

    def cite(self, offsets: Offsets) -> list[str]:
        passages, breaks = self.passages(), self._breaks
        # Without marks, all of a line is cited alike.
        marked = np.array([bool(passage.marks) for passage in passages])[self.passage_at(offsets)]
        offsets, which = np.unique(np.where(marked, offsets, self.lines_round(offsets)[0]), return_inverse=True)
        numbers = self.passage_at(offsets)
        starts = self.starts[numbers]
        lines = np.searchsorted(breaks, offsets) - np.searchsorted(breaks, starts)
        hidden = np.searchsorted(self.dropped, offsets, "right") - np.searchsorted(self.dropped, starts)
        places = zip(numbers.tolist(), (offsets - starts + hidden).tolist(), lines.tolist(), strict=True)
        return np.array([passages[number].cite(offset, line) for number, offset, line in places], object)[
            which
        ].tolist()


def cut_shards(files: Iterable[Iterable[Passage]], chooser: Chooser, size: int, document: int = 0) -> Iterator[Shard]:
    """Each shard closes with the passage that takes it to `size` characters. `document` is the last number used."""
    gathered: dict[str, tuple[list[Passage], list[int]]] = {}
    sizes: dict[str, int] = {}
    for file in files:
        sample, passages = peek(file)
        model, last = chooser.choose(sample), None
        for passage in passages:
            document += last != (last := (passage.source, passage.record))
            waiting = gathered.setdefault(model, ([], []))
            waiting[0].append(passage)
            waiting[1].append(document)
            sizes[model] = sizes.get(model, 0) + len(passage.text) + PASSAGE_COST
            if sizes[model] >= size:
                yield Shard.of(model, *gathered.pop(model))
                sizes[model] = 0
    while gathered:
        model = min(gathered)
        yield Shard.of(model, *gathered.pop(model))
