"""Truth, equality, identity, order and membership."""

from __future__ import annotations

import ast
import enum

from cgt.compiler.ir.builder import Word
from cgt.compiler.library.dispatch import (
    dispatch,
    exact_class,
    has_class,
    has_special,
    is_iterator,
    special,
)
from cgt.compiler.library.indexing import count_of, is_on_heap
from cgt.compiler.library.iteration import fixed_items
from cgt.compiler.library.prelude import collecting, folds, integers
from cgt.compiler.library.transients import ClassOf, Keywords, View, is_set_like, transient
from cgt.compiler.runtime import comparing, containers, objects
from cgt.compiler.runtime import words as w
from cgt.compiler.state import types as t
from cgt.compiler.state.boxing import box, integer, kinds_of, may_be, must_be
from cgt.compiler.state.classes import is_written, own
from cgt.compiler.state.constants import HEADERS
from cgt.compiler.state.context import Context
from cgt.compiler.state.flow import choose_word
from cgt.compiler.state.values import (
    Compound,
    Int,
    Object,
    Range,
    Record,
    Static,
    Transient,
    Tuple,
    Value,
    boolean,
    is_constant,
)
from cgt.compiler.state.world import INFINITIES, LOOKALIKES
from cgt.core.sums import Sum

_LONGEST_CHAIN = 8
_METHODS = {
    ast.Eq: ("__eq__", "__eq__"),
    ast.NotEq: ("__ne__", "__ne__"),
    ast.Lt: ("__lt__", "__gt__"),
    ast.LtE: ("__le__", "__ge__"),
    ast.Gt: ("__gt__", "__lt__"),
    ast.GtE: ("__ge__", "__le__"),
}
"""For each operator, the method of its left side, and that of its right."""
_IMMEDIATE = w.ANYTHING & ~w.POINTERS


def length(cx: Context, value: Value, /) -> Value:
    match value:
        case Range():
            return Int(value.length)
        case Compound(items, cls) if isinstance(value, Tuple) or cls is Sum:
            return Int(len(items))
        case Static(Keywords(values)):
            return Int(len(values))
        case Static(View(table)):
            return length(cx, table)
        case Static(obj) if type(obj) in HEADERS or isinstance(obj, enum.EnumType):
            return Int(len(obj))
    return special(cx, value, "__len__", [], lambda: Int(_plain_length(cx, value)))


def _plain_length(cx: Context, value: Value) -> Word:
    return count_of(cx, value) if is_on_heap(cx, value) else cx.run(objects.size, box(cx, value))


def truth(cx: Context, value: Value) -> Word:
    if isinstance(value, Int):
        return cx.ir.compare("ne", value.word, 0)

    def by_length() -> Value:
        if not has_special(cx, value, "__len__"):
            return boolean(_plain_truth(cx, value))
        return special(cx, value, "__len__", [], lambda: boolean(_plain_truth(cx, value)))

    return truth(cx, integer(cx, special(cx, value, "__bool__", [], by_length)))


def _plain_truth(cx: Context, value: Value) -> Word:
    match value:
        case Record() if value.cls is not Sum:
            return 1
        case Compound() | Range() | Static(View() | Keywords()):
            return truth(cx, length(cx, value))
        case Static(obj) if isinstance(obj, Transient) or callable(obj):
            return 1
        case Static(obj) if obj is None or type(obj) in HEADERS or isinstance(obj, enum.Enum):
            return int(bool(obj))
    if must_be(cx, value, t.MUTABLE | t.SETS):
        return cx.ir.compare("ne", cx.run(objects.length, box(cx, value)), 0)
    return cx.run(objects.truth, box(cx, value), catchable=False)


def compare(cx: Context, op: ast.cmpop, left: Value, right: Value) -> Word:
    if type(op) not in _METHODS:
        return _compare(cx, op, left, right)
    left, right = (cx.call(collecting.to_set, v) if is_set_like(v) else v for v in (left, right))
    name, mirror = _METHODS[type(op)]

    def written(cls: type) -> str | None:
        """Name the method that Python calls. For ``!=`` it can make do with ``__eq__``."""
        if isinstance(op, ast.Eq | ast.NotEq) and _compares_fields(cx, cls):
            return None
        is_inherited = own(cls, name) is own(object, name)
        found = "__eq__" if is_inherited and isinstance(op, ast.NotEq) else name
        return next(
            (one for one in (found, mirror * is_inherited) if is_written(own(cls, one))), None
        )

    def by_method(one: Value, cls: type) -> Value:
        method = written(cls) or name
        is_mirrored = method == mirror != name
        # Python asks the right side if it is of a subclass, or if the left has no such method.
        asks_right = has_class(
            cx, right, lambda other: other is not cls and (is_mirrored or issubclass(other, cls))
        )
        cx.ir.trap_if(asks_right, "comparing objects of two classes does not compile")
        result = cx.call(own(cls, method), *((right, one) if is_mirrored else (one, right)))
        is_bool = has_class(cx, result, lambda other: other is bool)
        cx.ir.trap_if(cx.ir.negate(is_bool), "a comparison that gives no bool does not compile")
        holds = truth(cx, result)
        return boolean(holds if method in (name, mirror) else cx.ir.negate(holds))

    def plainly() -> Value:
        return boolean(_compare(cx, op, left, right))

    return truth(cx, dispatch(cx, left, written, by_method, plainly))


def _compares_fields(cx: Context, cls: type) -> bool:
    """Tell whether a class's own ``__eq__`` checks the other's class, and then only fields."""
    layout, method = cx.world.layout(cls), own(cls, "__eq__")
    is_guarded = is_written(method) and not {"isinstance", "type"}.isdisjoint(
        method.__code__.co_names
    )
    return is_guarded and layout is not None and not layout.flags & w.OPAQUE


def _compare(cx: Context, op: ast.cmpop, left: Value, right: Value) -> Word:
    match op:
        case ast.Lt() | ast.LtE():
            return precedes(cx, left, right, isinstance(op, ast.LtE))
        case ast.Gt() | ast.GtE():
            return precedes(cx, right, left, isinstance(op, ast.GtE))
        case ast.Eq() | ast.NotEq():
            holds = equal(cx, left, right)
        case ast.Is() | ast.IsNot():
            holds = identical(cx, left, right)
        case _:
            holds = contains(cx, right, left)
    return cx.ir.negate(holds) if isinstance(op, ast.NotEq | ast.IsNot | ast.NotIn) else holds


def _is_singleton(value: Value) -> bool:
    """Tell whether a value is a constant that only one word stands for."""
    if isinstance(value, Int):
        return is_constant(value) and value.flavour != w.INT
    return isinstance(value, Static) and (value.obj is None or isinstance(value.obj, enum.Enum))


def _same_class(cx: Context, left: Value, right: Value) -> Word | None:
    for one, other in ((left, right), (right, left)):
        if isinstance(made := transient(one), ClassOf):
            if not isinstance(transient(other), type):
                cx.refuse("type() of this value compiles only to be compared with a class")
            return has_class(cx, made.value, lambda cls: cls is transient(other))  # noqa: B023
    return None


def identical(cx: Context, left: Value, right: Value) -> Word:
    if (same := _same_class(cx, left, right)) is not None:
        return same
    if isinstance(left, Static) and isinstance(right, Static):
        is_text = type(left.obj) is str and left == right and len(left.obj) > 1
        cx.ir.trap_if(is_text, "'is' on two equal strings does not compile; use ==")
        return int(left == right)
    for one, other in ((left, right), (right, left)):
        if _is_singleton(one) and isinstance(one, Static):
            is_possible = isinstance(other, Object) and may_be(cx, other, kinds_of(cx, one))
            return cx.ir.compare("eq", box(cx, other), box(cx, one)) if is_possible else 0
    if not kinds_of(cx, left) & kinds_of(cx, right):
        return 0
    if is_constant(left) and is_constant(right) and (_is_singleton(left) or _is_singleton(right)):
        return int(left == right)
    if must_be(cx, left, w.SYMBOLS) or must_be(cx, right, w.SYMBOLS):
        return cx.ir.compare("eq", box(cx, left), box(cx, right))
    return cx.run(comparing.identical, box(cx, left), box(cx, right), catchable=False)


def _has_plain_equality(obj: object) -> bool:
    is_member = isinstance(obj, enum.Enum) and not is_written(own(type(obj), "__ne__"))
    is_alone = (is_member or callable(obj)) and type(obj).__eq__ is object.__eq__
    return is_alone or obj is None or type(obj) is str


def equal(cx: Context, left: Value, right: Value) -> Word:
    ir = cx.ir
    if (same := _same_class(cx, left, right)) is not None:
        return same
    match left, right:
        case Int(a), Int(b):
            return ir.compare("eq", a, b)
        case Compound(xs, cls), Compound(ys, other) if Sum not in (cls, other):
            are_tuples = isinstance(left, Tuple) and isinstance(right, Tuple)
            if len(xs) != len(ys) or not (are_tuples or cls is other):
                return 0
            return ir.all_of(equal(cx, x, y) for x, y in zip(xs, ys, strict=True))
        case Static(a), Static(b) if _has_plain_equality(a) and _has_plain_equality(b):
            return int(a == b)
        case (Int(), Compound()) | (Compound(), Int()):
            return 0
    a, b = box(cx, left), box(cx, right)
    # Only a pair, or in some programs an object, can equal a word that is not a pointer.
    atoms = 0 if cx.world.features & LOOKALIKES else _IMMEDIATE & ~w.PAIRS
    sides = _kinds(cx, left, a), _kinds(cx, right, b)
    if not (sides[0] | sides[1]) & w.POINTERS or any(not side & ~atoms for side in sides):
        if not sides[0] & sides[1] and not all(side & t.INTEGERS for side in sides):
            return 0
        return ir.compare("eq", ir.op("and", ir.op("xor", a, b), ~w.FLAVOUR), 0)
    return cx.run(comparing.equal, a, b, catchable=False)


def _kinds(cx: Context, value: Value, word: Word) -> int:
    return cx.constants.type_of(word).kinds if isinstance(word, int) else kinds_of(cx, value)


def precedes(cx: Context, left: Value, right: Value, or_equal: bool) -> Word:
    ir = cx.ir
    has_symbols = may_be(cx, left, w.SYMBOLS) or may_be(cx, right, w.SYMBOLS)
    has_integer = must_be(cx, left, t.INTEGERS) or must_be(cx, right, t.INTEGERS)
    if has_integer and not (has_symbols and cx.world.features & INFINITIES):
        a, b = integer(cx, left).word, integer(cx, right).word
        return ir.compare("sle" if or_equal else "slt", a, b)
    if isinstance(left, Tuple) and isinstance(right, Tuple) and _are_integers(left, right):
        result: Word = int(len(left.items) < len(right.items) + or_equal)
        for x, y in reversed(list(zip(left.items, right.items, strict=False))):
            result = ir.select(equal(cx, x, y), result, precedes(cx, x, y, False))
        return result
    return cx.run(comparing.precedes, box(cx, left), box(cx, right), +or_equal, catchable=False)


def _are_integers(*values: Value) -> bool:
    return all(isinstance(item, Int) for v in values if isinstance(v, Tuple) for item in v.items)


def require_hashable(cx: Context, value: Value) -> None:
    if isinstance(value, Compound):
        for item in value.items:
            require_hashable(cx, item)
    elif isinstance(value, Object) and not must_be(cx, value, _IMMEDIATE | t.STRINGS | t.INTEGERS):
        cx.run(comparing.hash_of, value.word, catchable=False)
    elif isinstance(value, Static) and not isinstance(value.obj, Transient):
        cx.ir.trap_if(type(value.obj).__hash__ is None, "a list, a set or a dict is used as a key")


def contains(cx: Context, container: Value, item: Value) -> Word:
    match container:
        case Range(start, step) if must_be(cx, item, t.INTEGERS):
            return truth(cx, cx.call(integers.in_range, container, item, Int(start), Int(step)))
        case Static(View(table, True, False)):
            return contains(cx, table, item)
        case Static(View(table, True, True)):
            return truth(cx, cx.call(collecting.has_entry, table, item))
        case Static(View() | Keywords()):
            return truth(cx, cx.call(folds.contains, container, item))
    is_text = isinstance(transient(container), str)
    if is_text and type(transient(item)) is str:
        return int(transient(item) in transient(container))
    items = None if is_text and not must_be(cx, item, w.CHARACTERS) else fixed_items(cx, container)
    if items is not None and len(items) <= _LONGEST_CHAIN:
        tests = (equal(cx, one, item) for one in items)
        return cx.ir.any_of(tests)

    def by_going_through() -> Word:
        return truth(cx, cx.call(folds.contains, container, item))

    def by_looking() -> Word:
        match item:
            case Tuple((Int(a), Int(b))) if cx.ir.bits == 64:
                known = kinds_of(cx, container)
                word = box(cx, container)
                return cx.run(containers.contains_two, word, a, b, known, catchable=False)
        return cx.run(containers.contains, box(cx, container), box(cx, item), catchable=False)

    def plainly() -> Value:
        is_own = exact_class(cx, container) and has_special(cx, container, "__iter__")
        is_lazy = 1 if is_own else is_iterator(cx, container)
        return boolean(choose_word(cx, is_lazy, by_going_through, by_looking))

    return truth(cx, special(cx, container, "__contains__", [item], plainly))
