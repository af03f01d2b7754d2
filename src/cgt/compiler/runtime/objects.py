"""Making objects, and taking words apart."""

from __future__ import annotations

from cgt.compiler.runtime import words as w
from cgt.compiler.runtime.words import Box, below, fields, inline, items, recursive, state


@inline
def is_pointer(value: Box) -> bool:
    return bool(value & w.TAG == w.POINTER)


@inline
def header(pointer: Box) -> int:
    return int(fields[(pointer >> 6) + w.HEADER])


@inline
def kind(pointer: Box) -> int:
    return header(pointer) & w.KIND


@inline
def length(pointer: Box) -> int:
    return int(fields[(pointer >> 6) + w.LENGTH])


@inline
def first(pointer: Box) -> int:
    """Return where an object's items begin."""
    return int(fields[(pointer >> 6) + w.ITEMS])


@inline
def item(pointer: Box, index: int) -> Box:
    return items[first(pointer) + index]


@inline
def set_length(pointer: Box, count: int) -> None:
    fields[(pointer >> 6) + w.LENGTH] = count


@inline
def count_change(pointer: Box) -> None:
    fields[(pointer >> 6) + w.HEADER] += w.CHANGE


@inline
def extent(pointer: Box) -> int:
    """Return how many items an object has. A record's length counts only those it compares."""
    return fields[(pointer >> 6) + w.CAPACITY] if kind(pointer) == w.RECORD else length(pointer)


@inline
def kind_of(value: Box) -> int:
    if is_pointer(value):
        return kind(value)
    if not value & 1:
        return w.NUMBER
    if value & w.TAG == w.SYMBOL:
        return w.NAMED
    return w.TUPLE if value & w.TAG == w.PAIR else w.STR


@inline
def class_of(value: Box) -> int:
    """Return the number of the user's class that a value has. A number's is its flavour."""
    if is_pointer(value):
        return header(value) >> w.CLASS & 0xFFFF
    if value & w.TAG == w.SYMBOL:
        return int(value >> w.SYMBOL_CLASS & 0xFFFF)
    return 0 if value & 1 else int(value >> 1 & 7)


@inline
def plain_kind(value: Box) -> int:
    found = kind_of(value)
    return w.NUMBER if found == w.BIG else found


@inline
def has_flag(value: Box, flags: int) -> bool:
    return is_pointer(value) and header(value) & flags != 0


def known_kind(value: Box) -> int:
    """Return a value's kind, unless it is a constant of which nothing is known."""
    if is_pointer(value) and header(value) == w.RECORD | w.OPAQUE | w.READ_ONLY:
        raise NotImplementedError("the type of a constant that does not compile is asked for")
    return plain_kind(value)


@inline
def allocate(count: int) -> int:
    start = int(state[w.TOP])
    if count > state[w.LIMIT] - start:
        raise MemoryError("the heap is full")
    state[w.TOP] = start + count
    return start


@inline
def new(head: int, count: int) -> Box:
    """Make an object whose items are still to be written."""
    start = allocate(w.OBJECT_FIELDS + count)
    fields[start + w.HEADER], fields[start + w.LENGTH] = head, count
    fields[start + w.ITEMS], fields[start + w.CAPACITY] = start + w.OBJECT_FIELDS, count
    return w.pointer_to(start)


@inline
def fill(target: int, source: int, count: int) -> None:
    """Copy items to the newest object. It may spoil the three words after them."""
    for offset in range(0, count, 4):
        w.copy_four(target + offset, source + offset)


def doubled(start: int, count: int) -> int:
    """Move some items to where there is room for twice as many."""
    moved = allocate(2 * count)
    fill(moved, start, count)
    return moved


@inline
def is_half(value: Box) -> bool:
    """Tell whether a value can be half of a pair."""
    return not (value + (w.PAIR_BIAS << 4)) & ~(2 * w.PAIR_BIAS - 1 << 4)


@inline
def pair(a: int, b: int) -> Box:
    return a + w.PAIR_BIAS << w.PAIR_FIRST | b + w.PAIR_BIAS << w.PAIR_SECOND | w.PAIR


@inline
def half(value: Box, index: int) -> Box:
    shift = w.PAIR_SECOND if index else w.PAIR_FIRST
    return (value >> shift & 2 * w.PAIR_BIAS - 1) - w.PAIR_BIAS << 4


@inline
def tuple_of_two(a: Box, b: Box) -> Box:
    if is_half(a) & is_half(b):
        return pair(a >> 4, b >> 4)
    return _two_on_heap(a, b)


def _two_on_heap(a: Box, b: Box) -> Box:
    result = new(w.TUPLE, 2)
    items[first(result)], items[first(result) + 1] = a, b
    return result


@inline
def seal(pointer: Box) -> Box:
    """Return a new string or tuple as an immediate word, if it can be one."""
    if length(pointer) + header(pointer) != w.TUPLE + w.STR:  # One letter, or two items.
        return pointer
    return _seal_short(pointer)


def _seal_short(pointer: Box) -> Box:
    count = length(pointer)
    if count == 1 and header(pointer) == w.STR:
        return item(pointer, 0)
    if count == 2 and header(pointer) == w.TUPLE:
        a, b = item(pointer, 0), item(pointer, 1)
        if is_half(a) and is_half(b):
            return pair(a >> 4, b >> 4)
    return pointer


@inline
def opened(value: Box) -> Box:
    """Return a pointer, from which a value's items can be read. It must not reach the rules."""
    return value if is_pointer(value) else _spread(value)


def _spread(value: Box) -> Box:
    if value & w.TAG == w.PAIR:
        return _two_on_heap(half(value, 0), half(value, 1))
    if value & w.TAG != w.CHARACTER:
        raise TypeError("a number or a constant such as None is used as a collection")
    result = new(w.STR, 1)
    items[first(result)] = value
    return result


@inline
def size(value: Box) -> int:
    if is_pointer(value) and kind(value) <= w.SUM:
        return length(value)
    return _other_size(value)


def _other_size(value: Box) -> int:
    if value & w.TAG == w.PAIR:
        return 2
    if value & w.TAG != w.CHARACTER:
        raise TypeError("len() is given something without a length")
    return 1


@inline
def truth(value: Box) -> bool:
    if not value & 1:
        return bool(value >> 4 != 0)
    if not is_pointer(value):
        return bool(value & (w.FALSY | w.TAG) != w.FALSY | w.SYMBOL)
    if kind(value) > w.BIG:
        return known_kind(value) != 0
    return length(value) != 0


@inline
def small(value: Box) -> int:
    if value & 1:
        raise TypeError("a small integer is needed")
    return int(value >> 4)


@inline
def require_writable(pointer: Box) -> None:
    if header(pointer) & w.READ_ONLY:
        raise NotImplementedError(
            "rules that change something made outside them do not compile; for a memo, use "
            "functools.cache"
        )


@inline
def make_read_only(pointer: Box) -> None:
    fields[(pointer >> 6) + w.HEADER] |= w.READ_ONLY


@recursive
def freeze(value: Box, depth: int = 0) -> Box:
    """Forbid changes to a result that Python would keep in a cache, and share."""
    if not is_pointer(value) or header(value) & w.READ_ONLY or kind(value) == w.STR:
        return value
    if kind(value) >= w.CLOSURE or depth > w.DEEPEST:
        raise NotImplementedError("caching a generator or a function does not compile")
    if kind(value) != w.TUPLE:
        make_read_only(value)
    for index in range(extent(value)):
        freeze(item(value, index), depth + 1)
        if kind(value) == w.DICT:
            freeze(item(value, fields[(value >> 6) + w.CAPACITY] + index), depth + 1)
    return value


@inline
def field(record: Box, index: int) -> Box:
    value = item(record, index)
    if value == w.ABSENT:
        raise AttributeError("an attribute is read before it is set")
    return value


@inline
def set_field(record: Box, index: int, value: Box) -> None:
    require_writable(record)
    items[first(record) + index] = value


def new_sum(parts: w.Items) -> Box:
    """Make a ``Sum``, in which the parts of any inner sum take its place."""
    count = 0
    for index in range(length(parts)):
        part = item(parts, index)
        count += length(part) if is_pointer(part) and kind(part) == w.SUM else 1
    result = new(w.SUM, count)
    place = first(result)
    for index in range(length(parts)):
        part = item(parts, index)
        if is_pointer(part) and kind(part) == w.SUM:
            fill(place, first(part), length(part))
            place += length(part)
        else:
            items[place], place = part, place + 1
    return result


def parts_of(value: Box) -> w.Tuple:
    if is_pointer(value) and kind(value) == w.SUM:
        result = new(w.TUPLE, length(value))
        fill(first(result), first(value), length(value))
        return seal(result)
    result = new(w.TUPLE, 1)
    items[first(result)] = value
    return result


def big_from_scratch(limbs: int) -> Box:
    """Box the wide integer that is in the scratch cells."""
    count = 2 * limbs
    while _scratch_digit(count - 1) == _scratch_digit(count - 2) >> 63:
        count -= 1
    result = new(w.BIG, count)
    for index in range(count):
        digit = _scratch_digit(count - 1 - index)
        items[first(result) + index] = (digit & 0xFFFFFFFF if index else digit) << 4
    return result


@inline
def _scratch_digit(index: int) -> int:
    return int(state[w.SCRATCH + (index >> 1)] << (0 if index & 1 else 32) >> 32)


def big_to_scratch(value: Box, limbs: int) -> None:
    if kind_of(value) != w.BIG:
        raise TypeError("an integer is needed")
    count = length(value)
    if count > 2 * limbs:
        raise OverflowError("an integer is too wide")
    for index in range(2 * limbs):
        digit = item(value, count - 1 - index) >> 4 if below(index, count) else item(value, 0) >> 63
        cell = w.SCRATCH + (index >> 1)
        state[cell] = state[cell] | digit << 32 if index & 1 else digit & 0xFFFFFFFF
