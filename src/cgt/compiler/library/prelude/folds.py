"""Functions that go through an iterable and give one result."""

from __future__ import annotations

from collections import deque
from typing import Any

from cgt.compiler.library.prelude.primitives import (
    ABSENT,
    any_order,
    is_iterator,
    is_sequence,
    keeps_first,
    takes_order,
)
from cgt.compiler.runtime import sequences


def listed(items: Any) -> Any:
    result = sequences.new_list()
    for item in items:
        sequences.push(result, item)
    return result


@takes_order
def listed_in_order(items: Any) -> Any:
    result = sequences.new_list()
    for item in items:
        sequences.push(result, item)
    return result


@keeps_first
def listed_in_any_order(items: Any) -> Any:
    result = sequences.new_list()
    for item in items:
        sequences.push(result, item)
    return result


def extend(target: Any, items: Any, /) -> None:
    if is_iterator(items):  # It may read the list as that grows.
        sequences.reserve(target, 0)
        for item in items:
            sequences.append(target, item)
    else:
        sequences.extend(target, items)


def extendleft(target: Any, items: Any, /) -> None:
    if not isinstance(target, deque):
        raise NotImplementedError("extendleft() is used on something that is not a deque")
    if is_iterator(items):  # It may read the deque as that grows.
        for item in items:
            sequences.appendleft(target, item)
    else:
        for item in tuple(items):
            sequences.appendleft(target, item)


def total(items: Any, /, start: Any = 0) -> Any:
    if isinstance(start, int):
        return _add_numbers(items, start)
    if isinstance(start, str):
        raise NotImplementedError("sum() is given strings")
    for item in items:
        start = start + item
    return start


@any_order
def _add_numbers(items: Any, result: int) -> int:
    for item in items:
        result = +result + item
    return result


@any_order
def some(items: Any, /) -> bool:
    for item in items:
        if item:
            return True
    return False


@any_order
def every(items: Any, /) -> bool:
    for item in items:
        if not item:
            return False
    return True


@any_order
def contains(items: Any, wanted: Any) -> bool:
    for item in items:
        if item == wanted:
            return True
    return False


def reduce(function: Any, items: Any, initial: Any = ABSENT, /) -> Any:
    is_begun = initial is not ABSENT
    result = initial if is_begun else 0
    for item in items:
        result, is_begun = function(result, item) if is_begun else item, True
    if not is_begun:
        raise NotImplementedError("reduce() is given nothing")
    return result


@takes_order
def following(items: Any, default: Any = ABSENT, /) -> Any:
    if not is_iterator(items):
        raise NotImplementedError("next() is given no iterator")
    for item in items:
        return item
    if default is ABSENT:
        raise StopIteration("next() is given an iterator that has ended")
    return default


def least(*arguments: Any, key: Any = None, default: Any = ABSENT) -> Any:
    return _extreme(arguments, key, default, False)


def greatest(*arguments: Any, key: Any = None, default: Any = ABSENT) -> Any:
    return _extreme(arguments, key, default, True)


def _extreme(arguments: Any, key: Any, default: Any, is_largest: bool) -> Any:
    if len(arguments) != 1 and (default is not ABSENT or not arguments):
        raise NotImplementedError("min() or max() is given the wrong arguments")
    items = arguments[0] if len(arguments) == 1 else arguments
    if key is None:
        is_found, best = _best(items, is_largest)
    else:
        is_found, best = _best_by(items, key, is_largest)
    if is_found:
        return best
    if default is ABSENT:
        raise ValueError("min() or max() is given nothing")
    return default


@keeps_first
def _best(items: Any, is_largest: bool) -> Any:
    is_found, best = False, 0
    for item in items:
        if isinstance(item, (set, frozenset)):
            raise NotImplementedError("min() and max() of sets, which have no total order")
        if not is_found or (item > best if is_largest else item < best):
            is_found, best = True, item
    return is_found, best


@takes_order
def _best_by(items: Any, key: Any, is_largest: bool) -> Any:
    is_found, best, best_rank = False, 0, 0
    for item in items:
        rank = key(item)
        if not is_found or (rank > best_rank if is_largest else rank < best_rank):
            is_found, best, best_rank = True, item, rank
    return is_found, best


def _as_list(items: Any, is_in_order: bool) -> Any:
    if is_in_order:
        return list(items)
    return listed_in_any_order(items) if is_iterator(items) else sequences.list_of(items)


def in_order(items: Any, /, *, key: Any = None, reverse: bool = False) -> Any:
    result = _as_list(items, key is not None)
    ranks = result if key is None else [key(item) for item in result]
    sequences.sort_by(result, ranks, +reverse != 0)
    return result


def sort(items: Any, /, *, key: Any = None, reverse: bool = False) -> None:
    taken = sequences.detach(items)
    try:
        taken = in_order(taken, key=key, reverse=reverse)
    finally:
        sequences.attach(items, taken)


def nsmallest(n: int, iterable: Any, key: Any = None) -> Any:
    return _first_few(n, iterable, key, False)


def nlargest(n: int, iterable: Any, key: Any = None) -> Any:
    return _first_few(n, iterable, key, True)


def _first_few(count: int, items: Any, key: Any, reverse: bool) -> Any:
    if +count > 0:
        return in_order(items, key=key, reverse=reverse)[:count]
    iter(items)
    return []


def bisect_left(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisect(a, x, lo, hi, key, False)


def bisect_right(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisect(a, x, lo, hi, key, True)


def _bisect(items: Any, wanted: Any, lo: int, hi: Any, key: Any, is_after: bool) -> int:
    low, high = +lo, len(items) if hi is None else +hi
    if low < 0 or high < 0 or not (is_sequence(items) or isinstance(items, deque)):
        raise NotImplementedError("bisect compiles only for a built-in sequence, from 0 on")
    while low < high:
        middle = (low + high) // 2
        rank = items[middle] if key is None else key(items[middle])
        if not wanted < rank if is_after else rank < wanted:
            low = middle + 1
        else:
            high = middle
    return low


def insort_left(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_left(a, x if key is None else key(x), lo, hi, key=key), x)


def insort_right(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)
