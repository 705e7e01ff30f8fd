"""A corpus read into shards, and the means to run a round over them."""

import hashlib
import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from cimiao import __version__
from cimiao.corpus.readers import file_stamp, list_files
from cimiao.corpus.readers.streams import is_pipe
from cimiao.corpus.shards import Shard
from cimiao.discovery import rounds
from cimiao.discovery.budget import Budget, release_memory
from cimiao.discovery.folders import Identity, work_folder
from cimiao.discovery.intake import bundle_up, look_ahead, read_corpus, shards_of
from cimiao.discovery.rounds import Job, Part
from cimiao.discovery.runners import Runner, on_cluster, on_threads
from cimiao.discovery.stores import MemoryStore
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Keys, Offsets
from cimiao.lexicon.table import WANTED, Table, entries_for
from cimiao.lexicon.user import source_entries, source_words, with_decisions
from cimiao.methods.protocol import Columns
from cimiao.methods.storage import model_files
from cimiao.settings import RESUMING, PathName, Settings
from cimiao.threads import cores

WORTH_A_THREAD = 200_000
READ, PROPOSED, SHORTLISTED, COUNTED = 0.05, 0.62, 0.66, 0.89  # How much of the job is done by then.
ROOMY = 1_000_000  # Fewer characters leave no memory worth releasing.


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

    @property
    def budget(self) -> Budget:
        return Budget.of(self.settings)

    @property
    def threads(self) -> int:
        return local_threads(self.settings)

    @property
    def spare_core(self) -> bool:
        """Whether the shards leave a thread idle, and are long enough for it to be of use."""
        return self.threads > len(self.parts) and max(self.sizes) > WORTH_A_THREAD

    def run_round(self, task: Callable[[Job, Part], None], result: str, doing: str, span: tuple[float, float]) -> None:
        """Run `task` on each shard whose item `result` is not yet in the store."""
        left = [part for part in self.parts if f"{result}-{part.number}" not in self.job.store]
        to_do, pace = sum(self.sizes[part.number] for part in left), (span[1] - span[0]) / max(sum(self.sizes), 1)
        if len(left) < len(self.parts):
            self.settings.report(RESUMING, span[1] - pace * to_do)
        self.settings.report(doing, span[1] - pace * to_do)
        for _, part in zip(self.run(partial(task, self.job), left), left, strict=True):
            to_do -= self.sizes[part.number]
            self.settings.report(doing, span[1] - pace * to_do)
        self.end_stage()

    def end_stage(self) -> None:
        if sum(self.sizes) > ROOMY:
            release_memory()

    def merged(self, result: str) -> Iterator[Columns]:
        return self.job.store.merged([f"{result}-{part.number}" for part in self.parts], self.budget.merging)

    def shard(self, number: int) -> Shard:
        """With its reposts blanked out."""
        return rounds.load_shard(self.job, self.parts[number])

    def visit(self, places: Offsets) -> Iterator[tuple[Shard, Offsets, Offsets]]:
        """Each shard that holds any of `places`, which of them it holds, and their offsets in it, in order."""
        order = np.argsort(-(places & rounds.PLACE))
        numbers, offsets = rounds.unpack_places(places[order])
        edges = np.searchsorted(numbers, range(len(self.parts) + 1))
        for part in self.parts:
            if (own := slice(*edges[part.number : part.number + 2])).start < own.stop:
                yield Shard.from_arrays(self.job.store[part.name]), order[own], offsets[own]

    def drop_reposts(self, list_lines: Callable[[Job, Part], None] = rounds.list_lines, prefix: str = "") -> None:
        """A second way to tell reposts has its own `list_lines`, and a `prefix` for its items in the store."""
        if f"{prefix}firsts-{len(self.parts) - 1}" in self.job.store:
            return
        self.run_round(list_lines, f"{prefix}lines", "Reading", (READ, READ))
        firsts = [bytearray() for _ in self.parts]
        for lines in self.merged(f"{prefix}lines"):
            numbers, offsets = rounds.unpack_places(np.sort(lines["most_place"])[::-1])
            pieces = np.split(offsets.astype(np.int32), np.searchsorted(numbers, range(1, len(firsts))))
            for gathered, piece in zip(firsts, pieces, strict=True):
                gathered.extend(piece.data)
        for number, gathered in enumerate(firsts):
            self.job.store[f"{prefix}firsts-{number}"] = {"offsets": np.frombuffer(gathered, np.int32)}

    def describe_models(self) -> str:
        sizes: Counter[str] = Counter()
        for model, size in zip(self.models, self.sizes, strict=True):
            sizes[model] += size
        share = " for {:.0%} of the text" * (len(sizes) > 1)
        return " and ".join(f"the {name} model{share.format(size / sizes.total())}" for name, size in sizes.items())


def user_words(settings: Settings) -> tuple[Table, Keys]:
    """The table that steers the cutting, and the keys of the words not to list."""
    known, rejected, words = map(source_words, (settings.known, settings.rejected, settings.words))
    keys = known.keys()
    beyond = known.take(dictionary().find(keys) < 0) if len(keys) else known
    entries = np.concatenate([entries_for(beyond, WANTED), source_entries(settings.words, settings.force)])
    return Table(entries if len(entries) else None), np.sort(np.concatenate([keys, rejected.keys(), words.keys()]))


def digest(*described: object) -> str:
    state = hashlib.sha256()
    for one in described:
        state.update(one.data if isinstance(one, np.ndarray) else repr(one).encode(errors="backslashreplace"))
    return state.hexdigest()[:16]


def job_of(settings: Settings) -> Job:
    models, size = model_files(settings.model, settings.method), Budget.of(settings).shard_size
    parameters = dict(sorted(settings.parameters.items(), key=str))
    job = Job(MemoryStore(), models, settings.reading, size, settings.phrases, settings.default_dictionary, parameters)
    if parameters:
        job.model(next(iter(models)))  # Refuses bad ones before anything is read.
    return job


def local_threads(settings: Settings) -> int:
    return min(settings.workers or cores(), Budget.of(settings).threads)


def open_runner(stack: ExitStack, settings: Settings) -> Runner:
    if not settings.cluster:
        return on_threads(local_threads(settings))
    processes = settings.workers or min(cores(), Budget.of(settings).processes)
    return stack.enter_context(on_cluster(settings.cluster, processes))


def identity_of(settings: Settings, job: Job, name: object, *inputs: object) -> Identity:
    """`name` tells the corpus from others, and `inputs` tell its state."""
    models = [file_stamp(file) for file in job.models.values()]
    state = digest(__version__, models, settings.min_score, settings.memory, *inputs)
    return Identity(digest(str(Path.cwd()), name, job), state)


@contextmanager
def surveying(
    strings: Sequence[str],
    paths: Sequence[PathName],
    settings: Settings,
    beside: Survey | None = None,
    spooled: Collection[str] = (),
) -> Iterator[Survey]:
    """Read a corpus. One that is smaller than a shard stays in memory.

    A corpus read `beside` one that is still open shares its cluster. `spooled` files are passing copies of pipes.
    """
    settings = with_decisions(settings)
    stamps, job = {name: file_stamp(name) for name in sorted(list_files(paths))}, job_of(settings)
    (user, known), sizes = user_words(settings), {name: size for name, (size, _) in stamps.items()}
    pipes = {name for name, size in sizes.items() if name in spooled or (not size and is_pipe(name))}
    bundles = bundle_up(sizes, pipes, job.shard_size, bool(settings.cluster))
    with ExitStack() as stack:
        run = beside.run if beside else open_runner(stack, settings)
        settings.report("Reading", 0)
        own, small = look_ahead(shards_of(job, bundles[0], strings), job)
        if not small or len(bundles) > 1 or settings.cluster:
            identity = identity_of(settings, job, (*stamps, bool(beside)), stamps, user.slots, known, *strings)
            job = replace(job, store=stack.enter_context(work_folder(settings.work_dir, None if pipes else identity)))
        job.store["user"] = {"slots": user.slots}
        contents = read_corpus(job, run, own, bundles, lambda share: settings.report("Reading", share * READ))
        survey = Survey(settings, job, run, known, len(stamps), *contents)
        if settings.model == "auto" and survey.parts and not (beside and set(beside.models) == set(survey.models)):
            logging.getLogger("cimiao").info("Picked %s", survey.describe_models())
        survey.drop_reposts()
        yield survey
