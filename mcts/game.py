"""The protocol that a compiled game implements, and the description of a game that the registry holds.

A game is a NamedTuple of its constants (numbers and arrays). Its state is a flat array of integers that the
methods change in place. Its moves are small integers that mean the same in every state.

The search compiles the methods in `COMPILED`. They may use numbers, arrays, loops and `@jitable` functions, and
must not allocate memory. No field of the game may have the name of one of them.
"""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, NamedTuple, Protocol, TypeAlias, cast

import msgspec
import numpy as np
from numpy.typing import NDArray

from mcts.native import Call, Stream, by_reference, compile_method, jitable, mix
from mcts.system.inputs import Input

CHANCE = -1
"""In place of a player: the next move is a chance outcome, such as a roll of dice."""
OVER = -2
"""In place of a player: the game has ended."""
NO_SHORTCUT = -1
"""An optional method returns this to let the search use its general method instead."""

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Headline:
    """How the window shows who is ahead, as one number: `low` plus `scale` times a mean reward."""

    label: str = "Win"
    help: str = "The share of simulated games that this player wins."
    scale: float = 100
    unit: str = "%"
    tallied: bool = False
    """Whether the headline differs from the reward, as when rewards include a bonus. `rewards` and `evaluate` then
    write player 0's headline at ``out[players]``. Any other player's headline is one minus that."""
    low: float = 0
    """The number that is shown for a mean reward of 0."""

    def number(self, value: float) -> float:
        return self.low + value * self.scale

    def format(self, value: float) -> str:
        if self.unit == "%":
            return f"{self.number(value):.0f}%"
        return f"{self.number(value):.{1 if self.scale > 10 else 2}f} {self.unit}".rstrip()

    def short(self, value: float) -> str:
        """Like `format`, but without a unit that is a separate word."""
        return self.format(value).split()[0]


@dataclass(frozen=True)
class Facts:
    """The properties of a game that never change once its options are chosen."""

    players: tuple[str, ...]
    """The players' names, in the order of their numbers."""
    moves: int
    """Every move and chance outcome is a number below this."""
    length: int
    """No game has more moves and chance outcomes than this."""
    chance: bool = False
    scratch: int = 0
    """How many integers of per-thread scratch memory the optional methods need. It starts as zeros."""
    best_reward: float = 1.0
    """The highest possible reward. Once a move is proven to reach it, the other moves need no search."""
    automatic: tuple[int, ...] = ()
    """The players who never have a choice of move, so that nobody needs to play them."""
    headline: Headline = Headline()
    swap: int | None = None
    """Under a swap (pie) rule, the move with which the second player, on their first turn, takes the other side."""
    reward_range: tuple[float, float] = (0.0, 1.0)
    """The game's own lowest and highest reward. Inside the search they are 0 and 1."""
    hides: bool = False
    """Whether the game has hidden information. The search then plays from states that `determinize` samples."""
    numbered: bool = True
    """Whether moves have fixed numbers. In a game of Python objects they do not, and `moves` is only a limit."""
    views: bool = False
    """Whether a game of Python objects hides information and also says what each player sees."""

    @property
    def needs_mixed_strategy(self) -> bool:
        """Whether the search finds a probability for each move, so that other players cannot predict its choice."""
        return self.views and len(self.players) > 1

    # The rest apply only to games of Python objects.
    bounded: bool = True
    """Whether rewards are taken to lie in `reward_range`. If not, that range only sets the search's internal unit."""
    assumed_range: bool = False
    """Whether the game states no range, so that a reward outside `reward_range` is no error."""
    sampled: bool = False
    """Whether a move draws its own random numbers. Each move is then followed by a chance turn, which draws a seed."""
    stepwise: bool = False
    """Whether each move earns a reward."""
    continuous: bool = False
    """Whether moves are sampled, because they cannot be listed."""
    discount: float = 1.0
    """The factor by which a reward counts less for each decision that comes before it."""
    horizon: int | None = None
    """How many decisions a search looks ahead."""
    ends: bool = True
    """False if the game seems to go on for ever."""
    is_long: bool = False
    """Whether a simulator's short probe of random games has reached no more than two ends."""
    survival: bool = False
    """Whether the aim is only to last: a game of one player, in which every step earns the same."""

    @property
    def planning(self) -> bool:
        """Whether the game needs the search's extensions for planning."""
        return self.sampled or self.stepwise or self.continuous or self.discount < 1 or bool(self.horizon)

    def reward(self, share: Any) -> Any:
        """Convert a reward from 0 to 1, or an array of them, to the game's own range."""
        low, high = self.reward_range
        return low + (high - low) * share

    @property
    def seats(self) -> list[int]:
        """The players that somebody must play: all but the automatic ones."""
        return [player for player in range(len(self.players)) if player not in self.automatic]

    def share(self, reward: float, count: int = 1) -> float:
        """Convert a reward in the game's own range, or the sum of `count` rewards, to the range from 0 to 1."""
        low, high = self.reward_range
        return (reward - low * count) / (high - low)

    @property
    def width(self) -> int:
        """How many numbers `rewards` writes."""
        return len(self.players) + self.headline.tallied


class Examination(NamedTuple):
    """What `examine` found out about a state."""

    moves: tuple[int, ...]
    """The legal moves that still need a search; at least one. With a proof, those that achieve its result."""
    rewards: tuple[float, ...] | None = None
    """The exact result with best play, if that is proven."""
    depth: int = 0
    """About how many moves away that result is."""


class Game(Protocol):
    """The methods of a game. Those in `REQUIRED` must be written. For any other, the body here is the default."""

    def facts(self) -> Facts: ...

    def start(self) -> Ints:
        """Return a new array that holds the first state."""

    def move_name(self, move: int) -> str: ...

    def to_move(self, state: Ints) -> int:
        """Return a player's number, CHANCE or OVER."""

    def legal_moves(self, state: Ints, moves: Ints) -> int:
        """Write the moves, or the outcomes of a chance turn, into `moves` and return how many there are."""

    def apply(self, state: Ints, move: int) -> None:
        """Play a legal move or a chance outcome, changing `state` in place."""

    def rewards(self, state: Ints, out: Floats) -> None:
        """Write each player's reward for a finished game, from 0 to 1."""

    def chances(self, state: Ints, moves: Ints, out: Floats) -> None:
        """Write the probability of each of a chance turn's outcomes. By default they are equally likely."""
        for i in range(len(moves)):
            out[i] = 1 / len(moves)

    def key(self, state: Ints) -> int:
        """Return a 64-bit hash that is equal for states from which the game continues in the same way."""
        return hash_of(state)

    def weights(self, state: Ints, moves: Ints, out: Floats, scratch: Ints) -> None:
        """The heuristic: write a positive weight for each move, higher for a more promising one."""
        for i in range(len(moves)):
            out[i] = 1.0

    def evaluate(self, state: Ints, out: Floats, scratch: Ints) -> None:
        """Write an estimate of each player's reward in an unfinished game."""
        for i in range(len(out)):
            out[i] = 0.5

    def random_move(self, state: Ints, stream: Stream) -> int:
        """Draw a uniformly random move, or an outcome by its probability, without listing them all."""
        return NO_SHORTCUT

    def playout(self, state: Ints, stream: Stream, scratch: Ints, trail: Ints) -> int:
        """Finish the game with uniformly random moves, faster than one at a time, and return their number.

        Unless `trail` is empty, record each move in it with `note_move`. Recording must not change the result.
        """
        return NO_SHORTCUT

    def expert_playout(self, state: Ints, stream: Stream, scratch: Ints, trail: Ints) -> int:
        """Like `playout`, with the best policy that the game has. By default, moves are drawn by `weights`."""
        return NO_SHORTCUT

    def determinize(self, state: Ints, player: int, stream: Stream) -> None:
        """If the game `hides` information, replace all that this player cannot see by a new random sample."""
        return None

    # The engine's adapters for Python objects define the next seven. An array game has no use for them.

    def draw_outcome(self, state: Ints, move: int, seed: int) -> None:
        """Play a move that draws random numbers, with this seed. In such a game, `apply` does nothing."""
        return None

    def rewards_of_step(self, state: Ints, out: Floats) -> None:
        """Write what the last move earned for each player, in the game's own unit."""
        return None

    def planning_key(self, state: Ints) -> int:
        """Return `ObjectRules.state_key`."""
        return 0

    def draw_new_move(self, state: Ints) -> int:
        """Draw a move if the state has too many to give each an edge. Otherwise return NO_SHORTCUT."""
        return NO_SHORTCUT

    def is_listed_move(self, state: Ints, move: int) -> int:
        """Return 1 if a move is among the state's legal moves, and otherwise 0."""
        return 0

    def limited_playout(self, state: Ints, decisions: int, reward_sums: Floats, trail: Ints) -> int:
        """Like `playout`, with at most this many decisions.

        `reward_sums` receives each player's discounted sum of the rewards by step, in the game's own unit. Its last
        element receives the discount that applies to whatever follows.
        """
        return 0

    def list_playout(self, moves: Ints) -> int:
        """Write the moves of the last playout. Return their number, or NO_SHORTCUT if it had a chance turn."""
        return NO_SHORTCUT

    def examine(self, state: Ints) -> Examination | None:
        """Analyse a state that the search has visited often. This is ordinary Python, and any thread may call it."""
        return None

    def describe(self, state: Ints) -> dict[str, Any]:
        """Return the state as plain data, for views and `Position.to_dict`."""
        return {"state": state.tolist()}

    def grid(self, state: Ints) -> list[str]:
        """Return the board as rows of one character per cell, with "." for an empty one."""
        return []


COMPILED = (
    Game.to_move,
    Game.legal_moves,
    Game.apply,
    Game.rewards,
    Game.chances,
    Game.key,
    Game.weights,
    Game.evaluate,
    Game.random_move,
    Game.playout,
    Game.expert_playout,
    Game.determinize,
    Game.draw_outcome,
    Game.rewards_of_step,
    Game.planning_key,
    Game.draw_new_move,
    Game.is_listed_move,
    Game.limited_playout,
    Game.list_playout,
)
REQUIRED = ("facts", "start", "move_name", "to_move", "legal_moves", "apply", "rewards")

for _method in COMPILED:
    compile_method(_method)


def with_defaults(rules: tuple[Any, ...]) -> Game:
    """Return the same game, after giving its class the optional methods that it lacks."""
    give_defaults(type(rules))
    return cast(Game, rules)


@functools.cache
def give_defaults(cls: type) -> None:
    """Give a game's class the optional methods that it lacks; a NamedTuple cannot inherit them."""
    for name, default in vars(Game).items():
        if not name.startswith("_") and not hasattr(cls, name):
            if name in REQUIRED:
                raise ValueError(f"{cls.__name__} has no {name} method")
            setattr(cls, name, default)
    by_reference(cls)


@jitable
def hash_of(words: Ints) -> int:
    """Return a 64-bit hash of an array of integers."""
    key = 1
    for word in words:
        key = mix(key ^ word) ^ 1
    return key


@jitable
def note_move(trail: Ints, index: int, move: int, player: int) -> None:
    """Record move number `index` of a playout in `trail`, unless that is empty."""
    if len(trail):
        trail[index, 0] = move
        trail[index, 1] = player


@jitable
def two_player_rewards(first: float, out: Floats) -> None:
    """Write the rewards of a zero-sum game, given the first player's."""
    out[0] = first
    out[1] = 1 - first


Script: TypeAlias = Callable[[Any, Random], str]
"""A player that does not search: given a `Position`, it returns the name of its move."""


class Proof(NamedTuple):
    """The exact result of a position."""

    rewards: tuple[float, ...]
    """Each player's reward with best play, from 0 to 1."""
    move: str | None = None
    """A move that achieves them, if one is known and the choice matters."""


Prover: TypeAlias = Callable[[Any, Callable[[], bool]], Proof | None]
"""Solves a `Position` if it can. Before each step, which takes about as long as 100 iterations of a search, it
calls its second argument, and gives up if that returns True."""


class Calibration(NamedTuple):
    """For a game that one of two players wins: a logistic curve from a search's mean to a chance of winning."""

    sharpness: float
    """The factor by which the log-odds of the mean are multiplied."""
    lean: float
    """What is added to the log-odds. It is negative if searches overestimate the player to move."""

    def chance(self, mean: float) -> float:
        """Return the probability of winning for a search's mean reward."""
        mean = min(max(mean, 0.01), 0.99)
        odds = math.exp(self.lean) * (mean / (1 - mean)) ** self.sharpness
        return min(max(float(odds / (1 + odds)), 0.01), 0.99)  # only a proof is certain


class NoOptions(msgspec.Struct, frozen=True):
    """The options of a game that has none."""


BUILT_IN_NETWORK = "built-in"
"""The value of the parameter `network` for the network that comes with the game."""


@dataclass(frozen=True)
class Variant:
    """A named set of search parameters."""

    settings: Mapping[str, Any]
    title: str = ""
    help: str = ""
    """A game that only changes the values of a general variant leaves this and the title empty."""


@dataclass(frozen=True)
class Level:
    """A difficulty level: a variant, and parameters that include a budget."""

    name: str
    help: str
    variant: str
    settings: Mapping[str, Any]


def ladder(easy: int, medium: int, hard: int, *, solver: bool = False) -> tuple[Level, ...]:
    """Return the usual four levels: two of UCT or the solver, and two of the strongest search.

    The numbers are the iterations per move of the first three.
    """
    variant, words = ("solver", "Solver") if solver else ("uct", "UCT")
    return (
        Level("Easy", f"{words}, {easy:,} iterations a move.", variant, {"iterations": easy}),
        Level("Medium", f"{words}, {medium:,} iterations a move.", variant, {"iterations": medium}),
        Level(
            "Hard", f"The strongest search, {hard:,} iterations a move.", "strongest", {"iterations": hard}
        ),
        Level("Strongest", "The strongest search, two seconds a move.", "strongest", {"seconds": 2.0}),
    )


@dataclass(frozen=True)
class GameSpec:
    """A game's entry in the registry."""

    name: str
    title: str
    rules: str
    """The rule book, in Markdown."""
    create: Callable[[Any], Any]
    """Makes the game's NamedTuple, or its `rules.ObjectRules`, from checked options, or raises a ValueError."""
    options: type[msgspec.Struct] = NoOptions
    embed: Callable[[Mapping[str, Any]], Mapping[str, Any]] = dict
    """Replaces an option that names a file by the file's contents. `new_game` does so; saved games never do."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Search parameters that suit this game better than the general defaults."""
    strongest: Mapping[str, Any] = field(default_factory=dict)
    """The parameters of its `strongest` variant."""
    levels: tuple[Level, ...] = ladder(50, 2_000, 20_000)
    scripted: Mapping[str, Script] = field(default_factory=dict)
    """Its own players that do not search, by name. Every game also has the random player."""
    compiled: bool = True
    """False for a game that must run as plain Python."""
    variants: Mapping[str, Variant] = field(default_factory=dict)
    """The game's own variants, by name. One with the name of a general variant changes that one's values."""
    playout_variant: str = ""
    """If `strongest` uses a network, the variant that replaces it when the network cannot be used."""
    network: str = ""
    """The resource that holds its built-in network, if it has one."""
    evaluator: Callable[[list[Any]], Any] | None = None
    """A plug-in's `mcts.engine.Evaluator` for this game. The variants puct and gumbel use it."""
    examining: Callable[[Any], Sequence[Call]] = lambda game: ()
    """Returns the kernels that the game's `examine` calls, so that they are compiled before a search starts."""
    base: str = ""
    """The built-in game that this one extends. It shares that game's view and its plug-in heuristics."""
    calibration: Callable[[Mapping[str, Any]], Calibration] | None = None
    """Given the options, returns the curve that a review applies to the strongest search with playouts."""
    inputs: tuple[Input, ...] = ()
    """The files outside the program that its rules or its heuristic read. Results are stored with their hashes."""
    seeded: bool = False
    """Whether its option `seed` chooses the first state. The window and experiments give each game another."""

    map_key: tuple[tuple[str, str], ...] = ()
    """If `grid` is a map, with "#" for a wall and "." for floor, each other symbol and its meaning. Reports draw it."""
    scoring: str = ""
    """A few sentences for reports on how a game is won and scored, if that is not obvious."""

    # Each of the rest is empty or "module:name". The module is imported only when it is needed.
    lab: str = ""
    """For `mcts check --lab`: a function of the spec that compares a plug-in's actions with those that they replace."""
    notation: str = ""
    """A `records.formats.Notation`: the game's own file formats."""
    external: str = ""
    """An `external.ExternalEngine`, through which other programs play the game."""
    reasons: str = ""
    """A function that says why a move is bad: see `mcts.reasons`."""
    prover: str = ""
    """A function that returns a `Prover`. A prover may keep its work from one position of a game to the next."""
    syllabus: str = ""
    """A `teaching.exercises.syllabus.Syllabus`: the game's own kinds of exercise."""
    picture: str = ""
    """A function that draws a position in a notebook. It returns SVG elements, their width and their height."""

    def without_network(self) -> "GameSpec":
        """Return this game with a `strongest` variant and levels that use playouts in place of its network."""
        if not self.network:
            return self
        strongest = self.variants[self.playout_variant].settings if self.playout_variant else {}
        levels = (replace(level, settings={**level.settings, "network": ""}) for level in self.levels)
        return replace(self, strongest=strongest, levels=tuple(levels))
