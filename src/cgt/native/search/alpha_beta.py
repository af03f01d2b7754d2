"""Alpha-beta in machine code, on a stack of its own so that it can stop and go on.

With three outcomes every window is a question: is the value at least 1, or at least 0? A question's
``bar`` is that number.
"""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cgt.core.budget import Budget
from cgt.core.outcome import LOST, WON
from cgt.native.encoding.compiled_rules import CompiledRules
from cgt.native.encoding.kernels import Batch, Machine, run_rules
from cgt.native.graph.kernels import PAUSED
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel, prefetch

_DONE, _NEEDS_STACK, _CYCLE = -1, -2, -3
# The columns of a frame: its move's row, its own moves' rows, and what it is asked.
_ROW, _FIRST, _NEXT, _END, _BAR, _BEGAN = range(6)
# The words of the state.
_DEPTH, _NODES, _ANSWER = range(3)
_UNASKED = -1
# An entry's last word has a bit for each bar that is reached, one for each that is not, and its
# work.
_NOT, _WORK = 2, 4
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST_ENTRIES = 1 << 16
_SAMPLE = 256
_HISTORY_MOVES, _HISTORY_PLIES = 64, 256


class Memory(NamedTuple):
    """The arrays that hold a search between two calls of its kernel."""

    table: Array
    """Pairs of entries: one kept for its work, and one for being the latest."""
    frames: Array
    rows: Array
    notes: Array
    """For each row, its place among its parent's moves, twice over, plus 1 if it keeps the turn."""
    history: Array
    state: Array


class Cyclic(Exception):
    """The search came back to a position. The argument is the positions of the line it was on."""


@kernel
def _bucket(table: Array, rows: Array, row: int) -> int:
    code = _GOLDEN
    for lane in range(rows.shape[1]):
        code = (code ^ rows[row, lane]) * _GOLDEN
        code ^= code >> np.uint64(32)
    return int(np.int64(code * _GOLDEN >> np.uint64(24))) & len(table) - 2


@kernel
def _same(a: Array, i: int, b: Array, j: int, lanes: int) -> bool:
    differs = np.uint64(0)
    for lane in range(lanes):
        differs |= a[i, lane] ^ b[j, lane]
    return bool(differs == 0)


@kernel
def _recall(table: Array, rows: Array, row: int, bar: int) -> int:
    """Return the answer to a question if the table has it, or else ``_UNASKED``."""
    bucket, lanes = _bucket(table, rows, row), rows.shape[1]
    for entry in (bucket, bucket + 1):
        if _same(table, entry, rows, row, lanes):
            facts = int(np.int64(table[entry, lanes]))
            if facts & 1 << bar:
                return 1
            if facts & 1 << _NOT + bar:
                return 0
    return _UNASKED


@kernel
def _remember(table: Array, rows: Array, row: int, bar: int, answer: int, work: int) -> None:
    entry, lanes = _bucket(table, rows, row), rows.shape[1]
    # To reach 1 is to reach 0, and to miss 0 is to miss 1.
    facts = (1 + 2 * bar) if answer else (3 - bar) << _NOT
    if _same(table, entry, rows, row, lanes):
        facts |= int(np.int64(table[entry, lanes])) & 15
    elif work >= int(np.int64(table[entry, lanes])) >> _WORK:
        for word in range(lanes + 1):
            table[entry + 1, word] = table[entry, word]
    else:
        entry += 1
    for lane in range(lanes):
        table[entry, lane] = rows[row, lane]
    table[entry, lanes] = facts | work << _WORK


@kernel
def _reaches(code: int, bar: int) -> int:
    return 1 if code == WON else 0 if code == LOST else 1 - bar


@kernel
def _open(machine: Machine, batch: Batch, memory: Memory, depth: int) -> int:
    """Stack the moves in doubt, the most promising first. Return the answer if one is plain."""
    frames, rows, notes = memory.frames, memory.rows, memory.notes
    count, bar, first = batch.ends[0], frames[depth, _BAR], frames[depth, _FIRST]
    if count == 0:
        return _reaches(machine.codes[batch.endings[0]], bar)
    for move in range(count):
        keeps, ending = batch.turns[move] & 1, batch.turns[move] >> 1
        if ending < 0:
            prefetch(memory.table, _bucket(memory.table, batch.moves, move) * (rows.shape[1] + 1))
        elif _reaches(machine.codes[ending], bar if keeps else 1 - bar) == keeps:
            return 1
    end, scores = first, memory.history[depth % _HISTORY_PLIES]
    for move in range(count):
        keeps = batch.turns[move] & 1
        if batch.turns[move] >= 0:
            continue
        known = _recall(memory.table, batch.moves, move, bar if keeps else 1 - bar)
        if known == keeps:
            return 1
        if known == _UNASKED:
            place, score = end, scores[move % _HISTORY_MOVES]
            while place > first and scores[(notes[place - 1] >> 1) % _HISTORY_MOVES] < score:
                notes[place] = notes[place - 1]
                place -= 1
            notes[place], end = 2 * move + keeps, end + 1
    for place in range(first, end):
        for lane in range(rows.shape[1]):
            rows[place, lane] = batch.moves[notes[place] >> 1, lane]
    frames[depth, _NEXT], frames[depth, _END] = first, end
    return _UNASKED


@kernel
def _search(machine: Machine, batch: Batch, memory: Memory) -> int:
    """Go on with the question on the stack, and return why it stopped."""
    table, frames, rows, notes, history, state = memory
    depth, lanes, fuel = state[_DEPTH], rows.shape[1], machine.fuel // 4
    one: Any = np.int64(1)  # For a literal, numba would compile the callee again.
    while fuel > 0:
        row, answer = frames[depth, _ROW], _UNASKED
        if frames[depth, _NEXT] < 0:
            for lane in range(lanes):
                batch.positions[0, lane] = rows[row, lane]
            trap = run_rules(machine, batch, one)
            if trap:
                return trap
            if depth + 2 > len(frames) or frames[depth, _FIRST] + batch.ends[0] > len(rows):
                return _NEEDS_STACK
            fuel -= machine.fuel - batch.fuel_left[0] + 64 + 8 * batch.ends[0]
            frames[depth, _BEGAN], state[_NODES] = state[_NODES], state[_NODES] + 1
            answer = _open(machine, batch, memory, depth)
        if answer == _UNASKED and frames[depth, _NEXT] < frames[depth, _END]:
            child, bar, end = frames[depth, _NEXT], frames[depth, _BAR], frames[depth, _END]
            frames[depth, _NEXT], depth = child + 1, depth + 1
            frames[depth, _ROW], frames[depth, _FIRST], frames[depth, _NEXT] = child, end, -1
            frames[depth, _BAR], state[_DEPTH] = bar if notes[child] & 1 else 1 - bar, depth
            # Brent's way to find a cycle: compare with the last depth that is a power of two.
            mark = depth - 1
            while mark & mark - 1:
                mark &= mark - 1
            if _same(rows, child, rows, frames[mark, _ROW], lanes):
                return _CYCLE
            continue
        answer = max(answer, 0)
        while True:
            row, work = frames[depth, _ROW], state[_NODES] - frames[depth, _BEGAN]
            if work > 1 or depth == 0:
                _remember(table, rows, row, frames[depth, _BAR], answer, work)
            if depth == 0:
                state[_ANSWER] = answer
                return _DONE
            depth = state[_DEPTH] = depth - 1
            if answer != notes[row] & 1:
                break
            answer, scores = 1, history[depth % _HISTORY_PLIES]
            for tried in range(frames[depth, _FIRST], row):
                scores[(notes[tried] >> 1) % _HISTORY_MOVES] -= 1
                scores[(notes[row] >> 1) % _HISTORY_MOVES] += 1
    return PAUSED


@kernel
def _reenter(table: Array, rows: Array, facts: Array) -> None:
    """Copy entries from another table. Each bucket keeps the two that took the most work."""
    lanes = rows.shape[1]
    for row in range(len(rows)):
        entry = _bucket(table, rows, row)
        if facts[row] >= table[entry, lanes]:
            for word in range(lanes + 1):
                table[entry + 1, word] = table[entry, word]
        else:
            entry += 1
            if facts[row] < table[entry, lanes]:
                continue
        for lane in range(lanes):
            table[entry, lane] = rows[row, lane]
        table[entry, lanes] = facts[row]


class Searcher:
    """Answers questions about one game, and keeps its transposition table between them."""

    def __init__(self, compiled: CompiledRules, budget: Budget, size: int) -> None:
        """``size`` is the most bytes that the table may take."""
        self._compiled, self._budget, self._size = compiled, budget, size
        self._memory = _new_memory(self._new_table(_FIRST_ENTRIES, compiled.codec.lanes))
        # A cycle of references would keep the table in memory after its last use.
        compiled.on_rekey = functools.partial(Searcher._rekey, weakref.proxy(self))

    def reaches(self, key: Any, bar: int) -> bool:
        compiled, row = self._compiled, self._compiled.encode(key)
        memory = self._memory
        memory.rows[0], memory.frames[0], memory.state[_DEPTH] = row, (0, 1, -1, 1, bar, 0), 0
        if (known := _recall(memory.table, memory.rows, 0, bar)) != _UNASKED:
            return bool(known)
        before = int(memory.state[_NODES])
        while True:
            expander, memory = compiled.expander, self._memory
            stop = _search(expander.machine, expander.batch, memory)
            self._budget.check(int(memory.state[_NODES]) - before)
            compiled.audit(self._recent_rows)
            if stop == _DONE:
                return bool(memory.state[_ANSWER])
            line = memory.frames[: memory.state[_DEPTH] + 1, _ROW]
            if stop == _CYCLE:
                raise Cyclic([compiled.decode(row) for row in memory.rows[line]])
            if stop == _NEEDS_STACK:
                self._deepen(int(memory.frames[len(line) - 1, _FIRST]), len(line))
            elif stop != PAUSED:
                compiled.recover(stop, memory.rows[line[-1]])
            else:
                self._grow_table()

    def _most_entries(self, lanes: int) -> int:
        return 1 << max(1, (self._size // (8 * lanes + 8)).bit_length() - 1)

    def _new_table(self, entries: int, lanes: int) -> Array:
        shape = min(entries, self._most_entries(lanes)), lanes + 1
        return arrays.zeros(self._budget, shape, np.uint64)

    def _grow_table(self) -> None:
        """Touching memory takes time, so a short search gets a small table. Little is lost."""
        memory = self._memory
        entries, lanes = len(memory.table), memory.rows.shape[1]
        if entries < min(self._most_entries(lanes), memory.state[_NODES]):
            self._memory = memory._replace(table=self._new_table(8 * entries, lanes))

    def _deepen(self, rows: int, frames: int) -> None:
        memory, needed = self._memory, rows + int(self._compiled.expander.batch.ends[0])
        self._memory = memory._replace(
            frames=arrays.grown(self._budget, memory.frames, frames, frames + 1),
            rows=arrays.grown(self._budget, memory.rows, self._written(), needed),
            notes=arrays.grown(self._budget, memory.notes, rows, needed),
        )

    def _written(self) -> int:
        """Return how many rows hold positions: those on the stack, and some that were."""
        return int(self._memory.frames[:, _END].max())

    def _recent_rows(self) -> Array:
        written = self._written()
        rows: Array = self._memory.rows[: written : 1 + written // _SAMPLE]
        return rows

    def _rekey(self, convert: Callable[[Array], Array]) -> None:
        """Convert the stack and the table, so that the search goes on from where it is."""
        memory, stacked = self._memory, convert(self._memory.rows[: self._written()])
        rows = arrays.zeros(self._budget, (len(memory.rows), stacked.shape[1]), np.uint64)
        rows[: len(stacked)] = stacked
        table = self._new_table(len(memory.table), rows.shape[1])
        for start, stop in arrays.chunks(self._budget, len(memory.table), _FIRST_ENTRIES):
            entries = memory.table[start:stop]
            entries = entries[entries[:, -1] != 0]
            _reenter(table, convert(entries[:, :-1]), entries[:, -1].copy())
        self._memory = memory._replace(table=table, rows=rows)


def _new_memory(table: Array) -> Memory:
    rows, history = np.zeros((64, table.shape[1] - 1), np.uint64), (_HISTORY_PLIES, _HISTORY_MOVES)
    shapes = (64,), history, (3,)
    return Memory(
        table, np.zeros((16, 6), np.int64), rows, *(np.zeros(s, np.int64) for s in shapes)
    )
