"""Cut files of any size, a line out for each line in."""

import logging
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cimiao.corpus.characters import encode
from cimiao.corpus.passages import LONGEST_PASSAGE, Passage
from cimiao.corpus.readers import file_stamp, read_file
from cimiao.corpus.readers.streams import is_pipe, opened
from cimiao.corpus.varieties import SAMPLE, Chooser, peek
from cimiao.errors import CimiaoError
from cimiao.lattice.strings import lines_of
from cimiao.lexicon.table import Table
from cimiao.lexicon.user import cutting_entries
from cimiao.methods.protocol import Guide, Model, whole_text
from cimiao.methods.storage import load_model, model_files
from cimiao.settings import PathName, Settings
from cimiao.threads import cores, ordered_map

FEWEST_BYTES = 120  # Less text has nothing to adapt to.
LEARNING = 0.7  # Its share of the time.
SPACED = 1.2  # Spaces make the output about this many times as long as the input.


class Stretch(NamedTuple):
    model: Model
    guide: Guide
    passages: list[Passage]


def cut_stretch(stretch: Stretch) -> bytes:
    text = "".join(passage.text if passage.unfinished else passage.text + "\n" for passage in stretch.passages)
    codes = encode(text)
    documents = groupby(stretch.passages, attrgetter("source", "record"))
    limits = np.cumsum([sum(len(one.text) + (not one.unfinished) for one in passages) for _, passages in documents])
    lines = lines_of(codes, stretch.model.cut(codes, limits, stretch.guide))
    return (lines + " " * (stretch.passages[-1].unfinished and bool(lines))).encode(errors="replace")


def batched(passages: Iterable[Passage], size: int) -> Iterator[list[Passage]]:
    batch, filled = [], 0
    for passage in passages:
        batch.append(passage)
        filled += len(passage.text) + 1
        if filled >= size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def stretches(files: Sequence[str], settings: Settings, found: Table | None, adapt: bool) -> Iterator[Stretch]:
    """A file's opening picks its model and, when adapting, its genre. A pipe is not kept waiting for more."""
    models, picked = model_files(settings.model, settings.method), set()
    if settings.parameters:  # Bad ones are refused before a pipe is waited for.
        load_model(next(iter(models.values())), settings.parameters)
    chooser, reading = Chooser(models), replace(settings.reading, keep_lines=True)
    steered = settings.words or settings.rejected or settings.workspace
    guide = Guide(Table(cutting_entries(settings) if steered else None), found or Table(), adapting=adapt)
    for name in files:
        eager = is_pipe(name)
        sample, passages = peek(read_file(name, reading), 1 if eager else SAMPLE)
        if not sample and not (passages := list(passages)):  # type: ignore[assignment]
            continue
        choice = chooser.choose(sample)
        if found is None and settings.model == "auto" and choice not in picked:
            picked.add(choice)
            logging.getLogger("cimiao").info("Picked the %s model", choice)
        model = load_model(models[choice], settings.parameters)
        own = guide if found is None else replace(guide, genre=model.genre_of(whole_text(encode(sample))))
        for batch in batched(passages, 1 if eager else LONGEST_PASSAGE // 4):
            yield Stretch(model, own, batch)


def spool(pipes: Sequence[str], parent: PathName | None, stack: ExitStack) -> dict[str, str]:
    """For each pipe, a file with its bytes, which can be read twice and goes when `stack` closes."""
    from tempfile import TemporaryDirectory, gettempdir

    copies = {}
    try:
        Path(parent or gettempdir()).mkdir(parents=True, exist_ok=True)
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="cimiao-", dir=parent)))
        for number, name in enumerate(pipes):
            copies[name] = folder / str(number) / ("standard input" if name == "-" else Path(name).name)
            copies[name].parent.mkdir()
            with copies[name].open("wb") as stream:
                stream.writelines(chunks_in(name))
    except OSError as error:
        message = f"cannot be written: {error.strerror}; name another folder with --work-dir, or use --no-adapt"
        raise CimiaoError(f"{parent or gettempdir()}: {message}") from error
    return {name: str(copy) for name, copy in copies.items()}


def chunks_in(name: str) -> Iterator[bytes]:
    """As a generator, it keeps a failure to write them from being blamed on `name`."""
    with opened(name) as chunks:
        yield from chunks


def segment_files(files: Sequence[str], settings: Settings, adapt: bool = True) -> Generator[bytes, None, None]:
    """The segmented text of the files that `list_files` gave, in pieces of UTF-8."""
    with ExitStack() as stack:
        found, pipes = None, list(filter(is_pipe, files))
        copies = spool(pipes, settings.work_dir, stack) if adapt and pipes else {}
        files, streaming = [copies.get(name, name) for name in files], bool(pipes) and not adapt
        size = sum(file_stamp(name)[0] for name in files)
        if adapt and size >= FEWEST_BYTES:
            from cimiao.segmenting.adapting import learn

            own = replace(settings, progress=lambda doing, done: settings.report(doing, done * LEARNING))
            found, _ = learn([], files, own, copies.values())
        workers = settings.workers or cores() if size > LONGEST_PASSAGE and not streaming else 1
        first, done = LEARNING if found and found.filled else 0.0, 0
        for piece in ordered_map(cut_stretch, stretches(files, settings, found, adapt), workers):
            yield piece
            done += len(piece)
            if size and not streaming:
                settings.report("Cutting", first + (1 - first) * min(done / SPACED / size, 1))
