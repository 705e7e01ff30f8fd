"""Read a corpus into the store as shards. What they hold depends on neither the order of paths nor the workers."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cimiao.corpus.passages import LONGEST_PASSAGE, Passage
from cimiao.corpus.readers import read_file
from cimiao.corpus.readers.packing import Piece, pack
from cimiao.corpus.readers.streams import CHUNK, is_url
from cimiao.corpus.shards import Shard, cut_shards
from cimiao.corpus.varieties import SAMPLE, TELLING, Chooser
from cimiao.discovery.rounds import Job, Part
from cimiao.discovery.runners import Runner

FEW_BYTES = 4  # Files of up to this many bytes for each character of a shard may well fit one.
BUNDLE_BYTES = 24  # One task reads files of about this many bytes for each character of a shard.
DOCUMENT_BITS = 32  # A document's number has its bundle's number above these.


class Bundle(NamedTuple):
    """Files that one task reads, each as the path to open and the name to cite. The calling process reads number 0."""

    number: int
    files: list[tuple[str, str]]
    size: int


class Contents(NamedTuple):
    parts: list[Part]
    sizes: list[int]  # The characters of each shard,
    models: list[str]  # and the name of its model.
    documents: int


def bundle_up(sizes: Mapping[str, int], pipes: Collection[str], shard_size: int, absolute: bool) -> list[Bundle]:
    """Bundle 0 has what no other process could read; or everything, if that is little."""
    few = sum(sizes.values()) <= FEW_BYTES * shard_size
    names: list[list[str]] = [[]]
    filled = limit = BUNDLE_BYTES * shard_size
    for name, size in sizes.items():
        if few or name in pipes:
            names[0].append(name)
            continue
        if filled >= limit:
            names.append([])
            filled = 0
        names[-1].append(name)
        filled += size

    def path_of(name: str) -> str:
        return str(Path(name).absolute()) if absolute and name not in pipes and not is_url(name) else name

    return [
        Bundle(number, [(path_of(name), name) for name in own], sum(sizes[name] for name in own))
        for number, own in enumerate(names)
    ]


def strings_as_files(strings: Sequence[str]) -> Iterator[Iterable[Passage]]:
    """A string that is long enough to choose its model is a file of its own. Shorter ones in a row share one."""
    short, filled = list[Passage](), 0
    for number, text in enumerate(strings, 1):
        if short and (len(text) >= TELLING or filled >= SAMPLE):
            yield short
            short, filled = [], 0
        if len(text) > LONGEST_PASSAGE:
            yield pack((Piece(text[at : at + CHUNK]) for at in range(0, len(text), CHUNK)), f"text {number}")
        elif len(text) >= TELLING:
            yield [Passage(text, f"text {number}")]
        else:
            short.append(Passage(text, f"text {number}"))
            filled += len(text) + 1
    yield short


def shards_of(job: Job, bundle: Bundle, strings: Sequence[str] = ()) -> Iterator[Shard]:
    def passages(path: str, name: str) -> Iterator[Passage]:
        read = read_file(path, job.reading)
        return read if path == name else (passage._replace(source=name) for passage in read)

    files = chain(strings_as_files(strings), (passages(*file) for file in bundle.files))
    return cut_shards(files, Chooser(job.models), job.shard_size, bundle.number << DOCUMENT_BITS)


def look_ahead(shards: Iterator[Shard], job: Job) -> tuple[Iterator[Shard], bool]:
    """The same shards, and whether all of them together are smaller than a full one."""
    held, small = list[Shard](), True
    while small and (shard := next(shards, None)):
        held.append(shard)
        small = len(held) <= len(job.models) and sum(len(one.codes) for one in held) < job.shard_size
    return chain((held.pop(0) for _ in range(len(held))), shards), small


def store_shards(job: Job, number: int, shards: Iterable[Shard]) -> None:
    sizes, models, documents = [], [], 0
    for order, shard in enumerate(shards):
        if (name := f"shard-{number}-{order}") not in job.store:
            job.store[name] = shard.to_arrays()
        sizes.append(len(shard.codes))
        models.append(list(job.models).index(shard.model))
        documents = max(documents, int(shard.documents[-1]) - (number << DOCUMENT_BITS))
    listed = {"sizes": sizes, "models": models, "documents": [documents]}
    job.store[f"bundle-{number}"] = {name: np.array(numbers, np.int64) for name, numbers in listed.items()}


def read_bundle(job: Job, bundle: Bundle) -> None:
    store_shards(job, bundle.number, shards_of(job, bundle))


def read_corpus(
    job: Job, run: Runner, own: Iterable[Shard], bundles: list[Bundle], report: Callable[[float], None]
) -> Contents:
    """`own` are the shards of bundle 0. `report` is told what share of the files is read."""
    if "bundle-0" not in job.store:
        store_shards(job, 0, own)
    left = [bundle for bundle in bundles if f"bundle-{bundle.number}" not in job.store]
    done, total = 0, sum(bundle.size for bundle in left)
    for _, bundle in zip(run(partial(read_bundle, job), left), left, strict=True):
        done += bundle.size
        report(done / max(total, 1))

    listed = [job.store[f"bundle-{bundle.number}"] for bundle in bundles]
    names = [f"shard-{number}-{order}" for number, one in enumerate(listed) for order in range(len(one["sizes"]))]
    return Contents(
        [Part(*numbered) for numbered in enumerate(names)],
        [size for one in listed for size in one["sizes"].tolist()],
        [list(job.models)[model] for one in listed for model in one["models"]],
        sum(int(one["documents"][0]) for one in listed),
    )
