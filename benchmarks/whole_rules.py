"""Large games with cycles, written as a user would write them."""

import cgt


class Quixo(cgt.Game):
    """A tuple of cells: 1 for the mover, -1 for the opponent and 0 for a blank."""

    def __init__(self, n=3):
        self.n = n
        self.rows = [[r * n + c for c in range(n)] for r in range(n)]
        self.cols = [list(col) for col in zip(*self.rows)]
        self.lines = (
            self.rows
            + self.cols
            + [[i * n + i for i in range(n)], [i * n + n - 1 - i for i in range(n)]]
        )
        self.slides = []
        for line in self.rows + self.cols:
            for k, cell in enumerate(line):
                r, c = divmod(cell, n)
                if r in (0, n - 1) or c in (0, n - 1):
                    self.slides += [path for path in (line[k:], line[k::-1]) if len(path) > 1]

    def start(self):
        return (0,) * self.n**2

    def result(self, board):
        if any(all(board[i] == 1 for i in line) for line in self.lines):
            return cgt.Outcome.WIN
        if any(all(board[i] == -1 for i in line) for line in self.lines):
            return cgt.Outcome.LOSS
        return None

    def moves(self, board):
        for path in self.slides:
            if board[path[0]] != -1:
                new = list(board)
                for a, b in zip(path, path[1:]):
                    new[a] = board[b]
                new[path[-1]] = 1
                yield tuple(-x for x in new)


class RankedQuixo(cgt.Hints, Quixo):
    """The same rules, with a ranking and moves backwards."""

    def rank(self, board):
        rank = 0
        for cell in board:
            rank = 3 * rank + cell + 1
        return rank

    def unrank(self, rank):
        board = [0] * self.n**2
        for i in reversed(range(self.n**2)):
            rank, board[i] = rank // 3, rank % 3 - 1
        return tuple(board)

    def rank_count(self):
        return 3 ** (self.n**2)

    def unmoves(self, board):
        for path in self.slides:
            if board[path[-1]] == -1:
                for taken in (0, 1):
                    old = [-x for x in board]
                    for a, b in zip(path, path[1:]):
                        old[b] = -board[a]
                    old[path[0]] = taken
                    yield tuple(old)


KING = [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]
STEPS = {
    "L": KING,
    "G": [s for s in KING if not all(s)],
    "E": [s for s in KING if all(s)],
    "C": [(-1, 0)],
    "H": [s for s in KING if s not in ((1, -1), (1, 1))],
}


class Dobutsu(cgt.Game):
    """The board from the mover's side, whose pieces are capitals, and the two hands."""

    def start(self):
        return "gle.c..C.ELG", "", ""

    def steps(self, board):
        for i, piece in enumerate(board):
            for dr, dc in STEPS.get(piece, ()):
                r, c = i // 3 + dr, i % 3 + dc
                if 0 <= r < 4 and 0 <= c < 3 and not board[r * 3 + c].isupper():
                    yield i, r * 3 + c

    def result(self, position):
        board = position[0]
        if any(board[j] == "l" for _, j in self.steps(board)):
            return cgt.Outcome.WIN
        if "l" in board[9:]:
            return cgt.Outcome.LOSS

    def moves(self, position):
        board, mine, theirs = position
        for i, j in self.steps(board):
            new = list(board)
            new[i], new[j] = ".", "H" if board[i] == "C" and j < 3 else board[i]
            won = board[j].upper().replace("H", "C").strip(".")
            yield "".join(new)[::-1].swapcase(), theirs, "".join(sorted(mine + won))
        for piece in sorted(set(mine)):
            for j in range(12):
                if board[j] == ".":
                    yield (
                        (board[:j] + piece + board[j + 1 :])[::-1].swapcase(),
                        theirs,
                        mine.replace(piece, "", 1),
                    )

    def canonical(self, position):
        board, mine, theirs = position
        mirror = board[2::-1] + board[5:2:-1] + board[8:5:-1] + board[:8:-1]
        return min(board, mirror), mine, theirs
