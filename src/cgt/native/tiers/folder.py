"""Shards on disk, and the journal from which a solve is resumed."""

from __future__ import annotations

import contextlib
import json
import os
import zlib
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from cgt.core.errors import StorageError
from cgt.native.encoding.packing import Packing
from cgt.native.encoding.sorted_keys import SortedKeys
from cgt.native.runtime.arrays import Array
from cgt.storage.atomic import replacing

_BLOCK = 1 << 24


@attrs.frozen
class File:
    """An array on disk, with nothing but its items."""

    path: str
    dtype: str
    checksum: int

    @staticmethod
    def write(path: Path, array: Array) -> File:
        data = np.ascontiguousarray(array).view(np.uint8).data
        with replacing(path) as file:
            file.write(data)
        return File(str(path), array.dtype.str, zlib.crc32(data))

    def open(self) -> Array:
        try:
            return np.asarray(np.memmap(self.path, self.dtype, "r"))
        except (OSError, ValueError) as error:
            raise StorageError(f"cannot read {self.path}: {error}") from error

    def check(self) -> None:
        checksum = 0
        with contextlib.suppress(OSError), open(self.path, "rb") as file:
            while block := file.read(_BLOCK):
                checksum = zlib.crc32(block, checksum)
            if checksum == self.checksum:
                return
        raise StorageError(f"{self.path} is missing or damaged; delete its folder to start again")


@attrs.frozen
class Stored:
    """A run on disk. It takes memory only while it is open."""

    packing: Packing
    files: tuple[File, ...]
    """The keys, and then any verdicts."""

    def open(self) -> SortedKeys:
        return SortedKeys(self.packing, *(file.open() for file in self.files))


def store(run: SortedKeys, stem: Path, earlier: Stored | None) -> Stored:
    """Write a run's keys or, if those were written earlier, its verdicts."""
    if earlier is None:
        return Stored(run.packing, (File.write(stem.with_suffix(".keys"), run.keys),))
    verdicts = File.write(stem.with_suffix(".verdicts"), run.verdicts)
    return Stored(run.packing, (earlier.files[0], verdicts))


class Folder:
    """The files of one solve. A line is added to the journal only once its files are whole."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._journal = path / "journal"

    def entries(self) -> list[Any]:
        """Return the journal's entries, and cut off a last one that was left unfinished."""
        entries, length = [], 0
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with open(self._journal, "a+b") as file:
                file.seek(0)
                for line in file:
                    if line != _line(line[9:-1]):
                        break
                    entries.append(json.loads(line[9:], object_hook=self._decode))
                    length += len(line)
                file.truncate(length)
            for draft in self.path.glob("*.draft"):
                draft.unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"cannot work in {self.path}: {error.strerror}") from error
        return entries

    def append(self, entry: object) -> None:
        try:
            with open(self._journal, "ab") as file:
                file.write(_line(json.dumps(entry, default=self._encode).encode()))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise StorageError(f"cannot write {self._journal}: {error.strerror}") from error

    def clear(self) -> None:
        """Delete the files. The journal goes first, so that it never names one that is gone."""
        with contextlib.suppress(OSError):
            self._journal.unlink(missing_ok=True)
            self.prune()

    def prune(self, kept: str | None = None) -> None:
        """Delete the shards, except those whose names match a pattern."""
        with contextlib.suppress(OSError):
            for path in [*self.path.glob("*.keys"), *self.path.glob("*.verdicts")]:
                if kept is None or not path.match(kept):
                    path.unlink()

    def _encode(self, value: Stored) -> dict[str, Any]:
        files = [(Path(file.path).name, file.dtype, file.checksum) for file in value.files]
        return {"fields": value.packing.fields, "files": files}

    def _decode(self, value: dict[str, Any]) -> Any:
        if "files" not in value:
            return value
        files = tuple(File(str(self.path / name), *rest) for name, *rest in value["files"])
        return Stored(Packing(tuple(map(tuple, value["fields"]))), files)


def _line(text: bytes) -> bytes:
    return b"%08x %s\n" % (zlib.crc32(text), text)
