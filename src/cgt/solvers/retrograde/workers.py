"""Where batches of positions are sent."""

from __future__ import annotations

from typing import Protocol

import attrs

from cgt.solvers.retrograde.batches import Batch, Reply


@attrs.frozen
class Costs:
    """The times, in seconds, that decide what is worth sending."""

    start: float
    """What it costs to start the workers."""
    shortest: float
    """The least work that repays a round trip."""
    longest: float
    """The most work for one batch."""
    move: float = 2.5e-6
    """What it costs to fetch and file a move. Rules that make one sooner are best run here."""


class Workers(Protocol):
    """Processes that answer batches. Making this object starts nothing."""

    costs: Costs

    def check(self) -> None:
        """Raise ``UnsupportedError`` if they cannot be started."""

    def start(self, rules: bytes) -> None:
        """Get ready for the batches of the parcel that has this data."""

    @property
    def count(self) -> int:
        """How many batches can be worked on at once, after the start."""

    def send(self, batch: Batch) -> None: ...

    def receive(self) -> Reply:
        """Wait, within the limits, for the reply to the oldest batch."""

    def stop(self) -> None:
        """Give up all batches, and free whatever was started."""
