"""The functions of the ``operator`` module."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from cgt.compiler.library.prelude.primitives import is_sequence


def _setitem(container: Any, key: Any, value: Any, /) -> None:
    container[key] = value


def _delitem(container: Any, key: Any, /) -> None:
    del container[key]


def _iadd(a: Any, b: Any, /) -> Any:
    a += b
    return a


def _ior(a: Any, b: Any, /) -> Any:
    a |= b
    return a


def _iand(a: Any, b: Any, /) -> Any:
    a &= b
    return a


def _ixor(a: Any, b: Any, /) -> Any:
    a ^= b
    return a


def _isub(a: Any, b: Any, /) -> Any:
    a -= b
    return a


def _imul(a: Any, b: Any, /) -> Any:
    a *= b
    return a


def _iconcat(a: Any, b: Any, /) -> Any:
    return _iadd(_sequence(a), b)


def _sequence(value: Any) -> Any:
    if not is_sequence(value):
        raise NotImplementedError("concat() compiles only for a tuple, a list or a string")
    return value


def _index_of(items: Any, wanted: Any, /) -> int:
    for place, item in enumerate(items):
        if item == wanted:
            return place
    raise ValueError("indexOf() is given an item that is missing")


def itemgetter(key: Any, /, *more: Any) -> Any:
    if more:
        return lambda items: (items[key], *[items[other] for other in more])
    return lambda items: items[key]


def attrgetter(name: str, /, *more: str) -> Any:
    if more:
        return lambda owner: (getattr(owner, name), *tuple(getattr(owner, one) for one in more))
    return lambda owner: getattr(owner, name)


def methodcaller(name: str, /, *arguments: Any) -> Any:
    return lambda owner: getattr(owner, name)(*arguments)


FUNCTIONS: dict[object, Callable[..., Any]] = {
    operator.abs: lambda a: abs(a),
    operator.add: lambda a, b: a + b,
    operator.and_: lambda a, b: a & b,
    operator.attrgetter: attrgetter,
    operator.call: lambda function, *arguments: function(*arguments),
    operator.concat: lambda a, b: _sequence(a) + b,
    operator.contains: lambda a, b: b in a,
    operator.countOf: lambda a, b: sum(item == b for item in a),
    operator.delitem: _delitem,
    operator.eq: lambda a, b: a == b,
    operator.floordiv: lambda a, b: a // b,
    operator.ge: lambda a, b: a >= b,
    operator.getitem: lambda a, b: a[b],
    operator.gt: lambda a, b: a > b,
    operator.iadd: _iadd,
    operator.iand: _iand,
    operator.iconcat: _iconcat,
    operator.ifloordiv: lambda a, b: a // b,
    operator.ilshift: lambda a, b: a << b,
    operator.imod: lambda a, b: a % b,
    operator.imul: _imul,
    operator.index: lambda a: +a,
    operator.indexOf: _index_of,
    operator.inv: lambda a: ~a,
    operator.invert: lambda a: ~a,
    operator.ior: _ior,
    operator.ipow: lambda a, b: a**b,
    operator.irshift: lambda a, b: a >> b,
    operator.is_: lambda a, b: a is b,
    operator.is_not: lambda a, b: a is not b,
    operator.isub: _isub,
    operator.itemgetter: itemgetter,
    operator.ixor: _ixor,
    operator.le: lambda a, b: a <= b,
    operator.lshift: lambda a, b: a << b,
    operator.lt: lambda a, b: a < b,
    operator.methodcaller: methodcaller,
    operator.mod: lambda a, b: a % b,
    operator.mul: lambda a, b: a * b,
    operator.ne: lambda a, b: a != b,
    operator.neg: lambda a: -a,
    operator.not_: lambda a: not a,
    operator.or_: lambda a, b: a | b,
    operator.pos: lambda a: +a,
    operator.pow: lambda a, b: a**b,
    operator.rshift: lambda a, b: a >> b,
    operator.setitem: _setitem,
    operator.sub: lambda a, b: a - b,
    operator.truth: lambda a: bool(a),
    operator.xor: lambda a, b: a ^ b,
}
