"""Validates what a user's evaluator returns, and converts each accepted form to the one that the engine uses."""

import math
import reprlib
from collections.abc import Mapping, Sequence
from numbers import Real
from random import Random
from typing import Any

import numpy as np

from mcts.game import CHANCE
from mcts.position import Position
from mcts.rules import ObjectRules

_TOLERANCE = 1e-4  # a float32 network may leave the reward range by a rounding error
_ZERO_SUM_TEST_GAMES = 20
_ZERO_SUM_TEST_MOVES = 2_000  # in all of those games together

_zero_sum_games: set[tuple[object, ...]] = set()
"""The games in which `_require_zero_sum` has found no counterexample."""


def read_answer(answer: Any, positions: Sequence[Position]) -> tuple[list[list[float]], list[list[float]]]:
    """Convert an evaluator's answer for a batch. `Evaluator` describes the accepted forms.

    Returns:
        For each position, priors that add up to 1 in the order of `legal_moves()`; and for each position, every
        player's reward from 0 to 1.

    Raises:
        ValueError: The answer has another form, or a number in it is invalid.
    """
    priors, values = _split(answer, len(positions))
    return (
        [_priors(entry, position) for entry, position in zip(priors, positions, strict=True)],
        [_rewards(entry, position) for entry, position in zip(values, positions, strict=True)],
    )


def _split(answer: Any, size: int) -> tuple[list[Any], list[Any]]:
    """Return the entries of the priors and of the values. If there are only values, each entry of priors is None."""
    parts = _entries(answer)
    if isinstance(answer, tuple | list) and len(parts) == 2:
        priors, values = map(_entries, parts)
        # In a batch of two, values alone are also two parts. But those parts contain only numbers.
        has_only_numbers = all(_is_number(entry) for entry in priors + values)
        if len(priors) == len(values) == size and not has_only_numbers:
            return priors, values
    if len(parts) != size:
        raise ValueError(
            f"the evaluator must return (priors, values) or only values, each with an entry for all {size} "
            f"positions, not {reprlib.repr(answer)}"
        )
    return [None] * size, parts


def _to_python(value: Any) -> Any:
    """Convert an array or a scalar of any library to lists and numbers."""
    return value.tolist() if hasattr(value, "tolist") else value


def _entries(value: Any) -> list[Any]:
    """Return the items of a sequence or an array, and no items for anything else."""
    value = _to_python(value)
    return list(value) if isinstance(value, Sequence) and not isinstance(value, str) else []


def _is_number(value: Any) -> bool:
    return isinstance(_to_python(value), Real)


def _as_floats(entry: Any, what: str, position: Position) -> list[float]:
    try:
        numbers: list[float] = np.array(_to_python(entry), float).ravel().tolist()
    except (TypeError, ValueError):
        raise ValueError(
            f"the evaluator's {what} for {position!r} must be numbers, not {reprlib.repr(entry)}"
        ) from None
    return numbers


def _priors(entry: Any, position: Position) -> list[float]:
    names = position.legal_moves()
    if entry is None:
        return [1 / len(names)] * len(names)
    if isinstance(entry, Mapping):
        entry = _in_move_order(entry, position)
    priors = _as_floats(entry, "priors", position)
    if len(priors) != len(names):
        raise ValueError(
            f"the evaluator gave {len(priors)} priors for {position!r}, which has {len(names)} moves"
        )
    total = sum(priors)
    if not (0 < total < math.inf and min(priors) >= 0):
        raise ValueError(f"the evaluator's priors for {position!r} must be probabilities, not {priors}")
    return [prior / total for prior in priors]


def _in_move_order(priors: Mapping[Any, Any], position: Position) -> list[Any]:
    """Return the prior of each legal move, from a dictionary by name or by move. Other keys are ignored."""
    names = position.legal_moves()
    by_name = [priors.get(name) for name in names]
    by_move = _by_move(priors, position)
    ordered = []
    for name, named, direct in zip(names, by_name, by_move, strict=True):
        if named is None and direct is None:
            keys = "name" if position.facts.numbered else "move or by name"
            raise ValueError(
                f"the evaluator's priors for {position!r} leave out the legal move {name!r}: give every legal "
                f"move a prior, by {keys}. The keys are {reprlib.repr(list(priors))}"
            )
        if named is not None and direct is not None and named is not direct and named != direct:
            raise ValueError(
                f"the evaluator's priors for {position!r} give the move {name!r} two priors, by move and by name"
            )
        ordered.append(_to_python(direct if named is None else named))
    return ordered


def _by_move(priors: Mapping[Any, Any], position: Position) -> list[Any]:
    """Return, for each legal move, the prior whose key is the game's own value of that move, or None."""
    rules = position.rules
    names = position.legal_moves()
    if not isinstance(rules, ObjectRules):  # a compiled game's moves are known to users only by name
        return [None] * len(names)
    moves = position.move_numbers()
    if all(map(rules.is_reusable, moves)):
        # Moves such as 1 and True would share one key, so only their names can distinguish them.
        return [priors.get(move) for move in moves] if len(set(moves)) == len(moves) else [None] * len(moves)
    # The evaluator's own move objects do not equal these, so they are matched by name.
    named = {rules.name(position.state, key): prior for key, prior in priors.items()}
    return [named.get(name) for name in names]


def _rewards(entry: Any, position: Position) -> list[float]:
    facts = position.facts
    players = len(facts.players)
    values = _as_floats(entry, "value", position)
    rewards = [facts.share(value) for value in values]
    is_one_of_two = len(values) == 1 and players == 2
    in_range = all(-_TOLERANCE <= reward <= 1 + _TOLERANCE for reward in rewards)
    if not in_range or not (is_one_of_two or len(values) == players):
        low, high = position.reward_range
        wanted = f"a reward from {low:g} to {high:g} for each of {players} players"
        if players == 2:
            wanted += ", or for the player to move"
        raise ValueError(f"the evaluator's value for {position!r} must be {wanted}, not {values}")
    if is_one_of_two:
        _require_zero_sum(position)
        rewards.append(1 - rewards[0])
        if position.to_move == 1:
            rewards.reverse()
    return [min(max(reward, 0.0), 1.0) for reward in rewards]


def _require_zero_sum(position: Position) -> None:
    """Raise a ValueError if a random game shows that one player's reward does not determine the other's."""
    game = (position.name, type(position.game), type(position.state), position.facts)
    if game in _zero_sum_games:
        return
    random = Random(0)
    moves_left = _ZERO_SUM_TEST_MOVES
    for _ in range(_ZERO_SUM_TEST_GAMES):
        end = position.restarted() if position.facts.numbered else position
        while not end.is_over and moves_left:
            end = end.play(end.roll(random) if end.to_move == CHANCE else random.choice(end.legal_moves()))
            moves_left -= 1
        rewards = end.rewards
        if rewards and not math.isclose(sum(map(position.facts.share, rewards)), 1, abs_tol=_TOLERANCE):
            raise ValueError(
                f"the evaluator gave one value, but {position.spec.title} can end with the rewards {rewards}, "
                "so one player's gain is not the other's loss: give a value for each of the 2 players"
            )
    _zero_sum_games.add(game)
