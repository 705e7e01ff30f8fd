"""The work done on each shard. Each round is a pure function from the store to the store, for a thread or for Dask.

A place is a shard's number and an offset in it, as one integer. Tables hold numbers only: strings stay in the
shards, and are fetched by place once it is known which are wanted.
"""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.passages import Reading
from cimiao.corpus.shards import BLANK, Shard
from cimiao.discovery.phrases import propose_phrases
from cimiao.discovery.phrases.uses import outside_phrases, phrase_uses
from cimiao.discovery.stores import Store
from cimiao.lattice.matches import Matches, find_matches
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import MULTIPLIER, Groups, Offsets, Spans
from cimiao.lexicon.table import Table
from cimiao.methods.pooling import occurrence_evidence, pool
from cimiao.methods.protocol import Columns, Guide, Model, Text
from cimiao.methods.storage import BUNDLED, load_model
from cimiao.settings import VARIETIES
from cimiao.threads import both

SHORTEST_REPOST = 10  # A shorter line may well be said twice.
OFFSET_BITS, PLACE_BITS = 24, 50
OFFSET, PLACE = (1 << OFFSET_BITS) - 1, (1 << PLACE_BITS) - 1


@dataclass(frozen=True)
class Job:
    store: Store
    models: dict[str, str]  # Files, by the names that shards give them.
    reading: Reading
    shard_size: int
    phrases: bool
    default_dictionary: bool
    parameters: dict[str, object] = field(default_factory=dict)

    def model(self, name: str) -> Model:
        """A worker takes a bundled model from its own copy of the package, wherever that is installed."""
        file = Path(self.models[name])
        return load_model(BUNDLED / file.name if name in VARIETIES else file, self.parameters)


class Part(NamedTuple):
    """A shard: its number in the corpus, and its name in the store."""

    number: int
    name: str


def first_place(part: Part, offsets: Offsets) -> Offsets:
    """Places, so written that the largest is the earliest."""
    return PLACE - (part.number << OFFSET_BITS | offsets)


def unpack_places(packed: Offsets) -> tuple[Offsets, Offsets]:
    places = PLACE - (packed & PLACE)
    return places >> OFFSET_BITS, places & OFFSET


def long_lines(codes: NDArray) -> Spans:
    lines = Spans.of_lines(codes)
    return lines.take(lines.lengths >= SHORTEST_REPOST)


def list_lines(job: Job, part: Part) -> None:
    """Round zero: the shard's distinct lines, from which the corpus's reposts are told."""
    lines = long_lines(job.store[part.name]["codes"])
    groups = Groups(lines.keys())
    places = first_place(part, lines.starts[groups.firsts])
    job.store[f"lines-{part.number}"] = {"key": groups.keys, "most_place": places}


def load_shard(job: Job, part: Part, prefix: str = "") -> Shard:
    """The shard with every line that came earlier in the corpus blanked out."""
    shard = Shard.from_arrays(job.store[part.name])
    lines = long_lines(shard.codes)
    firsts = job.store[f"{prefix}firsts-{part.number}"]["offsets"]
    reposts = lines.take(~np.isin(lines.starts, firsts, assume_unique=True))
    if not len(reposts.starts):
        return shard
    codes = shard.codes.copy()
    codes[reposts.positions()] = BLANK
    return replace(shard, codes=codes)


def open_shard(job: Job, part: Part, spare_core: bool = False) -> tuple[Shard, Text, Model, Guide]:
    """The first time, it stores the shard's outline: its genre, and its characters without blanks and reposts."""
    shard = load_shard(job, part)
    text, model = Text(shard.codes, shard.document_limits(), 1 + spare_core), job.model(shard.model)
    if (name := f"outline-{part.number}") not in job.store:
        read = np.count_nonzero(shard.codes > BLANK)
        job.store[name] = {"genre": np.array([model.genre_of(text)]), "characters": np.array([read])}
    return shard, text, model, Guide(Table.over(job.store["user"]["slots"]), genre=int(job.store[name]["genre"][0]))


def candidate_table(part: Part, words: Spans, evidence: Columns, drop_known: bool) -> Columns:
    keys = words.keys()
    table: Columns = {
        "key": keys,
        "most_place": first_place(part, words.starts),
        "most_length": words.lengths.astype(np.uint8),
    }
    kept = np.flatnonzero((dictionary().find(keys) < 0) | (not drop_known))
    return {name: column[kept] for name, column in (table | evidence).items()}


def propose(job: Job, part: Part, spare_core: bool = False) -> None:
    """Round one: the shard's candidates, with its share of the evidence for each."""
    _, text, model, guide = open_shard(job, part, spare_core)
    chances, words, evidence = model.propose(text, guide)
    if job.phrases:
        phrases = propose_phrases(text, chances)
        job.store[f"phrases-{part.number}"] = candidate_table(part, *phrases, job.default_dictionary)
    job.store[f"words-{part.number}"] = candidate_table(part, words, evidence, job.default_dictionary)


def tally(shard: Shard, part: Part, matches: Matches, evidence: Columns) -> tuple[Columns, Columns]:
    """Pool the evidence of each string's occurrences, with its documents and best example; and its spellings."""
    groups, used = Groups(matches.keys), np.flatnonzero(evidence["count"])
    quality = (evidence["most"] * 20).astype(np.int64) + 32 * evidence["count"]
    table = {"key": groups.keys} | pool(
        groups, evidence | {"most_example": quality << PLACE_BITS | first_place(part, matches.starts)}
    )
    numbers, documents = groups.numbers[used], shard.documents[shard.passage_at(matches.starts[used])]
    distinct = Groups((matches.keys[used] + documents.view(np.uint64)) * MULTIPLIER).firsts
    table["documents"] = np.bincount(numbers[distinct], minlength=len(groups.keys))
    # A document that runs on from one shard into the next is to be counted once.
    for name, edge in (("opening", shard.documents[0]), ("closing", shard.documents[-1])):
        table[name] = np.zeros(len(groups.keys), np.int64)
        table[name][numbers[documents == edge]] = edge
    spelt = Groups(Spans(shard.codes, matches.starts[used], matches.ends[used]).keys())
    first = used[spelt.firsts]
    spellings = {"key": spelt.keys, "count": spelt.sum(), "most_word": matches.keys[first]}
    return table, spellings | {"most_place": first_place(part, matches.starts[first])}


def count(job: Job, part: Part, spare_core: bool = False) -> None:
    """Round two: every occurrence in the shard of every shortlisted word and phrase of the whole corpus."""
    shard, text, model, guide = open_shard(job, part, spare_core)
    tables = {name: Table.over(slots) for name, slots in job.store.shared("shortlist").items()}
    chances, matches = both(
        partial(model.weigh, text, replace(guide, found=tables["found"])),
        partial(find_matches, tables.get("words", tables["found"]), text.codes),
        spare_core,
    )
    phrases, phrase_evidence, covered = phrase_uses(tables["phrases"], text.codes, chances)
    evidence = occurrence_evidence(chances, matches) | model.observe(chances, matches)
    evidence |= outside_phrases(evidence, matches, covered)
    for kind, found in {"phrase": (phrases, phrase_evidence), "word": (matches, evidence)}.items():
        table, job.store[f"{kind}-spellings-{part.number}"] = tally(shard, part, *found)
        job.store[f"{kind}-counts-{part.number}"] = table
