"""An order on positions of any type that is the same in every run."""

from __future__ import annotations

import enum
from collections.abc import Iterable
from typing import Any, TypeVar

T = TypeVar("T")


def in_order(positions: Iterable[T]) -> list[T]:
    """Sort positions. Their own ``<`` will not do: it may be missing or, for sets, partial."""
    items: list[Any] = list(positions)
    if len(items) > 1:
        is_plain = all(type(item) is int for item in items) or all(map(_is_integer_tuple, items))
        items.sort(key=None if is_plain else _rank)
    return items


def _is_integer_tuple(value: Any) -> bool:
    return type(value) is tuple and all(type(item) is int for item in value)


def _rank(value: object) -> tuple[Any, ...]:
    if isinstance(value, int | float):
        return (0, value)
    if isinstance(value, tuple):
        return (1, [_rank(item) for item in value])
    if isinstance(value, str):
        return (2, value)
    if isinstance(value, bytes):
        return (3, value)
    if isinstance(value, frozenset):
        return (4, sorted(_rank(item) for item in value))
    return (5, type(value).__qualname__, _rank(_contents(value)))


def _contents(value: object) -> object:
    """Return what tells an object from others of its class, without any address or hash."""
    kind: Any = type(value)
    if isinstance(value, enum.Enum):
        return str(value.name)
    if hasattr(kind, "_sort_contents"):
        return kind._sort_contents(value)
    if hasattr(kind, "__attrs_attrs__"):
        return tuple(getattr(value, field.name) for field in kind.__attrs_attrs__ if field.eq)
    if hasattr(kind, "__dataclass_fields__"):
        fields = kind.__dataclass_fields__.values()
        return tuple(getattr(value, field.name, None) for field in fields if field.compare)
    return "" if kind.__repr__ is object.__repr__ else repr(value)
