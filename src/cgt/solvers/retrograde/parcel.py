"""Pickling rules for other processes, and the positions that then go to and fro.

The rules go once, by cloudpickle, which copies the code of whatever the other side could not
import. The user's own loose modules are copied too: their variables may have changed since they
were imported, and a cluster may not have their files.

Some objects are equal only to themselves: classes, functions, sentinels. Both sides keep a list of
those that went with the rules, and a position's pickle names them by their places in it. So a
position comes back with its own class, and not with a copy.
"""

from __future__ import annotations

import contextlib
import functools
import io
import pickle
import sys
import threading
import types
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

from cgt.core.errors import UnsupportedError, missing_extra, quote
from cgt.core.introspection import is_standard
from cgt.core.rules import Rules

_CACHED = type(functools.cache(len))
_REGISTERING = threading.Lock()


@attrs.frozen
class Parcel:
    """Rules as one process has them, with their pickle."""

    rules: Rules
    data: bytes
    _shared: tuple[Any, ...]
    name: str = attrs.field(factory=lambda: uuid.uuid4().hex)
    _places: dict[int, int] = attrs.field(init=False)

    @_places.default
    def _find_places(self) -> dict[int, int]:
        return {id(thing): place for place, thing in enumerate(self._shared)}

    @classmethod
    def pack(cls, rules: Rules, root: Any) -> Parcel:
        """Pickle rules, and the position from which they will be played."""
        try:
            import cloudpickle
        except ImportError as error:
            raise missing_extra("processes") from error
        loose = _loose_modules()
        with contextlib.suppress(Exception):
            return cls(rules, *_dump(cloudpickle, loose, (rules, root)))
        try:  # What cannot be pickled, such as a connection, a module may make on being imported.
            fileless = [module for module in loose if module.__spec__ is None]
            return cls(rules, *_dump(cloudpickle, fileless, (rules, root)))
        except Exception as error:
            raise UnsupportedError(
                f"the rules of {rules.name} or the position {quote(root)} cannot be pickled for "
                f"other processes: {error}. Keep what cannot be pickled in a module that they "
                "can import"
            ) from error

    @classmethod
    def unpack(cls, data: bytes, name: str) -> Parcel:
        unpickler = pickle.Unpickler(io.BytesIO(data))
        rules, _ = unpickler.load()
        return cls(rules, data, unpickler.load(), name)

    def dumps(self, positions: list[Any]) -> bytes:
        """Pickle positions, or raise unless each would come back equal to itself."""
        try:
            return self._faithful_pickle(positions)
        except MemoryError:
            raise
        except Exception:
            for position in positions:
                self._require_faithful(position)
            raise

    def loads(self, data: bytes) -> list[Any]:
        positions: list[Any] = _PositionUnpickler(data, self._shared).load()
        return positions

    def _faithful_pickle(self, positions: list[Any]) -> bytes:
        file = io.BytesIO()
        _PositionPickler(file, self._places).dump(positions)
        data = file.getvalue()
        if self.loads(data) != positions:
            raise pickle.PicklingError("its copy is not equal to it; define __eq__ and __hash__")
        return data

    def _require_faithful(self, position: Any) -> None:
        try:
            self._faithful_pickle([position])
        except Exception as error:
            raise UnsupportedError(
                f"the position {quote(position)} cannot be pickled for another process: {error}"
            ) from error


def _shared_object(place: int) -> Any:
    """Stands in a pickle for a look at the list of shared objects."""
    raise pickle.UnpicklingError("only a Parcel can read this")


class _PositionPickler(pickle.Pickler):
    """Writes a shared object as its place. Numbers, strings and tuples never leave C code."""

    def __init__(self, file: io.BytesIO, places: dict[int, int]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._places = places

    def reducer_override(self, thing: Any) -> Any:
        place = self._places.get(id(thing))
        return NotImplemented if place is None else (_shared_object, (place,))


class _PositionUnpickler(pickle.Unpickler):
    """Reads a place as this process's own object."""

    def __init__(self, data: bytes, shared: tuple[Any, ...]) -> None:
        super().__init__(io.BytesIO(data))
        self._shared = shared

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._shared.__getitem__ if found is _shared_object else found


def _dump(
    cloudpickle: Any, copied: list[types.ModuleType], contents: object
) -> tuple[bytes, tuple[Any, ...]]:
    """Return two pickles in a row, of the contents and of the objects to share; and the latter."""
    shared: dict[int, Any] = {}
    homes = {"__main__", *(module.__name__ for module in copied)}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, thing: Any) -> Any:
            if type(thing).__eq__ is object.__eq__:  # type: ignore[comparison-overlap]
                shared[id(thing)] = thing
            return _reduce_cache(thing, homes) or super().reducer_override(thing)

    file = io.BytesIO()
    pickler = Pickler(file)
    with _by_value(cloudpickle, copied):
        pickler.dump(contents)
        pickler.dump(listed := tuple(shared.values()))
    return file.getvalue(), listed


def _reduce_cache(thing: Any, homes: set[str]) -> tuple[Any, ...] | None:
    """Copy the caches of ``functools``, empty. cloudpickle gives only a name, or fails."""
    if type(thing) is functools.cached_property:
        return functools.cached_property, (thing.func,), {"attrname": thing.attrname}
    if type(thing) is _CACHED and (thing.__module__ in homes or not _is_importable(thing)):
        return _cached, (thing.__wrapped__, thing.cache_parameters())
    return None


def _is_importable(thing: Any) -> bool:
    found: Any = sys.modules.get(thing.__module__)
    for name in getattr(thing, "__qualname__", "").split("."):
        found = getattr(found, name, None)
    return found is thing


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _loose_modules() -> list[types.ModuleType]:
    """Return the modules that are single files of Python, and neither installed nor standard."""
    return [
        module
        for name, module in sys.modules.copy().items()
        if type(module) is types.ModuleType and "." not in name and _is_loose(name, vars(module))
    ]


def _is_loose(name: str, names: dict[str, Any]) -> bool:
    if names.get("__name__") != name or "__path__" in names or is_standard(name):
        return False
    file = Path(str(names.get("__file__")))
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    return names.get("__spec__") is None or (file.suffix == ".py" and not is_installed)


@contextlib.contextmanager
def _by_value(cloudpickle: Any, modules: list[types.ModuleType]) -> Iterator[None]:
    """Have cloudpickle copy the code of these modules. It has one such setting for the process."""
    with _REGISTERING, contextlib.ExitStack() as undo:
        registered = cloudpickle.list_registry_pickle_by_value()
        for module in modules:
            if module.__name__ not in registered:
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
        yield
