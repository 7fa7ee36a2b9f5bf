"""An immutable position with moves by name: the friendly face of a game. It runs uncompiled."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any, cast

import msgspec

from mcts.game import CHANCE, OVER, Facts, Game, GameSpec, with_defaults
from mcts.history import History
from mcts.notebook.board import board
from mcts.rules import ArrayRules, ObjectRules, Rules
from mcts.schema import fields, validate

_MOVES_SHOWN = 4
_WORD = re.compile(r"[^ ,]+")


class IllegalMoveError(ValueError):
    """The game has such a move, but not in this position."""


class UnknownMoveError(ValueError):
    """The game has no move of that name."""


@dataclass(frozen=True, eq=False, repr=False)
class Position:
    """Made by `new_game`, `from_state` and `play`. Positions are equal if their game, options and state are."""

    spec: GameSpec
    game: Game
    facts: Facts
    state: Any
    """An array of integers, or the object of a plain class or of OpenSpiel."""
    _history: History
    _options: msgspec.Struct
    sampled: bool = False
    """Whether it comes from `sample`, and so gives away nothing."""

    @classmethod
    def start(cls, spec: GameSpec, options: Mapping[str, Any]) -> "Position":
        checked = validate(spec.options, options, f"{spec.name} option")
        made: Any = spec.create(checked)
        if isinstance(made, ObjectRules):
            return cls(spec, cast(Game, made), made.facts, made.start(), History(), checked)
        facts = (game := with_defaults(made)).facts()
        return cls(spec, game, facts, ArrayRules(game, facts).start(), History(), checked)

    @cached_property
    def rules(self) -> Rules:
        return ArrayRules(self.game, self.facts) if self.facts.numbered else cast(Rules, self.game)

    @property
    def name(self) -> str:
        """The game's name, as `new_game` takes it."""
        return self.spec.name

    @property
    def history(self) -> tuple[str, ...]:
        """The moves and chance outcomes since the start or set-up."""
        return self._history.moves()

    @property
    def ply(self) -> int:
        """The length of `history`, which in a long game is quicker to get."""
        return self._history.length

    @property
    def last_move(self) -> str:
        """The last entry of `history`. Raises an IndexError if there is none."""
        return self._history.last[-1]

    def follows(self, earlier: "Position") -> bool:
        """Whether its history is that of the other position and one more move."""
        return self.ply > 0 and self._history == earlier._history.then(self.last_move)

    def reached(self, state: Any, moves: Sequence[str]) -> "Position":
        """The position of a state to which these moves are known to lead from here."""
        return replace(self, state=state, _history=self._history.extended(moves))

    def as_sample(self, state: Any) -> "Position":
        """The position of a state that was drawn from what a player knows."""
        return replace(self, state=state, _history=History(), sampled=True)

    def restarted(self) -> "Position":
        """The start or set-up of its game."""
        return replace(self, state=self.rules.start(), _history=History())

    @property
    def options(self) -> dict[str, Any]:
        """All of the game's options, set-up included, as `new_game` takes them."""
        options: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self._options))
        return options

    @property
    def rule_options(self) -> dict[str, Any]:
        """The options without the set-up."""
        options = self.options
        return {field.name: options[field.name] for field in fields(self.spec.options)}

    @property
    def to_move(self) -> int | None:
        """A player's number, `CHANCE`, or None when the game is over."""
        player = self.rules.to_move(self.state)
        return None if player == OVER else player

    @property
    def is_over(self) -> bool:
        return self.to_move is None

    @property
    def rewards(self) -> tuple[float, ...] | None:
        """One number per player, within `reward_range`, or None until the game is over."""
        return tuple(self.rules.rewards(self.state)) if self.is_over else None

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
        return self.rewards or tuple(self.rules.evaluate(self.state))

    def sample(self, player: int, random: Random) -> "Position":
        """A position that this player cannot tell from this one. If anything is hidden, it has no history."""
        if not self.hides:
            return self
        return self.as_sample(self.rules.sample(self.state, player, random))

    def grid(self) -> list[str]:
        """The board as rows of one character per cell, with "." for an empty one. A game may have none."""
        return self.rules.grid(self.state)

    def legal_moves(self) -> list[str]:
        """The moves by name; at a chance turn, the outcomes."""
        return list(self._legal)

    def chances(self) -> dict[str, float]:
        """The probability of each outcome at a chance turn, and nothing at any other."""
        if self.to_move != CHANCE:
            return {}
        odds = self.rules.chances(self.state, list(self._legal.values()))
        return dict(zip(self._legal, odds, strict=True))

    def roll(self, dice: Random) -> str:
        """Draw the outcome of this chance turn."""
        chances = self.chances()
        if not chances:
            raise ValueError("there are no dice to roll: this is not a chance turn")
        return dice.choices(list(chances), list(chances.values()))[0]

    def play(self, *moves: object) -> "Position":
        """The position after these moves. Letter case and surrounding spaces do not matter."""
        position = self
        for move in moves:
            name = position._name_of(move)
            state = self.rules.play(position.state, position._legal[name])
            history = position._history.then(name)
            # Not by `replace`, which would take a fifth of a move's time.
            position = Position(self.spec, self.game, self.facts, state, history, self._options, self.sampled)
        return position

    def moves_in(self, text: str) -> Iterator[str]:
        """The moves of a line of play, with spaces or commas between them. A name may hold either itself."""
        position, text, at = self, " ".join(text.replace("\n", ",").split()), 0
        while word := _WORD.search(text, at):
            at = word.start()
            fits = (
                name
                for name in position._legal
                if text[at : at + len(name)].casefold() == name.casefold()
                and text[at + len(name) : at + len(name) + 1] in " ,"
            )
            at += max(map(len, fits), default=len(word[0][:100]))
            yield (move := text[word.start() : at])
            position = position.play(move)

    def move_number(self, name: str) -> Any:
        """What the rules know a legal move by: its number, or a plain class's own value."""
        return self._legal[self._name_of(name)]

    def stored_move(self, name: str) -> str:
        """The present name of a move in a file. Of moves that are written alike, the first once had no number."""
        return f"{name} (1)" if name not in self._legal and f"{name} (1)" in self._legal else name

    def _name_of(self, name: object) -> str:
        if isinstance(name, str) and name in self._legal:
            return name
        equal = [] if self.facts.numbered else [legal for legal, move in self._legal.items() if move == name]
        if equal:  # 1, 1.0 and True are equal, and may all be moves
            return next((legal for legal in equal if repr(self._legal[legal]) == repr(name)), equal[0])
        typed = str(name).strip()
        wanted = typed.casefold()
        alike = (
            [typed] if typed in self._legal else [each for each in self._legal if each.casefold() == wanted]
        )
        if len(alike) == 1:
            return alike[0]
        if alike:
            raise UnknownMoveError(f"{name!r} may be {' or '.join(alike)}: in this game, capitals matter")
        if self.is_over:
            raise IllegalMoveError(f"cannot play {name!r}: the game is over")
        choice = ", ".join(list(self._legal)[:12]) + (", ..." if len(self._legal) > 12 else "")
        if self.rules.knows(wanted):
            raise IllegalMoveError(f"{name!r} is illegal in this position; legal now: {choice}")
        raise UnknownMoveError(
            f"{name!r} is not a move in this game of {self.spec.title}; legal now: {choice}"
        )

    def to_dict(self) -> dict[str, Any]:
        """The position as plain data."""
        return {"game": self.name, **self.rules.describe(self.state)}

    @cached_property
    def _legal(self) -> dict[str, Any]:
        return {} if self.is_over else self.rules.moves(self.state)

    @property
    def _key(self) -> object:
        """Where states cannot be compared, the same moves make the same position. A sample has no moves."""
        key = self.rules.key(self.state)
        return key if key is not None else id(self.state) if self.sampled else self._history

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Position)
            and (self.spec, self._options) == (other.spec, other._options)
            and self._key == other._key
        )

    def __hash__(self) -> int:
        return hash((self.name, self._key))

    def __repr__(self) -> str:
        count, last = len(self.history), " ".join(self.history[-_MOVES_SHOWN:])
        moves = f"{count:,} moves, ending {last}" if count > _MOVES_SHOWN else last or "no moves"
        return f"<{self.spec.title} after {moves}>"

    def _repr_svg_(self) -> str:
        return board(self)

    def __str__(self) -> str:
        return "\n".join(self.grid()) or self.rules.text(self.state) or repr(self)
