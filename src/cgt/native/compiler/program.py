"""One game's rules, translated into a function for an engine to call."""

from __future__ import annotations

import abc
import types
from typing import Any, ClassVar

import attrs

from cgt.core.errors import UnsupportedError, quote
from cgt.core.rules import Rules
from cgt.core.source import Sources, place_of
from cgt.core.sums import Sum
from cgt.native.compiler import drivers
from cgt.native.compiler.context import Context
from cgt.native.compiler.flow import Join
from cgt.native.compiler.hints import Hints
from cgt.native.compiler.ir import Builder, TooLong, TooNarrow, Trap
from cgt.native.compiler.scopes import Frame, Scope
from cgt.native.compiler.types import Atom, TupleType, Type, unify, width
from cgt.native.compiler.values import (
    Int,
    Parts,
    Sequence,
    Tagged,
    Tuple,
    Value,
    describe,
    is_list,
    is_plain_tuple,
)
from cgt.native.encoding.errors import Splits

WIDEST = 1024
ENTRY = "expand"
# Loops are unrolled freely while the program stays quick to optimise, and then less and less.
_UNROLLING_AND_LINES = ((81, 12_000), (4, 20_000), (1, 60_000))
_MOST_PASSES = 64


@attrs.frozen
class Program:
    text: str
    bits: int
    constants: list[int]
    traps: list[Trap]
    """The trap that each of the function's results from 1 up stands for."""


def shape_of(rules: Rules, position: Any) -> Type:
    """Return the type of a position, which has to be made of integers and tuples."""

    if type(position) is Sum:
        raise Splits(f"{place_of_hook(rules.moves)}: a Sum does not compile here")

    def shape(value: Any) -> Type:
        if type(value) in (int, bool):
            return Atom.INT
        if is_plain_tuple(type(value)):
            return TupleType(tuple(shape(item) for item in value), type(value))
        raise UnsupportedError(
            f"{place_of_hook(rules.moves)}: a position must be an integer or a tuple of them, but "
            f"{quote(position)} has an object of type {type(value).__name__}"
        )

    return shape(position)


def translate(writer: type[Writer], rules: Rules, shape: Type, bits: int) -> Program:
    """Translate rules, with integers of at least ``bits`` bits: more if their constants need it."""
    sources, settings = Sources(), list(_UNROLLING_AND_LINES)
    while True:
        try:
            return _settle(writer, rules, shape, sources, bits, *settings[0])
        except TooNarrow:
            bits *= 2
            if bits > writer.widest:
                raise
        except TooLong:
            settings.pop(0)
            if not settings:
                raise
        except RecursionError:
            place = place_of_hook(rules.moves)
            raise UnsupportedError(f"{place}: the rules are nested too deeply to compile") from None


def _settle(
    writer: type[Writer],
    rules: Rules,
    shape: Type,
    sources: Sources,
    bits: int,
    unrolling: int,
    lines: int,
) -> Program:
    """Repeat the translation until a pass finds every guess about types to be right."""
    hints = Hints()
    for _ in range(_MOST_PASSES):
        hints.changed = False
        cx = Context(Builder(bits, lines), hints, sources, unrolling)
        try:
            writer(cx, rules, shape).write()
        except UnsupportedError:
            if not hints.changed:
                raise
        if not hints.changed:
            text = cx.ir.module(f"@{ENTRY}({', '.join(writer.parameters)})", "%fuel_left")
            return Program(text, bits, cx.heap.constants, list(cx.ir.traps))
    raise UnsupportedError(f"{place_of_hook(rules.moves)}: the types in the rules keep growing")


def place_of_hook(hook: Any) -> str:
    function = getattr(hook, "__func__", hook)
    function = getattr(function, "__wrapped__", function)
    return place_of(function) if isinstance(function, types.FunctionType) else quote(hook)


class Writer(abc.ABC):
    """Writes the function, calling the hooks in the way that ``Rules`` does."""

    parameters: ClassVar[tuple[str, ...]]
    widest: ClassVar[int] = WIDEST

    def __init__(self, cx: Context, rules: Rules, shape: Type) -> None:
        self._cx = cx
        self._rules = rules
        self._shape = shape
        self._size = width(shape)
        scope = Scope(cx.new_scope(), frozenset(), None, drivers.expand)
        self._frame = Frame(cx, scope, (), Join(cx), lambda value: value)
        cx.ir.place = place_of_hook(rules.moves)
        self._check_kinds("position", shape)

    @abc.abstractmethod
    def write(self) -> None: ...

    def _check_kinds(self, role: str, shape: Type) -> None:
        """Treat a position as a named tuple only if every position is that named tuple."""
        hints = self._cx.hints
        known = hints.shapes.setdefault(role, shape)
        hints.shapes[role] = unify(known, shape)
        hints.changed |= hints.shapes[role] != known

    def _fit(self, value: Value, shape: Type) -> Value:
        """Return a move with its lengths fixed, trapping unless it is shaped like the start."""
        cx, ir = self._cx, self._cx.ir
        if isinstance(value, Tagged):
            value = cx.unwrap(value, "a position")
        if isinstance(value, Parts):
            raise Splits(f"{ir.place}: a Sum does not compile here")
        if isinstance(value, Int) and shape is Atom.INT:
            return value
        if not (isinstance(value, Sequence) and isinstance(shape, TupleType)) or is_list(value):
            ir.trap(f"every position must be shaped like the first, but one has {describe(value)}")
        resized = ir.compare("ne", cx.heap.length(value), len(shape.items))
        ir.trap_if(resized, "a tuple in the position changes its length")
        items = (self._fit(cx.heap.item(value, i), item) for i, item in enumerate(shape.items))
        return Tuple(tuple(items), getattr(value, "kind", tuple))
