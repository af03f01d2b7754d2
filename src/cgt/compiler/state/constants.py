"""The objects that the rules can reach, copied to the start of the heap."""

from __future__ import annotations

import collections
import copy
import enum
import functools
import math
import types
from array import array
from collections.abc import Callable, Iterable
from typing import Any

import attrs

from cgt.compiler.runtime import words as w
from cgt.compiler.state import types as t
from cgt.compiler.state.classes import own
from cgt.compiler.state.types import ObjectType, bits
from cgt.compiler.state.world import DEFAULTDICTS, INFINITIES, LOOKALIKES, World
from cgt.core.errors import UnsupportedError
from cgt.core.sums import Sum, parts_of

_MOST_WORDS = 1 << 23
_POLL_WORDS = 1 << 14
HEADERS: dict[type, int] = {
    tuple: w.TUPLE,
    str: w.STR,
    list: w.LIST,
    range: w.RANGE,
    collections.deque: w.DEQUE,
    frozenset: w.FROZENSET,
    set: w.SET,
    dict: w.DICT,
    types.MappingProxyType: w.DICT,
    collections.Counter: w.DICT | w.COUNTER,
    collections.defaultdict: w.DICT | w.DEFAULTING,
    Sum: w.SUM,
}
"""The built-in containers. Their subclasses are not among them."""
_OPAQUE = w.RECORD | w.OPAQUE | w.READ_ONLY


class Sentinel(enum.Enum):
    """The symbol that the library uses for no value."""

    ABSENT = enum.auto()


@attrs.frozen
class Marker:
    """A letter that stands for an object's class and length. With no class, a big integer's."""

    cls: type | None
    length: int


@attrs.frozen
class Blurred:
    """A value whose equals differ from it in type, so that nothing may depend on its types."""

    value: Any


def digits_of(number: int) -> list[int]:
    """Return the digits of an integer that is too large for a word, as the runtime keeps them."""
    count = max(number, ~number).bit_length() // w.DIGIT_BITS + 1
    shifts = range(w.DIGIT_BITS * (count - 1), -1, -w.DIGIT_BITS)
    mask = (1 << w.DIGIT_BITS) - 1
    return [number >> shift & (mask if index else -1) for index, shift in enumerate(shifts)]


def _is_half(item: object) -> bool:
    return type(item) is int and -w.PAIR_BIAS <= item < w.PAIR_BIAS


def _is_symbol(obj: object) -> bool:
    is_function = callable(obj) and not hasattr(type(obj).__call__, "__code__")
    return is_function or type(obj) is object or isinstance(obj, type | types.ModuleType)


class Constants:
    """The first words of the heap. What does not compile is there too, as an opaque object."""

    def __init__(self, world: World, poll: Callable[[], None]) -> None:
        self.world = world
        self.words = array("q", [0] * w.CELLS)
        self.widest = 0
        """The bits of the largest integer."""
        self._poll = poll
        self._placed: dict[tuple[int, bool], tuple[object, int]] = {}
        self._shared: dict[tuple[int, ...], int] = {}
        self._types: dict[int, ObjectType] = {}
        self._tables: list[int] = []

    def copy(self) -> Constants:
        other = copy.copy(self)
        for name in ("words", "_placed", "_shared", "_types", "_tables"):
            setattr(other, name, copy.copy(getattr(self, name)))
        return other

    def finish(self) -> array[int]:
        self.words[w.TABLES] = self.sequence(w.LIST, self._tables)
        return self.words

    def word(self, obj: Any, *, is_ordered: bool = True) -> int:
        """Box an object. ``is_ordered`` says that Python's order for its sets can be trusted."""
        cls = type(obj)
        if cls is int and w.SMALLEST <= obj <= w.LARGEST:
            return int(obj << 4)
        if cls is str and len(obj) == 1:
            return ord(obj) << 6 | w.CHARACTER
        if cls is tuple and len(obj) == 2 and all(map(_is_half, obj)):
            a, b = (item + w.PAIR_BIAS for item in obj)
            return int(a << w.PAIR_FIRST | b << w.PAIR_SECOND | w.PAIR)
        if obj is None or cls is bool or cls is Sentinel:
            return {None: w.NONE, False: w.FALSE, True: w.TRUE}.get(obj, w.ABSENT)
        if cls is float and math.isinf(obj):
            self.world.features |= INFINITIES
            return w.INFINITY if obj > 0 else w.MINUS_INFINITY
        key = id(obj), is_ordered or cls not in (tuple, frozenset)
        if key not in self._placed:
            self._placed[key] = obj, self._place(obj, is_ordered)
        return self._placed[key][1]

    def _place(self, obj: Any, is_ordered: bool) -> int:
        cls, world = type(obj), self.world
        if cls is int:
            self.widest = max(self.widest, max(obj, ~obj).bit_length() + 1)
            return self.sequence(w.BIG, [digit << 4 for digit in digits_of(obj)])
        if cls is Marker:
            kinds: dict[Any, int] = {None: w.BIG, int: w.NUMBER} | HEADERS
            head = kinds.get(obj.cls) or world.header(obj.cls)
            world.features |= bits(head & w.KIND) & w.POINTERS
            return int(
                w.MARKER | head << w.MARKER_HEADER | obj.length << w.MARKER_LENGTH | w.SYMBOL
            )
        if cls is Blurred:
            return self._blurred(obj.value)
        if cls in HEADERS and getattr(obj, "maxlen", None) is None:
            return self._container(obj, is_ordered)
        if _is_symbol(obj):
            return world.symbol(obj)
        layout = world.layout(cls)
        if layout is None:
            return self.opaque()
        if layout.kind == w.NAMED:
            return world.symbol(obj)
        if layout.kind == w.NUMBER:
            fits = w.SMALLEST <= obj <= w.LARGEST
            return int(obj) << 4 | world.number(cls) << 1 if fits else self.opaque()
        if layout.kind == w.RECORD:
            return self._record(obj, is_ordered)
        return self.sequence(world.header(cls), self._each(obj, is_ordered))

    def _each(self, items: Iterable[Any], is_ordered: bool) -> list[int]:
        return [self.word(item, is_ordered=is_ordered) for item in items]

    def _blurred(self, obj: Any) -> int:
        if isinstance(obj, int) and w.SMALLEST <= obj <= w.LARGEST:
            return int(obj) << 4 | w.BLURRED << 1
        if isinstance(obj, tuple):
            return self.sequence(w.TUPLE, [self._blurred(item) for item in obj])
        is_exact = obj is None or type(obj) is str or self.world.layout(type(obj)) is not None
        is_atom = obj is None or isinstance(obj, str | enum.Enum)
        return self.word(obj) if is_exact and is_atom else self.opaque()

    def opaque(self) -> int:
        """Place an object of which nothing is known but that it is no other."""
        self.world.features |= LOOKALIKES
        return self._reserve(_OPAQUE, 0, 0)

    def _reserve(self, head: int, length: int, room: int, fields: int = w.OBJECT_FIELDS) -> int:
        start = len(self.words)
        if start + room > _MOST_WORDS:
            raise UnsupportedError(f"the constant tables have more than {_MOST_WORDS:,} items")
        if start // _POLL_WORDS != (start + room + fields) // _POLL_WORDS:
            self._poll()
        self.world.features |= bits(head & w.KIND)
        self.words.extend([head, length, start + fields, length])
        self.words.frombytes(bytes(8 * (fields - w.OBJECT_FIELDS + room)))
        return start << 6 | w.POINTER

    def _fill(self, pointer: int, items: list[int]) -> None:
        start = self.words[(pointer >> 6) + w.ITEMS]
        self.words[start : start + len(items)] = array("q", items)

    def sequence(self, head: int, items: list[int]) -> int:
        """Place an object that is nothing but these words."""
        key = head, *items
        if key not in self._shared:
            self._shared[key] = self._reserve(head, len(items), len(items))
            self._fill(self._shared[key], items)
        return self._shared[key]

    def _container(self, obj: Any, is_ordered: bool) -> int:
        head = HEADERS[type(obj)]
        kind = head & w.KIND
        if kind in (w.TUPLE, w.STR, w.SUM) or (kind == w.RANGE and len(obj) <= _MOST_WORDS):
            return self.sequence(
                head, self._each(parts_of(obj) if kind == w.SUM else obj, is_ordered)
            )
        if kind < w.FROZENSET:
            pointer = self._reserve(head | w.READ_ONLY, len(obj), len(obj))
            self._placed[id(obj), True] = obj, pointer  # It may hold itself.
            self._fill(pointer, self._each(obj, is_ordered))
            return pointer
        keys = self._each(obj, is_ordered)
        if any(map(self.has_opaque_part, keys)):
            return self.opaque()
        head |= w.READ_ONLY | w.KNOWN_ORDER * is_ordered
        pointer = self.table(head, keys)
        if kind == w.DICT:
            self._placed[id(obj), True] = obj, pointer
            self._fill(pointer, keys + self._each(obj.values(), is_ordered))
        if head & w.DEFAULTING:
            self.world.features |= DEFAULTDICTS
            self.words[(pointer >> 6) + w.FACTORY] = self.word(obj.default_factory)
        return pointer

    def has_opaque_part(self, word: int) -> bool:
        """Tell whether machine code would trap on hashing a key."""
        if word & w.TAG != w.POINTER:
            return False
        head, length, start = self.words[word >> 6 : (word >> 6) + 3]
        items = () if head & w.BY_IDENTITY else self.words[start : start + length]
        return bool(head & w.OPAQUE) or any(map(self.has_opaque_part, items))

    def table(self, head: int, keys: list[int]) -> int:
        pointer = self._reserve(head, len(keys), 2 * len(keys), w.TABLE_FIELDS)
        self.words[(pointer >> 6) + w.FACTORY] = w.NONE
        self._fill(pointer, keys)
        self._tables.append(pointer)
        return pointer

    def _record(self, obj: Any, is_ordered: bool) -> int:
        cls = type(obj)
        layout = self.world.layout(cls)
        assert layout is not None
        for name in getattr(obj, "__dict__", {}).keys() - {*layout.fields, "_attrs_cached_hash"}:
            if not isinstance(own(cls, name), functools.cached_property):
                return self.opaque()
        head = self.world.header(cls) | w.READ_ONLY
        pointer = self._reserve(head, layout.compared, len(layout.fields))
        self.words[(pointer >> 6) + w.CAPACITY] = len(layout.fields)
        self._placed[id(obj), True] = obj, pointer
        values = [getattr(obj, name, Sentinel.ABSENT) for name in layout.fields]
        self._fill(pointer, self._each(values, is_ordered))
        return pointer

    def type_of(self, word: int, depth: int = 3) -> ObjectType:
        """Return the type of a constant, from its word."""
        tag = word & w.TAG
        if not word & 1:
            return ObjectType(w.FLAVOURED if word & w.FLAVOUR else w.INTS)
        if tag != w.POINTER:
            if tag == w.SYMBOL:
                return ObjectType(w.SYMBOLS, None, self._class(word >> w.SYMBOL_CLASS & 0xFFFF))
            if tag == w.PAIR:
                return ObjectType(w.PAIRS, ObjectType(w.INTS))
            return ObjectType(w.CHARACTERS, t.CHARACTER)
        if word not in self._types:
            head, length, start = self.words[word >> 6 : (word >> 6) + 3]
            item = None
            if head & w.KIND < w.DICT and depth:
                items = set(self.words[start : start + length])
                item = t.union(self.type_of(one, depth - 1) for one in items).shallow()
            kind, cls = head & w.KIND, self._class(head >> w.CLASS)
            self._types[word] = ObjectType(
                bits(kind), item, cls, length if kind <= w.LIST else None
            )
        return self._types[word]

    def type_of_values(self, table: dict[Any, Any]) -> ObjectType | None:
        pointer = self.word(table)
        head, length, start = self.words[pointer >> 6 : (pointer >> 6) + 3]
        if head & w.KIND != w.DICT or not length:
            return None
        if -pointer not in self._types:
            values = set(self.words[start + length : start + 2 * length])
            self._types[-pointer] = t.union(map(self.type_of, values))
        return self._types[-pointer]

    def _class(self, number: int) -> type | None:
        return next((cls for cls, own in self.world.classes.items() if own == number), None)
