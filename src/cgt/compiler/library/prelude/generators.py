"""Functions that give an iterator. Each reads its arguments just when Python's does."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from cgt.compiler.library.prelude.primitives import (
    ABSENT,
    is_certain,
    is_fixed,
    is_iterator,
    is_sequence,
    iterable,
    map_fixed,
    require_unchanged,
    reversible,
    stamp,
    takes_order,
)
from cgt.compiler.runtime import comparing, sequences, tables


@takes_order
def each(items: Any) -> Iterator[Any]:
    yield from items


def iterator(items: Any, sentinel: Any = ABSENT, /) -> Any:
    if sentinel is not ABSENT:
        if not callable(items):
            raise NotImplementedError("iter() is given no function")
        return until(items, sentinel)
    return items if is_iterator(items) else each(iterable(items))


def each_unchanged(items: Any, before: int) -> Iterator[Any]:
    require_unchanged(items, before)
    yield from items


def until(function: Any, sentinel: Any) -> Iterator[Any]:
    while (item := function()) != sentinel:
        yield item


def dict_entries(table: Any, before: int, with_keys: bool) -> Iterator[Any]:
    require_unchanged(table, before)
    for place in range(len(table)):
        yield _entry(table, place, with_keys, True)
        require_unchanged(table, before)


def _entry(table: Any, place: int, with_keys: bool, with_values: bool) -> Any:
    key, value = tables.key_at(table, place), comparing.value_at(table, place)
    return (key, value) if with_keys and with_values else key if with_keys else value


def numbered(items: Any, /, start: int = 0) -> Iterator[Any]:
    return _numbered(iterable(items), +start)


@takes_order
def _numbered(items: Any, number: int) -> Iterator[Any]:
    for item in items:
        yield number, item
        number += 1


def backwards(items: Any, /) -> Iterator[Any]:
    source, with_keys, with_values = reversible(items)
    if isinstance(source, (set, frozenset)) or is_iterator(source):
        raise NotImplementedError("reversed() is given something that has no end")
    return _backwards(source, len(source), stamp(source), with_keys, with_values)


def _backwards(
    items: Any, count: int, before: int, with_keys: bool, with_values: bool
) -> Iterator[Any]:
    require_unchanged(items, before)
    for place in range(count - 1, -1, -1):
        if place >= len(items):
            return
        is_dict = isinstance(items, dict)
        yield _entry(items, place, with_keys, with_values) if is_dict else items[place]
        require_unchanged(items, before)


def _source(items: Any) -> Any:
    """Return something from which items can be taken one at a time."""
    if is_sequence(items) or is_iterator(items):
        return items
    return tuple(items) if isinstance(items, frozenset) else iter(items)


@takes_order
def _next(source: Any) -> Any:
    for item in source:
        return item
    return ABSENT


def _pull(source: Any, place: int) -> Any:
    if is_iterator(source):
        return _next(source)
    return source[place] if place < len(source) else ABSENT


def zipped(*iterables: Any, strict: bool = False) -> Iterator[Any]:
    if is_fixed(iterables) and iterables:
        others = map_fixed(_source, iterables[1:])
        if all(map_fixed(_is_surely_a_sequence, others)):
            return _zip_by_index(iterable(iterables[0]), others, strict)
        return _zip_any([_source(iterables[0]), *others], strict)
    return _zip_any([_source(items) for items in iterables], strict)


def _is_surely_a_sequence(source: Any) -> bool:
    return is_certain(not is_iterator(source))


@takes_order
def _zip_by_index(first: Any, others: Any, strict: bool) -> Iterator[Any]:
    place = 0
    for item in first:
        if _has_ended(others, place):
            if strict:
                raise ValueError("zip() is given iterables of different lengths")
            return
        yield item, *_items_at(others, place)
        place += 1
    if strict and any(len(other) > place for other in others):
        raise ValueError("zip() is given iterables of different lengths")


def _has_ended(sources: Any, place: int) -> bool:
    for source in sources:
        if place >= len(source):
            return True
    return False


def _items_at(sources: Any, place: int) -> Any:
    if is_fixed(sources):
        return map_fixed(lambda source: source[place], sources)
    return [source[place] for source in sources]


def _zip_any(sources: Any, strict: bool) -> Iterator[Any]:
    place = 0
    while sources:
        row: list[Any] = []
        for source in sources:
            item = _pull(source, place)
            if item is ABSENT:
                if strict and (row or any(_pull(one, place) is not ABSENT for one in sources[1:])):
                    raise ValueError("zip() is given iterables of different lengths")
                return
            row.append(item)
        yield tuple(row)
        place += 1


def zip_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[Any]:
    return _zip_longest([_source(items) for items in iterables], fillvalue)


def _zip_longest(sources: Any, fill: Any) -> Iterator[Any]:
    place = 0
    while True:
        row = [_pull(source, place) for source in sources]
        sources = [() if item is ABSENT else sources[index] for index, item in enumerate(row)]
        if all(item is ABSENT for item in row):
            return
        yield tuple([fill if item is ABSENT else item for item in row])
        place += 1


def mapped(function: Any, items: Any, /, *more: Any) -> Iterator[Any]:
    if more:
        return starmap(function, zipped(items, *more))
    return _mapped(function, iterable(items))


def _mapped(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        yield function(item)


def starmap(function: Any, rows: Any, /) -> Iterator[Any]:
    return _starmap(function, iterable(rows))


def _starmap(function: Any, rows: Any) -> Iterator[Any]:
    for row in rows:
        yield function(*row)


def kept(test: Any, items: Any, /) -> Iterator[Any]:
    return _filtered(test, iterable(items), True)


def filterfalse(test: Any, items: Any, /) -> Iterator[Any]:
    return _filtered(test, iterable(items), False)


def _filtered(test: Any, items: Any, is_wanted: bool) -> Iterator[Any]:
    for item in items:
        if bool(item if test is None else test(item)) == is_wanted:
            yield item


def chain(*iterables: Any) -> Iterator[Any]:
    return _flattened(iterables)


def flattened(iterables: Any, /) -> Iterator[Any]:
    return _flattened(iterable(iterables))


def _flattened(iterables: Any) -> Iterator[Any]:
    for items in iterables:
        yield from items


def _plain(number: Any) -> Any:
    if type(number) is not int:
        raise NotImplementedError("count() compiles only from a plain integer")
    return +number


def count(start: int = 0, step: int = 1) -> Iterator[int]:
    return _count(_plain(start), +step)


def _count(start: int, step: int) -> Iterator[int]:
    while True:
        yield start
        start += step


def cycle(items: Any, /) -> Iterator[Any]:
    return _cycle(iterable(items))


def _cycle(items: Any) -> Iterator[Any]:
    saved = []
    for item in items:
        saved.append(item)
        yield item
    while saved:
        yield from saved


def repeat(item: Any, /, times: Any = ABSENT) -> Iterator[Any]:
    return _repeat(item, times is ABSENT, 0 if times is ABSENT else +times)


def _repeat(item: Any, is_endless: bool, times: int) -> Iterator[Any]:
    done = 0
    while is_endless or done < times:
        yield item
        done += 1


def accumulate(items: Any, /, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    return _accumulate(iterable(items), func, initial)


def _accumulate(items: Any, func: Any, initial: Any) -> Iterator[Any]:
    is_begun = initial is not None
    total = initial if is_begun else 0
    if is_begun:
        yield total
    for item in items:
        total = (total + item if func is None else func(total, item)) if is_begun else item
        is_begun = True
        yield total


def compress(data: Any, selectors: Any) -> Iterator[Any]:
    return (item for item, is_chosen in zipped(data, selectors) if is_chosen)


def takewhile(test: Any, items: Any, /) -> Iterator[Any]:
    return _takewhile(test, iterable(items))


def _takewhile(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


def dropwhile(test: Any, items: Any, /) -> Iterator[Any]:
    return _dropwhile(test, iterable(items))


def _dropwhile(test: Any, items: Any) -> Iterator[Any]:
    is_dropping = True
    for item in items:
        is_dropping = is_dropping and bool(test(item))
        if not is_dropping:
            yield item


def islice(items: Any, first: Any, stop: Any = ABSENT, step: Any = None, /) -> Iterator[Any]:
    start = 0 if stop is ABSENT or first is None else +first
    end, stride = first if stop is ABSENT else stop, 1 if step is None else +step
    if start < 0 or stride < 1 or (end is not None and end < 0):
        raise ValueError("islice() is given a negative bound")
    return _islice(iterable(items), start, -1 if end is None else max(start, +end), stride)


@takes_order
def _islice(items: Any, start: int, end: int, stride: int) -> Iterator[Any]:
    place = 0
    if end == 0:
        return
    for item in items:
        if place >= start and (place - start) % stride == 0:
            yield item
        place += 1
        if place == end:
            return


def pairwise(items: Any, /) -> Iterator[Any]:
    return _pairwise(iterable(items))


@takes_order
def _pairwise(items: Any) -> Iterator[Any]:
    is_begun, last = False, 0
    for item in items:
        if is_begun:
            yield last, item
        is_begun, last = True, item


def batched(items: Any, /, n: int) -> Iterator[Any]:
    if n < 1:
        raise ValueError("batched() is given a size below 1")
    return _batched(iterable(items), n)


@takes_order
def _batched(items: Any, n: int) -> Iterator[Any]:
    batch = []
    for item in items:
        batch.append(item)
        if len(batch) == n:
            yield tuple(batch)
            batch = []
    if batch:
        yield tuple(batch)


def groupby(items: Any, /, key: Any = None) -> Iterator[Any]:
    return _groups(iter(items), key)


def _groups(source: Any, key: Any) -> Iterator[Any]:
    ahead = [ABSENT, ABSENT, 0]  # The next item, its key, and the number of the current group.
    rank = ABSENT
    while True:
        ahead[2] += 1
        while ahead[0] is ABSENT or (rank is not ABSENT and rank == ahead[1]):
            if not _read_ahead(source, key, ahead):
                return
        rank = ahead[1]
        yield rank, _group(source, key, ahead, rank, ahead[2])


def _read_ahead(source: Any, key: Any, ahead: Any) -> bool:
    item = _next(source)
    if item is not ABSENT:
        ahead[0], ahead[1] = item, item if key is None else key(item)
    return item is not ABSENT


def _group(source: Any, key: Any, ahead: Any, rank: Any, number: int) -> Iterator[Any]:
    while ahead[2] == number and (ahead[0] is not ABSENT or _read_ahead(source, key, ahead)):
        if rank != ahead[1]:
            return
        item, ahead[0] = ahead[0], ABSENT
        yield item


def tee(items: Any, n: int = 2, /) -> Any:
    if n < 1:
        raise NotImplementedError("tee() into no iterators does not compile")
    source, seen = iter(items), sequences.new_list()
    return tuple([_branch(source, seen) for _ in range(n)])


def _branch(source: Any, seen: Any) -> Iterator[Any]:
    place = 0
    while True:
        if place == len(seen):
            item = _next(source)
            if item is ABSENT:
                return
            seen.append(item)
        yield seen[place]
        place += 1
