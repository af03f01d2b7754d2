"""Translating one game into a function for an engine to call."""

from __future__ import annotations

import contextlib
import types
from array import array
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Protocol

import attrs

from cgt.compiler.codec.codec import WIDEST
from cgt.compiler.codec.lowering import Coder, outline, place_alphabets
from cgt.compiler.codec.shapes import Shape
from cgt.compiler.frontend import outlining
from cgt.compiler.frontend.translator import FunctionTranslator
from cgt.compiler.ir.builder import CODE, FUEL, PLACE, Builder
from cgt.compiler.ir.module import RESULT, Module
from cgt.compiler.ir.traps import PLACE_SHIFT, Failure, TooLong, TooNarrow, Trap, Unreachable
from cgt.compiler.runtime import tables
from cgt.compiler.runtime import words as w
from cgt.compiler.runtime.lowering import library_for
from cgt.compiler.state import scalar_lists
from cgt.compiler.state.assumptions import EVERY_LIST, FRUGAL, RESHAPED, Assumptions
from cgt.compiler.state.constants import Constants
from cgt.compiler.state.context import Context, Unit
from cgt.compiler.state.types import ObjectType
from cgt.compiler.state.world import World
from cgt.core.errors import UnsupportedError, quote
from cgt.core.source import Sources, place_of

ENTRY = "expand"
_MOST_PASSES = 64


@attrs.frozen
class _Effort:
    """How freely to copy code."""

    unrolling: int
    inlines_all: bool
    most_lines: int


# Loops are unrolled freely while the program stays quick to optimise, and then less and less.
_EFFORTS = (
    _Effort(81, True, 6_000),
    _Effort(8, True, 9_000),
    _Effort(3, True, 12_000),
    _Effort(1, True, 40_000),
    _Effort(1, False, 150_000),
)


@attrs.frozen(eq=False)
class Program:
    """All that another process needs to run the rules. It has nothing of the user's code."""

    modules: tuple[str, ...]
    """The text of the rules, and then of each function of the runtime library that they need."""
    bits: int
    constants: array[int]
    """What the heap has to begin with."""
    _failures: dict[int, Failure]
    _places: list[str]
    skips_cache: bool = False
    """Whether it works out afresh something that Python keeps with ``functools.cache``."""

    def trap(self, number: int) -> Trap:
        """Return what a result of the function other than 0 stands for."""
        failure = self._failures[number & (1 << PLACE_SHIFT) - 1]
        return Trap(failure.stop, self._places[number >> PLACE_SHIFT], failure.reason)


class Entry(Protocol):
    """Writes the body of the function."""

    @property
    def parameters(self) -> tuple[str, ...]:
        """Those of the function. They include heap, heap_start, heap_size, fuel and fuel_left."""

    def write(self, cx: Context, coder: Coder, shapes: Sequence[Shape]) -> None: ...


def place_of_hook(hook: Any) -> str:
    """Return the file and line of a user's function, through any wrappers."""
    function = hook
    for name in ("func", "__func__", "__wrapped__"):
        function = getattr(function, name, function)
    if not isinstance(function, types.FunctionType):
        function = getattr(type(function), "__call__", None)  # noqa: B004
    return place_of(function) if isinstance(function, types.FunctionType) else quote(hook)


def reset_heap(cx: Context) -> None:
    """Take back all that the last position was given."""
    ir = cx.ir
    start = ir.load_cell(w.START)
    ir.charge(ir.op("ashr", ir.op("sub", ir.load_cell(w.TOP), start), 1))
    ir.do('fence syncscope("singlethread") seq_cst')  # The words will be used for other things.
    ir.store_cell(w.TOP, start)


@attrs.frozen
class _Code:
    """A program's text, and the constants that it refers to."""

    program: Program
    constants: Constants


class Compilation:
    """The programs of one entry for one game. It keeps the last, in case only letters change."""

    def __init__(self, entry: Entry, place: str, poll: Callable[[], None]) -> None:
        self._entry, self._place, self._poll = entry, place, poll
        self._sources, self._world = Sources(), World()
        self._efforts = list(_EFFORTS)
        self._last: tuple[Hashable, _Code] | None = None

    def program(self, shapes: Sequence[Shape], bits: int, widest: int = WIDEST) -> Program:
        while True:
            try:
                return self._program(shapes, bits)
            except TooNarrow:
                bits *= 2
                if bits > widest:
                    raise
            except TooLong:
                if len(self._efforts) == 1:
                    raise
                del self._efforts[0]
            except RecursionError:
                reason = "the rules or their constants are nested too deeply to compile"
                raise UnsupportedError(f"{self._place}: {reason}") from None

    def _program(self, shapes: Sequence[Shape], bits: int) -> Program:
        letters = self._place_alphabets(Constants(self._world, self._poll), shapes, bits)

        def key() -> Hashable:
            return bits, tuple(map(outline, shapes)), tuple(letters), self._world.census()

        if self._last is None or self._last[0] != key():
            code = self._settle(shapes, letters, bits)
            self._last = key(), code
        constants = self._last[1].constants.copy()
        self._place_alphabets(constants, shapes, bits)
        return attrs.evolve(self._last[1].program, constants=constants.finish())

    def _place_alphabets(
        self, constants: Constants, shapes: Sequence[Shape], bits: int
    ) -> list[ObjectType]:
        try:
            letters = place_alphabets(constants, shapes)
        except UnsupportedError as error:
            raise UnsupportedError(f"{self._place}: {error}") from None
        if constants.widest > bits or (constants.widest and bits == 64):
            raise TooNarrow(f"{self._place}: an integer needs more than {bits} bits")
        return letters

    def _settle(self, shapes: Sequence[Shape], letters: list[ObjectType], bits: int) -> _Code:
        """Repeat the translation until a pass finds all its guesses to be right."""
        assumptions, effort = Assumptions(), self._efforts[0]
        constants = Constants(self._world, self._poll)
        for _ in range(_MOST_PASSES):
            module = Module(bits, effort.most_lines)
            settings = self._poll, effort.unrolling, effort.inlines_all
            unit = Unit(module, assumptions, constants, self._sources, *settings)
            if self._stands(unit, shapes, letters):
                library = library_for(module, unit.routines)
                places = [self._place, *module.places]
                texts = module.text(), *library
                program = Program(
                    texts, bits, array("q"), module.failures, places, unit.skips_cache
                )
                return _Code(program, constants)
        raise UnsupportedError(f"{self._place}: the types in the rules keep changing")

    def _stands(self, unit: Unit, shapes: Sequence[Shape], letters: list[ObjectType]) -> bool:
        """Make one pass, and tell whether all its guesses were right."""
        assumptions, census = unit.assumptions, self._world.census()
        assumptions.changed = False

        def is_settled() -> bool:
            scalar_lists.withdraw_those_used(unit)
            return not assumptions.changed and census == self._world.census()

        try:
            self._write(unit, shapes, letters)
        except TooNarrow:
            raise
        except TooLong:
            if not unit.is_lavish:
                raise
            assumptions.learn(FRUGAL, None)
        except UnsupportedError:
            if is_settled() and not unit.lists:
                raise
            if is_settled():  # The fault may lie in what was guessed of a list.
                assumptions.learn(RESHAPED, EVERY_LIST)
        return is_settled()

    def _write(self, unit: Unit, shapes: Sequence[Shape], letters: list[ObjectType]) -> None:
        cx = FunctionTranslator(unit, ENTRY)
        ir = cx.ir
        ir.place, ir.can_fail = self._place, True
        with ir.when(ir.negate(ir.load_cell(w.START)), rare=True):
            ir.store_cell(w.TOP, "%heap_start")
            cx.run(tables.prepare_constants)
            ir.store_cell(w.START, ir.load_cell(w.TOP))
        for cell in (w.DEPTH, w.TRIAL, w.TRIALS):
            ir.store_cell(cell, 0)
        with contextlib.suppress(Unreachable):
            self._entry.write(cx, Coder(cx, shapes, letters), shapes)
            ir.give(0)
        ir.close()
        parameters = ", ".join(self._entry.parameters)
        unit.module.definitions.append(
            ir.text(f"internal {{}} @rules({parameters})", "alwaysinline")
        )
        outlining.finish(cx)
        _write_wrapper(unit.module, parameters)


def _write_wrapper(module: Module, parameters: str) -> None:
    """Write the function that C can call. It gives 0, or the number of a trap."""
    module.lines_left += 100
    ir = Builder(module, metered=False)
    ir.store_cell(FUEL, "%fuel")
    ir.store_cell(PLACE, 0)
    ir.store_cell(w.LIMIT, ir.op("sub", "%heap_size", w.SLACK))
    _, failed = ir.outcome(ir.value(f"call {RESULT} @rules({parameters})", RESULT))
    ir.write("fuel_left", 0, ir.load_cell(FUEL))
    number = ir.op("or", ir.load_cell(CODE), ir.op("shl", ir.load_cell(PLACE), PLACE_SHIFT))
    ir.give(ir.select(failed, number, 0))
    ir.close()
    module.definitions.append(ir.text(f"{{}} @{ENTRY}({parameters})"))
