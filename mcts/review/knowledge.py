"""What is known of the positions in and around a game, and how a proof travels between them.

Values here run from 0 to 1, with one for each player.
"""

from functools import cached_property
from statistics import fmean
from typing import NamedTuple, TypeAlias

import numpy as np

from mcts.engine import Analysis
from mcts.game import CHANCE, Proof
from mcts.position import Position
from mcts.reasons import Reason, why

Values: TypeAlias = tuple[float, ...]


class Sample(NamedTuple):
    """The opinion of one search, or at a chance turn the average opinion on its outcomes."""

    values: Values
    best: str | None = None
    analysis: Analysis | None = None


class Known:
    """A position with its proof or its samples, in a tree of the positions that have been looked at."""

    def __init__(self, position: Position, parent: "Known | None" = None, move: str = "") -> None:
        self.position, self.parent, self.move = position, parent, move
        self.children: dict[str, Known] = {}
        self.samples: dict[int, Sample] = {}
        self.proof: Proof | None = None
        self.proving: Analysis | None = None
        """The search that proved it, if one did."""
        self.effort = 0.0
        """The most that has been spent on one attempt to prove it."""

    def after(self, move: str) -> "Known":
        if move not in self.children:
            child = self.children[move] = Known(self.position.play(move), self, move)
            if child.position.is_over:
                child.prove(Proof(final_values(child.position)))
            elif handed := self._handed_to(move):
                child.prove(handed)
        return self.children[move]

    @property
    def values(self) -> Values | None:
        """A proof outranks every estimate."""
        if self.proof:
            return self.proof.rewards
        return mean([sample.values for sample in self.samples.values()]) if self.samples else None

    @property
    def proven_moves(self) -> dict[str, Values]:
        return {move: child.proof.rewards for move, child in self.children.items() if child.proof}

    @property
    def analysis(self) -> Analysis | None:
        """A search that agrees with what is known: of the samples, one that chose the favourite move."""
        if self.proof:
            return self.proving
        choices = [sample.best for sample in self.samples.values()]
        favourite = max(choices, key=choices.count, default=None)
        return next((sample.analysis for sample in self.samples.values() if sample.best == favourite), None)

    @cached_property
    def reason(self) -> Reason | None:
        """What the game says is wrong with the move that led here."""
        return why(self.parent.position, self.move) if self.parent else None

    def prove(self, proof: Proof) -> None:
        """Take in a proof, and pass on what follows from it, up the game and down."""
        waiting = [(self, proof)]
        while waiting:
            known, proof = waiting.pop()
            if known.proof:
                known.proof = known.proof if known.proof.move else known.proof._replace(move=proof.move)
                continue
            known.proof = proof
            waiting += [
                (child, handed)
                for move, child in known.children.items()
                if (handed := known._handed_to(move))
            ]
            if parent := known.parent:
                parent._forget_samples_refuted_by(known.move, proof.rewards)
                waiting += [(parent, deduced)] if (deduced := parent._deduced()) else []

    def _handed_to(self, move: str) -> Proof | None:
        """The best move keeps the result, and so does any move by a player who has lost a duel."""
        mover = self.position.to_move
        if self.proof is None or mover is None or mover == CHANCE:
            return None
        lost = is_duel(self.position) and self.proof.rewards[mover] == 0
        return Proof(self.proof.rewards) if lost or move == self.proof.move else None

    def _deduced(self) -> Proof | None:
        """A position is proven when all its moves are, or one of them cannot be bettered."""
        position, moves = self.position, self.proven_moves
        mover, whole = position.to_move or 0, len(moves) == len(position.legal_moves())
        if mover == CHANCE:
            chances = position.chances()
            return Proof(mean([moves[roll] for roll in chances], list(chances.values()))) if whole else None
        best = max(moves, key=lambda move: moves[move][mover])
        return Proof(moves[best], best) if whole or moves[best][mover] >= 1 else None

    def _forget_samples_refuted_by(self, move: str, rewards: Values) -> None:
        mover = self.position.to_move or 0
        self.samples = {
            number: sample
            for number, sample in self.samples.items()
            if mover == CHANCE or (sample.best != move and sample.values[mover] >= rewards[mover])
        }


def is_duel(position: Position) -> bool:
    """Whether what one player gains is known to be what the other loses."""
    return position.spec.calibration is not None or position.facts.headline.tallied


def mean(values: list[Values], weights: list[float] | None = None) -> Values:
    return tuple(fmean(each, weights) for each in zip(*values, strict=True))


def shares(position: Position, rewards: Values) -> Values:
    return tuple(map(position.facts.share, rewards))


def final_values(position: Position) -> Values:
    """Where rewards carry a bonus, the result without it."""
    if not position.facts.headline.tallied:
        return shares(position, position.rewards or ())
    out = np.zeros(position.facts.width)
    position.game.rewards(position.state, out)
    return tuple(float(1 - out[-1] if player else out[-1]) for player in range(len(position.facts.players)))
