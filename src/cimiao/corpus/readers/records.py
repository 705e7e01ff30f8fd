"""Turn the records of tables and JSON into passages: choose the text fields, and keep the id and the date."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cimiao.corpus.passages import LONGEST_PASSAGE, Passage, Reading
from cimiao.corpus.readers.dates import is_day_first, iso_date
from cimiao.corpus.readers.notices import notify
from cimiao.corpus.readers.packing import Piece, pack
from cimiao.errors import CimiaoError

HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
SENTENCE_MARK = re.compile("[，。！？；]")
ID_FIELD = re.compile(r"((doc|document|post|article|record|text|review|comment)[ _-]?|_|uu)?id|[编編序][号號]")
DATE_FIELD = re.compile(
    r"(.*[ _.-]|pub|publish|post|create)?(date|time|datetime|timestamp|year|month|day|ts)"
    r"|(.*\.)?(created|published|posted)[ _-]?(at|on)?|.*(日期|时间|時間|年份|年月)"
)
_BATCH = 500  # Records by which a field is judged.
_RUNNING = 8  # Han characters in a line, on average, that mark running text even with no punctuation.


class Record(NamedTuple):
    fields: dict[str, str]
    number: str  # Unique in the file.
    place: str


def field_key(name: str) -> str:
    """A field's name as it is compared."""
    return name.strip().lower()


def missing_field(wanted: str, fields: Iterable[str]) -> CimiaoError:
    present = ", ".join(field[:30] for field in list(fields)[:20])
    return CimiaoError(f"no field {wanted!r} for --text-field; it has: {present}")


def record_passages(records: Iterable[Record], name: str, reading: Reading) -> Iterator[Passage]:
    """One document for each record, with its text fields on separate lines."""
    roles = _Roles(name, reading.text_field)
    for batch in _batches(records):
        roles.learn(batch)
        for fields, number, place in batch:
            text = "\n".join([value for field, value in fields.items() if value and field in roles.text])
            text = text.replace("\r\n", "\n").replace("\r", "\n")
            if not text and not reading.keep_lines:
                continue
            if key := " ".join(fields.get(roles.id, "").split()):
                place = f"{place}, id {key}"
            passage = Passage(text, name, 1, ((0, place),), key or number, roles.date_of(fields, place))
            if len(text) <= LONGEST_PASSAGE:
                yield passage
            else:
                for part in pack([Piece(text + "\n")], name):
                    yield passage._replace(text=part.text, unfinished=part.unfinished)
    if roles.seen and not roles.text:
        if reading.text_field:
            raise missing_field(reading.text_field, roles.seen)
        notify(name, "no field holds Chinese text; --text-field names one")


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += sum(map(len, record.fields.values()))
        if len(batch) == _BATCH or size > 4 * LONGEST_PASSAGE:
            yield batch
            batch, size = [], 0
    yield batch


class _Roles:
    """What each field is for. A field is judged in the first batch where it holds any Chinese."""

    def __init__(self, name: str, wanted: str | None) -> None:
        self.name, self.wanted = name, wanted
        self.text: set[str] = set()
        self.id = self.date = "\n"  # The name of no field.
        self.day_first: bool | None = None
        self.seen: dict[str, None] = {}
        self.judged: set[str] = set()

    def learn(self, batch: list[Record]) -> None:
        if len(self.seen) > 10_000:  # Keys that are data, and differ in every record.
            self.seen, self.judged = {}, set(self.text)
        names = dict.fromkeys(field for record in batch for field in record.fields)
        self.seen |= names
        values: dict[str, list[str]] = {field: [] for field in names if field not in self.judged}
        for record in batch:
            for field in record.fields.keys() & values.keys():
                values[field].append(record.fields[field])
        for field in values:
            if self.id == "\n" and ID_FIELD.fullmatch(field_key(field)):
                self.id = field
            elif self.date == "\n" and _holds_dates(field, values[field]):
                self.date = field
        if self.day_first is None and self.date in names:
            self.day_first = is_day_first(record.fields.get(self.date, "") for record in batch)
        if self.wanted:
            self.text.update(field for field in names if f".{field_key(self.wanted)}." in f".{field_key(field)}.")
        else:
            self._choose_text(values)

    def _choose_text(self, values: dict[str, list[str]]) -> None:
        # Distinct lines only, so that a label repeated in every record weighs little.
        lines = {
            field: {line[:1000] for line in text.split("\n") if HAN.search(line)}
            for field in values
            if field != self.date and HAN.search(text := "\n".join(values[field]))
        }
        self.judged.update(lines)
        sizes = {field: len(HAN.findall("".join(lines[field]))) for field in lines}
        taken = [field for field in lines if _is_running_text(lines[field], sizes[field], values[field])]
        if lines and not self.text:
            richest = max(sizes, key=sizes.__getitem__)
            taken = [field for field in lines if field in taken or field == richest]
        if taken:
            self.text.update(taken)
            left = [field for field in lines if field not in taken]
            but = f" (not {', '.join(left[:10])})" if left else ""
            chosen = f"took the text from {', '.join(taken[:10])}"
            notify(self.name, f"{chosen}{but}; --text-field overrides", topic=chosen)

    def date_of(self, fields: dict[str, str], place: str) -> str:
        written = fields.get(self.date, "")
        date = written and iso_date(written, self.day_first)
        if not date and written.strip():
            message = f"{place}: {written[:30]!r} is not a clear date, and such records stay undated; write 2024-03-09"
            notify(self.name, message, topic=f"unclear {self.date}")
        return date


def _holds_dates(field: str, values: list[str]) -> bool:
    """A field named like a date whose values hold a year or slashes, or one of any name that holds full dates."""
    filled = [value for value in values[:50] if value]
    if DATE_FIELD.fullmatch(field_key(field)):
        return any(re.search(r"\d{4}|\d[-/.]\d+[-/.]\d", value) for value in filled)
    return bool(filled) and all(re.fullmatch(r"\d{4}([-/])\d\d?\1\d\d?([T ][\d:.+Z-]+)?", value) for value in filled)


def _is_running_text(lines: set[str], size: int, values: list[str]) -> bool:
    punctuated = sum(bool(SENTENCE_MARK.search(line)) for line in lines)
    varied = len(lines) >= min(20, sum(map(bool, values)) / 2)
    return varied and (size >= _RUNNING * len(lines) or punctuated >= len(lines) / 3)
