"""Common phrases that give an integer, and that need not make a string, a float or a list."""

from __future__ import annotations

import ast
import itertools
import math
from collections.abc import Callable

from cgt.compiler.frontend.base import Frontend
from cgt.compiler.library import integers, sequences
from cgt.compiler.library.prelude import integers as prelude
from cgt.compiler.library.transients import transient
from cgt.compiler.state.values import NONE, Int, Static, Value

Evaluate = Callable[[Frontend, ast.expr], Value]


def idiom(cx: Frontend, node: ast.Call, evaluate: Evaluate) -> Value | None:
    """Translate a call that is one of these, or else return ``None``."""

    def names(function: ast.expr, *wanted: object) -> bool:
        is_plain = isinstance(getattr(function, "value", function), ast.Name)
        return is_plain and evaluate(cx, function) in [Static(one) for one in wanted]

    match node:
        case ast.Call(keywords=[_, *_]):
            return None
        case ast.Call(ast.Attribute(ast.Call(inner, [number], []), "count"), [ast.Constant("1")]):
            if not isinstance(number, ast.Starred) and names(inner, bin):
                return integers.bit_count(cx, evaluate(cx, number))
        case ast.Call(ast.Name("sum") as outer, [ast.Subscript(source, ast.Slice(a, b, None))]):
            if names(outer, sum):
                items = evaluate(cx, source)
                return _sum_of_slice(
                    cx, items, [evaluate(cx, end) if end else NONE for end in (a, b)]
                )
        case ast.Call(outer, [ast.BinOp(number, ast.Pow(), ast.Constant(0.5))]):
            if names(outer, int, math.floor):
                return cx.call(prelude.truncated_root, evaluate(cx, number))
        case ast.Call(outer, [ast.BinOp(left, ast.Div(), right)]):
            if names(outer, math.ceil, math.floor):
                sign = Int(-1 if names(outer, math.ceil) else 1)
                sides = evaluate(cx, left), evaluate(cx, right)
                return cx.call(prelude.rounded_quotient, *sides, sign)
        case ast.Call(
            ast.Name("int") | ast.Attribute(attr="floor") as outer, [ast.Call(inner, [number], [])]
        ):
            if names(outer, int, math.floor) and names(inner, math.sqrt):
                return cx.call(prelude.truncated_root, evaluate(cx, number))
    return None


def _sum_of_slice(cx: Frontend, items: Value, ends: list[Value]) -> Value:
    """Add up a stretch of a constant table, as the difference of two of its running totals."""
    table = transient(items)
    if type(table) in (list, tuple) and set(map(type, table)) == {int}:
        totals = (0, *itertools.accumulate(table))
        if max(map(abs, totals)) < 1 << 58:
            return cx.call(prelude.sum_between, Static(totals), *ends)
    return cx.call(sum, sequences.get_slice(cx, items, [*ends, NONE]))
