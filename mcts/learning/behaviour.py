"""How a game behaved when a network learned it. Names are not enough: any class may be called Nim.

A few random games are played from the same start, with the same random numbers. If the rules are the same, so are
the legal moves and the rewards, however the code has been edited.
"""

import ast
import copy
import hashlib
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from random import Random
from typing import Any

import msgspec
import numpy as np

from mcts.adapters.plain import PlainRules
from mcts.game import CHANCE, OVER
from mcts.position import Position
from mcts.rules import Rules

GAMES, MOVES = 20, 1_500  # to record; whichever comes first
_MOVES, _REWARDS = "legal moves", "rewards"
_MOST_REMEMBERED = 64

_differences: dict[tuple[object, ...], str] = {}


class Episode(msgspec.Struct, frozen=True, array_like=True):
    """One random game."""

    length: int
    turns: str
    """A hash of who was to move, the legal moves and the odds of the dice, at every turn."""
    rewards: tuple[float, ...]


class Behaviour(msgspec.Struct, frozen=True):
    episodes: tuple[Episode, ...]
    start: tuple[tuple[str, str | None], ...] = ()
    """A plain class's attributes. Each that play changes has its first value as a literal, and a constant has None.

    With them the same games can be played when only a later state is given. Empty if a value has no literal.
    """
    starts_by_default: bool = False
    """Whether the class, called without arguments, gave the start."""


def record(start: Position) -> Behaviour:
    start = Position.start(start.spec, start.rule_options)  # without any set-up
    rules, first = start.rules, start.state
    episodes, visited = list[Episode](), list[Any]()
    while len(episodes) < GAMES and len(visited) < MOVES:
        episodes.append(_play(rules, first, len(episodes), start.facts.length, visited))
    found = Behaviour(tuple(episodes))
    if not isinstance(rules, PlainRules):
        return found
    default = _default_state(first)
    by_default = default is not None and not _first_difference(found, rules, default)
    return Behaviour(found.episodes, _start_as_literals(first, visited), by_default)


def difference(learned: Behaviour, position: Position, options: Mapping[str, Any]) -> str | None:
    """In what its game differs with these options; nothing if it is the same. None if the start cannot be found."""
    rules = position.rules
    if not isinstance(rules, PlainRules):
        game = position.spec.create, msgspec.json.encode(options)
        return _remembered(learned, game, lambda: Position.start(position.spec, options))

    def starting_at(state: Any) -> Callable[[], Position]:
        return lambda: position.reached(state, ())

    # The state may be another set-up, or the middle of a game. So look for the start that was learned from.
    first = rules.start()
    if (restored := _restored(first, learned)) is not None:
        attributes = tuple(map(_literal, _attributes(restored).values()))
        return _remembered(learned, (type(first), attributes), starting_at(restored))
    found = _remembered(learned, rules, starting_at(first))
    if found != _MOVES:
        return found
    default = _default_state(first) if learned.starts_by_default else None
    return None if default is None else _remembered(learned, type(first), starting_at(default))


def _remembered(learned: Behaviour, game: object, make_start: Callable[[], Position]) -> str:
    """Every search with a network asks, and the games may take a second."""
    found = _differences.get((learned, game))
    if found is None:
        start = make_start()
        if len(_differences) >= _MOST_REMEMBERED:
            _differences.clear()
        found = _differences[learned, game] = _first_difference(learned, start.rules, start.state)
    return found


def _first_difference(learned: Behaviour, rules: Rules, first: Any) -> str:
    for seed, then in enumerate(learned.episodes):
        try:
            now = _play(rules, first, seed, then.length, [])
        except Exception:  # a user's code, given a state that it was not written for
            return _MOVES
        if (now.length, now.turns) != (then.length, then.turns):
            return _MOVES
        if len(now.rewards) != len(then.rewards) or not np.allclose(now.rewards, then.rewards, atol=1e-6):
            return _REWARDS
    return ""


def _play(rules: Rules, state: Any, seed: int, longest: int, visited: list[Any]) -> Episode:
    """The order of the moves does not matter. Only `random()` gives the same numbers in every Python."""
    random, turns, length = Random(seed), hashlib.sha256(), 0
    while (player := rules.to_move(state)) != OVER:
        if length == longest:
            return Episode(length + 1, "", ())
        moves = dict(sorted(rules.moves(state).items(), key=lambda move: move[0]))
        odds = rules.chances(state, list(moves.values())) if player == CHANCE else []
        turns.update(msgspec.json.encode([player, list(moves), [round(float(each), 6) for each in odds]]))
        state = rules.play(state, list(moves.values())[math.floor(random.random() * len(moves))])
        visited.append(state)
        length += 1
    shares = tuple(float(rules.facts.share(reward)) for reward in rules.rewards(state))
    return Episode(length, turns.hexdigest()[:16], shares)


def _default_state(like: Any) -> Any:
    """What its class makes without arguments, or None."""
    with suppress(Exception):
        return type(like)()
    return None


def _attributes(state: Any) -> dict[str, Any]:
    if hasattr(state, "_asdict"):
        return dict(state._asdict())
    held: Any = object.__getstate__(state)
    parts = held if isinstance(held, tuple) else [held]  # with slots, it is a pair
    return {name: value for part in parts for name, value in (part or {}).items()}


def _literal(value: Any) -> str:
    return repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)


def _start_as_literals(first: Any, visited: list[Any]) -> tuple[tuple[str, str | None], ...]:
    later, found = [_attributes(state) for state in visited], list[tuple[str, str | None]]()
    for name, value in _attributes(first).items():
        text = _literal(value)
        if all(name in each and (each[name] is value or _literal(each[name]) == text) for each in later):
            found.append((name, None))
            continue
        try:
            ast.literal_eval(text)
        except (ValueError, SyntaxError):
            return ()
        found.append((name, text))
    return tuple(found) if any(text for _, text in found) else ()


def _restored(state: Any, learned: Behaviour) -> Any:
    """The start that was learned from, with this state's own constants, which may be settings of the rules."""
    held = _attributes(state)
    if not learned.start or held.keys() != {name for name, _ in learned.start}:
        return None
    try:
        values = {name: _like(held[name], ast.literal_eval(text)) for name, text in learned.start if text}
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    if hasattr(state, "_replace"):
        return state._replace(**values)
    restored = copy.copy(state)
    for name, value in values.items():
        object.__setattr__(restored, name, value)  # it may be a frozen dataclass
    return restored


def _like(present: Any, value: Any) -> Any:
    """An array has no literal of its own."""
    return np.array(value, present.dtype) if isinstance(present, np.ndarray) else value
