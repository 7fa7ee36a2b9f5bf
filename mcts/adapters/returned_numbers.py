"""Checks the numbers that a user's class returns: probabilities, weights and rewards."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from mcts.adapters import naming

if TYPE_CHECKING:
    from mcts.adapters.plain import PlainRules

_TOLERANCE = 1e-6


def probabilities(rules: "PlainRules", returned: Any, moves: Sequence[Any]) -> list[float]:
    """Check what the user's `chances` returned, and return the probability of each of `moves`."""
    if not isinstance(returned, Mapping):
        raise rules.error("chances", f"returned {returned!r}: return {{outcome: probability}}")
    numbers = _by_move(rules, returned, moves, "chances")
    if abs(sum(numbers) - 1) > _TOLERANCE:
        raise rules.error("chances", f"of the legal outcomes add up to {sum(numbers):.7g}, not to 1")
    return numbers


def weights(rules: "PlainRules", returned: Any, state: Any, moves: Sequence[Any]) -> list[float]:
    """Check what the user's `weights` returned for a state, and return the weight of each of `moves`."""
    if isinstance(returned, Mapping):
        return _by_move(rules, returned, moves, "weights")
    listed = rules.legal_moves(state)
    if not hasattr(returned, "__len__") or len(returned) != len(listed):
        raise rules.error("weights", f"returned {returned!r}: give a weight for each legal move")
    by_key = dict(zip(map(naming.key_of, listed), returned, strict=True))
    return [_non_negative(rules, move, by_key.get(naming.key_of(move)), "weights") for move in moves]


def per_player(rules: "PlainRules", returned: Any, member: str) -> list[float]:
    """Check what the user's `member` returned, and convert it to a list of one reward for each player."""
    players = rules.facts.players
    low, high = rules.facts.reward_range
    if type(returned) in (tuple, list):
        numbers = returned
    elif isinstance(returned, Mapping):
        numbers = [returned.get(player, returned.get(name)) for player, name in enumerate(players)]
    else:
        numbers = list(returned) if hasattr(returned, "__iter__") else [returned]
    if len(numbers) != len(players) or not all(map(is_finite, numbers)):
        expected = f"one number for each of the {len(players)} players (see `players`)"
        raise rules.error(member, f"gave {returned!r}, so a reward is missing or too many: give {expected}")
    if rules.facts.assumed_range or rules.facts.stepwise:
        return [float(number) for number in numbers]
    tolerance = (high - low) * _TOLERANCE
    if min(numbers) < low - tolerance or max(numbers) > high + tolerance:
        cause = f"gave {returned!r}, outside the range {low:g} to {high:g}: correct `reward_range`, or leave it out"
        raise rules.error(member, cause)
    return [min(max(float(number), low), high) for number in numbers]


def _by_move(
    rules: "PlainRules", returned: Mapping[Any, Any], moves: Sequence[Any], member: str
) -> list[float]:
    """Return the number for each of `moves` from the mapping that the user's `member` returned."""
    if not all(move in returned for move in moves):
        # Objects without `__eq__` cannot be looked up directly, so match them by name.
        by_name = {naming.name_of(move): number for move, number in returned.items()}
        names = {move: naming.name_of(move) for move in moves}
        returned = {move: by_name[name] for move, name in names.items() if name in by_name}
    for move in moves:
        if move not in returned:
            raise rules.error(member, f"leaves out {move!r}, which is legal")
    return [_non_negative(rules, move, returned[move], member) for move in moves]


def _non_negative(rules: "PlainRules", move: Any, number: Any, member: str) -> float:
    if not is_finite(number) or number < 0:
        raise rules.error(member, f"gave {number!r} for {move!r}: give a number, 0 or more")
    return float(number)


def is_finite(number: Any) -> bool:
    return (type(number) in (float, int) or isinstance(number, Real | np.bool_)) and math.isfinite(number)
