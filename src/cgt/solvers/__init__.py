"""The solvers, and what it takes to write another.

``questions`` has the calls that users make. ``protocol`` says what a solver provides, ``registry``
finds one by name, and ``selection`` chooses a search when none is named. ``policy`` decides when
any search leaves the interpreter for machine code. Each folder has the algorithms for one kind of
question. Only the names exported here are public.
"""

from cgt.core.budget import Budget
from cgt.solvers.closed_form import ClosedForm
from cgt.solvers.compiled import Compiled
from cgt.solvers.counting.path_counter import PathCounter
from cgt.solvers.counting.path_counts import Step
from cgt.solvers.grundy.loopy_sums import LoopyGrundy
from cgt.solvers.grundy.sprague_grundy import SpragueGrundy
from cgt.solvers.protocol import Solver
from cgt.solvers.retrograde.minimax import Minimax
from cgt.solvers.search.alpha_beta import AlphaBeta

__all__ = [
    "AlphaBeta",
    "Budget",
    "ClosedForm",
    "Compiled",
    "LoopyGrundy",
    "Minimax",
    "PathCounter",
    "Solver",
    "SpragueGrundy",
    "Step",
]
