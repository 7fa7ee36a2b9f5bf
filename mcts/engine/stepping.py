"""The loop's phases behind one compiled entry point, for running them one at a time."""

from mcts.engine.backpropagate import backpropagate
from mcts.engine.expand import expand
from mcts.engine.extensions import examine
from mcts.engine.loop import EXPAND, SELECT, SIMULATE
from mcts.engine.select import select
from mcts.engine.settings import Settings
from mcts.engine.simulate import simulate
from mcts.engine.tree import NONE, Tree
from mcts.engine.walk import Result, Walk
from mcts.game import Game
from mcts.native import kernel


@kernel
def run_phase(
    game: Game, tree: Tree, walk: Walk, settings: Settings, phase: int, node: int, rewards: int, moves: int
) -> tuple[int, int, int]:
    """Takes and returns what one phase hands the next: a node, and the lengths of the arrays of a `Result`."""
    if phase == SELECT:
        return select(game, tree, walk, settings), 0, 0
    if phase == EXPAND:
        return expand(game, tree, walk, settings, node), 0, 0
    if phase == SIMULATE:
        result = simulate(game, tree, walk, settings, node)
        return node, len(result.rewards), len(result.moves)
    backpropagate(
        tree, walk, settings, node, Result(walk.rewards[:rewards], walk.outcome, walk.trail[:moves])
    )
    return examine.claim_due(tree, walk, settings) if settings.examine_after else NONE, 0, 0
