"""Numbering positions: their packed keys in order, and a hash table over them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from cgt.core.budget import Budget
from cgt.core.errors import LimitError
from cgt.native.encoding.errors import Disagreement
from cgt.native.encoding.kernels import Batch
from cgt.native.encoding.packing import Packing, fitting, pack, unpack
from cgt.native.graph import kernels
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.threads import Threads

MOST_POSITIONS = (1 << 31) - 1
"""An edge has 31 bits for an id."""
_FULLEST = 0.8
_ROWS = 1 << 14
_SLOTS = 1 << 19
_NEAR = 1 << 10
_SAMPLE = 256


class Index:
    """Gives each position an id, counting from 0 in the order that they are added.

    No ranges are declared: when a position does not fit the keys, they are all packed anew.
    Every change is built aside and then swapped in, so that an interruption spoils nothing.
    """

    def __init__(self, lanes: int, budget: Budget) -> None:
        self._budget = budget
        self._lanes = lanes
        self.layout, words = Packing(((0, 0),) * lanes).for_hashing()
        self.keys = np.zeros((1024, words), np.uint64)
        self.slots = np.zeros(2048, np.uint64)
        self.size = 0
        self._has_stale_slots = False

    @property
    def room(self) -> int:
        """How many positions fit without growing."""
        return min(len(self.keys), int(len(self.slots) * _FULLEST), MOST_POSITIONS)

    def find_all(self, rows: Array) -> Array:
        """Return the id of each row, or -1 for one that is new."""
        ids = np.full(len(rows), -1, np.int64)
        if not len(self.slots) and len(rows) == 1:
            # The first positions are those nearest the start, which are the ones most asked for.
            near = np.flatnonzero((self.rows(0, min(self.size, _NEAR)) == rows).all(1))
            if len(near):
                return near[:1]
        self._mend_slots()
        for start, stop in arrays.chunks(self._budget, len(rows), _ROWS):
            some = rows[start:stop]
            fits = fitting(self.layout, some)
            ids[start:stop][fits] = self._locate(some[fits], add=False)
        return ids

    def finder(self) -> Callable[[list[int]], int] | None:
        """Return a quick way to find one row, which holds until the index is next changed.

        There is none while the hash table is waiting to be made again.
        """
        if self._has_stale_slots or not len(self.slots):
            return None
        batch = self._packed(np.zeros((1, self._lanes), np.uint64))
        search = kernels.find.bind(self.layout, self.slots, self.keys, self.size, batch)

        def find(lanes: list[int]) -> int:
            batch.moves[0] = lanes
            return search()

        return find

    def add_all(self, rows: Array) -> Array:
        """Return the id of each row, giving the next ids in order to those that are new."""
        ids = np.empty(len(rows), np.int64)
        self._mend_slots()
        for start, stop in arrays.chunks(self._budget, len(rows), _ROWS):
            some = np.ascontiguousarray(rows[start:stop])
            if not fitting(self.layout, some).all():
                self.repack(some)
            self.make_room(len(some))
            ids[start:stop] = self._locate(some, add=True)
        return ids

    def _locate(self, rows: Array, *, add: bool) -> Array:
        batch = self._packed(rows)
        self.size = kernels.locate(self.slots, self.keys, self.size, batch, len(rows), add)
        return batch.ids

    def _packed(self, rows: Array) -> Batch:
        """Return a batch with nothing but the keys and hashes of some rows, and room for ids."""
        keys = np.empty((len(rows), self.keys.shape[1]), np.uint64)
        hashes, ids = np.empty(len(rows), np.uint64), np.empty(len(rows), np.int64)
        pack(self.layout, rows, len(rows), keys, hashes)
        return Batch(rows, hashes, rows, ids, ids, ids, ids, ids, keys, hashes, ids)

    def rekey(self, convert: Callable[[Array], Array]) -> None:
        """Replace every row by its conversion to another codec. The ids stay as they are."""
        other = Index(convert(self.rows(0, 0)).shape[1], self._budget)
        other.make_room(self.size)
        for _, rows in self._all_rows():
            other.add_all(convert(rows))
        if other.size != self.size:
            raise Disagreement("two positions were given the same key when the keys were widened")
        self.__dict__ = other.__dict__

    def sample(self, start: int, stop: int) -> Array:
        """Return the rows of some ids that are spread over a range."""
        return self.rows_of(range(start, stop, 1 + (stop - start) // _SAMPLE))

    def rows_of(self, ids: Sequence[int]) -> Array:
        keys = self.keys[np.array(ids, np.int64)]
        rows = np.empty((len(keys), self._lanes), np.uint64)
        unpack(self.layout, keys, 0, len(keys), rows)
        return rows

    def fitted(self, batch: Batch) -> Batch:
        """Return the batch with its keys shaped like ours."""
        return batch._replace(keys=self._keys_of(batch))

    def _keys_of(self, batch: Batch) -> Array:
        rows, words = len(batch.moves), self.keys.shape[1]
        return batch.keys.reshape(-1)[: rows * words].reshape(rows, words)

    def rows(self, start: int, stop: int) -> Array:
        rows = np.empty((stop - start, self._lanes), np.uint64)
        unpack(self.layout, self.keys, start, stop - start, rows)
        return rows

    def drop_slots(self) -> None:
        """Free the hash table until it is next used, when it is made again from the keys."""
        self.slots = self.slots[:0].copy()

    def _mend_slots(self) -> None:
        """Bring the hash table back, if it has been dropped or has slots of forgotten ids."""
        if not len(self.slots):
            capacity = 1 << int(self.size / _FULLEST + 2048).bit_length()
            slots = arrays.zeros(self._budget, capacity, np.uint64)
            for start, rows in self._all_rows():
                kernels.locate(slots, self.keys, start, self._packed(rows), len(rows), True)
            self.slots, self._has_stale_slots = slots, False
        elif self._has_stale_slots:
            self._rehash(len(self.slots))

    def truncate(self, size: int) -> None:
        """Forget the later positions. Their slots are cleared when the table is next used."""
        self.size, self._has_stale_slots = size, True

    def make_room(self, extra: int, pool: Threads | None = None, *, move: bool = False) -> None:
        """With ``move`` nothing is held twice over, but an interruption spoils the index."""
        needed, capacity = self.size + extra, len(self.slots)
        if needed > MOST_POSITIONS:
            raise LimitError(f"the compiled solver holds at most {MOST_POSITIONS:,} positions")
        self.keys = arrays.grown(self._budget, self.keys, self.size, needed, move=move)
        while needed > int(capacity * _FULLEST):
            capacity *= 2
        if capacity > len(self.slots):
            self._rehash(capacity, pool, move=move)

    def _rehash(self, capacity: int, pool: Threads | None = None, *, move: bool = False) -> None:
        """Enter the slots in another table.

        The stretches between two empty slots go to separate parts of the new table, so threads
        can share them out. The slots before the first gap may have wrapped round, and go last.
        """
        old, pool = self.slots, pool or Threads(1, self._budget)
        slots = arrays.zeros(self._budget, capacity, np.uint64, replacing=move * old.nbytes // 2)
        gaps = [_next_gap(old, start) for start in range(0, len(old), _SLOTS)]
        stretches = list(itertools.pairwise([*gaps, len(old)]))
        wrapped = old[: gaps[0]].copy()
        for first in range(0, len(stretches), pool.count):
            some = stretches[first : first + pool.count]
            pool.run(kernels.rehash, [(old[a:b], slots, self.size) for a, b in some])
            if move:
                arrays.discard(old, some[-1][1])
        kernels.rehash(wrapped, slots, self.size)
        self.slots, self._has_stale_slots = slots, False

    def repack(self, coming: Array) -> None:
        """Change to a layout that holds these rows too."""
        held = (Packing.of(rows) for _, rows in self._all_rows())
        layout, words = Packing.common([Packing.of(coming), *held]).for_hashing()
        keys = arrays.zeros(self._budget, (self.size + self.size // 2 + 1024, words), np.uint64)
        hashes = np.empty(_ROWS, np.uint64)
        for start, rows in self._all_rows():
            pack(layout, rows, len(rows), keys[start:], hashes)
        self.layout, self.keys = layout, keys

    def _all_rows(self) -> Iterator[tuple[int, Array]]:
        for start, stop in arrays.chunks(self._budget, self.size, _ROWS):
            yield start, self.rows(start, stop)


def _next_gap(slots: Array, place: int) -> int:
    while place < len(slots) and slots[place]:
        place += 1
    return place
