import errno
import itertools
import logging
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import attrs
import pytest

import cgt
from cgt import games
from cgt.native.tiers.folder import Folder
from cgt.native.tiers.site import Site
from cgt.native.tiers.workers import Workers
from cgt.solvers import Compiled

from comparing import assert_same
from rulebook import Rooms, countdown


@pytest.mark.parametrize("on_disk", [False, True])
@pytest.mark.parametrize(
    "game",
    [
        Rooms(5, 300),
        Rooms(3, 200, 2**54),
        Rooms(3, 50, -(2**70)),
        cgt.misere(Rooms(4, 100)),
        games.ConnectFour(4, 3),
    ],
    ids=repr,
)
def test_tiers_agree_with_minimax(game, on_disk, tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "cgt")
    solver = Compiled(threads=3, workdir=tmp_path if on_disk else None, shard_size=200)
    solution = cgt.solve(game, solver=solver)
    assert_same(solution, game, 3)
    assert "does not go by tiers" not in caplog.text
    assert any(tmp_path.glob("*/*.verdicts")) == on_disk
    cgt.save(solution, tmp_path / "table")
    assert_same(cgt.load(tmp_path / "table", game), game, 3)


def test_a_position_that_the_start_does_not_reach():
    game = Rooms(3, 40)
    assert_same(cgt.solve(game, solver="compiled").at((2, 10**6, 1)), game)


class Falling(cgt.Game):
    def moves(self, n):
        return [n - 1] if n else []

    def tier(self, n):
        return -n if n > 3 else -9


def test_a_move_that_lowers_the_tier():
    with pytest.raises(cgt.RulesError, match="a move from 4 lowers tier"):
        cgt.solve(Falling(), 6, solver="compiled")


def test_many_thin_tiers_are_solved_whole():
    class Thin(Falling):
        def tier(self, n):
            return -n

    assert cgt.solve(Thin(), 300_000, solver="compiled").distance == 300_000


class Rows(cgt.Game):
    """A position may step to the next column of its own row, or of the row below."""

    def moves(self, position):
        row, left = position
        return [
            (to, left - 1) for to in (row, row - 1) if to >= 0 and left > 0 and to * left % 7 < 6
        ]

    def tier(self, position):
        return -position[1]


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_new_position_is_listed_only_as_far_as_the_known_ones(on_disk, tmp_path):
    reports, solver = [], Compiled(workdir=tmp_path if on_disk else None)
    solution = cgt.solve(Rows(), (200, 120), solver=solver, progress=reports.append)
    known, newer = reports[-1].positions, solution.at((200, 121))
    assert 0 < reports[-1].positions < known / 4
    assert_same(newer, Rows(), 25)
    cgt.save(newer, tmp_path / "table")
    assert_same(cgt.load(tmp_path / "table", Rows()), Rows(), 25)


def test_a_large_new_part_gets_tiers_of_its_own(monkeypatch, tmp_path):
    monkeypatch.setattr("cgt.native.whole.extension._LARGE", 100)
    solution = cgt.solve(Rows(), (3, 3), solver=Compiled(workdir=tmp_path))
    large = solution.at((30, 30))
    assert len(list(tmp_path.iterdir())) == 2
    assert_same(large, Rows())


@pytest.mark.parametrize("shard_size", [None, 30_000])
def test_a_long_path_within_a_tier_takes_few_steps(shard_size, tmp_path):
    solver = Compiled(workdir=tmp_path, shard_size=shard_size)
    assert cgt.solve(countdown, 50_000, solver=solver).distance == 50_000
    assert journal_lines(tmp_path) < 150


def test_a_tier_that_is_too_wide(tmp_path):
    class Wide(Falling):
        def tier(self, n):
            return 2**70 - n

    assert cgt.solve(Wide(), 9, solver="compiled").distance == 9
    with pytest.raises(cgt.UnsupportedError, match="60 bits"):
        cgt.solve(Wide(), 9, solver=Compiled(workdir=tmp_path))


@attrs.frozen
class OneRoom(Rooms):
    tier = None


def test_a_cyclic_game_without_tiers_resumes_after_any_step(tmp_path, monkeypatch):
    game, append, written = OneRoom(2, 90), Folder.append, []
    monkeypatch.setattr("cgt.native.tiers.forward._THIN_ROUND", 0)

    def append_and_stop(folder, entry):
        append(folder, entry)
        written.append(entry)
        raise KeyboardInterrupt

    def solve(name):
        return cgt.solve(game, solver=Compiled(workdir=tmp_path / name, shard_size=80))

    solve("at once")
    monkeypatch.setattr(Folder, "append", append_and_stop)
    for _ in range(journal_lines(tmp_path / "at once")):
        with pytest.raises(KeyboardInterrupt):
            solve("by steps")
    assert_same(solve("by steps"), game)
    assert {"closure", "rounds"} < {name for entry in written for name in entry}
    assert {path.suffix for path in tmp_path.glob("*/*/*")} == {"", ".keys", ".verdicts"}


@pytest.mark.parametrize("game", [OneRoom(2, 90), games.ConnectFour(3, 3)], ids=repr)
def test_what_does_not_fit_in_memory_goes_through_the_workdir(game, tmp_path, monkeypatch):
    monkeypatch.setattr(Site, "waves_for", lambda *_: 100)
    assert_same(cgt.solve(game, solver=Compiled(workdir=tmp_path, shard_size=80)), game)
    assert not list(tmp_path.glob("*/scratch*"))


def test_shards_shrink_with_the_memory_at_hand(tmp_path, monkeypatch):
    monkeypatch.setattr("cgt.native.tiers.site._SMALLEST_SHARD", 8)
    for name, memory in [("much", 1 << 30), ("little", 1 << 18)]:
        monkeypatch.setattr(Workers, "memory", memory)
        cgt.solve(games.ConnectFour(4, 3), solver=Compiled(workdir=tmp_path / name, threads=1))
    much, little = (len(list(tmp_path.glob(f"{name}/*/*.keys"))) for name in ("much", "little"))
    assert much == 13 < little / 2


def test_a_full_disk_loses_one_step(tmp_path, monkeypatch):
    game, solver, fsync = OneRoom(2, 90), Compiled(workdir=tmp_path, shard_size=80), os.fsync
    calls = itertools.count(1)

    def fill_up(descriptor):
        if next(calls) % 40 == 0:
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", fill_up)
    failures, solution = 0, None
    while solution is None and failures < 20:
        try:
            solution = cgt.solve(game, solver=solver)
        except cgt.StorageError as error:
            failures += "No space left" in str(error) or 100
        assert not list(tmp_path.glob("*/*.draft"))
    assert failures > 1
    assert_same(solution, game)


def test_it_goes_on_from_any_point_of_its_journal(tmp_path):
    game, solver = Rooms(4, 120), Compiled(workdir=tmp_path)
    expected = cgt.solve(game, solver="minimax").counts
    for most in range(100, sum(expected.values()), 150):
        with pytest.raises(cgt.LimitError):
            cgt.solve(game, solver=solver, limits=cgt.Limits(positions=most // 2))
    assert cgt.solve(game, solver=solver).counts == expected
    (journal,) = tmp_path.glob("*/journal")
    journal.write_bytes(journal.read_bytes()[:-20])
    assert_same(cgt.solve(game, solver=solver), game)
    reports = []
    cgt.solve(game, solver=solver, progress=reports.append)
    assert reports[-1].positions == 0


def journal_lines(folder):
    return sum(len(path.read_bytes().splitlines()) for path in Path(folder).glob("*/journal"))


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_it_outlasts_being_killed(tmp_path):
    command = [sys.executable, "-m", "cgt", "solve", "ConnectFour(5, 4)", "--workdir", tmp_path]
    for lines in (12, 17, 27):  # Twice on the way forward, and once on the way back.
        with subprocess.Popen(command) as child:
            while journal_lines(tmp_path) < lines and child.poll() is None:
                time.sleep(0.001)
            child.kill()
    assert 27 <= journal_lines(tmp_path) < 42
    game = games.ConnectFour(5, 4)
    resumed = cgt.solve(game, solver=Compiled(workdir=tmp_path))
    assert resumed.counts == cgt.solve(game, solver="compiled").counts
    assert cgt.verify(resumed, sample=200) is None


@pytest.mark.parametrize(
    "options", [{"threads": 0}, {"threads": 1.5}, {"client": "tcp://host"}, {"shard_size": 0}]
)
def test_bad_options(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        Compiled(**options)
