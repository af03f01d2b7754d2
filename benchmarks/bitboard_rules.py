"""Three games of ``natural_rules`` as a specialist would write them, with the same positions."""

import cgt


def mask(cells, stride):
    return sum(1 << r * stride + c for r, c in cells)


class Hex(cgt.Game):
    def __init__(self, size, black=(), white=()):
        self.stride, self.opening = size + 1, (mask(black, size + 1), mask(white, size + 1))
        self.full = mask([(r, c) for r in range(size) for c in range(size)], self.stride)
        self.rows = [mask([(r, c) for c in range(size)], self.stride) for r in (0, size - 1)]
        self.columns = [mask([(r, c) for r in range(size)], self.stride) for c in (0, size - 1)]

    def start(self):
        return self.opening

    def spans(self, stones, edges):
        before, reached, s = 0, stones & edges[0], self.stride
        while reached != before:
            before = reached
            down, up = before | before >> 1, before | before << 1
            reached = (down | up | down << s | up >> s) & stones
        return reached & edges[1]

    def result(self, position):
        if self.spans(position[0], self.rows) or self.spans(position[1], self.columns):
            return cgt.Outcome.LOSS

    def moves(self, position):
        black, white = position
        empty, is_black = self.full ^ black ^ white, black.bit_count() == white.bit_count()
        while empty:
            cell = empty & -empty
            empty ^= cell
            yield (black | cell, white) if is_black else (black, white | cell)


class Othello(cgt.ScoringGame):
    def __init__(self, *rows):
        self.stride = len(rows[0]) + 1
        self.cells = {(r, c): disc for r, row in enumerate(rows) for c, disc in enumerate(row)}
        self.full = mask(self.cells, self.stride)
        self.steps = (1, self.stride - 1, self.stride, self.stride + 1)

    def start(self):
        x, o = ([cell for cell, disc in self.cells.items() if disc == one] for one in "XO")
        return mask(x, self.stride), mask(o, self.stride), 0

    def legal(self, mine, theirs):
        found = 0
        for step in self.steps:
            up, down = mine << step & theirs, mine >> step & theirs
            for _ in range(2):  # Enough for a side of five.
                up, down = up | up << step & theirs, down | down >> step & theirs
            found |= up << step | down >> step
        return found & self.full & ~(mine | theirs)

    def moves(self, position):
        mine, theirs, seat = position
        squares = self.legal(mine, theirs)
        if not squares and self.legal(theirs, mine):
            yield theirs, mine, 1 - seat
        while squares:
            square, flipped = squares & -squares, 0
            squares ^= square
            for step in self.steps:
                up, down = square << step & theirs, square >> step & theirs
                for _ in range(2):
                    up, down = up | up << step & theirs, down | down >> step & theirs
                flipped |= (up if up << step & mine else 0) | (down if down >> step & mine else 0)
            yield theirs ^ flipped, mine | flipped | square, 1 - seat

    def gain(self, position, move):
        flipped = (position[1] ^ move[0]).bit_count()
        return 2 * flipped + 1 if flipped else 0


class Dodgem(cgt.Game):
    """Bit ``x * (size + 1) + y`` is a car at (x, y), in its owner's frame."""

    def __init__(self, size, cars):
        self.size, self.cars, self.stride = size, cars, size + 1
        self.full = mask([(x, y) for x in range(size) for y in range(size)], self.stride)
        self.diagonals = [
            (d * size, mask([(x, x + d) for x in range(size - d)], self.stride))
            for d in range(1, size)
        ]
        self.main = mask([(x, x) for x in range(size)], self.stride)
        self.last = mask([(size - 1, y) for y in range(size)], self.stride)

    def start(self):
        cars = mask([(0, y) for y in range(self.size - self.cars, self.size)], self.stride)
        return cars, cars

    def free(self, mine, theirs):
        turned = theirs & self.main
        for shift, diagonal in self.diagonals:
            turned |= (theirs & diagonal) << shift | theirs >> shift & diagonal
        return self.full & ~(mine | turned)

    def result(self, position):
        mine, theirs = position
        if not theirs:
            return cgt.Outcome.LOSS
        targets = mine << self.stride | mine << 1 | mine >> 1
        if not (mine & self.last or targets & self.free(mine, theirs)):
            return cgt.Outcome.WIN

    def moves(self, position):
        mine, theirs = position
        free, cars = self.free(mine, theirs), mine
        while cars:
            car = cars & -cars
            cars ^= car
            if car & self.last:
                yield theirs, mine ^ car
            for target in car << self.stride, car << 1, car >> 1:
                if target & free:
                    yield theirs, mine ^ car ^ target
