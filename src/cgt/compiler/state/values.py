"""What an expression comes to, as far as is known while compiling."""

from __future__ import annotations

from typing import Any, ClassVar, TypeAlias

import attrs

from cgt.compiler.ir.builder import Detour, Word
from cgt.compiler.runtime import words as w
from cgt.compiler.state.types import ANY, ObjectType


@attrs.frozen
class Int:
    """An integer, a bool or a member of an ``IntEnum``, in a register."""

    word: Word
    flavour: Word = w.INT


@attrs.define(eq=False)
class Home:
    """Where a long tuple is boxed, once and for all, should that be needed."""

    detour: Detour
    word: Word | None = None
    items: list[Value] | None = None
    """Its integers, once they have been checked to be small enough for a list."""


@attrs.frozen
class Compound:
    """Something immutable whose items are values of their own, so that it needs no memory."""

    items: tuple[Value, ...]
    cls: type = tuple
    home: Home | None = attrs.field(default=None, eq=False)


@attrs.frozen
class Tuple(Compound):
    """A tuple or a named tuple."""


@attrs.frozen
class Record(Compound):
    """An instance of a frozen class, with its fields; or a ``Sum``, with its parts."""


@attrs.frozen
class Range:
    """A range."""

    start: Word
    step: Word
    length: Word


@attrs.frozen
class Object:
    """A boxed value."""

    word: Word
    type: ObjectType = ANY
    born: int = attrs.field(default=0, eq=False)
    """The moment at which the code made it, or 0 if that is not known."""


@attrs.frozen
class Static:
    """An object that is known now: one that the rules can reach, or a :class:`Transient`."""

    obj: Any = attrs.field(eq=id)


@attrs.frozen
class Maybe:
    """What a variable holds if only some paths assign it."""

    is_bound: Word
    value: Value


@attrs.frozen
class Cell:
    """What a variable holds if it lives on the heap, to be shared with a function or generator."""

    word: Word


Value: TypeAlias = Int | Compound | Range | Object | Static | Maybe | Cell


class Transient:
    """Something that the rules make, such as a generator, which exists only while compiling."""

    kinds: ClassVar[int] = 1 << w.RECORD
    """What it is if it has to be boxed."""


NONE = Static(None)
EMPTY = Tuple(())


def boolean(condition: Word) -> Int:
    return Int(condition, w.BOOL)


def is_transient(value: Value) -> bool:
    if isinstance(value, Compound):
        return any(map(is_transient, value.items))
    return isinstance(value, Static) and isinstance(value.obj, Transient)


def is_constant(value: Value) -> bool:
    match value:
        case Int(int(), int(flavour)):
            return flavour != w.BLURRED
        case Tuple(items):
            return all(map(is_constant, items))
        case Range(int(), int(), int()):
            return True
    return isinstance(value, Static) and not isinstance(value.obj, Transient)


def describe(value: Value) -> str:
    """Name the sort of a value, for a message."""
    match value:
        case Int():
            return "an integer"
        case Range():
            return "a range"
        case Compound(_, cls):
            return f"a {cls.__name__}"
        case Static(Transient()):
            return "a generator, a function or a view"
        case Static(obj):
            return "None" if obj is None else f"an object of type {type(obj).__name__}"
    return "a value"
