"""An immutable position with moves by name: the friendly face of a game. It runs uncompiled."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any

import msgspec
import numpy as np

from mcts.game import CHANCE, OVER, Facts, Game, GameSpec, Ints, with_defaults
from mcts.schema import validate

WHOLE_NUMBERS = "a state holds only whole numbers: count in a smaller unit, such as thousandths"
_MOVES_SHOWN = 4


class IllegalMoveError(ValueError):
    """The game has such a move, but not in this position."""


class UnknownMoveError(ValueError):
    """The game has no move of that name."""


@dataclass(frozen=True, eq=False, repr=False)
class Position:
    """Made by `mcts.new_game` and `play`. Positions are equal if their game, options and state are."""

    spec: GameSpec
    game: Game
    facts: Facts
    state: Ints
    history: tuple[str, ...]
    """The moves and chance outcomes since the start or set-up."""
    _options: msgspec.Struct

    @classmethod
    def start(cls, spec: GameSpec, options: Mapping[str, Any]) -> "Position":
        checked = validate(spec.options, options, f"{spec.name} option")
        game = with_defaults(spec.create(checked))
        return cls(spec, game, game.facts(), _whole_numbers(game.start()), (), checked)

    def __post_init__(self) -> None:
        self.state.flags.writeable = False

    @property
    def name(self) -> str:
        """The game's name, as `new_game` takes it."""
        return self.spec.name

    @property
    def options(self) -> dict[str, Any]:
        """All of the game's options, set-up included, as `new_game` takes them."""
        options: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self._options))
        return options

    @property
    def to_move(self) -> int | None:
        """A player's number, `CHANCE`, or None when the game is over."""
        player = int(self.game.to_move(self.state))
        return None if player == OVER else player

    @property
    def is_over(self) -> bool:
        return self.to_move is None

    @property
    def rewards(self) -> tuple[float, ...] | None:
        """One number from 0 to 1 per player, or None until the game is over."""
        if not self.is_over:
            return None
        out = np.zeros(self.facts.width)
        self.game.rewards(self.state, out)
        return tuple(out[: len(self.facts.players)].tolist())

    @property
    def reward_range(self) -> tuple[float, float]:
        """The lowest and the highest reward."""
        return self.facts.reward_range

    @property
    def hides(self) -> bool:
        """Whether the game has hidden information."""
        return self.facts.hides

    def evaluate(self) -> tuple[float, ...]:
        """The game's own estimate of each player's reward; once it is over, the rewards."""
        if (rewards := self.rewards) is not None:
            return rewards
        out, (low, high) = np.zeros(self.facts.width), self.reward_range
        self.game.evaluate(self.state, out, np.zeros(self.facts.scratch, np.int64))
        return tuple(low + (high - low) * share for share in out[: len(self.facts.players)].tolist())

    def legal_moves(self) -> list[str]:
        """The moves by name; at a chance turn, the outcomes."""
        return list(self._legal)

    def chances(self) -> dict[str, float]:
        """The probability of each outcome at a chance turn, and nothing at any other."""
        if self.to_move != CHANCE:
            return {}
        out = np.zeros(len(self._legal))
        self.game.chances(self.state, np.array(list(self._legal.values()), np.int64), out)
        return dict(zip(self._legal, out.tolist(), strict=True))

    def roll(self, dice: Random) -> str:
        """Draw the outcome of this chance turn."""
        chances = self.chances()
        if not chances:
            raise ValueError("there are no dice to roll: this is not a chance turn")
        return dice.choices(list(chances), list(chances.values()))[0]

    def play(self, *moves: str) -> "Position":
        """The position after these moves. Letter case and surrounding spaces do not matter."""
        position = self
        for name in moves:
            move = position.move_number(name)
            state = position.state.copy()
            self.game.apply(state, move)
            position = replace(position, state=state, history=(*position.history, self.game.move_name(move)))
        return position

    def move_number(self, name: str) -> int:
        """The number by which the rules know a legal move."""
        wanted = str(name).strip().casefold()
        if isinstance(name, str) and name in self._legal:
            return self._legal[name]
        for legal, move in self._legal.items():
            if legal.casefold() == wanted:
                return move
        if self.is_over:
            raise IllegalMoveError(f"cannot play {name!r}: the game is over")
        choice = ", ".join(list(self._legal)[:12]) + (", ..." if len(self._legal) > 12 else "")
        if any(self.game.move_name(move).casefold() == wanted for move in range(self.facts.moves)):
            raise IllegalMoveError(f"{name!r} is illegal in this position; legal now: {choice}")
        raise UnknownMoveError(
            f"{name!r} is not a move in this game of {self.spec.title}; legal now: {choice}"
        )

    def to_dict(self) -> dict[str, Any]:
        """The position as plain data."""
        return {"game": self.name, **self.game.describe(self.state)}

    @cached_property
    def _legal(self) -> dict[str, int]:
        if self.is_over:
            return {}
        moves = np.zeros(self.facts.moves, np.int64)
        count = self.game.legal_moves(self.state, moves)
        return {self.game.move_name(move): move for move in moves[:count].tolist()}

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Position)
            and (self.spec, self._options) == (other.spec, other._options)
            and np.array_equal(self.state, other.state)
        )

    def __hash__(self) -> int:
        return hash((self.name, self.state.tobytes()))

    def __repr__(self) -> str:
        count, last = len(self.history), " ".join(self.history[-_MOVES_SHOWN:])
        moves = f"{count:,} moves, ending {last}" if count > _MOVES_SHOWN else last or "no moves"
        return f"<{self.spec.title} after {moves}>"

    def __str__(self) -> str:
        return "\n".join(self.game.grid(self.state)) or repr(self)


def _whole_numbers(state: Ints) -> Ints:
    given = np.asarray(state)
    if given.dtype.kind not in "biu":
        for number in given.ravel().tolist():
            if not float(number).is_integer():
                raise ValueError(f"start() gave {number}, and {WHOLE_NUMBERS}")
    return np.array(given, np.int64)
