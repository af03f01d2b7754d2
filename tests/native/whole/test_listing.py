"""Every way of listing a game and of working back, forced on games that are small."""

import logging
import tempfile

import attrs
import pytest

import cgt
from cgt.games import HandGame
from cgt.native.graph import index
from cgt.native.whole import crew, dense, density, edges, extension, hashed, retrograde
from cgt.solvers import Compiled

from comparing import assert_same
from rulebook import Rooms


@attrs.frozen
class OneRoom(Rooms):
    tier = None


GAMES = [HandGame(11), OneRoom(3, 500), cgt.misere(OneRoom(3, 500))]


@pytest.fixture(autouse=True)
def _all_is_large(monkeypatch, caplog):
    caplog.set_level(logging.DEBUG, "cgt")
    monkeypatch.setattr(hashed, "_FEWEST_TO_SHARE", 64)
    monkeypatch.setattr(hashed, "_SECONDS_ALONE", 0)
    monkeypatch.setattr(dense, "_FEWEST_TO_SHARE", 64)
    monkeypatch.setattr(dense, "_QUEUE", 128)
    monkeypatch.setattr(crew, "_MOST_EDGES", 256)
    monkeypatch.setattr(edges, "_MOST_IN_MEMORY", 4096)
    monkeypatch.setattr(extension, "_LARGE", 100)
    monkeypatch.setattr(index, "_SLOTS", 256)


@pytest.fixture
def _soon_dense(monkeypatch):
    monkeypatch.setattr(density, "_FEWEST_POSITIONS", 200)


@pytest.fixture(params=["passes", "reversal"])
def _either_way_back(request, monkeypatch):
    if request.param == "passes":
        monkeypatch.setattr(retrograde, "_reversers", lambda *_: 0)
    else:
        monkeypatch.setattr(retrograde, "_MOST_PASSES", 1)


@pytest.mark.usefixtures("_either_way_back")
@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("game", [*GAMES, OneRoom(3, 900, 2**61)], ids=repr)
def test_a_hash_table_on_any_number_of_threads(game, threads, caplog):
    assert_same(cgt.solve(game, solver=Compiled(threads=threads)), game, 7)
    assert "array" not in caplog.text


@pytest.mark.usefixtures("_either_way_back", "_soon_dense")
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_an_array_on_any_number_of_threads(game, threads, caplog):
    assert_same(cgt.solve(game, solver=Compiled(threads=threads)), game, 7)
    assert "indexes an array" in caplog.text


@attrs.frozen
class Torus(cgt.Game):
    """A walk that fills a square, and from its last corner may leave it."""

    beyond: object

    def moves(self, position):
        x, y = position
        if position == (31, 31):
            yield self.beyond
        if type(x) is int and 0 <= x < 32 and (x * x + y) % 23 != 22:
            yield (2 * x + 1) % 32, y
            yield y, (x + 3 * y) % 32
            yield (x + 7) % 32, (y + x) % 32


@pytest.mark.usefixtures("_soon_dense")
@pytest.mark.parametrize(("beyond", "boxes"), [((-2, 5), 2), ((10**9, 0), 1), (("end", 0), 1)])
def test_a_position_that_is_outside_the_array(beyond, boxes, caplog, monkeypatch):
    monkeypatch.setattr("cgt.native.encoding.playouts._LONGEST_PLAY", 1)
    monkeypatch.setattr(density, "_FEWEST_POSITIONS", 1)
    monkeypatch.setattr(density.Density, "_look", lambda *_: density.Box(((0, 31), (0, 31))))
    monkeypatch.setattr("cgt.native.encoding.expander._FUEL", 1 << 12)
    solution = cgt.solve(Torus(beyond), (0, 0), solver="compiled")
    expected = cgt.solve(Torus(beyond), (0, 0), solver="minimax")
    assert (solution.counts, solution.distance) == (expected.counts, expected.distance)
    assert caplog.text.count("indexes an array") == boxes


@pytest.mark.usefixtures("_either_way_back", "_soon_dense")
def test_new_positions_build_on_the_array_and_all_can_be_saved(tmp_path, caplog):
    game, reports = OneRoom(3, 500), []
    solution = cgt.solve(game, solver="compiled", progress=reports.append)
    assert "indexes an array" in caplog.text
    known = reports[-1].positions
    for start in [(1, 5, 0), (0, 10**6, 1), (2, 3, 1)]:
        newer = solution.at(start)
        assert start[0] > 0 or 0 < reports[-1].positions < known / 4
        assert_same(newer, game, 11)
    for one in (solution, newer):
        cgt.save(one, tmp_path / "table")
        assert_same(cgt.load(tmp_path / "table", game), game, 11)


@pytest.mark.parametrize("failing", ["opening", "writing"])
def test_edges_stay_in_memory_if_the_disk_will_not_take_them(failing, monkeypatch, tmp_path):
    write, count = edges._File.write, iter(range(10**9))

    def fill_up(file, offset, piece):
        write(file, offset, piece.first(1, 1) if (is_full := next(count) > 20) else piece)
        if is_full:
            raise OSError("No space left on device")

    if failing == "opening":
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    else:
        monkeypatch.setattr(edges._File, "write", fill_up)
    assert_same(cgt.solve(GAMES[0], solver="compiled"), GAMES[0], 7)
    assert failing == "opening" or next(count) > 21


def test_an_interruption_at_any_point_spoils_nothing(monkeypatch):
    game, check, left = OneRoom(4, 900), cgt.solvers.Budget.check, [-1]

    def check_or_stop(budget, positions):
        left[0] -= 1
        if left[0] == 0:
            raise KeyboardInterrupt
        check(budget, positions)

    solution = cgt.solve(game, (-3, 0, 0), solver=Compiled(threads=2))
    monkeypatch.setattr(cgt.solvers.Budget, "check", check_or_stop)
    for stops, left[0] in enumerate(range(1, 10**6, 3)):  # noqa: B007
        try:
            whole = solution.at(game.start())
            break
        except KeyboardInterrupt:
            pass
    left[0] = -1
    assert stops > 10
    assert_same(whole, game, 3)
