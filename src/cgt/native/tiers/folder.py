"""The folder of one solve, and the journal from which it is resumed."""

from __future__ import annotations

import contextlib
import json
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

from cgt.core.errors import StorageError
from cgt.native.encoding.packing import Packing
from cgt.native.encoding.sorted_keys import SortedKeys
from cgt.native.tiers.files import File
from cgt.native.tiers.tasks import SUFFIXES
from cgt.storage.atomic import remove_abandoned_drafts


class Folder:
    """The files of one solve. A line is added to the journal only once its files are whole.

    Each line's checksum goes on from the one before, and the first from the folder's name. So a
    line counts only in its own place, in the journal of its own solve.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._journal = path / "journal"
        self._checksum = zlib.crc32(path.name.encode())

    def entries(self) -> list[Any]:
        """Return the journal's entries, and cut it off at one that is damaged or unfinished."""
        entries, length = [], 0
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with open(self._journal, "a+b") as file:
                file.seek(0)
                for line in file:
                    if line != self._line(line[9:-1]):
                        break
                    entries.append(json.loads(line[9:], object_hook=self._decode))
                    length, self._checksum = length + len(line), int(line[:8], 16)
                file.truncate(length)
        except OSError as error:
            raise StorageError(f"cannot work in {self.path}: {error.strerror}") from error
        remove_abandoned_drafts(self.path)
        return entries

    def append(self, entry: object) -> None:
        line = self._line(json.dumps(entry, default=self._encode).encode())
        try:
            with open(self._journal, "ab") as file:
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise StorageError(f"cannot write {self._journal}: {error.strerror}") from error
        self._checksum = int(line[:8], 16)

    def clear(self) -> None:
        """Delete the files. The journal goes first, so that it never names one that is gone."""
        with contextlib.suppress(OSError):
            self._journal.unlink(missing_ok=True)
            self.prune([])

    def prune(self, kept: object) -> None:
        """Delete all the arrays but those of some structure."""
        paths = set(_paths_in(kept))
        with contextlib.suppress(OSError):
            for path in [path for suffix in SUFFIXES for path in self.path.glob(f"*.{suffix}")]:
                if str(path) not in paths:
                    path.unlink()

    def remove(self, spent: object, kept: object) -> None:
        """Delete the arrays of one structure, except for those that are in another."""
        for path in set(_paths_in(spent)).difference(_paths_in(kept)):
            with contextlib.suppress(OSError):
                os.remove(path)

    def _line(self, text: bytes) -> bytes:
        return b"%08x %s\n" % (zlib.crc32(text, self._checksum), text)

    def _encode(self, value: File | SortedKeys) -> dict[str, Any]:
        if isinstance(value, File):
            return {"file": (Path(value.path).name, *attrs.astuple(value)[1:])}
        return {"fields": value.packing.fields, "arrays": (value.keys, value.verdicts)}

    def _decode(self, value: dict[str, Any]) -> Any:
        if "file" in value:
            return File(str(self.path / value["file"][0]), *value["file"][1:])
        if "fields" in value:
            return SortedKeys(Packing(tuple(map(tuple, value["fields"]))), *value["arrays"])
        return value


def files_in(thing: object) -> Iterator[File]:
    """Yield the files in any nest of runs, lists, tuples and dicts."""
    if isinstance(thing, File):
        yield thing
    elif isinstance(thing, SortedKeys):
        yield from files_in((thing.keys, thing.verdicts))
    elif isinstance(thing, list | tuple | dict):
        for item in thing.values() if isinstance(thing, dict) else thing:
            yield from files_in(item)


def _paths_in(thing: object) -> Iterator[str]:
    return (file.path for file in files_in(thing))
