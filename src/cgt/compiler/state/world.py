"""Every class, symbol and kind of value that a program can meet.

The world is closed: a boxed value is one of the position's, one of the constants, or made by the
rules. So reading an attribute is a choice among the known classes, and code for sets or iterators
is left out where there are none. A pass during which the world grows is thrown away.
"""

from __future__ import annotations

import enum
import types
from collections.abc import Hashable
from typing import Any

from cgt.compiler.ir.traps import CATCHABLE, EXCEPTION_MASK
from cgt.compiler.runtime import words as w
from cgt.compiler.state.classes import Layout, layout_of, members_of, overrides
from cgt.compiler.state.types import bits

RARE = bits(w.DEQUE, w.SET, w.FROZENSET, w.DICT, w.SUM, w.RECORD, w.CLOSURE, w.ITERATOR)
"""The kinds that are taken not to exist until one is made."""
LOOKALIKES, DEFAULTDICTS, INFINITIES = 1 << 32, 1 << 33, 1 << 34
"""More such things. A lookalike is an object that may equal an immediate word."""

_FIRST_CLASS = w.BLURRED + 1


def _identity(obj: Any) -> Hashable:
    """Return what tells symbols apart. Python makes a bound method anew each time it is read."""
    if isinstance(obj, types.MethodType):
        return id(obj.__self__), id(obj.__func__)
    is_bound = isinstance(obj, types.BuiltinMethodType | types.MethodWrapperType)
    return (id(obj.__self__), obj.__qualname__) if is_bound else id(obj)


class World:
    """Numbers the classes, symbols and exceptions as they are met."""

    def __init__(self) -> None:
        self.features = w.ANYTHING & ~RARE
        self.classes: dict[type, int] = {}
        self.symbols: dict[Hashable, tuple[Any, int]] = {}
        """By its identity, each object that is a symbol, with its word."""
        self.exceptions: list[type[BaseException]] = list(CATCHABLE)
        self._layouts: dict[type, Layout | None] = {}
        self._flavours: dict[int, type] = {w.INT: int, w.BOOL: bool}

    def census(self) -> tuple[int, ...]:
        return self.features, len(self.classes), len(self.symbols), len(self.exceptions)

    def layout(self, cls: type) -> Layout | None:
        """Return how a class is laid out, if it can be."""
        if cls not in self._layouts:
            self._layouts[cls] = layout_of(cls)
        layout = self._layouts[cls]
        is_flavour = layout is not None and layout.kind == w.NUMBER
        is_left_out = is_flavour and cls not in self.classes and len(self._flavours) == w.BLURRED
        return None if is_left_out else layout

    def number(self, cls: type) -> int:
        """Return the number of a class that has a layout, and so admit that it has instances."""
        if cls not in self.classes:
            layout = self.layout(cls)
            assert layout is not None
            if layout.kind == w.NUMBER:
                self.classes[cls] = len(self._flavours)
                self._flavours[len(self._flavours)] = cls
            else:
                self.classes[cls] = _FIRST_CLASS + len(self.classes)
                self.features |= bits(layout.kind) & RARE
            if layout.kind == w.STR or layout.flags & w.OPAQUE:
                self.features |= LOOKALIKES
            if layout.kind == w.NAMED and issubclass(cls, enum.Enum):
                for member in members_of(cls):
                    self.symbol(member)
        return self.classes[cls]

    def has_unlike_ties(self) -> bool:
        """Tell whether two records may differ though they compare as equal, or as neither less."""
        for cls in self.classes:
            layout = self.layout(cls)
            is_partial = layout is not None and layout.compared < len(layout.fields)
            if is_partial or overrides(cls, {"__lt__", "__gt__"}):
                return True
        return False

    def header(self, cls: type) -> int:
        if cls is tuple:
            return w.TUPLE
        layout = self.layout(cls)
        assert layout is not None
        return layout.kind | layout.flags | self.number(cls) << w.CLASS

    def class_of_flavour(self, flavour: int) -> type:
        return self._flavours[flavour]

    def symbol(self, obj: Any) -> int:
        number = self.number(type(obj)) if isinstance(obj, enum.Enum) else 0
        if (key := _identity(obj)) not in self.symbols:
            word = (
                len(self.symbols) + w.FIXED_SYMBOLS << w.SYMBOL_NUMBER
                | number << w.SYMBOL_CLASS
                | w.SYMBOL
            )
            self.symbols[key] = obj, word
        return self.symbols[key][1]

    def exception(self, cls: type[BaseException]) -> int:
        """Return the number by which the rules can catch an exception, or 0 if there is none."""
        if cls not in self.exceptions and len(self.exceptions) < EXCEPTION_MASK:
            self.exceptions.append(cls)
        return self.exceptions.index(cls) + 1 if cls in self.exceptions else 0
