"""``raise``, ``try`` and ``with contextlib.suppress``."""

from __future__ import annotations

import ast
import contextlib
import functools
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import attrs

from cgt.compiler.frontend.base import Frontend
from cgt.compiler.frontend.expressions import evaluate, test
from cgt.compiler.ir.builder import CODE, Word
from cgt.compiler.ir.traps import EXCEPTION_MASK, Unreachable
from cgt.compiler.library.transients import transient
from cgt.compiler.state import variables
from cgt.compiler.state.classes import overrides
from cgt.compiler.state.context import Handler
from cgt.compiler.state.flow import Join, choose
from cgt.compiler.state.values import NONE, Static, Transient, is_constant
from cgt.core.source import Definition

Clause = tuple[Any, Callable[[], None]]
"""What an ``except`` catches, and a function that translates its body."""
_CHOOSY = (OSError, UnicodeError, ExceptionGroup)
"""The built-in exceptions that look at their arguments."""


class _Caught(Transient):
    """The exception that an ``except`` names. Only ``raise ... from`` can use it."""


def throw(cx: Frontend, node: ast.Raise) -> NoReturn:
    reason, made = "an exception is raised", node.exc
    if cx.is_called:  # A caller may catch it, and a loop over a set might have raised another.
        cx.disturb()
    if made is None:
        if cx.frame.caught is None:
            cx.ir.trap("a bare 'raise' compiles only directly in an 'except'")
        number = cx.ir.op("and", cx.frame.caught, EXCEPTION_MASK)
        is_stop = cx.ir.compare("eq", number, cx.world.exception(StopIteration))
        cx.ir.trap_if(is_stop, "raising StopIteration again does not compile")
        cx.ir.store_cell(CODE, cx.frame.caught)
        cx.fail_if(1, None)
        raise Unreachable
    cls = transient(evaluate(cx, made.func if isinstance(made, ast.Call) else made))
    arguments = made.args if isinstance(made, ast.Call) else []
    if cx.frame.is_library and arguments and isinstance(arguments[0], ast.Constant):
        reason = str(arguments[0].value)
    is_class = isinstance(cls, type) and issubclass(cls, Exception)
    if not is_class or (cx.frame.is_library and cls is NotImplementedError):
        cx.ir.trap(reason)
    if cx.frame.handler is None and not cx.is_called:
        cx.ir.trap(reason)
    has_keywords = isinstance(made, ast.Call) and bool(made.keywords)
    if overrides(cls, {"__init__", "__new__"}) or has_keywords or issubclass(cls, _CHOOSY):
        cx.ir.trap(f"catching a {cls.__name__}, which has its own arguments, does not compile")
    for argument in arguments:  # Working out the message may raise something else.
        cx.attempt(functools.partial(evaluate, cx, argument))
    cause = NONE if node.cause is None else evaluate(cx, node.cause)
    cx.ir.trap_if(cause != NONE and type(transient(cause)) is not _Caught, reason)
    cx.throw(cls, reason)


def check(cx: Frontend, node: ast.Assert) -> None:
    def fail() -> None:
        if node.msg is not None and (cx.frame.handler or cx.is_called):
            cx.attempt(functools.partial(evaluate, cx, node.msg))
        cx.throw(AssertionError, "an assertion fails")

    choose(cx, test(cx, node.test), lambda: None, fail)


def attempt(cx: Frontend, node: ast.Try) -> None:
    def caught(clause: ast.ExceptHandler) -> None:
        if clause.name:
            variables.assign(cx, clause.name, Static(_Caught()))
        with cx.inside(attrs.evolve(cx.frame, caught=cx.ir.load_cell(CODE))):
            cx.execute(clause.body)
        if clause.name:
            variables.delete(cx, clause.name)

    def run() -> None:
        clauses = [
            (_classes(cx, clause.type), functools.partial(caught, clause))
            for clause in node.handlers
        ]
        if any(issubclass(GeneratorExit, classes) for classes, _ in clauses) and _yields(node):
            cx.refuse("a bare 'except' does not compile around a yield; name the exception")
        _guarded(cx, node.body, clauses, node.orelse)

    if node.finalbody:
        _with_cleanup(cx, run, node)
    else:
        run()


def _yields(node: ast.AST) -> bool:
    inside = (one for one in ast.iter_child_nodes(node) if not isinstance(one, Definition))
    return isinstance(node, ast.Yield | ast.YieldFrom) or any(map(_yields, inside))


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
    if _yields(node):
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
        with cx.inside(attrs.evolve(frame, caught=code)):
            cx.within("raised", cx.execute, node.finalbody)
        cx.ir.store_cell(CODE, code)
        cx.fail_if(1, None, placed=False)

    done.reach(normally)
    for name in exits:
        done.reach(functools.partial(by_jump, name))
    done.after(by_exception)
