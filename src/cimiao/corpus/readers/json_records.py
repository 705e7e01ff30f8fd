"""The records of JSON and JSON Lines, read one at a time."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice

from cimiao.corpus.readers.limits import LONGEST_RECORD
from cimiao.corpus.readers.records import HAN, Record
from cimiao.errors import CimiaoError

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
_BETWEEN = re.compile(r"[\s,\ufeff\x1a\x1e]*")
_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can spell half of an emoji, which no encoding can write.
_MOST_FIELDS = 30  # A lone object with more keys maps ids to records.


def json_records(blocks: Iterator[str]) -> Iterator[Record]:
    values = _Scanner(blocks).values()
    first = list(islice(values, 2))
    if len(first) == 1 and first[0][1]:
        values = ((value, 0) for value in _unwrapped(first.pop()[0]))
    for number, (value, line) in enumerate(chain(first, values), 1):
        fields: dict[str, list[str]] = {}
        _flatten(value, "", fields)
        place = f"line {line}" if line else f"record {number}"
        joined = {path: _SURROGATE.sub("\ufffd", "\n".join(texts)) for path, texts in fields.items()}
        yield Record(joined, str(line or number), place)


def _flatten(value: object, path: str, fields: dict[str, list[str]]) -> None:
    """Gather strings by dotted path: {"a": [{"b": "x"}, {"b": "y"}]} gives {"a.b": ["x", "y"]}."""
    if isinstance(value, str):
        fields.setdefault(path or "text", []).append(value)
    elif isinstance(value, dict):
        for key, inner in value.items():
            _flatten(inner, f"{path}.{key}" if path else key, fields)
    elif isinstance(value, list):
        for inner in value:
            _flatten(inner, path, fields)
    elif path:
        fields.setdefault(path, [])


def _unwrapped(value: object) -> Iterator[object]:
    """The records of a file that is one value: {"data": [{...}, {...}]}, {"id 1": {...}, "id 2": {...}} or {...}."""
    if not isinstance(value, dict):
        yield value
    elif nested := {key: inner for key, inner in value.items() if _holds_records(inner)}:
        rest = {key: inner for key, inner in value.items() if key not in nested}
        if HAN.search(str(rest)):
            yield rest
        for inner in nested.values():
            yield from inner if isinstance(inner, list) else _unwrapped(inner)
    elif len(value) > _MOST_FIELDS or all(isinstance(inner, dict) for inner in value.values()):
        for key, inner in value.items():
            yield {"id": key} | (inner if isinstance(inner, dict) else {"text": inner})
    else:
        yield value


def _holds_records(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_records, value.values()))
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


class _Scanner:
    """Hands the standard decoder one record at a time, so that an array of any size streams."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self.blocks, self.text, self.at, self.line = blocks, "", 0, 1

    def values(self) -> Iterator[tuple[object, int]]:
        """Each top-level value with its line, and each item of a top-level array with 0."""
        in_array = False
        while mark := self._next_mark():
            if mark == ("]" if in_array else "["):
                in_array = not in_array
                self.at += 1
            else:
                line = 0 if in_array else self.line
                yield self._value(), line
        if in_array:
            raise CimiaoError("not valid JSON: the file ends before its closing ]")

    def _next_mark(self) -> str:
        while True:
            self._advance(_BETWEEN.match(self.text, self.at).end())  # type: ignore[union-attr]
            if self.at < len(self.text) or not self._read_more():
                return self.text[self.at : self.at + 1]

    def _value(self) -> object:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                line = self.line + self.text.count("\n", self.at, error.pos)
                cut_short = error.msg.startswith("Unterminated") or error.pos > len(self.text) - 16
                if not (cut_short and self._read_more()):
                    start = f", in the record that starts on line {self.line}" if line != self.line else ""
                    raise CimiaoError(f"not valid JSON on line {line}{start}: {error.msg}") from None
            else:
                if end < len(self.text) or not self._read_more():  # A number may go on in the next block.
                    self._advance(end)
                    return value

    def _advance(self, end: int) -> None:
        self.line += self.text.count("\n", self.at, end)
        self.at = end

    def _read_more(self) -> bool:
        """Double the unread text, so that a long record is parsed only a few times over."""
        unread = len(self.text) - self.at
        if unread > LONGEST_RECORD:
            raise CimiaoError(
                f"the record on line {self.line} is longer than the limit of {LONGEST_RECORD:,} characters; "
                "write a top-level array, or JSON Lines"
            )
        more, size = [], 0
        while size <= min(unread, LONGEST_RECORD - unread) and (block := next(self.blocks, "")):
            more.append(block)
            size += len(block)
        if more:
            self.text, self.at = "".join([self.text[self.at :], *more]), 0
        return bool(more)
