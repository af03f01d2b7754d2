"""Arrays on disk, checked whenever they are read.

A file holds an array's bytes, and then a checksum for each block of them. Reading copies the blocks
that are wanted and checks the copy. A memory map would show damage done after the check, and would
kill the process if the file shrank.

Each checksum also covers its block's number and a digest of the whole array. The digest is kept
outside the file, so neither a block nor a file passes in the place of another.
"""

from __future__ import annotations

import bisect
import functools
import hashlib
import struct
import zlib
from pathlib import Path

import attrs
import numpy as np

from cgt.core.budget import poll_current_budget
from cgt.core.errors import StorageError
from cgt.native.runtime.arrays import Array
from cgt.storage.atomic import replacing

_BLOCK = 1 << 14
_WRITTEN_AT_ONCE = 1 << 24
_CHECKSUM = np.dtype("<u4")


def _crcs(data: memoryview) -> list[int]:
    return [zlib.crc32(data[start : start + _BLOCK]) for start in range(0, len(data), _BLOCK)]


@attrs.frozen
class File:
    """An array on disk."""

    path: str
    dtype: str
    length: int
    digest: int

    @staticmethod
    def write(path: Path, array: Array, *, sync: bool = True) -> File:
        data = np.ascontiguousarray(array).view(np.uint8).data
        crcs = np.array(_crcs(data), _CHECKSUM)
        digest = int.from_bytes(hashlib.sha256(crcs.tobytes()).digest()[:4])
        written = File(str(path), array.dtype.str, len(array), digest)
        with replacing(path, tidy=False, sync=sync) as file:
            for start in range(0, len(data), _WRITTEN_AT_ONCE):
                poll_current_budget()
                file.write(data[start : start + _WRITTEN_AT_ONCE])
            file.write(written._checksums(crcs.tolist(), 0))
        return written

    def read(self, start: int = 0, stop: int | None = None) -> Array:
        width = np.dtype(self.dtype).itemsize
        size = self.length * width
        start, stop = start * width, size if stop is None else stop * width
        first = start // _BLOCK
        begin, end = first * _BLOCK, min(size, stop + -stop % _BLOCK)
        data = np.empty(end - begin, np.uint8)
        try:
            with open(self.path, "rb") as file:
                file.seek(begin)
                is_whole = file.readinto(data.data) == len(data)
                checksums = self._checksums(_crcs(data.data), first)
                file.seek(size + first * _CHECKSUM.itemsize)
                is_whole &= file.read(len(checksums)) == checksums
        except OSError as error:
            raise self._damaged(error.strerror) from error
        if not is_whole:
            raise self._damaged("it is not what was written")
        return data[start - begin : stop - begin].view(self.dtype)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, places: slice | Array) -> Array:
        """Return a slice, or the items at some sorted places, reading few other blocks."""
        if isinstance(places, slice):
            return self.read(*places.indices(self.length)[:2])
        # One more read costs about as much as a few more blocks.
        gaps = np.flatnonzero(np.diff(places) > 4 * self._per_block) + 1
        spans = [some for some in np.split(places, gaps) if len(some)]
        pieces = [self.read(int(some[0]), int(some[-1]) + 1)[some - some[0]] for some in spans]
        return np.concatenate([np.zeros(0, self.dtype), *pieces])

    def searchsorted(self, item: Array, side: str = "left") -> int:
        """Return where one item would go, as an array's method does. The array is sorted."""
        step, search = self._per_block, bisect.bisect_left if side == "left" else bisect.bisect
        starts = range(0, self.length, step)
        start = step * (search(starts, item, 1, key=functools.partial(_item, self)) - 1)
        return start + int(self[start : start + step].searchsorted(item, side))

    @property
    def _per_block(self) -> int:
        return max(1, _BLOCK // np.dtype(self.dtype).itemsize)

    def _checksums(self, crcs: list[int], first: int) -> bytes:
        tied = [crc ^ self.digest ^ number for number, crc in enumerate(crcs, first)]
        return struct.pack(f"<{len(tied)}I", *tied)

    def _damaged(self, cause: str | None) -> StorageError:
        return StorageError(
            f"{self.path} is missing or damaged ({cause}); solve again with the same workdir, "
            "which repairs it"
        )


@functools.lru_cache(maxsize=4096)
def _item(file: File, index: int) -> Array:
    """Return one item. Once checked it stays right, whatever becomes of the file."""
    return file.read(index, index + 1)[0]
