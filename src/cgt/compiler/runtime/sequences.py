"""Tuples, lists and deques, and what strings have in common with them."""

from __future__ import annotations

from cgt.compiler.runtime import comparing as c
from cgt.compiler.runtime import objects as o
from cgt.compiler.runtime import words as w
from cgt.compiler.runtime.words import Box, Items, below, fields, inline, items, mutates

_LONGEST_INSERTION_SORT = 24
_LONGEST_REPEAT = 1 << 32


@inline
def new_list() -> w.List:
    result = o.new(w.LIST, 16)
    o.set_length(result, 0)
    return result


def copy_as(source: Items, kind: int) -> Box:
    """Make a list, a tuple, a deque or a string of some items."""
    result = o.new(kind, o.length(source))
    o.fill(o.first(result), o.first(source), o.length(source))
    return o.seal(result)


@inline
def as_tuple(source: Items) -> Box:
    return o.seal(source) if o.header(source) == w.TUPLE else copy_as(source, w.TUPLE)


@inline
def list_of(members: w.Members) -> w.List:
    return copy_as(members, w.LIST)


@inline
def retag(fresh: Box, kind: int) -> Box:
    """Turn a list that nothing else refers to into another kind of sequence."""
    fields[(fresh >> 6) + w.HEADER] = kind
    return o.seal(fresh)


def deque_of(source: Items) -> w.Deque:
    return copy_as(source, w.DEQUE)


def of_range(start: int, step: int, count: int) -> Box:
    result = o.new(w.RANGE, count)
    if below(1 << 58, start + step * min(count, 1 << 18) + (1 << 57)) or count * step >> 57 > 0:
        raise NotImplementedError("a range is too large to be stored")
    for index in range(count):
        items[o.first(result) + index] = start + index * step << 4
    return result


@inline
def require_list(value: Box) -> None:
    if not o.is_pointer(value) or (o.kind(value) != w.LIST and o.kind(value) != w.DEQUE):
        raise AttributeError("something that is not a list is changed as if it were")
    o.require_writable(value)


@mutates
def reserve(target: Box, extra: int) -> None:
    require_list(target)
    count, at = o.length(target), target >> 6
    if count + extra > fields[at + w.CAPACITY]:
        room = 2 * (count + extra) + 8
        start = o.allocate(room)
        o.fill(start, o.first(target), count)
        fields[at + w.ITEMS], fields[at + w.CAPACITY] = start, room


@mutates
@inline
def push(target: Box, value: Box) -> None:
    """Append to what is known to be a list that may be changed."""
    count = o.length(target)
    if count == fields[(target >> 6) + w.CAPACITY]:
        reserve(target, 1)
    items[o.first(target) + count] = value
    o.set_length(target, count + 1)


@mutates
@inline
def append(target: Box, value: Box) -> None:
    if not o.is_pointer(target) or o.header(target) != w.LIST:
        _make_room(target, 0)
    push(target, value)


def _make_room(target: Box, end: int) -> None:
    """Prepare for one more item. A deque that is full loses the one at an end."""
    require_list(target)
    if o.header(target) & w.BOUNDED and o.length(target) == fields[(target >> 6) + w.FACTORY] >> 4:
        take(target, end)


def bounded_deque(source: Items, most: int) -> w.Deque:
    if most < 1:
        raise NotImplementedError("a deque with a maxlen below 1 does not compile")
    result = o.new(w.DEQUE | w.BOUNDED, w.TABLE_FIELDS - w.OBJECT_FIELDS)
    fields[(result >> 6) + w.LENGTH], fields[(result >> 6) + w.CAPACITY] = 0, 0
    fields[(result >> 6) + w.FACTORY] = most << 4
    extend(result, source)
    return result


@mutates
@inline
def extend(target: Box, more: Items) -> None:
    extra = o.length(more)
    is_list = o.is_pointer(target) and o.header(target) == w.LIST
    if not is_list or o.length(target) + extra + 3 > fields[(target >> 6) + w.CAPACITY]:
        reserve(target, extra + 3)
    o.fill(o.first(target) + o.length(target), o.first(more), extra)
    o.set_length(target, o.length(target) + extra)
    if not is_list:
        _trim(target)


def _trim(target: Box) -> None:
    """Drop the oldest items of a deque that has passed its ``maxlen``."""
    while (
        o.header(target) & w.BOUNDED and o.length(target) > fields[(target >> 6) + w.FACTORY] >> 4
    ):
        take(target, 0)


@inline
def _clamp(index: int, count: int, low: int, high: int) -> int:
    return max(low, min(high, index + count if index < 0 else index))


@inline
def bound(given: Box, count: int, default: int) -> int:
    """Return one end of a slice that goes forwards."""
    return default if given == w.NONE else _clamp(o.small(given), count, 0, count)


@mutates
def insert(target: Box, index: int, value: Box) -> None:
    reserve(target, 1)
    count, start = o.length(target), o.first(target)
    if o.header(target) & w.BOUNDED and count == fields[(target >> 6) + w.FACTORY] >> 4:
        raise IndexError("a deque is full")
    place = _clamp(index, count, 0, count)
    for later in range(count, place, -1):
        items[start + later] = items[start + later - 1]
    items[start + place] = value
    o.set_length(target, count + 1)


@inline
def _count_change(target: Box) -> None:
    if o.kind(target) == w.DEQUE:
        o.count_change(target)


def take(target: Box, index: int) -> Box:
    require_list(target)
    count, start = o.length(target), o.first(target)
    place = index + count if index < 0 else index
    if not below(place, count):
        raise IndexError("there is no item to remove at that index")
    value = items[start + place]
    _count_change(target)
    if place:
        for later in range(place + 1, count):
            items[start + later - 1] = items[start + later]
    else:
        fields[(target >> 6) + w.ITEMS] += 1
        fields[(target >> 6) + w.CAPACITY] -= 1
    o.set_length(target, count - 1)
    return value


@inline
def _require_kind(value: Box, kind: int) -> None:
    if o.kind_of(value) != kind:
        raise AttributeError("a method of lists or deques is used on something else")


@mutates
def popleft(target: Box) -> Box:
    _require_kind(target, w.DEQUE)
    return take(target, 0)


@mutates
def appendleft(target: Box, value: Box) -> None:
    _require_kind(target, w.DEQUE)
    _make_room(target, -1)
    insert(target, 0, value)


@mutates
def rotate(target: Box, steps: int = 1) -> None:
    _require_kind(target, w.DEQUE)
    o.require_writable(target)
    old, count = copy_as(target, w.LIST), o.length(target)
    _count_change(target)
    for index in range(count):
        shift = steps % count if steps >= 0 else count - -steps % count
        items[o.first(target) + (index + shift) % count] = o.item(old, index)


@mutates
def reverse(target: Box) -> None:
    require_list(target)
    _count_change(target)
    low, high = o.first(target), o.first(target) + o.length(target) - 1
    while low < high:
        items[low], items[high] = items[high], items[low]
        low, high = low + 1, high - 1


def concatenate(a: Box, b: Box) -> Box:
    if b & w.TAG == w.CHARACTER and o.is_pointer(a) and o.header(a) == w.STR:
        return _with_letter(a, b)
    a, b = o.opened(a), o.opened(b)
    kind = o.kind(a)
    if kind != o.kind(b) or kind > w.DEQUE or kind == w.RANGE or o.header(a) & w.BOUNDED:
        raise TypeError("values of these types cannot be added")
    result = o.new(kind, o.length(a) + o.length(b))
    o.fill(o.first(result), o.first(a), o.length(a))
    o.fill(o.first(result) + o.length(a), o.first(b), o.length(b))
    return o.seal(result)


@inline
def _with_letter(text: Box, letter: Box) -> Box:
    count = o.length(text)
    result = o.new(w.STR, count + 1)
    o.fill(o.first(result), o.first(text), count)
    items[o.first(result) + count] = letter
    return result if count else letter


def repeat(source: Box, times: int) -> Box:
    source = o.opened(source)
    count = o.length(source)
    if o.kind(source) > w.LIST or times > _LONGEST_REPEAT // max(1, count):
        raise TypeError("a value cannot be multiplied in this way")
    result = o.new(o.kind(source), count * max(0, times))
    for turn in range(times if count else 0):
        o.fill(o.first(result) + turn * count, o.first(source), count)
    return o.seal(result)


@inline
def _sliceable(source: Box) -> Box:
    source = o.opened(source)
    if o.kind(source) > w.RANGE:
        raise TypeError("something that is not a sequence is sliced")
    return source


@inline
def slice_of_list(source: Box, lower: Box, upper: Box) -> Box:
    count = o.length(source)
    start = bound(lower, count, 0)
    count = max(0, bound(upper, count, count) - start)
    result = o.new(w.LIST, count)
    o.fill(o.first(result), o.first(source) + start, count)
    return result


def get_slice(source: Box, lower: Box, upper: Box) -> Box:
    source = _sliceable(source)
    kind, count = o.kind(source), o.length(source)
    if kind == w.LIST:
        return slice_of_list(source, lower, upper)
    start = bound(lower, count, 0)
    count = max(0, bound(upper, count, count) - start)
    view = o.new(kind, 0)  # What cannot change can share its items.
    fields[(view >> 6) + w.ITEMS], fields[(view >> 6) + w.LENGTH] = o.first(source) + start, count
    return o.seal(view)


def _places(count: int, lower: Box, upper: Box, step: Box) -> Box:
    """Return the first index of a slice with any step, and how many there are, as a pair."""
    stride = 1 if step == w.NONE else o.small(step)
    if not stride:
        raise ValueError("the step of a slice is zero")
    if stride > 0:
        start = bound(lower, count, 0)
        span = bound(upper, count, count) - start
    else:
        start = count - 1 if lower == w.NONE else _clamp(o.small(lower), count, -1, count - 1)
        span = start - (-1 if upper == w.NONE else _clamp(o.small(upper), count, -1, count - 1))
    if count >= w.PAIR_BIAS:
        raise NotImplementedError("a sequence is too long to slice")
    return o.pair(start, (span - 1) // max(stride, -stride) + 1 if span > 0 else 0)


def get_reversed(source: Box) -> Box:
    """Translate ``source[::-1]``."""
    source = _sliceable(source)
    count = o.length(source)
    result, last = o.new(o.kind(source), count), o.first(source) + count - 1
    for offset in range(0, count, 4):
        w.copy_four(o.first(result) + offset, last - offset, -1)
    return o.seal(result)


def get_stepped(source: Box, lower: Box, upper: Box, step: Box) -> Box:
    source = _sliceable(source)
    places = _places(o.length(source), lower, upper, step)
    start, stride = o.half(places, 0) >> 4, 1 if step == w.NONE else step >> 4
    result = o.new(o.kind(source), o.half(places, 1) >> 4)
    for index in range(o.length(result)):
        items[o.first(result) + index] = o.item(source, start + index * stride)
    return o.seal(result)


@mutates
def set_slice(target: Box, lower: Box, upper: Box, step: Box, count: int, new: Items) -> None:
    """Assign to a slice. Python finds its ends while the list still has ``count`` items."""
    _require_kind(target, w.LIST)
    o.require_writable(target)
    if count != o.length(target):
        raise NotImplementedError("resizing a list while a slice is assigned does not compile")
    places, new = _places(count, lower, upper, step), copy_as(new, w.LIST)
    start, taken = o.half(places, 0) >> 4, o.half(places, 1) >> 4
    if step == w.NONE or step >> 4 == 1:
        rest = get_slice(target, start + taken << 4, w.NONE)
        o.set_length(target, start)
        extend(target, new)
        extend(target, rest)
        return
    if taken != o.length(new):
        raise ValueError("a slice with a step is assigned the wrong number of items")
    for index in range(taken):
        items[o.first(target) + start + index * (step >> 4)] = o.item(new, index)


@mutates
def delete_slice(target: Box, lower: Box, upper: Box, step: Box) -> None:
    _require_kind(target, w.LIST)
    places = _places(o.length(target), lower, upper, step)
    stride = 1 if step == w.NONE else step >> 4
    for index in range(o.half(places, 1) >> 4):
        take(target, (o.half(places, 0) >> 4) + index * (stride - (stride > 0)))


def scan(source: Box, wanted: Box, start: int, stop: int) -> int:
    """Return the first index of an item, or -1."""
    for index in range(start, stop):
        if o.item(source, index) == wanted or c.equal(o.item(source, index), wanted):
            return index
    return -1


def sort_by(target: Box, ranks: Box, is_reversed: bool) -> None:
    """Sort a list stably by a list of keys, which may be the list itself, and is sorted too."""
    count = o.length(target)
    if ranks == target and count <= 2 * _LONGEST_INSERTION_SORT and _sorts_as_words(target):
        _sort_words(o.first(target), count)
        if is_reversed:
            reverse(target)
        return
    if is_reversed:
        _reverse_both(target, ranks)
    for start in range(0, count, _LONGEST_INSERTION_SORT):
        _insertion_sort(target, ranks, start, min(count, start + _LONGEST_INSERTION_SORT))
    width = _LONGEST_INSERTION_SORT
    while width < count:
        _merge_runs(target, ranks, width)
        width *= 2
    if is_reversed:
        _reverse_both(target, ranks)


@inline
def _sorts_as_words(target: Box) -> bool:
    """Tell whether the items are all plain integers, all characters or all pairs."""
    some, every = 0, -1
    for index in range(o.length(target)):
        some, every = some | o.item(target, index), every & o.item(target, index)
    return not some & 15 or (not (some ^ every) & w.TAG and every & w.CHARACTER == w.CHARACTER)


@inline
def _sort_words(start: int, count: int) -> None:
    for end in range(start + 1, start + count):
        word, place = items[end], end
        while place > start and word < items[place - 1]:
            items[place], place = items[place - 1], place - 1
        items[place] = word


def _reverse_both(target: Box, ranks: Box) -> None:
    reverse(target)
    if ranks != target:
        reverse(ranks)


@inline
def _insertion_sort(target: Box, ranks: Box, start: int, stop: int) -> None:
    values, keys = o.first(target), o.first(ranks)
    for end in range(start + 1, stop):
        value, key, place = items[values + end], items[keys + end], end
        while place > start and c.less(key, items[keys + place - 1]):
            items[values + place] = items[values + place - 1]
            items[keys + place], place = items[keys + place - 1], place - 1
        items[values + place], items[keys + place] = value, key


def _merge_runs(target: Box, ranks: Box, width: int) -> None:
    values, keys, count = copy_as(target, w.LIST), copy_as(ranks, w.LIST), o.length(target)
    for start in range(0, count, 2 * width):
        middle, stop = min(count, start + width), min(count, start + 2 * width)
        left, right = start, middle
        for place in range(start, stop):
            if left == middle or (right < stop and c.less(o.item(keys, right), o.item(keys, left))):
                taken, right = right, right + 1
            else:
                taken, left = left, left + 1
            items[o.first(target) + place] = o.item(values, taken)
            items[o.first(ranks) + place] = o.item(keys, taken)


@mutates
def detach(target: Box) -> w.List:
    """Take a list's items away, as Python does while it works out the keys for sorting."""
    _require_kind(target, w.LIST)
    o.require_writable(target)
    taken = copy_as(target, w.LIST)
    o.set_length(target, 0)
    return taken


@mutates
def attach(target: Box, taken: Box) -> None:
    if o.length(target):
        raise NotImplementedError("changing a list while it is being sorted does not compile")
    extend(target, taken)
