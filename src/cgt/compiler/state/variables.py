"""Reading and assigning the rules' variables."""

from __future__ import annotations

import contextlib
from typing import Any

from cgt.compiler.runtime import objects
from cgt.compiler.runtime import words as w
from cgt.compiler.state.assumptions import MAYBE_UNBOUND, SHARED
from cgt.compiler.state.boxing import box, new_object
from cgt.compiler.state.context import Context
from cgt.compiler.state.scopes import Closure, Scope, outline
from cgt.compiler.state.values import Cell, Maybe, Value, is_transient


def open_scope(cx: Context, closure: Closure, doubt: int) -> Scope:
    """Begin a call, in which no variable is assigned yet."""
    definition, site = closure.definition, cx.new_site()
    scope = Scope(site, cx.now(), definition, closure.parent, closure.function, doubt)
    cx.unit.scopes[site] = scope
    for name in sorted(outline(definition).names):
        if cx.assumptions.knows(SHARED, (definition, name)):
            cx.variables[site, name] = Cell(new_object(cx, w.LIST, [w.ABSENT]))
    return scope


def _owner(cx: Context, name: str) -> Scope:
    owner = cx.frame.scope.owner(name)
    if owner is None:
        cx.refuse(f"rules that assign to {name}, a variable outside them, do not compile")
    return owner


def assign(cx: Context, name: str, value: Value) -> None:
    owner = _owner(cx, name)
    old = cx.variables.get((owner.site, name))
    if isinstance(old, Cell):
        cx.disturb(owner.born)
        cx.ir.write("items", cx.run(objects.first, old.word), box(cx, value))
    else:
        cx.variables[owner.site, name] = value
        if is_transient(value):
            cx.handed_out.append((cx.now(), owner.born))


def delete(cx: Context, name: str) -> None:
    owner = _owner(cx, name)
    old = cx.variables.get((owner.site, name))
    if isinstance(old, Cell):
        cx.disturb(owner.born)
        cx.ir.write("items", cx.run(objects.first, old.word), w.ABSENT)
    elif old is not None:
        del cx.variables[owner.site, name]


def read(cx: Context, name: str) -> Value:
    owner, ir = cx.frame.scope.owner(name), cx.ir
    if owner is None:
        return cx.lift(_outer(cx, name))
    value, unassigned = (
        cx.variables.get((owner.site, name)),
        f"{name} is read before it is assigned",
    )
    match value:
        case None:
            cx.assumptions.learn(MAYBE_UNBOUND, (owner.definition, name))
            ir.trap(unassigned)
        case Maybe(is_bound, inner):
            ir.trap_if(ir.negate(is_bound), unassigned)
            return inner
        case Cell(cell):
            word = cx.run(objects.item, cell, 0)
            ir.trap_if(ir.compare("eq", word, w.ABSENT), unassigned)
            return cx.unboxed(word)
    return value


def _outer(cx: Context, name: str) -> Any:
    function = cx.frame.scope.function
    free = function.__code__.co_freevars
    if name in free:
        with contextlib.suppress(ValueError):  # The cell is empty.
            return function.__closure__[free.index(name)].cell_contents
    else:
        for namespace in (function.__globals__, function.__builtins__):
            if name in namespace:
                return namespace[name]
    cx.ir.trap(f"{name} is not defined")
