"""The POJ problems: how each is read, which game it is, and how it is answered."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import attrs

from cgt import games
from cgt.cli.numbers import Numbers
from cgt.core.errors import CycleError
from cgt.core.game import Game
from cgt.core.outcome import Outcome
from cgt.core.solution import Solution
from cgt.core.sums import Sum
from cgt.core.variants import misere
from cgt.solvers.questions import grundy

Line: TypeAlias = tuple[Game[Any, Any], list[Any]]
"""A game, and the positions of it whose answers make one line of output."""
Reader: TypeAlias = Callable[[Numbers], Iterator[Line]]
Answer: TypeAlias = Callable[[Solution[Any, Any]], str]


@attrs.frozen
class Problem:
    """How to read a judge's cases, and how to answer one."""

    read: Reader
    answer: Answer


def _either(won: str, lost: str) -> Answer:
    return lambda solution: won if solution.outcome is Outcome.WIN else lost


def _each(game: Game[Any, Any], positions: Callable[[Numbers], Iterator[Any]]) -> Reader:
    return lambda numbers: ((game, [position]) for position in positions(numbers))


def _pairs(numbers: Numbers) -> Iterator[tuple[int, int]]:
    while numbers:
        yield (
            numbers.take("the first number of a pair"),
            numbers.take("the second number of a pair"),
        )


def _positive_pairs_to_zeros(numbers: Numbers) -> Iterator[tuple[int, int]]:
    for pair in _pairs(numbers):
        if pair == (0, 0):
            return
        if min(pair) < 1:
            numbers.fail(f"both numbers must be positive, not {pair[0]} and {pair[1]}")
        yield pair
    numbers.fail("the input ends without the closing '0 0'")


def _list(numbers: Numbers, name: str) -> tuple[int, ...]:
    size = numbers.take(f"the size of {name}", 0)
    return tuple(numbers.take(f"number {index + 1} of {size} in {name}") for index in range(size))


def _counted_lists(numbers: Numbers) -> Iterator[tuple[int, ...]]:
    for case in range(1, numbers.take("the number of cases", 0) + 1):
        yield _list(numbers, f"case {case}")


def _lists(numbers: Numbers) -> Iterator[tuple[int, ...]]:
    while numbers:
        yield _list(numbers, "a case")


def _lists_to_zero(numbers: Numbers) -> Iterator[tuple[int, ...]]:
    for listed in _lists(numbers):
        if not listed:
            return
        yield listed
    numbers.fail("the input ends without the closing 0")


def _s_nim(numbers: Numbers) -> Iterator[Line]:
    for amounts in _lists_to_zero(numbers):
        game, count = games.Subtraction(amounts), numbers.take("the number of positions", 0)
        yield game, [Sum(*_list(numbers, "a position")) for _ in range(count)]


def _tokens_on_graphs(numbers: Numbers) -> Iterator[Line]:
    while numbers:
        vertices = range(numbers.take("the number of vertices", 0))
        game = games.GraphGame({v: _list(numbers, f"the edges from vertex {v}") for v in vertices})
        try:
            grundy(game, Sum[int](*vertices))
        except CycleError as error:
            numbers.fail(f"the graph has a cycle through vertex {error.cycle[0]}")
        yield from ((game, [Sum(*tokens)]) for tokens in _lists_to_zero(numbers))


def _forests(numbers: Numbers) -> Iterator[Line]:
    while numbers:
        trees = range(numbers.take("the number of graphs", 0))
        game = games.GreenHackenbush([edge for tree in trees for edge in _edges(numbers, tree)])
        yield game, [game.start()]


def _edges(numbers: Numbers, tree: int) -> Iterator[tuple[object, object]]:
    size = numbers.take("the number of vertices", 1)

    def end() -> object:
        if (vertex := numbers.take("the end of an edge", 1)) > size:
            numbers.fail(f"there is no vertex {vertex} in a graph of {size}")
        return 0 if vertex == 1 else (tree, vertex)

    for _ in range(numbers.take("the number of edges", 0)):
        yield end(), end()


PROBLEMS = {
    "1067": Problem(_each(games.Wythoff(), _pairs), _either("1", "0")),
    "1704": Problem(
        _each(games.SilverDollar(), _counted_lists), _either("Georgia will win", "Bob will win")
    ),
    "1740": Problem(_each(games.StoneGame(), _lists_to_zero), _either("1", "0")),
    "2234": Problem(_each(games.Nim(), _lists), _either("Yes", "No")),
    "2311": Problem(_each(games.CuttingGame(), _pairs), _either("WIN", "LOSE")),
    "2348": Problem(
        _each(games.Euclid(), _positive_pairs_to_zeros), _either("Stan wins", "Ollie wins")
    ),
    "2425": Problem(_tokens_on_graphs, _either("WIN", "LOSE")),
    "2960": Problem(_s_nim, _either("W", "L")),
    "2975": Problem(_each(games.Nim(), _lists_to_zero), lambda s: str(len(s.winning_moves))),
    "3480": Problem(_each(misere(games.Nim()), _counted_lists), _either("John", "Brother")),
    "3710": Problem(_forests, _either("Sally", "Harry")),
}
