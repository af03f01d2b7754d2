"""The functions of the ``operator`` module."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any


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
    operator.concat: lambda a, b: a[:] + b,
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
    operator.imul: _imul,
    operator.index: lambda a: +a,
    operator.indexOf: lambda a, b: list(a).index(b),
    operator.inv: lambda a: ~a,
    operator.invert: lambda a: ~a,
    operator.ior: _ior,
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
