"""Testing a game's ranking, and its moves backwards, against its moves in random plays."""

from __future__ import annotations

import random
from itertools import islice
from typing import Any

from cgt.core.budget import Budget
from cgt.core.errors import LimitError, RulesError, quote
from cgt.core.hinting import Ranking, ranking_for
from cgt.core.outcome import Outcome
from cgt.core.rules import Rules
from cgt.core.sums import Sum
from cgt.explore.inspection import MOST_MOVES, Fault, options_of

_PLAYS, _LONGEST_PLAY = 40, 100
_MOVES_TRIED = 8


def ranking_fault(rules: Rules, start: Any, budget: Budget, rng: random.Random) -> Fault | None:
    """Return the first thing that is found wrong with a game's ranking, if it has one."""
    position, seen = start, set()
    try:
        if (ranking := ranking_for(rules)) is None or type(start) is Sum:
            return None
        for _ in range(_PLAYS):
            position = rules.key(start)
            for _ in range(_LONGEST_PLAY):
                moves = _moves(rules, position)
                moves = rng.sample(moves, min(len(moves), _MOVES_TRIED))
                if position not in seen:
                    seen.add(position)
                    budget.check(len(seen))
                    _inspect(rules, ranking, position, moves, rng)
                if not moves:
                    break
                position = rules.key(moves[0])
    except RulesError as error:
        return Fault("hint", position, str(error))
    except (LimitError, MemoryError):
        raise
    except Exception as error:
        return Fault("hint", position, f"the ranking raised {quote(error)} near {quote(position)}")
    return None


def _moves(rules: Rules, position: Any) -> list[Any]:
    moves = options_of(rules, position)
    return [] if isinstance(moves, Outcome) else [one for one in moves if type(one) is not Sum]


def _inspect(
    rules: Rules, ranking: Ranking, position: Any, moves: list[Any], rng: random.Random
) -> None:
    for one in (position, *moves):
        ranking.rank_of(rules.key(one))
    if ranking.unmoves is None:
        return
    for move in moves:
        _require_way_back(rules, ranking, position, move)
    parents = list(islice(ranking.parents_of(position), MOST_MOVES))
    for parent in rng.sample(parents, min(len(parents), _MOVES_TRIED)):
        ranking.rank_of(rules.key(parent))
        children = list(map(rules.key, _moves(rules, parent)))
        if not (position in children or rules.ended(parent) or len(children) == MOST_MOVES):
            raise RulesError(
                f"unmoves({quote(position)}) gives {quote(parent)}, which has no move to it"
            )


def _require_way_back(rules: Rules, ranking: Ranking, position: Any, move: Any) -> None:
    key, keeps = rules.key(move), rules.keeps_turn(position, move)
    parents = list(islice(ranking.parents_of(key), MOST_MOVES))
    found = any(
        rules.key(one) == position and rules.keeps_turn(one, key) == keeps for one in parents
    )
    if not found and len(parents) < MOST_MOVES:
        raise RulesError(
            f"{quote(position)} has a move to {quote(key)}, but unmoves() leaves it out"
        )
