import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cgt.native.encoding.packing import Packing, pack, unpack
from cgt.storage.keys import keys_for

INTEGERS = st.integers(0, 63).flatmap(lambda bits: st.integers(-(2**bits), 2**bits - 1))
ROWS = st.integers(1, 6).flatmap(
    lambda lanes: st.lists(st.tuples(*[INTEGERS] * lanes), min_size=1, max_size=5)
)


@given(ROWS)
def test_files_and_engines_make_the_same_keys_which_sort_as_the_rows_do(rows):
    rows.sort()
    lanes = np.array(rows, np.int64).view(np.uint64)
    packing, spelling = Packing.of(lanes), keys_for(rows, iter(int, 1))
    keys = packing.pack(lanes)
    raw = (keys.astype(">u8") if packing.words == 1 else keys).view(np.uint8).reshape(len(rows), -1)
    spelt = [spelling.key(row) for row in rows]
    assert [key.tobytes()[-spelling.length :] for key in raw] == spelt == sorted(spelt)
    assert packing.unpack(keys).tolist() == lanes.tolist()


@given(ROWS)
def test_the_keys_of_a_hash_table_hold_their_rows(rows):
    lanes = np.array(rows, np.int64).view(np.uint64)
    layout, words = Packing.of(lanes).for_hashing()
    keys, back = np.empty((len(rows), words), np.uint64), np.empty_like(lanes)
    assert pack(layout, lanes, len(rows), keys, np.empty(len(rows), np.uint64))
    unpack(layout, keys, 0, len(rows), back)
    assert back.tolist() == lanes.tolist()


def test_a_hash_table_reorders_lanes_to_save_a_word():
    packing = Packing(((40, 0), (40, 0), (20, 0), (20, 0)))
    assert (packing.words, packing.for_hashing()[1]) == (3, 2)
