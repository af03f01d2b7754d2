"""Dyadic rationals, which are the numbers among short games."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import TypeAlias

from cgt.core.errors import LimitError

_MOST_BITS = 1 << 24

Dyadic: TypeAlias = int | Fraction
Stop: TypeAlias = float | Dyadic
"""A dyadic that is only ever compared. It is a float just where that float is exact, for speed."""


def is_dyadic(number: Dyadic) -> bool:
    return number.denominator.bit_count() == 1


def as_stop(number: Dyadic) -> Stop:
    exact = number.numerator.bit_length() <= 53 and number.denominator.bit_length() <= 1000
    return float(number) if exact else number


def simplest(low: Stop, low_included: bool, high: Stop, high_included: bool) -> Dyadic:
    """Return the simplest number of an interval that is not empty. Its ends may be infinite."""
    if high < 0 or (high == 0 and not high_included):
        return -simplest(-high, high_included, -low, low_included)
    if low < 0 or (low == 0 and low_included):
        return 0
    bottom, scale = Fraction(low), 1
    while True:
        steps = math.ceil(bottom * scale) if low_included else math.floor(bottom * scale) + 1
        number = Fraction(steps, scale)
        if number < high or (number == high and high_included):
            return number
        scale *= 2


def birthday(number: Dyadic) -> int:
    return -(-abs(number.numerator) // number.denominator) + number.denominator.bit_length() - 1


def ordinal_sum(base: Dyadic, branch: Dyadic) -> Dyadic:
    """Join two sign expansions. After the first change of sign, each step is half the last."""
    if branch < 0:
        return -ordinal_sum(-base, -branch)
    if base.denominator == 1 and base >= 0:
        return base + branch
    pluses = math.ceil(branch)
    if pluses > _MOST_BITS:
        raise LimitError(f"this number would have a denominator of more than {_MOST_BITS:,} bits")
    return base + (1 + Fraction(branch - pluses - 1, 1 << pluses)) / base.denominator
