"""Read word lists, other tools' dictionaries and our own output."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from os import PathLike, fspath
from typing import IO, Any

from cimiao.corpus.readers.decoding import decode, split_lines
from cimiao.corpus.readers.formats import JSON_START, ZIP
from cimiao.corpus.readers.streams import CHUNK, blaming, chunks_of, opened, suffix_of
from cimiao.errors import CimiaoError

Entry = tuple[str, int | None]

_WORD_COLUMNS = ("word", "term", "tagval", "词", "詞", "词语", "詞語", "词条", "詞條", "词汇", "詞彙")
_COUNT_COLUMNS = ("count", "freq", "frequency", "词频", "詞頻")
_HEADER = r'(?i)\s*"?word"?[\t,;]"?(?:score|count|freq)'
_RIME_HEADER = r"(?m)^(?:---|name:)"
_FORMATTED_COUNT = re.compile(r"([1-9]\d{0,2}(?:[,.\s]\d{3})+|\d+)(?:[.,]00?)?")
# Parts of speech that are not also English words, so that "blue moon" and "plan b" stay whole.
_TAG = re.compile(r"n|v|(?i:n[rstzx][a-z]?|n[bfhimnw]|nn[dt]|v[dgin]|eng)|PER|LOC|ORG|TIME")


def read_words(path: str | PathLike[str] | IO[str] | IO[bytes]) -> Iterator[Entry]:
    """Each word of a list, with its frequency where it has one. A frequency of 0 asks, as in jieba, for deletion."""
    if isinstance(path, str | PathLike):
        with opened(fspath(path)) as chunks:
            yield from _entries(chunks, fspath(path), None)
        return
    name = str(getattr(path, "name", "word list"))
    with blaming(name):
        stream: IO[Any] = path
        if isinstance(stream.read(0), str):
            yield from _entries(_encoded(stream), name, "utf-8")
        else:
            yield from _entries(chunks_of(stream), name, None)


def _encoded(stream: IO[str]) -> Iterator[bytes]:
    try:
        while text := stream.read(CHUNK):
            yield text.encode()
    except UnicodeError as error:
        raise CimiaoError(f"was opened in the wrong encoding ({error})") from None


def _entries(chunks: Iterator[bytes], name: str, encoding: str | None) -> Iterator[Entry]:
    first, suffix = next(chunks, b""), suffix_of(name)
    chunks = chain([first], chunks)
    if first.startswith(ZIP):
        return _package_entries(chunks, name)
    rest = decode(chunks, name, encoding, nameable=False)
    head = next(rest, "")
    blocks = chain([head], rest)
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(JSON_START, head):
        return _json_entries(blocks)
    if suffix == ".csv" or re.match(_HEADER, head):
        from cimiao.corpus.readers.tables import delimited_rows

        return _table_entries(delimited_rows(head, rest, suffix), guarded="\t" not in head.partition("\n")[0])
    if name.endswith(".dict.yaml") or ("\n..." in head and re.search(_RIME_HEADER, head.partition("\n...")[0])):
        return _rime_entries(split_lines(blocks))
    return _line_entries(split_lines(blocks))


def _count(cell: str) -> int | None:
    """A positive whole number, also as a spreadsheet writes it: 1,200 or 12.0."""
    if not cell.isdecimal() and (found := _FORMATTED_COUNT.fullmatch(cell)):
        cell = re.sub(r"\D", "", found[1])
    return (int(cell) or None) if cell.isdecimal() and len(cell) < 20 else None


def _line_entries(lines: Iterable[str]) -> Iterator[Entry]:
    """One word a line. The commonest shapes come first, since a dictionary has half a million lines."""
    for line in lines:
        parts = line.split()
        size = len(parts)
        if size == 1:
            yield parts[0], None
        elif not size or parts[0] == "#" or parts[0].startswith("#@"):
            continue
        elif (
            (count := parts[1]).isdecimal()
            and count[0] != "0"
            and len(count) < 20
            and (size == 2 or (size == 3 and parts[2].isascii() and parts[2].islower() and not parts[0].isascii()))
        ):
            yield parts[0], int(count)
        elif "\t" in line.strip():
            yield _tabbed_entry([cell.strip() for cell in line.strip().split("\t")])
        else:
            yield _spaced_entry(parts)


def _tabbed_entry(cells: list[str]) -> Entry:
    """Tabs leave no doubt where the word ends. Only word, 0, tag is jieba's order to delete."""
    if len(cells) == 3 and cells[1] == "0" and cells[2].isalpha():
        return cells[0], 0
    return cells[0], next(filter(None, map(_count, cells[1:])), None)


def _spaced_entry(parts: list[str]) -> Entry:
    """jieba's `word [frequency] [tag]` or HanLP's `word [tag frequency]...`. The word may hold spaces."""

    def is_number(at: int) -> bool:
        return at > 0 and parts[at].isdecimal() and len(parts[at]) < 20

    def is_tag(at: int) -> bool:
        if at < 1 or not (parts[at].isascii() and parts[at][0].isalpha() and parts[at].isalnum()):
            return False
        after_han = not parts[at - 1][-1].isascii()
        return is_number(at - 1) or bool(_TAG.fullmatch(parts[at])) or (after_han and parts[at].islower())

    end, total = len(parts), 0
    while is_number(end - 1) and is_tag(end - 2):
        end, total = end - 2, total + int(parts[end - 1])
    if end < len(parts) and not is_number(end - 1):
        return " ".join(parts[:end]), total or None
    end = len(parts) - is_tag(len(parts) - 1)
    if is_number(end - 1):
        return " ".join(parts[: end - 1]), int(parts[end - 1])
    return " ".join(parts[:end]), None


def _rime_entries(lines: Iterator[str]) -> Iterator[Entry]:
    header = []
    for line in lines:
        if line.rstrip() == "...":
            break
        header.append(line.partition("#")[0])
    else:
        if any(header):
            raise CimiaoError('no line "..." ends the header of this Rime dictionary')
    listed = re.search(r"(?m)^columns:((?:\s+- *\w+)+|\s*\[[^]]*\])", "\n".join(header))
    columns = re.findall(r"\w+", listed[1]) if listed else ["text", "code", "weight"]
    comments = True
    for line in lines:
        if comments and line.startswith("#"):
            comments = line.rstrip() != "# no comment"
        elif word := (cells := dict(zip(columns, line.split("\t"), strict=False))).get("text", "").strip():
            yield word, _count(cells.get("weight", "").strip())


def _table_entries(rows: Iterable[tuple[int, list[str]]], guarded: bool = False) -> Iterator[Entry]:
    """The word column under a header, or else the first column. In CSV an apostrophe guards what Excel would run."""
    from cimiao.corpus.readers.tables import split_top

    top, rest = split_top(iter(rows))
    word_at, count_at, spellings_at, start = 0, None, None, 0
    for index, (_, cells) in enumerate(top):
        names = [cell.strip().lower() for cell in cells]
        word_column = next((at for at, name in enumerate(names) if name in _WORD_COLUMNS), None)
        count_column = next((at for at, name in enumerate(names) if name in _COUNT_COLUMNS), None)
        if word_column is not None and (index == 0 or count_column is not None):
            word_at, count_at, start = word_column, count_column, index + 1
            spellings_at = names.index("spellings") if "spellings" in names else None
            break
    for _, cells in chain(top[start:], rest):
        if word := "".join(cells[word_at : word_at + 1]).strip():
            counts = cells[1:3] if not start else [] if count_at is None else cells[count_at : count_at + 1]
            if guarded and word.startswith(("'=", "'+", "'-", "'@")):
                word = word[1:]
            yield word, next(filter(None, (_count(cell.strip()) for cell in counts)), None)
            if spellings_at is not None:
                yield from _other_spellings(word, "".join(cells[spellings_at : spellings_at + 1]))


def _other_spellings(word: str, spellings: str) -> list[Entry]:
    """Those that our own lists give. The count stays with the first."""
    return (
        [] if spellings == word else [(one, None) for one in spellings.split() if len(one) == len(word) and one != word]
    )


def _package_entries(chunks: Iterator[bytes], name: str) -> Iterator[Entry]:
    from cimiao.corpus.readers.office import Package

    package = Package(chunks)
    if not package.is_workbook:
        yield from _line_entries(split_lines(piece.text for piece in package.pieces(name)))
        return
    for _, rows in package.sheets():
        yield from _table_entries(rows)


def _json_entries(blocks: Iterator[str]) -> Iterator[Entry]:
    from cimiao.corpus.readers.json_records import json_records

    for fields, _, place in json_records(blocks):
        word = fields.get("word", fields.get("text"))
        if word is None:
            raise CimiaoError(f'{place} has no "word"')
        if word.strip():
            yield word.strip(), _count(fields.get("count", ""))
            yield from _other_spellings(word.strip(), fields.get("spellings", ""))
