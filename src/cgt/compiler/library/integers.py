"""Operators and methods of integers."""

from __future__ import annotations

import ast

from cgt.compiler.ir import arithmetic
from cgt.compiler.ir.builder import Word
from cgt.compiler.library.prelude import integers as prelude
from cgt.compiler.runtime import words as w
from cgt.compiler.state.boxing import integer
from cgt.compiler.state.context import Context
from cgt.compiler.state.values import Int, Tuple, Value

_LONGEST_POWER = 1 << 16
_BITWISE = {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"}
_CHECKED = {ast.Add: arithmetic.add, ast.Sub: arithmetic.subtract, ast.Mult: arithmetic.multiply}


def unary(cx: Context, op: ast.unaryop, operand: Value) -> Value:
    word = integer(cx, operand).word
    if isinstance(op, ast.USub):
        return Int(arithmetic.subtract(cx.ir, 0, word))
    return Int(cx.ir.op("xor", word, -1) if isinstance(op, ast.Invert) else word)


def binary(cx: Context, op: ast.operator, left: Value, right: Value) -> Value:
    ir, x, y = cx.ir, integer(cx, left), integer(cx, right)
    a, b = x.word, y.word
    match op:
        case ast.Add() | ast.Sub() | ast.Mult():
            return Int(_CHECKED[type(op)](ir, a, b))
        case ast.BitAnd() | ast.BitOr() | ast.BitXor():
            return Int(ir.op(_BITWISE[type(op)], a, b), _common_flavour(cx, x.flavour, y.flavour))
        case ast.FloorDiv() | ast.Mod():
            return divide(cx, x, y).items[isinstance(op, ast.Mod)]
        case ast.LShift() | ast.RShift():
            cx.throw_if(ir.compare("slt", b, 0), ValueError, "a shift by a negative count")
            shift = arithmetic.shift_left if isinstance(op, ast.LShift) else arithmetic.shift_right
            return Int(shift(ir, a, b))
        case ast.Pow():
            return _power(cx, x, y)
    cx.refuse("this operator does not compile")


def _common_flavour(cx: Context, a: Word, b: Word) -> Word:
    """Return the flavour of ``&``, ``|`` or ``^``, which give a bool if both sides are bools."""
    if w.INT in (a, b):
        return w.INT
    ir, maybe_bool = cx.ir, 1 << w.BOOL | 1 << w.BLURRED
    tests = [ir.op("and", ir.op("ashr", maybe_bool, flavour), 1) for flavour in (a, b)]
    return ir.select(ir.both(*tests), ir.op("or", a, b), w.INT)


def _power(cx: Context, base: Int, exponent: Int) -> Value:
    a, b = base.word, exponent.word
    if isinstance(a, int) and isinstance(b, int) and 0 <= b * (a.bit_length() + 1) < _LONGEST_POWER:
        return Int(a**b)
    if b == 2:
        return Int(arithmetic.multiply(cx.ir, a, a))
    return cx.call(prelude.power, base, exponent)


def divide(cx: Context, left: Value, right: Value, /) -> Tuple:
    a, b = integer(cx, left).word, integer(cx, right).word
    cx.throw_if(cx.ir.compare("eq", b, 0), ZeroDivisionError, "division by zero")
    return Tuple(tuple(map(Int, arithmetic.divide(cx.ir, a, b))))


def bit_count(cx: Context, number: Value, /) -> Value:
    return Int(arithmetic.bit_count(cx.ir, integer(cx, number).word))


def bit_length(cx: Context, number: Value, /) -> Value:
    return Int(arithmetic.bit_length(cx.ir, integer(cx, number).word))
