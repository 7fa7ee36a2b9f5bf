"""Checks that any game keeps the promises of the protocol, by playing it uncompiled at random."""

import math
from random import Random
from typing import Any

import numpy as np

from mcts.game import CHANCE, NO_SHORTCUT, OVER, Floats
from mcts.native import new_stream
from mcts.position import Position
from mcts.rules import WHOLE_NUMBERS

MAX_MOVES = 32_000
MAX_PLAYERS = 100


class ConformanceError(ValueError):
    """A game broke a promise. The message says which, and after what moves."""


def check(start: Position, games: int = 20, seed: int = 0) -> int:
    """Play random games from `start`, checking every position. Returns how many were checked."""
    facts, dice, checked = start.facts, Random(seed), 0
    _require(1 <= len(facts.players) <= MAX_PLAYERS, start, f"a game has 1 to {MAX_PLAYERS} players")
    _require(1 <= facts.moves <= MAX_MOVES, start, f"facts().moves must be from 1 to {MAX_MOVES:,}")
    _require(facts.length >= 1, start, "facts().length must be at least 1")
    can_swap = len(facts.players) == 2 and facts.swap in range(facts.moves)
    _require(facts.swap is None or can_swap, start, "facts().swap must be a move of a game for two")
    _require(start.state.ndim == 1, start, "start() must return a flat array")
    as_floats = np.asarray(start.game.start()).dtype.kind not in "biu"
    keys: dict[int, Position] = {}
    for _ in range(games):
        position = start
        while not position.is_over:
            _require(position.ply < facts.length, position, "the game is longer than facts().length")
            _check_turn(position, dice)
            twin = keys.setdefault(int(position.game.key(position.state)), position)
            same = twin.to_move == position.to_move and twin.legal_moves() == position.legal_moves()
            _require(
                same, position, f"key is the same as after {' '.join(twin.history)}, but the moves differ"
            )
            chance = position.to_move == CHANCE
            move = position.roll(dice) if chance else dice.choice(position.legal_moves())
            if as_floats:
                _check_nothing_is_cut(position, move)
            position = position.play(move)
            checked += 1
        out = _blank(facts.width)
        position.game.rewards(position.state, out)
        _check_rewards(position, out, "rewards", facts.best_reward)
        position.to_dict()
    return checked


def _check_turn(position: Position, dice: Random) -> None:
    game, facts, state, player = position.game, position.facts, position.state.copy(), position.to_move
    known = player in range(len(facts.players)) or (player == CHANCE and facts.chance)
    _require(known, position, f"to_move gave {player}: not a player, OVER, or CHANCE with facts().chance set")
    moves = np.full(facts.moves, -1, np.int64)
    moves = moves[: game.legal_moves(state, moves)]
    _require(len(moves) > 0, position, "legal_moves found none, but to_move does not say OVER")
    _require(
        0 <= moves.min() <= moves.max() < facts.moves, position, "a move is not from 0 to facts().moves - 1"
    )
    names = {game.move_name(move).casefold() for move in moves.tolist()}
    _require(len(names) == len(moves), position, "a move is listed twice, or two moves have one name")
    _require(player not in facts.automatic or len(moves) == 1, position, "an automatic player has a choice")

    odds, scratch, stream = (
        _blank(len(moves)),
        np.zeros(facts.scratch, np.int64),
        new_stream(dice.getrandbits(32)),
    )
    if player == CHANCE:
        game.chances(state, moves, odds)
        _require(
            all(odds > 0) and math.isclose(odds.sum(), 1), position, "chances must be positive and sum to 1"
        )
    else:
        game.weights(state, moves, odds, scratch)
        _require(
            all((odds > 0) & np.isfinite(odds)), position, "weights must give each move a positive number"
        )
        out = _blank(facts.width)
        game.evaluate(state, out, scratch)
        _check_rewards(position, out, "evaluate", 1.0)
    drawn = game.random_move(state, stream)
    _require(drawn == NO_SHORTCUT or drawn in moves, position, "random_move drew an illegal move")
    _require(np.array_equal(state, position.state), position, "a method other than apply changed the state")

    if dice.random() < 0.1 or not position.history:
        for method in ("playout", "expert_playout"):
            _check_playout(position, method, dice.getrandbits(32))


def _check_nothing_is_cut(position: Position, move: str) -> None:
    """A game that starts from floats expects to store them, but the search keeps its states as integers."""

    class Watched(np.ndarray[Any, Any]):
        def __setitem__(self, index: Any, value: Any) -> None:
            _require(not np.any(np.mod(value, 1)), position, f"apply stored {value}, and {WHOLE_NUMBERS}")
            super().__setitem__(index, value)

    position.game.apply(position.state.copy().view(Watched), position.move_number(move))


def _check_playout(position: Position, method: str, seed: int) -> None:
    """A quick playout must be a real game: its trail, replayed, gives the same result."""
    game, facts, results = position.game, position.facts, []
    for length in (0, facts.length):
        state, trail = position.state.copy(), np.zeros((length, 2), np.int64)
        count = getattr(game, method)(state, new_stream(seed), np.zeros(facts.scratch, np.int64), trail)
        if count == NO_SHORTCUT:
            return
        _require(game.to_move(state) == OVER, position, f"{method} did not finish the game")
        out = _blank(facts.width)
        game.rewards(state, out)
        results.append(tuple(out[: len(facts.players)]))
    _require(results[0] == results[1], position, f"{method} ends differently when it notes its moves")
    replay = position
    for move, player in trail[:count].tolist():
        if not replay.is_over:  # a playout may fill the board past the end
            name = game.move_name(move)
            _require(
                replay.to_move == player and name in replay.legal_moves(), replay, f"{method} played {name}"
            )
            replay = replay.play(name)
    _require(replay.rewards == results[0], position, f"the moves that {method} noted do not give its result")


def _check_rewards(position: Position, out: Floats, method: str, best: float) -> None:
    in_range = all((out >= 0) & (out <= 1)) and all(out[: len(position.facts.players)] <= best)
    _require(
        in_range, position, f"{method} must write {len(out)} numbers from 0 to {best:g}, not {out.tolist()}"
    )


def _blank(count: int) -> Floats:
    return np.full(count, np.nan)


def _require(holds: bool, position: Position, broken: str) -> None:
    if not holds:
        where = "after " + " ".join(position.history) if position.history else "at the start"
        raise ConformanceError(f"{broken} ({where})")
