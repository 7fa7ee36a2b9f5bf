"""Monte Carlo Tree Search: repeat four phases until it is time to stop. `mcts/textbook.py` is the short version."""

from typing import NamedTuple

from mcts.engine.backpropagate import backpropagate, credit_path
from mcts.engine.expand import expand, expand_root
from mcts.engine.extensions import examine, spells
from mcts.engine.select import select
from mcts.engine.settings import Settings
from mcts.engine.simulate import simulate
from mcts.engine.timing import Stopwatch
from mcts.engine.tree import NONE, ROOT, Tree
from mcts.engine.walk import Walk
from mcts.game import Game, Ints
from mcts.native import kernel

SELECT, EXPAND, SIMULATE, BACKPROPAGATE = range(4)


class Limits(NamedTuple):
    """When one thread's run ends. The counts are totals, as in its tally."""

    iterations: int
    playouts: int
    deadline: int
    stop: Ints
    """Another thread may set stop[0]."""


@kernel
def run(game: Game, tree: Tree, walk: Walk, settings: Settings, watch: Stopwatch, limits: Limits) -> int:
    """Returns a node of the last walk that the game should now examine, or NONE."""
    expand_root(game, tree, walk, settings)
    tally = walk.tally[0]
    first, due = tally.iterations, NONE
    while tally.iterations < limits.iterations and tally.playouts < limits.playouts:
        if tree.is_proven(ROOT):
            break
        timer = watch.start(tally.iterations, first)

        node = select(game, tree, walk, settings)
        watch.lap(timer, SELECT)

        leaf = expand(game, tree, walk, settings, node)
        watch.lap(timer, EXPAND)

        result = simulate(game, tree, walk, settings, leaf)
        watch.lap(timer, SIMULATE)

        backpropagate(tree, walk, settings, leaf, result)
        watch.lap(timer, BACKPROPAGATE)

        now = watch.stop(timer)
        due = examine.claim_due(tree, walk, settings) if settings.examine_after else NONE
        if due != NONE or now >= limits.deadline or limits.stop[0]:
            break
    if settings.spells:
        spells.break_off(credit_path, tree, walk, settings)
    return due
