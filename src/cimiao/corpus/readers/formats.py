"""Tell a file's format from its name and its first text."""

import re

from cimiao.corpus.passages import Reading

FORMATS = {
    **dict.fromkeys([".txt", ".text", ".conllu"], "plain"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".xml", ".tei"], "xml"),
    **dict.fromkeys([".csv", ".tsv", ".tab"], "table"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "json"),
    **dict.fromkeys([".docx", ".xlsx", ".xlsm"], "office"),
}
ZIP = b"PK\x03\x04"
JSON_START = r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:'

_OPENINGS = rf"(?P<json>{JSON_START})|\s*(?:(?P<html>(?i:<!doctype html|<html))|(?P<xml><\?xml |<TEI))"
_EDITIONS = r"(?P<kanripo># -\*- mode: mandoku|<pb:\w+_)|(?P<cbeta>\[\d{4}[a-c]\d\d\] |[A-Z]+\d+n\w+p\d{4}\w\d\d\S*║)"


def format_of(suffix: str, head: str, reading: Reading) -> str:
    """The format of a file that starts with `head`. Content decides where the extension says only "text"."""
    named = FORMATS.get(suffix, "plain")
    if named == "markdown" and reading.keep_lines:
        return "plain"
    if named not in ("plain", "office"):
        return named
    if reading.keep_lines and not reading.text_field:
        return "plain"
    head = head[:4096]
    if found := re.match(_OPENINGS, head):
        return str(found.lastgroup)
    if reading.text_field and reading.text_field in re.split(r'["\n\t,;|]', head):
        return "table"
    if not reading.keep_lines and (found := re.search(rf"\n(?:{_EDITIONS})", "\n" + head)):
        return str(found.lastgroup)
    return "plain"
