"""The compiled half of evaluation in batches. `batched.py` is the Python half.

A neural network is much faster on many positions at once, so the loop is cut in two. `gather` runs selection and
expansion several times and queues the leaves; virtual losses make the paths differ. Python then calls the
evaluator. Finally `commit` gives each leaf its edges with their priors, and backpropagates its value.

Silver and others (2017), "Mastering the Game of Go without Human Knowledge".
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcts.engine import hooks
from mcts.engine.backpropagate import backpropagate
from mcts.engine.expand import add_leaf, expand
from mcts.engine.extensions import shared_tree
from mcts.engine.loop import EXPAND, SELECT
from mcts.engine.select import descend, select
from mcts.engine.settings import Settings
from mcts.engine.simulate import random_move
from mcts.engine.tree import EXPANDING, NO_EDGE, NO_NODE, ROOT, Tree
from mcts.engine.worker_state import WorkerState
from mcts.game import CHANCE, OVER, Facts, Floats, Game, Ints
from mcts.native import Records, copy, jitable, kernel, nanoseconds, record, shuffle, subroutine

LEAF = record(
    depth="i8",
    path_start="i8",  # where its path starts in `Batch.path_nodes` and `Batch.path_edges`
    moves_start="i8",  # where its moves start in `Batch.moves` and `Batch.priors`
    move_count="i8",
    first_edge="i8",  # of the edges that are reserved for it, or NO_EDGE
)
# An iteration that ends at a known result adds nothing to the batch. After this many, `gather` returns anyway,
# so that Python can check the time.
_MAX_KNOWN_RESULTS = 64
# The arrays are sized for leaves of this depth and this many moves. Larger ones end a batch early.
_USUAL_DEPTH = 256
_USUAL_MOVES = 256


class Batch(NamedTuple):
    """The leaves that wait for the evaluator, and the paths that led to them."""

    iterations_left: Ints
    """For each root, how many iterations may still start."""
    leaves: Records
    """A `LEAF` record for each leaf. The record after the last leaf says where the free space starts."""
    states: Ints
    """A row for each leaf."""
    path_nodes: NDArray[np.uint32]
    path_edges: NDArray[np.uint32]
    moves: Ints
    priors: Floats
    stride: int
    """How many elements of `moves` and `priors` each leaf takes. If it is 0, each takes as many as it has moves."""
    values: Floats
    """A row of rewards for each leaf."""
    nanoseconds: Ints
    """The time spent in selection and in expansion."""


def new_batch(state: Ints, facts: Facts, roots: int, size: int) -> Batch:
    """Allocate a batch for up to `size` leaves, whose states are like `state`."""
    longest_path = facts.length + 2
    path_space = size * min(longest_path, _USUAL_DEPTH) + longest_path
    move_space = size * facts.moves if facts.numbered else size * _USUAL_MOVES + facts.moves
    return Batch(
        iterations_left=np.zeros(roots, np.int64),
        leaves=np.zeros(size + 1, LEAF),
        states=np.zeros((size, len(state)), np.int64),
        path_nodes=np.zeros(path_space, np.uint32),
        path_edges=np.zeros(path_space, np.uint32),
        moves=np.zeros(move_space, np.int64),
        priors=np.zeros(move_space),
        stride=facts.moves if facts.numbered else 0,
        values=np.zeros((size, facts.width)),
        nanoseconds=np.zeros(2, np.int64),
    )


def lines_to_leaves(tree: Tree, batch: Batch, move_name: Callable[[int], str], size: int) -> list[list[str]]:
    """Return the names of the moves from the root to each of the first `size` leaves of the batch."""
    lines = []
    for start, depth in np.asarray(batch.leaves[:size])[["path_start", "depth"]].tolist():
        moves = tree.move[batch.path_edges[start : start + depth]]
        lines.append([move_name(move) for move in moves.tolist()])
    return lines


@kernel
def gather(
    game: Game, tree: Tree, worker: WorkerState, settings: Settings, batch: Batch, per_root: int
) -> int:
    """Queue up to `per_root` leaves below each root, and return the number of leaves in the batch."""
    size = 0
    for root in range(ROOT, ROOT + len(batch.iterations_left)):
        goal = size + per_root
        for _ in range(per_root + _MAX_KNOWN_RESULTS):
            if size == goal or tree.is_proven(root) or not _has_space(batch, worker, size):
                break
            if tree.nodes[root].edge_count == 0:  # the root needs its priors before the first iteration
                worker.start_path(tree, root)
                tree.nodes[root].player = game.to_move(worker.state)
                copy(worker.state, worker.playout_state)
                _queue_leaf(game, tree, worker, settings, batch, size, root)
                size += 1
            if tree.nodes[root].edge_count <= 0 or batch.iterations_left[root - ROOT] == 0:
                break

            started = nanoseconds()
            node = select(game, tree, worker, settings, root)
            selected = nanoseconds()
            leaf = expand_to_decision(game, tree, worker, settings, node)
            if tree.nodes[leaf].edge_count == EXPANDING:  # this leaf is in a batch already
                shared_tree.abandon_path(tree, worker)
                break
            batch.iterations_left[root - ROOT] -= 1
            if _find_known_result(game, tree, worker, settings, leaf):
                backpropagate(tree, worker, settings, worker.result_without_playout())
            else:
                _queue_leaf(game, tree, worker, settings, batch, size, leaf)
                size += 1
            batch.nanoseconds[SELECT] += selected - started
            batch.nanoseconds[EXPAND] += nanoseconds() - selected
    return size


@kernel
def commit(tree: Tree, worker: WorkerState, settings: Settings, batch: Batch, size: int) -> None:
    """Store the evaluator's priors and values for the first `size` leaves of the batch in the tree."""
    for index in range(size):
        queued = batch.leaves[index]
        worker.path_length[0] = queued.depth
        copy(batch.path_nodes[queued.path_start : queued.path_start + queued.depth + 1], worker.path_nodes)
        copy(batch.path_edges[queued.path_start : queued.path_start + queued.depth], worker.path_edges)
        copy(batch.values[index], worker.playout_rewards)
        leaf: Any = np.int64(worker.path_nodes[queued.depth])
        if queued.first_edge != NO_EDGE:
            for i in range(queued.move_count):
                tree.prior[queued.first_edge + i] = batch.priors[queued.moves_start + i]
            moves = batch.moves[queued.moves_start : queued.moves_start + queued.move_count]
            tree.attach_edges(leaf, queued.first_edge, moves)
            hooks.after_evaluation(tree, settings, leaf, worker.playout_rewards)
        if queued.depth > 0:
            backpropagate(tree, worker, settings, worker.result_without_playout())
        else:  # evaluating a root is not an iteration
            copy(worker.playout_rewards, tree.values[leaf])


@kernel
def queue_one(
    game: Game, tree: Tree, worker: WorkerState, settings: Settings, batch: Batch, leaf: int
) -> bool:
    """For stepping: make the worker's path the only one in the batch. Return whether it needs the evaluator."""
    if _find_known_result(game, tree, worker, settings, leaf):
        _store_path(worker, batch, 0, 0, NO_EDGE)
        copy(worker.playout_rewards, batch.values[0])
        return False
    _queue_leaf(game, tree, worker, settings, batch, 0, leaf)
    return True


@subroutine
def expand_to_decision(game: Game, tree: Tree, worker: WorkerState, settings: Settings, node: int) -> int:
    """Repeat expansion until the path ends where a player is to move, since an evaluator takes only such states.

    A decision node is not expanded here, because its edges need the evaluator's priors.

    Returns:
        The leaf. It is NO_NODE or a chance node if the tree could not grow any further.
    """
    if not settings.chance:
        return add_leaf(game, tree, worker, settings) if node == NO_NODE else node
    while node == NO_NODE or tree.is_chance(node):
        leaf = expand(game, tree, worker, settings, node)
        if leaf == node:
            break
        node = descend(game, tree, worker, settings, leaf)  # a transposition may have led back into the tree
    return node


@subroutine
def _find_known_result(game: Game, tree: Tree, worker: WorkerState, settings: Settings, leaf: int) -> bool:
    """If the leaf's exact rewards are known, write them into `worker.playout_rewards` and return True.

    Otherwise write the state to evaluate into `worker.playout_state`.
    """
    if settings.proofs and tree.is_proven(leaf):
        copy(tree.proofs[leaf], worker.playout_rewards)
        return True
    state = worker.playout_state
    copy(worker.state, state)
    if settings.chance:
        while game.to_move(state) == CHANCE:  # the tree could not grow through these chance nodes
            game.apply(state, random_move(game, worker, CHANCE))
    if game.to_move(state) != OVER:
        return False
    game.rewards(state, worker.playout_rewards)
    return True


@subroutine
def _queue_leaf(
    game: Game, tree: Tree, worker: WorkerState, settings: Settings, batch: Batch, index: int, leaf: int
) -> None:
    """Put `worker.playout_state` and the path into the batch at `index`, and reserve edges for the leaf."""
    copy(worker.playout_state, batch.states[index])
    moves = worker.playout_choices(game)
    if settings.shuffle:
        shuffle(moves, worker.random)
    copy(moves, batch.moves[batch.leaves[index].moves_start :])
    first_edge = NO_EDGE
    is_decision_node = leaf != NO_NODE and not tree.is_chance(leaf)
    if is_decision_node and tree.can_expand(leaf, 0) and worker.depth() < settings.tree_depth:
        first_edge = tree.reserve_edges(leaf, len(moves), settings.shared)
    _store_path(worker, batch, index, len(moves), first_edge)


@jitable
def _store_path(worker: WorkerState, batch: Batch, index: int, move_count: int, first_edge: int) -> None:
    depth = worker.depth()
    queued = batch.leaves[index]
    queued.depth = depth
    queued.move_count = move_count
    queued.first_edge = first_edge
    copy(worker.path_nodes[: depth + 1], batch.path_nodes[queued.path_start :])
    copy(worker.path_edges[:depth], batch.path_edges[queued.path_start :])
    following = batch.leaves[index + 1]
    following.path_start = queued.path_start + depth + 1
    following.moves_start = queued.moves_start + max(batch.stride, move_count)


@jitable
def _has_space(batch: Batch, worker: WorkerState, size: int) -> bool:
    """Whether the batch could take one more leaf with the longest possible path and the most possible moves."""
    free = batch.leaves[size]
    path_fits = free.path_start + len(worker.path_nodes) <= len(batch.path_nodes)
    moves_fit = free.moves_start + len(worker.moves) <= len(batch.moves)
    return path_fits and moves_fit
