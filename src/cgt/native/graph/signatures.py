"""The types that the kernels are called with, so that each can be compiled as a step of its own."""

from __future__ import annotations

from typing import Any

import numpy as np

from cgt.native.encoding.kernels import Batch, Machine, run_rules
from cgt.native.encoding.packing import Layout, pack, unpack
from cgt.native.graph import kernels
from cgt.native.graph.kernels import Graph, Share, Unknown


def examples() -> dict[Any, tuple[Any, ...]]:
    rows, words = np.zeros((1, 1), np.uint64), np.zeros(1, np.uint64)
    longs, ids, codes = np.zeros(1, np.int64), np.zeros(1, np.uint32), np.zeros(1, np.uint8)
    layout, graph = Layout(words, words, words, words), Graph(ids, codes, ids)
    batch = Batch(rows, words, rows, longs, longs, longs, longs, longs, rows, words, longs)
    machine = Machine(0, 0, 0, 0, codes)
    share = Share(0, 0, ids.reshape(1, 1))
    return {
        unpack: (layout, rows, 0, 0, rows),
        pack: (layout, rows, 0, rows, words),
        kernels.locate: (words, rows, 0, batch, 0, True),
        kernels.rehash: (words, words, 0),
        run_rules: (machine, batch, 0),
        kernels.explore: (machine, layout, words, rows, 0, graph, batch, 0, 0, 0, 0, 0),
        kernels.survey: (
            machine,
            layout,
            words,
            rows,
            0,
            batch,
            0,
            graph,
            Unknown(rows, words, ids),
        ),
        kernels.fill_in: (ids, ids, longs),
        kernels.count_parents: (ids, share, ids),
        kernels.file_parents: (ids, ids, 0, share, ids, ids),
        kernels.work_back: (graph, ids, ids, ids, ids, ids, 0, 0, 0, 0),
    }
