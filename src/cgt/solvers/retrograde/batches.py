"""What a worker does: make the moves of a batch of positions.

It keeps nothing but the rules, so any worker can do any batch, and a lost one can be done again.
"""

from __future__ import annotations

import os
import threading
import time
import traceback
import uuid

import attrs

from cgt.core.budget import Budget
from cgt.core.errors import LimitError, UnsupportedError
from cgt.core.limits import Limits
from cgt.core.outcome import Outcome
from cgt.solvers.listing import Listing
from cgt.solvers.retrograde.parcel import Parcel

_IMPORT = uuid.uuid4().hex
# A Dask worker may have several threads, and rules may keep a scratch board.
_ONE_AT_A_TIME = threading.Lock()
# Only the latest is kept, since unpickling a class again changes it for the earlier rules too.
_unpacked: list[Parcel] = []


def this_process() -> tuple[str, int]:
    """Return a name that no other process has, on any machine."""
    return _IMPORT, os.getpid()


@attrs.frozen
class Batch:
    """Positions whose moves are wanted."""

    parcel: str
    """The name of the parcel that has the rules, and that pickled the positions."""
    positions: bytes
    limits: Limits
    sender: tuple[str, int] = attrs.field(factory=this_process)


@attrs.frozen(kw_only=True)
class Reply:
    """The moves of a batch's first so many positions. Any others are left to the sender.

    The batch's positions are numbered from 0, and those in ``found`` follow on.
    """

    links: list[list[int]] = attrs.field(factory=list)
    """The moves of each position, as :class:`Listing` records them."""
    endings: dict[int, Outcome] = attrs.field(factory=dict)
    found: bytes | None = None
    """The other positions that the moves reach, pickled."""
    seconds: float = 0.0
    error: str | None = None
    """The traceback of what the rules raised, at the first position that is left."""
    refusal: str | None = None
    """Why the rules or the positions could not travel."""


def answer(rules: bytes, batch: Batch) -> Reply:
    """Make the moves of a batch, by the rules in a parcel's data."""
    if batch.sender == this_process():
        return Reply()  # A thread gains nothing, and unpickling would change the user's classes.
    with _ONE_AT_A_TIME:
        try:
            if not _unpacked or _unpacked[0].name != batch.parcel:
                _unpacked.clear()
                _unpacked.append(Parcel.unpack(rules, batch.parcel))
            parcel = _unpacked[0]
            positions = parcel.loads(batch.positions)
        except Exception as error:
            return Reply(
                refusal=f"a worker cannot unpickle the rules or their positions: {error!r}. It "
                "needs the same Python, and the packages that the rules import"
            )
        try:
            return expand(parcel, positions, batch.limits)
        except UnsupportedError as error:
            return Reply(refusal=str(error))


def expand(parcel: Parcel, positions: list[object], limits: Limits) -> Reply:
    began = time.monotonic()
    graph = Listing(parcel.rules, Budget(limits), positions[0], reverse=False)
    for position in positions[1:]:
        graph.add(position)
    reached, error = len(positions), None
    try:
        for number in range(len(positions)):
            graph.expand(number)
            reached = len(graph.positions)
    except (LimitError, MemoryError):
        pass  # The sender has more room, and its own limits decide.
    except BaseException:
        error = traceback.format_exc()
    return Reply(
        links=graph.links[: len(graph.degrees)],
        endings=graph.endings,
        found=parcel.dumps(graph.positions[len(positions) : reached]),
        seconds=time.monotonic() - began,
        error=error,
    )
