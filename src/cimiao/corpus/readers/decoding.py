"""Turn chunks of bytes into blocks of text, and blocks into lines."""

import codecs
import io
from collections.abc import Iterable, Iterator
from itertools import chain

from cimiao.corpus.readers.limits import LONGEST_RECORD
from cimiao.corpus.readers.notices import notify
from cimiao.errors import CimiaoError

_EVIDENCE = 1 << 16  # Bytes shown to the detector.
_PLAINLY_UTF8 = 6  # Three-byte characters. Text in another encoding does not start with so many by chance.
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_CHINESE = {"gb18030": "gb18030", "big5hkscs": "cp950"}  # Big5 files come from Windows, whose ‧ and ～ differ.
_CANDIDATES = [*_UNICODE, *_CHINESE, "cp932", "euc_jp", "cp949"]  # Japanese and Korean must not pass for Chinese.
_LEAST_CONFIDENCE = 0.02  # Chinese in the wrong encoding scores about 0.01; rare names in the right one, 0.04.


class NotTextError(CimiaoError):
    """The bytes are a picture, an archive or the like."""


def decode(chunks: Iterator[bytes], name: str, encoding: str | None, nameable: bool = True) -> Iterator[str]:
    """Non-empty blocks of text, with no byte-order mark and "\\n" for every line end.

    Decoding is strict. The encoding is settled at the first chunk that is not ASCII.
    `nameable` says whether --encoding applies to this file, and so whether messages may suggest it.
    """
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    decoder = codecs.getincrementaldecoder(_codec(encoding or "ascii"))()
    settled, started, line = False, False, 1
    for chunk in chain(chunks, [b""]):
        if not settled and (not chunk.isascii() or (not started and _looks_binary(chunk))):
            settled = True
            if encoding:
                _check_named(chunk, encoding)
            else:
                chunk, encoding = _detect(chunk, chunks, name, nameable)
                decoder = codecs.getincrementaldecoder(encoding)()
        try:
            block = newlines.decode(decoder.decode(chunk, not chunk), not chunk)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise CimiaoError(f"line {line} is not valid {encoding}; {_fix(nameable)}") from None
        if block and not started:
            block, started = block.removeprefix("\ufeff"), True
            if _looks_binary(block[:1024].encode(errors="replace")):
                raise NotTextError(f"not a text file in {encoding}")
        if block:
            line += block.count("\n")
            yield block


def split_lines(blocks: Iterable[str]) -> Iterator[str]:
    """Each line, without its end."""
    return chain.from_iterable(_line_batches(blocks))


def _line_batches(blocks: Iterable[str]) -> Iterator[list[str]]:
    rest: list[str] = []
    size, number = 0, 1
    for block in blocks:
        *lines, last = block.split("\n")
        if lines:
            lines[0] = "".join([*rest, lines[0]])
            rest, size, number = [], 0, number + len(lines)
            yield lines
        rest.append(last)
        size += len(last)
        if size > LONGEST_RECORD:
            raise CimiaoError(f"line {number} is longer than the limit of {LONGEST_RECORD:,} characters")
    if size:
        yield ["".join(rest)]


def _fix(nameable: bool) -> str:
    return "save it as UTF-8" + ", or name its encoding with --encoding" * nameable


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)  # Unlike a look-up, this also refuses codecs such as base64.
    except (LookupError, ValueError):
        raise CimiaoError(f"--encoding {encoding} is not known; try utf-8, utf-16, gb18030 or big5") from None
    return codecs.lookup(encoding).name


def _looks_binary(head: bytes) -> bool:
    """Scraped text has stray NULs; archives and UTF-16 have many."""
    head = head[:1024]
    return head.count(0) > max(1, len(head) // 10) or head.startswith(b"%PDF-")


def _read_as_utf8(chunk: bytes) -> tuple[bool, bool]:
    """Whether `chunk` is valid UTF-8, and whether the part before any fault shows that it was meant to be."""
    try:
        valid, size = True, codecs.utf_8_decode(chunk)[1]
    except UnicodeDecodeError as error:
        valid, size = False, error.start
    return valid, len(chunk[:size].translate(None, bytes(range(0xE0)))) >= _PLAINLY_UTF8


def _check_named(chunk: bytes, encoding: str) -> None:
    if not _codec(encoding).startswith("utf-8") and all(_read_as_utf8(chunk)):
        raise CimiaoError(f"is UTF-8, not {encoding}; leave out --encoding")


def _detect(chunk: bytes, chunks: Iterator[bytes], name: str, nameable: bool) -> tuple[bytes, str]:
    """`chunk` with whatever more had to be read, and its encoding."""
    if any(_read_as_utf8(chunk)) and not _looks_binary(chunk):
        return chunk, "utf-8"
    import chardet

    ascii_run = len(chunk) - len(chunk.lstrip(bytes(range(1, 0x80))))
    start = max(0, ascii_run - 1024)
    while len(chunk) < start + _EVIDENCE and (more := next(chunks, b"")):
        chunk += more
    evidence = chunk[start : start + _EVIDENCE]
    found = chardet.detect(evidence, compat_names=False, include_encodings=_CANDIDATES, no_match_encoding=None)
    if found["encoding"] in _UNICODE:
        return chunk, found["encoding"]
    if found["encoding"] is None and found["confidence"]:
        raise NotTextError(f"not a text file ({found['mime_type']}); if it is one, {_fix(nameable)}")
    if found["encoding"] not in _CHINESE or found["confidence"] < _LEAST_CONFIDENCE:
        raise CimiaoError(f"not clearly UTF-8, UTF-16, GB18030 or Big5; {_fix(nameable)}")
    encoding = _CHINESE[found["encoding"]]
    notify(name, f"read as {encoding}; {'--encoding overrides' if nameable else 'if that is wrong, save it as UTF-8'}")
    return chunk, encoding
