"""Functions that can pause, for the generators that cannot be inlined.

Such a function keeps all its variables in a frame on the heap, and begins with a jump to where it
last paused. A register does not outlast a pause, so each one that is used outside its own basic
block is kept in the frame too.
"""

from __future__ import annotations

import re

from cgt.compiler.ir.builder import Builder

_REGISTER = re.compile(r"%r\d+")


def move_to_frame(ir: Builder) -> tuple[list[str], int]:
    """Return the lines that point a closed function's slots into ``%frame``, and its words."""
    homes = {}
    for block in ir.blocks:
        homes.update({line.partition(" ")[0]: block for line in block.lines if line[0] == "%"})
    kept = {
        register: f"%kept{register[2:]}"
        for block in ir.blocks
        for register in _REGISTER.findall("\n".join(block.lines))
        if homes.get(register, block) is not block
    }
    for block in ir.blocks:
        own = {register for register in kept if homes[register] is block}
        block.lines = _rewritten(ir, block.label, block.lines, kept, own)
    kinds = {slot: ir.types[slot] for slot in ir.slots}
    kinds |= {slot: ir.types[register] for register, slot in kept.items()}
    lines, size = ["%words = getelementptr i64, ptr %heap, i64 %frame"], 0
    for slot, kind in kinds.items():
        lines.append(f"{slot} = getelementptr i64, ptr %words, i64 {size}")
        size += (int(kind[1:]) + 63) // 64
    return lines, size


def _rewritten(
    ir: Builder, label: str, lines: list[str], kept: dict[str, str], own: set[str]
) -> list[str]:
    loads: dict[str, str] = {}

    def renamed(match: re.Match[str]) -> str:
        register = match[0]
        if register in own or register not in kept:
            return register
        copy = f"{register}.{label}"
        loads[copy] = f"{copy} = load {ir.types[register]}, ptr {kept[register]}, align 8"
        return copy

    body = []
    for line in lines:
        body.append(_REGISTER.sub(renamed, line))
        if (made := line.partition(" ")[0]) in own:
            body.append(f"store {ir.types[made]} {made}, ptr {kept[made]}, align 8")
    return [*loads.values(), *body]
