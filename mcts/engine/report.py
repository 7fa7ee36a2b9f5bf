"""Reading a tree: the statistics of a node's moves, their lines, and the move to play."""

from collections.abc import Callable, Sequence
from itertools import repeat

import numpy as np

from mcts.engine.analysis import MoveAnalysis
from mcts.engine.proofs import proof_rank
from mcts.engine.select import rave_share, score_edges
from mcts.engine.settings import AVERAGE, EVEN, Settings
from mcts.engine.tree import NONE, OPEN, RULED_OUT, Tree, edges_of
from mcts.game import CHANCE, Facts, Ints
from mcts.native import LANES, Singles, jitable, kernel

LINE_LENGTH = 80


def moves_at(
    tree: Tree, settings: Settings, facts: Facts, name: Callable[[int], str], index: int, lines: int = 0
) -> list[MoveAnalysis]:
    """A node's moves in the order of its edges, with lines for the `lines` most visited.

    At a chance node the values are player 0's, and each outcome's probability is its `prior`.
    """
    _, first, size, _, _, to_move, _, _ = tree.nodes[index].item()
    span, player = slice(first, first + max(size, 0)), max(to_move, 0)
    edges, count = np.asarray(tree.edges[span]), tree.count[span]
    visits, children = edges["visits"], edges["child"]
    reached = tree.nodes[children]
    proven = reached["proven"] > 0

    value = edges["total"] / np.maximum(visits, 1)
    if settings.backup != AVERAGE:
        value = np.where(reached["visits"] > 0, tree.values[children, player], value)
    if proven.any():
        value = np.where(proven, tree.proofs[children, player], value)
    if not facts.headline.tallied:
        headline = value
    else:
        tally = tree.values[children, -1]
        headline = np.where(children == NONE, value, tally if player == 0 else 1 - tally)

    leading = np.argsort(-visits, kind="stable")[:lines]
    scores, paths = np.zeros(len(edges) + LANES, np.float32), np.full((len(leading), LINE_LENGTH), -1)
    _look(tree, settings, index, scores, leading + first, paths)
    scores = scores[: len(edges)]
    names = [name(move) for move in tree.move[span].tolist()]
    line: list[tuple[str, ...]] = [(move,) for move in names]
    for i, path in zip(leading.tolist(), paths.tolist(), strict=True):
        line[i] += tuple(map(name, path[: path.index(-1)]))

    estimate, rave = tree.mean[span], [repeat(None)] * 3
    if settings.rave and to_move != CHANCE:
        share = rave_share(count, tree.rave_count[span], settings.rave)
        estimate = estimate + share * (tree.rave_mean[span] - estimate)
        rave = [tree.rave_mean[span].tolist(), tree.rave_count[span].astype(int).tolist(), share.tolist()]
    elif to_move != CHANCE and not settings.try_all_first:
        estimate = np.where(count == 0, tree.values[index, player], estimate)
    explored = (edges["status"] == OPEN) & (settings.selection != EVEN) & (to_move != CHANCE)
    if settings.try_all_first and to_move != CHANCE:
        scores[count == 0] = np.inf
    priors = tree.probability if to_move == CHANCE else tree.prior

    columns = (
        names,
        visits.tolist(),
        value.tolist(),
        proven.tolist(),
        np.where(proven, reached["proof_depth"] + 1, 0).tolist(),
        headline.tolist(),
        np.where(explored, np.maximum(scores - estimate, 0), 0).tolist(),
        scores.tolist(),
        priors[span].tolist() if len(priors) else repeat(None),
        *rave,
        (edges["status"] == RULED_OUT).tolist(),
        line,
    )
    return list(map(MoveAnalysis._make, zip(*columns, strict=False)))


@kernel
def _look(tree: Tree, settings: Settings, index: int, scores: Singles, edges: Ints, lines: Ints) -> None:
    if tree.nodes[index].edge_count > 0 and tree.nodes[index].player != CHANCE:
        score_edges(tree, settings, index, scores)
    for row in range(len(edges)):
        edge = edges[row]
        for step in range(LINE_LENGTH - 1):
            edge = _expected_edge(tree, tree.edges[edge].child)
            if edge < 0:
                break
            lines[row, step] = tree.move[edge]


@jitable
def _expected_edge(tree: Tree, index: int) -> int:
    """The move that proves a node, else its most visited; of dice, the likeliest outcome. -1 if none."""
    node = tree.nodes[index]
    best, best_rank = -1, 0.0
    for edge in edges_of(node):
        child, rank = tree.edges[edge].child, float(tree.edges[edge].visits)
        if tree.edges[edge].status == RULED_OUT:
            continue
        if node.player == CHANCE:
            rank = tree.probability[edge] if rank else 0.0
        elif (
            node.proven and tree.nodes[child].proven and tree.nodes[child].proof_depth + 1 == node.proof_depth
        ):
            rank += 1e18 * (tree.proofs[child, node.player] == tree.proofs[index, node.player])
        if rank > best_rank:
            best, best_rank = edge, rank
    return best


def merge(trees: Sequence[Sequence[MoveAnalysis]]) -> list[MoveAnalysis]:
    """Pool the roots of independent trees. A proof in any tree holds for all."""
    versions: dict[str, list[MoveAnalysis]] = {}
    for moves in trees:
        for move in moves:
            versions.setdefault(move.move, []).append(move)
    merged = []
    for moves in versions.values():
        visits = sum(move.visits for move in moves)
        lead = max(moves, key=lambda move: (move.proven, move.visits))._replace(visits=visits)
        if visits and not lead.proven:
            lead = lead._replace(
                value=sum(move.value * move.visits for move in moves) / visits,
                headline=sum(move.headline * move.visits for move in moves) / visits,
            )
        merged.append(lead)
    return merged


def move_to_play(moves: Sequence[MoveAnalysis], final: str, best_reward: float) -> MoveAnalysis:
    """A proven win if there is one. Otherwise the search's favourite, unless a proven move is as good."""
    moves = [move for move in moves if not move.ruled_out]
    proven = max(
        (move for move in moves if move.proven),
        key=lambda move: (proof_rank(move.value, move.depth), move.visits),
        default=None,
    )
    favourite = max(
        (move for move in moves if not move.proven),
        key=lambda move: (move.visits, move.value) if final == "visits" else (move.value, move.visits),
        default=None,
    )
    if proven and (not favourite or proven.value >= best_reward or proven.value > favourite.value):
        return proven
    assert favourite
    return favourite
