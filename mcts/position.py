"""`Position`: an immutable state of a game, whose moves are named by strings.

This is the interface through which ordinary Python code reads and plays any game.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any, NamedTuple, cast

import msgspec

from mcts.array_rules import ArrayRules
from mcts.game import CHANCE, OVER, Facts, Game, GameSpec, with_defaults
from mcts.history import History
from mcts.render.board import board
from mcts.rules import EXAMPLES, SEEDS, ObjectRules, Rules, outcome_name
from mcts.schema import fields, validate

_MOVES_IN_REPR = 4
_MOVES_IN_ERROR = 12
_WORD = re.compile(r"[^ ,]+")
_TUPLE = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_OUTCOME = re.compile(r"#([0-9]{1,18})")


class IllegalMoveError(ValueError):
    """The move exists in this game, but is not legal in this position."""


class UnknownMoveError(ValueError):
    """The game has no move of that name."""


class _PendingMove(NamedTuple):
    name: str
    value: Any


@dataclass(frozen=True, eq=False, repr=False)
class Position:
    """An immutable state of a game, together with the moves that led to it.

    Get one from `mcts.new_game` or `mcts.from_state`, and the following ones from `play`. Two positions are
    equal if they have the same game, the same options and the same state.
    """

    spec: GameSpec
    """The game's entry in the registry."""
    game: Game
    """The game's rules, made with this position's options."""
    facts: Facts
    """What is fixed about the game, such as its players and its range of rewards."""
    state: Any
    """An array of integers, an instance of the user's class, or an OpenSpiel state."""
    _history: History
    _options: msgspec.Struct
    sampled: bool = False
    """Whether `sample` made this position or an earlier one. If so, showing it reveals no hidden information."""
    _earned: tuple[float, ...] = ()
    _pending: _PendingMove | None = None

    @classmethod
    def start(cls, spec: GameSpec, options: Mapping[str, Any]) -> "Position":
        """Return the first position of a game.

        Args:
            spec: The game.
            options: Its options by name, which may describe a set-up position. Missing options get their
                defaults.

        Raises:
            ValueError: If an option is unknown or has an invalid value.
        """
        checked = validate(spec.options, options, f"{spec.name} option")
        created: Any = spec.create(checked)
        if isinstance(created, ObjectRules):
            return cls(spec, cast(Game, created), created.facts, created.start(), History(), checked)
        game = with_defaults(created)
        facts = game.facts()
        return cls(spec, game, facts, ArrayRules(spec, game, facts).start(), History(), checked)

    @cached_property
    def rules(self) -> Rules:
        """The game's rules, through the interface that is the same for array games and games of objects."""
        return ArrayRules(self.spec, self.game, self.facts) if self.facts.numbered else cast(Rules, self.game)

    @property
    def name(self) -> str:
        """The game's name, as `new_game` takes it."""
        return self.spec.name

    @property
    def history(self) -> tuple[str, ...]:
        """The names of the moves and chance outcomes that were played since the start or the set-up."""
        return self._history.moves()

    @property
    def ply(self) -> int:
        """The length of `history`. In a long game, this is faster than `len(history)`."""
        return self._history.length

    @property
    def last_move(self) -> str:
        """The last entry of `history`. Raises an IndexError if there is none."""
        return self._history.last[-1]

    def follows(self, earlier: "Position") -> bool:
        """Return whether this position's history is the history of `earlier` plus one move."""
        return self.ply > 0 and self._history == earlier._history.then(self.last_move)

    def reached(self, state: Any, moves: Sequence[str]) -> "Position":
        """Return the position of a later state, without playing the moves again.

        Args:
            state: The later state.
            moves: The names of the moves that lead from this position to `state`. They are not checked.
        """
        return self._changed(state=state, _history=self._history.extended(moves), _pending=None)

    def as_sample(self, state: Any) -> "Position":
        """Return the position of a state that was sampled from what one player knows. It has no history."""
        return self._changed(state=state, _history=History(), sampled=True, _pending=None)

    def restarted(self) -> "Position":
        """Return the position in which this game began: the usual start, or the set-up."""
        return self._changed(state=self.rules.start(), _history=History(), _earned=(), _pending=None)

    def _changed(self, **changes: Any) -> "Position":
        """Return a copy with other values in these fields. It shares `rules`, which keep names and compiled code."""
        position = replace(self, **changes)
        vars(position)["rules"] = self.rules
        return position

    @property
    def options(self) -> dict[str, Any]:
        """All of the game's options, including those of the set-up, as `new_game` takes them."""
        options: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self._options))
        return options

    @property
    def rule_options(self) -> dict[str, Any]:
        """The options that change the rules, such as the board's size, without those of the set-up."""
        options = self.options
        return {field.name: options[field.name] for field in fields(self.spec.options)}

    @cached_property
    def to_move(self) -> int | None:
        """The number of the player to move (from 0), `CHANCE` at a chance turn, or None if the game is over."""
        if self._pending:
            return CHANCE
        if not self.facts.numbered and self._object_rules.steps_left(self.state) == 0:
            return None
        player = self.rules.to_move(self.state)
        return None if player == OVER else player

    @property
    def pending(self) -> str | None:
        """At the chance turn that follows a simulator's move, that move's name. `state` is still the one before it."""
        return self._pending.name if self._pending else None

    @property
    def earned(self) -> tuple[float, ...]:
        """The sum of each player's rewards by step in the moves of `history`, without a discount."""
        return self._earned or (0.0,) * len(self.facts.players)

    @cached_property
    def is_over(self) -> bool:
        return self.to_move is None

    @property
    def rewards(self) -> tuple[float, ...] | None:
        """Each player's reward, including what they have `earned` by step, or None if the game is not over."""
        if not self.is_over:
            return None
        rewards = self.rules.rewards(self.state)
        return _sums(self._earned, rewards) if self._earned else tuple(rewards)

    @property
    def reward_range(self) -> tuple[float, float]:
        """The lowest and the highest possible reward."""
        return self.facts.reward_range

    @property
    def hides(self) -> bool:
        """Whether the game has hidden information."""
        return self.facts.hides

    def evaluate(self) -> tuple[float, ...]:
        """Return the game's heuristic estimate of each player's reward, or the rewards if the game is over."""
        return self.rewards or tuple(self.rules.evaluate(self.state))

    def sample(self, player: int, random: Random) -> "Position":
        """Return a random position that `player` cannot distinguish from this one (a determinization).

        Args:
            player: The player whose knowledge is kept. Everything that is hidden from them is drawn again.
            random: The source of random numbers.

        Returns:
            A position without a history. If the game has no hidden information, this position itself.
        """
        if not self.hides:
            return self
        return self.as_sample(self.rules.sample(self.state, player, random))

    def grid(self) -> list[str]:
        """Return the board as rows of one character per cell, with "." for an empty cell.

        The list is empty if the game has no such board.
        """
        return self.rules.grid(self.state)

    def legal_moves(self) -> list[str]:
        """Return the names of the legal moves, or of the possible outcomes at a chance turn.

        Continuous moves and a simulator's outcomes cannot be listed, so the result is then a few examples.
        """
        return self._names.copy()

    def random_move(self, random: Random) -> str:
        """Return the name of a random move, or at a chance turn that of an outcome drawn by its probability."""
        if self.to_move == CHANCE:
            return self.roll(random)
        if self.is_over:
            raise ValueError("there is no move to draw: the game is over")
        if self.facts.continuous:
            return self._object_rules.name(self.state, self._object_rules.sample_move(self.state, random))
        return random.choice(self.legal_moves())

    def chances(self) -> dict[str, float]:
        """Return the probability of each outcome, by name. The result is empty unless this is a chance turn."""
        if self.to_move != CHANCE:
            return {}
        if self._pending:
            return dict.fromkeys(self._legal, 1 / len(self._legal))
        probabilities = self.rules.chances(self.state, list(self._legal.values()))
        return dict(zip(self._legal, probabilities, strict=True))

    def roll(self, dice: Random) -> str:
        """Draw an outcome of this chance turn by its probability, and return its name without playing it.

        Args:
            dice: The source of random numbers.

        Raises:
            ValueError: If this is not a chance turn.
        """
        if self._pending:
            return outcome_name(dice.randrange(SEEDS))
        chances = self.chances()
        if not chances:
            raise ValueError("there are no dice to roll: this is not a chance turn")
        return dice.choices(list(chances), list(chances.values()))[0]

    def play(self, *moves: object) -> "Position":
        """Return the position after the given moves. This position does not change.

        Args:
            *moves: The moves or chance outcomes, in order. Each is a name, in which letter case and
                surrounding spaces are ignored. In a game of objects it may also be the game's own value for
                the move.

        Raises:
            IllegalMoveError: If a move is not legal when its turn comes.
            UnknownMoveError: If the game has no move of that name, or the name is ambiguous.
        """
        position = self
        for move in moves:
            played = self.rules.play_by_name(position.state, move)
            if played is None:
                position = position._after(move)
                continue
            # A user's search spends most of its time here. The constructor of a frozen dataclass would take as
            # long as the rest of the move, so the attributes are set directly, including the cached ones.
            attributes = vars(self).copy()
            attributes.pop("_legal", None)
            attributes["state"], player, attributes["_names"] = played
            attributes["is_over"] = player == OVER
            attributes["to_move"] = None if player == OVER else player
            attributes["_history"] = position._history.then(move)  # type: ignore[arg-type]
            position = object.__new__(Position)
            object.__setattr__(position, "__dict__", attributes)
        return position

    def _after(self, move: object) -> "Position":
        """Return the position after one move or outcome, or raise an error as `play` does."""
        if self.facts.planning:
            return self._after_step(*self._identify(move))
        name = self._name_of(move)
        state = self.rules.play(self.state, self._legal[name])
        history = self._history.then(name)
        position = Position(self.spec, self.game, self.facts, state, history, self._options, self.sampled)
        vars(position)["rules"] = self.rules
        return position

    def _after_step(self, name: str, value: Any) -> "Position":
        """Return the position after one move or outcome of a planning problem."""
        rules = self._object_rules
        history = self._history.then(name)
        if self._pending:
            state = rules.seeded_step(rules.working_copy(self.state), self._pending.value, Random(value))
        elif self.facts.sampled:
            return self._changed(_history=history, _pending=_PendingMove(name, value))
        else:
            state = rules.play(self.state, value)
        earned = _sums(self.earned, rules.step_rewards(state))
        return self._changed(state=state, _history=history, _earned=earned, _pending=None)

    def _identify(self, move: object) -> tuple[str, Any]:
        """Return the name and the value of the legal move that `move` stands for, or raise an error as `play` does."""
        if self._pending:
            if match := _OUTCOME.fullmatch(str(move).strip()):
                return outcome_name(int(match[1])), int(match[1])
            raise IllegalMoveError(
                f"cannot play {move!r}: the outcome of {self._pending.name} must be drawn first, "
                "as in position.play(position.roll(random)), or be given as a seed such as #1"
            )
        if self.facts.continuous and self.to_move not in (None, CHANCE):
            rules = self._object_rules
            text = move.strip() if isinstance(move, str) else rules.name(self.state, move)
            try:
                value = rules.parse_move(self.state, text)
            except ValueError as error:
                raise UnknownMoveError(f"{move!r} is not a move in {self.spec.title}: {error}") from None
            return rules.name(self.state, value), value
        name = self._name_of(move)
        return name, self._legal[name]

    @property
    def _object_rules(self) -> ObjectRules:
        return cast(ObjectRules, self.game)

    def moves_in(self, text: str) -> Iterator[str]:
        """Split a text into the moves of a line of play that starts in this position.

        Moves are separated by spaces, commas or line breaks. A name may itself contain spaces or commas, so
        the longest legal name that matches is taken.

        Yields:
            Each move as it is written. A word that is no legal move is yielded too, before `play` raises its
                error.
        """
        text = " ".join(text.replace("\n", ",").split())
        position = self
        end = 0
        while word := _WORD.search(text, end):
            start = word.start()
            lengths = [len(name) for name in position._legal if _is_written_at(name, text, start)]
            if self.facts.continuous and (bracketed := _TUPLE.match(text, start)):
                lengths.append(len(bracketed[0]))
            end = start + max(lengths, default=len(word[0][:100]))
            move = text[start:end]
            yield move
            position = position.play(move)

    def move_number(self, name: str) -> Any:
        """Return the value by which the rules identify a legal move: its number, or the user's own object.

        Raises:
            IllegalMoveError, UnknownMoveError: As for `play`.
        """
        return self._identify(name)[1]

    def move_numbers(self) -> list[Any]:
        """Return the `move_number` of each of `legal_moves()`, in the same order."""
        return list(self._legal.values())

    def stored_move(self, name: str) -> str:
        """Return the current name of a move that was read from a file.

        When several moves have the same text, the first may be named "text (1)". Older files name it "text".
        """
        numbered = f"{name} (1)"
        return numbered if name not in self._legal and numbered in self._legal else name

    def _name_of(self, move: object) -> str:
        """Return the exact name of the legal move that `move` stands for, or raise an error as `play` does."""
        if isinstance(move, str) and move in self._legal:
            return move
        if not self.facts.numbered:
            equal = [name for name, value in self._legal.items() if value == move]
            if equal:
                # 1, 1.0 and True are equal but may be three different moves, so prefer the same repr.
                return next((name for name in equal if repr(self._legal[name]) == repr(move)), equal[0])

        typed = str(move).strip()
        if typed in self._legal:
            return typed
        folded = typed.casefold()
        matches = [name for name in self._legal if name.casefold() == folded]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise UnknownMoveError(
                f"{move!r} may be {' or '.join(matches)}: in this game, letter case matters"
            )
        if self.is_over:
            raise IllegalMoveError(f"cannot play {move!r}: the game is over")
        legal = ", ".join(list(self._legal)[:_MOVES_IN_ERROR])
        if len(self._legal) > _MOVES_IN_ERROR:
            legal += ", ..."
        if self.rules.is_move_name(folded):
            raise IllegalMoveError(f"{move!r} is illegal in this position; legal now: {legal}")
        raise UnknownMoveError(
            f"{move!r} is not a move in this game of {self.spec.title}; legal now: {legal}"
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the game's name and a description of the state, in types that JSON can hold."""
        return {"game": self.name, **self.rules.describe(self.state)}

    @cached_property
    def _legal(self) -> dict[str, Any]:
        if self._pending:
            seeds = Random(self.ply).sample(range(SEEDS), EXAMPLES)
            return {outcome_name(seed): seed for seed in seeds}
        return {} if self.is_over else self.rules.moves(self.state)

    @cached_property
    def _names(self) -> list[str]:
        return list(self._legal)

    @property
    def _key(self) -> object:
        """The value by which positions of one game are compared and hashed."""
        rules = self.rules
        key = rules.equality_key(self.state) if isinstance(rules, ObjectRules) else rules.key(self.state)
        if key is not None:
            return (key, self.pending) if self._pending else key
        # The states cannot be compared, so compare the moves that led to them. A sample has no such history.
        return id(self.state) if self.sampled else self._history

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Position)
            and (self.spec, self._options) == (other.spec, other._options)
            and self._key == other._key
        )

    def __hash__(self) -> int:
        return hash((self.name, self._key))

    def __repr__(self) -> str:
        moves = " ".join(self.history[-_MOVES_IN_REPR:]) or "no moves"
        if self.ply > _MOVES_IN_REPR:
            moves = f"{self.ply:,} moves, ending {moves}"
        return f"<{self.spec.title} after {moves}>"

    def _repr_svg_(self) -> str:
        """Return the picture that Jupyter shows."""
        return board(self)

    def __str__(self) -> str:
        return "\n".join(self.grid()) or self.rules.text(self.state) or repr(self)


def _sums(first: Sequence[float], second: Sequence[float]) -> tuple[float, ...]:
    return tuple(one + other for one, other in zip(first, second, strict=True))


def _is_written_at(name: str, text: str, start: int) -> bool:
    """Return whether `text` has `name` at `start`, in any letter case, followed by a separator or the end."""
    end = start + len(name)
    return text[start:end].casefold() == name.casefold() and text[end : end + 1] in ("", " ", ",")
