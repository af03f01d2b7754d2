"""The methods of the built-in types, by name. Each checks at run time that it suits its owner."""

from __future__ import annotations

import contextlib
import operator
from typing import Any

from cgt.compiler.ir.builder import Word
from cgt.compiler.library import integers
from cgt.compiler.library import strings as formatting
from cgt.compiler.library.dispatch import has_special
from cgt.compiler.library.iteration import items_of
from cgt.compiler.library.lists import to_list
from cgt.compiler.library.prelude import collecting, folds, operators, text
from cgt.compiler.library.routines import call_routine
from cgt.compiler.library.sequences import like
from cgt.compiler.library.transients import Intrinsic, View, transient
from cgt.compiler.runtime import containers, sequences, strings, tables
from cgt.compiler.runtime import words as w
from cgt.compiler.state import types as t
from cgt.compiler.state.boxing import box, must_be, object_type
from cgt.compiler.state.context import Context
from cgt.compiler.state.values import NONE, Object, Static, Value, is_constant

_LONGEST_SELECTED = 12


def _view(with_keys: bool, with_values: bool) -> Intrinsic:
    def view(cx: Context, table: Value, /) -> Value:
        if not must_be(cx, table, t.bits(w.DICT)):
            cx.run(tables.require_dict, box(cx, table), catchable=False)
        return Static(View(table, with_keys, with_values))

    return Intrinsic(view)


def _get(cx: Context, table: Value, key: Value, default: Value = NONE, /) -> Value:
    known = transient(table)
    if type(known) is dict and is_constant(key):
        with contextlib.suppress(TypeError):  # The key is unhashable.
            return cx.lift(known[cx.constant(key)]) if cx.constant(key) in known else default
    if type(known) is dict and _is_short_table_of_letters(cx, known, key):
        found: Value = Object(_selected(cx, known, box(cx, key), box(cx, default)))
    else:
        found = call_routine(cx, tables.get, [table, key, default], {})
    values = cx.constants.type_of_values(known) if type(known) is dict else None
    return cx.unboxed(box(cx, found), values and t.union([values, object_type(cx, default)]))


def _is_short_table_of_letters(cx: Context, table: dict[Any, Any], key: Value) -> bool:
    is_short = len(table) <= _LONGEST_SELECTED and all(type(one) is str for one in table)
    return is_short and must_be(cx, key, w.CHARACTERS)


def _selected(cx: Context, table: dict[str, Any], key: Word, default: Word) -> Word:
    """Look a character up by comparing it with each key, which takes no branch."""
    ir, word = cx.ir, cx.constants.word
    for letter, value in table.items():
        default = ir.select(ir.compare("eq", key, word(letter)), word(value), default)
    return default


def _copy(cx: Context, container: Value, /) -> Value:
    if must_be(cx, container, t.bits(w.LIST)):
        return to_list(cx, container)
    return like(cx, cx.run(containers.copy, box(cx, container), catchable=False), container)


def _join(cx: Context, glue: Value, pieces: Value, /) -> Value:
    item = pieces.type.item if isinstance(pieces, Object) else None
    is_plain = glue == Static("") and not has_special(cx, pieces, "__iter__")
    if is_plain and item is not None and item.kinds == w.CHARACTERS:
        return Object(cx.run(sequences.copy_as, items_of(cx, pieces), w.STR), t.STRING)
    return call_routine(cx, strings.join, [glue, pieces], {})


def _pop(cx: Context, container: Value, /, *arguments: Value) -> Value:
    function = containers.pop if arguments else containers.pop_last
    return call_routine(cx, function, [container, *arguments], {})


def _named(module: Any, names: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in names.split()}


METHODS: dict[str, Any] = {
    "__contains__": operators.FUNCTIONS[operator.contains],
    "__getitem__": operators.FUNCTIONS[operator.getitem],
    "bit_count": Intrinsic(integers.bit_count),
    "bit_length": Intrinsic(integers.bit_length),
    "copy": Intrinsic(_copy),
    "format": Intrinsic(formatting.format_method),
    "get": Intrinsic(_get),
    "join": Intrinsic(_join),
    "pop": Intrinsic(_pop),
    "items": _view(True, True),
    "keys": _view(True, False),
    "values": _view(False, True),
    "total": collecting.counted,
    "casefold": text.lower,
    "isdecimal": text.isdigit,
    "isnumeric": text.isdigit,
    **_named(containers, "clear count index remove"),
    **_named(sequences, "append appendleft insert popleft reverse rotate"),
    **_named(folds, "extend extendleft sort"),
    **_named(collecting, "update subtract most_common elements"),
    **_named(collecting, "union intersection difference issuperset isdisjoint"),
    **_named(collecting, "intersection_update difference_update symmetric_difference_update"),
    **_named(tables, "add discard symmetric_difference issubset"),
    **_named(tables, "popitem setdefault"),
    **_named(strings, "find rfind replace split"),
    **_named(text, "upper lower swapcase capitalize title translate isascii istitle"),
    **_named(text, "isalnum isalpha isdigit islower isspace isupper startswith endswith"),
    **_named(text, "strip lstrip rstrip removeprefix removesuffix ljust rjust center zfill"),
    **_named(text, "partition rpartition rindex rsplit splitlines"),
}
