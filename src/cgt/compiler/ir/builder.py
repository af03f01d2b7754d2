"""Writing one LLVM function."""

from __future__ import annotations

import contextlib
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NoReturn, TypeAlias

import attrs

from cgt.compiler.ir.module import ATTRIBUTES, PHANTOM, REGIONS, RESULT, Module
from cgt.compiler.ir.traps import Failure, Stop, TooLong, TooNarrow, Unreachable

Word: TypeAlias = int | str
"""An integer: a constant, or the name of a register. A condition is a word that is 0 or 1."""

CODE, PLACE, FUEL = range(3)
"""The first cells of the heap: why and where it failed, and how long it may still run."""

_FOLD: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "ashr": operator.rshift,
    "eq": operator.eq,
    "ne": operator.ne,
    "slt": operator.lt,
    "sle": operator.le,
    "sgt": operator.gt,
    "sge": operator.ge,
}
_PHANTOMS = re.compile(re.escape(PHANTOM) + "[0-9]+")
_OUT_OF_FUEL = Failure("the moves of one position take too many steps", Stop.OUT_OF_FUEL)
_LEFT_OUT = Failure("a path that was not translated is taken")


@attrs.define(eq=False)
class Block:
    """A basic block."""

    label: str
    lines: list[str] = attrs.Factory(list)


@attrs.define(eq=False)
class Detour:
    """A place already passed, where code can still be put in."""

    end: Block
    onward: Block


class Builder:
    """Appends instructions to the current block. The first parameter is always ``%heap``."""

    def __init__(self, module: Module, *, metered: bool = True) -> None:
        self.module = module
        self.bits = module.bits
        self.wide_type = f"i{module.bits}"
        self.place = ""
        """The file and line of the user's code that is being translated."""
        self.types: dict[str, str] = {}
        """The type of each register and slot. One that is not here is a 64-bit word."""
        self.slots: list[str] = []
        self.blocks: list[Block] = []
        self.can_fail = False
        self._narrow: set[str] = set()
        self._flags: dict[str, str] = {}
        self._exits: dict[tuple[int | None, int | None], Block] = {}
        self._detours: list[Detour] = []
        self.block = self.new_block()
        self._result, self._has_failed = self.slot(0), self.slot(0)
        self.fuel = self.slot(self.load_cell(FUEL)) if metered else None

    # Instructions.

    def do(self, instruction: str) -> None:
        self.spend(1)
        self.block.lines.append(instruction)
        if PHANTOM in instruction:
            self.module.phantoms_used.update(_PHANTOMS.findall(instruction))

    def spend(self, lines: int) -> None:
        self.module.lines_left -= lines
        if self.module.lines_left < 0:
            raise TooLong(f"{self.place}: the rules are too long to compile")

    def value(self, instruction: str, kind: str = "i64") -> str:
        register = f"%r{len(self.types)}"
        self.types[register] = kind
        self.do(f"{register} = {instruction}")
        return register

    def type_of(self, word: Word) -> str:
        if isinstance(word, str):
            return self.types.get(word, "i64")
        return "i64" if -(1 << 63) <= word < 1 << 63 else self.wide_type

    def typed(self, word: Word, kind: str = "i64") -> str:
        return f"{kind} {self.convert(word, kind)}"

    def convert(self, word: Word, kind: str) -> Word:
        """Extend a word to another width, or cut it."""
        if isinstance(word, int):
            if max(word, ~word).bit_length() >= int(kind[1:]):
                raise TooNarrow(f"{self.place}: an integer needs more than {self.bits} bits")
            return word
        own = self.type_of(word)
        if own == kind:
            return word
        cast = "sext" if int(own[1:]) < int(kind[1:]) else "trunc"
        return self.value(f"{cast} {own} {word} to {kind}", kind)

    def wide(self, word: Word) -> Word:
        return word if isinstance(word, int) else self.convert(word, self.wide_type)

    def _common(self, a: Word, b: Word) -> tuple[str, Word, Word]:
        kind = self.wide_type if self.wide_type in (self.type_of(a), self.type_of(b)) else "i64"
        return kind, self.convert(a, kind), self.convert(b, kind)

    def op(self, name: str, a: Word, b: Word) -> Word:
        """Apply an instruction that wraps. It is for numbers that are known to be small enough."""
        if isinstance(a, int) and isinstance(b, int) and name in _FOLD:
            return _FOLD[name](a, b)
        if name in ("add", "or", "xor") and 0 in (a, b):
            return a or b
        if name in ("and", "mul") and 0 in (a, b):
            return 0
        kind, a, b = self._common(a, b)
        result = self.value(f"{name} {kind} {a}, {b}", kind)
        if name == "ashr" and isinstance(b, int) and b > 1:
            self._narrow.add(result)
        return result

    def is_narrow(self, word: Word) -> bool:
        """Tell whether a word has two bits to spare, so that no sum of two such can overflow."""
        return word in self._narrow if isinstance(word, str) else abs(word) < 1 << 61

    def compare(self, name: str, a: Word, b: Word) -> Word:
        if isinstance(a, int) and isinstance(b, int) and name in _FOLD:
            return int(_FOLD[name](a, b))
        if name == "ne" and b == 0 and a in self._flags:
            return a
        kind, a, b = self._common(a, b)
        return self.from_flag(self.value(f"icmp {name} {kind} {a}, {b}", "i1"))

    def both(self, a: Word, b: Word) -> Word:
        return b if a == 1 else a if b == 1 else self.op("and", a, b)

    def all_of(self, conditions: Iterable[Word]) -> Word:
        result: Word = 1
        for condition in conditions:
            result = self.both(result, condition)
        return result

    def any_of(self, conditions: Iterable[Word]) -> Word:
        result: Word = 0
        for condition in conditions:
            result = 1 if 1 in (result, condition) else self.op("or", result, condition)
        return result

    def negate(self, condition: Word) -> Word:
        return self.compare("eq", condition, 0)

    def from_flag(self, flag: str) -> str:
        word = self.value(f"zext i1 {flag} to i64")
        self._flags[word] = flag
        return word

    def flag(self, condition: Word) -> str:
        known = self._flags.get(str(condition))
        return known or self.value(f"icmp ne {self.type_of(condition)} {condition}, 0", "i1")

    def select(self, condition: Word, yes: Word, no: Word) -> Word:
        if isinstance(condition, int) or yes == no:
            return yes if condition else no
        kind, yes, no = self._common(yes, no)
        return self.value(f"select i1 {self.flag(condition)}, {kind} {yes}, {kind} {no}", kind)

    def intrinsic(self, name: str, kind: str, *arguments: str) -> str:
        """Call one of LLVM's own functions. Each argument is a type and a value."""
        types = ", ".join(argument.split()[0] for argument in arguments)
        self.module.declarations[f"declare {kind} @llvm.{name}({types})"] = None
        return self.value(f"call {kind} @llvm.{name}({', '.join(arguments)})", kind)

    # Memory.

    def slot(self, initial: Word | None = None, kind: str = "i64") -> str:
        """Make a variable. LLVM moves it to a register."""
        slot = f"%s{len(self.slots)}"
        self.slots.append(slot)
        self.types[slot] = kind
        if initial is not None:
            self.store(slot, initial)
        return slot

    def load(self, slot: str) -> str:
        return self.value(f"load {self.types[slot]}, ptr {slot}, align 8", self.types[slot])

    def store(self, slot: str, word: Word) -> None:
        self.do(f"store {self.typed(word, self.types[slot])}, ptr {slot}, align 8")

    def address(self, array: str, index: Word) -> str:
        """Point to a word of a region of the heap, or of an array that is a parameter."""
        base = "%heap" if array in REGIONS or array == "heap" else f"%{array}"
        return self.value(f"getelementptr i64, ptr {base}, {self.typed(index)}", "ptr")

    def read(self, array: str, index: Word, kind: str = "i64") -> str:
        return self.value(f"load {kind}, ptr {self.address(array, index)}{_notes(array)}", kind)

    def write(self, array: str, index: Word, word: Word, kind: str = "i64") -> None:
        self.do(f"store {self.typed(word, kind)}, ptr {self.address(array, index)}{_notes(array)}")

    def load_cell(self, cell: int) -> str:
        return self.read("state", cell)

    def store_cell(self, cell: int, word: Word) -> None:
        self.write("state", cell, word)

    # Control.

    def new_block(self) -> Block:
        self.blocks.append(Block(f"b{len(self.blocks)}"))
        return self.blocks[-1]

    def jump(self, target: Block) -> None:
        self.do(f"br label %{target.label}")

    def branch(self, condition: Word, yes: Block, no: Block, *, rare: bool = False) -> None:
        weights = ", !prof !0" if rare else ""
        self.do(f"br i1 {self.flag(condition)}, label %{yes.label}, label %{no.label}{weights}")

    def fork(self, condition: Word, *, rare: bool = False) -> tuple[Block, Block]:
        yes, no = self.new_block(), self.new_block()
        self.branch(condition, yes, no, rare=rare)
        return yes, no

    def switch(self, word: Word, cases: dict[int, Block], default: Block) -> None:
        labels = " ".join(f"i64 {case}, label %{block.label}" for case, block in cases.items())
        self.do(f"switch {self.typed(word)}, label %{default.label} [{labels}]")

    @contextlib.contextmanager
    def when(self, condition: Word, *, rare: bool = False) -> Iterator[None]:
        """Write code that runs only on a condition, and assigns none of the rules' variables."""
        self.block, onward = self.fork(condition, rare=rare)
        with contextlib.suppress(Unreachable):
            yield
            self.jump(onward)
        self.block = onward

    @contextlib.contextmanager
    def count(self, times: Word) -> Iterator[Word]:
        """Write a loop over ``range(times)`` that assigns none of the rules' variables."""
        counter, header = self.slot(0), self.new_block()
        self.jump(header)
        self.block = header
        index = self.load(counter)
        self.block, onward = self.fork(self.compare("slt", index, times))
        with contextlib.suppress(Unreachable):
            yield index
            self.store(counter, self.op("add", index, 1))
            self.jump(header)
        self.block = onward

    def detour(self) -> Detour:
        """Leave room here for code that may turn out to be needed later."""
        detour = Detour(self.block, self.new_block())
        self._detours.append(detour)
        self.block = detour.onward
        return detour

    @contextlib.contextmanager
    def at(self, detour: Detour) -> Iterator[None]:
        resume, self.block = self.block, detour.end
        try:
            yield
        finally:
            detour.end, self.block = self.block, resume

    # Calls and failure.

    def call(self, name: str, arguments: Sequence[Word], kind: str) -> str:
        listed = ", ".join(["ptr %heap", *map(self.typed, arguments)])
        return self.value(f'call {kind} @"{name}"({listed})', kind)

    def outcome(self, result: str) -> tuple[str, str]:
        """Split the result of a function that can fail into its word, and whether it failed."""
        failed = self.from_flag(self.value(f"extractvalue {RESULT} {result}, 1", "i1"))
        return self.value(f"extractvalue {RESULT} {result}, 0"), failed

    def give(self, word: Word) -> None:
        self.store(self._result, word)
        self.do("br label %done")

    def exit(self, failure: Failure | None, *, placed: bool = True) -> Block:
        """Return a block that makes the function fail: anew, or as a call has just failed."""
        places = self.module.places
        place = places.setdefault(self.place, len(places) + 1) if placed and self.place else None
        code = None if failure is None else self.module.code(failure)
        self.can_fail = True
        if (code, place) not in self._exits:
            resume, self.block = self.block, self.new_block()
            self._exits[code, place] = self.block
            for cell, word in ((CODE, code), (PLACE, place)):
                if word is not None:
                    self.store_cell(cell, word)
            self.do("br label %failed")
            self.block = resume
        return self._exits[code, place]

    def leave_if(self, condition: Word, target: Callable[[], Block]) -> None:
        if isinstance(condition, str):
            onward = self.new_block()
            self.branch(condition, target(), onward, rare=True)
            self.block = onward
        elif condition:
            self.jump(target())
            raise Unreachable

    def trap(self, reason: str, stop: Stop = Stop.FAULT) -> NoReturn:
        self.jump(self.exit(Failure(reason, stop)))
        raise Unreachable

    def trap_if(self, condition: Word, reason: str, stop: Stop = Stop.FAULT) -> None:
        self.leave_if(condition, lambda: self.exit(Failure(reason, stop)))

    def charge(self, steps: Word) -> Word:
        assert self.fuel
        self.store(self.fuel, left := self.op("sub", self.load(self.fuel), steps))
        return left

    def burn_fuel(self, steps: Word = 1) -> None:
        """Count a turn of a loop, so that control comes back to Python whatever the rules do."""
        empty = self.compare("slt", self.charge(steps), 0)
        self.leave_if(empty, lambda: self.exit(_OUT_OF_FUEL))

    def save_fuel(self) -> None:
        if self.fuel:
            self.store_cell(FUEL, self.load(self.fuel))

    def restore_fuel(self) -> None:
        if self.fuel:
            self.store(self.fuel, self.load_cell(FUEL))

    # The finished function.

    def close(self) -> None:
        """End every block."""
        self.module.lines_left += 1 << 20  # What has got this far is not too long.
        for detour in self._detours:
            if not _is_ended(detour.end):
                detour.end.lines.append(f"br label %{detour.onward.label}")
        for block in [block for block in self.blocks if not _is_ended(block)]:
            block.lines.append(f"br label %{self.exit(_LEFT_OUT, placed=False).label}")
        self._write_ending()
        self.module.lines_left -= 1 << 20

    def _write_ending(self) -> None:
        """Return from one place only. Where this is inlined, LLVM can then thread the jumps."""
        self.blocks.append(Block("failed"))
        self.block = self.blocks[-1]
        self.store(self._has_failed, 1)
        self.do("br label %done")
        self.blocks.append(Block("done"))
        self.block = self.blocks[-1]
        self.save_fuel()
        result = f"i64 {self.load(self._result)}"
        if self.can_fail:
            pair = self.value(f"insertvalue {RESULT} poison, {result}, 0", RESULT)
            flag = self.flag(self.load(self._has_failed))
            result = f"{RESULT} " + self.value(f"insertvalue {RESULT} {pair}, i1 {flag}, 1", RESULT)
        self.do(f"ret {result}")

    def text(self, head: str, attributes: str = "", prologue: list[str] | None = None) -> str:
        """Return the closed function. ``head`` has its linkage, then ``{}``, and its signature."""
        if prologue is None:
            prologue = [f"{slot} = alloca {self.types[slot]}, align 8" for slot in self.slots]
        kind = RESULT if self.can_fail else "i64"
        lines = [f"define {head.replace('{}', kind)} {attributes} {ATTRIBUTES} {{"]
        lines += [*prologue, "br label %b0"]
        for block in self.blocks:
            lines += [f"{block.label}:", *block.lines]
        return "\n".join([*lines, "}"])


def _is_ended(block: Block) -> bool:
    return bool(block.lines) and block.lines[-1].startswith(("br ", "switch "))


def _notes(array: str) -> str:
    return f", align 8, !tbaa !{REGIONS[array]}" if array in REGIONS else ", align 8"
