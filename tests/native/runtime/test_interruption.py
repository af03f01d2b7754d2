"""Each engine stops when it is told to. How soon is for the benchmarks."""

import pytest

import cgt
from cgt import games
from cgt.solvers import AlphaBeta, Compiled

ENGINES = {
    "threads": (games.HandGame(200), Compiled(threads=2), games.HandGame(5), cgt.Outcome.LOSS),
    "tiers": (games.ConnectFour(), Compiled(), games.ConnectFour(3, 3), cgt.Outcome.DRAW),
    "alpha-beta": (games.ConnectFour(), AlphaBeta(), games.ConnectFour(4, 4), cgt.Outcome.DRAW),
}
every_engine = pytest.mark.parametrize(
    ("huge", "solver", "small", "outcome"), ENGINES.values(), ids=ENGINES
)


@every_engine
def test_ctrl_c(huge, solver, small, outcome):
    def interrupt(progress):
        if progress.positions > 300_000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cgt.solve(huge, solver=solver, progress=interrupt)
    assert cgt.solve(small, solver=solver).outcome is outcome


@every_engine
@pytest.mark.parametrize(
    "limits", [cgt.Limits(positions=300_000), cgt.Limits(seconds=0.5)], ids=str
)
def test_limits(huge, solver, small, outcome, limits):
    with pytest.raises(cgt.LimitError):
        cgt.solve(huge, solver=solver, limits=limits)


@pytest.mark.parametrize("engine", ["threads", "tiers"])
def test_a_memory_limit(engine):
    huge, solver, *_ = ENGINES[engine]
    with pytest.raises(cgt.LimitError, match="memory limit"):
        cgt.solve(huge, solver=solver, limits=cgt.Limits(memory=60_000_000))
