"""Read the dates of records as ISO 8601."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

_YEAR_FIRST = re.compile(r"(\d{4})(?:\s*[-/.年]\s*(?:(\d\d?)(?:\s*[-/.月]\s*(?:(\d\d?)(?!\d).*)?)?)?)?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)?(?:[T ].*|\d{6})?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b.*")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH_NAME = re.compile(
    rf"(?:\b(\d\d?)[ .-]+)?({'|'.join(_MONTHS)})[a-z]*[ .-]*(\d\d?\b)?.*?(?<![\d+])([12]\d{{3}})\b"
)
_COUNTED = re.compile(r"(\d{5}|\d{9,10}|\d{12,13})(?:\.\d+)?")


def is_day_first(texts: Iterable[str]) -> bool | None:
    """The order of dates such as 01/02/2024, if others among `texts`, such as 13/02/2024, agree on one."""
    pairs = [(int(found[1]), int(found[2])) for text in texts if (found := _YEAR_LAST.fullmatch(text.strip()))]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def iso_date(text: str, day_first: bool | None = None) -> str:
    """As much of year, month and day as `text` gives, or "" if it is no date or could be two."""
    text = text.strip()[:64]
    try:
        parts = _parts(text, day_first)
        if not parts:
            return ""
        year, month, day = [*parts, 1, 1][:3]
        return date(year, month, day).isoformat()[: 1 + 3 * len(parts)]
    except ValueError:
        return ""


def _parts(text: str, day_first: bool | None) -> list[int]:
    if found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        return [int(part) for part in found.groups() if part]
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, found.groups())
        if first == second or max(first, second) > 12:
            return [year, *sorted([first, second])]
        if day_first is None:
            return []
        return [year, second, first] if day_first else [year, first, second]
    if found := _COUNTED.fullmatch(text):
        count, digits = int(found[1]), len(found[1])
        if digits == 5:  # Excel counts days; Unix counts seconds, and JavaScript milliseconds.
            day = date(1899, 12, 30) + timedelta(count)
        else:
            day = date(1970, 1, 1) + timedelta(seconds=count // 1000 if digits > 10 else count)
        return [day.year, day.month, day.day]
    if found := _MONTH_NAME.search(text.lower()):
        return [int(part) for part in (found[4], _MONTHS.index(found[2]) + 1, found[1] or found[3]) if part]
    return []
