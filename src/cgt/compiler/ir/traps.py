"""Why machine code gives up on a position.

A failure is described by a *code*. Its low byte numbers the Python exception that it stands for,
and is 0 if the rules must not catch it, as with a full heap. The rest identifies the reason.
"""

from __future__ import annotations

import enum
import zlib

import attrs

from cgt.core.errors import UnsupportedError

CATCHABLE: tuple[type[BaseException], ...] = (
    AssertionError,
    IndexError,
    KeyError,
    StopIteration,
    ValueError,
    ZeroDivisionError,
)
"""The exceptions that machine code raises exactly where Python does, numbered from 1."""

EXCEPTION_MASK = 255
PLACE_SHIFT = 40
"""A trap's number is its code, with the number of its line of source above this bit."""


class Stop(enum.Enum):
    """What an engine can do about a trap."""

    FAULT = enum.auto()
    """Nothing: the interpreter would raise here, or do something that machine code cannot."""
    OVERFLOW = enum.auto()
    HEAP_FULL = enum.auto()
    MOVES_FULL = enum.auto()
    OUT_OF_FUEL = enum.auto()
    MISFIT = enum.auto()
    """A position does not fit the codec."""


@attrs.frozen
class Trap:
    """Where and why machine code gave up."""

    stop: Stop
    place: str
    reason: str


@attrs.frozen
class Failure:
    """One way to give up, wherever it happens."""

    reason: str
    stop: Stop = Stop.FAULT
    exception: int = 0

    @property
    def code(self) -> int:
        """A number that depends on nothing else, so that modules compiled apart agree on it."""
        return zlib.crc32(f"{self.stop.name} {self.reason}".encode()) << 8 | self.exception


class Unreachable(Exception):
    """Control cannot get past this point, so there is nothing to translate after it."""


class TooNarrow(UnsupportedError):
    """A constant does not fit the program's integers."""


class TooLong(UnsupportedError):
    """The program has grown past the size that is quick to compile."""
