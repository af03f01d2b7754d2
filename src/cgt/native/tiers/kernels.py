"""The one inner loop of the tiered engine that NumPy does not have."""

from __future__ import annotations

import numpy as np

from cgt.core.outcome import DRAWN, LOST, WON
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel


@kernel
def back_up(degrees: Array, keeps: Array, options: Array, verdicts: Array) -> None:
    """Give each position that has moves the verdict that follows from those of its options."""
    edge = 0
    for node in range(len(degrees)):
        fastest, slowest, drawn = 1 << 40, 0, False
        for _ in range(degrees[node]):
            code, distance = np.int64(options[edge] & 3), np.int64(options[edge] >> 2)
            wins = code == (WON if keeps[edge] else LOST)
            fastest = min(fastest, int(distance) if wins else fastest)
            slowest, drawn, edge = max(slowest, int(distance)), drawn or code == DRAWN, edge + 1
        if fastest < 1 << 40:
            verdicts[node] = 4 * (fastest + 1) + WON
        elif degrees[node]:
            verdicts[node] = DRAWN if drawn else 4 * (slowest + 1) + LOST
