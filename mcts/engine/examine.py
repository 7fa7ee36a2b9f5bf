"""Letting the game think about a well-visited node. This runs in Python, between iterations."""

from mcts.engine.proofs import prove
from mcts.engine.settings import Settings
from mcts.engine.tree import NONE, ROOT, RULED_OUT, Tree, close, edges_of, mark_proven, take_node
from mcts.engine.workspace import Workspace
from mcts.game import CHANCE, Game, Verdict

_NEVER = -1e6  # a score that no move that is still searched can have


def examine(game: Game, tree: Tree, work: Workspace, settings: Settings, depth: int) -> None:
    """Examine the node at this depth of the last path, and prove it or rule out some of its moves."""
    index = int(work.path_nodes[depth]) if depth else ROOT
    node = tree.nodes[index]
    node.examined = True
    if node.proven or node.player == CHANCE:
        return
    state = tree.root_state.copy()
    for move in tree.move[work.path_edges[:depth]].tolist():
        game.apply(state, move)
    verdict = game.examine(state)
    if verdict is None:
        return

    edges = edges_of(node)
    edge_of = dict(zip(tree.move[edges.start : edges.stop].tolist(), edges, strict=True))
    for move in edge_of.keys() - set(verdict.moves):
        close(tree, edge_of[move], RULED_OUT, _NEVER)
    if verdict.rewards is None:
        return
    if index != ROOT:
        _write_proof(tree, index, verdict, verdict.depth)
    elif verdict.rewards[node.player] >= settings.best_reward:
        # The root must name its move. A lost root stays open instead, to find the most stubborn one.
        edge = edge_of[verdict.moves[0]]
        child = tree.edges[edge].child = tree.edges[edge].child or take_node(tree, settings.shared)
        if child != NONE:
            game.apply(state, verdict.moves[0])
            tree.nodes[child].player = game.to_move(state)
            _write_proof(tree, child, verdict, max(verdict.depth - 1, 0))
            prove(tree, settings, ROOT, edge)


def _write_proof(tree: Tree, index: int, verdict: Verdict, depth: int) -> None:
    tree.proofs[index] = verdict.rewards
    mark_proven(tree, index, depth)
