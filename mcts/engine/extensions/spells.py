"""Spells: a thread keeps its moves at busy nodes for several iterations, and credits those nodes once for all.

Nearly every iteration writes to the nodes at the top, so threads that share a tree would spend their time passing
those numbers from core to core. The kept moves' virtual losses last for the spell, and keep the others elsewhere.
"""

from collections.abc import Callable

from mcts.engine.extensions import threads
from mcts.engine.settings import Settings
from mcts.engine.tree import ROOT, Tree
from mcts.engine.walk import MOST_OWED, Walk
from mcts.game import Floats, Game
from mcts.native import copy, jitable

BUSY = 1024  # visits, from which a few more hardly change a node's choice

Credit = Callable[..., None]


@jitable
def follow_kept(game: Game, tree: Tree, walk: Walk) -> int:
    """From the root. Returns the node from which selection goes on."""
    node = ROOT
    for step in range(walk.tally[0].kept):
        node = walk.follow(game, tree, walk.edges[step])
    return node


@jitable
def put_off(credit_path: Credit, tree: Tree, walk: Walk, settings: Settings, rewards: Floats) -> int:
    """How many steps at the top of the path are not to be credited now. A spell's last iteration credits all."""
    tally = walk.tally[0]
    if tally.owed == MOST_OWED:
        _pay(credit_path, tree, walk, settings)
        return 0
    while not tally.owed and tally.kept < walk.depth() and _is_busy(tree, walk.nodes[tally.kept]):
        tally.kept += 1
    if tally.kept:
        copy(rewards, walk.owed[tally.owed])
        tally.owed += 1
    return tally.kept


@jitable
def break_off(credit_path: Credit, tree: Tree, walk: Walk, settings: Settings) -> None:
    threads.take_back_virtual_losses(tree, walk, 0, walk.tally[0].kept)
    _pay(credit_path, tree, walk, settings)


@jitable
def _is_busy(tree: Tree, node: int) -> bool:
    """Dice must be rolled afresh each time."""
    return tree.nodes[node].visits >= BUSY and not tree.is_chance(node)


@jitable
def _pay(credit_path: Credit, tree: Tree, walk: Walk, settings: Settings) -> None:
    tally = walk.tally[0]
    for each in range(tally.owed):
        credit_path(tree, walk, settings, walk.owed[each], tally.kept - 1, 0)
    tally.kept = tally.owed = 0
