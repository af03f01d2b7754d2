import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgt import Period, find_period, games

small = st.integers(0, 3)


@given(st.lists(small, max_size=6), st.lists(small, min_size=1, max_size=6), st.integers(-2, 2))
def test_it_finds_the_least_period_and_the_earliest_start(head, block, saltus):
    terms = head + [term + k * saltus for k in range(30) for term in block]

    def holds(length, start):
        return len({terms[n + length] - terms[n] for n in range(start, len(terms) - length)}) == 1

    length, start = next((p, s) for p in range(1, 7) for s in range(7) if holds(p, s))
    assert find_period(terms) == Period(length, start, terms[start + length] - terms[start])


def test_terms_need_not_be_numbers():
    assert find_period("xy" + "WWL" * 6) == Period(3, 2)


def test_kayles():
    assert find_period(games.Kayles().grundy_sequence(200)) == Period(12, 71, proved=False)


@pytest.mark.parametrize("count", [20, 55, 100, 233, 1000, 5000])
def test_it_is_not_fooled_by_near_repeats(count):
    assert find_period((n + math.isqrt(5 * n * n)) // 2 for n in range(count)) is None
    assert find_period(n.bit_count() % 2 for n in range(count)) is None


@pytest.mark.parametrize("terms", [[], [1], [1, 1], [1, 2, 1, 2], [5, 3, 8, 1, 9, 4, 4, 4]])
def test_too_little_evidence(terms):
    assert find_period(terms) is None
