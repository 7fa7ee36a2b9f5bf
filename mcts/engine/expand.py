"""Phase 2, expansion: grow the tree where the descent left it."""

from mcts.engine.select import choose_edge, descend
from mcts.engine.settings import ALL, ALL_SIMULATED, Settings
from mcts.engine.simulate import weigh_moves
from mcts.engine.tree import (
    EXPANDING,
    NONE,
    ROOT,
    Tree,
    edges_of,
    look_up,
    mark_proven,
    move_of,
    remember,
    take_edges,
    take_node,
)
from mcts.engine.workspace import Workspace, copy_state
from mcts.game import CHANCE, OVER, Game, Ints
from mcts.native import jitable, publish, random_below, replace, subroutine

RAVE_START_COUNT, RAVE_START_MEAN = 8, 0.5  # so that one lucky playout does not decide a move's fate
NO_EDGE = -1


@jitable
def expand(game: Game, tree: Tree, work: Workspace, settings: Settings) -> None:
    progress = work.progress[0]
    progress.siblings = 0
    index = work.path_nodes[progress.depth]
    if index != NONE:  # a leaf that was simulated before: list its moves, and take one
        node = tree.nodes[index]
        if node.player == OVER or node.proven or node.visits < settings.expand_after:
            return
        if progress.depth >= settings.tree_depth or not add_edges(game, tree, work, settings, index):
            return
        edge = NO_EDGE
        if node.player != CHANCE:
            if settings.spot_wins or settings.expansion == ALL_SIMULATED:
                edge = look_at_children(game, tree, work, settings, index)
            if settings.expansion == ALL_SIMULATED:
                progress.siblings = node.edge_count
                return
            if settings.expansion == ALL and edge == NO_EDGE:
                edge = node.first_edge + random_below(work.stream, node.edge_count)
        if edge == NO_EDGE:
            edge = choose_edge(tree, work, settings, index)
        if descend(game, tree, work, settings, edge) != NONE:
            return
    edge = work.path_edges[progress.depth - 1]
    work.path_nodes[progress.depth] = add_node(game, tree, settings, edge, work.state, settings.solver)


@subroutine
def expand_root(game: Game, tree: Tree, work: Workspace, settings: Settings) -> None:
    """The root's moves exist from the start."""
    copy_state(tree.root_state, work.state)
    tree.nodes[ROOT].player = game.to_move(work.state)
    if add_edges(game, tree, work, settings, ROOT) and settings.spot_wins:
        look_at_children(game, tree, work, settings, ROOT)


@jitable
def add_node(game: Game, tree: Tree, settings: Settings, edge: int, state: Ints, prove: bool) -> int:
    """Make the node that an edge leads to. Returns it, or NONE if the tree is full."""
    index = take_node(tree, settings.shared)
    if index == NONE:
        return NONE
    node = tree.nodes[index]
    node.player = game.to_move(state)
    if prove and node.player == OVER:
        game.rewards(state, tree.proofs[index])
        mark_proven(tree, index, 0)
    rival = replace(tree.edges[edge], "child", NONE, index, settings.shared)
    if rival != NONE:  # another thread was quicker
        return rival
    if len(tree.table):
        remember(tree, index, game.key(state), settings.shared)
    return index


@subroutine
def add_edges(game: Game, tree: Tree, work: Workspace, settings: Settings, index: int) -> bool:
    """Give the path's last node an edge for each move, unless the tree is full or another thread is at it."""
    node = tree.nodes[index]
    if tree.usage[0].full or replace(node, "edge_count", 0, EXPANDING, settings.shared) != 0:
        return False
    count = game.legal_moves(work.state, work.moves)
    first = take_edges(tree, count, settings.shared)
    if first < 0:
        publish(node, "edge_count", 0)
        return False
    moves, odds, edges = work.moves[:count], work.odds[:count], slice(first, first + count)

    if node.player == CHANCE:
        game.chances(work.state, moves, tree.probability[edges])
    else:
        for i in range(1, count if settings.shuffle else 0):
            j = random_below(work.stream, i + 1)
            moves[i], moves[j] = moves[j], moves[i]
        if len(tree.prior):
            total = weigh_moves(game, work.state, moves, odds, work.scratch, settings.temperature)
            for i in range(count):
                tree.prior[first + i] = odds[i] / total
        if settings.rave:
            tree.rave_count[edges] = RAVE_START_COUNT
            tree.rave_mean[edges] = RAVE_START_MEAN
    stored = tree.move[edges]
    for i in range(count):
        stored[i] = moves[i]

    node.first_edge = first
    publish(node, "edge_count", count)
    return True


@subroutine
def look_at_children(game: Game, tree: Tree, work: Workspace, settings: Settings, index: int) -> int:
    """Make each move once, and add the child if it is to be simulated or wins at once.

    Returns a winning edge for the solver to follow, or NO_EDGE.
    """
    node, winning = tree.nodes[index], NO_EDGE
    for edge in edges_of(node):
        copy_state(work.state, work.board)
        game.apply(work.board, move_of(tree, edge))
        wins = False
        if settings.spot_wins and game.to_move(work.board) == OVER:
            game.rewards(work.board, work.outcome)
            wins = work.outcome[node.player] >= settings.best_reward
        if wins or (settings.expansion == ALL_SIMULATED and index != ROOT):
            known = look_up(tree, game.key(work.board)) if len(tree.table) and not wins else NONE
            if known != NONE:
                tree.edges[edge].child = known
            else:
                add_node(game, tree, settings, edge, work.board, wins or settings.solver)
        if wins and settings.solver:
            winning = edge
    return winning
