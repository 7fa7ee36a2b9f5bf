"""Checks that `play` leaves a state alone, and that the same moves always give the same game.

It goes by what a state does, not by what it holds, so a class may keep caches.
"""

import time
from collections.abc import Sequence
from random import Random
from typing import Any

from mcts.adapters.slips import slip
from mcts.game import CHANCE
from mcts.rules import ObjectRules

MOVES, SECONDS = 200, 0.05  # of one game; it ends at whichever comes first
CHANGES = "changed the state that it was called on: copy what changes, and return a new state"
VARIES = (
    "gave two different games for the same moves: it changes something that states share, or it draws "
    "random numbers, which takes a turn of mcts.CHANCE"
)


def audit(rules: ObjectRules, start: Any, opening: Sequence[Any] = ()) -> None:
    """Play the opening, or else a random game, twice."""
    random, until = Random(0), time.perf_counter() + SECONDS
    state, moves, sights = start, list[Any](), [_sight(rules, start)]
    while sights[-1][0] and len(moves) < (len(opening) or MOVES) and time.perf_counter() < until:
        options = rules.options(state)
        odds = rules.chances(state, options) if rules.player(state) == CHANCE else None
        moves.append(opening[len(moves)] if opening else random.choices(options, odds)[0])
        after = rules.apply(state, moves[-1])
        if _sight(rules, state) != sights[-1]:
            raise slip(type(state), "play", CHANGES)
        state = after
        sights.append(_sight(rules, state))

    if _sight(rules, start) != sights[0]:
        raise slip(type(start), "play", CHANGES)
    state = start
    for move, sight in zip(moves, sights[1:], strict=True):
        state = rules.apply(state, move)
        if _sight(rules, state) != sight:
            raise slip(type(start), "play", VARIES)


def _sight(rules: ObjectRules, state: Any) -> tuple[Any, ...]:
    """The moves, and all else that shows."""
    moves = sorted(rules.moves(state))
    written = str(state) if type(state).__str__ is not object.__str__ else ""
    return moves, rules.player(state) if moves else rules.rewards(state), rules.grid(state), written
