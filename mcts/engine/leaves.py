"""Gather and commit: the loop for an evaluator, which judges many leaves at once in place of playouts.

`gather` runs selection and expansion for a batch, and virtual losses keep the walks apart. The caller has the
leaves judged. `commit` then gives each its priors, and backpropagates. A tree may have many roots.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcts.engine.backpropagate import backpropagate
from mcts.engine.expand import add_child, add_edges
from mcts.engine.extensions import threads, transpositions
from mcts.engine.loop import EXPAND, SELECT
from mcts.engine.select import choose, descend
from mcts.engine.settings import Settings
from mcts.engine.simulate import playout_move
from mcts.engine.tree import EXPANDING, NO_EDGE, NONE, ROOT, Tree
from mcts.engine.walk import Result, Walk
from mcts.game import CHANCE, OVER, Facts, Floats, Game, Ints
from mcts.native import Records, copy, jitable, kernel, nanoseconds, record, shuffle, subroutine

LEAF = record(
    depth="i8", path="i8", moves="i8", count="i8", first_edge="i8"
)  # path and moves: where they start
_SPARE_WALKS = 64  # that may need no judge, before a gather returns anyway so that the clock is looked at
_USUAL_DEPTH, _USUAL_MOVES = 256, 256


class Leaves(NamedTuple):
    """The roots' states and work, and one batch of leaves."""

    starts: Ints
    left: Ints
    """By root, from 0: its state, and the iterations that it may still begin."""
    leaves: Records
    """One more than there are leaves: the last says where the free room starts."""
    states: Ints
    nodes: NDArray[np.uint32]
    edges: NDArray[np.uint32]
    """The paths, end to end."""
    moves: Ints
    priors: Floats
    stride: int
    """The legal moves and their priors: a leaf's take this many places, or if it is 0, as many as they need."""
    values: Floats
    spent: Ints
    """Nanoseconds of selection and of expansion."""


def new_leaves(state: Ints, facts: Facts, roots: int, size: int) -> Leaves:
    steps = size * min(facts.length + 2, _USUAL_DEPTH) + facts.length + 2
    moves = size * facts.moves if facts.numbered else size * _USUAL_MOVES + facts.moves
    return Leaves(
        starts=np.tile(state, (roots, 1)),
        left=np.zeros(roots, np.int64),
        leaves=np.zeros(size + 1, LEAF),
        states=np.zeros((size, len(state)), np.int64),
        nodes=np.zeros(steps, np.uint32),
        edges=np.zeros(steps, np.uint32),
        moves=np.zeros(moves, np.int64),
        priors=np.zeros(moves),
        stride=facts.moves if facts.numbered else 0,
        values=np.zeros((size, facts.width)),
        spent=np.zeros(2, np.int64),
    )


@kernel
def gather(game: Game, tree: Tree, walk: Walk, settings: Settings, batch: Leaves, each: int) -> int:
    """Find up to `each` leaves below every root, and return how many there are."""
    size = 0
    for root in range(ROOT, ROOT + len(batch.left)):
        goal = size + each
        for _ in range(each + _SPARE_WALKS):
            if size == goal or tree.is_proven(root) or not _has_room(batch, walk, size):
                break
            if tree.nodes[root].edge_count == 0:  # a root is judged before its first iteration
                size += hold(game, tree, walk, settings, batch, size, start(game, tree, walk, batch, root))
            if tree.nodes[root].edge_count <= 0 or not batch.left[root - ROOT]:
                break
            began = nanoseconds()
            node = walk_down(game, tree, walk, settings, start(game, tree, walk, batch, root))
            selected = nanoseconds()
            leaf = reach(game, tree, walk, settings, node)
            if tree.nodes[leaf].edge_count == EXPANDING:  # it is in this batch already
                _turn_back(tree, walk)
                break
            batch.left[root - ROOT] -= 1
            if is_known(game, tree, walk, settings, leaf):
                backpropagate(tree, walk, settings, leaf, _result(walk))
            else:
                size += hold(game, tree, walk, settings, batch, size, leaf)
            batch.spent[SELECT] += selected - began
            batch.spent[EXPAND] += nanoseconds() - selected
    return size


@kernel
def commit(tree: Tree, walk: Walk, settings: Settings, batch: Leaves, size: int) -> None:
    for index in range(size):
        held = batch.leaves[index]
        walk.steps[0] = held.depth
        copy(batch.nodes[held.path : held.path + held.depth + 1], walk.nodes)
        copy(batch.edges[held.path : held.path + held.depth], walk.edges)
        copy(batch.values[index], walk.outcome)
        leaf: Any = np.int64(walk.nodes[held.depth])
        first = held.first_edge
        if first != NO_EDGE:
            for i in range(held.count):
                tree.prior[first + i] = batch.priors[held.moves + i]
            tree.attach_edges(leaf, first, batch.moves[held.moves : held.moves + held.count])
            if settings.gumbel:
                tree.first_value[leaf] = walk.outcome[tree.owner(leaf)]
        if held.depth:
            backpropagate(tree, walk, settings, leaf, _result(walk))
        else:
            copy(walk.outcome, tree.values[leaf])


@kernel
def run_phase(
    game: Game, tree: Tree, walk: Walk, settings: Settings, batch: Leaves, phase: int, node: int
) -> int:
    """For stepping through one walk. Returns the node that it has reached, and last whether that needs a judge."""
    if phase == SELECT:
        return walk_down(game, tree, walk, settings, start(game, tree, walk, batch, ROOT))
    if phase == EXPAND:
        return reach(game, tree, walk, settings, node)
    if is_known(game, tree, walk, settings, node):
        _note_path(walk, batch, 0, 0, NO_EDGE)
        copy(walk.outcome, batch.values[0])
        return 0
    return hold(game, tree, walk, settings, batch, 0, node)


@jitable
def start(game: Game, tree: Tree, walk: Walk, batch: Leaves, root: int) -> int:
    copy(batch.starts[root - ROOT], walk.state)
    walk.steps[0] = 0
    if tree.nodes[root].edge_count == 0:
        tree.nodes[root].player = game.to_move(walk.state)
    return walk.arrive(root)


@subroutine
def walk_down(game: Game, tree: Tree, walk: Walk, settings: Settings, node: int) -> int:
    """Selection, from any node."""
    while tree.goes_on_from(node) and walk.depth() < settings.tree_depth:
        if settings.cycles and transpositions.came_round(walk):
            break
        node = descend(game, tree, walk, settings, node, choose(tree, walk, settings, node))
    return node


@subroutine
def reach(game: Game, tree: Tree, walk: Walk, settings: Settings, node: int) -> int:
    """Expansion. Only a decision can be judged, so it goes on through any dice."""
    while True:
        if node == NONE:
            node = walk.arrive(add_child(game, tree, settings, walk.last_edge(), walk.state))
        rolls = node != NONE and tree.is_chance(node) and walk.depth() < settings.tree_depth
        if not rolls or not tree.can_grow(node, 0) or not add_edges(game, tree, walk, settings, node):
            return node
        node = walk_down(game, tree, walk, settings, node)


@subroutine
def is_known(game: Game, tree: Tree, walk: Walk, settings: Settings, leaf: int) -> bool:
    """Put the state to judge on the walk's board, or else its exact rewards in the walk's outcome."""
    if settings.proofs and tree.is_proven(leaf):
        copy(tree.proofs[leaf], walk.outcome)
        return True
    copy(walk.state, walk.board)
    while game.to_move(walk.board) == CHANCE:  # the tree had no room for these dice
        game.apply(walk.board, playout_move(game, walk, settings, CHANCE))
    if game.to_move(walk.board) != OVER:
        return False
    game.rewards(walk.board, walk.outcome)
    return True


@subroutine
def hold(game: Game, tree: Tree, walk: Walk, settings: Settings, batch: Leaves, index: int, leaf: int) -> int:
    """Put the walk into the batch, and set edges aside for its leaf."""
    if not walk.depth():
        copy(walk.state, walk.board)
    copy(walk.board, batch.states[index])
    moves, first = walk.legal_moves_at(game, walk.board), NO_EDGE
    if settings.shuffle:
        shuffle(moves, walk.random)
    copy(moves, batch.moves[batch.leaves[index].moves :])
    if (
        leaf != NONE
        and not tree.is_chance(leaf)
        and tree.can_grow(leaf, 0)
        and walk.depth() < settings.tree_depth
    ):
        first = tree.reserve_edges(leaf, len(moves), settings.shared)
    _note_path(walk, batch, index, len(moves), first)
    return 1


@jitable
def _note_path(walk: Walk, batch: Leaves, index: int, count: int, first: int) -> None:
    held, following, depth = batch.leaves[index], batch.leaves[index + 1], walk.depth()
    held.depth, held.count, held.first_edge = depth, count, first
    copy(walk.nodes[: depth + 1], batch.nodes[held.path :])
    copy(walk.edges[:depth], batch.edges[held.path :])
    following.path, following.moves = held.path + depth + 1, held.moves + max(batch.stride, count)


@jitable
def _has_room(batch: Leaves, walk: Walk, size: int) -> bool:
    free = batch.leaves[size]
    return free.path + len(walk.nodes) <= len(batch.nodes) and free.moves + len(walk.moves) <= len(
        batch.moves
    )


@jitable
def _turn_back(tree: Tree, walk: Walk) -> None:
    threads.take_back_virtual_losses(tree, walk, 0, walk.depth())
    for step in range(walk.depth()):
        if not tree.is_chance(walk.nodes[step]):
            threads.lock(tree, walk.nodes[step])
            tree.refresh(walk.edges[step])
            threads.unlock(tree, walk.nodes[step])


@jitable
def _result(walk: Walk) -> Result:
    """A judged leaf counts as one playout."""
    return walk.mean_result(walk.count_playout(walk.rewards, 0, 0), 0)
