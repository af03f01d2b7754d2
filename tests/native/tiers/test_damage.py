"""A damaged workdir gives right answers or StorageError, and solving again repairs it."""

import os
import random
import shutil

import attrs
import numpy as np
import pytest

import cgt
from cgt.native.tiers import files, sweep
from cgt.native.tiers.files import File
from cgt.solvers import Compiled

import oracle
from rulebook import Rooms

GAME = Rooms(5, 30)


def flip(path, _=None):
    with open(path, "r+b") as file:
        first = file.read(1)[0]
        file.seek(0)
        file.write(bytes([first ^ 3]))


def cut_short(path, _):
    with open(path, "r+b") as file:
        file.truncate(path.stat().st_size // 2)


def delete(path, _):
    path.unlink()


def overwrite(path, other):
    shutil.copyfile(other, path)


every_damage = pytest.mark.parametrize("damage", [flip, cut_short, delete, overwrite])


def verdicts(solution):
    moves = lambda p: () if GAME.result(p) else GAME.moves(p)  # noqa: E731
    found = map(solution.at, sorted(oracle.reachable(moves, GAME.start())))
    return solution.counts, [(one.outcome, one.distance) for one in found]


@pytest.fixture(scope="module")
def expected():
    return verdicts(cgt.solve(GAME, solver="minimax"))


@pytest.fixture
def solve(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", 64)
    monkeypatch.setattr("cgt.native.tiers.shards._KEYS_PER_SEARCH", 8)
    return lambda game=GAME, **options: cgt.solve(
        game, solver=Compiled(workdir=tmp_path / "work", threads=2, **options)
    )


@pytest.fixture
def work_done(monkeypatch):
    done = []
    for name in ("_explore", "_decide"):

        def noted(self, number, name=name, step=getattr(sweep.Sweep, name)):  # noqa: B008
            done.append((name, number))
            step(self, number)

        monkeypatch.setattr(sweep.Sweep, name, noted)
    return done


@every_damage
@pytest.mark.parametrize("kind", ["keys", "verdicts"])
def test_damage_is_reported_and_only_that_tier_is_redone(
    damage, kind, solve, expected, work_done, tmp_path
):
    solution = solve()
    assert verdicts(solution) == expected  # So that every file has been read once.
    other, *rest = sorted(tmp_path.glob(f"work/*/tier*.{kind}"))
    path = next(path for path in rest if path.read_bytes() != other.read_bytes())
    damage(path, other)
    for use in (verdicts, cgt.verify, lambda it: cgt.save(it, tmp_path / "table")):
        with pytest.raises(cgt.StorageError, match=f"{path.name} is missing or damaged.*again"):
            use(solution)
    assert [path.name for path in tmp_path.iterdir()] == ["work"]
    work_done.clear()
    assert verdicts(solve()) == expected
    tier = int(path.name[4])
    assert work_done == [("_explore", tier)] * (kind == "keys") + [("_decide", tier)]


def test_damage_during_a_solve(solve, expected, tmp_path, monkeypatch):
    decide = sweep.Sweep._decide

    def decide_and_damage(self, number):
        decide(self, number)
        flip(next(tmp_path.glob(f"work/*/tier{number}*.verdicts")))

    with monkeypatch.context() as patch:
        patch.setattr(sweep.Sweep, "_decide", decide_and_damage)
        with pytest.raises(cgt.StorageError, match=r"verdicts is missing or damaged"):
            solve()
    assert verdicts(solve()) == expected


@pytest.mark.parametrize("shard_size", [None, 12])
def test_any_series_of_stops_and_damage(shard_size, solve, expected, tmp_path, monkeypatch):
    rng, append = random.Random(1), sweep.Folder.append

    def append_or_stop(folder, entry):
        if rng.random() < 0.1:
            raise KeyboardInterrupt
        append(folder, entry)

    monkeypatch.setattr(sweep.Folder, "append", append_or_stop)
    finished = 0
    while finished < 4:
        try:
            assert verdicts(solve(shard_size=shard_size)) == expected
            finished += 1
        except KeyboardInterrupt:
            pass
        if len(paths := sorted(tmp_path.glob("work/*/*"), key=os.path.getmtime)) > 2:
            path, other = rng.sample([path for path in paths if path.stat().st_size], 2)
            rng.choice([flip, cut_short, delete, overwrite])(path, other)


def test_a_journal_counts_only_whole_and_in_its_own_folder(solve, expected, tmp_path):
    solve(cgt.misere(GAME))
    (theirs,) = tmp_path.glob("work/*")
    solve()
    (ours,) = set(tmp_path.glob("work/*")) - {theirs}
    shutil.copytree(theirs, ours, dirs_exist_ok=True)
    assert verdicts(solve()) == expected
    lines = (ours / "journal").read_bytes().splitlines(keepends=True)
    (ours / "journal").write_bytes(b"".join(lines[:1] + lines[2:]))
    (draft := ours / "tier0.keys.cgt-0123456789ab.draft").touch()
    assert verdicts(solve()) == expected
    assert not draft.exists()


@pytest.mark.parametrize("dtype", ["<u8", "S24", "S80"])
def test_a_lookup_reads_only_a_few_blocks(dtype, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", 64)
    keys = np.sort(np.arange(1000, 1600, 2).astype(dtype))
    file, path = File.write(tmp_path / "keys", keys), tmp_path / "keys"
    for index, key in enumerate(keys):
        assert (file.searchsorted(key), file.searchsorted(key, "right")) == (index, index + 1)
    places = np.array([0, 0, 1, 90, 91, 299])
    assert file[places].tolist() == keys[places].tolist()
    flip(path)
    assert file[file.searchsorted(keys[-1]) :].tolist() == keys[-1:].tolist()
    with pytest.raises(cgt.StorageError):
        file.searchsorted(keys[0])
    with pytest.raises(cgt.StorageError):
        attrs.evolve(file, digest=file.digest ^ 1).read(299, 300)
