"""Sets and dicts, and what is done about the order of a set.

Python's order for a set depends on its history, and for strings on the process. Machine code cannot
match it, except for a constant. So where the order may matter, it asks for *trials*: the position
is expanded again with its sets in other orders, and it is a trap unless all the trials agree.
"""

from __future__ import annotations

from cgt.compiler.runtime import comparing as c
from cgt.compiler.runtime import objects as o
from cgt.compiler.runtime import words as w
from cgt.compiler.runtime.words import Box, Members, fields, inline, items, mutates, state

NO_DOUBT, LOOP, CHOICE = 0, 2, 4
"""How many orders to try: none, for a loop that may not care, and for taking an item or a list."""
_THOROUGH = 16384
"""Doubts are settled by trying every rotation, both ways round, until so many trials are spent."""
_SMALLEST_INDEXED = 4


@inline
def new_table(head: int, room: int) -> Box:
    at = o.allocate(w.TABLE_FIELDS + (2 * room if head & w.KIND == w.DICT else room))
    fields[at + w.HEADER], fields[at + w.LENGTH] = head, 0
    fields[at + w.ITEMS], fields[at + w.CAPACITY] = at + w.TABLE_FIELDS, room
    for offset in range(w.MASKS, w.FACTORY):
        fields[at + offset] = 0
    fields[at + w.FACTORY] = w.NONE
    return w.pointer_to(at)


@inline
def new_set() -> w.Set:
    return new_table(w.SET, 16)


def new_dict(flags: int = 0) -> w.Dict:
    return new_table(w.DICT | flags, 8)


def new_defaultdict(factory: Box) -> w.Dict:
    table = new_dict(w.DEFAULTING)
    fields[(table >> 6) + w.FACTORY] = factory
    return table


def prepare_constants() -> None:
    """Hash the keys of the constant tables, once for each heap."""
    tables = state[w.TABLES]
    for number in range(o.length(tables)):
        table = o.item(tables, number)
        for place in range(o.length(table)):
            c.mark(table, c.hash_of(o.item(table, place)))
        if o.length(table) > _SMALLEST_INDEXED:
            c.build_index(table)


@inline
def add_new(table: Box, key: Box, code: int) -> int:
    """Add a key that is known to be missing, and return its place."""
    at, place = table >> 6, o.length(table)
    if place == fields[at + w.CAPACITY]:
        _grow(table)
    items[o.first(table) + place] = key
    o.set_length(table, place + 1)
    c.mark(table, code)
    if fields[at + w.INDEX]:
        _index(table, place, code)
    return place


def _index(table: Box, place: int, code: int) -> None:
    if 2 * place > fields[(table >> 6) + w.INDEX_MASK]:
        c.build_index(table)
    else:
        c.enter(table, place, code)


def _grow(table: Box) -> None:
    count, old = o.length(table), o.first(table)
    room = 2 * count + 8
    start = o.allocate(2 * room)
    o.fill(start, old, count)
    if o.kind(table) == w.DICT:
        o.fill(start + room, old + count, count)
    fields[(table >> 6) + w.ITEMS], fields[(table >> 6) + w.CAPACITY] = start, room


@inline
def insert(table: Box, key: Box) -> int:
    """Return the place of a key, which is added if it is missing."""
    code = c.hash_of(key)
    place = c.search(table, key, code) if c.is_marked(table, code) else -1
    return add_new(table, key, code) if place < 0 else place


@inline
def include(table: Box, member: Box) -> None:
    """Add to a set, which need not know the member's place."""
    code = c.hash_of(member)
    if not c.holds(table, member, code):
        add_new(table, member, code)


@inline
def set_value(table: Box, place: int, value: Box) -> None:
    items[o.first(table) + fields[(table >> 6) + w.CAPACITY] + place] = value


def delete(table: Box, place: int) -> None:
    start, last = o.first(table), o.length(table) - 1
    c.unmark(table, c.hash_of(items[start + place]))
    if o.kind(table) == w.DICT:
        for later in range(place, last):
            items[start + later] = items[start + later + 1]
            set_value(table, later, c.value_at(table, later + 1))
    else:
        items[start + place] = items[start + last]
    o.set_length(table, last)
    o.count_change(table)
    fields[(table >> 6) + w.INDEX], fields[(table >> 6) + w.SCANS] = 0, 0


def copy(table: Box, head: int, extra: int) -> Box:
    """Copy a set, or a dict or only its keys, with room for so many more."""
    count = o.length(table)
    result = new_table(head, count + extra)
    o.fill(o.first(result), o.first(table), count)
    if head & w.KIND == w.DICT:
        for place in range(count):
            set_value(result, place, c.value_at(table, place))
        fields[(result >> 6) + w.FACTORY] = fields[(table >> 6) + w.FACTORY]
    o.set_length(result, count)
    for offset in range(w.MASKS, w.INDEX):
        fields[(result >> 6) + offset] = fields[(table >> 6) + offset]
    return result


@inline
def in_order(value: Box, doubt: int) -> Box:
    """Return a pointer to a collection's items, in the order in which to go through them."""
    if o.is_pointer(value) and o.kind(value) <= (w.DEQUE if doubt else w.DICT):
        return value
    return _in_order(value, doubt)


def _in_order(value: Box, doubt: int) -> Box:
    value = o.opened(value)
    if o.kind(value) > w.DICT:
        raise TypeError("something that is not a collection is gone through")
    count, trial = o.length(value), state[w.TRIAL]
    is_set = w.FROZENSET <= o.kind(value) <= w.SET
    if not (doubt and is_set) or count < 2 or o.header(value) & w.KNOWN_ORDER:
        return value
    every = 2 if count == 2 else 2 * count
    wanted = every if state[w.TRIED] < _THOROUGH else min(every, doubt)
    state[w.TRIED] += max(0, wanted - state[w.TRIALS])
    state[w.TRIALS] = max(state[w.TRIALS], wanted)
    if not trial:
        return value
    result = o.new(w.TUPLE, count)
    for index in range(count):
        place = (index + (trial >> 1)) % count
        items[o.first(result) + index] = o.item(value, count - 1 - place if trial & 1 else place)
    return result


# Sets.


@inline
def is_set(value: Box) -> bool:
    return o.is_pointer(value) and w.FROZENSET <= o.kind(value) <= w.SET


@inline
def _require_set(value: Box) -> None:
    if not is_set(value):
        raise AttributeError("a method of sets is used on something else")


@inline
def _require_mutable_set(value: Box) -> None:
    if not o.is_pointer(value) or o.kind(value) != w.SET:
        raise AttributeError("something that is not a set is changed as if it were")
    o.require_writable(value)


def set_of(members: Members, kind: int) -> w.Set:
    if w.FROZENSET <= o.kind(members) <= w.DICT:
        return copy(members, kind, 8 if kind == w.SET else 0)
    result = new_table(kind, o.length(members) + (8 if kind == w.SET else 0))
    for index in range(o.length(members)):
        include(result, o.item(members, index))
    return result


def frozen(fresh: Box) -> w.Set:
    """Turn a set that nothing else refers to into a frozenset."""
    fields[(fresh >> 6) + w.HEADER] = w.FROZENSET
    return fresh


@mutates
def add(table: Box, member: Box) -> None:
    if not o.is_pointer(table) or o.header(table) != w.SET:
        _require_mutable_set(table)
    include(table, member)


@mutates
def discard(table: Box, member: Box) -> None:
    _require_mutable_set(table)
    place = c.find(table, member)
    if place >= 0:
        delete(table, place)


def union(table: Box, members: Members) -> w.Set:
    _require_set(table)
    result = copy(table, o.kind(table), o.length(members))
    for index in range(o.length(members)):
        include(result, o.item(members, index))
    return result


def _filtered(table: Box, members: Box, is_wanted: int) -> w.Set:
    _require_set(table)
    other = members if is_set(members) else set_of(members, w.FROZENSET)
    if not is_wanted and o.length(other) == 1:
        result = copy(table, o.kind(table), 0)
        place = c.find(result, o.item(other, 0))
        if place >= 0:
            delete(result, place)
        return result
    result = new_table(o.kind(table), o.length(table))
    for index in range(o.length(table)):
        member = o.item(table, index)
        code = c.hash_of(member)
        if c.holds(other, member, code) == is_wanted:
            add_new(result, member, code)
    return result


def intersection(table: Box, members: Members) -> w.Set:
    """Return the common members. Of two equal ones, Python keeps that of the smaller set."""
    _require_set(table)
    if is_set(members) and o.length(members) > o.length(table):
        return _filtered(table, members, 1)
    result = new_table(o.kind(table), o.length(members))
    for index in range(o.length(members)):
        if c.has(table, o.item(members, index)):
            include(result, o.item(members, index))
    return result


def difference(table: Box, members: Members) -> w.Set:
    return _filtered(table, members, 0)


def symmetric_difference(table: Box, members: Members) -> w.Set:
    other = set_of(members, w.FROZENSET)
    return union(difference(table, other), difference(other, table))


def issubset(table: Box, members: Members) -> bool:
    _require_set(table)
    return c.is_subset(table, members if is_set(members) else set_of(members, w.FROZENSET))


def issuperset(table: Box, members: Members) -> bool:
    _require_set(table)
    return c.is_subset(members, table)


def isdisjoint(table: Box, members: Members) -> bool:
    _require_set(table)
    for index in range(o.length(members)):
        if c.has(table, o.item(members, index)):
            return False
    return True


@mutates
def add_all(table: Box, members: Members) -> None:
    _require_mutable_set(table)
    for index in range(o.length(members)):
        include(table, o.item(members, index))


@mutates
def become(table: Box, fresh: Box) -> None:
    """Give a set or a dict the contents of one that nothing else refers to."""
    if not o.is_pointer(table) or o.kind(table) != o.kind(fresh) or o.kind(table) == w.FROZENSET:
        raise AttributeError("something that cannot be changed is updated")
    o.require_writable(table)
    o.count_change(table)
    for offset in range(w.LENGTH, w.FACTORY):
        fields[(table >> 6) + offset] = fields[(fresh >> 6) + offset]


# Dicts.


@inline
def require_dict(value: Box) -> None:
    if not o.is_pointer(value) or o.kind(value) != w.DICT:
        raise AttributeError("a method of dicts is used on something else")


def get(table: Box, key: Box, default: Box = w.NONE) -> Box:
    require_dict(table)
    place = c.find(table, key)
    return default if place < 0 else c.value_at(table, place)


@mutates
def put(table: Box, key: Box, value: Box) -> None:
    require_dict(table)
    o.require_writable(table)
    set_value(table, insert(table, key), value)


@mutates
def setdefault(table: Box, key: Box, default: Box = w.NONE) -> Box:
    found = get(table, key, w.ABSENT)
    if found != w.ABSENT:
        return found
    put(table, key, default)
    return default


@mutates
def put_all(table: Box, other: Box) -> None:
    require_dict(other)
    for place in range(o.length(other)):
        put(table, o.item(other, place), c.value_at(other, place))


@mutates
def tally(counter: Box, key: Box, change: int) -> None:
    o.require_writable(counter)
    count = o.length(counter)
    place = insert(counter, key)
    total = change + (o.small(c.value_at(counter, place)) if place < count else 0)
    if not w.SMALLEST <= total <= w.LARGEST:
        raise NotImplementedError("a count is too large")
    set_value(counter, place, total << 4)


def factory_of(table: Box) -> Box:
    return fields[(table >> 6) + w.FACTORY]


@inline
def key_at(table: Box, place: int) -> Box:
    return o.item(table, place)


@mutates
def popitem(table: Box) -> w.Tuple:
    require_dict(table)
    last = o.length(table) - 1
    o.require_writable(table)
    if last < 0:
        raise KeyError("popitem() is given an empty dict")
    entry = o.tuple_of_two(o.item(table, last), c.value_at(table, last))
    delete(table, last)
    return entry
