"""The `Rules` of a game that follows the compiled protocol.

Its methods start as interpreted Python, which checks array bounds and needs no compiler. Once a program has made
many moves, as a user's search does, one call of compiled code makes each move and lists the next ones. The
evaluation function is compiled in the same way, once it has been called often.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np

from mcts.game import OVER, Facts, Floats, Game, GameSpec, Ints
from mcts.native import compiling, kernel, new_stream
from mcts.rules import WHOLE_NUMBERS, Rules

MOVES_BEFORE_COMPILING = 10_000
"""Playing or listing moves this many times in Python takes about as long as loading the compiled code."""
EVALUATIONS_BEFORE_COMPILING = 500
"""An evaluation often looks at the whole board, so it takes much longer than a move."""

_ILLEGAL = -1

_interpreted_moves: Counter[type] = Counter()
"""How often this process has played or listed moves in Python, by the game's class."""
_interpreted_evaluations: Counter[type] = Counter()


@kernel
def _play_if_legal(game: Game, state: Ints, move: int, moves: Ints) -> tuple[int, int]:
    """Play a move in `state`, and write the next legal moves. Return the player to move, and their number.

    That number is _ILLEGAL, and the state is unchanged, if the move is not legal.
    """
    is_legal = False
    if game.to_move(state) != OVER:
        for index in range(game.legal_moves(state, moves)):
            is_legal |= moves[index] == move
    if not is_legal:
        return OVER, _ILLEGAL
    game.apply(state, move)
    player = game.to_move(state)
    return player, 0 if player == OVER else game.legal_moves(state, moves)


@kernel
def _legal_moves(game: Game, state: Ints, out: Ints) -> int:
    return game.legal_moves(state, out)


@kernel
def _rewards(game: Game, state: Ints, out: Floats) -> None:
    game.rewards(state, out)


@kernel
def _evaluate(game: Game, state: Ints, out: Floats, scratch: Ints) -> None:
    game.evaluate(state, out, scratch)


class ArrayRules(Rules):
    """The rules of one game with its options. The positions of one line of play share this object."""

    def __init__(self, spec: GameSpec, game: Game, facts: Facts) -> None:
        self.game = game
        self.facts = facts
        self._names = np.full(facts.moves, "", object)
        """The name of each move that has been legal so far, by its number."""
        self._numbers: dict[str, list[int]] = {}
        """The numbers that have each of those names. A roll and a move may share one."""
        self._legal_moves: Callable[..., int] = type(game).legal_moves
        self._rewards: Callable[..., None] = type(game).rewards
        self._compiled_play: Callable[..., tuple[int, int]] | None = None
        self._is_compilable = spec.compiled

    @property
    def _may_compile(self) -> bool:
        # A window plays few moves, and must be able to interrupt a plug-in that hangs.
        return self._is_compilable and not compiling.always_use_server

    def prepare(self) -> None:
        self._compile_moves()
        if self._may_compile:
            _interpreted_evaluations[type(self.game)] += EVALUATIONS_BEFORE_COMPILING
            _evaluate.entry_point(self.game, self.start(), np.zeros(0), np.zeros(0, np.int64))

    def _compile_if_often_used(self) -> None:
        if self._compiled_play is None:
            _interpreted_moves[type(self.game)] += 1
            if _interpreted_moves[type(self.game)] > MOVES_BEFORE_COMPILING:
                self._compile_moves()

    def _compile_moves(self) -> None:
        if self._may_compile and self._compiled_play is None:
            state = self.start().copy()
            self._compiled_play = _play_if_legal.entry_point(self.game, state, 0, state)
            self._legal_moves = _legal_moves.entry_point(self.game, self.start(), state)
            self._rewards = _rewards.entry_point(self.game, self.start(), np.zeros(0))
            _interpreted_moves[type(self.game)] += MOVES_BEFORE_COMPILING  # later games need not wait

    def start(self) -> Ints:
        state = np.asarray(self.game.start())
        if state.dtype.kind not in "biu":
            for number in state.ravel().tolist():
                if not float(number).is_integer():
                    raise ValueError(f"start() gave {number}, and {WHOLE_NUMBERS}")
        return _read_only(np.array(state, np.int64))

    def to_move(self, state: Ints) -> int:
        return int(self.game.to_move(state))

    def moves(self, state: Ints) -> dict[str, int]:
        self._compile_if_often_used()
        buffer = np.zeros(self.facts.moves, np.int64)
        legal = buffer[: self._legal_moves(self.game, np.ascontiguousarray(state, np.int64), buffer)]
        for move in legal[self._names[legal] == ""].tolist():
            self._names[move] = name = self.game.move_name(move)
            self._numbers.setdefault(name, []).append(move)
        return dict(zip(self._names[legal].tolist(), legal.tolist(), strict=True))

    def play(self, state: Ints, move: int) -> Ints:
        self._compile_if_often_used()
        after = state.copy()
        self.game.apply(after, move)
        return _read_only(after)

    def play_by_name(self, state: Ints, name: object) -> tuple[Ints, int, list[str]] | None:
        if self._compiled_play is None or type(name) is not str:
            return None
        after, moves = state.copy(), np.empty(self.facts.moves, np.int64)
        for move in self._numbers.get(name, ()):
            player, count = self._compiled_play(self.game, after, move, moves)
            if count != _ILLEGAL:
                names = self._names[moves[:count]].tolist()
                after.setflags(write=False)
                return (after, player, names) if all(names) else None
        return None

    def chances(self, state: Ints, moves: Sequence[int]) -> Sequence[float]:
        out = np.zeros(len(moves))
        self.game.chances(state, np.array(moves, np.int64), out)
        return list(out.tolist())

    def rewards(self, state: Ints) -> Sequence[float]:
        out = np.zeros(self.facts.width)
        self._rewards(self.game, state, out)
        return self._in_reward_range(out)

    def evaluate(self, state: Ints) -> Sequence[float]:
        out = np.zeros(self.facts.width)
        evaluate: Callable[..., None] = type(self.game).evaluate
        if self._may_compile and _interpreted_evaluations[type(self.game)] >= EVALUATIONS_BEFORE_COMPILING:
            evaluate = _evaluate
        else:
            _interpreted_evaluations[type(self.game)] += 1
        evaluate(self.game, state, out, np.zeros(self.facts.scratch, np.int64))
        return self._in_reward_range(out)

    def _in_reward_range(self, rewards: Floats) -> list[float]:
        """Convert each player's reward from the range 0 to 1 into the game's `reward_range`."""
        return [self.facts.reward(reward) for reward in rewards[: len(self.facts.players)].tolist()]

    def sample(self, state: Ints, player: int, random: Random) -> Ints:
        sampled = state.copy()
        self.game.determinize(sampled, player, new_stream(random.getrandbits(62)))
        return _read_only(sampled)

    def key(self, state: Ints) -> bytes:
        return state.tobytes()

    def grid(self, state: Ints) -> list[str]:
        rows: Any = self.game.grid(state)
        if all(isinstance(row, str) for row in rows):
            return list(rows)
        cells = [["." if cell is None else str(cell) or "." for cell in row] for row in rows]
        is_narrow = all(len(cell) == 1 for row in cells for cell in row)
        return ["".join(row) for row in cells] if is_narrow else []

    def text(self, state: Ints, player: int | None = None) -> str:
        return ""

    def describe(self, state: Ints) -> dict[str, Any]:
        return self.game.describe(state)

    def is_move_name(self, name: str) -> bool:
        return any(self.game.move_name(move).casefold() == name for move in range(self.facts.moves))


def _read_only(state: Ints) -> Ints:
    state.setflags(write=False)
    return state
