"""How the catalogue's games display themselves in a notebook."""

from __future__ import annotations

from typing import Any, ClassVar, NamedTuple


class Network(NamedTuple):
    """A graph to draw. A colour is ``l``, ``r``, ``e`` for either player's, or empty for none."""

    vertices: dict[Any, str]
    edges: list[tuple[Any, Any, str]]
    ground: int | None = None


class Pictured:
    """Displays the start. A game on a graph says how with ``_network(position)``."""

    __slots__ = ()

    _squared: ClassVar[bool] = False
    """Whether each character that ``show`` gives is a square of a board."""

    def _repr_html_(self) -> str:
        from cgt.show.boards import board

        picture: Any = board(self)
        return str(picture.html)


class OnSquares(Pictured):
    __slots__ = ()

    _squared = True
