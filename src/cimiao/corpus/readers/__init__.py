"""Turn files into passages. A format's module, and the library behind it, is imported when a file needs it."""

from collections.abc import Iterator
from itertools import chain

from cimiao.corpus.passages import Passage, Reading
from cimiao.corpus.readers.decoding import decode, split_lines
from cimiao.corpus.readers.formats import ZIP, format_of
from cimiao.corpus.readers.listing import list_files
from cimiao.corpus.readers.packing import pack
from cimiao.corpus.readers.plain import read_plain
from cimiao.corpus.readers.segmented import sentences
from cimiao.corpus.readers.streams import file_stamp, opened, suffix_of

__all__ = ["file_stamp", "list_files", "read_file", "read_segmented"]


def read_file(name: str, reading: Reading) -> Iterator[Passage]:
    """The passages of one of the files that `list_files` gives."""
    with opened(name, eager=reading.keep_lines) as chunks:
        first = next(chunks, b"")
        if first.startswith(ZIP):
            yield from _read_package(chain([first], chunks), name, reading)
        elif first:
            yield from _read_text(decode(chain([first], chunks), name, reading.encoding), name, reading)


def read_segmented(name: str, reading: Reading) -> Iterator[list[str]]:
    """The words of each sentence of a segmented file."""
    with opened(name) as chunks:
        yield from sentences(split_lines(decode(chunks, name, reading.encoding)), suffix_of(name))


def _read_package(chunks: Iterator[bytes], name: str, reading: Reading) -> Iterator[Passage]:
    from cimiao.corpus.readers import office, records, tables

    package = office.Package(chunks)
    if package.is_workbook:
        return records.record_passages(tables.table_records(package.sheets(), name, reading.text_field), name, reading)
    return pack(package.pieces(name), name)


def _read_text(rest: Iterator[str], name: str, reading: Reading) -> Iterator[Passage]:
    head, suffix = next(rest, ""), suffix_of(name)
    blocks = chain([head], rest)
    match format_of(suffix, head, reading):
        case "table":
            from cimiao.corpus.readers import records, tables

            sheet = "", tables.delimited_rows(head, rest, suffix)
            return records.record_passages(tables.table_records([sheet], name, reading.text_field), name, reading)
        case "json":
            from cimiao.corpus.readers import json_records, records

            return records.record_passages(json_records.json_records(blocks), name, reading)
        case "html":
            from cimiao.corpus.readers.markup import html_pieces

            return pack(html_pieces(blocks), name)
        case "xml":
            from cimiao.corpus.readers.tei import xml_pieces

            return pack(xml_pieces(blocks), name)
        case "markdown":
            from cimiao.corpus.readers.markdown import markdown_text

            return read_plain(markdown_text(blocks), (), name, keep_lines=False)
        case "kanripo":
            from cimiao.corpus.readers.editions import kanripo_pieces

            return pack(kanripo_pieces(split_lines(blocks)), name)
        case "cbeta":
            from cimiao.corpus.readers.editions import cbeta_pieces

            return pack(cbeta_pieces(split_lines(blocks)), name)
        case _:
            return read_plain(head, rest, name, reading.keep_lines)
