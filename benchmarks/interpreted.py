"""The pure-Python solvers against what one writes by hand: ``python benchmarks/interpreted.py``."""

import functools
import sys
import tempfile
import threading
from collections import deque
from unittest import mock

import rules
from measure import fastest, process, report

import cgt


def dict_and_queue(moves, start):
    """Return the number of won positions, having found every outcome and distance."""
    parents, undecided, queue = {start: []}, {}, deque([start])
    verdicts, decided = {}, deque()
    while queue:
        position, count = queue.popleft(), 0
        for move in moves(position):
            count += 1
            known = parents.get(move)
            if known is None:
                parents[move] = [position]
                queue.append(move)
            else:
                known.append(position)
        undecided[position] = count
        if not count:
            verdicts[position] = False, 0
            decided.append(position)
    while decided:
        position = decided.popleft()
        won, distance = verdicts[position]
        for parent in parents[position]:
            if parent not in verdicts:
                undecided[parent] -= 1
                if not won or not undecided[parent]:
                    verdicts[parent] = not won, distance + 1
                    decided.append(parent)
    return sum(won for won, _ in verdicts.values())


def cached_recursion(moves, start, splits):
    @functools.cache
    def grundy(position):
        if splits:
            seen = set()
            for move in moves(position):
                value = 0
                for part in move._parts:  # Iterating a Sum sorts it, which would flatter us.
                    value ^= grundy(part)
                seen.add(value)
        else:
            seen = {grundy(move) for move in moves(position)}
        value = 0
        while value in seen:
            value += 1
        return value

    return grundy(start)


def compare(what, ours, theirs, target):
    mine, baseline = fastest(ours, theirs)
    report(what, mine / baseline, target, f"{mine:.2f} s, {baseline:.2f} s")


def minimax(moves, start):
    return cgt.solve(moves, start, solver="minimax").counts[cgt.Outcome.WIN]


def solvers():
    games = {
        "hand game": (rules.Hands(24).moves, (1, 1, 1, 1)),
        "take_away": (rules.take_away, 300_000),
        "nim": (rules.nim, (30, 30, 30)),
    }
    for name, game in games.items():
        calls = functools.partial(minimax, *game), functools.partial(dict_and_queue, *game)
        compare(f"minimax / dict and queue, {name}", *calls, 1.2)
    games = [(rules.take_away, 300_000), (rules.king, (400, 400))]
    games += [(rules.nim, (30, 30, 30)), (rules.strip, 1500)]
    for moves, start in games:
        compare(
            f"grundy / functools.cache, {moves.__name__}",
            functools.partial(without_compiling, moves, start),
            functools.partial(cached_recursion, moves, start, moves is rules.strip),
            1.5,
        )


def without_compiling(moves, start):
    with mock.patch("cgt.native.runtime.loading.require_extra", side_effect=cgt.UnsupportedError):
        return cgt.grundy(moves, start)


def commands():
    without_extras = "import sys; sys.modules['numba'] = sys.modules['numpy'] = None; "
    with tempfile.NamedTemporaryFile("w") as sheets:
        sheets.writelines(f"{w} {h}\n" for w in range(2, 201) for h in range(2, 201))
        sheets.flush()
        code = f"{without_extras}import cgt.cli; cgt.cli.main(['poj', '2311', {sheets.name!r}])"
        answers, seconds, _ = process(sys.executable, "-c", code)
    assert len(answers.split()) == 199 * 199
    report("cgt poj 2311, every sheet, seconds", seconds, 1)
    code = "import time; t = time.perf_counter(); import cgt; print(time.perf_counter() - t)"
    report("import cgt, seconds", float(process(sys.executable, "-c", code)[0]), 0.15)


if __name__ == "__main__":
    commands()
    # The recursive baseline needs a far deeper stack than Python gives by default.
    sys.setrecursionlimit(10**7)
    threading.stack_size(1 << 30)
    thread = threading.Thread(target=solvers)
    thread.start()
    thread.join()
