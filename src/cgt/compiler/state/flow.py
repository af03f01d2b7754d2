"""Branches and loops, and what becomes of the variables where paths meet.

A variable that some path has not assigned is dropped, which spares merging the many that are dead
by then. Should it be read after all, the next pass keeps it, with a flag.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import Callable
from typing import NoReturn, TypeAlias

import attrs

from cgt.compiler.ir.builder import Block, Word
from cgt.compiler.ir.traps import Unreachable
from cgt.compiler.state.assumptions import MAYBE_UNBOUND
from cgt.compiler.state.boxing import lay_out, rebuild, register_types, type_of
from cgt.compiler.state.context import Context, Loop
from cgt.compiler.state.scopes import Variable
from cgt.compiler.state.types import NOTHING, MaybeType, Type, unify
from cgt.compiler.state.values import NONE, Cell, Compound, Int, Maybe, Value, is_transient

Branch: TypeAlias = Callable[[], Value | None]
Variables: TypeAlias = dict[Variable, Value]


@attrs.define
class _Path:
    """One way of reaching a join."""

    block: Block
    variables: Variables
    value: Value


class Join:
    """A point further on that paths lead to, each bringing a value."""

    def __init__(self, cx: Context, *, ends_scopes: bool = True) -> None:
        self._cx = cx
        self._born = cx.now()
        self._ends_scopes = ends_scopes
        self._paths: list[_Path] = []

    def leave(self, value: Value = NONE) -> NoReturn:
        """End the current path here."""
        cx = self._cx
        cx.disturb(self._born)
        keeps_all = not self._ends_scopes or is_transient(value) or self._has_let_out()
        variables = dict(cx.variables) if keeps_all else _older_variables(cx, self._born)
        self._paths.append(_Path(cx.ir.block, variables, value))
        raise Unreachable

    def _has_let_out(self) -> bool:
        """Tell whether an older variable may hold a closure that needs a finished call's."""
        since = itertools.takewhile(lambda one: one[0] > self._born, reversed(self._cx.handed_out))
        return any(born < self._born for _, born in since)

    def reach(self, run: Branch) -> None:
        """Translate code that leads here by its end, or by :meth:`leave`."""
        with contextlib.suppress(Unreachable):
            self.leave(run() or NONE)

    def after(self, run: Branch) -> Value:
        self.reach(run)
        return self.finish()

    def finish(self) -> Value:
        """Go on from here, with the value that the paths have brought."""
        cx, paths = self._cx, self._paths
        if not paths:
            raise Unreachable
        if len(paths) == 1:
            cx.ir.block, cx.variables = paths[0].block, paths[0].variables
            return paths[0].value
        columns: dict[Variable | None, list[Value | None]] = {None: [path.value for path in paths]}
        for name in {name: None for path in paths for name in path.variables}:
            values = [path.variables.get(name) for path in paths]
            if all(values) or _is_kept(cx, name):
                columns[name] = values
        merged = self._merge(columns)
        value = merged.pop(None)
        cx.variables = merged  # type: ignore[assignment]
        return value

    def _merge(
        self, columns: dict[Variable | None, list[Value | None]]
    ) -> dict[Variable | None, Value]:
        cx, ir = self._cx, self._cx.ir
        kinds = {
            name: functools.reduce(unify, [_type_or_missing(cx, value) for value in values])
            for name, values in columns.items()
            if not all(value is values[0] or value == values[0] for value in values)
        }
        rows = []
        for index, path in enumerate(self._paths):
            ir.block, cx.variables = path.block, path.variables
            with contextlib.suppress(Unreachable):  # Boxing may be certain to trap.
                row = [w for n, kind in kinds.items() for w in lay_out(cx, columns[n][index], kind)]
                rows.append((ir.block, row))
        registers = [one for kind in kinds.values() for one in register_types(cx, kind)]
        words = iter(self._meet(rows, registers))
        same = {name: _common(values) for name, values in columns.items() if name not in kinds}
        return same | {name: rebuild(cx, kind, words) for name, kind in kinds.items()}

    def _meet(self, rows: list[tuple[Block, list[Word]]], registers: list[str]) -> list[Word]:
        if not rows:
            raise Unreachable
        ir, meeting, first = self._cx.ir, self._cx.ir.new_block(), rows[0][1]
        slots = {
            index: ir.slot(None, kind)
            for index, kind in enumerate(registers)
            if any(row[index] != first[index] for _, row in rows)
        }
        for ir.block, row in rows:
            for index, slot in slots.items():
                ir.store(slot, row[index])
            ir.jump(meeting)
        ir.block = meeting
        return [ir.load(slots[i]) if i in slots else word for i, word in enumerate(first)]


def _common(values: list[Value | None]) -> Value:
    """Return one of several equal values. If each path made its own, none's home will do."""
    first = values[0] or NONE
    return first if all(value is first for value in values) else _homeless(first)


def _homeless(value: Value) -> Value:
    if isinstance(value, Compound):
        return type(value)(tuple(map(_homeless, value.items)), value.cls)
    return Maybe(value.is_bound, _homeless(value.value)) if isinstance(value, Maybe) else value


def _type_or_missing(cx: Context, value: Value | None) -> Type:
    return MaybeType(NOTHING) if value is None else type_of(cx, value)


def _is_kept(cx: Context, variable: Variable) -> bool:
    site, name = variable
    return cx.assumptions.knows(MAYBE_UNBOUND, (cx.unit.scopes[site].definition, name))


def _older_variables(cx: Context, moment: int) -> Variables:
    """Return the variables of the scopes opened by then, leaving out those of finished calls."""
    scopes = cx.unit.scopes
    return {name: value for name, value in cx.variables.items() if scopes[name[0]].born < moment}


def choose(cx: Context, condition: Word, yes: Branch, no: Branch) -> Value:
    """Translate ``yes() if condition else no()``; only one of them, if it is known which."""
    if isinstance(condition, int):
        return (yes() if condition else no()) or NONE
    join, variables = Join(cx, ends_scopes=False), cx.variables
    for block, run in zip(cx.ir.fork(condition), (yes, no), strict=True):
        cx.ir.block, cx.variables = block, dict(variables)
        join.reach(run)
    return join.finish()


def choose_word(
    cx: Context, condition: Word, yes: Callable[[], Word], no: Callable[[], Word]
) -> Word:
    """Choose between two conditions."""
    result = choose(cx, condition, lambda: Int(yes()), lambda: Int(no()))
    assert isinstance(result, Int)
    return result.word if isinstance(result.word, int) else cx.ir.convert(result.word, "i64")


def leave_unless(cx: Context, condition: Word, join: Join) -> None:
    choose(cx, condition, lambda: None, join.leave)


def loop(cx: Context, turn: Callable[[Join], object], state: Loop | None = None) -> None:
    """Translate ``while True: turn(done)``, which ends by leaving to ``done``."""
    ir, state = cx.ir, state or Loop(cx.now())
    done, carried = Join(cx), cx.assumptions.carried.setdefault(cx.new_site(), {})
    for name in list(carried):
        # An earlier pass may have had a variable that this one has not, or keeps in a cell.
        is_there = name[0] in cx.unit.scopes and (name in cx.variables or _is_kept(cx, name))
        if not is_there or isinstance(cx.variables.get(name), Cell):
            del carried[name]
        else:
            carried[name] = unify(carried[name], _type_or_missing(cx, cx.variables.get(name)))
            state.doubt = max(state.doubt, cx.unit.scopes[name[0]].doubt)
    slots = {n: [ir.slot(None, one) for one in register_types(cx, k)] for n, k in carried.items()}
    header = ir.new_block()
    _hand_on(cx, carried, slots, header)
    ir.block = header
    for name, kind in carried.items():
        cx.variables[name] = rebuild(cx, kind, iter([ir.load(slot) for slot in slots[name]]))
    entry = dict(cx.variables)
    cx.loops.append(state)
    try:
        with contextlib.suppress(Unreachable):
            turn(done)
            ir.burn_fuel()
            if _widen(cx, carried, entry, _older_variables(cx, state.born)):
                cx.assumptions.changed = True
            else:
                _hand_on(cx, carried, slots, header)
    finally:
        cx.loops.pop()
    done.finish()


def _hand_on(
    cx: Context, carried: dict[Variable, Type], slots: dict[Variable, list[str]], header: Block
) -> None:
    for name, kind in carried.items():
        words = lay_out(cx, cx.variables.get(name), kind)
        for slot, word in zip(slots[name], words, strict=True):
            cx.ir.store(slot, word)
    cx.ir.jump(header)


def _widen(cx: Context, carried: dict[Variable, Type], entry: Variables, end: Variables) -> bool:
    """Make room for all that a turn changed, and tell whether any was missing."""
    before = dict(carried)
    for name in entry | end:
        first, last = entry.get(name), end.get(name)
        if last is None:  # It was deleted.
            cx.assumptions.learn(MAYBE_UNBOUND, (cx.unit.scopes[name[0]].definition, name[1]))
        if last is not first and last != first and (first or _is_kept(cx, name)):
            known = carried.get(name) or _type_or_missing(cx, first)
            carried[name] = unify(known, _type_or_missing(cx, last))
    return carried != before
