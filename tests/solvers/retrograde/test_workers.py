"""On real processes. The rules are in scripts with no guard, as they would be in a notebook."""

import subprocess
import sys

import psutil
import pytest

EAGER = """
import collections, dataclasses, enum, functools, os, pathlib, signal, sys, tempfile
import attrs, psutil
import cgt
from cgt import cli
from cgt.solvers import Minimax
from cgt.solvers.retrograde import audit, dask_workers, local_workers, workers

eager = workers.Costs(start=0, shortest=0, longest=1e6, move=0)
local_workers.LocalWorkers.costs = dask_workers.DaskWorkers.costs = eager
audit._SHARE = 1e6
tempfile.tempdir = os.getcwd()
PARENT, TWO = os.getpid(), Minimax(processes=2)

def tree(n):
    return [2 * n, 2 * n + 1] if n < 64 else []

def raised(moves, solver=TWO, start=1):
    try:
        cgt.solve(moves, start, solver=solver)
    except BaseException as error:
        return error

def dying_once(n):
    if n == 50 and os.getpid() != PARENT and not os.path.exists("died"):
        pathlib.Path("died").touch()
        os._exit(1)
    return tree(n)

def assert_nothing_is_left():
    commands = [" ".join(child.cmdline()) for child in psutil.Process().children()]
    assert all("resource_tracker" in command for command in commands), commands
    assert not list(pathlib.Path().glob("cgt-*"))
"""

NOTEBOOK = """
pathlib.Path("settings.py").write_text("LETTERS = 'a'\\ndef letters(): return LETTERS")
import settings
settings.LETTERS = "abcde"

class Side(enum.Enum):
    LEFT, RIGHT = 0, 1

Hand = collections.namedtuple("Hand", "cards")
JOKER = object()

@dataclasses.dataclass(frozen=True, slots=True)
class State:
    hand: Hand
    side: Side

@functools.cache
def size(cards):
    return 1 + size(cards - {next(iter(cards))}) if cards else 0

@attrs.frozen(slots=False)
class Cards(cgt.Game):
    after: object

    @functools.cached_property
    def deck(self):
        return frozenset([*settings.letters(), JOKER])

    def moves(self, state):
        pathlib.Path(f"seen-{os.getpid()}").touch()
        for card in self.deck - state.hand.cards:
            yield State(Hand(state.hand.cards | {card}), self.after(state.side, card))

    def player(self, state):
        return state.side.value

    def result(self, state):
        return cgt.Outcome.WIN if size(state.hand.cards) == 5 and "a" in state.hand.cards else None

def check_cards(solver):
    game = Cards(lambda side, card: side if card is JOKER else Side(1 - side.value))
    start, methods = State(Hand(frozenset()), Side.LEFT), dict(vars(State))
    spread = cgt.solve(game, start, solver=solver)
    plain = cgt.solve(game, start, solver="minimax")
    assert sum(spread.counts.values()) == 64
    assert (spread.counts, spread.distance) == (plain.counts, plain.distance)
    assert list(spread.line()) == list(plain.line())
    assert all(vars(State)[name] is method for name, method in methods.items())
    return len(list(pathlib.Path().glob("seen-*")))
"""

LOCAL = """
assert check_cards(TWO) > 1

pathlib.Path("locked.py").write_text("import threading\\nL = threading.Lock()\\nf = lambda: L")
import locked
survivor = cgt.solve(lambda n: locked.f() and dying_once(n), 1, solver=TWO)
assert survivor.counts == cgt.solve(tree, 1).counts
assert os.path.exists("died")
assert_nothing_is_left()
"""

MISHAPS = """
def crashing(n):
    return os._exit(1) if n == 50 else tree(n)

def interrupting(n):
    if n == 50:
        os.kill(PARENT, signal.SIGINT)
        while True:
            pass
    return tree(n)

class Hashed:
    def __init__(self, n):
        self.n, self.hash = n, hash((n, os.getpid()))
    def __eq__(self, other):
        return self.n == other.n
    def __hash__(self):
        return self.hash

signal.signal(signal.SIGINT, signal.default_int_handler)
local_workers._ATTEMPTS = 2
assert "died 2 times" in str(raised(crashing))
assert type(raised(interrupting)) is KeyboardInterrupt
assert "plays otherwise" in str(raised(lambda p: map(Hashed, tree(p.n)), start=Hashed(1)))
assert_nothing_is_left()
"""

COMMAND = """
pathlib.Path("rules.py").write_text(
    "def moves(n):\\n    print('noise')\\n    return [2 * n, 2 * n + 1] if n < 64 else []"
)
cli.main(["solve", "rules.py:moves", "1", "--json", "--processes", "2"])
"""

CLUSTER = """
import logging, dask
from distributed import Client, LocalCluster

def main(client):
    solver = Minimax(client=client)
    assert check_cards(solver) > 1
    survivor = cgt.solve(dying_once, 1, solver=solver)
    assert os.path.exists("died") and survivor.counts == cgt.solve(tree, 1).counts
    error = raised(lambda n: tree(n + 0 // (n - 50)), solver)
    assert (type(error), error.__notes__) == (ZeroDivisionError, ["at position 50 of <lambda>"])
    address = client.scheduler.address
    cli.main(["solve", "HandGame(4)", "--solver", "minimax", "--scheduler", address])
    client.close()
    assert survivor.at(3).distance == 5
    assert "client is closed" in str(raised(tree, solver))

if __name__ == "__main__":  # Dask's own workers need this.
    if sys.platform == "linux":
        dask.config.set({"distributed.worker.multiprocessing-method": "forkserver"})
    with LocalCluster(
        n_workers=2,
        threads_per_worker=2,
        silence_logs=logging.CRITICAL,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    ) as cluster:
        main(Client(cluster))
"""

ORPHANS = """
def moves(n):
    if n == 50:
        print(os.getpid(), flush=True)
        while True:
            pass
    return tree(n)

cgt.solve(moves, 1, solver=TWO)
"""

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals")


def test_a_notebooks_rules_and_a_lost_worker(python):
    python(EAGER + NOTEBOOK + LOCAL, timeout=120)


@posix
def test_crashes_ctrl_c_and_a_kept_hash(python):
    python(EAGER + MISHAPS, timeout=120)


def test_the_command_keeps_the_workers_prints_out_of_its_answer(python):
    answer = python(EAGER + COMMAND, timeout=120)
    assert answer.startswith('{"position": 1, "outcome": "loss"')
    assert "noise" not in answer


def test_a_cluster(python):
    pytest.importorskip("distributed")
    assert "minimax" in python(EAGER + NOTEBOOK + CLUSTER, timeout=240)


@posix
def test_workers_end_when_their_parent_is_killed(tmp_path):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", EAGER + ORPHANS], cwd=tmp_path, **pipes) as parent:
        try:
            assert psutil.Process(int(parent.stdout.readline())).ppid() == parent.pid
        finally:
            parent.kill()
        parent.communicate(timeout=120)  # The pipes stay open for as long as any child lives.
    assert not list(tmp_path.glob("cgt-*"))
