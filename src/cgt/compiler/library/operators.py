"""Binary and unary operators, on values of any type."""

from __future__ import annotations

import ast

from cgt.compiler.ir.builder import Word
from cgt.compiler.library import integers, strings
from cgt.compiler.library.comparisons import truth
from cgt.compiler.library.dispatch import has_special, is_iterator, special
from cgt.compiler.library.lists import new_list
from cgt.compiler.library.prelude import collecting, folds
from cgt.compiler.library.routines import note_change
from cgt.compiler.library.sequences import like
from cgt.compiler.library.transients import View, is_set_like, transient
from cgt.compiler.runtime import containers, objects, sequences
from cgt.compiler.runtime import words as w
from cgt.compiler.state import scalar_lists
from cgt.compiler.state import types as t
from cgt.compiler.state.boxing import box, may_be, must_be, object_type
from cgt.compiler.state.context import Context
from cgt.compiler.state.flow import choose
from cgt.compiler.state.types import bits
from cgt.compiler.state.values import Int, Object, Static, Tuple, Value, boolean

_LONGEST_REPEAT = 128
_METHODS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.Div: "truediv",
    ast.MatMult: "matmul",
    ast.USub: "neg",
    ast.UAdd: "pos",
    ast.Invert: "invert",
}
_OF_CONTAINERS = {
    ast.Add: containers.ADD,
    ast.Sub: containers.SUBTRACT,
    ast.Mult: containers.MULTIPLY,
    ast.BitAnd: containers.AND,
    ast.BitOr: containers.OR,
    ast.BitXor: containers.XOR,
}
_TABLES = t.SETS | bits(w.DICT)


def unary(cx: Context, op: ast.unaryop, operand: Value) -> Value:
    if isinstance(op, ast.Not):
        return boolean(cx.ir.negate(truth(cx, operand)))
    if isinstance(op, ast.USub) and type(transient(operand)) is float:
        return cx.lift(-transient(operand))

    def plainly() -> Value:
        # The prelude writes `+value` to insist on an integer.
        if isinstance(op, ast.Invert) or cx.frame.is_library:
            return integers.unary(cx, op, operand)
        sign = Int(1 if isinstance(op, ast.UAdd) else -1)
        if must_be(cx, operand, bits(w.DICT)):
            return cx.call(collecting.positive_counts, operand, sign)
        return integers.unary(cx, op, operand)

    return special(cx, operand, f"__{_METHODS[type(op)]}__", [], plainly)


def binary(cx: Context, op: ast.operator, left: Value, right: Value) -> Value:
    name = f"__{_METHODS[type(op)]}__"
    return special(cx, left, name, [right], lambda: _binary(cx, op, left, right))


def _binary(cx: Context, op: ast.operator, left: Value, right: Value) -> Value:
    match left, op, right:
        case _, ast.Div(), _:
            cx.refuse("/ gives a float, and only integers compile; use // to divide")
        case Static(str(template)), ast.Mod(), _:
            return strings.percent(cx, template, right)
        case Tuple(xs), ast.Add(), Tuple(ys):
            return cx.compound(xs + ys)
        case Static(str(a)), ast.Add(), Static(str(b)):
            return cx.lift(a + b)
        case (Int(int(times)), ast.Mult(), items) | (items, ast.Mult(), Int(int(times))):
            if isinstance(items, Tuple) and times * len(items.items) <= _LONGEST_REPEAT:
                return cx.compound(items.items * max(0, times))
            known = scalar_lists.contents(cx, items)
            if known and 0 < times * len(known) <= scalar_lists.LONGEST:
                return new_list(cx, known * times)
            if type(transient(items)) is str and 0 <= times <= _LONGEST_REPEAT:
                return cx.lift(transient(items) * times)
    if is_set_like(left) or is_set_like(right):  # A view takes any iterable, and gives a set.
        left, right = (
            cx.within(i, cx.call, collecting.to_set, v) for i, v in enumerate((left, right))
        )
    if not _may_be_containers(cx, op, left, right):
        return integers.binary(cx, op, left, right)
    return choose(
        cx,
        _are_integers(cx, left, right),
        lambda: integers.binary(cx, op, left, right),
        lambda: _of_containers(cx, op, left, right),
    )


def _may_be_containers(cx: Context, op: ast.operator, left: Value, right: Value) -> bool:
    if isinstance(op, ast.Mult):
        return may_be(cx, left, t.SEQUENCES) or may_be(cx, right, t.SEQUENCES)
    kinds = t.SEQUENCES | bits(w.DICT) if isinstance(op, ast.Add) else _TABLES
    return type(op) in _OF_CONTAINERS and may_be(cx, left, kinds) and may_be(cx, right, kinds)


def _are_integers(cx: Context, *values: Value) -> Word:
    result: Word = 1
    for value in values:
        if not may_be(cx, value, t.INTEGERS):
            return 0
        if may_be(cx, value, bits(w.BIG)) and not must_be(cx, value, t.INTEGERS):
            kind = cx.run(objects.plain_kind, box(cx, value))
            result = cx.ir.both(result, cx.ir.compare("eq", kind, w.NUMBER))
        elif not must_be(cx, value, t.INTEGERS):
            result = cx.ir.both(result, cx.ir.negate(cx.ir.op("and", box(cx, value), 1)))
    return result


def _of_containers(cx: Context, op: ast.operator, left: Value, right: Value) -> Value:
    a, b = box(cx, left), box(cx, right)
    sources = [value for value in (left, right) if not must_be(cx, value, t.INTEGERS)]
    if isinstance(op, ast.Add) and not all(may_be(cx, one, bits(w.DICT)) for one in sources):
        return like(cx, cx.run(sequences.concatenate, a, b, catchable=False), *sources)
    word = cx.run(containers.operate, _OF_CONTAINERS[type(op)], a, b, catchable=False)
    return like(cx, word, *sources, length=_repeated_length(cx, left, right))


def _repeated_length(cx: Context, left: Value, right: Value) -> int | None:
    match left, right:
        case (Int(int(times)), items) | (items, Int(int(times))):
            length = object_type(cx, items).length
            return None if length is None else length * max(0, times)
    return None


def in_place(cx: Context, op: ast.operator, target: Value, change: Value) -> Value:
    """Translate an operator such as ``+=``."""
    if type(op) not in _OF_CONTAINERS or not may_be(cx, target, t.MUTABLE):
        return binary(cx, op, target, change)
    if is_set_like(change) and not isinstance(op, ast.Add):
        is_dict = _is_a(cx, target, bits(w.DICT))
        cx.ir.trap_if(is_dict, "updating a dict with a view does not compile; use update()")
        return binary(cx, op, target, change)
    if not isinstance(op, ast.Mult) and must_be(cx, change, t.INTEGERS):
        return binary(cx, op, target, change)

    def changed() -> Value:
        is_lazy = isinstance(transient(change), View) or has_special(cx, change, "__iter__")
        if isinstance(op, ast.Add) and (is_lazy or is_iterator(cx, change) != 0):
            return choose(cx, _is_a(cx, target, bits(w.DICT)), updated, extended)
        return updated()

    def extended() -> Value:
        cx.call(folds.extend, target, change)
        return target

    def updated() -> Value:
        note_change(cx, target)
        other = box(cx, change)
        cx.run(containers.update, box(cx, target), _OF_CONTAINERS[type(op)], other, catchable=False)
        return target

    return choose(cx, _is_a(cx, target, t.MUTABLE), changed, lambda: binary(cx, op, target, change))


def _is_a(cx: Context, value: Value, kinds: int) -> Word:
    if must_be(cx, value, kinds) or not may_be(cx, value, kinds):
        return int(may_be(cx, value, kinds))
    assert isinstance(value, Object)
    return cx.ir.op("and", cx.ir.op("lshr", kinds, cx.run(objects.kind_of, value.word)), 1)
