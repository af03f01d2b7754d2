"""The operators of ``enum.Flag``."""

from __future__ import annotations

from typing import Any


def _value(flag: Any, other: Any) -> Any:
    if not isinstance(other, type(flag)):
        raise NotImplementedError("a flag is combined with something else")
    return other.value


def _members(flag: Any) -> Any:
    return [member for member in type(flag) if member.value & flag.value]


METHODS: dict[str, Any] = {
    "__or__": lambda flag, other: type(flag)(flag.value | _value(flag, other)),
    "__and__": lambda flag, other: type(flag)(flag.value & _value(flag, other)),
    "__xor__": lambda flag, other: type(flag)(flag.value ^ _value(flag, other)),
    "__invert__": lambda flag: type(flag)(type(flag)._flag_mask_ & ~flag.value),
    "__contains__": lambda flag, other: not _value(flag, other) & ~flag.value,
    "__bool__": lambda flag: flag.value != 0,
    "__len__": lambda flag: flag.value.bit_count(),
    "__iter__": lambda flag: iter(_members(flag)),
}
