"""Statements."""

from __future__ import annotations

import ast
import importlib
from functools import partial

import attrs

from cgt.compiler.frontend import exceptions, patterns
from cgt.compiler.frontend.base import Frontend
from cgt.compiler.frontend.expressions import (
    at,
    bounds,
    evaluate,
    evaluate_items,
    local_function,
    test,
)
from cgt.compiler.library import attributes, iteration, operators, sequences
from cgt.compiler.library.comparisons import length
from cgt.compiler.runtime import containers
from cgt.compiler.runtime import sequences as lists
from cgt.compiler.state import variables
from cgt.compiler.state.boxing import integer
from cgt.compiler.state.flow import Join, choose, leave_unless, loop
from cgt.compiler.state.values import NONE, Int, Static, Value


def execute(cx: Frontend, body: list[ast.stmt]) -> None:
    for statement in body:
        at(cx, statement, _statement)


def _statement(cx: Frontend, node: ast.stmt) -> None:
    if not (_simple(cx, node) or _jump(cx, node) or _compound(cx, node)):
        name = type(node).__name__.lower().removesuffix("def")
        cx.refuse(f"this '{name}' statement does not compile")


def _simple(cx: Frontend, node: ast.stmt) -> bool:
    match node:
        case (
            ast.Pass()
            | ast.Global()
            | ast.Nonlocal()
            | ast.AnnAssign(value=None)
            | ast.Expr(ast.Constant())
        ):
            pass
        case ast.Expr(ast.YieldFrom(source)) if cx.frame.on_yield:
            iteration.iterate(cx, evaluate_items(cx, source), cx.frame.on_yield)
        case ast.Expr(value):
            evaluate(cx, value)
        case ast.Assign(targets, value):
            result = evaluate(cx, value)
            for target in targets:
                assign(cx, target, result)
        case ast.AnnAssign(target, _, ast.expr() as value):
            assign(cx, target, evaluate(cx, value))
        case ast.AugAssign():
            _update(cx, node)
        case ast.Delete(targets):
            for target in targets:
                _delete(cx, target)
        case ast.FunctionDef():
            _define(cx, node)
        case ast.Import() | ast.ImportFrom(level=0):
            _import(cx, node)
        case _:
            return False
    return True


def _jump(cx: Frontend, node: ast.stmt) -> bool:
    frame = cx.frame
    match node:
        case ast.Break() if frame.breaks:
            frame.breaks.leave()
        case ast.Continue() if frame.continues:
            frame.continues.leave()
        case ast.Return(ast.expr() as result) if frame.on_return:
            frame.on_return(result)
        case ast.Return():
            value = NONE if node.value is None else evaluate(cx, node.value)
            frame.returns.leave(NONE if frame.on_yield else value)
        case ast.Raise():
            exceptions.throw(cx, node)
        case ast.Assert():
            if __debug__:
                exceptions.check(cx, node)
            return True
    return False


def _compound(cx: Frontend, node: ast.stmt) -> bool:
    match node:
        case ast.If(condition, body, orelse):
            choose(cx, test(cx, condition), lambda: execute(cx, body), lambda: execute(cx, orelse))
        case ast.For() | ast.While():
            _loop(cx, node)
        case ast.Match():
            patterns.match(cx, node)
        case ast.Try():
            exceptions.attempt(cx, node)
        case ast.With():
            exceptions.suppress(cx, node)
        case _:
            return False
    return True


def _loop(cx: Frontend, node: ast.For | ast.While) -> None:
    breaks, frame = Join(cx), cx.frame

    def turn() -> None:
        continues = Join(cx)
        with cx.inside(attrs.evolve(frame, breaks=breaks, continues=continues)):
            continues.after(lambda: execute(cx, node.body))

    def for_turn(target: ast.expr, item: Value) -> None:
        assign(cx, target, item)
        turn()

    def while_turn(condition: ast.expr, done: Join) -> None:
        leave_unless(cx, test(cx, condition), done)
        turn()

    def run() -> None:
        if isinstance(node, ast.For):
            iteration.iterate(cx, evaluate_items(cx, node.iter), partial(for_turn, node.target))
        else:
            loop(cx, partial(while_turn, node.test))
        execute(cx, node.orelse)

    breaks.after(run)


def assign(cx: Frontend, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name(name):
            variables.assign(cx, name, value)
        case ast.Tuple(targets) | ast.List(targets):
            for inner, item in zip(targets, _unpacked(cx, targets, value), strict=True):
                assign(cx, inner.value if isinstance(inner, ast.Starred) else inner, item)
        case ast.Subscript(container, ast.Slice() as part):
            sequences.set_slice(cx, evaluate(cx, container), bounds(cx, part), value)
        case ast.Subscript(container, key):
            sequences.set_item(cx, evaluate(cx, container), evaluate(cx, key), value)
        case ast.Attribute(owner, name):
            attributes.assign(cx, evaluate(cx, owner), name, value)


def _unpacked(cx: Frontend, targets: list[ast.expr], value: Value) -> list[Value]:
    stars = [index for index, target in enumerate(targets) if isinstance(target, ast.Starred)]
    if not stars:
        return iteration.unpack(cx, value, len(targets))
    items, star = iteration.to_tuple(cx, value), stars[0]
    size, after = integer(cx, length(cx, items)).word, len(targets) - 1 - star
    is_short = cx.ir.compare("slt", size, star + after)
    cx.throw_if(is_short, ValueError, "a sequence has the wrong length to unpack")
    rest = sequences.get_slice(cx, items, [Int(star), Int(-after) if after else NONE, NONE])
    fixed = [sequences.get_item(cx, items, Int(i)) for i in (*range(star), *range(-after, 0))]
    return [*fixed[:star], cx.call(list, rest), *fixed[star:]]


def _update(cx: Frontend, node: ast.AugAssign) -> None:
    def updated(old: Value) -> Value:
        return operators.in_place(cx, node.op, old, evaluate(cx, node.value))

    match node.target:
        case ast.Name(name):
            variables.assign(cx, name, updated(variables.read(cx, name)))
        case ast.Attribute(source, name):
            owner = evaluate(cx, source)
            attributes.assign(cx, owner, name, updated(attributes.get(cx, owner, name)))
        case ast.Subscript(source, ast.Slice() as part):
            items, ends = evaluate(cx, source), bounds(cx, part)
            sequences.set_slice(cx, items, ends, updated(sequences.get_slice(cx, items, ends)))
        case ast.Subscript(source, index):
            items, key = evaluate(cx, source), evaluate(cx, index)
            sequences.set_item(cx, items, key, updated(sequences.get_item(cx, items, key)))


def _delete(cx: Frontend, target: ast.expr) -> None:
    match target:
        case ast.Name(name):
            variables.read(cx, name)
            variables.delete(cx, name)
        case ast.Subscript(container, ast.Slice() as part):
            cx.call(lists.delete_slice, evaluate(cx, container), *bounds(cx, part))
        case ast.Subscript(container, key):
            cx.call(containers.delete_item, evaluate(cx, container), evaluate(cx, key))
        case _:
            cx.refuse("this 'del' statement does not compile")


def _define(cx: Frontend, node: ast.FunctionDef) -> None:
    decorators = [evaluate(cx, decorator) for decorator in node.decorator_list]
    function = local_function(cx, node)
    for decorator in reversed(decorators):
        function = cx.call(decorator, function)
    variables.assign(cx, node.name, function)


def _import(cx: Frontend, node: ast.Import | ast.ImportFrom) -> None:
    for alias in node.names:
        source = (node.module or "") if isinstance(node, ast.ImportFrom) else alias.name
        try:
            module = importlib.import_module(source)
        except ImportError as error:
            cx.refuse(str(error))
        if isinstance(node, ast.ImportFrom):
            variables.assign(
                cx, alias.asname or alias.name, attributes.get(cx, Static(module), alias.name)
            )
        else:
            name = alias.asname or source.partition(".")[0]
            variables.assign(
                cx, name, Static(module if alias.asname else importlib.import_module(name))
            )
