"""Gather dates into periods. A date is an integer such as 20240309, with 00 for what is unknown; 0 is no date."""

from collections import Counter
from collections.abc import Mapping
from datetime import date

from cimiao.errors import CimiaoError

UNITS = ("day", "week", "month", "quarter", "year")
MOST_AUTOMATIC = 36  # Periods.
LEAST_DATED = 0.9  # The share of the dated records that must be exact enough for an automatic unit.


def check_unit(unit: str | None) -> None:
    if unit not in (None, "auto", *UNITS):
        raise CimiaoError(f"there is no period {unit!r}; choose from auto, {', '.join(UNITS)}")


def date_number(iso: str) -> int:
    return int(iso.replace("-", "").ljust(8, "0"))


def date_text(number: int) -> str:
    return f"{number // 10000:04}-{number // 100 % 100:02}-{number % 100:02}".replace("-00", "") if number else ""


def period_of(number: int, unit: str) -> str:
    """A name that sorts in order of time, or "" if the date is too rough for the unit."""
    text, month, day = date_text(number), number // 100 % 100, number % 100
    if unit == "year":
        return text[:4]
    if unit in ("month", "quarter"):
        return "" if not month else text[:7] if unit == "month" else f"{text[:4]}-Q{(month + 2) // 3}"
    if not day:
        return ""
    year, week, _ = date.fromisoformat(text).isocalendar()
    return text if unit == "day" else f"{year:04}-W{week:02}"


def choose_unit(records: Mapping[int, int]) -> str:
    """The shortest unit that gives few enough periods. `records` says how many bear each date."""
    for unit in UNITS:
        sizes: Counter[str] = Counter()
        for number, size in records.items():
            sizes[period_of(number, unit)] += size * bool(number)
        too_rough = sizes.pop("", 0)
        if len(sizes) <= MOST_AUTOMATIC and sizes.total() >= LEAST_DATED * (sizes.total() + too_rough):
            return unit
    return UNITS[-1]
