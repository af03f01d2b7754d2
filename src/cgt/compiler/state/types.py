"""The types of values, which decide how they are laid out where paths meet."""

from __future__ import annotations

import enum
import functools
from collections.abc import Iterable
from typing import TypeAlias

import attrs

from cgt.compiler.runtime import words as w
from cgt.core.sums import Sum


def bits(*kinds: int) -> int:
    return sum(1 << kind for kind in kinds)


PLAIN_INTEGERS = w.INTS | bits(w.BIG)
INTEGERS = PLAIN_INTEGERS | w.FLAVOURED
TUPLES = bits(w.TUPLE) | w.PAIRS
STRINGS = bits(w.STR) | w.CHARACTERS
SETS = bits(w.SET, w.FROZENSET)
SEQUENCES = TUPLES | STRINGS | bits(w.LIST, w.RANGE, w.DEQUE)
MUTABLE = bits(w.LIST, w.DEQUE, w.SET, w.DICT)
STAMPED = bits(w.DEQUE, w.SET, w.DICT)
"""What may not change while it is gone through."""
INSTANCES = bits(w.TUPLE, w.STR, w.RECORD) | w.SYMBOLS | w.FLAVOURED
"""What an object of a class of the user's may be."""

_DEEPEST_ITEM = 3


@attrs.frozen
class IntType:
    """An integer in a register. Its flavour takes a second one, if it varies."""

    flavour: int | None = w.INT


@attrs.frozen(cache_hash=True)
class CompoundType:
    """A tuple, a frozen record or a sum, with a fixed number of items in registers."""

    cls: type
    items: tuple[Type, ...]


@attrs.frozen(cache_hash=True)
class ObjectType:
    """A boxed value, with what is known of it."""

    kinds: int = w.ANYTHING
    item: ObjectType | None = None
    """What going through it gives. Of a list it is a guess: see ``list_guesses``."""
    cls: type | None = None
    """Its class, if that is known to be one of the user's."""
    length: int | None = None
    """How many items it has. This is known only of a sequence on the heap."""

    def shallow(self, depth: int = _DEEPEST_ITEM) -> ObjectType:
        if self.item is None:
            return self
        item = self.item.shallow(depth - 1) if depth else None
        return ObjectType(self.kinds, item, self.cls, self.length)

    def of_any_length(self) -> ObjectType:
        return ObjectType(self.kinds, self.item and self.item.of_any_length(), self.cls)


@attrs.frozen
class MaybeType:
    """A variable that may not have been assigned."""

    inner: Type


class Simple(enum.Enum):
    """The types that have no parameters."""

    RANGE = enum.auto()
    CELL = enum.auto()


Type: TypeAlias = IntType | CompoundType | ObjectType | MaybeType | Simple

ANY = ObjectType()
NOTHING = ObjectType(0)
"""The type of the items of an empty tuple."""
CHARACTER = ObjectType(w.CHARACTERS)
STRING = ObjectType(STRINGS, CHARACTER)


def unify(a: Type, b: Type) -> Type:
    """Return the narrowest type that holds the values of both."""
    if a == b or b == NOTHING:
        return a
    match a, b:
        case ObjectType(0), _:
            return b
        case (MaybeType(inner), other) | (other, MaybeType(inner)):
            return MaybeType(unify(inner, other.inner if isinstance(other, MaybeType) else other))
        case IntType(), IntType():
            return IntType(None)
        case CompoundType(cls, xs), CompoundType(other, ys) if cls is other and len(xs) == len(ys):
            return CompoundType(cls, tuple(map(unify, xs, ys)))
    return union([boxed(a), boxed(b)])


def union(types: Iterable[ObjectType]) -> ObjectType:
    return functools.reduce(_either, dict.fromkeys(types), NOTHING)


def _either(a: ObjectType, b: ObjectType) -> ObjectType:
    if not (a.kinds and b.kinds):
        return a if a.kinds else b
    item = _either(a.item, b.item) if a.item and b.item else None
    length = a.length if a.length == b.length else None
    return ObjectType(a.kinds | b.kinds, item, a.cls if a.cls is b.cls else None, length)


def boxed(kind: Type) -> ObjectType:
    """Return the type that a value has once it is boxed."""
    match kind:
        case ObjectType():
            return kind
        case IntType(flavour):
            return ObjectType(PLAIN_INTEGERS if flavour == w.INT else INTEGERS)
        case CompoundType(cls, items):
            item = union(map(boxed, items)).shallow()
            if cls is tuple and len(items) == 2:
                return ObjectType(TUPLES, item)
            if issubclass(cls, tuple):
                return ObjectType(bits(w.TUPLE), item, None if cls is tuple else cls, len(items))
            return ObjectType(bits(w.SUM)) if cls is Sum else ObjectType(bits(w.RECORD), None, cls)
        case Simple.RANGE:
            return ObjectType(bits(w.RANGE), ObjectType(w.INTS))
    return ANY
