"""`mcts.search`: one search from start to finish, for a caller who wants only the result."""

import os
import warnings
from typing import Any

from mcts.engine.analysis import Analysis
from mcts.engine.budget import BUDGETS, Budget
from mcts.engine.judging import Evaluator
from mcts.engine.parameters import EVALUATOR
from mcts.engine.searcher import Search
from mcts.engine.variants import ignored, resolve
from mcts.position import Position

DEFAULT_ITERATIONS = 10_000


def search(
    position: Position, variant: str = "uct", *, evaluator: Evaluator | None = None, **parameters: Any
) -> Analysis:
    """Search a position. Give `iterations` or `seconds`, and any other field of `Parameters`."""
    if isinstance(parameters.get("network"), os.PathLike):
        parameters["network"] = os.fspath(parameters["network"])
    if evaluator is not None:
        if parameters.get("network") or not callable(evaluator):
            raise ValueError("give either a function as evaluator, or a file as network")
        parameters["network"] = EVALUATOR
    if not isinstance(position, Position):
        raise ValueError(
            f"position must come from mcts.new_game or mcts.from_state, not be a {type(position).__name__}"
        )
    if all(parameters.get(budget) is None for budget in BUDGETS):
        parameters["iterations"] = DEFAULT_ITERATIONS
    asked = resolve(position.spec, variant, **parameters)
    for sentence in ignored(position, variant, parameters):
        warnings.warn(sentence, stacklevel=2)
    run = Search(position, asked, evaluator)
    run.economise(Budget.of(asked))
    analysis = run.finish().snapshot()
    vars(analysis)["tree"] = run.tree
    return analysis
