"""Strings, sets and trees as the bits of a key. ``cgt.compiler.codec`` has their Python twins.

An *alphabet* lists the values that have been seen in some place of a position. It is data and not
code, so a new letter needs no compiling. The lanes are read and written in the heap.
"""

from __future__ import annotations

from cgt.compiler.runtime import comparing as c
from cgt.compiler.runtime import objects as o
from cgt.compiler.runtime import sequences as s
from cgt.compiler.runtime import tables as t
from cgt.compiler.runtime import words as w
from cgt.compiler.runtime.words import Box, Misfit, fields, inline, items, recursive, state

LETTERS, LOOKUP, IS_BLURRED, BITS, CACHE, MULTIPLIER, SHIFT, ALPHABET_FIELDS = range(8)
"""An alphabet's fields. The cache maps a word to its letter's number, in one probe."""
LANE_BITS = 63
NUMBER_MARKER = w.MARKER | w.NUMBER << w.MARKER_HEADER | w.SYMBOL
_LONGEST = (1 << w.MARKER_HEADER - w.MARKER_LENGTH) - 1


@inline
def alphabet_at(number: int) -> int:
    return int(state[w.ALPHABETS] + number * ALPHABET_FIELDS)


@inline
def letter_at(alphabet: int, number: int) -> Box:
    return items[items[alphabet + LETTERS] + number]


@inline
def number_of(alphabet: int, letter: Box) -> int:
    multiplier, down = items[alphabet + MULTIPLIER], items[alphabet + SHIFT]
    return _probe(alphabet, letter, items[alphabet + CACHE], multiplier, down)


@inline
def _probe(alphabet: int, letter: Box, cache: int, multiplier: int, down: int) -> int:
    """Return a letter's number, given the alphabet's fields, which a loop reads only once."""
    entry = cache + 2 * w.shift_down(letter * multiplier, down)
    return int(items[entry + 1]) if items[entry] == letter else _look_up(alphabet, letter)


def _look_up(alphabet: int, letter: Box) -> int:
    number = c.find(items[alphabet + LOOKUP], letter)
    if number < 0:
        raise Misfit("a position has a value that is not in its alphabet")
    if not items[alphabet + IS_BLURRED] and not _has_same_types(
        letter_at(alphabet, number), letter
    ):
        raise Misfit("a position has a known value in a new type")
    return number


@recursive
def _has_same_types(a: Box, b: Box) -> bool:
    """Tell whether two equal values are also alike in every type."""
    if a == b or not (o.is_pointer(a) and o.is_pointer(b)):
        return bool(a == b)
    if (o.header(a) ^ o.header(b)) & ~w.TRANSIENT_FLAGS:
        return False
    for index in range(o.length(a)):
        place = c.find(b, o.item(a, index)) if o.kind(a) == w.FROZENSET else index
        if not _has_same_types(o.item(a, index), o.item(b, place)):
            return False
    return True


def require_shape(value: Box, head: int, count: int, is_blurred: bool) -> Box:
    """Return a pointer to the items of a tuple or a record, if it is what the codec expects."""
    if o.kind_of(value) == head & w.KIND:
        value = o.opened(value)
        is_alike = is_blurred or o.header(value) & ~w.TRANSIENT_FLAGS == head
        if is_alike and (count < 0 or o.length(value) == count):
            return value
    raise Misfit("a position has a new shape")


def write_row(value: Box, kind: int, alphabet: int, lanes: int, count: int) -> None:
    """Write each item's number plus one, so that zeros mark the end."""
    if not o.is_pointer(value) or o.header(value) != kind:
        value = require_shape(value, kind, -1, False)
    bits, place, end = items[alphabet + BITS], o.first(value), o.first(value) + o.length(value)
    multiplier, down, cache = (
        items[alphabet + MULTIPLIER],
        items[alphabet + SHIFT],
        items[alphabet + CACHE],
    )
    for lane in range(lanes, lanes + count):
        word, shift = 0, 0
        while place < end and shift + bits <= LANE_BITS:
            number = _probe(alphabet, items[place], cache, multiplier, down)
            word, shift, place = word | number + 1 << shift, shift + bits, place + 1
        items[lane] = word
    if place < end:
        raise Misfit("a position has grown longer")


def row_in_one_lane(value: Box, kind: int, alphabet: int) -> int:
    """Return what :func:`write_row` writes, if it has one lane."""
    if not o.is_pointer(value) or o.header(value) != kind:
        if value & w.TAG == w.CHARACTER and kind == w.STR:
            return number_of(alphabet, value) + 1
        value = require_shape(value, kind, -1, False)
    bits, start, word = items[alphabet + BITS], o.first(value), 0
    if o.length(value) * bits > LANE_BITS:
        raise Misfit("a position has grown longer")
    multiplier, down = items[alphabet + MULTIPLIER], items[alphabet + SHIFT]
    cache = items[alphabet + CACHE]
    for place in range(start + o.length(value) - 1, start - 1, -1):
        word = (word << bits) + _probe(alphabet, items[place], cache, multiplier, down) + 1
    return word


def read_row(kind: int, alphabet: int, lanes: int, count: int) -> Box:
    bits, letters = items[alphabet + BITS], items[alphabet + LETTERS] - 1
    result = o.new(kind, count * LANE_BITS)
    place, mask = o.first(result), (1 << bits) - 1
    for lane in range(lanes, lanes + count):
        word = items[lane]
        while word:
            items[place], place, word = items[letters + (word & mask)], place + 1, word >> bits
    o.set_length(result, place - o.first(result))
    state[w.TOP] = place
    return o.seal(result)


def write_subset(value: Box, alphabet: int, lanes: int, count: int) -> None:
    if o.kind_of(value) != w.FROZENSET:
        raise Misfit("a position has a new shape")
    if t.factory_of(value) != w.NONE:
        kept = t.factory_of(value) >> 6
        if items[kept] == value and items[kept + 1] == alphabet:
            items[lanes] = items[kept + 2]
            return
    for lane in range(lanes + 1, lanes + count):
        items[lane] = 0
    word = 0
    for index in range(o.length(value)):
        number = number_of(alphabet, o.item(value, index))
        if number < LANE_BITS:
            word |= 1 << number
        else:
            items[lanes + number // LANE_BITS] |= 1 << number % LANE_BITS
    items[lanes] = word


def read_subset(alphabet: int, lanes: int, count: int) -> Box:
    result, size = t.new_table(w.FROZENSET, count * LANE_BITS), 0
    for lane in range(count):
        word = items[lanes + lane]
        while word:
            member = letter_at(alphabet, lane * LANE_BITS + w.lowest_bit(word))
            items[o.first(result) + size] = member
            c.mark(result, c.hash_of(member))
            size, word = size + 1, word & word - 1
    o.set_length(result, size)
    if count == 1:  # A move often leaves a set as it is. It has no factory, so keep its key there.
        fields[(result >> 6) + w.FACTORY] = state[w.TOP] << 6
        kept = o.allocate(3)
        items[kept], items[kept + 1], items[kept + 2] = result, alphabet, items[lanes]
    return result


def write_tree(value: Box, alphabet: int, lanes: int, count: int) -> None:
    digits, bits, index = s.new_list(), items[alphabet + BITS], 0
    _flatten(value, alphabet, digits, 0)
    for lane in range(lanes, lanes + count):
        word, shift = 0, 0
        while index < o.length(digits) and shift + bits <= LANE_BITS:
            word, shift, index = word | o.item(digits, index) >> 4 << shift, shift + bits, index + 1
        items[lane] = word
    if index < o.length(digits):
        raise Misfit("a position has grown larger")


@recursive
def _flatten(value: Box, alphabet: int, digits: Box, depth: int) -> None:
    """List a value's letters: an atom's own, or a marker and then those of what is inside."""
    if depth > w.DEEPEST:
        raise RecursionError("a position is nested too deeply")
    if not value & 15:
        s.push(digits, number_of(alphabet, NUMBER_MARKER) << 4)
        _flatten_number(value >> 4, items[alphabet + BITS] - 1, digits)
        return
    if _is_atom(value):
        s.push(digits, number_of(alphabet, value) << 4)
        return
    value = o.opened(value)
    head, count = o.header(value) & ~w.TRANSIENT_FLAGS, min(o.length(value), _LONGEST)
    marker = w.MARKER | head << w.MARKER_HEADER | count << w.MARKER_LENGTH | w.SYMBOL
    s.push(digits, number_of(alphabet, marker) << 4)
    if head == w.FROZENSET:
        _flatten_members(value, alphabet, digits, depth)
        return
    for index in range(count):
        _flatten(o.item(value, index), alphabet, digits, depth + 1)


@inline
def _is_atom(value: Box) -> bool:
    if not o.is_pointer(value):
        return bool(value & w.TAG != w.PAIR)
    return o.header(value) & w.BY_IDENTITY != 0 or (
        o.kind(value) == w.STR and o.class_of(value) > 0
    )


def _flatten_number(number: int, bits: int, digits: Box) -> None:
    """Write so many bits to a digit, below a bit that says whether more follow."""
    rest = number << 1 ^ number >> 63
    while rest >> bits:
        s.push(digits, (rest & (1 << bits) - 1 | 1 << bits) << 4)
        rest >>= bits
    s.push(digits, rest << 4)


def _flatten_members(value: Box, alphabet: int, digits: Box, depth: int) -> None:
    members = s.new_list()
    for index in range(o.length(value)):
        own = s.new_list()
        _flatten(o.item(value, index), alphabet, own, depth + 1)
        s.push(members, own)
    s.sort_by(members, members, False)
    for index in range(o.length(members)):
        s.extend(digits, o.item(members, index))


def read_tree(alphabet: int, lanes: int) -> Box:
    cursor = o.allocate(2)
    items[cursor], items[cursor + 1] = lanes, 0
    return _rebuild(alphabet, cursor)


@inline
def _next_digit(cursor: int, bits: int) -> int:
    lane, shift = items[cursor], items[cursor + 1]
    if shift + bits > LANE_BITS:
        lane, shift = lane + 1, 0
    items[cursor], items[cursor + 1] = lane, shift + bits
    return int(items[lane] >> shift & (1 << bits) - 1)


@recursive
def _rebuild(alphabet: int, cursor: int) -> Box:
    bits = items[alphabet + BITS]
    letter = letter_at(alphabet, _next_digit(cursor, bits))
    if letter & (w.MARKER | w.TAG) != w.MARKER | w.SYMBOL:
        return letter
    if letter == NUMBER_MARKER:
        rest, shift, digit = 0, 0, 1 << bits - 1
        while digit >> bits - 1:
            digit = _next_digit(cursor, bits)
            rest, shift = rest | (digit & (1 << bits - 1) - 1) << shift, shift + bits - 1
        return (rest >> 1 ^ -(rest & 1)) << 4
    head, count = (letter ^ w.MARKER) >> w.MARKER_HEADER, letter >> w.MARKER_LENGTH & _LONGEST
    result = o.new(head, count)
    for index in range(count):
        items[o.first(result) + index] = _rebuild(alphabet, cursor)
    return t.set_of(s.retag(result, w.LIST), head) if head == w.FROZENSET else o.seal(result)
