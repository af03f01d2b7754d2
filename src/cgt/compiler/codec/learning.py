"""Choosing a shape from sample values. The choice decides only how short and quick the keys are."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Sequence
from typing import Any

from cgt.compiler.codec.alphabet import parts_of
from cgt.compiler.codec.shapes import (
    Integer,
    Letter,
    Product,
    Reshape,
    Row,
    Samples,
    Shape,
    Subset,
    Tree,
)

_FEW_WORDS = 4
_FEW_VALUES = 64
_FEW_CELLS = 16
_LONGEST_PRODUCT = 128
_LONGEST_OUTERMOST = 4
_DEEPEST = 4


def learn(values: Samples, depth: int = 0) -> Shape:
    with contextlib.suppress(Reshape):
        return _product(values, depth) or _leaf(values).grown(values)
    return Tree().grown(values)


def _leaf(values: Sequence[Any]) -> Shape:
    classes, distinct = set(map(type, values)), set(values)
    if all(issubclass(cls, int) for cls in classes):
        if len(classes) == 1:
            return Integer(classes.pop())
        return Letter() if len(distinct) <= _FEW_VALUES else Integer(None)
    if classes == {frozenset}:
        return Subset()
    if classes == {str}:
        is_word = len(distinct) <= _FEW_WORDS < len(values) // 16
        return (
            Letter()
            if is_word or max(map(len, distinct)) == 1 == min(map(len, distinct))
            else Row(cls=str)
        )
    if classes == {tuple}:
        items = set(itertools.chain.from_iterable(distinct))
        return Row() if len(items) <= _FEW_VALUES or not any(map(_is_nested, items)) else Tree()
    return (
        Letter() if len(distinct) <= _FEW_VALUES or not any(map(_is_nested, distinct)) else Tree()
    )


def _is_nested(value: Any) -> bool:
    return any(parts_of(part) is not None for part in parts_of(value) or ())


def _product(values: Samples, depth: int) -> Shape | None:
    """Return a shape for each part, if all the values have the same parts."""
    classes = set(map(type, values))
    is_blurred = len(classes) > 1
    if is_blurred and not all(issubclass(cls, tuple) for cls in classes):
        return None
    rows = [parts_of(value) for value in values]
    if None in rows or len(set(map(len, rows))) > 1:  # type: ignore[arg-type]
        return None
    columns = list(zip(*rows, strict=True))
    if classes == {tuple} and _is_row_of_cells(columns, depth):
        return None
    parts = tuple(learn(Samples(column, values.poll), depth + 1) for column in columns)
    return Product(tuple if is_blurred else classes.pop(), parts, is_blurred)


def _is_row_of_cells(columns: list[tuple[Any, ...]], depth: int) -> bool:
    if len(columns) > _LONGEST_PRODUCT or depth > _DEEPEST:
        return True
    if len(columns) <= (2 if depth else _LONGEST_OUTERMOST):
        return False
    if all(len(set(map(type, column))) == 1 and isinstance(column[0], int) for column in columns):
        return False
    cells = set(itertools.chain.from_iterable(columns))
    lengths = {len(cell) if type(cell) in (tuple, str) else 0 for cell in cells}
    if len(lengths) == 1 and lengths.pop() > 2:  # They are the rows of a board.
        return False
    is_flat = all(parts_of(cell) is None and type(cell) is not frozenset for cell in cells)
    return len(cells) <= (
        _FEW_VALUES if len(columns) > _LONGEST_OUTERMOST else _FEW_CELLS * is_flat
    )
