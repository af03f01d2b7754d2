"""Binding arguments, and translating a function's body in the place of its call."""

from __future__ import annotations

import ast
import sysconfig
import types
from collections.abc import Sequence
from typing import NoReturn

import attrs

from cgt.compiler.frontend.base import Frontend
from cgt.compiler.library import prelude
from cgt.compiler.library.iteration import iterate
from cgt.compiler.library.transients import Keywords
from cgt.compiler.runtime import tables
from cgt.compiler.state import variables
from cgt.compiler.state.context import Body, Frame, Handler
from cgt.compiler.state.flow import Join
from cgt.compiler.state.scopes import Closure, outline
from cgt.compiler.state.values import NONE, Static, Value
from cgt.core.source import place_of

_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_OURS = ("cgt.compiler.", "cgt.core.", "cgt.native.", "cgt.solvers.")


def is_library(closure: Closure) -> bool:
    """Tell whether a function is our own."""
    return str(closure.function.__globals__.get("__name__")).startswith(_OURS)


def is_prelude(closure: Closure) -> bool:
    return str(closure.function.__globals__.get("__name__")).startswith(prelude.__name__)


def _is_blamed(closure: Closure) -> bool:
    """Tell whether a function is the user's to change, and not of an installed package."""
    return not (is_library(closure) or closure.function.__code__.co_filename.startswith(_INSTALLED))


def closure_of(cx: Frontend, function: types.FunctionType) -> Closure:
    code = function.__code__
    names, given = code.co_varnames[: code.co_argcount], function.__defaults__ or ()
    defaults = dict(zip(names[::-1], given[::-1], strict=False)) | (function.__kwdefaults__ or {})
    lifted = {name: cx.lift(value) for name, value in defaults.items()}
    return Closure(cx.unit.sources.definition(function), None, function, lifted)


def positional_names(closure: Closure) -> list[str]:
    declared = closure.definition.args
    return [parameter.arg for parameter in (*declared.posonlyargs, *declared.args)]


def bind(
    cx: Frontend, closure: Closure, arguments: Sequence[Value], keywords: dict[str, Value]
) -> dict[str, Value]:
    declared, names = closure.definition.args, positional_names(closure)
    named = [parameter.arg for parameter in (*declared.args, *declared.kwonlyargs)]
    bound = dict(zip(names, arguments, strict=False))
    extra = {name: value for name, value in keywords.items() if name not in named}
    is_wrong = any(name in bound for name in keywords if name in named)
    bound = closure.defaults | bound | {name: keywords[name] for name in keywords if name in named}
    is_wrong |= not bound.keys() >= {*names, *named}
    if declared.vararg:
        bound[declared.vararg.arg] = cx.compound(arguments[len(names) :])
    if declared.kwarg:
        bound[declared.kwarg.arg] = Static(Keywords(extra))
    is_wrong |= (len(arguments) > len(names) and not declared.vararg) or bool(
        extra and not declared.kwarg
    )
    if is_wrong and is_library(closure):
        cx.refuse("a call with these arguments does not compile")
    cx.ir.trap_if(is_wrong, "a function is called with the wrong arguments")
    return bound


def inline(cx: Frontend, closure: Closure, bound: dict[str, Value]) -> Value:
    returns = Join(cx)
    with cx.gathering(False):
        return returns.after(lambda: _run(cx, _frame(cx, closure, returns), bound))


def inline_generator(
    cx: Frontend, closure: Closure, bound: dict[str, Value], creator: Frame, body: Body
) -> None:
    """Translate a generator, with ``body`` at each ``yield``."""
    returns, consumer, place = Join(cx), cx.frame, cx.ir.place

    def on_yield(item: Value) -> None:
        with cx.inside(consumer):
            cx.within("yield", _at, cx, place, body, item)

    def run() -> None:
        handler = consumer.handler and Handler(consumer.handler.target, catches_stop=False)
        frame = _frame(cx, closure, returns)
        callers = (*creator.callers, *consumer.callers, closure.definition)
        _run(cx, attrs.evolve(frame, callers=callers, handler=handler, on_yield=on_yield), bound)

    returns.after(run)


def _at(cx: Frontend, place: str, body: Body, item: Value) -> None:
    cx.ir.place = place
    body(item)


def inline_for_each(cx: Frontend, closure: Closure, bound: dict[str, Value], body: Body) -> None:
    """Go through what a function returns, without making the list that it returns."""
    done, returns, consumer, place = Join(cx), Join(cx), cx.frame, cx.ir.place

    def on_item(item: Value) -> None:
        with cx.inside(consumer):
            cx.within("item", _at, cx, place, body, item)

    def on_return(node: ast.expr) -> NoReturn:
        cx.for_each(node, on_item)
        done.leave()

    def run() -> None:
        frame = attrs.evolve(_frame(cx, closure, returns), on_return=on_return)
        iterate(cx, returns.after(lambda: _run(cx, frame, bound)), body)

    done.after(run)


def _frame(cx: Frontend, closure: Closure, returns: Join) -> Frame:
    marks = vars(closure.function) if closure.parent is None else {}
    doubt = marks.get("doubt", tables.LOOP)
    if "shows_ties" in marks and cx.world.has_unlike_ties():
        doubt = tables.CHOICE
    scope, caller = variables.open_scope(cx, closure, doubt), cx.frame
    callers = (*caller.callers, closure.definition)
    return Frame(scope, callers, returns, is_library(closure), _is_blamed(closure), caller.handler)


def _run(cx: Frontend, frame: Frame, bound: dict[str, Value]) -> Value:
    cx.unit.poll()
    place, scope = cx.ir.place, frame.scope
    try:
        with cx.inside(frame):
            if frame.is_blamed:
                cx.ir.place = place_of(scope.function, scope.definition.lineno)
            for name, value in bound.items():
                variables.assign(cx, name, value)
            cx.execute(outline(scope.definition).body)
    finally:
        cx.ir.place = place
    return NONE
