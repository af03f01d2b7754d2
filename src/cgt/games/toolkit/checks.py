"""The checks on positions and parameters that the catalogue's games share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import SupportsIndex

from cgt.core.errors import PositionError, RulesError, quote
from cgt.core.integers import plain_integer


def check_parameter(value: object, name: str, least: int) -> None:
    fault = _fault(value, least, None)
    if fault:
        raise RulesError(f"{name} must be {fault}, not {quote(value)}")


def check_number(position: object, name: str) -> None:
    if type(position) is int and position >= 0:
        return
    fault = _fault(position, 0, None)
    if fault:
        raise PositionError(f"a {name} must be {fault}, not {quote(position)}")


def check_numbers(
    position: object,
    name: str,
    *,
    length: int | None = None,
    least: int = 0,
    most: int | None = None,
) -> None:
    if not isinstance(position, tuple) or length not in (None, len(position)):
        count = "" if length is None else f"{length} "
        raise PositionError(f"a position must be a tuple of {count}{name}s, not {quote(position)}")
    for number in position:
        if type(number) is int and number >= least and most is None:
            continue
        fault = _fault(number, least, most)
        if fault:
            raise PositionError(
                f"a {name} must be {fault}, but {quote(position)} has {quote(number)}"
            )


def _fault(value: object, least: int, most: int | None) -> str | None:
    """Return what the value should be, if it is not."""
    if not isinstance(value, int):
        return "an integer"
    if most is not None and value > most:
        return f"at most {most}"
    if value < least:
        return f"at least {least}" if least else "non-negative"
    return None


def amount_set(amounts: Iterable[SupportsIndex]) -> tuple[int, ...]:
    if not isinstance(amounts, Iterable):
        raise RulesError(f"the amounts must be a collection such as (1, 3), not {quote(amounts)}")
    listed = list(map(plain_integer, amounts))
    if not listed:
        raise RulesError("the set of amounts is empty; it needs at least one amount")
    for amount in listed:
        check_parameter(amount, "an amount to subtract", 1)
    return tuple(sorted(set(listed)))
