"""How the catalogue's games display themselves in a notebook."""

from __future__ import annotations

from typing import ClassVar

from cgt.core.display.boards import position_html
from cgt.core.partizan import rules_of_either
from cgt.core.rules import MISSING


class Pictured:
    """Displays the start. A game on a graph says how with ``_network(position)``."""

    __slots__ = ()

    _squared: ClassVar[bool] = False
    """Whether each character that ``show`` gives is a square of a board."""

    def _repr_html_(self) -> str:
        rules = rules_of_either(self)
        return position_html(self, rules, rules.admit(MISSING))


class OnSquares(Pictured):
    """A game whose ``show`` gives one character for each square of a board."""

    __slots__ = ()

    _squared = True
