"""A corpus read into shards, and the means to run a round over them."""

import hashlib
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from cimiao import __version__
from cimiao.corpus.passages import Passage
from cimiao.corpus.readers import file_stamp, list_files
from cimiao.corpus.readers.packing import Piece, pack
from cimiao.corpus.readers.streams import is_url
from cimiao.corpus.shards import Shard
from cimiao.discovery import rounds
from cimiao.discovery.rounds import Bundle, Job, Part
from cimiao.discovery.runners import Runner, on_cluster, on_threads
from cimiao.discovery.stores import MemoryStore, work_folder
from cimiao.lattice.user_words import WANTED
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Keys, Offsets
from cimiao.lexicon.table import Table, entries_for
from cimiao.lexicon.user import source_entries, source_words, with_decisions
from cimiao.methods.storage import model_files
from cimiao.settings import PathName, Settings
from cimiao.threads import cores

BYTES_PER_CHARACTER = 110  # At the peak of a round.
RESERVE = 0.3  # The share of the memory that goes to the program and the shortlist.
BUNDLE_SHARDS = 24  # One task reads files of about this many bytes for each character of a shard.
READ, PROPOSED, COUNTED = 0.05, 0.6, 0.95  # How much of the job is done after each round.


@dataclass
class Survey:
    settings: Settings
    job: Job
    run: Runner
    known: Keys  # The user's known and rejected words, sorted.
    files: int
    parts: list[Part]
    sizes: list[int]
    models: list[str]
    documents: int

    def report(self, doing: str, done: float) -> None:
        if self.settings.progress:
            self.settings.progress(doing, done)

    def run_round(self, task: Callable[[Job, Part], None], result: str, doing: str, span: tuple[float, float]) -> None:
        """Run `task` on each shard whose item `result` is not yet in the store."""
        left = [part for part in self.parts if f"{result}-{part.number}" not in self.job.store]
        self.report(doing, span[1] - (span[1] - span[0]) * len(left) / max(len(self.parts), 1))
        for done, _ in enumerate(self.run(partial(task, self.job), left), len(self.parts) - len(left) + 1):
            self.report(doing, span[0] + (span[1] - span[0]) * done / len(self.parts))

    def merged(self, result: str) -> Iterator[dict[str, Any]]:
        return self.job.store.merged([f"{result}-{part.number}" for part in self.parts], self.settings.memory)

    def shard(self, number: int) -> Shard:
        """With its reposts blanked out."""
        return rounds.load_shard(self.job, self.parts[number])

    def visit(self, places: Offsets) -> Iterator[tuple[Shard, Offsets, Offsets]]:
        """Each shard that holds any of `places`, which of them it holds, and their offsets in it."""
        numbers, offsets = rounds.unpack_places(places)
        order = np.argsort(numbers, kind="stable")
        for which in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1) if len(order) else ():
            yield Shard.from_arrays(self.job.store[self.parts[numbers[which[0]]].name]), which, offsets[which]

    def drop_reposts(self, list_lines: Callable[[Job, Part], None] = rounds.list_lines, prefix: str = "") -> None:
        """A second way to tell reposts has its own `list_lines`, and a `prefix` for its items in the store."""
        if f"{prefix}firsts-{len(self.parts) - 1}" in self.job.store:
            return
        self.run_round(list_lines, f"{prefix}lines", "Reading", (READ, READ))
        firsts: list[list[Any]] = [[np.zeros(0, np.int32)] for _ in self.parts]
        for lines in self.merged(f"{prefix}lines"):
            numbers, offsets = rounds.unpack_places(np.sort(lines["most_place"])[::-1])
            pieces = np.split(offsets.astype(np.int32), np.searchsorted(numbers, range(1, len(firsts))))
            for gathered, piece in zip(firsts, pieces, strict=True):
                gathered.append(piece)
        for number, gathered in enumerate(firsts):
            self.job.store[f"{prefix}firsts-{number}"] = {"offsets": np.concatenate(gathered)}


def string_passages(strings: Sequence[str], size: int) -> Iterator[Passage]:
    for number, text in enumerate(strings, 1):
        if len(text) < size // 30:
            yield Passage(text, f"text {number}")
        else:
            yield from pack([Piece(text)], f"text {number}")


def bundle_up(files: list[str], sizes: list[int], limit: int, absolute: bool) -> list[Bundle]:
    bundles, filled = list[Bundle](), limit
    for name, size in zip(files, sizes, strict=True):
        if filled >= limit:
            bundles.append(Bundle(len(bundles) + 1, []))
            filled = 0
        bundles[-1].files.append((str(Path(name).absolute()) if absolute and not is_url(name) else name, name))
        filled += size
    return bundles


def user_words(settings: Settings) -> tuple[Table, Keys]:
    """The table that steers the cutting, and the keys of the words not to list."""
    known, rejected, words = map(source_words, (settings.known, settings.rejected, settings.words))
    keys = known.keys()
    beyond = known.take(dictionary().find(keys) < 0) if len(keys) else known
    entries = np.concatenate([entries_for(beyond, WANTED), source_entries(settings.words, settings.force)])
    return Table(entries if len(entries) else None), np.sort(np.concatenate([keys, rejected.keys(), words.keys()]))


def digest(described: object) -> str:
    return hashlib.sha256(repr(described).encode(errors="backslashreplace")).hexdigest()[:16]


@contextmanager
def surveying(
    strings: Sequence[str], paths: Sequence[PathName], settings: Settings, beside: Survey | None = None
) -> Iterator[Survey]:
    """Read a corpus. What is read depends on neither the order of the paths nor the number of workers.

    A corpus read `beside` one that is still open shares its cluster, and never its work folder.
    """
    settings = with_decisions(settings)
    files, models = sorted(list_files(paths)), model_files(settings.model, settings.method)
    stamps, (user, known) = [file_stamp(name) for name in files], user_words(settings)
    shard_size = min(settings.shard_size, int(settings.memory * (1 - RESERVE) - 200e6) // BYTES_PER_CHARACTER)
    room = max(int(settings.memory * (1 - RESERVE)) // (shard_size * BYTES_PER_CHARACTER), 1)
    job = Job(MemoryStore(), models, settings.reading, shard_size, settings.phrases, settings.default_dictionary)
    if settings.parameters:
        job = replace(job, parameters=dict(sorted(settings.parameters.items(), key=str)))
        job.model(next(iter(models)))  # Refuses bad ones before anything is read.

    # Pipes and strings can be read here only, and once. So are a few files: what fits one shard stays in memory.
    few = sum(size for size, _ in stamps) <= 4 * shard_size
    here = [name for name, (size, _) in zip(files, stamps, strict=True) if few or not size]
    elsewhere = [(name, size) for name, (size, _) in zip(files, stamps, strict=True) if size and not few]
    passages = rounds.bundle_passages(Bundle(0, [(name, name) for name in here]), job.reading)
    shards, held = rounds.shards_of(job, 0, chain([string_passages(strings, shard_size)], passages)), []
    if settings.progress:
        settings.progress("Reading", 0)
    for shard in shards:
        held.append(shard)
        if (small := sum(len(shard.codes) for shard in held) < shard_size and len(held) <= len(models)) is False:
            break
    else:
        small = not elsewhere and not settings.cluster

    with ExitStack() as stack:
        run = on_threads(min(settings.workers or cores(), room))
        if beside:
            run = beside.run
        elif settings.cluster:
            run = stack.enter_context(on_cluster(settings.cluster, settings.workers or min(cores(), room)))
        if not small:
            name = digest((__version__, str(Path.cwd()), files, replace(job, store=MemoryStore()), settings.memory))
            inputs = [
                stamps,
                *map(file_stamp, models.values()),
                hashlib.sha256(user.slots.data).hexdigest(),
                digest(strings),
            ]
            parent = Path(settings.work_dir) if settings.work_dir else None
            job = replace(job, store=stack.enter_context(work_folder(parent, name + "b" * bool(beside), inputs)))
        job.store["user"] = {"slots": user.slots}
        if "bundle-0" not in job.store:
            rounds.store_shards(job, 0, chain(held, shards))
        held.clear()
        bundles = bundle_up(
            [name for name, _ in elsewhere],
            [size for _, size in elsewhere],
            BUNDLE_SHARDS * shard_size,
            bool(settings.cluster),
        )
        for _ in run(
            partial(rounds.read_bundle, job), [one for one in bundles if f"bundle-{one.number}" not in job.store]
        ):
            pass
        survey = Survey(settings, job, run, known, len(files), [], [], [], 0)
        for number in range(len(bundles) + 1):
            listed = job.store[f"bundle-{number}"]
            survey.parts += [
                Part(len(survey.sizes) + order, f"shard-{number}-{order}") for order in range(len(listed["sizes"]))
            ]
            survey.sizes += listed["sizes"].tolist()
            survey.models += [list(models)[model] for model in listed["models"]]
            survey.documents += int(listed["documents"][0])
        if settings.model == "auto" and survey.parts and not (beside and set(beside.models) == set(survey.models)):
            logging.getLogger("cimiao").info("Picked %s", describe_models(survey))
        survey.drop_reposts()
        yield survey


def describe_models(survey: Survey) -> str:
    sizes: Counter[str] = Counter()
    for model, size in zip(survey.models, survey.sizes, strict=True):
        sizes[model] += size
    shares = {
        name: f" for {size / sizes.total():.0%} of the text" if len(sizes) > 1 else "" for name, size in sizes.items()
    }
    return " and ".join(f"the {name} model{share}" for name, share in shares.items())
