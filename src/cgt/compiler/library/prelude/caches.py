"""The caches of ``functools``, on functions that are defined inside the rules."""

from __future__ import annotations

from typing import Any

from cgt.compiler.library.prelude.primitives import ABSENT
from cgt.compiler.runtime import tables


def memoised(function: Any, /) -> Any:
    return _memoised(function, None)


def _memoised(function: Any, most: Any) -> Any:
    if not callable(function):
        raise NotImplementedError("a cache is given no function")
    results = tables.new_dict()

    def remembering(*arguments: Any) -> Any:
        is_lone = len(arguments) == 1 and type(arguments[0]) in (int, str)
        key = arguments[0] if is_lone else arguments  # So Python keeps 1 apart from True.
        result = tables.get(results, key, ABSENT)
        if result is ABSENT:
            tables.put(results, key, result := function(*arguments))
            if most is not None and len(results) > most:
                raise NotImplementedError("a full cache does not compile; use maxsize=None")
        return result

    return remembering


def lru_cache(maxsize: Any = 128) -> Any:
    if maxsize is None or isinstance(maxsize, int):
        return lambda function: _memoised(function, maxsize)
    return _memoised(maxsize, 128)
