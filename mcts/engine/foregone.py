"""A root whose result is known, though none of its moves is proven: from `examine`, or from the search before."""

import pkgutil
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from mcts.engine.extensions import proofs, reuse
from mcts.engine.report import MoveAnalysis
from mcts.engine.settings import Settings
from mcts.engine.tree import ROOT, Tree
from mcts.game import OVER
from mcts.position import Position

STEPS = 20  # of the game's prover; one is nearly always enough


class Foregone(NamedTuple):
    rewards: tuple[float, ...]
    """From 0 to 1."""
    depth: int


def inherited(
    tree: Tree, known: Foregone | None, moves: Sequence[int], movers: Sequence[int | None]
) -> Foregone | None:
    """What is known after these moves from the root of `tree`, whose own result may be `known`."""
    known = _proof(tree, ROOT) or known
    for played, mover in enumerate(movers, 1):
        # Where one of two players has won for certain, nothing that the other does can change it.
        kept = known and mover in (0, 1) and known.rewards == (mover, 1 - mover)
        known = _proof(tree, reuse.follow(tree, moves[:played])) or (
            known._replace(depth=max(known.depth - 1, 1)) if known and kept else None
        )
    return known


def _proof(tree: Tree, node: int) -> Foregone | None:
    if not tree.is_proven(node):
        return None
    return Foregone(tuple(tree.proofs[node].tolist()), int(tree.nodes[node].proof_depth))


def find_win(position: Position, trees: list[Tree], settings: Settings, known: Foregone) -> None:
    """The game's quick analysis may miss a win that it saw a move earlier. Then its prover is asked for the move."""
    if not position.spec.prover or known.rewards[trees[0].owner(ROOT)] < settings.best_reward:
        return
    steps = count()
    proof = pkgutil.resolve_name(position.spec.prover)()(position, lambda: next(steps) >= STEPS)
    for tree in trees if proof and proof.move else ():
        after, move = position.play(proof.move), position.move_number(proof.move)
        prove(tree, settings, after, move, proof.rewards, known.depth - 1)


def prove(
    tree: Tree, settings: Settings, after: Position, move: int, rewards: Iterable[float], depth: int = 0
) -> None:
    """Prove the move of the root that leads to `after`."""
    player = OVER if after.to_move is None else after.to_move
    proofs.prove_move(tree, settings, move, player, tuple(rewards), depth)


def as_lost(moves: list[MoveAnalysis], position: Position, known: Foregone) -> list[MoveAnalysis]:
    """A lost root is searched on, for the most stubborn move. But every move's value is already certain."""
    value, depth = position.reward_range[0], max(known.depth, *(move.depth for move in moves))
    return [
        move if move.proven else move._replace(value=value, headline=0.0, proven=True, depth=depth)
        for move in moves
    ]
