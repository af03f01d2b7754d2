import collections

import pytest

from cgt.native.encoding import translation


@pytest.fixture(autouse=True)
def _nothing_translated_before(monkeypatch):
    monkeypatch.setattr(translation, "_RECENT", collections.deque(maxlen=16))


@pytest.fixture
def calls(monkeypatch):
    """Watch a method, and return the list to which the arguments of each call are added."""

    def watch(owner, name):
        made, real = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args: made.append(args) or real(*args))
        return made

    return watch
