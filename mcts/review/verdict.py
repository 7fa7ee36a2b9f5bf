"""From what is known of a move to its grade. Nothing here searches."""

import math
from collections import Counter
from statistics import NormalDist, fmean
from typing import NamedTuple

from mcts.review.knowledge import Known
from mcts.review.result import Grade

LEAST_LOSS: dict[Grade, float] = {"blunder": 0.3, "mistake": 0.2, "inaccuracy": 0.1}
"""As a share of the range of rewards."""
ERRORS = 2.0
"""An estimated loss counts only if it is this many standard errors."""
USUAL_SPREAD = 0.14
"""What the spread of a move's rounds is taken to be until they show their own."""
_ROUNDING = 1e-9


class Verdict(NamedTuple):
    best: str
    loss: float = 0.0
    noise: float = 0.0
    bar: float = 0.0
    """The loss from which it is a mistake."""
    rounds: int = 0
    """How many comparisons an estimate rests on."""

    @property
    def grade(self) -> Grade | None:
        if self.loss <= max(self.bar, ERRORS * self.noise, _ROUNDING):
            return None
        return next((grade for grade, least in LEAST_LOSS.items() if self.loss >= least), "inaccuracy")

    def condemned(self) -> "Verdict":
        """With any loss counted as a mistake."""
        return self._replace(noise=0.0, bar=0.0)

    @property
    def doubt(self) -> float:
        """The chance that the true loss lies on the other side of the line between a mistake and none."""
        if not self.noise:
            return 0.0
        distance = max(self.bar - self.loss, self.loss - max(self.bar, ERRORS * self.noise), 0)
        return NormalDist().cdf(-distance / self.noise)


def verdict_on(before: Known, move: str) -> Verdict | None:
    """None while nothing is known."""
    after, mover = before.after(move), before.position.to_move or 0
    lost = before.proof and before.proof.rewards[mover] == 0
    if lost or len(before.position.legal_moves()) == 1:
        return Verdict(move)
    if before.proof and after.proof:
        loss = before.proof.rewards[mover] - after.proof.rewards[mover]
        return Verdict(before.proof.move or move, loss) if loss > _ROUNDING else Verdict(move)

    rounds = _rounds(before, after, mover)
    if not rounds:
        return None
    gaps, gains = [gap for _, gap in rounds], Counter[str]()
    for best, gap in rounds:
        gains[best] += gap  # type: ignore[assignment]
    loss = fmean(gaps)
    spread = (USUAL_SPREAD**2 + sum((gap - loss) ** 2 for gap in gaps)) / len(gaps)
    # With a win or a loss proven on one side, the move either threw the game away or changed nothing.
    all_or_nothing = any(known.proof and known.proof.rewards[mover] in (0, 1) for known in (before, after))
    return Verdict(
        gains.most_common(1)[0][0] if loss > 0 else move,
        max(loss, 0.0),
        math.sqrt(spread / len(gaps)),
        0.5 if all_or_nothing and not before.position.facts.chance else min(LEAST_LOSS.values()),
        len(gaps),
    )


def _rounds(before: Known, after: Known, mover: int) -> list[tuple[str, float]]:
    """Each search's choice, and by how much it beats the move played.

    A search flatters the moves that it visits most. So two moves are not compared by the search that chose one of
    them, but by equal searches of the positions that they lead to.
    """

    def value(known: Known, number: int) -> float | None:
        sample = known.samples.get(number)
        return known.proof.rewards[mover] if known.proof else sample and sample.values[mover]

    found = []
    for number in after.samples if before.proof else before.samples:
        best = (before.proof.move if before.proof else before.samples[number].best) or after.move
        better = value(before if before.proof else before.after(best), number)
        played = value(after, number)
        if best == after.move and not before.proof:
            found.append((best, 0.0))
        elif better is not None and played is not None:
            found.append((best, better - played))
    return found
