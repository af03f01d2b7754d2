"""Real functions, for what cannot be inlined: recursion, and functions or generators as values.

They take and give boxed words. A variable of an enclosing function is passed as a further
argument: by value if it is bound only once, and otherwise as a cell on the heap. A boxed closure or
iterator holds those arguments, after a number by which one dispatcher finds its code.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import attrs

from cgt.compiler.frontend import inlining
from cgt.compiler.frontend.base import Frontend
from cgt.compiler.ir.builder import Word
from cgt.compiler.ir.coroutines import move_to_frame
from cgt.compiler.ir.module import RESULT
from cgt.compiler.ir.traps import Unreachable
from cgt.compiler.library.transients import Keywords, Partial, transient
from cgt.compiler.runtime import objects
from cgt.compiler.runtime import words as w
from cgt.compiler.state.assumptions import SHARED
from cgt.compiler.state.boxing import box, may_be, new_object
from cgt.compiler.state.scopes import Closure, Variable, outline
from cgt.compiler.state.types import bits
from cgt.compiler.state.values import Cell, Maybe, Object, Static, Value, is_constant

_MOST_VERSIONS = 16
_FUEL_PER_CALL = 16
# The first items of a boxed iterator. Its arguments follow.
_NUMBER, _STATE, _FRAME, _ARGUMENTS = range(4)
_FINISHED, _RUNNING = -1, -2
_NO_KEYWORDS = Static(Keywords({}))


@attrs.frozen
class Version:
    """A function with what is known of its arguments and its surroundings."""

    closure: Closure = attrs.field(
        eq=lambda closure: (closure.definition, closure.parent, closure.function)
    )
    known: tuple[tuple[Variable | str, Value], ...]
    """The variables around it and the parameters that are constants."""
    passed: tuple[tuple[Variable | str, bool], ...]
    """The others, and whether each is a cell."""

    def enter(self, cx: Frontend, words: Sequence[Word]) -> dict[str, Value]:
        """Give a new function its surroundings, and return its parameters."""
        values = dict(self.known)
        for (name, is_cell), word in zip(self.passed, words, strict=True):
            values[name] = Cell(word) if is_cell else Object(word)
        cx.variables |= {name: value for name, value in values.items() if isinstance(name, tuple)}
        return {name: value for name, value in values.items() if isinstance(name, str)}


@attrs.define
class Functions:
    """The real functions of one pass. Each is written once its callers have been."""

    waiting: list[Callable[[], None]] = attrs.Factory(list)
    names: dict[Hashable, str] = attrs.Factory(dict)
    closures: dict[Hashable, int] = attrs.Factory(dict)
    coroutines: dict[Version, int] = attrs.Factory(dict)
    frame_sizes: dict[int, int] = attrs.Factory(dict)
    arities: dict[int, None] = attrs.Factory(dict)
    is_resumed: bool = False


def _surroundings(cx: Frontend, closure: Closure) -> dict[Variable | str, Value]:
    found: dict[Variable | str, Value] = {}
    queue = [closure]
    for inner in queue:
        for name in outline(inner.definition).free:
            owner = inner.parent and inner.parent.owner(name)
            if owner is None or (owner.site, name) in found:
                continue
            value = cx.variables.get((owner.site, name))
            is_settled = name in outline(owner.definition).final and not isinstance(value, Maybe)
            if value is None or not (is_settled or isinstance(value, Cell)):
                cx.assumptions.learn(SHARED, (owner.definition, name))
                continue
            found[owner.site, name] = value
            if _is_plain_closure(value):
                queue.append(transient(value))
    return found


def _is_plain_closure(value: Value) -> bool:
    closure = transient(value)
    return isinstance(closure, Closure) and all(map(is_constant, closure.defaults.values()))


def _version(cx: Frontend, closure: Closure, bound: dict[str, Value]) -> tuple[Version, list[Word]]:
    definitions = [key.closure.definition for key in cx.functions.names if type(key) is Version]
    specialises = definitions.count(closure.definition) < _MOST_VERSIONS
    known, passed, words = [], [], []
    for name, value in (_surroundings(cx, closure) | bound).items():
        if isinstance(name, tuple):
            is_known = is_constant(value) or _is_plain_closure(value)
        elif isinstance(transient(value), Keywords) and not transient(value).values:
            is_known, value = True, _NO_KEYWORDS
        else:
            is_known = specialises and _is_best_left_unboxed(value)
        if is_known:
            known.append((name, value))
        else:
            passed.append((name, isinstance(value, Cell)))
            words.append(value.word if isinstance(value, Cell) else box(cx, value))
    return Version(closure, tuple(known), tuple(passed)), words


def _is_best_left_unboxed(value: Value) -> bool:
    """Tell whether a value is a constant such as the game, or a function."""
    obj = transient(value)
    return is_constant(value) and (callable(obj) or type(obj).__module__ != "builtins")


def _invoke(cx: Frontend, name: str, words: Sequence[Word]) -> Word:
    ir = cx.ir
    depth = ir.load_cell(w.DEPTH)
    ir.trap_if(ir.compare("sgt", depth, w.DEEPEST), "calls are nested too deeply")
    ir.store_cell(w.DEPTH, ir.op("add", depth, 1))
    ir.burn_fuel(_FUEL_PER_CALL)
    ir.save_fuel()
    word, failed = ir.outcome(ir.call(name, words, RESULT))
    ir.restore_fuel()
    ir.store_cell(w.DEPTH, depth)
    cx.disturb()
    cx.fail_if(failed, None, placed=False)
    return word


def _function(
    cx: Frontend, key: Hashable, arity: int, body: Callable[[Frontend, list[Word]], Value]
) -> str:
    functions: Functions = cx.functions
    if key not in functions.names:
        name = functions.names[key] = f"function.{len(functions.names)}"
        place = cx.ir.place

        def placed(inner: Frontend, parameters: list[Word]) -> Value:
            inner.ir.place = place  # What goes wrong in a library is laid to its first caller.
            return body(inner, parameters)

        functions.waiting.append(lambda: cx.write_function(name, name, arity, placed))
    return functions.names[key]


def call_outlined(cx: Frontend, closure: Closure, bound: dict[str, Value]) -> Value:
    (version, words), may_be_unused = _version(cx, closure, bound), cx.is_attempting

    def body(inner: Frontend, parameters: list[Word]) -> Value:
        run = functools.partial(inlining.inline, inner, closure, version.enter(inner, parameters))
        return inner.attempt(run) if may_be_unused else run()

    return Object(_invoke(cx, _function(cx, version, len(words), body), words))


# Closures.


def box_closure(cx: Frontend, closure: Closure) -> Word:
    version, words = _version(cx, closure, closure.defaults)
    number = cx.functions.closures.setdefault(version, len(cx.functions.closures))
    return new_object(cx, w.CLOSURE, [number, *words])


def box_partial(cx: Frontend, partial: Partial) -> Word:
    if partial.keywords:
        return cx.constants.opaque()
    function = partial.function if is_constant(partial.function) else None
    version = _PartialVersion(function, len(partial.arguments))
    number = cx.functions.closures.setdefault(version, len(cx.functions.closures))
    values = [*([] if version.function else [partial.function]), *partial.arguments]
    return new_object(cx, w.CLOSURE, [number, *(box(cx, value) for value in values)])


@attrs.frozen
class _PartialVersion:
    """A boxed method or partial function. If the function is no constant, it is the first item."""

    function: Value | None
    count: int


def call_boxed(cx: Frontend, callee: Value, arguments: Sequence[Value]) -> Value:
    cx.ir.trap_if(not may_be(cx, callee, w.SYMBOLS | bits(w.CLOSURE)), "a value is not a function")
    cx.functions.arities[len(arguments)] = None
    words = [box(cx, value) for value in (callee, *arguments)]
    return Object(_invoke(cx, f"call.{len(arguments)}", words))


def _callees(cx: Frontend) -> dict[int, Any]:
    """Return all that a boxed value may call: symbols by their words, and closures by number."""
    symbols = {word: obj for obj, word in cx.world.symbols.values() if callable(obj)}
    return symbols | {-1 - number: version for version, number in cx.functions.closures.items()}


def _call_one(target: Any, cx: Frontend, words: list[Word]) -> Value:
    def items(count: int) -> list[Word]:
        return [cx.run(objects.item, words[0], 1 + index) for index in range(count)]

    arguments = [Object(word) for word in words[1:]]
    if isinstance(target, Version):
        defaults = target.enter(cx, items(len(target.passed)))
        target = attrs.evolve(target.closure, defaults=defaults)
    elif isinstance(target, _PartialVersion):
        held = [Object(word) for word in items(target.count + (target.function is None))]
        target, arguments = target.function or held.pop(0), held + arguments
    return cx.attempt(lambda: cx.call(target, *arguments))


def _write_caller(cx: Frontend, arity: int, targets: dict[int, str]) -> None:
    def body(inner: Frontend, words: list[Word]) -> Value:
        ir = inner.ir
        key, result, onward = ir.slot(words[0]), ir.slot(), ir.new_block()
        with ir.when(ir.compare("eq", inner.run(objects.kind_of, words[0]), w.CLOSURE)):
            ir.store(key, ir.op("sub", -1, inner.run(objects.item, words[0], 0)))
        ir.trap_if(ir.compare("slt", words[0], 0), "a value is not a function")
        cases, other = {case: ir.new_block() for case in targets}, ir.new_block()
        ir.switch(ir.load(key), cases, other)
        for case, ir.block in cases.items():
            ir.store(result, _invoke(inner, targets[case], words))
            ir.jump(onward)
        ir.block = other
        with contextlib.suppress(Unreachable):
            ir.trap("a value is not a function")
        ir.block = onward
        return Object(ir.load(result))

    cx.write_function(f"call.{arity}", ("call", arity), arity + 1, body)


# Coroutines.


def new_iterator(cx: Frontend, closure: Closure, bound: dict[str, Value]) -> Value:
    functions: Functions = cx.functions
    version, words = _version(cx, closure, bound)
    if version not in functions.coroutines:
        functions.coroutines[version] = len(functions.coroutines)
        functions.names[version] = ""
        functions.waiting.append(functools.partial(_write_coroutine, cx, version, cx.ir.place))
    pointer = new_object(cx, w.ITERATOR, [functions.coroutines[version], 0, 0, *words])
    return cx.fresh(pointer, bits(w.ITERATOR))


def resume(cx: Frontend, iterator: Word) -> Word:
    cx.functions.is_resumed = True
    return _invoke(cx, "resume", [iterator])


def _write_coroutine(outer: Frontend, version: Version, place: str) -> None:
    number = outer.functions.coroutines[version]
    cx = outer.sibling(("coroutine", number))
    ir = cx.ir
    ir.place, ir.can_fail, entry = place, True, ir.block
    resumptions = [ir.new_block()]

    def set_state(state: int) -> None:
        ir.write("heap", ir.op("add", "%items", _STATE), state)

    def pause(item: Value) -> None:
        word = box(cx, item)
        cx.disturb()
        set_state(len(resumptions))
        ir.give(word)
        resumptions.append(ir.new_block())
        ir.block = resumptions[-1]

    ir.block = resumptions[0]
    places = range(_ARGUMENTS, _ARGUMENTS + len(version.passed))
    bound = version.enter(cx, [ir.read("heap", ir.op("add", "%items", index)) for index in places])
    with contextlib.suppress(Unreachable):
        inlining.inline_generator(cx, version.closure, bound, cx.frame, pause)
        set_state(_FINISHED)
        ir.give(w.ABSENT)
    ir.block = entry
    state = ir.read("heap", ir.op("add", "%items", _STATE))
    set_state(_RUNNING)
    ir.switch(state, dict(enumerate(resumptions)), ir.exit(None, placed=False))
    ir.close()
    prologue, outer.functions.frame_sizes[number] = move_to_frame(ir)
    head = f'internal {{}} @"coroutine.{number}"(ptr %heap, i64 %items, i64 %frame)'
    ir.module.definitions.append(ir.text(head, "noinline", prologue))


def _resume_any(cx: Frontend, words: list[Word]) -> Value:
    ir, sizes = cx.ir, cx.functions.frame_sizes
    items = cx.run(objects.first, words[0])
    number, state = (ir.read("heap", ir.op("add", items, index)) for index in (_NUMBER, _STATE))
    reason = "resuming a generator that is running, or that has raised, does not compile"
    ir.trap_if(ir.compare("eq", state, _RUNNING), reason)
    with ir.when(ir.compare("eq", state, _FINISHED)):
        ir.give(w.ABSENT)
        raise Unreachable
    cases, other = {case: ir.new_block() for case in sizes}, ir.new_block()
    ir.switch(number, cases, other)
    for case, ir.block in cases.items():
        with ir.when(ir.compare("eq", state, 0)):
            ir.write("heap", ir.op("add", items, _FRAME), cx.run(objects.allocate, sizes[case]))
        ir.give(
            _invoke(cx, f"coroutine.{case}", [items, ir.read("heap", ir.op("add", items, _FRAME))])
        )
    ir.block = other
    ir.trap("a value is not an iterator")


def finish(cx: Frontend) -> None:
    """Write every real function that the pass has asked for, and the dispatchers."""
    functions: Functions = cx.functions
    while True:
        callers = {
            arity: {
                case: _function(cx, (case, arity), arity + 1, functools.partial(_call_one, target))
                for case, target in _callees(cx).items()
            }
            for arity in functions.arities
        }
        if not functions.waiting:
            break
        while functions.waiting:
            functions.waiting.pop(0)()
    for arity, targets in callers.items():
        _write_caller(cx, arity, targets)
    if functions.is_resumed:
        cx.write_function("resume", "resume", 1, _resume_any)
