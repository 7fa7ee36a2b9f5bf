"""The search. It knows the protocol of games, and no game. Read `mcts/textbook.py` first, then `loop.py`."""

from mcts.engine.analysis import PHASES, Analysis, phase_names
from mcts.engine.budget import BUDGETS, NO_BUDGET, Budget
from mcts.engine.forest import Forest, Found
from mcts.engine.judging import Evaluator, Judge, network_file, network_judge
from mcts.engine.loop import BACKPROPAGATE, EXPAND, SELECT, SIMULATE
from mcts.engine.once import search
from mcts.engine.parameters import Parameters
from mcts.engine.phases import Phases, Playout
from mcts.engine.report import MoveAnalysis
from mcts.engine.rules.rule import Term
from mcts.engine.scoring import Scoring, formula
from mcts.engine.searcher import Search
from mcts.engine.variants import VARIANTS, checked, ignored, in_effect, resolve
from mcts.engine.view import Node

__all__ = [
    "BACKPROPAGATE",
    "BUDGETS",
    "EXPAND",
    "NO_BUDGET",
    "PHASES",
    "SELECT",
    "SIMULATE",
    "VARIANTS",
    "Analysis",
    "Budget",
    "Evaluator",
    "Forest",
    "Found",
    "Judge",
    "MoveAnalysis",
    "Node",
    "Parameters",
    "Phases",
    "Playout",
    "Scoring",
    "Search",
    "Term",
    "checked",
    "formula",
    "ignored",
    "in_effect",
    "network_file",
    "network_judge",
    "phase_names",
    "resolve",
    "search",
]
