"""Compiled rules on disk. A cache that is damaged or cannot be written only costs time."""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
import tempfile
from pathlib import Path

_MOST_FILES = 512
_SUFFIX = ".rules"


def key(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def read(name: str) -> bytes | None:
    try:
        path = _folder() / f"{name}{_SUFFIX}"
        content = path.read_bytes()
    except (OSError, RuntimeError):
        return None
    with contextlib.suppress(OSError):
        path.touch()  # The files that were used last are the last to go.
    checksum, code = content[:32], content[32:]
    return code if checksum == _checksum(name, code) else None


def write(name: str, code: bytes) -> None:
    with contextlib.suppress(OSError, RuntimeError):
        folder = _folder()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(_SUFFIX, dir=folder)
        with open(handle, "wb") as file:
            file.write(_checksum(name, code) + code)
        os.replace(draft, folder / f"{name}{_SUFFIX}")
        by_age = sorted(folder.glob(f"*{_SUFFIX}"), key=lambda path: path.stat().st_mtime)
        for path in by_age[:-_MOST_FILES]:
            path.unlink()


def _checksum(name: str, code: bytes) -> bytes:
    return hashlib.sha256(name.encode() + code).digest()


def _folder() -> Path:
    """Return the cache's folder. It raises ``RuntimeError`` for a user without a home."""
    if chosen := os.environ.get("CGT_CACHE_DIR"):
        return Path(chosen)
    variable, default = {
        "win32": ("LOCALAPPDATA", "AppData/Local"),
        "darwin": ("XDG_CACHE_HOME", "Library/Caches"),
    }.get(sys.platform, ("XDG_CACHE_HOME", ".cache"))
    return Path(os.environ.get(variable) or Path.home() / default) / "cgt"
