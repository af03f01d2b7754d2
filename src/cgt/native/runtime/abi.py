"""How Python's values reach a kernel.

The arguments are flattened into *leaves*: the numbers and arrays inside any tuples, in order. A
kernel's C entry takes two pointers to 64-bit words: room for its results, and the leaves. A leaf is
an integer, a double, or the address of an array object. It returns 0 unless the kernel raised.

A *signature* has the type of each argument. That of a number is its dtype. That of an array is
``(ndarray, dtype, dimensions, flags)``, and that of a tuple is ``(class, signature of its items)``.
"""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy import ndarray

Signature: TypeAlias = tuple[Any, ...]

ENTRY = "kernel"
CONTIGUOUS, ALIGNED, WRITEABLE = 0x1, 0x100, 0x400
"""NumPy's flags, of those that change the code."""

_FLAGS = CONTIGUOUS | ALIGNED | WRITEABLE
_INT, _UNSIGNED = np.dtype(np.int64), np.dtype(np.uint64)


def flatten(values: tuple[Any, ...], leaves: list[Any]) -> Signature:
    """Return the signature of some values, and append their leaves to a list."""
    signature: list[Any] = []
    for value in values:
        if isinstance(value, ndarray):
            signature.append((ndarray, value.dtype, value.ndim, value.flags.num & _FLAGS))
            leaves.append(id(value))
        elif type(value) is int and -(1 << 63) <= value < 1 << 64:
            signature.append(_INT if value < 1 << 63 else _UNSIGNED)
            leaves.append(value)
        elif isinstance(value, tuple):
            signature.append((type(value), flatten(value, leaves)))
        else:
            number = np.asarray(value)
            if number.ndim or number.dtype.kind not in "biuf":
                raise TypeError(f"a kernel cannot take {value!r}")
            signature.append(number.dtype)
            leaves.append(number.item())
    return tuple(signature)


def leaf_format(signature: Signature) -> str:
    """Return the format in which ``struct`` packs the leaves."""
    letters = {"b": "q", "i": "q", "u": "Q", "f": "d"}
    text = ""
    for kind in signature:
        if isinstance(kind, np.dtype):
            text += letters[kind.kind]
        else:
            text += "Q" if kind[0] is ndarray else leaf_format(kind[1])
    return text
