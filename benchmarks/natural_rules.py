"""Games in the strings, sets and classes that people reach for first, with no thought of speed."""

import dataclasses
import enum
from collections import Counter
from typing import NamedTuple

import cgt

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
DIRECTIONS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if (dr, dc) != (0, 0)]


class Stones(NamedTuple):
    black: frozenset
    white: frozenset


class Hex(cgt.Game):
    def __init__(self, size, black=(), white=()):
        self.size, self.opening = size, Stones(frozenset(black), frozenset(white))
        self.cells = [(r, c) for r in range(size) for c in range(size)]

    def start(self):
        return self.opening

    def spans(self, stones, axis):
        stack = [cell for cell in stones if cell[axis] == 0]
        reached = set(stack)
        while stack:
            r, c = cell = stack.pop()
            if cell[axis] == self.size - 1:
                return True
            for near in (
                (r - 1, c),
                (r + 1, c),
                (r, c - 1),
                (r, c + 1),
                (r - 1, c + 1),
                (r + 1, c - 1),
            ):
                if near in stones and near not in reached:
                    reached.add(near)
                    stack.append(near)
        return False

    def result(self, stones):
        if self.spans(stones.black, 0) or self.spans(stones.white, 1):
            return cgt.Outcome.LOSS

    def moves(self, stones):
        for cell in self.cells:
            if cell not in stones.black and cell not in stones.white:
                if len(stones.black) == len(stones.white):
                    yield stones._replace(black=stones.black | {cell})
                else:
                    yield stones._replace(white=stones.white | {cell})


@dataclasses.dataclass(frozen=True)
class Discs:
    board: str
    turn: str = "X"


class Othello(cgt.ScoringGame):
    def __init__(self, *rows):
        self.rows, self.columns, self.opening = len(rows), len(rows[0]), "".join(rows)

    def start(self):
        return Discs(self.opening)

    def at(self, board, r, c):
        return board[r * self.columns + c] if 0 <= r < self.rows and 0 <= c < self.columns else "."

    def placements(self, board, me):
        for square, disc in enumerate(board):
            if disc != ".":
                continue
            flipped = []
            for dr, dc in DIRECTIONS:
                r, c = divmod(square, self.columns)
                r, c, run = r + dr, c + dc, []
                while self.at(board, r, c) not in (".", me):
                    run.append(r * self.columns + c)
                    r, c = r + dr, c + dc
                if self.at(board, r, c) == me:
                    flipped += run
            if flipped:
                after = list(board)
                for changed in [square, *flipped]:
                    after[changed] = me
                yield "".join(after)

    def moves(self, state):
        other = "O" if state.turn == "X" else "X"
        boards = list(self.placements(state.board, state.turn))
        if not boards and any(self.placements(state.board, other)):
            boards = [state.board]
        return [Discs(board, other) for board in boards]

    def gain(self, state, move):
        def lead(board):
            return board.count(state.turn) - board.count(move.turn)

        return lead(move.board) - lead(state.board)


class Dodgem(cgt.Game):
    """Each player's cars are in that player's own frame, in which forward is +x."""

    def __init__(self, size, cars):
        self.size, self.cars = size, cars

    def start(self):
        cars = tuple((0, y) for y in range(self.size - self.cars, self.size))
        return cars, cars

    def result(self, position):
        if not position[1]:
            return cgt.Outcome.LOSS
        if not any(True for _ in self.moves(position)):
            return cgt.Outcome.WIN

    def moves(self, position):
        mine, theirs = position
        blocked = set(mine) | {(y, x) for x, y in theirs}
        for x, y in mine:
            others = [car for car in mine if car != (x, y)]
            for target in (x + 1, y), (x, y + 1), (x, y - 1):
                if target[0] == self.size:
                    yield theirs, tuple(others)
                elif 0 <= target[1] < self.size and target not in blocked:
                    yield theirs, tuple(sorted([*others, target]))


class Side(enum.Enum):
    WHITE = 1
    BLACK = -1

    @property
    def other(self):
        return Side(-self.value)


@dataclasses.dataclass(frozen=True)
class Pawns:
    board: tuple
    turn: Side = Side.WHITE


class Hexapawn(cgt.Game):
    def __init__(self, columns, rows):
        self.columns, self.rows = columns, rows

    def start(self):
        between = (None,) * (self.columns * (self.rows - 2))
        return Pawns((Side.WHITE,) * self.columns + between + (Side.BLACK,) * self.columns)

    def result(self, state):
        if Side.BLACK in state.board[: self.columns] or Side.WHITE in state.board[-self.columns :]:
            return cgt.Outcome.LOSS

    def moves(self, state):
        for square, pawn in enumerate(state.board):
            for step in (-1, 0, 1) if pawn is state.turn else ():
                target = square + pawn.value * self.columns + step
                wanted = pawn.other if step else None
                if (
                    0 <= square % self.columns + step < self.columns
                    and state.board[target] is wanted
                ):
                    board = list(state.board)
                    board[square], board[target] = None, pawn
                    yield dataclasses.replace(state, board=tuple(board), turn=pawn.other)


class Gobblers(cgt.Game):
    """Each square is a stack of (owner, size)."""

    def __init__(self, sizes, copies):
        self.sizes, self.copies = sizes, copies

    def start(self):
        return ((),) * 9, 0

    def has_line(self, board, who):
        return any(all(board[i] and board[i][-1][0] == who for i in line) for line in LINES)

    def result(self, position):
        board, turn = position
        if self.has_line(board, turn):
            return cgt.Outcome.WIN
        if self.has_line(board, 1 - turn):
            return cgt.Outcome.LOSS

    def drops(self, board, piece, source=None):
        for i, stack in enumerate(board):
            if i != source and (not stack or stack[-1][1] < piece[1]):
                yield (*board[:i], (*stack, piece), *board[i + 1 :])

    def moves(self, position):
        board, turn = position
        used = Counter(size for stack in board for owner, size in stack if owner == turn)
        for size in range(self.sizes):
            if used[size] < self.copies:
                yield from ((after, 1 - turn) for after in self.drops(board, (turn, size)))
        for i, stack in enumerate(board):
            if stack and stack[-1][0] == turn:
                lifted = (*board[:i], stack[:-1], *board[i + 1 :])
                yield from ((after, 1 - turn) for after in self.drops(lifted, stack[-1], i))


class Kalah(cgt.ScoringGame):
    def __init__(self, pits, seeds):
        self.pits, self.seeds = pits, seeds

    def start(self):
        return ((self.seeds,) * self.pits + (0,)) * 2, 0

    def player(self, position):
        return position[1]

    def moves(self, position):
        (board, seat), n = position, self.pits
        first = seat * (n + 1)
        store = first + n
        for pit in (pit for pit in range(first, store) if board[pit]):
            after, last = list(board), pit
            seeds, after[pit] = after[pit], 0
            while seeds:
                last = (last + 1) % len(after)
                if last != (store + n + 1) % len(after):
                    after[last] += 1
                    seeds -= 1
            if first <= last < store and after[last] == 1:
                after[store] += 1 + after[2 * n - last]
                after[last] = after[2 * n - last] = 0
            if not any(after[:n]) or not any(after[n + 1 : -1]):
                after = [0] * n + [sum(after[: n + 1])] + [0] * n + [sum(after[n + 1 :])]
            yield tuple(after), seat if last == store else 1 - seat

    def gain(self, position, move):
        before, after = (board[self.pits] - board[-1] for board in (position[0], move[0]))
        return after - before if position[1] == 0 else before - after


def flip_two(row):
    return [row[:i] + "--" + row[i + 2 :] for i in range(len(row) - 1) if row[i : i + 2] == "++"]


class RaceToTotal(cgt.Game):
    """Draw numbers from a pool, without putting them back, until they reach a total."""

    def moves(self, position):
        pool, needed = position
        return [(pool - {number}, needed - number) for number in pool]

    def result(self, position):
        return cgt.Outcome.LOSS if position[1] <= 0 else None


def split_unequally(heaps):
    for i, heap in enumerate(heaps):
        for part in range(1, (heap + 1) // 2):
            yield tuple(sorted(heaps[:i] + heaps[i + 1 :] + (part, heap - part)))


def take_a_new_amount(position):
    stones, used = position
    for amount in range(1, stones + 1):
        if amount not in used:
            left = stones - amount
            yield left, frozenset(old for old in used | {amount} if old <= left)
