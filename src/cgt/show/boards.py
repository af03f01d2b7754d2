"""A position as an object that a notebook displays as a picture."""

from __future__ import annotations

from typing import Any

import attrs

from cgt.core.display.boards import position_html
from cgt.core.partizan import rules_of_either
from cgt.core.rules import MISSING


@attrs.frozen(repr=False)
class _Picture:
    """HTML in a notebook, and text anywhere else."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


def board(game: Any, position: Any = MISSING) -> object:
    """Return a position as a picture in a notebook, and as the game's ``show`` anywhere else.

    >>> cgt.show.board(cgt.games.Clobber("xo|ox"))
    xo
    ox
    """
    rules = rules_of_either(game)
    position = rules.admit(position)
    return _Picture(rules.show(position), position_html(game, rules, position))
