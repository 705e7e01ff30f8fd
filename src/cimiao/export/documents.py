"""Find the documents that hold any of some words: those that a search index must take in again."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cimiao.atomic import replacing
from cimiao.corpus.characters import fold_codes
from cimiao.corpus.passages import Passage, Reading
from cimiao.corpus.readers import read_file
from cimiao.corpus.shards import Shard, cut_shards
from cimiao.corpus.varieties import Chooser
from cimiao.export.tables import text_column, writer_for
from cimiao.lattice.matches import find_matches
from cimiao.lexicon.keys import Spans, locate
from cimiao.lexicon.table import Table, entries_for
from cimiao.lexicon.user import spans_of

SHARD_SIZE = 1_000_000


class Document(NamedTuple):
    document: str  # A record's id. Failing that its citation, or the name of a file that holds no records.
    file: str
    words: tuple[str, ...]  # In the order of the list.


def name_of(passage: Passage) -> str:
    if not passage.record:
        return passage.source
    citation = passage.cite(0, 0)
    return passage.record if citation.endswith(f", id {passage.record}") else citation


class Finder:
    def __init__(self, words: Spans) -> None:
        self.keys, self.numbers = np.unique(words.keys(), return_index=True)
        self.table = Table(entries_for(words.take(words.lengths > 1), 1))
        self.characters = words.codes[words.starts[words.lengths == 1]]  # A table matches only longer strings.

    def hits(self, shard: Shard) -> Iterator[tuple[int, Passage, list[int]]]:
        """For each passage that holds a word: its document's number, its origin, and the numbers of its words."""
        matches, folded = find_matches(self.table, shard.codes), fold_codes(shard.codes)
        alone = np.flatnonzero(np.isin(folded, self.characters))
        rows = locate(self.keys, np.append(matches.keys, Spans(folded, alone, alone + 1).keys()))
        holders = shard.passage_at(np.append(matches.starts, alone)[rows >= 0])
        pairs = np.unique(holders << 32 | self.numbers[rows[rows >= 0]])
        origins = shard.passages()
        for holder, group in groupby(pairs.tolist(), lambda pair: pair >> 32):
            yield int(shard.documents[holder]), origins[holder], [pair & 0xFFFFFFFF for pair in group]


def find_documents(words: Sequence[str], files: Iterable[str], reading: Reading) -> Iterator[Document]:
    """In corpus order. Any occurrence counts, in either script and in reposts too, since any may change the tokens."""
    finder = Finder(spans_of(words))
    shards = cut_shards((read_file(name, reading) for name in files), Chooser([""]), SHARD_SIZE)
    for _, hits in groupby((hit for shard in shards for hit in finder.hits(shard)), itemgetter(0)):
        numbers = set[int]()
        for hit in hits:
            origin = hit[1]
            numbers.update(hit[2])
        yield Document(name_of(origin), origin.source, tuple(words[number] for number in sorted(numbers)))


def write_documents(documents: Iterable[Document], path: Path | None) -> int:
    """A table if the extension of `path` asks for one, or else each name on a line, exactly. Returns how many."""
    write, count = writer_for(path) if path and path.suffix.lower() not in ("", ".txt") else None, 0
    with replacing(path) if path else nullcontext(sys.stdout.buffer) as stream:
        if write:
            rows = [(name, file, " ".join(words)) for name, file, words in documents]
            write({name: text_column([row[at] for row in rows]) for at, name in enumerate(Document._fields)}, stream)
            return len(rows)
        for document in documents:
            stream.write(f"{document.document}\n".encode(errors="surrogateescape"))
            count += 1
    return count
