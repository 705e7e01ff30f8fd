import math
from collections import Counter
from datetime import date, timedelta

import numpy as np
import pytest

from cimiao.discovery.keyness import against_the_old, against_the_past, keyness, risen
from cimiao.discovery.periods import choose_unit, date_number, date_text, period_of


def test_keyness_is_twice_the_gain_in_poisson_log_likelihood():
    def likelihood(count, expected):
        return (count * math.log(expected) if count else 0) - expected

    random = np.random.default_rng(0)
    counts, sizes = random.integers(0, 12, (2, 300)), random.integers(100, 10**10, (2, 300))
    for value, a, b, m, n in zip(keyness(counts[0], sizes[0], counts[1], sizes[1]), *counts, *sizes, strict=True):
        rate = (a + b) / (m + n)
        gain = likelihood(a, a) + likelihood(b, b) - likelihood(a, rate * m) - likelihood(b, rate * n)
        assert value == pytest.approx(math.copysign(2 * gain, a / m - b / n), abs=1e-6)


def test_a_term_does_not_rise_with_a_longer_one():
    new = {"count": np.array([90, 90, 10]), "free": np.array([10, 50, 10]), "most_place": np.zeros(3)}
    old = {"count": np.full(3, 10), "free": np.full(3, 10)}
    assert risen(against_the_old(new, 1000, old, 1000), 0, 1)["term"].tolist() == [1]


@pytest.mark.parametrize("old_size", [0, 500])
def test_each_period_is_set_against_all_earlier_text(old_size):
    random = np.random.default_rng(old_size)
    sizes = np.array([70, 100, 300, 0, 200, 100, 900])
    counts = random.integers(1, 9, (40, 7)) * (random.random((40, 7)) < 0.6) * (sizes > 0)
    old = random.integers(0, 3, 40) * bool(old_size)
    cells = [(term, period) for term in random.permutation(40) for period in np.flatnonzero(counts[term])]
    terms, periods = np.array(cells).T
    rows = {"most_term": terms, "most_period": periods, "count": counts[terms, periods], "most_place": terms}
    table = against_the_past(rows | {"free": rows["count"] * 0}, sizes, {"count": old, "free": old * 0}, old_size)

    expected = []
    for term, period in cells:
        rates = [0, *(counts[term, at] / sizes[at] for at in range(1, period + 1) if sizes[at])]
        if period and rates[-1] > rates[-2] and (size := old_size + sizes[1:period].sum()):
            expected.append((term, period, old[term] + counts[term, 1:period].sum(), size))
    assert list(zip(table["term"], table["period"], table["old_count"], table["old_size"], strict=True)) == expected


@pytest.mark.parametrize(
    ("iso", "names"),
    [
        ("2024-12-30", ["2024-12-30", "2025-W01", "2024-12", "2024-Q4", "2024"]),
        ("2024-04", ["", "", "2024-04", "2024-Q2", "2024"]),
        ("0960", ["", "", "", "", "0960"]),
        ("", ["", "", "", "", ""]),
    ],
)
def test_periods(iso, names):
    assert date_text(date_number(iso)) == iso
    assert [period_of(date_number(iso), unit) for unit in ("day", "week", "month", "quarter", "year")] == names


@pytest.mark.parametrize(
    ("days", "unit"), [(30, "day"), (90, "week"), (730, "month"), (2000, "quarter"), (20000, "year")]
)
def test_the_automatic_period_suits_the_span(days, unit):
    assert choose_unit(Counter(date_number(str(date(2001, 1, 1) + timedelta(day))) for day in range(days))) == unit


def test_the_automatic_period_is_no_finer_than_most_dates():
    assert choose_unit({20240100: 50, 20240200: 50, 20240203: 1, 0: 900}) == "month"
