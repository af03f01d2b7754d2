"""Operations that kernels need and numba lacks. :mod:`.numba_backend` writes their code."""

from typing import Any


def prefetch(array: Any, index: Any) -> None:
    """Start to fetch an element of an array, counted as if the array were flat."""
    raise TypeError("only a kernel can call prefetch()")


def call_address(address: int, arguments: tuple[Any, ...]) -> int:
    """Call the C function at an address, on integers and on pointers to the data of arrays."""
    raise TypeError("only a kernel can call call_address()")
