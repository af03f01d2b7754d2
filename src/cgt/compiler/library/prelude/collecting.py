"""Making and combining sets, dicts, counters and deques."""

from __future__ import annotations

from collections import Counter
from typing import Any

from cgt.compiler.library.prelude.primitives import (
    ABSENT,
    any_order,
    is_iterator,
    keeps_first,
)
from cgt.compiler.runtime import copying, sequences, tables
from cgt.compiler.runtime import words as w

# Sets.


@keeps_first
def to_set(items: Any = (), /) -> Any:
    if not is_iterator(items):
        return tables.set_of(items, w.SET)
    result = tables.new_set()
    for item in items:
        tables.add(result, item)
    return result


def to_frozenset(items: Any = (), /) -> Any:
    return tables.frozen(to_set(items)) if is_iterator(items) else tables.set_of(items, w.FROZENSET)


def union(table: Any, /, *others: Any) -> Any:
    result = tables.union(table, others[0] if others else ())
    for other in others[1:]:
        result = tables.union(result, other)
    return result


def intersection(table: Any, /, *others: Any) -> Any:
    result = _common(table, others[0] if others else table)
    for other in others[1:]:
        result = _common(result, other)
    return result


@any_order
def _common(table: Any, items: Any) -> Any:
    if not is_iterator(items):
        return tables.intersection(table, items)
    result = set(tables.intersection(table, ()))
    for item in items:
        if item in table:
            tables.add(result, item)
            if len(result) == len(table):  # Python reads no further.
                break
    return result if isinstance(table, set) else tables.frozen(result)


def isdisjoint(table: Any, items: Any, /) -> bool:
    if not is_iterator(items):
        return tables.isdisjoint(table, items)
    return tables.isdisjoint(table, ()) and not any(item in table for item in items)


def issuperset(table: Any, items: Any, /) -> bool:
    if not is_iterator(items):
        return tables.issuperset(table, items)
    return tables.issuperset(table, ()) and all(item in table for item in items)


def difference(table: Any, /, *others: Any) -> Any:
    result = tables.difference(table, others[0] if others else ())
    for other in others[1:]:
        result = tables.difference(result, other)
    return result


def intersection_update(table: Any, /, *others: Any) -> None:
    tables.become(table, intersection(table, *others))


def difference_update(table: Any, /, *others: Any) -> None:
    tables.add_all(table, ())  # It has to be a set, even if nothing is taken from it.
    for other in others:
        if is_iterator(other):
            for item in other:
                tables.discard(table, item)
        else:
            tables.become(table, tables.difference(table, other))


def symmetric_difference_update(table: Any, other: Any, /) -> None:
    tables.become(table, tables.symmetric_difference(table, other))


def update(table: Any, /, *others: Any, **entries: Any) -> None:
    if isinstance(table, set) and not entries:
        for other in others:
            if is_iterator(other):  # It may read the set as that grows.
                for item in other:
                    tables.add(table, item)
            else:
                tables.add_all(table, other)
    elif len(others) > 1 or not isinstance(table, dict):
        raise NotImplementedError("update() is given the wrong arguments")
    elif isinstance(table, Counter):
        _count(table, others[0] if others else None, entries, 1)
    else:
        _fill(table, others[0] if others else (), entries)


# Dicts.


def _fill(table: Any, source: Any, entries: Any) -> Any:
    if isinstance(source, dict):
        tables.put_all(table, source)
    else:
        for key, value in source:
            tables.put(table, key, value)
    if entries:
        tables.put_all(table, entries)
    return table


def to_dict(source: Any = (), /, **entries: Any) -> Any:
    return _fill(tables.new_dict(), source, entries)


def has_entry(table: Any, entry: Any) -> bool:
    if not isinstance(entry, tuple) or len(entry) != 2:
        return False
    value = tables.get(table, entry[0], ABSENT)
    return value is not ABSENT and bool(value == entry[1])


def fromkeys(keys: Any, value: Any = None, /) -> Any:
    return {key: value for key in keys}


def to_defaultdict(factory: Any = None, source: Any = (), /, **entries: Any) -> Any:
    if factory is not None and not callable(factory):
        raise NotImplementedError("defaultdict() is given no function")
    return _fill(tables.new_defaultdict(factory), source, entries)


def make_default(table: Any, key: Any) -> Any:
    value = tables.factory_of(table)()
    tables.put(table, key, value)
    return value


def _count(counter: Any, source: Any, entries: Any, sign: int) -> Any:
    if isinstance(source, dict) and sign > 0 and not counter:
        tables.put_all(counter, source)
    elif isinstance(source, dict):
        for key, number in source.items():
            tables.tally(counter, key, sign * +number)
    elif source is not None:
        for key in source:
            tables.tally(counter, key, sign)
    if entries:
        raise NotImplementedError("counts given as keywords do not compile")
    return counter


def to_counter(source: Any = None, /, **entries: Any) -> Any:
    return _count(tables.new_dict(w.COUNTER), source, entries, 1)


def _counter(value: Any) -> Any:
    if not isinstance(value, Counter):
        raise NotImplementedError("a method of Counter is used on something else")
    return value


def subtract(counter: Any, source: Any = None, /) -> None:
    _count(_counter(counter), source, (), -1)


def positive_counts(counter: Any, sign: int) -> Any:
    """Translate ``+counter`` or ``-counter``."""
    counts = _counter(counter).items()
    return Counter({key: n if sign > 0 else -n for key, n in counts if sign * +n > 0})


def counted(counter: Any, /) -> Any:
    return sum(_counter(counter).values())


def most_common(counter: Any, /, n: Any = None) -> Any:
    entries = sorted(_counter(counter).items(), key=lambda entry: entry[1], reverse=True)
    return entries if n is None else entries[: max(0, n)]


def elements(counter: Any, /) -> Any:
    return (key for key, number in _counter(counter).items() for _ in range(number))


def to_deque(iterable: Any = (), maxlen: Any = None) -> Any:
    if maxlen is not None:
        return sequences.bounded_deque(iterable, maxlen)
    return sequences.deque_of(iterable)


def deep_copy(value: Any, /) -> Any:
    return copying.deep_copy(value, tables.new_dict())
