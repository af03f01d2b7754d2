"""Things that the rules make and that need no form at run time."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import attrs

from cgt.compiler.runtime import words as w
from cgt.compiler.state.context import Body
from cgt.compiler.state.values import Static, Transient, Value


@attrs.frozen(eq=False)
class Intrinsic:
    """A function that the compiler translates itself. It takes the context, then the arguments."""

    translate: Callable[..., Value]


@attrs.frozen(eq=False)
class Partial(Transient):
    """A function with its first arguments given, as a method has."""

    kinds = 1 << w.CLOSURE | 1 << w.RECORD

    function: Value
    arguments: tuple[Value, ...]
    keywords: dict[str, Value] = attrs.Factory(dict)


def bound(function: Any, *arguments: Value) -> Value:
    return Static(Partial(Static(function), arguments))


@attrs.define(eq=False)
class Stream(Transient):
    """A generator that has not begun. It is inlined, with the loop's body at each ``yield``."""

    kinds = 1 << w.ITERATOR

    run: Callable[[Body], object]
    site: int
    born: int
    is_used: bool = False


@attrs.frozen(eq=False)
class View(Transient):
    """The keys of a dict, its values, or both."""

    table: Value
    with_keys: bool
    with_values: bool


def is_set_like(value: Value) -> bool:
    view = transient(value)
    return isinstance(view, View) and view.with_keys


@attrs.frozen(eq=False)
class Keywords(Transient):
    """The ``**`` parameter of a function."""

    kinds = 1 << w.DICT

    values: dict[str, Value]


@attrs.frozen(eq=False)
class ClassOf(Transient):
    """The result of ``type``, where that is not known until run time."""

    value: Value


@attrs.frozen(eq=False)
class Super(Transient):
    """The result of ``super()``."""

    after: type
    receiver: Value


def transient(value: Value) -> Any:
    """Return what a value stands for if it is known now, and otherwise ``None``."""
    return value.obj if isinstance(value, Static) else None
