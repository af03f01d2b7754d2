"""Finding the hooks that a game really supplies."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cgt.core.errors import RulesError, quote
from cgt.core.formula import Formula
from cgt.core.game import Game

Hook = Callable[..., Any]

# Overriding one of these cannot change who wins, so an inherited formula stays valid.
_HARMLESS = frozenset({"start", "show", "canonical", "tier", "check_position", "_abc_impl"})
_FORMULA_METHODS = ("outcome", "winning_moves", "grundy", "moves_to_value", "misere")


def find_moves(game: object) -> Hook:
    """Return the move function of a game, or of a plain function that stands for one."""
    if isinstance(game, type):
        name = game.__name__
        raise RulesError(f"{name} is a class; pass an instance of it, such as {name}()")
    moves = find_hook(game, "moves")
    if moves is not None:
        return moves
    if callable(game):
        return game
    if hasattr(game, "left_moves"):
        raise RulesError(
            f"{quote(game)} is partizan: ask for its value, or pass its alternating() game"
        )
    raise RulesError(f"{quote(game)} is not a game: it has no moves method and is not a function")


def find_hook(game: object, name: str, base: type = Game) -> Hook | None:
    """Return a hook, or ``None`` if the game leaves it at the default."""
    hook: Hook | None = getattr(game, name, None)
    if hook is None or getattr(hook, "__func__", None) is getattr(base, name):
        return None
    if not callable(hook):
        raise RulesError(f"{type(game).__name__}.{name} must be a method, not {quote(hook)}")
    return hook


def find_formula(game: object) -> Formula[Any, Any] | None:
    """Return the game's formula, unless it was written for rules that have since changed."""
    hook = find_hook(game, "formula")
    return None if hook is None or _rules_changed(game) else as_formula(hook())


def as_formula(formula: object) -> Formula[Any, Any] | None:
    """Give the default methods to an object that has only some of a formula's."""
    if formula is None or isinstance(formula, Formula):
        return formula
    methods = {
        name: staticmethod(getattr(formula, name))
        for name in _FORMULA_METHODS
        if hasattr(formula, name)
    }
    if not methods:
        raise RulesError(f"formula() must return a cgt.Formula or None, not {quote(formula)}")
    complete: Formula[Any, Any] = type("Formula", (Formula,), methods)()
    return complete


def _rules_changed(game: object) -> bool:
    """Tell whether anything was overridden since the class that wrote ``formula``."""
    kind = type(game)
    own = getattr(game, "__dict__", {})
    author = next((base for base in kind.__mro__ if "formula" in vars(base)), None)
    if author is None or "formula" in own:
        return False
    written, current = _attributes(author), _attributes(kind)
    names = {name for name in written if not name.startswith("__")} | {"moves", "result", "player"}
    return any(
        current.get(name) is not written.get(name) or callable(own.get(name))
        for name in names - _HARMLESS
        # A formula beside an abstract helper was written for any subclass's version of it.
        if name == "moves" or not getattr(written.get(name), "__isabstractmethod__", False)
    )


def _attributes(kind: type) -> dict[str, object]:
    return {name: value for base in reversed(kind.__mro__) for name, value in vars(base).items()}
