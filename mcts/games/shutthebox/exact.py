"""Exact values of a single box, by dynamic programming. The search never looks at these."""

import functools
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Literal

from mcts.game import Proof, Prover
from mcts.games.shutthebox.rules import (
    OPEN,
    ROLL,
    TURN,
    ShutTheBox,
    chance_of,
    dice_for,
    new_box,
    shut_sum,
)
from mcts.position import Position

Strategy = Literal["optimal", "highest", "random"]
Goal = Literal["score", "shut"]

# What a strategy gets out of a roll, given the values of the sets that fit, highest tiles first.
_CHOICE: dict[Strategy, Callable[[Sequence[float]], float]] = {
    "optimal": max,
    "highest": lambda values: values[0],
    "random": fmean,
}


@functools.cache
def box_values(
    tiles: int, one_die: bool = False, strategy: Strategy = "optimal", goal: Goal = "score"
) -> tuple[float, ...]:
    """For each mask of open tiles, before a roll: the mean final score, or the chance to shut the box."""
    box = new_box(tiles, 1, one_die)
    sets = box.masks[box.sets].tolist()
    odds = {dice: [(roll, chance_of(roll, dice)) for roll in range(dice, 6 * dice + 1)] for dice in (1, 2)}
    values: list[float] = []
    for mask, fits in enumerate(box.fits.tolist()):  # a move leads to a smaller mask, which is then known
        stuck = shut_sum(box, mask) if goal == "score" else float(mask == 0)
        value = 0.0
        for roll, chance in odds[dice_for(box, mask)]:
            after = [values[mask ^ shut] for i, shut in enumerate(sets[roll]) if fits[roll] >> i & 1]
            value += chance * (_CHOICE[strategy](after) if after else stuck)
        values.append(value)
    return tuple(values)


def exact_values(position: Position) -> dict[str, float]:
    """The mean final score of the box in play after each legal move or roll, if it is then played best."""
    if position.is_over:
        return {}
    seat = position.state[TURN]
    return {move: _value(position.play(move), seat) for move in position.legal_moves()}


def regret(position: Position) -> float:
    """The points by which the choices that led here lowered the mean final score, whatever the dice did."""
    lost, earlier = 0.0, position.restarted()
    for move in position.history:
        if earlier.state[ROLL]:
            values = exact_values(earlier)
            lost += max(values.values()) - values[move]
        earlier = earlier.play(move)
    return lost


def prover() -> Prover:
    """For a review of a game played alone. In company, the best move also depends on the other boxes."""
    return lambda position, _gives_up: _proof(position) if len(position.facts.players) == 1 else None


def _proof(position: Position) -> Proof:
    values = exact_values(position)
    best = None if position.chances() else max(values, key=values.__getitem__)
    return Proof((_value(position, 0) / position.facts.headline.scale,), best)


def _value(position: Position, seat: int) -> float:
    box, state = position.game, position.state
    assert isinstance(box, ShutTheBox)
    if state[ROLL]:
        return max(exact_values(position).values())
    if position.to_dict()["out"][seat]:
        return shut_sum(box, state[OPEN + seat])
    return box_values(box.tiles, box.one_die)[state[OPEN + seat]]
