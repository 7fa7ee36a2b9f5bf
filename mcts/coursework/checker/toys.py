"""The little games that a search is checked on. One move or roll decides each, so every true value is known."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any, cast

from mcts.coursework.tree import Line
from mcts.game import CHANCE, Facts
from mcts.position import IllegalMoveError, Position

Rewards = tuple[float, ...]
X_WINS, DRAW, O_WINS = (1.0, 0.0), (0.5, 0.5), (0.0, 1.0)
NAMES = "XOY"
_KEPT_GAMES = 3_000


@dataclass(frozen=True)
class Toy:
    turns: str
    """Who moves at each ply, as letters of NAMES, or ? for a die. They repeat until the game ends."""
    length: int
    results: tuple[Rewards, ...] = (DRAW,)
    """One for each choice at the decisive ply, or one for every game."""
    decisive: int = 0
    width: int = 2
    odds: tuple[float, ...] = (0.5, 0.5)
    sudden: bool = False
    """The first move of the first ply ends the game."""

    @cached_property
    def movers(self) -> list[int]:
        turns = (self.turns[ply % len(self.turns)] for ply in range(self.length))
        return [CHANCE if turn == "?" else NAMES.index(turn) for turn in turns]

    @cached_property
    def moves(self) -> list[list[str]]:
        """At each ply. No two plies share a move's name, so a move that is tried at the wrong one shows."""
        widths = {self.decisive: len(self.results)} if len(self.results) > 1 else {}
        return [
            [str(face + 1) for face in range(len(self.odds))]
            if mover == CHANCE
            else [f"{letter}{ply + 1}" for letter in "abcdef"[: widths.get(ply, self.width)]]
            for ply, mover in enumerate(self.movers)
        ]

    def result(self, line: Line) -> Rewards | None:
        """The rewards of every game that begins so, once they are decided."""
        if len(self.results) == 1:
            return self.results[0]
        if len(line) <= self.decisive:
            return None
        return self.results[self.moves[self.decisive].index(line[self.decisive])]

    def shorter(self) -> list["Toy"]:
        """The same game in fewer moves, shortest first."""
        lengths = range(self.decisive + 1, min(self.decisive + 7, self.length))
        return [replace(self, length=length) for length in lengths]

    def __str__(self) -> str:
        order = ["a die" if mover == CHANCE else NAMES[mover] for mover in self.movers]
        if self.length == 1:
            course = f"{order[0]} makes one move, and the game is over."
        elif self.length <= 6:
            course = f"The turns go {', '.join(order)}, and the game is over."
        else:
            dice = [ply + 1 for ply, mover in enumerate(self.movers) if mover == CHANCE]
            late = f" Turn {dice[0]} is a die's." if dice and dice[0] > 6 else ""
            course = f"The turns go {', '.join(order[:6])}... for {self.length} turns.{late}"
        if self.sudden:
            course += f" The move {self.moves[0][0]} ends it at once."
        if len(self.results) == 1:
            return f"{course} Whatever is played, {_told(self.results[0])}."
        choices = self.moves[self.decisive]
        if self.movers[self.decisive] == CHANCE:
            choices = [f"a {face} (chance {odds:.0%})" for face, odds in zip(choices, self.odds, strict=True)]
        ends = (
            f"after {choice}, {_told(result)}" for choice, result in zip(choices, self.results, strict=True)
        )
        return f"{course} One turn decides: {'; '.join(ends)}."


def _told(rewards: Rewards) -> str:
    words: dict[Rewards, str] = {X_WINS: "X wins", O_WINS: "O wins", DRAW: "it is a draw"}
    shares = (f"{name} gets {reward:.3g}" for name, reward in zip(NAMES, rewards, strict=False))
    return words.get(rewards) or " and ".join(shares)


@dataclass(eq=False)
class Notes:
    """A toy, and what a search has asked of it."""

    toy: Toy
    games: list[Line] = field(default_factory=list)
    """The first of those that were played to the end."""
    playouts: int = 0
    at_the_end: bool = False
    """The last thing that it asked for was a move in a finished game."""
    rolled: bool = False
    """It has played an outcome of a die."""
    asked_odds: bool = False

    def position(self) -> Position:
        self.games, self.playouts, self.at_the_end, self.rolled, self.asked_odds = [], 0, False, False, False
        return cast(Position, ToyPosition(self, ()))


class ToyPosition:
    """The public face of a Position, many times faster, and taking notes."""

    __slots__ = ("__weakref__", "_notes", "is_over", "state", "to_move")
    name, reward_range, hides = "toy", (0.0, 1.0), False

    def __init__(self, notes: Notes, line: Line) -> None:
        toy = notes.toy
        self._notes, self.state = notes, line
        self.is_over = len(line) == toy.length or (toy.sudden and line == ("a1",))
        self.to_move = None if self.is_over else toy.movers[len(line)]

    @property
    def history(self) -> Line:
        """If O is to start, X has moved, as in Tic-Tac-Toe."""
        return ("a0", *self.state) if self._notes.toy.movers[0] else self.state

    @property
    def rewards(self) -> Rewards | None:
        self._notes.at_the_end = False
        return self._notes.toy.result(self.state) if self.is_over else None

    @property
    def facts(self) -> Facts:
        toy = self._notes.toy
        players = tuple(NAMES[: len(toy.results[0])])
        return Facts(players, max(map(len, toy.moves)) * toy.length, toy.length + 1, CHANCE in toy.movers)

    @property
    def options(self) -> dict[str, Any]:
        return {}

    def legal_moves(self) -> list[str]:
        self._notes.at_the_end = self.is_over
        return [] if self.is_over else self._notes.toy.moves[len(self.state)].copy()

    def chances(self) -> dict[str, float]:
        if self.to_move != CHANCE:
            return {}
        self._notes.asked_odds = True
        return dict(zip(self.legal_moves(), self._notes.toy.odds, strict=True))

    def roll(self, dice: Random) -> str:
        self._notes.at_the_end = self.is_over
        return Position.roll(cast(Position, self), dice)

    def play(self, *moves: str) -> "ToyPosition":
        position, notes = self, self._notes
        for move in moves:
            notes.at_the_end = position.is_over
            if position.is_over:
                raise IllegalMoveError(f"cannot play {move!r}: the game is over")
            legal = notes.toy.moves[len(position.state)]
            if move not in legal:
                move = legal[position._index(move)]
            if position.to_move == CHANCE:
                notes.rolled = True
            position = ToyPosition(notes, (*position.state, move))
            if position.is_over:
                notes.playouts += 1
                if notes.playouts <= _KEPT_GAMES:
                    notes.games.append(position.state)
        return position

    def evaluate(self) -> Rewards:
        return self.rewards or (0.5,) * len(self.facts.players)

    def sample(self, player: int, random: Random) -> "ToyPosition":
        return self

    def grid(self) -> list[str]:
        return []

    def move_number(self, name: str) -> int:
        return len(self.state) * max(map(len, self._notes.toy.moves)) + self._index(name)

    def to_dict(self) -> dict[str, Any]:
        return {"game": self.name, "state": list(self.state)}

    def _index(self, name: str) -> int:
        legal, wanted = self.legal_moves(), str(name).strip().casefold()
        if wanted not in legal:
            raise IllegalMoveError(f"{name!r} is illegal in this position; legal now: {', '.join(legal)}")
        return legal.index(wanted)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ToyPosition) and self._notes is other._notes and self.state == other.state

    def __hash__(self) -> int:
        return hash(self.state)

    def __deepcopy__(self, memo: object) -> "ToyPosition":
        return self

    def __repr__(self) -> str:
        return f"<Toy after {' '.join(self.history) or 'no moves'}>"
