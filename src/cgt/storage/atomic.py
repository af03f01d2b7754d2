"""Replacing a file all at once or not at all.

The new bytes go to a *draft* beside the file, which is renamed once it is whole. Its writer keeps
it locked, and the system drops the lock if the writer is killed. So a draft that nobody has locked
is abandoned. Windows needs no lock, since it will not delete a file that is open.
"""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from cgt.core.errors import StorageError

if sys.platform != "win32":
    import fcntl

_DRAFTS = f"*.cgt-{'[0-9a-f]' * 12}.draft"
# Some folders may be written to but not opened, and some file systems cannot sync one.
_CANNOT_SYNC = (errno.EACCES, errno.EINVAL, errno.ENOTSUP)


@contextlib.contextmanager
def replacing(path: Path, *, tidy: bool = True, sync: bool = True) -> Iterator[BinaryIO]:
    """Give a file that becomes ``path`` unless the block raises.

    ``tidy`` removes old drafts. Without ``sync``, a power cut may spoil the file.
    """
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not target.is_file():
            raise StorageError(f"cannot write {path}: it is not a regular file")
        if tidy:
            remove_abandoned_drafts(target.parent)
        with _draft_of(target) as file:
            yield file
            file.flush()
            if sync:
                os.fsync(file.fileno())
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(target, file.name)
            if sys.platform == "win32":  # Nor will it rename one.
                file.close()
            os.replace(file.name, target)
        if sync:
            _sync_folder(target.parent)
    except StorageError:
        raise
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from error


def remove_abandoned_drafts(folder: Path) -> None:
    with contextlib.suppress(OSError):
        for draft in filter(Path.is_file, folder.glob(_DRAFTS)):
            with contextlib.suppress(OSError), contextlib.ExitStack() as held:
                if sys.platform != "win32":
                    fcntl.flock(held.enter_context(open(draft)), fcntl.LOCK_SH | fcntl.LOCK_NB)
                draft.unlink()


@contextlib.contextmanager
def _draft_of(target: Path) -> Iterator[BinaryIO]:
    while True:
        draft = target.with_name(f"{target.name[:50]}.cgt-{os.urandom(6).hex()}.draft")
        try:
            with open(draft, "xb") as file:
                if sys.platform != "win32":
                    with contextlib.suppress(OSError):  # Where nobody can lock, nobody removes.
                        fcntl.flock(file, fcntl.LOCK_EX)
                if draft.exists():  # Until it was locked, it could be taken for abandoned.
                    yield file
                    return
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()


def _sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in _CANNOT_SYNC:
            raise
