"""Calling the runtime library as if it were Python, by its annotations."""

from __future__ import annotations

from collections.abc import Sequence

from cgt.compiler.ir.builder import Word
from cgt.compiler.library.iteration import items_of
from cgt.compiler.runtime import strings, tables
from cgt.compiler.runtime import words as w
from cgt.compiler.runtime.lowering import Function, signature_of
from cgt.compiler.state import list_guesses
from cgt.compiler.state import types as t
from cgt.compiler.state.boxing import box, small
from cgt.compiler.state.context import Context
from cgt.compiler.state.types import bits
from cgt.compiler.state.values import NONE, Int, Object, Static, Transient, Value, boolean
from cgt.compiler.state.world import DEFAULTDICTS

_FRESH = {
    "List": bits(w.LIST),
    "Set": t.SETS,
    "Dict": bits(w.DICT),
    "Tuple": t.TUPLES,
    "Deque": bits(w.DEQUE),
}
_CHANGES_CONSTANT = (
    "rules that change something made outside them do not compile; for a memo, use functools.cache"
)


def note_change(cx: Context, target: Value, assigned: Value | None = None) -> None:
    """Account for a value being changed in place: in any way, or by having an item assigned."""
    if isinstance(target, Static) and not isinstance(target.obj, Transient | None | str | tuple):
        cx.refuse(_CHANGES_CONSTANT)
    cx.disturb(target.born if isinstance(target, Object) else 0)
    if assigned is None:
        list_guesses.note_reshaping(cx, target)
    else:
        list_guesses.note_assignment(cx, target, assigned)


def call_routine(
    cx: Context, function: Function, arguments: Sequence[Value], keywords: dict[str, Value]
) -> Value:
    signature = signature_of(function)
    if keywords and function is not strings.split:
        cx.ir.trap("giving this function's arguments by name does not compile")
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError as error:
        cx.refuse(f"a call with these arguments does not compile ({error})")
    words = [
        _passed(cx, given[name], parameter.annotation) if name in given else parameter.default
        for name, parameter in signature.parameters.items()
    ]
    if hasattr(function, "mutates"):
        note_change(cx, arguments[0])
    if function is tables.new_defaultdict:
        cx.world.features |= DEFAULTDICTS
    word, result = cx.run(function, *words), signature.return_annotation.removeprefix("w.")
    if result in _FRESH:
        return cx.fresh(word, _FRESH[result])
    simple: dict[str, Value] = {
        "None": NONE,
        "int": Int(word),
        "bool": boolean(word),
        "Str": Object(word, t.STRING),
    }
    return simple.get(result) or Object(word)


def _passed(cx: Context, value: Value, annotation: str) -> Word:
    match annotation.removeprefix("w."):
        case "int" | "bool":
            return small(cx, value)
        case "Items":
            return items_of(cx, value)
        case "Members":
            return items_of(cx, value, tables.NO_DOUBT)
    return box(cx, value)
