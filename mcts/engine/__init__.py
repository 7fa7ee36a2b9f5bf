"""The search. It knows the protocol of games, and no game. Start reading at `loop.py`."""

from mcts.engine.analysis import PHASES, Analysis, MoveAnalysis
from mcts.engine.budget import BUDGETS, NO_BUDGET, Budget
from mcts.engine.parameters import Parameters
from mcts.engine.searcher import Search, search
from mcts.engine.variants import VARIANTS, formula, resolve

__all__ = [
    "BUDGETS",
    "NO_BUDGET",
    "PHASES",
    "VARIANTS",
    "Analysis",
    "Budget",
    "MoveAnalysis",
    "Parameters",
    "Search",
    "formula",
    "resolve",
    "search",
]
