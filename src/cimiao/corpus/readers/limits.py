"""What the readers refuse, so that no file can exhaust memory. Plain text has no limit."""

from collections.abc import Iterable
from typing import AnyStr

from cimiao.errors import CimiaoError

LONGEST_RECORD = 32_000_000  # Characters in a JSON record, a table cell or a line that must be parsed whole.
LONGEST_DOCUMENT = 64_000_000  # Characters of XML or HTML, which are parsed into a tree.
LONGEST_MARKDOWN = 8_000_000  # Characters.
MOST_TAGS = 4_000_000  # In one tree.
LARGEST_PACKAGE = 256_000_000  # Bytes of docx or xlsx, both as stored and as expanded XML.
MOST_CELLS = 20_000_000  # Rows times columns of a worksheet.
MOST_EXPANSION = 2_000  # Bytes out per byte in of gzip, bz2 or xz, once past LARGEST_PACKAGE.


def whole(parts: Iterable[AnyStr], limit: int, unit: str) -> list[AnyStr]:
    """All of `parts`, for a format that cannot be streamed."""
    kept, size = [], 0
    for part in parts:
        size += len(part)
        if size > limit:
            raise CimiaoError(f"larger than the limit of {limit:,} {unit}; split it, or save it as plain text")
        kept.append(part)
    return kept
