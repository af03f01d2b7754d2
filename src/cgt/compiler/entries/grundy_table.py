"""The function that finds Grundy values, in a table indexed by a position's coordinates."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from cgt.compiler.codec.codec import Codec
from cgt.compiler.codec.lowering import Coder
from cgt.compiler.codec.shapes import Shape
from cgt.compiler.entries.program import Compilation, Program, place_of_hook, reset_heap
from cgt.compiler.frontend.translator import each_move
from cgt.compiler.ir.builder import Word
from cgt.compiler.ir.traps import Stop
from cgt.compiler.library.prelude.primitives import any_order
from cgt.compiler.library.transients import Intrinsic, bound
from cgt.compiler.runtime import words as w
from cgt.compiler.state import types as t
from cgt.compiler.state.boxing import integer
from cgt.compiler.state.context import Context
from cgt.compiler.state.values import NONE, Int, Static, Value
from cgt.core.outcome import Outcome
from cgt.core.rules import Rules
from cgt.core.sums import parts_of

# A cell of the table is UNSEEN, ENTERED, or KNOWN plus its value.
UNSEEN, ENTERED, KNOWN = range(3)
# The words of state that outlast a call. The length of each side of the table follows them.
TOP, STAMP, FOUND, STACK_ROOM, SEEN_ROOM, WANT, AXIS, COORDINATE, SIDES = range(9)
WANTS_STACK, WANTS_SEEN, WANTS_TABLE = range(1, 4)

_ARRAYS = ("progress", "table", "stack", "seen")


def grundy_program(rules: Rules, codec: Codec, poll: Callable[[], None]) -> Program:
    """Translate rules whose positions are a few integers, or raise ``UnsupportedError``."""
    compilation = Compilation(_Valuation(rules), place_of_hook(rules.moves), poll)
    return compilation.program([codec.shape], 64, widest=64)


class _Valuation:
    """The entry, which gives :func:`_fill` its arrays and the game's options."""

    parameters = (
        *(f"ptr noalias %{name}" for name in _ARRAYS),
        "ptr %heap",
        "ptr noalias %fuel_left",
        "i64 %heap_start",
        "i64 %heap_size",
        "i64 %fuel",
    )

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def write(self, cx: Context, coder: Coder, shapes: Sequence[Shape]) -> None:
        rules, self._coder, self._shape = self._rules, coder, shapes[0]
        if rules.player is not None:
            cx.refuse("a dense table of Grundy values does not compile for a game with player()")
        self._sides = [cx.ir.read("progress", SIDES + axis) for axis in range(self._shape.lanes)]
        arrays = [Static(Intrinsic(partial(_access, name))) for name in _ARRAYS]
        helpers = (
            Intrinsic(self._cell_of),
            Intrinsic(self._position_at),
            Intrinsic(_require_no_doubt),
        )
        given = map(Static, (rules.result, rules.moves, *helpers))
        cx.call(_fill, *arrays, bound(_options_of, *given))

    def _position_at(self, cx: Context, cell: Value) -> Value:
        reset_heap(cx)
        rest, lanes = integer(cx, cell).word, list[Word]()
        for side in self._sides[:0:-1]:
            lanes.append(cx.ir.op("urem", rest, side))
            rest = cx.ir.op("udiv", rest, side)
        return self._coder.read(self._shape, reversed([*lanes, rest]))

    def _cell_of(self, cx: Context, part: Value) -> Value:
        ir, canonical = cx.ir, self._rules.canonical
        cell: Word = 0
        key = part if canonical is None else cx.call(canonical, part)
        for axis, lane in enumerate(self._coder.write(self._shape, key)):
            with ir.when(ir.compare("uge", lane, self._sides[axis]), rare=True):
                for index, word in enumerate([WANTS_TABLE, axis, lane], WANT):
                    ir.write("progress", index, word)
                ir.trap("a coordinate is negative, or too large for a table")
            cell = ir.op("add", ir.op("mul", cell, self._sides[axis]), lane)
        return Int(cell)


def _access(array: str, cx: Context, index: Value, value: Value | None = None) -> Value:
    """Read a word of an array, or write one. The search keeps its own indices in range."""
    if value is None:
        return Int(cx.ir.read(array, integer(cx, index).word))
    cx.ir.write(array, integer(cx, index).word, integer(cx, value).word)
    return NONE


def _require_no_doubt(cx: Context) -> Value:
    if cx.world.features & t.SETS:
        cx.ir.trap_if(cx.ir.load_cell(w.TRIALS), "the order of a set may matter", Stop.MISFIT)
    return NONE


# The rest is compiled, with the rules inlined.


def _fill(state: Any, table: Any, stack: Any, seen: Any, options: Any) -> None:
    """Value the cells on the stack, depth first. A trap leaves it able to go on.

    A position whose options are not all known pushes some of the missing ones, and is later begun
    again. It pushes twice as many each time.
    """
    while top := state(TOP):
        cell, quota = stack(2 * top - 2), stack(2 * top - 1)
        if table(cell) >= KNOWN:
            state(TOP, top - 1)
            continue
        if top + quota > state(STACK_ROOM):
            _want(state, WANTS_STACK)
        stamp = state(STAMP) + 1
        state(STAMP, stamp)
        table(cell, ENTERED)
        pushed = _survey(options(cell), table, seen, stamp, stack, top, quota)
        if pushed:
            stack(2 * top - 1, 2 * quota)
            state(TOP, top + pushed)
            continue
        value = 0
        while seen(value) == stamp:
            value += 1
        if value == state(SEEN_ROOM):  # A power of two, so that every XOR is below it too.
            _want(state, WANTS_SEEN)
        table(cell, KNOWN + value)
        state(FOUND, state(FOUND) + 1)


@any_order
def _survey(
    options: Any, table: Any, seen: Any, stamp: int, stack: Any, top: int, quota: int
) -> int:
    """Stamp the value of each option, and return how many unknown parts were pushed."""
    pushed = 0
    for cells in options:
        value = 0
        for cell in cells:
            entry = table(cell)
            if entry >= KNOWN:
                value ^= entry - KNOWN
            elif entry == ENTERED:
                raise NotImplementedError("play can go round in a cycle")
            else:
                stack(2 * (top + pushed), cell)
                stack(2 * (top + pushed) + 1, 1)
                pushed += 1
                if pushed == quota:
                    return pushed
        seen(value, stamp)
    return pushed


def _options_of(
    result: Any, moves: Any, cell_of: Any, position_at: Any, require_no_doubt: Any, cell: int
) -> Any:
    position = position_at(cell)
    ending = None if result is None else result(position)
    if ending is None:
        for move in each_move(moves, position):
            yield _cells(cell_of, parts_of(move))
    elif ending is not Outcome.LOSS:
        raise NotImplementedError("play ends other than in a loss for the player to move")
    require_no_doubt()


def _cells(cell_of: Any, parts: Any) -> Any:
    for part in parts:
        yield cell_of(part)


def _want(state: Any, what: int) -> None:
    state(WANT, what)
    raise NotImplementedError("there is no more room")
