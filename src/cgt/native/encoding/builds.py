"""Compiling a game for each shape of position, and turning to the interpreter at a trap."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import attrs

from cgt.core.budget import Budget
from cgt.core.errors import UnsupportedError, quote
from cgt.core.rules import Rules
from cgt.native.compiler.ir import Stop
from cgt.native.compiler.program import WIDEST, Program, Writer, shape_of, translate
from cgt.native.compiler.types import Type, width
from cgt.native.encoding.positions import nesting, numbers, replay
from cgt.native.runtime import loading

if TYPE_CHECKING:
    from cgt.native.encoding.expander import Job
    from cgt.native.runtime.arrays import Array

E = TypeVar("E")
T = TypeVar("T")


@attrs.define
class Build(Generic[E]):
    shape: Type
    program: Program
    engine: E | None = None

    def position(self, row: Array) -> Any:
        from cgt.native.encoding.lanes import from_lanes

        return from_lanes(row, self.shape, self.program.bits)


@attrs.define
class Builds(Generic[E]):
    """The programs of one game for one kind of engine. LLVM is imported only once one is run."""

    _rules: Rules
    _budget: Budget
    _writer: type[Writer]
    _kernels: tuple[str, ...]
    """The modules that the engine needs."""
    _new_engine: Callable[[Job], E]
    _builds: dict[Hashable, Build[E]] = attrs.Factory(dict)

    def prepare(self, key: Any) -> Build[E]:
        """Translate the rules for positions like this one, or raise ``UnsupportedError``."""
        shape = shape_of(self._rules, key)
        build = self._builds.get(nesting(shape))
        bits = _bits_for(key)
        if build is None or build.program.bits < bits:
            loading.require_extra()
            # A plain mistake in the rules should be reported as that, and not as a refusal.
            replay(self._rules, self._budget, key, briefly=True)
            build = self._build(shape, bits)
        return build

    def run(self, key: Any, ask: Callable[[E, Array], T]) -> T:
        """Ask an engine about a position's lanes, with wider integers while it overflows."""
        build = self.prepare(key)
        for module in self._kernels if build.engine is None else ():
            loading.load(self._budget, module)
        from cgt.native.encoding.expander import Job, Trapped
        from cgt.native.encoding.lanes import to_lanes

        while True:
            program = build.program
            if build.engine is None:
                job = Job(program, width(build.shape) * program.bits // 64, self._rules.misere)
                with loading.undisturbed(self._budget):
                    build.engine = self._new_engine(job)
            try:
                return ask(build.engine, to_lanes(numbers(key), program.bits))
            except Trapped as trapped:
                trap, position = trapped.args[0], build.position(trapped.args[1])
            # If the rules raise here, their own exception is the one that the user should see.
            replay(self._rules, self._budget, position)
            if trap.stop is not Stop.OVERFLOW or program.bits >= WIDEST:
                raise UnsupportedError(
                    f"{trap.place}: {trap.reason}, at position {quote(position)}"
                )
            build = self._build(build.shape, 2 * program.bits)

    def _build(self, shape: Type, bits: int) -> Build[E]:
        program = translate(self._writer, self._rules, shape, bits)
        build = self._builds[nesting(shape)] = Build(shape, program)
        return build


def _bits_for(position: Any) -> int:
    needed = max((max(number, ~number).bit_length() for number in numbers(position)), default=0)
    if needed >= WIDEST:
        raise UnsupportedError(f"{quote(position)} has an integer of more than {WIDEST} bits")
    return max(64, 1 << needed.bit_length())
