"""The functions of one LLVM module."""

from __future__ import annotations

from cgt.compiler.ir.traps import Failure

RESULT = "{i64, i1}"
"""What a function that can fail returns: a word, and whether it failed."""
PHANTOM = "%phantom."
"""How the name of a register begins if it is never defined. A module that uses one is no good."""
ATTRIBUTES = 'nounwind "no-builtins"'

REGIONS = {"state": 2, "fields": 3, "items": 4}
"""The parts of the heap that never overlap, with the metadata that tells LLVM so."""
_METADATA = [
    '!0 = !{!"branch_weights", i32 1, i32 100000}',
    '!1 = !{!"heap"}',
    *(f"!{tag} = !{{!{tag + 3}, !{tag + 3}, i64 0}}" for tag in REGIONS.values()),
    *(f'!{tag + 3} = !{{!"{name}", !1, i64 0}}' for name, tag in REGIONS.items()),
]


class Module:
    """Collects finished functions, and what they refer to."""

    def __init__(self, bits: int = 64, most_lines: int = 1 << 30) -> None:
        self.bits = bits
        """The width of the rules' integers. Everything else is a 64-bit word."""
        self.lines_left = most_lines
        self.definitions: list[str] = []
        self.declarations: dict[str, None] = {}
        self.failures: dict[int, Failure] = {}
        self.places: dict[str, int] = {}
        self.phantoms_used: set[str] = set()

    def code(self, failure: Failure) -> int:
        self.failures[failure.code] = failure
        return failure.code

    def text(self) -> str:
        return "\n".join([*self.definitions, *self.declarations, *_METADATA])
