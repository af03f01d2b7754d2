"""How kernels are compiled, and two operations that they need and numba lacks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile a function that allocates nothing, and keep the result on disk."""
    options = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True, "forceinline": True}
    compiled: F
    try:
        compiled = numba.njit(function, cache=True, **options)
    except RuntimeError:  # There is no folder that numba may write to.
        compiled = numba.njit(function, **options)
    return compiled


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        offset = context.cast(builder, arguments[1], index, types.intp)
        address = builder.bitcast(builder.gep(data, [offset]), cgutils.voidptr_t)
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, flag(0), flag(3), flag(1)])  # Read, keep close, data.

    return types.void(array, index), write


def _call_address(_: Any, address: Any, values: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        passed = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else context.cast(builder, value, kind, types.int64)
            for kind, value in zip(values, cgutils.unpack_tuple(builder, arguments[1]), strict=True)
        ]
        kind = ir.FunctionType(ir.IntType(64), [value.type for value in passed])
        return builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), passed)

    return types.int64(address, values), write


prefetch = intrinsic(_prefetch)
"""``prefetch(array, index)`` starts to fetch an element, counted as if the array were flat."""

call_address = intrinsic(_call_address)
"""``call_address(address, arguments)`` calls a C function on a tuple of integers and arrays."""
