import bisect
import random

import numpy as np
import pytest

from cgt.native.encoding.packing import Packing
from cgt.native.encoding.sorted_keys import distinct, distinct_with_places


def as_lanes(rows):
    return np.array(rows, np.int64).view(np.uint64)


@pytest.mark.parametrize("widths", [(0,), (5, 3), (62,), (48, 12, 12), (60, 2, 60), (61,) * 6])
@pytest.mark.parametrize("count", [1, 500])
def test_keys_sort_as_their_rows_do(widths, count):
    rng = random.Random(0)
    pools = [[rng.getrandbits(width) - 2**width // 4 for _ in range(7)] for width in widths]
    rows = [[rng.choice(pool) for pool in pools] for _ in range(count)]
    packing, expected = Packing.of(as_lanes(rows)), sorted(set(map(tuple, rows)))
    keys, places = distinct_with_places(packing.pack(as_lanes(rows)), 3)
    assert packing.unpack(keys).tolist() == as_lanes(expected).tolist()
    assert [list(expected[place - 3]) for place in places] == rows
    assert distinct(packing.pack(as_lanes(rows))).tolist() == keys.tolist()
    for _ in range(100):  # A row to search for need not fit.
        row = tuple(rng.choice([*pool, -(2**63), 2**63 - 1]) for pool in pools)
        place = keys.searchsorted(*packing.bound(as_lanes(row).tolist()))
        assert place == bisect.bisect_left(expected, row)
