"""Common ways of writing an integer function, which go through a string or a float in Python."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable

from cgt.compiler.frontend.base import Frontend
from cgt.compiler.library import integers
from cgt.compiler.library.prelude import integers as prelude
from cgt.compiler.state.values import Int, Static, Value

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
