"""Which built-in functions compile, and what each compiles as."""

from __future__ import annotations

import bisect
import collections
import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
import types
import typing
from typing import Any

import attrs

from cgt.compiler.library import attributes, integers, iteration, lists, records, sequences
from cgt.compiler.library import strings as formatting
from cgt.compiler.library.comparisons import length, require_hashable, truth
from cgt.compiler.library.dispatch import exact_class, has_class, is_iterator, special
from cgt.compiler.library.methods import METHODS
from cgt.compiler.library.prelude import (
    caches,
    collecting,
    combinatorics,
    folds,
    generators,
    operators,
    primitives,
)
from cgt.compiler.library.prelude import integers as numbers
from cgt.compiler.library.transients import ClassOf, Intrinsic, Partial, Super, View, transient
from cgt.compiler.runtime import copying, heaps, strings
from cgt.compiler.state.boxing import integer
from cgt.compiler.state.classes import is_written, own
from cgt.compiler.state.context import Context
from cgt.compiler.state.values import (
    NONE,
    Int,
    Static,
    Transient,
    Tuple,
    Value,
    boolean,
    is_constant,
)
from cgt.core.sums import parts_of

_ZERO, _ONE = Int(0), Int(1)
_SEQUENCES = (tuple, list, str, range)


def _range(cx: Context, first: Value, stop: Value | None = None, step: Value = _ONE, /) -> Value:
    bounds = (_ZERO, first, step) if stop is None else (first, stop, step)
    return iteration.new_range(cx, *(integer(cx, bound).word for bound in bounds))


def _bool(cx: Context, value: Value = _ZERO, /) -> Value:
    return boolean(truth(cx, value))


def _abs(cx: Context, value: Value, /) -> Value:
    return special(cx, value, "__abs__", [], lambda: cx.call(numbers.magnitude, integer(cx, value)))


def _isinstance(cx: Context, value: Value, classes: Value, /) -> Value:
    if not is_constant(classes):
        cx.refuse("isinstance() compiles only with classes that are constants")
    return boolean(has_class(cx, value, lambda cls: issubclass(cls, cx.constant(classes))))


def _callable(cx: Context, value: Value, /) -> Value:
    return boolean(has_class(cx, value, lambda cls: own(cls, "__call__") is not None))


def _type(cx: Context, value: Value, /) -> Value:
    return Static(exact_class(cx, value) or ClassOf(value))


def _name(cx: Context, name: Value) -> str:
    if type(transient(name)) is not str:
        cx.refuse("the name of an attribute has to be a constant to compile")
    return str(transient(name))


def _getattr(cx: Context, owner: Value, name: Value, default: Value | None = None, /) -> Value:
    if default is not None and not truth(cx, _hasattr(cx, owner, name)):
        return default
    return attributes.get(cx, owner, _name(cx, name))


def _hasattr(cx: Context, owner: Value, name: Value, /) -> Value:
    if not is_constant(owner):
        cx.refuse("asking whether an attribute exists compiles only for a constant")
    return boolean(int(hasattr(cx.constant(owner), _name(cx, name))))


def _force_attribute(cx: Context, owner: Value, name: Value, value: Value, /) -> Value:
    attributes.assign(cx, owner, _name(cx, name), value, is_forced=True)
    return NONE


def _super(cx: Context, cls: Value, receiver: Value, /) -> Value:
    if not isinstance(transient(cls), type):
        cx.refuse("super() compiles only with a class that is a constant")
    return Static(Super(transient(cls), receiver))


def _partial(cx: Context, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
    return Static(Partial(function, arguments, keywords))


def call_cached(cx: Context, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
    """Translate a call through ``functools.cache``, which is worked out afresh each time."""
    cx.unit.skips_cache = True
    for argument in (*arguments, *keywords.values()):
        require_hashable(cx, argument)
    return attributes.shared(cx, cx.call(function, *arguments, **keywords))


def _map_fixed(cx: Context, function: Value, items: Tuple, /) -> Value:
    return cx.compound(cx.within(i, cx.call, function, item) for i, item in enumerate(items.items))


def _is_sequence(cx: Context, value: Value, /) -> Value:
    return boolean(has_class(cx, value, lambda cls: issubclass(cls, _SEQUENCES)))


def _reversible(cx: Context, value: Value, /) -> Value:
    source, with_keys, with_values = value, True, False
    match transient(value):
        case View(source, with_keys, with_values):
            pass
        case enum.EnumType():
            source = iteration.to_tuple(cx, value)
    is_own = has_class(cx, source, lambda cls: is_written(own(cls, "__reversed__")))
    cx.ir.trap_if(is_own, "a class's own __reversed__ does not compile")
    return Tuple((source, boolean(+with_keys), boolean(+with_values)))


def _call_unbound(
    cx: Context, method: Static, owner: Value, /, *arguments: Value, **keywords: Value
) -> Value:
    """Translate a call such as ``set.union(a, b)``, which is right only for that class's method."""
    name = method.obj.__name__
    suits = has_class(cx, owner, lambda cls: getattr(cls, name, None) is method.obj)
    cx.ir.trap_if(cx.ir.negate(suits), "a method of one class used on another does not compile")
    return cx.call(METHODS[name], owner, *arguments, **keywords)


_INTRINSICS: dict[object, Any] = {
    abs: _abs,
    bool: _bool,
    callable: _callable,
    divmod: integers.divide,
    format: formatting.formatted,
    getattr: _getattr,
    hasattr: _hasattr,
    isinstance: _isinstance,
    len: length,
    list: lists.to_list,
    range: _range,
    repr: formatting.to_repr,
    str: formatting.to_text,
    super: _super,
    tuple: iteration.to_tuple,
    type: _type,
    object.__setattr__: _force_attribute,
    attrs.astuple: functools.partial(records.as_tuple, attrs.has),
    attrs.evolve: records.replace,
    dataclasses.astuple: functools.partial(records.as_tuple, dataclasses.is_dataclass),
    dataclasses.replace: records.replace,
    getattr(copy, "replace", dataclasses.replace): records.replace,
    functools.partial: _partial,
    typing.cast: lambda cx, _, value, /: value,
    parts_of: sequences.parts_of,
    primitives.is_certain: lambda cx, condition, /: boolean(int(truth(cx, condition) == 1)),
    primitives.is_fixed: lambda cx, items, /: boolean(int(isinstance(items, Tuple))),
    primitives.is_iterator: lambda cx, value, /: boolean(is_iterator(cx, value)),
    primitives.is_sequence: _is_sequence,
    primitives.iterable: iteration.require_iterable,
    primitives.map_fixed: _map_fixed,
    primitives.require_unchanged: iteration.require_unchanged,
    primitives.reversible: _reversible,
    primitives.stamp: iteration.stamp,
}


def _same_names(module: Any, prelude: Any, names: str) -> dict[object, Any]:
    present = [name for name in names.split() if hasattr(module, name)]
    return {getattr(module, name): getattr(prelude, name) for name in present}


_WRITTEN: dict[object, Any] = {
    all: folds.every,
    any: folds.some,
    bin: numbers.binary,
    chr: strings.chr_of,
    dict: collecting.to_dict,
    enumerate: generators.numbered,
    filter: generators.kept,
    frozenset: collecting.to_frozenset,
    hex: numbers.hexadecimal,
    int: numbers.to_int,
    iter: generators.iterator,
    map: generators.mapped,
    max: folds.greatest,
    min: folds.least,
    next: folds.following,
    oct: numbers.octal,
    ord: strings.ord_of,
    pow: numbers.power,
    reversed: generators.backwards,
    set: collecting.to_set,
    sorted: folds.in_order,
    sum: folds.total,
    zip: generators.zipped,
    collections.Counter: collecting.to_counter,
    collections.defaultdict: collecting.to_defaultdict,
    collections.deque: collecting.to_deque,
    copy.copy: copying.shallow_copy,
    copy.deepcopy: collecting.deep_copy,
    functools.cache: caches.memoised,
    functools.lru_cache: caches.lru_cache,
    functools.reduce: folds.reduce,
    **dict.fromkeys((round, math.ceil, math.floor, math.trunc), numbers.same),
    **_same_names(math, numbers, "comb factorial gcd isqrt lcm perm prod sumprod"),
    **_same_names(bisect, folds, "bisect_left bisect_right insort_left insort_right"),
    **_same_names(itertools, generators, "accumulate batched chain compress count cycle"),
    **_same_names(itertools, generators, "dropwhile filterfalse groupby islice pairwise repeat"),
    **_same_names(itertools, generators, "starmap takewhile tee zip_longest"),
    **_same_names(itertools, combinatorics, "combinations combinations_with_replacement"),
    **_same_names(itertools, combinatorics, "permutations product"),
    **_same_names(heapq, heaps, "heapify heappop heappush heappushpop heapreplace"),
    **_same_names(heapq, folds, "nlargest nsmallest"),
    **operators.FUNCTIONS,
}
_BY_IDENTITY = {
    **{id(function): Intrinsic(translate) for function, translate in _INTRINSICS.items()},
    **{id(function): written for function, written in _WRITTEN.items()},
}
_OF_CLASSES: dict[tuple[type, str], Any] = {
    (itertools.chain, "from_iterable"): generators.flattened,
    (dict, "fromkeys"): collecting.fromkeys,
}
_BOUND = (types.BuiltinMethodType, types.MethodWrapperType)
_GETTERS = (operator.itemgetter, operator.attrgetter, operator.methodcaller)


def replacement(cx: Context, obj: Any) -> Any:
    """Return what a callable constant compiles as. Most stand for themselves."""
    if id(obj) in _BY_IDENTITY:
        return _BY_IDENTITY[id(obj)]
    if type(obj) is types.FunctionType:
        return vars(obj).get("compiles_as", obj)
    if isinstance(obj, Transient | Intrinsic):
        return obj
    owner, name = getattr(obj, "__self__", None), getattr(obj, "__name__", "")
    if type(obj) is types.MethodType:
        return Partial(Static(obj.__func__), (cx.lift(owner),))
    if type(obj) is functools.partial:
        keywords = {key: cx.lift(value) for key, value in obj.keywords.items()}
        return Partial(Static(obj.func), tuple(map(cx.lift, obj.args)), keywords)
    if type(obj) is attributes.CACHED_FUNCTION:
        return Partial(Static(Intrinsic(call_cached)), (Static(obj.__wrapped__),))
    if type(obj) in _GETTERS:
        maker, arguments = obj.__reduce__()
        return transient(cx.call(maker, *map(cx.lift, arguments)))
    if type(obj) is types.MethodDescriptorType and name in METHODS:
        return Partial(Static(Intrinsic(_call_unbound)), (Static(obj),))
    if type(obj) is types.BuiltinMethodType and isinstance(owner, type):
        return _OF_CLASSES.get((owner, name), obj)
    if type(obj) in _BOUND and not isinstance(owner, types.ModuleType | None):
        return Partial(Static(METHODS[name]), (cx.lift(owner),)) if name in METHODS else obj
    return obj
