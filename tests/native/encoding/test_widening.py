"""Games that outgrow their first codec, at a depth which no playout reaches."""

import attrs
import pytest

import cgt
from cgt.core.rules import Rules
from cgt.native.encoding import playouts
from cgt.native.encoding.questions import Successors
from cgt.native.graph.index import Index
from cgt.native.search.searcher import Searcher
from cgt.native.tiers.folder import Folder
from cgt.native.tiers.sweep import Sweep
from cgt.native.whole.hashed import HashedListing
from cgt.solvers import Budget, Compiled

LATE = 40


@pytest.fixture(autouse=True)
def _short_playouts(monkeypatch):
    monkeypatch.setattr(playouts, "_LONGEST_PLAY", 15)


@attrs.frozen
class Walk(cgt.Game):
    """A walk of one or two steps at a time, whose bag or whose integers grow near the end."""

    change: str

    def start(self):
        return 0, 0, ("a",)

    def moves(self, position):
        step, lane, bag = position
        for after in range(step + 1, min(step + 3, LATE + 9)):
            turn = (lane + after) % 5
            yield after, turn, bag
            if after == LATE and self.change == "letters":
                yield after, turn, ("d",)
            elif after >= LATE and self.change == "layout" and len(bag) < 6:
                yield after, turn, (*bag, (None, "xy"[lane % 2]))
            elif after == LATE and self.change == "overflow":
                yield after, (lane << step + 30) % 7, bag
            elif after == 3:
                yield after, turn, ("bc"[lane % 2],)


class TieredWalk(Walk):
    def tier(self, position):
        return position[0] // 10


CHANGES = ["letters", "layout", "overflow"]


def assert_right(solution, game):
    expected = cgt.solve(game, solver="minimax")
    assert solution.solver == "compiled"
    assert (solution.distance, solution.counts) == (expected.distance, expected.counts)
    assert list(solution.line()) == list(expected.line())


@pytest.mark.parametrize("change", CHANGES)
def test_the_whole_graph_is_listed_once(change, calls):
    runs, rekeys = calls(HashedListing, "run"), calls(Index, "rekey")
    assert_right(cgt.solve(Walk(change), solver="compiled"), Walk(change))
    assert len(runs) == 1
    assert bool(rekeys) == (change == "layout")


@pytest.mark.usefixtures("_compile_at_once")
def test_alpha_beta_keeps_its_stack_and_table(calls):
    def positions_searched():
        reports = []
        outcome = cgt.solve(Walk("layout"), solver="alpha-beta", progress=reports.append).outcome
        assert outcome is cgt.solve(Walk("layout"), solver="minimax").outcome
        return reports[-1].positions

    rekeys = calls(Searcher, "_rekey")
    first, count = positions_searched(), len(rekeys)
    again = positions_searched()  # This begins with the codec that the first ended with.
    assert 0 < count == len(rekeys)
    assert first < 1.1 * again


@pytest.mark.parametrize("change", CHANGES)
def test_tiers_keep_their_work_and_can_be_resumed(change, calls, tmp_path):
    game, solver = TieredWalk(change), Compiled(workdir=tmp_path, threads=2, shard_size=40)
    explored = calls(Sweep, "_explore")
    assert_right(cgt.solve(game, solver=solver), game)
    assert [number for _, number in explored if number < 3] == [0, 1, 2]
    assert (len(explored) > 5) == (change == "layout")
    assert len({path.parent for path in tmp_path.glob("*/*.keys")}) == 1
    explored.clear()
    assert_right(cgt.solve(game, solver=solver), game)
    assert not explored


@pytest.mark.parametrize("steps", [10, 45], ids=["in a later tier", "in the first"])
@pytest.mark.parametrize("entries", [1, 2])
def test_tiers_resume_after_a_change_of_layout(steps, entries, tmp_path, monkeypatch):
    class Layered(Walk):
        def tier(self, position):
            return position[0] // steps

    append, since = Folder.append, []

    def append_and_stop(folder, entry):
        append(folder, entry)
        if since or "tiers" in entry:
            since.append(entry)
        if len(since) == entries:
            raise KeyboardInterrupt

    game, solver = Layered("layout"), Compiled(workdir=tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(Folder, "append", append_and_stop)
        with pytest.raises(KeyboardInterrupt):
            cgt.solve(game, solver=solver)
    assert_right(cgt.solve(game, solver=solver), game)
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("kind", [Walk, TieredWalk])
def test_a_later_question_may_widen_and_the_table_is_saved(kind, tmp_path):
    game, odd = kind("letters"), (LATE, 1, (frozenset({3}), "q", None))
    solution, expected = (cgt.solve(game, solver=name) for name in ("compiled", "minimax"))
    assert solution.at(odd).distance == expected.at(odd).distance
    assert_right(solution.at(game.start()), game)
    cgt.save(solution, tmp_path / "table")
    loaded = cgt.load(tmp_path / "table", game)
    assert loaded.at((LATE, 0, ("d",))).solver == "saved"
    assert cgt.verify(loaded) is None


def test_a_limit_during_a_change_of_keys_spoils_nothing(monkeypatch):
    def run_out(*_):
        raise cgt.LimitError

    game = Walk("letters")
    solution = cgt.solve(game, solver="compiled")
    with monkeypatch.context() as patch:
        patch.setattr(Index, "add_all", run_out)
        with pytest.raises(cgt.LimitError):
            solution.at((LATE, 1, (1, 2, 3, 4)))
    assert_right(solution.at(game.start()), game)


def test_a_sum_that_no_playout_meets_still_leads_to_grundy_values():
    def moves(n):
        return [] if n > LATE else [cgt.Sum(n + 1, n + 1)] if n == LATE else [n + 1]

    expected = cgt.solve(moves, 0, solver="grundy").outcome
    assert cgt.solve(moves, 0, solver="compiled").outcome is expected
    with pytest.raises(cgt.UnsupportedError, match="Sum"):
        cgt.solve(cgt.misere(moves), 0, solver="compiled")


def endless_moves(n):
    while True:
        n += 1
        yield n


UNBOUNDED = {
    "moves": (endless_moves, 0),
    "play": (lambda n: [n + 1], 0),
    "integers": (lambda n: [n * n], 2),
    "strings": (lambda text: [text + text], "a"),
    "nests": (lambda nest: [(nest, nest)], ()),
    "errors": (lambda n: [n - 1, 10 // n], 5),
}


@pytest.mark.parametrize(("moves", "start"), UNBOUNDED.values(), ids=UNBOUNDED)
def test_playouts_end_whatever_the_rules_do(moves, start, monkeypatch):
    monkeypatch.undo()
    sample = playouts.sample_positions(Successors.of(Rules(moves)), start, Budget())
    assert sample[0] == start
    assert 1 < len(sample) < 2000


def test_playouts_do_not_depend_on_the_order_of_a_set(python, monkeypatch):
    script = """
import cgt
from cgt.core.rules import Rules
from cgt.native.encoding.playouts import sample_positions
from cgt.native.encoding.questions import Successors
question = Successors.of(Rules(lambda left: {left - {word} for word in left}))
sample = sample_positions(question, frozenset("abcdefghijklmnop"), cgt.solvers.Budget())
print(["".join(sorted(one)) for one in sample])
"""
    printed = set()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        printed.add(python(script))
    assert len(printed) == 1
