"""Working out calls on constants while compiling."""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Sequence
from typing import Any

from cgt.compiler.library.prelude import generators
from cgt.compiler.state.context import Context
from cgt.compiler.state.values import Static, Value, is_constant

_MOST_ITEMS = 1024
_SCALARS = (int, bool, str, type(None))
_FUNCTIONS = (
    abs,
    bin,
    chr,
    float,
    frozenset,
    int,
    max,
    min,
    ord,
    str,
    sum,
    tuple,
    math.isqrt,
    math.gcd,
)
_ITERATORS = (
    enumerate,
    reversed,
    zip,
    itertools.combinations,
    itertools.permutations,
    itertools.product,
)
_PURE = {id(function) for function in (*_FUNCTIONS, *_ITERATORS, str.maketrans)}


def _is_plain(obj: object, depth: int = 3) -> bool:
    """Tell whether an object is small, and runs no code of the user's."""
    if type(obj) in (tuple, range):
        items: Any = obj
        is_small = depth > 0 and len(items[: _MOST_ITEMS + 1]) <= _MOST_ITEMS
        return is_small and all(_is_plain(item, depth - 1) for item in items)
    return type(obj) in _SCALARS


def folded(
    cx: Context, function: Any, arguments: Sequence[Value], keywords: dict[str, Value]
) -> Value | None:
    """Return the result of a built-in function or a method of strings, if it is a constant."""
    is_of_text = getattr(function, "__objclass__", None) is str
    if not (id(function) in _PURE or is_of_text):
        return None
    if not all(map(is_constant, [*arguments, *keywords.values()])):
        return None
    given = [cx.constant(argument) for argument in arguments]
    named = {name: cx.constant(value) for name, value in keywords.items()}
    if function is str.maketrans and len(given) == 1 and type(given[0]) is dict:
        return Static(str.maketrans(given[0]))
    if not all(map(_is_plain, [*given, *named.values()])):
        return None
    with contextlib.suppress(ArithmeticError, LookupError, TypeError, ValueError):
        result = function(*given, **named)
        if function in _ITERATORS:
            items = tuple(itertools.islice(result, _MOST_ITEMS + 1))
            return cx.call(generators.each, cx.lift(items)) if len(items) <= _MOST_ITEMS else None
        if function is frozenset and len(result) > 1:
            return None  # Its order would pass for that of a constant.
        if function is str.maketrans or type(result) in (*_SCALARS, float, tuple, frozenset):
            return cx.lift(result)
    return None
