"""The log of a game's moves, which goes to temporary files once it is large."""

from __future__ import annotations

import contextlib
import itertools
import shutil
import tempfile
import threading
from io import FileIO
from typing import NamedTuple

import numpy as np

from cgt.core.budget import Budget
from cgt.core.errors import StorageError
from cgt.native.runtime.arrays import Array

_MOST_IN_MEMORY = 32 << 20
_EDGES_AT_ONCE = 1 << 18
_WORD = 4


class Piece(NamedTuple):
    """Some nodes that have moves, and those moves in order."""

    nodes: Array
    degrees: Array
    edges: Array
    """For each move, twice the node that it leads to, plus one if it keeps the turn."""

    @staticmethod
    def empty(nodes: int, edges: int) -> Piece:
        return Piece(*(np.empty(size, np.uint32) for size in (nodes, nodes, edges)))

    def first(self, nodes: int, edges: int) -> Piece:
        return Piece(self.nodes[:nodes], self.degrees[:nodes], self.edges[:edges])

    @property
    def nbytes(self) -> int:
        return _WORD * (2 * len(self.nodes) + len(self.edges))


class _File:
    """A file without a name, which the system removes however the process ends."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.length = 0
        self._file: FileIO | None = None

    def write(self, offset: int, piece: Piece) -> None:
        self._file = self._file or tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._file.seek(offset)
        if sum(self._file.write(one.data) for one in piece) != piece.nbytes:
            raise OSError("the disk is full")

    def read(self, offset: int, piece: Piece) -> None:
        assert self._file is not None
        self._file.seek(offset)
        if sum(self._file.readinto(one.data) for one in piece) != piece.nbytes:
            raise OSError("it has been cut short")

    def close(self) -> None:
        with contextlib.suppress(OSError):
            if self._file is not None:
                self._file.close()


class _Place(NamedTuple):
    """Where a piece lies on disk, and its size."""

    file: _File
    offset: int
    nodes: int
    edges: int


class EdgeLog:
    """Pieces in no particular order. Threads may add them, or read and replace different ones.

    The system keeps the files in its cache while it has the memory to spare. They take at most half
    of the disk's free space. What they cannot take stays in memory, where the limit counts it.
    """

    def __init__(self, budget: Budget, threads: int) -> None:
        self._entries: list[Piece | _Place] = []
        self._files = [_File() for _ in range(threads)]
        self._turns = itertools.cycle(self._files)
        self._lock = threading.Lock()
        self._memory_left = min(_MOST_IN_MEMORY, int(budget._memory_limit()) // 16)
        self._disk_left: int | None = None

    def __enter__(self) -> EdgeLog:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def __len__(self) -> int:
        return len(self._entries)

    def size(self) -> tuple[int, int]:
        """Count the nodes and the edges."""
        sizes = [
            (len(one.nodes), len(one.edges)) if isinstance(one, Piece) else one[2:]
            for one in self._entries
        ]
        return sum(nodes for nodes, _ in sizes), sum(edges for _, edges in sizes)

    def add(self, piece: Piece) -> None:
        """Add a copy of a piece."""
        if len(piece.nodes):
            place = None if self._fits_in_memory(piece) else self._append(piece)
            self._entries.append(place or _copy(piece))

    def hold(self, degrees: Array, edges: Array) -> None:
        """Add the edges of the nodes from 0 on, which stay where they are and are used up."""
        nodes = np.flatnonzero(degrees).astype(np.uint32)
        degrees, edge = degrees[nodes].astype(np.uint32), 0
        step = 1 + _EDGES_AT_ONCE * len(nodes) // (1 + len(edges))
        for span in (slice(start, start + step) for start in range(0, len(nodes), step)):
            first, edge = edge, edge + int(degrees[span].sum())
            self._entries.append(Piece(nodes[span], degrees[span], edges[first:edge]))

    def read(self, number: int) -> Piece:
        entry = self._entries[number]
        if isinstance(entry, Piece):
            return entry
        piece = Piece.empty(entry.nodes, entry.edges)
        try:
            with entry.file.lock:
                entry.file.read(entry.offset, piece)
        except OSError as error:
            raise StorageError(f"cannot read back a temporary file: {error}") from error
        return piece

    def replace(self, number: int, piece: Piece) -> None:
        """Put in the place of a piece one that is no larger."""
        entry = self._entries[number]
        if isinstance(entry, Piece):
            with self._lock:
                self._memory_left += entry.nbytes - piece.nbytes
        elif not self._fits_in_memory(piece):
            with entry.file.lock, contextlib.suppress(OSError):
                entry.file.write(entry.offset, piece)
                self._entries[number] = _Place(*entry[:2], len(piece.nodes), len(piece.edges))
                return
        self._entries[number] = _copy(piece)

    def drop_empty(self) -> None:
        self._entries = [one for one in self._entries if not isinstance(one, Piece) or one.nbytes]

    def clear(self) -> None:
        self._entries = []
        for file in self._files:
            file.close()

    def _fits_in_memory(self, piece: Piece) -> bool:
        with self._lock:
            fits = piece.nbytes <= self._memory_left
            self._memory_left -= piece.nbytes * fits
        return fits

    def _append(self, piece: Piece) -> _Place | None:
        try:
            with self._lock:
                if self._disk_left is None:
                    self._disk_left = shutil.disk_usage(tempfile.gettempdir()).free // 2
                self._disk_left -= piece.nbytes
                if self._disk_left < 0:
                    return None
                file = next(self._turns)
            with file.lock:
                offset, file.length = file.length, file.length + piece.nbytes
                file.write(offset, piece)
        except OSError:
            self._disk_left = 0
            return None
        return _Place(file, offset, len(piece.nodes), len(piece.edges))


def _copy(piece: Piece) -> Piece:
    return Piece(*(array.copy() for array in piece))
