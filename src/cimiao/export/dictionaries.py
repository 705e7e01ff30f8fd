"""Write words as other tools' dictionaries, in UTF-8 with no byte-order mark."""

import json
import logging
import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from io import BytesIO
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from cimiao.errors import CimiaoError
from cimiao.export.tables import Table, text_column, write_csv, write_xlsx

RIME_SUFFIX = ".dict.yaml"
# Each tool's name for the tags of a workspace.
PEKING_TAGS = {"person": "nr", "place": "ns", "office": "n", "term": "nz"}
HANLP_TAGS = PEKING_TAGS | {"office": "nnt"}
LAC_TAGS = PEKING_TAGS | {"person": "PER", "place": "LOC"}
JIEBA_FREQUENCY = 1000
JIEBA_BLOCK = re.compile(r"[\u4e00-\u9fd5a-zA-Z0-9+#&._%-]+")  # jieba cuts at any other character before it looks.
# IK narrows its text and lower-cases A to Z, but takes a local dictionary as it stands.
IK_FOLD = {code + wide: chr(code).lower() for code in range(0x21, 0x7F) for wide in (0, 0xFEE0)}
BLANK = re.compile(r"\s")


class Entry(NamedTuple):
    word: str
    count: int | None = None  # type: ignore[assignment]
    tag: str | None = None


Writer = Callable[[Sequence[Entry], str], bytes]  # It is also given the name of the file.


def mention(words: Sequence[str], problem: str) -> None:
    if words:
        shown = ", ".join(word[:20] for word in words[:3]) + f" and {len(words) - 3:,} more" * (len(words) > 3)
        logging.getLogger("cimiao").warning("%s: %s", problem, shown)


def lines(texts: Iterable[str]) -> bytes:
    return "".join([f"{text}\n" for text in dict.fromkeys(texts)]).encode()


def without_spaces(entries: Sequence[Entry], tool: str) -> list[Entry]:
    spaced = [entry.word for entry in entries if BLANK.search(entry.word)]
    mention(spaced, f"Left out, since {tool} takes no word with a space")
    return [entry for entry in entries if not BLANK.search(entry.word)] if spaced else list(entries)


def tagged(text: str, mark: str, tag: str | None) -> str:
    return f"{text}{mark}{tag}" if tag else text


def jieba(entries: Sequence[Entry], _name: str) -> bytes:
    """With no frequency, jieba works out one that keeps the word whole; a count is often too low for that."""
    mention(
        [entry.word for entry in entries if not JIEBA_BLOCK.fullmatch(entry.word)],
        "Written, but jieba itself always cuts at spaces, most signs and rare characters",
    )
    return lines(
        tagged(f"{word} {JIEBA_FREQUENCY}" if " " in word else word, " ", PEKING_TAGS.get(tag or ""))
        for word, _, tag in entries
    )


def pkuseg(entries: Sequence[Entry], _name: str) -> bytes:
    return lines(tagged(word, "\t", PEKING_TAGS.get(tag or "")) for word, _, tag in without_spaces(entries, "pkuseg"))


def hanlp(entries: Sequence[Entry], _name: str) -> bytes:
    return lines(
        f"{word} {HANLP_TAGS.get(tag or '', 'nz')} {min(count or 1, 2**31 - 1)}"
        for word, count, tag in without_spaces(entries, "HanLP")
    )


def thulac(entries: Sequence[Entry], _name: str) -> bytes:
    return lines(entry.word for entry in without_spaces(entries, "THULAC"))


def lac(entries: Sequence[Entry], _name: str) -> bytes:
    """What follows the last slash is a tag, so a word that holds a slash always gets one."""
    return lines(
        tagged(word, "/", LAC_TAGS.get(tag or "", "nz" * ("/" in word)))
        for word, _, tag in without_spaces(entries, "LAC")
    )


def ik(entries: Sequence[Entry], _name: str) -> bytes:
    return lines(entry.word.translate(IK_FOLD) for entry in entries)


def rime(entries: Sequence[Entry], name: str) -> bytes:
    from cimiao.export.pinyin import pinyin_of

    spelt = [(entry, pinyin_of(entry.word)) for entry in entries]
    mention([entry.word for entry, pinyin in spelt if not pinyin], "Left out, since a character has no pinyin")
    body = lines(f"{entry.word}\t{pinyin}\t{entry.count or 1}" for entry, pinyin in spelt if pinyin)
    if not body:  # Rime cannot compile a dictionary with no entries.
        return body
    stem = name.removesuffix(RIME_SUFFIX) if name.endswith(RIME_SUFFIX) else PurePath(name).stem or "cimiao"
    if name != stem + RIME_SUFFIX:
        logging.getLogger("cimiao").warning("Rime will find this dictionary only if it is named %s", stem + RIME_SUFFIX)
    named = json.dumps(stem, ensure_ascii=False)
    return lines(["---", f"name: {named}", f'version: "{zlib.crc32(body):08x}"', "sort: by_weight", "..."]) + body


def huggingface(entries: Sequence[Entry], _name: str) -> bytes:
    return lines(entry.word for entry in entries)


def qwen(entries: Sequence[Entry], _name: str) -> bytes:
    return lines(f"{word}\t{count or 1}" for word, count, _ in entries)


def sheet(table: Table, as_csv: bool) -> bytes:
    stream = BytesIO()
    (write_csv if as_csv else write_xlsx)(table, stream)
    return stream.getvalue()


def docusky(entries: Sequence[Entry], _name: str) -> bytes:
    names = {"person": "PersonName", "place": "LocName", "office": "Office"}
    tags = [names.get(entry.tag or "", "SpecificTerm") for entry in entries]
    return sheet({"tagName": text_column(tags), "tagVal": text_column([entry.word for entry in entries])}, False)


def excel(entries: Sequence[Entry], name: str) -> bytes:
    table = {
        "word": text_column([entry.word for entry in entries]),
        "count": np.array([entry.count or 0 for entry in entries], np.uint64),
        "tag": text_column([entry.tag or "" for entry in entries]),
    }
    return sheet(table, not name.lower().endswith(".xlsx"))


FORMATS: dict[str, Writer] = {
    writer.__name__: writer
    for writer in (jieba, pkuseg, hanlp, thulac, lac, ik, rime, huggingface, qwen, docusky, excel)
}


def check_format(to: str) -> None:
    if to not in FORMATS:
        raise CimiaoError(f"there is no format {to!r}; choose from {', '.join(FORMATS)}")


def dictionary_bytes(entries: Iterable[Entry], to: str, name: str = "") -> bytes:
    """The content of a dictionary file for the tool `to`. Each word is written once, and on one line."""
    check_format(to)
    distinct: dict[str, Entry] = {}
    for entry in entries:
        if word := " ".join(entry.word.replace("\ufeff", "").split()):
            distinct.setdefault(word, entry if word == entry.word else entry._replace(word=word))
    return FORMATS[to](list(distinct.values()), name)
