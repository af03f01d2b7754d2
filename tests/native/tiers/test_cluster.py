"""On a real cluster of separate processes. Dask leaks warnings, so it runs in a script."""

import pytest

pytest.importorskip("distributed")

SCRIPT = """
import logging, os, signal, subprocess, sys
from distributed import Client, LocalCluster
import cgt
from cgt.native.encoding import playouts
from cgt.solvers import Compiled

class Rings(cgt.Game):
    def moves(self, position):
        ring, spot = position
        if spot % 5:
            yield ring, (spot + 2) % 9
        if ring < 2 and spot % 2:
            yield ring + 1, spot
    def tier(self, position):
        return position[0]

class Spelling(cgt.Game):
    def moves(self, word):
        return [word + letter for letter in "abcdef"[: len(word) + 2]] if len(word) < 3 else []
    def tier(self, word):
        return len(word)

def main(client):
    game, killed = cgt.games.ConnectFour(4, 4), []

    def kill_one(progress):
        if progress.positions > 40_000 and not killed:
            killed.append(min(client.run(os.getpid).values()))
            os.kill(killed[0], signal.SIGKILL)

    remote = cgt.solve(game, solver=Compiled(client=client), progress=kill_one)
    assert killed
    assert remote.counts == cgt.solve(game, solver="compiled").counts
    assert remote.at(remote.best_move).outcome is cgt.Outcome.DRAW
    cgt.save(remote, "remote.cgt")
    assert cgt.verify(cgt.load("remote.cgt", game), sample=300) is None

    cyclic = cgt.solve(Rings(), (0, 1), solver=Compiled(client=client, workdir="shared"))
    assert cgt.verify(cyclic) is None

    playouts._LONGEST_PLAY = 2  # So that the workers meet a word that does not fit.
    assert cgt.verify(cgt.solve(Spelling(), "", solver=Compiled(client=client))) is None

    boards = ["2x2", "2x3", "3x3"]
    spread = cgt.table(cgt.games.Domineering, boards, executor=client.get_executor())
    assert list(spread) == list(cgt.table(cgt.games.Domineering, boards))

    command = [sys.executable, "-m", "cgt", "solve", "ConnectFour(2, 2)"]
    print(subprocess.check_output([*command, "--scheduler", client.scheduler.address], text=True))

if __name__ == "__main__":
    options = dict(n_workers=2, threads_per_worker=1, silence_logs=logging.CRITICAL)
    quiet = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    local = dict(host="127.0.0.1", dashboard_address=None, scheduler_kwargs=quiet)
    with LocalCluster(**options, **local) as cluster, Client(cluster) as client:
        main(client)
"""


def test_a_cluster_that_loses_a_worker(python):
    assert "draw" in python(SCRIPT, timeout=240)
