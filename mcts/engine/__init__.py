"""The search. It knows the protocol of games, and no game. Start reading at `loop.py`."""

from mcts.engine.analysis import PHASES, Analysis, MoveAnalysis
from mcts.engine.parameters import BUDGETS, Parameters
from mcts.engine.searcher import Search, search
from mcts.engine.variants import VARIANTS, formula, resolve

__all__ = [
    "BUDGETS",
    "PHASES",
    "VARIANTS",
    "Analysis",
    "MoveAnalysis",
    "Parameters",
    "Search",
    "formula",
    "resolve",
    "search",
]
