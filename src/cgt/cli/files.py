"""Reading text, however it was saved."""

from __future__ import annotations

import codecs
import sys
from pathlib import Path

from cgt.core.errors import NotationError, StorageError

# UTF-32's byte-order mark begins with UTF-16's, so it has to be tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_END_OF_FILE = "\x1a"  # Some Windows tools still end a file with it.


def name_of(path: str) -> str:
    return "standard input" if path == "-" else path


def read_bytes(path: str) -> bytes:
    if path == "-" and sys.stdin is None:
        raise StorageError("cannot read standard input: it is closed")
    try:
        return sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise StorageError(f"cannot read {name_of(path)}: {error.strerror}") from error


def decode(content: bytes, name: str, unmarked: str = "utf-8") -> str:
    """Return text with plain line ends. ``unmarked`` is the encoding if the bytes show none."""
    encoding = next((name for mark, name in _MARKS.items() if content.startswith(mark)), unmarked)
    if encoding == unmarked and content[:2].count(0) == 1:
        encoding = "utf-16-le" if content[0] else "utf-16-be"
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        raise NotationError(f"{name}, line {line}: this is not {encoding.upper()} text") from None
    text = text.removeprefix("\ufeff").removesuffix(_END_OF_FILE)
    return text.replace("\r\n", "\n").replace("\r", "\n")
