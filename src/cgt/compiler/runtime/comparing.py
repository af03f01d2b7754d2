"""Equality, order and hashing, and the look-up in a set or a dict that they depend on.

A set or a dict keeps its keys in the order in which they came, and four masks of 64 bits. The
commonest keys each have a bit of their own there: the integers from 0 to 63, the squares of an 8 by
8 board, and letters. The fourth mask is a Bloom filter for all the rest. To find where a key is, a
small table is scanned, and a large one that is searched often gets a hash table.

The low byte of a hash is the number of the key's bit.
"""

from __future__ import annotations

from cgt.compiler.runtime import objects as o
from cgt.compiler.runtime import words as w
from cgt.compiler.runtime.words import Box, fields, inline, items, recursive

_LONGEST_SCAN = 16
_SCANS_BEFORE_INDEX = 3
_SHARED_BITS = 192
_CORNER = w.PAIR_BIAS << w.PAIR_FIRST | w.PAIR_BIAS << w.PAIR_SECOND | w.PAIR
_ON_BOARD = 7 << w.PAIR_FIRST | 7 << w.PAIR_SECOND


@inline
def equal(a: Box, b: Box, depth: int = 0) -> bool:
    if o.is_pointer(a) | o.is_pointer(b):
        return _equal_pointers(a, b, depth)
    return not (a ^ b) & ~w.FLAVOUR


def _equal_pointers(a: Box, b: Box, depth: int) -> bool:
    """Settle the usual case, of two strings or flat tuples, before the general one."""
    if o.is_pointer(a) & o.is_pointer(b) and o.header(a) == o.header(b) <= w.LIST:
        if o.length(a) != o.length(b):
            return False
        for index in range(o.length(a)):
            x, y = o.item(a, index), o.item(b, index)
            if o.is_pointer(x) | o.is_pointer(y):
                return _equal_objects(a, b, depth)
            if (x ^ y) & ~w.FLAVOUR:
                return False
        return True
    return _equal_objects(a, b, depth)


@inline
def _require_transparent(value: Box, depth: int) -> None:
    if o.is_pointer(value) and o.header(value) & w.OPAQUE:
        raise NotImplementedError("comparing or hashing this object does not compile")
    if depth > w.DEEPEST:
        raise RecursionError("values are nested too deeply")


@recursive
def _equal_objects(a: Box, b: Box, depth: int) -> bool:
    _require_transparent(a, depth)
    _require_transparent(b, depth)
    kind, other = o.kind_of(a), o.kind_of(b)
    if w.FROZENSET <= kind <= w.SET and w.FROZENSET <= other <= w.SET:
        return o.length(a) == o.length(b) and is_subset(a, b)
    if a == b or kind != other:
        return bool(a == b)
    a, b = o.opened(a), o.opened(b)
    if kind == w.DICT:
        return _equal_dicts(a, b, depth)
    if kind == w.SUM:
        raise NotImplementedError("comparing sums does not compile")
    if kind == w.CLOSURE:  # One function may have been boxed twice.
        raise NotImplementedError("comparing functions that the rules make does not compile")
    if kind > w.RECORD or o.header(a) & w.BY_IDENTITY or o.length(a) != o.length(b):
        return False
    if kind == w.RECORD and o.class_of(a) != o.class_of(b):
        return False
    for index in range(o.length(a)):
        if not equal(o.item(a, index), o.item(b, index), depth + 1):
            return False
    return True


def _equal_dicts(a: Box, b: Box, depth: int) -> bool:
    if o.header(a) & o.header(b) & w.COUNTER:  # A missing count equals 0.
        return _agrees(a, b, 0, depth) and _agrees(b, a, 0, depth)
    return o.length(a) == o.length(b) and _agrees(a, b, w.ABSENT, depth)


def _agrees(a: Box, b: Box, default: Box, depth: int) -> bool:
    for index in range(o.length(a)):
        place = find(b, o.item(a, index))
        if not equal(value_at(a, index), default if place < 0 else value_at(b, place), depth + 1):
            return False
    return True


def is_subset(a: Box, b: Box) -> bool:
    for index in range(o.length(a)):
        if not has(b, o.item(a, index)):
            return False
    return True


def identical(a: Box, b: Box) -> bool:
    """Translate ``is``, wherever its answer does not depend on how Python shares objects."""
    kind = o.kind_of(a)
    if kind != o.kind_of(b):
        return False
    if kind == w.NUMBER and not (a ^ b) >> 4 and max(o.class_of(a), o.class_of(b)) == w.BLURRED:
        raise NotImplementedError("'is' is used on a number whose type differs between positions")
    if kind == w.NAMED or (kind <= w.STR and o.class_of(a) != o.class_of(b)):
        return bool(a == b)
    if kind == w.NUMBER and (a != b or a & w.FLAVOUR or -5 <= a >> 4 <= 256):
        return bool(a == b)
    if kind == w.STR and (o.class_of(a) or (a == b and a >> 6 < 256 and not o.is_pointer(a))):
        return bool(a == b)
    if kind == w.LIST or kind == w.DEQUE or w.SET <= kind <= w.DICT:
        return bool(a == b)
    if kind == w.RECORD and o.header(a) & (w.BY_IDENTITY | w.UNHASHABLE):
        return bool(a == b)
    if equal(a, b):
        raise NotImplementedError("'is' on two equal values does not compile; use ==")
    return False


@inline
def less(a: Box, b: Box) -> bool:
    if not (a | b) & 1:
        return bool(a | w.FLAVOUR < b & ~w.FLAVOUR)
    if a & b & w.TAG == w.PAIR:
        return bool(a < b)
    return order(a, b) < 0


@recursive
def order(a: Box, b: Box, depth: int = 0) -> int:
    """Return a number with the sign of ``a - b``, for the types whose order is total."""
    if _infinity(a) or _infinity(b):
        return _order_infinite(a, b)
    kind, other = o.kind_of(a), o.kind_of(b)
    if (kind == w.NUMBER or kind == w.BIG) and (other == w.NUMBER or other == w.BIG):
        if kind == w.NUMBER and other == w.NUMBER:
            return int((a >> 4) - (b >> 4))
        if _magnitude(a) != _magnitude(b):
            return _magnitude(a) - _magnitude(b)
    elif kind == w.RECORD and other == w.RECORD:
        if not o.header(a) & w.ORDERED or o.class_of(a) != o.class_of(b):
            raise NotImplementedError("ordering these objects does not compile")
    elif kind != other or kind > w.LIST:
        raise TypeError("values that have no total order are compared")
    if a & w.TAG == w.CHARACTER and b & w.TAG == w.CHARACTER:
        return int(a - b)
    a, b = o.opened(a), o.opened(b)
    for index in range(min(o.length(a), o.length(b))):
        if not equal(o.item(a, index), o.item(b, index), depth + 1):
            return order(o.item(a, index), o.item(b, index), depth + 1)
    return o.length(a) - o.length(b)


@inline
def _infinity(value: Box) -> int:
    return int(value == w.INFINITY) - int(value == w.MINUS_INFINITY)


def _order_infinite(a: Box, b: Box) -> int:
    if not (_infinity(a) or o.plain_kind(a) == w.NUMBER) or not (
        _infinity(b) or o.plain_kind(b) == w.NUMBER
    ):
        raise TypeError("infinity is compared with something that is not a number")
    return _infinity(a) - _infinity(b)


@inline
def _magnitude(number: Box) -> int:
    """Return the digits of a big integer, with its sign; or 0 for a small one."""
    if not number & 1:
        return 0
    return -o.length(number) if o.item(number, 0) < 0 else o.length(number)


@inline
def precedes(a: Box, b: Box, or_equal: int) -> bool:
    """Translate ``a < b``, or ``a <= b``."""
    if not (a | b) & 1:
        return bool(a >> 4 < (b >> 4) + or_equal)
    return _precedes(a, b, or_equal)


def _precedes(a: Box, b: Box, or_equal: int) -> bool:
    if o.is_pointer(a) & o.is_pointer(b) and o.header(a) == o.header(b) == w.STR:
        return _order_of_texts(a, b) < or_equal
    if w.FROZENSET <= o.kind_of(a) <= w.SET and w.FROZENSET <= o.kind_of(b) <= w.SET:
        return o.length(a) < o.length(b) + or_equal and is_subset(a, b)
    return order(a, b) < or_equal


@inline
def _order_of_texts(a: Box, b: Box) -> int:
    for index in range(min(o.length(a), o.length(b))):
        if o.item(a, index) != o.item(b, index):
            return int(o.item(a, index) - o.item(b, index))
    return o.length(a) - o.length(b)


@inline
def mix(word: int) -> int:
    """Return 32 well-mixed bits."""
    return w.shift_down(word * w.GOLDEN, 32)


@inline
def _hash_word(word: int) -> int:
    if word & ~_ON_BOARD == _CORNER:
        return 64 | word >> w.PAIR_FIRST - 3 & 56 | word >> w.PAIR_SECOND & 7
    if not word & ~(63 << 4 | w.FLAVOUR):
        return word >> 4
    if word & ~(63 << 6) == 64 << 6 | w.CHARACTER:
        return 64 + (word >> 6)
    return mix(word & ~w.FLAVOUR) | _SHARED_BITS


@inline
def hash_of(value: Box, depth: int = 0) -> int:
    return _hash_object(value, depth) if o.is_pointer(value) else _hash_word(value)


@recursive
def _hash_object(value: Box, depth: int) -> int:
    _require_transparent(value, depth)
    kind, count = o.kind(value), o.length(value)
    if kind == w.CLOSURE:
        raise NotImplementedError("hashing a function that the rules make does not compile")
    if kind > w.RECORD or o.header(value) & w.BY_IDENTITY:
        return mix(value) | _SHARED_BITS
    if kind == w.LIST or kind == w.DEQUE or w.SET <= kind <= w.SUM:
        raise TypeError("a list, a set or a dict is used as a key")
    if o.header(value) & w.UNHASHABLE:
        raise TypeError("an unhashable object is used as a key")
    # A named tuple or an enum member may equal an immediate word, and then needs its hash.
    if kind == w.STR and count == 1:
        return _hash_word(o.item(value, 0))
    if kind == w.TUPLE and count == 2:
        a, b = o.item(value, 0) & ~w.FLAVOUR, o.item(value, 1) & ~w.FLAVOUR
        if o.is_half(a) and o.is_half(b):
            return _hash_word(o.pair(a >> 4, b >> 4))
    code = count
    for index in range(count):
        own = hash_of(o.item(value, index), depth + 1)
        code = code + mix(own) if kind == w.FROZENSET else code * 1000003 + own
    return mix(code) | _SHARED_BITS


@inline
def value_at(table: Box, place: int) -> Box:
    """Return a dict's value. The values lie after the room for the keys."""
    return o.item(table, fields[(table >> 6) + w.CAPACITY] + place)


@inline
def is_marked(table: Box, code: int) -> bool:
    return bool(fields[(table >> 6) + w.MASKS + (code >> 6 & 3)] >> (code & 63) & 1)


@inline
def mark(table: Box, code: int) -> None:
    fields[(table >> 6) + w.MASKS + (code >> 6 & 3)] |= 1 << (code & 63)


@inline
def unmark(table: Box, code: int) -> None:
    if code < _SHARED_BITS:
        fields[(table >> 6) + w.MASKS + (code >> 6)] &= ~(1 << (code & 63))


@inline
def holds(table: Box, key: Box, code: int) -> bool:
    return is_marked(table, code) and (code < _SHARED_BITS or search(table, key, code) >= 0)


@inline
def has(table: Box, key: Box) -> bool:
    return holds(table, key, hash_of(key))


@inline
def find(table: Box, key: Box) -> int:
    """Return the place of a key in a set or a dict, or -1."""
    code = hash_of(key)
    return search(table, key, code) if is_marked(table, code) else -1


@recursive
def search(table: Box, key: Box, code: int) -> int:
    at, start = table >> 6, o.first(table)
    if o.length(table) > _LONGEST_SCAN and not fields[at + w.INDEX]:
        fields[at + w.SCANS] += 1
        if fields[at + w.SCANS] > _SCANS_BEFORE_INDEX:
            build_index(table)
    index = fields[at + w.INDEX]
    if not index:
        for place in range(o.length(table)):
            if items[start + place] == key:
                return place
        for place in range(o.length(table)):
            if equal(items[start + place], key):
                return place
        return -1
    mask, code = fields[at + w.INDEX_MASK], mix(code)
    while items[index + (code & mask)]:
        place = int(items[index + (code & mask)]) - 1
        if items[start + place] == key or equal(items[start + place], key):
            return place
        code += 1
    return -1


def build_index(table: Box) -> None:
    room = 16
    while room < 4 * o.length(table):
        room *= 2
    index, at = o.allocate(room), table >> 6
    for slot in range(room):
        items[index + slot] = 0
    fields[at + w.INDEX], fields[at + w.INDEX_MASK] = index, room - 1
    for place in range(o.length(table)):
        enter(table, place, hash_of(o.item(table, place)))


@inline
def enter(table: Box, place: int, code: int) -> None:
    index, mask = fields[(table >> 6) + w.INDEX], fields[(table >> 6) + w.INDEX_MASK]
    code = mix(code)
    while items[index + (code & mask)]:
        code += 1
    items[index + (code & mask)] = place + 1
