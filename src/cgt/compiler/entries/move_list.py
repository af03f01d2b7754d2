"""Handing moves from the rules to the code that finishes them, which is written only once."""

from __future__ import annotations

from collections.abc import Callable

from cgt.compiler.runtime import objects
from cgt.compiler.state import scalar_lists
from cgt.compiler.state import types as t
from cgt.compiler.state.assumptions import SCATTERED
from cgt.compiler.state.boxing import lay_out, rebuild, register_types, type_of
from cgt.compiler.state.context import Body, Context
from cgt.compiler.state.flow import Join, leave_unless, loop
from cgt.compiler.state.values import Value

_FIRST_MOVES = 64
_LINES_PER_MOVE, _LINES_PER_WORD = 20, 4
"""About what it takes to list a move."""


def each_made(cx: Context, make: Callable[[Body], None], finish: Body, doubt: int) -> None:
    """Translate ``finish`` for each move that ``make`` hands on."""
    moves = _MoveList(cx) if cx.assumptions.knows(SCATTERED, None) else _Direct(cx, finish)

    def add(move: Value) -> None:
        cx.disturb(0, doubt)
        moves.add(move)

    Join(cx).after(lambda: make(add))
    if isinstance(moves, _MoveList):
        moves.each(finish)


def _widened(cx: Context, move: Value) -> t.Type:
    """Return the type of all the moves that have been seen, with this one."""
    kind = t.unify(cx.assumptions.types.get("move", t.NOTHING), type_of(cx, move))
    cx.assumptions.types["move"] = kind
    return kind


def _is_integers(kind: t.Type) -> bool:
    if isinstance(kind, t.CompoundType):
        return all(map(_is_integers, kind.items))
    return isinstance(kind, t.IntType)


class _Direct:
    """Finishes each move at once, on the guess that this makes no more code than listing it.

    A move has to be all integers, so that nothing can change it after it is made.
    """

    def __init__(self, cx: Context, finish: Body) -> None:
        self._cx, self._finish = cx, finish
        self._is_costly = False

    def add(self, move: Value) -> None:
        cx, kind = self._cx, type_of(self._cx, move)
        _widened(cx, move)
        if self._is_costly or not _is_integers(kind):
            cx.assumptions.learn(SCATTERED, None)
            return
        words, before = lay_out(cx, move, kind), cx.ir.module.lines_left
        self._is_costly = True
        self._finish_apart(rebuild(cx, kind, iter(words)))
        lines = before - cx.ir.module.lines_left
        self._is_costly = lines > _LINES_PER_MOVE + _LINES_PER_WORD * len(words)
        tables = [one.table[0] for one in cx.loops if one.table]
        if self._is_costly and any(scalar_lists.wants_unrolled(cx, site) for site in tables):
            cx.assumptions.learn(SCATTERED, None)  # The next pass will make moves in many places.

    def _finish_apart(self, move: Value) -> None:
        """Finish a move as if outside the rules' loops, on whose order this has no bearing."""
        cx = self._cx
        outer = cx.loops, cx.copies, cx.unrolling
        cx.loops, cx.copies, cx.unrolling = [], 1, cx.unit.unrolling
        try:
            self._finish(move)
        finally:
            cx.loops, cx.copies, cx.unrolling = outer


class _MoveList:
    """The moves of one position, unboxed, in a stretch of the heap that grows."""

    def __init__(self, cx: Context) -> None:
        self._cx, ir = cx, cx.ir
        self._kind = cx.assumptions.types.get("move", t.NOTHING)
        self._registers = register_types(cx, self._kind)
        self._size = max(1, sum(int(kind[1:]) // 64 for kind in self._registers))
        self._start = ir.slot(cx.run(objects.allocate, _FIRST_MOVES * self._size))
        self._used, self._room = ir.slot(0), ir.slot(_FIRST_MOVES * self._size)

    def add(self, move: Value) -> None:
        cx, ir = self._cx, self._cx.ir
        if (kind := _widened(cx, move)) != self._kind:
            cx.assumptions.changed = True
            return
        words, used = lay_out(cx, move, kind), ir.load(self._used)
        with ir.when(ir.compare("eq", used, ir.load(self._room)), rare=True):
            ir.store(
                self._start, cx.run(objects.doubled, ir.load(self._start), used, catchable=False)
            )
            ir.store(self._room, ir.op("shl", used, 1))
        place = ir.op("add", ir.load(self._start), used)
        for register, word in zip(self._registers, words, strict=True):
            ir.write("items", place, word, register)
            place = ir.op("add", place, int(register[1:]) // 64)
        ir.store(self._used, ir.op("add", used, self._size))

    def each(self, body: Body) -> None:
        cx, ir = self._cx, self._cx.ir
        kind = cx.assumptions.types.get("move", t.NOTHING)
        if kind == t.NOTHING:
            return
        offset = ir.slot(0)

        def turn(done: Join) -> None:
            leave_unless(cx, ir.compare("slt", used := ir.load(offset), ir.load(self._used)), done)
            ir.store(offset, ir.op("add", used, self._size))
            place, words = ir.op("add", ir.load(self._start), used), []
            for register in register_types(cx, kind):
                words.append(ir.read("items", place, register))
                place = ir.op("add", place, int(register[1:]) // 64)
            body(rebuild(cx, kind, iter(words)))

        loop(cx, turn)
