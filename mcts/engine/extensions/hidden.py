"""Information-set MCTS (Cowling, Powley and Whitehouse, 2012), for games that hide things from a player.

Each iteration is played in another world that the searching player cannot tell from the true one. All worlds
share one tree, so a node gains edges as worlds offer new moves, and only the moves of this world compete.
"""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from mcts.engine.extensions import heuristics, rave
from mcts.engine.settings import Settings
from mcts.engine.tree import NO_EDGE, NONE, ROOT, Tree
from mcts.engine.walk import Walk
from mcts.game import Game, Ints
from mcts.native import copy, draw, jitable, shuffle, subroutine

Step = Callable[..., Any]  # selection hands in its own


@jitable
def deal(game: Game, tree: Tree, walk: Walk) -> None:
    """Put a sampled world in place of the root's state."""
    game.determinize(walk.state, tree.nodes[ROOT].player, walk.random)
    copy(walk.state, walk.world)


@jitable
def select(descend: Step, score_moves: Step, game: Game, tree: Tree, walk: Walk, settings: Settings) -> int:
    node = walk.restart(tree)
    deal(game, tree, walk)
    while node != NONE and walk.depth() < settings.tree_depth:
        player = game.to_move(walk.state)
        if not tree.goes_on_from(node):
            tree.nodes[node].player = player  # a game that ended here in one world may go on in this one
            break
        if player != tree.nodes[node].player:
            break
        edge = choose(score_moves, game, tree, walk, settings, node)
        if edge == NO_EDGE:
            break
        node = descend(game, tree, walk, settings, node, edge)
    return node


@subroutine
def choose(score_moves: Step, game: Game, tree: Tree, walk: Walk, settings: Settings, node: int) -> int:
    """The edge to take among this world's moves, or NO_EDGE if the tree has no room for them."""
    moves = walk.legal_moves_at(game, walk.state)
    if not _widen(game, tree, walk, settings, node, moves):
        return NO_EDGE
    if tree.is_chance(node):
        odds = walk.odds[: len(moves)]
        game.chances(walk.state, moves, odds)
        for i in range(len(moves)):
            tree.probability[_edge_of(tree, node, moves[i])] = odds[i]
        return _edge_of(tree, node, moves[draw(odds, 1.0, walk.random)])
    score_moves(tree, settings, node, walk.estimates, walk.scores)
    first, best, best_score = tree.nodes[node].first_edge, NO_EDGE, 0.0
    for edge in tree.edges_of(node):
        if not _among(moves, tree.move_of(edge)):
            tree.missed[edge] += 1
            continue
        untried = settings.try_all_first and tree.edges[edge].visits == 0
        score = 1e30 if untried else walk.scores[edge - first]
        if best == NO_EDGE or score > best_score:
            best, best_score = edge, score
    return best


@jitable
def _widen(game: Game, tree: Tree, walk: Walk, settings: Settings, node: int, moves: Ints) -> bool:
    """Give the node an edge for each move that has none. Edges lie side by side, so they all move."""
    old, count, fresh = tree.nodes[node].first_edge, tree.nodes[node].edge_count, 0
    for move in moves:
        fresh += _edge_of(tree, node, move) == NO_EDGE
    if not fresh:
        return True
    first = tree.usage[0].edges
    tree.usage[0].edges += count + fresh
    if not tree.fits() or count + fresh > len(walk.moves):
        return False
    _move_edges(tree, old, first, count)
    tree.nodes[node].first_edge = first
    if settings.shuffle and not tree.is_chance(node):
        shuffle(moves, walk.random)
    if settings.rave:
        rave.start(tree, first + count, fresh)
    weighed = settings.priors and not tree.is_chance(node)
    total = heuristics.weigh(game, walk, settings, walk.state, moves) if weighed else 1.0
    for i in range(len(moves)):
        if _edge_of(tree, node, moves[i]) == NO_EDGE:
            edge = first + tree.nodes[node].edge_count
            tree.move[edge], tree.missed[edge] = moves[i], tree.nodes[node].visits
            if weighed:
                tree.prior[edge] = walk.odds[i] / total
            tree.nodes[node].edge_count += 1
    return True


@jitable
def _move_edges(tree: Tree, old: int, new: int, count: int) -> None:
    _shift(tree.edges, old, new, count)
    _shift(tree.move, old, new, count)
    _shift(tree.missed, old, new, count)
    for doubles in (tree.probability, tree.squares):
        _shift(doubles, old, new, count)
    for singles in (tree.mean, tree.count, tree.prior, tree.rave_mean, tree.rave_count, tree.variance):
        _shift(singles, old, new, count)


@jitable
def _shift(array: NDArray[Any], old: int, new: int, count: int) -> None:
    for i in range(count if len(array) else 0):
        array[new + i] = array[old + i]


@jitable
def _edge_of(tree: Tree, node: int, move: int) -> int:
    for edge in tree.edges_of(node):
        if tree.move_of(edge) == move:
            return edge
    return NO_EDGE


@jitable
def _among(moves: Ints, move: int) -> bool:
    for each in moves:  # noqa: SIM110  (compiled code has no generators)
        if each == move:
            return True
    return False
