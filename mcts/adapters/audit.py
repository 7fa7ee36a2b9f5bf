"""Checks that a move changes no state that should stay as it is, and that the same moves give the same game.

States are compared by their behaviour and not by their attributes, so a class may keep caches.
"""

import math
import re
import time
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from mcts.adapters.errors import defines
from mcts.game import CHANCE
from mcts.rules import ObjectRules

if TYPE_CHECKING:
    from mcts.adapters.plain import PlainRules

# An audit's game stops at whichever of these limits it reaches first.
MAX_MOVES = 200
MAX_SECONDS = 0.05  # of processor time, so that a busy machine checks as much as an idle one
_MAX_PLANNING_MOVES = 20  # such a game may never end, and is often searched for only a few milliseconds
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_CHANGES_STATE = "changed the state that it was called on: copy what changes, and return a new state"
_SHARES_STATE = "gave a copy that shares data with its original, so a move changed both: copy every list too"
_COPY_DIFFERS = "gave a copy that does not behave like its original: copy every attribute"
_DEEP_COPY_DIFFERS = "is needed, because a deep copy of a state does not behave like its original"
_MOVES_BEFORE_COPIES = (1, 4, 16, 64)
"""When the second game of an audit continues in a copy, if the class moves in place."""
_NOT_DETERMINISTIC = (
    "gave two different games for the same moves: it changes something that states share, or it draws "
    "random numbers that the search cannot seed: take them from a second parameter, `random`"
)
_MOVES_VARY = (
    "gave different moves for the same state: to draw moves at random, write sample_move(random) instead"
)


def audit(rules: "PlainRules", start: Any, opening: Sequence[str] = ()) -> None:
    """Play one game twice, and check that no state changes and that both games are the same.

    Args:
        rules: The game.
        start: The state to play from.
        opening: The names of the moves to play. If it is empty, the moves are random.

    Raises:
        UserGameError: If either check fails.
    """
    before = snapshot(rules, start)
    rules.forget_moves()
    if sorted(rules.moves(start)) != before.moves:
        if rules.facts.continuous:
            raise rules.error("sample_move", "must take all its random numbers from its parameter `random`")
        raise rules.error("legal_moves", _MOVES_VARY)
    moves, snapshots = _first_game(rules, start, opening)
    if rules.in_place:
        _check_copies(rules, start, before, moves, snapshots)
    elif snapshot(rules, start) != before:
        raise rules.error("play", _CHANGES_STATE)
    elif not _repeats(rules, start, moves, snapshots):
        raise rules.error("play", _NOT_DETERMINISTIC)


def _first_game(
    rules: "PlainRules", start: Any, opening: Sequence[str]
) -> tuple[list[str], list["Snapshot"]]:
    """Play a game. Return the names of its moves, and a snapshot of each state from the first to the last."""
    random = Random(0)
    deadline = time.thread_time() + MAX_SECONDS
    length = len(opening) or (_MAX_PLANNING_MOVES if rules.facts.planning else MAX_MOVES)
    state = rules.working_copy(start)
    moves: list[str] = []
    snapshots = [snapshot(rules, state)]
    while snapshots[-1].moves and len(moves) < length and time.thread_time() < deadline:
        legal = rules.moves(state)
        probabilities = rules.chances(state, list(legal.values())) if rules.player(state) == CHANCE else None
        move = opening[len(moves)] if opening else random.choices(list(legal), probabilities)[0]
        if move not in legal:  # a faulty copy, which the caller reports
            break
        moves.append(move)
        after = rules.apply(state, legal[move])
        if not rules.in_place and snapshot(rules, state) != snapshots[-1]:
            raise rules.error("play", _CHANGES_STATE)
        state = after
        snapshots.append(snapshot(rules, state))
    return moves, snapshots


def _repeats(rules: ObjectRules, start: Any, moves: Sequence[str], snapshots: Sequence["Snapshot"]) -> bool:
    """Return whether playing `moves` again passes through the same states."""
    state = rules.working_copy(start)
    for move, expected in zip(moves, snapshots[1:], strict=True):
        state = rules.apply(state, rules.moves(state)[move])
        if snapshot(rules, state) != expected:
            return False
    return True


def _check_copies(
    rules: "PlainRules", start: Any, before: "Snapshot", moves: Sequence[str], snapshots: Sequence["Snapshot"]
) -> None:
    """Repeat a game of a class that moves in place, continuing in a copy now and then. Copies may be slow."""
    copy_differs = rules.error("copy", _COPY_DIFFERS if rules.has("copy") else _DEEP_COPY_DIFFERS)
    if snapshot(rules, start) != before:
        raise rules.error("copy", _SHARES_STATE)
    if snapshots[0] != before:
        raise copy_differs
    originals = []
    state = rules.working_copy(start)
    for length, move in enumerate(moves):
        if length in _MOVES_BEFORE_COPIES:
            originals.append((state, snapshots[length]))
            state = rules.working_copy(state)
        if snapshot(rules, state) == snapshots[length]:
            state = rules.apply(state, rules.moves(state)[move])
            if snapshot(rules, state) == snapshots[length + 1]:
                continue
        if all(_repeats(rules, start, moves, snapshots) for _ in range(3)):
            raise copy_differs
        raise rules.error("apply", f"{_NOT_DETERMINISTIC}. If states share something, correct `copy`")
    if any(snapshot(rules, original) != expected for original, expected in originals):
        raise rules.error("copy", _SHARES_STATE)


def plays_alike(
    rules: ObjectRules, one: Any, other: Any, random: Random, max_moves: int = MAX_MOVES
) -> tuple[bool, int]:
    """Play the same random moves from two states, which do not change.

    Returns:
        Whether the turns, the legal moves, the chances and the rewards were the same, and the number of moves.
    """
    one, other = rules.working_copy(one), rules.working_copy(other)
    for length in range(max_moves):
        moves, other_moves = rules.moves(one), rules.moves(other)
        if moves.keys() != other_moves.keys():
            return False, length
        if not moves:
            return _are_close(rules.rewards(one), rules.rewards(other)), length
        if rules.player(one) != rules.player(other):
            return False, length
        names = sorted(moves)
        if rules.player(one) == CHANCE:
            chances = rules.chances(one, [moves[name] for name in names])
            if not _are_close(chances, rules.chances(other, [other_moves[name] for name in names])):
                return False, length
        name = random.choice(names)
        if rules.facts.planning:
            seed = random.random()
            one = rules.seeded_step(one, moves[name], Random(seed))
            other = rules.seeded_step(other, other_moves[name], Random(seed))
            if not _are_close(rules.step_rewards(one), rules.step_rewards(other)):
                return False, length
        else:
            one, other = rules.apply(one, moves[name]), rules.apply(other, other_moves[name])
    return True, max_moves


def _are_close(numbers: Sequence[float], others: Sequence[float]) -> bool:
    """Compare with a tolerance, since a sum of floats depends on the order of the moves."""
    return all(math.isclose(one, other, abs_tol=1e-9) for one, other in zip(numbers, others, strict=True))


def check_random_game(rules: ObjectRules, random: Random) -> None:
    """Play one random game to its end, so that any error in the game's methods is raised now.

    During the first `MAX_MOVES` moves, this also calls every method that a search or the window might call.
    """
    state = rules.working_copy(rules.start())
    need_not_end = bool(rules.facts.horizon) or rules.facts.discount < 1 or not rules.facts.ends
    for length in range(rules.facts.length):
        if (need_not_end and length == MAX_MOVES) or rules.steps_left(state) == 0:
            return
        moves = rules.legal_moves(state)
        if not moves:
            rules.rewards(state)
            return
        player = rules.player(state)
        if length % 128 == 127 and not need_not_end:
            rules.check_progress(state, length)
        if length < MAX_MOVES:
            _call_every_method(rules, state, moves, player, random)
            if length.bit_count() <= 1:  # after 0, 1, 2, 4, 8, ... moves
                rules.audit(state)
        probabilities = rules.chances(state, moves) if player == CHANCE else None
        state = rules.seeded_step(state, random.choices(moves, probabilities)[0], random)
        rules.step_rewards(state)
    raise rules.endless_game_error()


def _call_every_method(
    rules: ObjectRules, state: Any, moves: Sequence[Any], player: int, random: Random
) -> None:
    rules.moves(state)
    rules.grid(state)
    rules.text(state)
    hash(rules.key(state))
    if player != CHANCE:
        rules.weights(state, moves)
        rules.evaluate(state)
        if rules.facts.hides:
            rules.sample(state, player, random)
            rules.text(state, player)


class Snapshot(NamedTuple):
    """Everything that can be observed of a state from outside."""

    moves: list[str]
    player_or_rewards: int | Sequence[float]
    grid: list[str]
    text: str


def snapshot(rules: ObjectRules, state: Any) -> Snapshot:
    """Return what can be observed of a state now."""
    moves = sorted(rules.moves(state))
    text = _ADDRESS.sub("", str(state)) if defines(state, "__str__") else ""
    return Snapshot(moves, rules.player(state) if moves else rules.rewards(state), rules.grid(state), text)
