"""Reads and checks what a user's class declares about its game: players, reward range, discount and horizon."""

import math
from enum import EnumType
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from mcts.adapters.returned_numbers import is_finite
from mcts.rules import MAX_PLAYERS

if TYPE_CHECKING:
    from mcts.adapters.plain import PlainRules


def player_names(rules: "PlainRules") -> list[str]:
    players = _declared(rules, "players", 2)
    if isinstance(players, EnumType):
        players = list(players.__members__)
    names = list(players) if isinstance(players, list | tuple | str | range) else []
    count = int(players) if isinstance(players, Integral) else len(names)
    if not 1 <= count <= MAX_PLAYERS:
        raise rules.error("players", f"is {players!r}: give their number or names, 1 to {MAX_PLAYERS}")
    if names and all(isinstance(name, str) for name in names):
        return [str(name) for name in names]
    return [f"Player {player + 1}" for player in range(count)]


def reward_range(rules: "PlainRules") -> tuple[float, float]:
    declared = _declared(rules, "reward_range", (0, 1))
    bounds = list(declared) if isinstance(declared, list | tuple | np.ndarray) else []
    if len(bounds) != 2 or not all(map(is_finite, bounds)) or bounds[0] >= bounds[1]:
        raise rules.error(
            "reward_range", f"is {declared!r}: give (lowest, highest), or leave it out if it is not known"
        )
    return float(bounds[0]), float(bounds[1])


def discount(rules: "PlainRules") -> float:
    value = _declared(rules, "discount", None)
    if value is None:
        return 1.0
    if not is_finite(value) or not 0 < value <= 1:
        raise rules.error("discount", f"is {value!r}: give a number above 0, and at most 1")
    return float(value)


def horizon(rules: "PlainRules") -> int | None:
    value = _declared(rules, "horizon", None)
    if value is None or value == math.inf:
        return None
    if not isinstance(value, Integral) or int(value) < 1:
        raise rules.error("horizon", f"is {value!r}: give a whole number of decisions, 1 or more")
    return int(value)


def _declared(rules: "PlainRules", member: str, default: Any) -> Any:
    """Return the value of a member in the first state, or the default if the game lacks that member."""
    return rules.read(member, rules.start()) if rules.has(member) else default
