"""The types of arguments that are limits, counts and ranges."""

from __future__ import annotations

import argparse
import contextlib
import re
import string
import sys
from collections.abc import Callable, Mapping
from typing import TypeVar

from cgt.cli.literals import read_whole_number
from cgt.cli.spelling import bare
from cgt.core.errors import NotationError, quote

_Quantity = TypeVar("_Quantity")
_THOUSANDS = re.compile(
    r"(?<![\d,])(?<!\d\.)[1-9]\d{0,2}([, '\u2019])\d{3}(\1\d{3})*(?![\d,]|\.\d)"
)
_UP_TO = r"\s*(?:\.\.\.?|:|~|--|(?i:to))\s*"
_SECONDS = {"s": 1, "sec": 1, "min": 60, "h": 3600}
_MEGABYTES = {"m": 1, "mb": 1, "g": 1000, "gb": 1000}


def _argument_type(read: Callable[[str], _Quantity]) -> Callable[[str], _Quantity]:
    """Have argparse show why a word was refused."""

    def checked(text: str) -> _Quantity:
        try:
            return read(bare(text))
        except NotationError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return checked


@_argument_type
def positions(text: str) -> int:
    return int(_amount(_ungrouped(text), {}))


@_argument_type
def megabytes(text: str) -> int:
    return int(_amount(_ungrouped(text), _MEGABYTES))


@_argument_type
def seconds(text: str) -> float:
    if "," in text:
        whole, part = text.replace(",", ""), text.replace(",", ".", 1)
        raise NotationError(f"a comma has two meanings; write {whole} or {part}")
    return float(min(_amount(text, _SECONDS), sys.float_info.max))


@_argument_type
def positive(text: str) -> int:
    if (count := read_whole_number(text)) < 1:
        raise NotationError(f"must be a whole number, 1 or more, not {text}")
    return count


def _ungrouped(text: str) -> str:
    return _THOUSANDS.sub(lambda number: number[0].replace(number[1], ""), text)


def _amount(text: str, units: Mapping[str, int]) -> float:
    """Read a number that is 0 or more, and perhaps one of the units."""
    digits = text.rstrip(string.ascii_letters)
    unit = units.get(text[len(digits) :].lower())
    digits = text if unit is None else digits
    amount: float
    try:
        amount = read_whole_number(digits)
    except NotationError:
        if not re.fullmatch(r"[-+]?(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d{1,3})?\s*", digits):
            raise
        amount = float(digits)
    if amount < 0:
        raise NotationError(f"must be 0 or more, not {text}")
    return amount * (unit or 1)


@_argument_type
def whole_range(text: str) -> range:
    """Read ``5``, or ``2-12`` with both ends included."""
    if re.fullmatch(r"\d+(,[1-9]\d*)+", text):
        raise NotationError(f"{text} may be one number or two; write it without commas, or as 2-12")
    code = _ungrouped(text)
    ends = re.split(_UP_TO, code)
    # Without a power there is no minus: 5-2 is a range that is backwards, and not 3.
    has_minus = len(ends) == 1 and re.search(r"\*\*|<<|[\^⁰¹²³⁴-⁹]|e.*-.*-", code) is not None
    if has_minus:
        return _range_among_minuses(code)
    first, *others = ends if len(ends) > 1 else code.split("-")
    if len(others) > 1:
        raise NotationError(f"{quote(text)} is not a number or a range such as 2-12")
    return _range(first, others[0] if others else first)


def _range(first: str, last: str) -> range:
    try:
        numbers = range(read_whole_number(first), read_whole_number(last) + 1)
    except NotationError as error:
        raise NotationError(f"this is not a number or a range such as 2-12: {error}") from None
    if not numbers or numbers.start < 0:
        raise NotationError(f"the range from {first} to {last} is empty, or begins below 0")
    return numbers


def _range_among_minuses(code: str) -> range:
    """Split ``0-2**8-1`` at the one dash that makes a range. With none, it is one number."""
    readings = []
    for dash in re.finditer("-", code):
        with contextlib.suppress(NotationError):
            readings.append(_range(code[: dash.start()], code[dash.end() :]))
    if len(readings) > 1:
        each = " or ".join(f"{numbers[0]}..{numbers[-1]}" for numbers in readings)
        raise NotationError(f"{quote(code)} has more than one meaning; write {each}")
    return readings[0] if readings else _range(code, code)


def with_ranges_joined(words: list[str]) -> list[str]:
    """Join the three words of a range that was typed with spaces, as ``0 - 20``."""
    joined: list[str] = []
    for word in words:
        joined.append(word)
        if len(joined) > 2 and re.fullmatch(
            rf".*\d (-|{_UP_TO}) \d.*", bare(" ".join(joined[-3:]))
        ):
            joined[-3:] = ["".join(joined[-3:])]
    return joined
