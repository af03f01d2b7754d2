"""The function that expands a batch of positions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from cgt.compiler.codec.codec import Codec
from cgt.compiler.codec.lowering import Coder
from cgt.compiler.codec.shapes import Shape
from cgt.compiler.entries.move_list import each_made
from cgt.compiler.entries.program import Compilation, Program, place_of_hook, reset_heap
from cgt.compiler.ir.builder import Word
from cgt.compiler.ir.traps import Stop
from cgt.compiler.library import attributes
from cgt.compiler.library.iteration import iterate, unpack
from cgt.compiler.runtime import tables
from cgt.compiler.runtime import words as w
from cgt.compiler.state import types as t
from cgt.compiler.state.boxing import integer
from cgt.compiler.state.context import Context
from cgt.compiler.state.flow import choose
from cgt.compiler.state.values import Static, Value

PLAYING = -1

_PARAMETERS = (
    "ptr noalias %positions",  # In: the lanes of each position, one after another.
    "i64 %count",
    "ptr %heap",
    "i64 %heap_start",  # The constants come before this.
    "i64 %heap_size",
    "i64 %fuel",
    "ptr noalias %moves",  # Out: the lanes of each successor.
    "i64 %room",  # How many successors fit.
    "ptr noalias %notes",  # Out: a word for each successor.
    "ptr noalias %ends",  # Out: for each position, the number of successors up to its last.
    "ptr noalias %endings",  # Out: for each position, its ending, or PLAYING.
    "ptr noalias %finished",  # Out: how many positions were expanded before any trap.
    "ptr noalias %fuel_left",
)
_BY_ORDER = "the result depends on the order of a set, which is not fixed; use sorted() or min()"


class Question(Protocol):
    """What an engine wants to know of each position. The methods are compiled as the rules are."""

    @property
    def hook(self) -> Any:
        """The user's move function, for the file and the line in messages."""

    @property
    def ordered(self) -> bool:
        """Whether the order of the successors matters."""

    def ending(self, position: Any, /) -> int:
        """Return ``PLAYING``, or a number that says how play has ended."""

    def moves(self, position: Any, /) -> Iterable[Any]: ...

    def rows(self, position: Any, move: Any, /) -> Iterable[tuple[Any, int]]:
        """Yield the successors that a move gives, each with a note of 64 bits."""


class Translator:
    """Translates a question for each codec that its game comes to need."""

    def __init__(self, question: Question, poll: Callable[[], None]) -> None:
        self._compilation = Compilation(_Expansion(question), place_of_hook(question.hook), poll)

    def program(self, codec: Codec, bits: int = 64) -> Program:
        """Return a program whose integers have at least so many bits, or raise UnsupportedError."""
        return self._compilation.program([codec.shape], max(bits, codec.bits))


def transcoder(old: Codec, new: Codec) -> Program:
    """Return a program that gives each position one successor: itself, in the new codec."""
    compilation = Compilation(_Transcoding(), "the codec", lambda: None)
    return compilation.program([old.shape, new.shape], max(old.bits, new.bits))


class _Batch:
    """Writes the loop over the positions, and each successor."""

    def __init__(self, cx: Context, coder: Coder, shapes: Sequence[Shape]) -> None:
        self.cx, self._coder = cx, coder
        self._given, self.made = shapes[0], shapes[-1]
        self.emitted = cx.ir.slot(0)

    def each(self, expand: Callable[[Value], Word]) -> None:
        ir, size = self.cx.ir, self._given.lanes
        ir.write("finished", 0, 0)
        with ir.count("%count") as index:
            reset_heap(self.cx)
            start = ir.op("mul", index, size)
            lanes = [ir.read("positions", ir.op("add", start, lane)) for lane in range(size)]
            ir.write("endings", index, expand(self._coder.read(self._given, iter(lanes))))
            ir.write("ends", index, ir.load(self.emitted))
            ir.write("finished", 0, ir.op("add", index, 1))
            ir.burn_fuel()

    def emit(self, key: Value, note: Word) -> None:
        ir = self.cx.ir
        row = ir.load(self.emitted)
        ir.trap_if(
            ir.compare("sge", row, "%room"), "there is no room for the moves", Stop.MOVES_FULL
        )
        start = ir.op("mul", row, self.made.lanes)
        for index, lane in enumerate(self._coder.write(self.made, key)):
            ir.write("moves", ir.op("add", start, index), lane)
        ir.write("notes", row, note)
        ir.store(self.emitted, ir.op("add", row, 1))


class _Transcoding:
    """The entry that rewrites keys."""

    parameters = _PARAMETERS

    def write(self, cx: Context, coder: Coder, shapes: Sequence[Shape]) -> None:
        batch = _Batch(cx, coder, shapes)

        def expand(position: Value) -> Word:
            batch.emit(position, 0)
            return PLAYING

        batch.each(expand)


class _Expansion:
    """The entry that asks a question."""

    parameters = _PARAMETERS

    def __init__(self, question: Question) -> None:
        self._question = question

    def write(self, cx: Context, coder: Coder, shapes: Sequence[Shape]) -> None:
        batch, ir = _Batch(cx, coder, shapes), cx.ir

        def expand(position: Value) -> Word:
            ending = ir.slot()
            decide = lambda: ir.store(ending, _word(cx, self._ask(cx, "ending", position)))  # noqa: E731
            _in_every_order(cx, decide, lambda: ir.load(ending))
            first = ir.load(batch.emitted)

            def successors() -> None:
                ir.store(batch.emitted, first)
                self._successors(batch, position)

            choose(
                cx,
                ir.compare("eq", ir.load(ending), PLAYING),
                lambda: _in_every_order(cx, successors, lambda: self._digest(batch, first)),
                lambda: None,
            )
            return ir.load(ending)

        batch.each(expand)

    def _ask(self, cx: Context, name: str, *arguments: Value) -> Value:
        method = attributes.get(cx, Static(self._question), name)
        return cx.within(name, cx.call, method, *arguments)

    def _successors(self, batch: _Batch, position: Value) -> None:
        cx, doubt = batch.cx, tables.CHOICE * self._question.ordered

        def emit(row: Value) -> None:
            key, note = unpack(cx, row, 2)
            cx.disturb(0, doubt)
            batch.emit(key, _word(cx, note))

        def finish(move: Value) -> None:
            iterate(cx, self._ask(cx, "rows", position, move), emit)

        each_made(cx, lambda add: iterate(cx, self._ask(cx, "moves", position), add), finish, doubt)

    def _digest(self, batch: _Batch, first: Word) -> Word:
        """Return a hash of a position's successors: of their order too, if that matters."""
        ir, size = batch.cx.ir, batch.made.lanes
        total = ir.slot(0)
        with ir.count(ir.op("sub", ir.load(batch.emitted), first)) as offset:
            row = ir.op("add", first, offset)
            code = ir.slot(ir.op("add", ir.read("notes", row), w.GOLDEN))
            with ir.count(size) as lane:
                word = ir.read("moves", ir.op("add", ir.op("mul", row, size), lane))
                ir.store(
                    code, _stirred(batch.cx, ir.op("xor", _stirred(batch.cx, ir.load(code)), word))
                )
            before = (
                _stirred(batch.cx, ir.load(total)) if self._question.ordered else ir.load(total)
            )
            ir.store(total, ir.op("add", before, _stirred(batch.cx, ir.load(code))))
        return ir.load(total)


def _stirred(cx: Context, word: Word) -> Word:
    product = cx.ir.op("mul", word, w.GOLDEN)
    return cx.ir.op("xor", product, cx.ir.op("lshr", product, 29))


def _word(cx: Context, value: Value) -> Word:
    ir, word = cx.ir, integer(cx, value).word
    is_wide = ir.type_of(word) != "i64"
    narrow = 0 if is_wide and isinstance(word, int) else ir.convert(word, "i64")
    ir.trap_if(is_wide and ir.compare("ne", narrow, word), "a result needs more than 64 bits")
    return narrow


def _in_every_order(cx: Context, run: Callable[[], None], result: Callable[[], Word]) -> None:
    """Translate ``run``, to be repeated for as many orders of its sets as it asks for."""
    ir = cx.ir
    if not cx.world.features & t.SETS:
        run()
        return
    expected, again, done = ir.slot(), ir.new_block(), ir.new_block()
    ir.jump(again)
    ir.block = again
    run()
    ir.block, rest = ir.fork(ir.load_cell(w.TRIALS))
    trial, found = ir.load_cell(w.TRIAL), result()
    ir.trap_if(
        ir.both(ir.compare("ne", trial, 0), ir.compare("ne", found, ir.load(expected))), _BY_ORDER
    )
    ir.store(expected, found)
    ir.store_cell(w.TRIAL, following := ir.op("add", trial, 1))
    ir.branch(ir.compare("slt", following, ir.load_cell(w.TRIALS)), again, rest)
    ir.block = rest
    ir.store_cell(w.TRIAL, 0)
    ir.store_cell(w.TRIALS, 0)
    ir.jump(done)
    ir.block = done
