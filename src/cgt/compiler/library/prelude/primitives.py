"""What the prelude needs of the compiler, beyond Python and the runtime library."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cgt.compiler.runtime import tables
from cgt.compiler.runtime.words import F
from cgt.compiler.state.constants import Sentinel

ABSENT: Any = Sentinel.ABSENT


def any_order(function: F) -> F:
    """Mark a function whose own result does not depend on the order of what it goes through."""
    vars(function)["doubt"] = tables.NO_DOUBT
    return function


def keeps_first(function: F) -> F:
    """Mark a function that shows the order only by which of two equal items it keeps."""
    vars(function)["shows_ties"] = True
    return any_order(function)


def takes_order(function: F) -> F:
    """Mark a function whose result shows that order outright."""
    vars(function)["doubt"] = tables.CHOICE
    return function


def is_iterator(value: Any) -> bool:
    return hasattr(value, "__next__")


def is_sequence(value: Any) -> bool:
    """Tell whether a value is a built-in type that is indexed from 0."""
    return isinstance(value, tuple | list | str | range)


def is_fixed(items: Any) -> bool:
    """Tell whether a tuple's items are each known apart while compiling."""
    return False


def is_certain(condition: bool) -> bool:
    """Tell whether a condition is known to hold while compiling."""
    return False


def map_fixed(function: Callable[[Any], Any], items: Any) -> tuple[Any, ...]:
    """Apply a function to each item of such a tuple, with no loop."""
    return tuple(map(function, items))


def iterable(value: Any) -> Any:
    """Return something to be gone through once, having checked that it can be."""
    return iter(value)


def reversible(value: Any) -> tuple[Any, bool, bool]:
    """Return what to index, and for a dict whether its keys and its values are wanted."""
    return value, True, False


def stamp(value: Any) -> int:
    """Return a number by which to tell whether a set, a dict or a deque has changed."""
    return 0


def require_unchanged(value: Any, before: int) -> None:
    """Trap unless a value's stamp is as it was."""
