"""The state of the function that is being written."""

from __future__ import annotations

import abc
import contextlib
import math
import sys
import threading
import types
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NoReturn, Protocol, TypeAlias, TypeVar

import attrs

from cgt.compiler.ir.builder import CODE, PLACE, Builder, Word
from cgt.compiler.ir.module import RESULT, Module
from cgt.compiler.ir.traps import Failure, TooLong, TooNarrow, Unreachable
from cgt.compiler.runtime import words as w
from cgt.compiler.runtime.lowering import Function, routine
from cgt.compiler.state.assumptions import Assumptions
from cgt.compiler.state.constants import Constants
from cgt.compiler.state.scopes import Scope, Variable
from cgt.compiler.state.types import ANY, INTEGERS, PLAIN_INTEGERS, ObjectType, bits
from cgt.compiler.state.values import (
    NONE,
    Compound,
    Home,
    Int,
    Object,
    Range,
    Record,
    Static,
    Transient,
    Tuple,
    Value,
)
from cgt.core.errors import UnsupportedError
from cgt.core.source import Definition, Sources

T = TypeVar("T")
Body: TypeAlias = Callable[[Value], object]
"""Translates what is done with each item of an iterable."""

_LEVELS_PER_THREAD = 32
_DEEPEST = 1600
_LONGEST_LIFTED = 8
_LONGEST_WITHOUT_HOME = 3
_FUEL_PER_CALL = 8


class Target(Protocol):
    """A point further on that a jump can lead to."""

    def leave(self, value: Value = NONE) -> NoReturn: ...


@attrs.frozen
class Handler:
    """An enclosing ``try``."""

    target: Target
    catches_stop: bool
    """Whether it catches a ``StopIteration`` from here, which no generator lets through."""


@attrs.frozen(eq=False)
class Frame:
    """Where the code that is being translated stands, and where its jumps lead."""

    scope: Scope
    callers: tuple[Definition, ...]
    returns: Target
    is_library: bool
    is_blamed: bool = False
    """Whether a fault is laid to this code, and not to the line that called it."""
    handler: Handler | None = None
    caught: Word | None = None
    """The code of the exception that is being handled, for a bare ``raise``."""
    on_yield: Body | None = None
    on_return: Callable[[Any], NoReturn] | None = None
    """Takes the expression of a ``return``, if the caller only wants to go through its value."""
    breaks: Target | None = None
    continues: Target | None = None


@attrs.define
class Loop:
    """A loop that is being written."""

    born: int
    doubt: int = 0
    """How many orders to try if it goes through a set: none, unless the order may matter."""
    table: tuple[int, int] | None = None
    """If it goes through a constant: its site and its length, should unrolling be asked for."""


@attrs.define
class Unit:
    """What all the functions of one pass share."""

    module: Module
    assumptions: Assumptions
    constants: Constants
    sources: Sources
    poll: Callable[[], None]
    unrolling: int
    """How many copies of a body nested loops may make."""
    inlines_all: bool
    scopes: dict[int, Scope] = attrs.Factory(dict)
    routines: dict[Function, None] = attrs.Factory(dict)
    lists: dict[int, tuple[Hashable, ObjectType | None]] = attrs.Factory(dict)
    """By when it was made, each list of which something is guessed: its origin and its items."""
    phantoms: dict[Word, tuple[Variable, Hashable]] = attrs.Factory(dict)
    """By its word, each list that is kept in registers: its hidden variable and its origin."""
    is_lavish: bool = False
    """Whether code has been copied beyond ``unrolling``, to keep items in registers."""
    moment: int = 0
    is_abandoned: bool = False
    skips_cache: bool = False


class Context(abc.ABC):
    """Holds the variables and the open loops. The front end supplies calls and iteration."""

    frame: Frame

    def __init__(self, unit: Unit, name: Hashable) -> None:
        self.unit = unit
        self.ir = Builder(unit.module)
        self.assumptions, self.constants = unit.assumptions, unit.constants
        self.world = unit.constants.world
        self.variables: dict[Variable, Value] = {}
        self.loops: list[Loop] = []
        self.handed_out: list[tuple[int, int]] = []
        """When each function or generator was put in a variable, and when its scope began."""
        self.unrolling = unit.unrolling
        self.copies = 1
        """How many times the loops that are being unrolled copy this code."""
        self.is_gathering = False
        """Whether the items of a generator are being collected in registers."""
        self.path = self.assumptions.site(0, name)
        self.is_attempting = False
        self._depth = 0
        self._visits: Counter[int] = Counter()

    @abc.abstractmethod
    def call(self, callee: Any, /, *arguments: Value, **keywords: Value) -> Value:
        """Translate a call of a value, or of a Python function."""

    @abc.abstractmethod
    def box_transient(self, obj: Transient) -> Word:
        """Give a function or a generator a form at run time."""

    @abc.abstractmethod
    def resume(self, iterator: Word) -> Word:
        """Return the next item of a boxed iterator, or ABSENT."""

    # Places.

    def refuse(self, reason: str) -> NoReturn:
        raise UnsupportedError(f"{self.ir.place}: {reason}")

    def now(self) -> int:
        """Return a number that tells what was made or opened first."""
        self.unit.moment += 1
        return self.unit.moment

    def within(self, step: Hashable, translate: Callable[..., T], *arguments: Any) -> T:
        """Translate one step further into the program, which inlining nests deeply."""
        path, place = self.path, self.ir.place
        self.path, self._depth = self.assumptions.site(path, step), self._depth + 1
        try:
            if self._depth > _DEEPEST or self.unit.is_abandoned:
                self.refuse("the rules are nested too deeply to compile")
            if self._depth % _LEVELS_PER_THREAD:
                return translate(*arguments)
            return self._on_new_stack(translate, arguments)
        finally:
            self.path, self.ir.place, self._depth = path, place, self._depth - 1

    def _on_new_stack(self, translate: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        # An executor would refuse to start once the main thread has ended, as it may in a server.
        results, errors = list[T](), list[BaseException]()

        def work() -> None:
            try:
                results.append(translate(*arguments))
            except BaseException as error:
                errors.append(error)

        (thread := threading.Thread(target=work)).start()
        try:
            thread.join()
        except KeyboardInterrupt:
            self.unit.is_abandoned = True
            raise
        if errors:
            raise errors.pop()
        return results[0]

    def new_site(self) -> int:
        """Name a loop, a generator or a scope that is made here."""
        self._visits[self.path] += 1
        return self.assumptions.site(self.path, ("visit", self._visits[self.path]))

    def hidden_variable(self, name: str, doubt: int) -> Variable:
        """Make a variable of the compiler's own, in a scope that begins here."""
        site, definition = self.new_site(), self.frame.scope.definition
        self.unit.scopes[site] = Scope(site, self.now(), definition, None, None, doubt)
        return site, name

    @contextlib.contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        outer, self.frame = getattr(self, "frame", frame), frame
        try:
            yield
        finally:
            self.frame = outer

    @contextlib.contextmanager
    def gathering(self, is_gathering: bool) -> Iterator[None]:
        outer, self.is_gathering = self.is_gathering, is_gathering
        try:
            yield
        finally:
            self.is_gathering = outer

    def attempt(self, translate: Callable[[], T]) -> T:
        """Translate a path that may never be taken. If it does not compile, it is a trap."""
        block, length = self.ir.block, len(self.ir.block.lines)
        self.ir.jump(start := self.ir.new_block())
        self.ir.block, was_attempting, self.is_attempting = start, self.is_attempting, True
        try:
            return translate()
        except (TooLong, TooNarrow):
            raise
        except UnsupportedError as error:
            del block.lines[length:]
            place, _, reason = str(error).partition(": ")
            self.ir.block, outer, self.ir.place = block, self.ir.place, place
            try:
                self.ir.trap(reason)
            finally:
                self.ir.place = outer
        finally:
            self.is_attempting = was_attempting

    def disturb(self, born: int = 0, doubt: int | None = None) -> None:
        """Note an effect on something made at that moment: order matters to the loops since."""
        for loop in self.loops:
            if loop.born > born:
                loop.doubt = max(loop.doubt, self.frame.scope.doubt if doubt is None else doubt)

    # Values.

    def lift(self, obj: Any) -> Value:
        """Return the value of an object that the rules can reach and cannot change."""
        cls = type(obj)
        if cls is int or cls is bool:
            return Int(int(obj), w.BOOL * (cls is bool))
        if cls is str:
            return Static(sys.intern(obj))
        if cls is range:
            return Range(obj.start, obj.step, max(0, -((obj.start - obj.stop) // obj.step)))
        if cls is complex or (cls is float and not math.isinf(obj)):
            self.refuse(f"{obj!r} is a float, and only integers compile")
        if obj is NotImplemented:
            self.ir.trap("an operator is not implemented")
        if isinstance(obj, int) and self.world.layout(cls):
            return Int(int(obj), self.world.number(cls))
        is_short = cls is tuple and len(obj) <= _LONGEST_LIFTED
        is_named = isinstance(obj, tuple) and self.world.layout(cls)
        if (is_short or is_named) and not any(isinstance(item, float | complex) for item in obj):
            return Tuple(tuple(map(self.lift, obj)), cls)
        return Static(obj)

    def constant(self, value: Value) -> Any:
        """Undo :meth:`lift`, for a value that is constant."""
        match value:
            case Int(word, int(flavour)):
                return self.world.class_of_flavour(flavour)(word)
            case Tuple(items, cls):
                return tuple.__new__(cls, map(self.constant, items))
            case Range(int(start), int(step), int(length)):
                return range(start, start + step * length, step)
        assert isinstance(value, Static)
        return value.obj

    def compound(self, items: Any, cls: type = tuple) -> Compound:
        items = tuple(items)
        home = Home(self.ir.detour()) if len(items) > _LONGEST_WITHOUT_HOME else None
        return (Tuple if issubclass(cls, tuple) else Record)(items, cls, home)

    def kinds(self, kind: ObjectType) -> int:
        """Return what a boxed value may be, of all that this program has."""
        kinds = kind.kinds & self.world.features
        return kinds if self.ir.bits > 64 else kinds & ~bits(w.BIG)

    def unboxed(self, word: Word, kind: ObjectType | None = None) -> Value:
        """Return a word that has been read as a value: in a register, if it is a small integer."""
        kinds = self.kinds(kind := kind or ANY)
        if not kinds:
            self.ir.trap("an index is out of range")
        if kinds & ~(INTEGERS & ~bits(w.BIG)):
            return Object(word, kind)
        flavour = self.flavour(word) if kinds & ~PLAIN_INTEGERS else w.INT
        return Int(self.ir.op("ashr", word, 4), flavour)

    def flavour(self, word: Word) -> Word:
        return self.ir.op("and", self.ir.op("ashr", word, 1), 7)

    def fresh(self, word: Word, kinds: int, item: ObjectType | None = None) -> Object:
        """Return an object that has just been made."""
        self.world.features |= kinds
        return Object(word, ObjectType(kinds, item), self.now())

    # The runtime library, and exceptions.

    def run(self, function: Function, *words: Word, catchable: bool = True) -> Word:
        """Call a function of the runtime library."""
        called, ir = routine(function), self.ir
        assert isinstance(function, types.FunctionType)
        if missing := called.arity - len(words):
            words += (function.__defaults__ or ())[-missing:]
        self.unit.routines[function] = None
        ir.spend(called.size)
        if not called.is_inline:
            ir.charge(_FUEL_PER_CALL)
        result = ir.call(called.name, words, called.kind)
        if called.kind != RESULT:
            return result
        word, failed = ir.outcome(result)
        self.fail_if(failed, None, catchable=catchable)
        return word

    def fail_if(
        self,
        condition: Word,
        failure: Failure | None,
        *,
        catchable: bool = True,
        placed: bool = True,
    ) -> None:
        """Leave for the handler, or for the caller: anew, or as a call has just failed."""
        ir, handler = self.ir, self.frame.handler
        if handler is None or not catchable or (failure and not failure.exception):
            ir.leave_if(condition, lambda: ir.exit(failure, placed=placed))
            return
        if condition == 0:
            return
        with contextlib.nullcontext() if condition == 1 else ir.when(condition, rare=True):
            if failure:
                ir.store_cell(CODE, ir.module.code(failure))
            if placed:
                places = ir.module.places
                ir.store_cell(PLACE, places.setdefault(ir.place, len(places) + 1))
            handler.target.leave()

    def throw_if(self, condition: Word, exception: type[BaseException], reason: str) -> None:
        """Raise just what Python does, so that the rules may catch it."""
        handler = self.frame.handler
        is_lost = issubclass(exception, StopIteration) and not (handler and handler.catches_stop)
        number = 0 if is_lost else self.world.exception(exception)
        self.fail_if(condition, Failure(reason, exception=number))

    def throw(self, exception: type[BaseException], reason: str) -> NoReturn:
        self.throw_if(1, exception, reason)
        raise Unreachable
