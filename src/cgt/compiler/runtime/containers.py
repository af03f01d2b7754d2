"""The operators and methods that several kinds of container share."""

from __future__ import annotations

from cgt.compiler.runtime import comparing as c
from cgt.compiler.runtime import objects as o
from cgt.compiler.runtime import sequences as s
from cgt.compiler.runtime import strings
from cgt.compiler.runtime import tables as t
from cgt.compiler.runtime import words as w
from cgt.compiler.runtime.words import Box, below, fields, inline, items, mutates

ADD, SUBTRACT, MULTIPLY, AND, OR, XOR = range(6)


@inline
def get_item(container: Box, key: Box, known: int) -> Box:
    """Translate ``container[key]``. It gives ABSENT where a defaultdict has to make a value."""
    if not key & 1:
        index = key >> 4
        if known & w.POINTERS and o.is_pointer(container) and o.kind(container) <= w.DEQUE:
            index = index + o.length(container) if index < 0 else index
            if below(index, o.length(container)):
                return o.item(container, index)
        elif known & w.PAIRS and container & w.TAG == w.PAIR and below(index, 2):
            return o.half(container, index)
    return look_up(container, key)


@inline
def _checked_index(sequence: Box, key: Box) -> int:
    if o.kind(sequence) > w.DEQUE:
        raise TypeError("something that is not a sequence or a dict is indexed")
    index = o.small(key)
    index = index + o.length(sequence) if index < 0 else index
    if not below(index, o.length(sequence)):
        raise IndexError("an index is out of range")
    return index


def look_up(container: Box, key: Box) -> Box:
    container = o.opened(container)
    if o.kind(container) != w.DICT:
        return o.item(container, _checked_index(container, key))
    place = c.find(container, key)
    if place >= 0:
        return c.value_at(container, place)
    if o.header(container) & w.COUNTER:
        return 0
    if t.factory_of(container) != w.NONE:
        return w.ABSENT
    raise KeyError("a key is missing")


@mutates
@inline
def set_item(container: Box, key: Box, value: Box) -> None:
    is_list = o.is_pointer(container) and o.header(container) == w.LIST
    if is_list and not key & 1 and below(key >> 4, o.length(container)):
        items[o.first(container) + (key >> 4)] = value
    else:
        _set_item(container, key, value)


def _set_item(container: Box, key: Box, value: Box) -> None:
    if o.kind_of(container) == w.DICT:
        t.put(container, key, value)
    else:
        s.require_list(container)
        items[o.first(container) + _checked_index(container, key)] = value


@mutates
def delete_item(container: Box, key: Box) -> None:
    if o.kind_of(container) != w.DICT:
        s.take(container, o.small(key))
    else:
        pop(container, key, w.NONE if o.header(container) & w.COUNTER else w.ABSENT)


@inline
def contains(container: Box, wanted: Box) -> bool:
    if o.is_pointer(container) and w.FROZENSET <= o.kind(container) <= w.DICT:
        return c.has(container, wanted)
    return is_among(container, wanted)


@inline
def contains_two(container: Box, a: int, b: int, known: int) -> bool:
    """Translate ``(a, b) in container`` for two integers, without making the pair."""
    is_table = not known & ~(1 << w.FROZENSET | 1 << w.SET | 1 << w.DICT)
    if is_table or (o.is_pointer(container) and w.FROZENSET <= o.kind(container) <= w.DICT):
        if below(a | b, 8):
            return c.is_marked(container, 64 | a << 3 | b)
        if not fields[(container >> 6) + w.MASKS + 3]:
            return False
    return _contains_two(container, a, b)


def _contains_two(container: Box, a: int, b: int) -> bool:
    if not (w.SMALLEST <= a <= w.LARGEST and w.SMALLEST <= b <= w.LARGEST):
        raise OverflowError("an integer is too wide")
    return contains(container, o.tuple_of_two(a << 4, b << 4))


def is_among(container: Box, wanted: Box) -> bool:
    container = o.opened(container)
    if o.kind(container) == w.STR and wanted & w.TAG != w.CHARACTER:
        return strings.find(container, wanted) >= 0
    if o.kind(container) > w.DEQUE:
        raise TypeError("'in' is used on something that is not a collection")
    return s.scan(container, wanted, 0, o.length(container)) >= 0


def count(container: Box, wanted: Box, lower: Box = w.ABSENT, upper: Box = w.NONE) -> int:
    if o.kind_of(container) == w.STR:
        return strings.count(container, wanted, w.NONE if lower == w.ABSENT else lower, upper)
    container, found = o.opened(container), 0
    if o.kind(container) > w.DEQUE or lower != w.ABSENT:
        raise AttributeError("count() is used on something that is not a sequence")
    for index in range(o.length(container)):
        found += c.equal(o.item(container, index), wanted)
    return found


def index(container: Box, wanted: Box, lower: Box = w.ABSENT, upper: Box = w.LARGEST << 4) -> int:
    container = o.opened(container)
    if lower == w.ABSENT:
        lower = 0
    elif o.kind(container) == w.RANGE:
        raise TypeError("index() of a range is given a bound")
    if o.kind(container) == w.STR:
        place = strings.find(container, wanted, lower, upper)
    elif o.kind(container) > w.DEQUE or (lower | upper) & 1:
        raise AttributeError("index() is used on something that is not a sequence")
    else:
        size = o.length(container)
        place = s.scan(container, wanted, s.bound(lower, size, 0), s.bound(upper, size, size))
    if place < 0:
        raise ValueError("index() is given an item that is missing")
    return place


@mutates
def pop(container: Box, key: Box = w.ABSENT, default: Box = w.ABSENT) -> Box:
    kind = o.kind_of(container)
    if kind == w.SET and key == w.ABSENT:
        if not o.length(container):
            raise KeyError("pop() is given an empty set")
        member = o.item(t.in_order(container, t.CHOICE), 0)
        t.discard(container, member)
        return member
    if kind != w.DICT or key == w.ABSENT:
        if default != w.ABSENT or (kind == w.DEQUE and key != w.ABSENT):
            raise TypeError("pop() is given too many arguments")
        return s.take(container, -1 if key == w.ABSENT else o.small(key))
    o.require_writable(container)
    place = c.find(container, key)
    if place >= 0:
        default = c.value_at(container, place)
        t.delete(container, place)
    if default == w.ABSENT:
        raise KeyError("a key is missing")
    return default


@mutates
@inline
def pop_last(container: Box) -> Box:
    if not o.is_pointer(container) or o.header(container) != w.LIST or not o.length(container):
        return pop(container)
    o.set_length(container, o.length(container) - 1)
    return o.item(container, o.length(container))


@mutates
def remove(container: Box, wanted: Box) -> None:
    if o.kind_of(container) != w.SET:
        s.require_list(container)
        s.take(container, index(container, wanted))
    elif c.find(container, wanted) < 0:
        raise KeyError("remove() is given an item that is missing")
    else:
        t.discard(container, wanted)


@mutates
def clear(container: Box) -> None:
    if w.SET <= o.kind_of(container) <= w.DICT:
        o.require_writable(container)
        for offset in range(w.MASKS, w.FACTORY):
            fields[(container >> 6) + offset] = 0
    else:
        s.require_list(container)
    if o.kind(container) != w.LIST:
        o.count_change(container)
    o.set_length(container, 0)


def copy(container: Box) -> Box:
    kind = o.kind_of(container)
    if w.FROZENSET <= kind <= w.DICT:
        return t.copy(container, o.header(container) & ~w.TRANSIENT_FLAGS, 4)
    if kind != w.LIST and kind != w.DEQUE:
        raise AttributeError("copy() is used on something that has no such method")
    if o.header(container) & w.BOUNDED:
        return s.bounded_deque(container, t.factory_of(container) >> 4)
    return s.copy_as(container, kind)


@inline
def stamp(value: Box) -> int:
    """Return a number that changes whenever Python forbids an iterator over a value to go on."""
    if o.is_pointer(value) and w.DEQUE <= o.kind(value) <= w.DICT:
        return o.length(value) + (o.header(value) & -w.CHANGE)
    return 0


@inline
def require_unchanged(value: Box, before: int) -> None:
    if stamp(value) != before:
        raise RuntimeError("changing a set, dict or deque while going through it does not compile")


@inline
def require_iterable(value: Box) -> None:
    if o.kind_of(value) > w.DICT and o.kind_of(value) != w.ITERATOR:
        raise TypeError("something that is not a collection is gone through")


@inline
def unpack(value: Box, number: int) -> Box:
    """Return a pointer to a value's items, which must be so many."""
    value = t.in_order(value, t.CHOICE)
    if o.length(value) != number:
        raise ValueError("a sequence has the wrong length to unpack")
    return value


def operate(operator: int, a: Box, b: Box) -> Box:
    """Apply an operator to two values that are not both integers."""
    if t.is_set(a) and t.is_set(b) and operator != ADD and operator != MULTIPLY:
        if operator == OR:
            return t.union(a, b)
        return t.symmetric_difference(a, b) if operator == XOR else _some_of(a, b, operator)
    if o.kind_of(a) == w.DICT and o.kind_of(b) == w.DICT:
        return _combine_dicts(operator, a, b)
    if operator == ADD:
        return s.concatenate(a, b)
    if operator != MULTIPLY:
        raise TypeError("an operator is used on values of the wrong types")
    return s.repeat(a, o.small(b)) if a & 1 else s.repeat(b, a >> 4)


@inline
def _some_of(a: Box, b: Box, operator: int) -> Box:
    return t.intersection(a, b) if operator == AND else t.difference(a, b)


def _combine_dicts(operator: int, a: Box, b: Box) -> Box:
    if not (o.header(a) | o.header(b)) & (w.COUNTER | w.DEFAULTING) and operator == OR:
        result = copy(a)
        t.put_all(result, b)
        return result
    if not o.header(a) & o.header(b) & w.COUNTER or 1 << operator & (1 << MULTIPLY | 1 << XOR):
        raise TypeError("an operator is used on dicts that do not have it")
    keys, result = t.union(t.set_of(a, w.SET), b), t.new_dict(w.COUNTER)
    for place in range(o.length(keys)):
        key = o.item(keys, place)
        x, y = o.small(t.get(a, key, 0)), o.small(t.get(b, key, 0))
        if operator <= SUBTRACT:
            total = x + y if operator == ADD else x - y
        else:
            total = min(x, y) if operator == AND else max(x, y)
        if total > 0:
            t.tally(result, key, total)
    return result


@mutates
def update(a: Box, operator: int, b: Box) -> Box:
    """Apply an operator such as ``+=``, which changes a list, a set or a dict in place."""
    kind = o.kind_of(a)
    if (kind == w.LIST or kind == w.DEQUE) and operator == ADD:
        s.extend(a, t.in_order(b, t.CHOICE))
    elif kind == w.SET and operator == OR and t.is_set(b):
        t.add_all(a, b)
    elif kind == w.LIST:
        s.set_slice(a, w.NONE, w.NONE, w.NONE, o.length(a), operate(operator, a, b))
    elif w.SET <= kind <= w.DICT:
        t.become(a, operate(operator, a, b))
    else:
        return operate(operator, a, b)
    return a
