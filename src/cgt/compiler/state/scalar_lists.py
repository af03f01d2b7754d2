"""Lists whose items are kept in registers.

A short list is first taken to be used only at indices that are known while compiling. Its items are
then a hidden variable, and nothing is made on the heap. It is still a boxed value, but its word is
a *phantom*, a register that is never defined. Code that knows nothing of all this can do nothing
with the list but write an instruction that names the word. That withdraws the guess.
"""

from __future__ import annotations

from collections.abc import Sequence

from cgt.compiler.ir.module import PHANTOM
from cgt.compiler.runtime import tables
from cgt.compiler.state import list_guesses
from cgt.compiler.state import types as t
from cgt.compiler.state.assumptions import FRUGAL, ON_HEAP
from cgt.compiler.state.boxing import as_object, box, object_type
from cgt.compiler.state.context import Context, Unit
from cgt.compiler.state.values import Int, Object, Tuple, Value

LONGEST = 42
_COPIES_PER_UNROLLING = 8
_FREE_UNROLLING = 16
_LINES_PER_COPY = 4


def most_copies(cx: Context) -> int:
    """Return how many copies may be made of the code for one item, to keep items in registers."""
    is_free = cx.unit.unrolling > _FREE_UNROLLING and not cx.assumptions.knows(FRUGAL, None)
    return _COPIES_PER_UNROLLING * cx.unit.unrolling * is_free


def note_copies(cx: Context, count: int) -> None:
    """Account for copies beyond the usual. They mostly move words, which is quick to compile."""
    if most_copies(cx):
        cx.unit.is_lavish = True
        cx.ir.spend(-_LINES_PER_COPY * count)


def is_allowed(cx: Context, length: int) -> bool:
    """Tell whether a list that is made here may be kept in registers."""
    is_known_to_fail = cx.assumptions.knows(ON_HEAP, origin := list_guesses.origin(cx, length))
    return 0 < length <= LONGEST and not is_known_to_fail and list_guesses.keeps_length(cx, origin)


def new(cx: Context, items: Sequence[Value]) -> Object:
    """Make a list that :func:`is_allowed`."""
    kept = Tuple(tuple([storable(cx, item) for item in items]))
    name = cx.hidden_variable("<list>", tables.LOOP)
    word = f"{PHANTOM}{len(cx.unit.phantoms)}"
    cx.variables[name], cx.unit.phantoms[word] = kept, (name, list_guesses.origin(cx, len(items)))
    return list_guesses.made(cx, word, t.union(object_type(cx, item) for item in items), len(items))


def storable(cx: Context, value: Value) -> Value:
    """Return a value as an item. A function or a generator is boxed while its scope lasts."""
    return value if isinstance(value, Int) else as_object(cx, value)


def narrowed(cx: Context, source: Tuple) -> Sequence[Value]:
    """Return a tuple's items as a list has them. Integers are checked once, for all its copies."""
    home = source.home
    if home is None or cx.ir.bits > 64 or not all(isinstance(one, Int) for one in source.items):
        return source.items
    if home.items is None:
        with cx.ir.at(home.detour):
            home.items = [_narrowed(cx, item) for item in source.items]
    return home.items


def _narrowed(cx: Context, item: Value) -> Value:
    assert isinstance(item, Int)
    is_constant = isinstance(item.word, int)
    return item if is_constant else Int(cx.ir.op("ashr", box(cx, item), 4), item.flavour)


def contents(cx: Context, value: Value) -> tuple[Value, ...] | None:
    """Return the items that a list has now, if they are in registers."""
    if not (isinstance(value, Object) and value.word in cx.unit.phantoms):
        return None
    items = cx.variables.get(cx.unit.phantoms[value.word][0])
    return items.items if isinstance(items, Tuple) else None


def assign(cx: Context, target: Object, index: int, value: Value) -> None:
    items = list(contents(cx, target) or ())
    items[index] = storable(cx, value)
    cx.variables[cx.unit.phantoms[target.word][0]] = Tuple(tuple(items))


def may_settle_index(cx: Context, target: Object) -> bool:
    """Ask for the loop that makes a list to be unrolled, in the hope that an index becomes known.

    Return whether the next pass will try that.
    """
    loop = next((one for one in reversed(cx.loops) if one.born < target.born), None)
    if loop is None or loop.table is None:
        return False
    site, count = loop.table
    if count * cx.copies * (target.type.length or 0) > most_copies(cx):
        return False
    cx.assumptions.unrolled[site] = cx.unit.phantoms[target.word][1]
    cx.assumptions.changed = True
    return True


def wants_unrolled(cx: Context, site: int) -> bool:
    """Tell whether a loop has been asked for, by a list that may still be kept in registers."""
    origin = cx.assumptions.unrolled.get(site)
    if origin is None or cx.assumptions.knows(ON_HEAP, origin):
        return False
    return most_copies(cx) > 0 and list_guesses.keeps_length(cx, origin)


def withdraw_those_used(unit: Unit) -> None:
    """End a pass, by sending to the heap each list whose word is in an instruction."""
    for word in unit.module.phantoms_used:
        unit.assumptions.learn(ON_HEAP, unit.phantoms[word][1])
