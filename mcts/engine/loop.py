"""Monte Carlo Tree Search: repeat four phases until it is time to stop."""

from typing import NamedTuple

from mcts.engine.backpropagate import backpropagate
from mcts.engine.expand import expand, expand_root
from mcts.engine.select import select
from mcts.engine.settings import Settings
from mcts.engine.simulate import simulate
from mcts.engine.timing import finish_timing, lap, start_timing
from mcts.engine.tree import ROOT, Tree
from mcts.engine.workspace import Workspace
from mcts.game import Game, Ints
from mcts.native import kernel

SELECT, EXPAND, SIMULATE, BACKPROPAGATE = range(4)


class Limits(NamedTuple):
    """When one thread's run ends. The counts are totals, as in its progress record."""

    iterations: int
    playouts: int
    deadline: int
    stop: Ints
    """Another thread may set stop[0]."""


@kernel
def run(game: Game, tree: Tree, work: Workspace, settings: Settings, limits: Limits) -> None:
    root, progress = tree.nodes[ROOT], work.progress[0]
    if root.edge_count == 0:
        expand_root(game, tree, work, settings)

    first = progress.iterations
    while progress.iterations < limits.iterations and progress.playouts < limits.playouts and not root.proven:
        timer = start_timing(work, first)

        select(game, tree, work, settings)
        lap(work, timer, SELECT)

        expand(game, tree, work, settings)
        lap(work, timer, EXPAND)

        simulate(game, tree, work, settings)
        lap(work, timer, SIMULATE)

        backpropagate(tree, work, settings)
        lap(work, timer, BACKPROPAGATE)

        if finish_timing(work, timer) >= limits.deadline or limits.stop[0] or progress.to_examine:
            break


@kernel
def run_phase(game: Game, tree: Tree, work: Workspace, settings: Settings, phase: int) -> None:
    """A quarter of an iteration, for stepping through the search."""
    if phase == SELECT:
        select(game, tree, work, settings)
    elif phase == EXPAND:
        expand(game, tree, work, settings)
    elif phase == SIMULATE:
        simulate(game, tree, work, settings)
    else:
        backpropagate(tree, work, settings)
