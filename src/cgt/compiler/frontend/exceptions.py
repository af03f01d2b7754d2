"""``raise``, ``try`` and ``with contextlib.suppress``."""

from __future__ import annotations

import ast
import contextlib
import functools
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import attrs

from cgt.compiler.frontend.base import Frontend
from cgt.compiler.frontend.expressions import evaluate
from cgt.compiler.ir.builder import CODE, Word
from cgt.compiler.ir.traps import EXCEPTION_MASK
from cgt.compiler.library.transients import transient
from cgt.compiler.state import variables
from cgt.compiler.state.classes import overrides
from cgt.compiler.state.context import Handler
from cgt.compiler.state.flow import Join, choose
from cgt.compiler.state.values import Static, Transient, is_constant

Clause = tuple[Any, Callable[[], None]]
"""What an ``except`` catches, and a function that translates its body."""


def throw(cx: Frontend, node: ast.Raise) -> NoReturn:
    reason, made = "an exception is raised", node.exc
    if made is None:
        cx.ir.trap(reason)
    cls = transient(evaluate(cx, made.func if isinstance(made, ast.Call) else made))
    arguments = made.args if isinstance(made, ast.Call) else []
    if cx.frame.is_library and arguments and isinstance(arguments[0], ast.Constant):
        reason = str(arguments[0].value)
    is_class = isinstance(cls, type) and issubclass(cls, Exception)
    if not is_class or (cx.frame.is_library and cls is NotImplementedError):
        cx.ir.trap(reason)
    if cx.frame.handler is None and not cx.is_called:
        cx.ir.trap(reason)
    cx.ir.trap_if(overrides(cls, {"__init__", "__new__"}) or node.cause is not None, reason)
    for argument in arguments:  # Working out the message may raise something else.
        cx.attempt(functools.partial(evaluate, cx, argument))
    cx.throw(cls, reason)


def attempt(cx: Frontend, node: ast.Try) -> None:
    def caught(clause: ast.ExceptHandler) -> None:
        if clause.name:
            variables.assign(cx, clause.name, Static(Transient()))
        cx.execute(clause.body)

    def run() -> None:
        clauses = [
            (_classes(cx, clause.type), functools.partial(caught, clause))
            for clause in node.handlers
        ]
        _guarded(cx, node.body, clauses, node.orelse)

    if node.finalbody:
        _with_cleanup(cx, run, node)
    else:
        run()


def suppress(cx: Frontend, node: ast.With) -> None:
    match node.items:
        case [ast.withitem(ast.Call(function, classes, []), None)]:
            if evaluate(cx, function) == Static(contextlib.suppress):
                caught = tuple(_classes(cx, one) for one in classes)
                _guarded(cx, node.body, [(caught, lambda: None)], [])
                return
    cx.refuse("'with' compiles only for contextlib.suppress")


def _classes(cx: Frontend, node: ast.expr | None) -> Any:
    value = Static(BaseException) if node is None else evaluate(cx, node)
    if not is_constant(value):
        cx.refuse("'except' compiles only with classes that are constants")
    return cx.constant(value)


def _exception(cx: Frontend) -> Word:
    """Return the number of what has been raised. One that the rules may not catch goes on."""
    number = cx.ir.op("and", cx.ir.load_cell(CODE), EXCEPTION_MASK)
    cx.fail_if(cx.ir.negate(number), None, catchable=False, placed=False)
    return number


def _guarded(
    cx: Frontend, body: list[ast.stmt], clauses: Sequence[Clause], orelse: list[ast.stmt]
) -> None:
    ir, raised, done = cx.ir, Join(cx), Join(cx)
    handler = Handler(raised, any(issubclass(StopIteration, classes) for classes, _ in clauses))

    def run() -> None:
        with cx.inside(attrs.evolve(cx.frame, handler=handler, on_return=None)):
            cx.execute(body)
        cx.execute(orelse)

    def recover(translate: Callable[[], None]) -> None:
        translate()
        done.leave()

    def handle() -> None:
        raised.finish()
        number = _exception(cx)
        for classes, translate in clauses:
            known = enumerate(cx.world.exceptions, 1)
            tests = [ir.compare("eq", number, n) for n, cls in known if issubclass(cls, classes)]
            choose(cx, ir.any_of(tests), functools.partial(recover, translate), lambda: None)
        cx.fail_if(1, None, placed=False)

    done.reach(run)
    done.after(handle)


def _with_cleanup(cx: Frontend, run: Callable[[], None], node: ast.Try) -> None:
    """Translate ``finally``, once for each way of leaving."""
    if any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in ast.walk(node)):
        cx.refuse("'finally' does not compile around a yield")
    frame, done, raised = cx.frame, Join(cx), Join(cx)
    exits = {name: Join(cx) for name in ("returns", "breaks", "continues") if getattr(frame, name)}

    def normally() -> None:
        changes: dict[str, Any] = {"handler": Handler(raised, False), "on_return": None, **exits}
        with cx.inside(attrs.evolve(frame, **changes)):
            run()
        cx.execute(node.finalbody)

    def by_jump(name: str) -> None:
        value = exits[name].finish()
        cx.within(name, cx.execute, node.finalbody)
        getattr(frame, name).leave(value)

    def by_exception() -> None:
        raised.finish()
        _exception(cx)
        code = cx.ir.load_cell(CODE)
        cx.within("raised", cx.execute, node.finalbody)
        cx.ir.store_cell(CODE, code)
        cx.fail_if(1, None, placed=False)

    done.reach(normally)
    for name in exits:
        done.reach(functools.partial(by_jump, name))
    done.after(by_exception)
