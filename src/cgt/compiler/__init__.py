"""Translates rules from Python to LLVM's assembly language, with nothing but the standard library.

The rules are run symbolically. Whatever is known beforehand (the game's fields, constants, the
length of a tuple) is worked out on the spot, and code is written only for what depends on the
position. A value whose type is known lives in registers, and any other is boxed in one word. Where
the machine code could part from the interpreter, it stops at a *trap*, and the interpreter is
asked about that position.

From the bottom up: ``ir`` writes instructions; ``runtime`` has strings, lists, sets and dicts;
``state`` tracks values and variables; ``library`` has Python's built-ins; ``frontend`` walks the
syntax tree; ``codec`` turns positions into keys; and ``entries`` puts one game together. Private.
"""

from cgt.compiler.codec.codec import WIDEST, Codec
from cgt.compiler.entries.expansion import PLAYING, Question, Translator, transcoder
from cgt.compiler.entries.grundy_table import grundy_program
from cgt.compiler.entries.program import ENTRY, Program, place_of_hook
from cgt.compiler.frontend.translator import each_move
from cgt.compiler.ir.traps import Stop, Trap

__all__ = [
    "ENTRY",
    "PLAYING",
    "WIDEST",
    "Codec",
    "Program",
    "Question",
    "Stop",
    "Translator",
    "Trap",
    "each_move",
    "grundy_program",
    "place_of_hook",
    "transcoder",
]
