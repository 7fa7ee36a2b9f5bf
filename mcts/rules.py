"""A game as Python sees it: states that never change. A `Position` asks these, whatever kind its game is."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from random import Random
from typing import Any, Protocol

import numpy as np

from mcts.game import OVER, Facts, Game, Headline, Ints
from mcts.native import new_stream

MOST_MOVES, MOST_PLAYERS = 32_767, 127  # what a node of the tree can count
LONGEST_GAME = 100_000  # a game of objects that goes on past this is taken never to end
WHOLE_NUMBERS = "a state holds only whole numbers: count in a smaller unit, such as thousandths"


class Rules(Protocol):
    """Rewards and estimates are in the game's own range."""

    facts: Facts

    def start(self) -> Any: ...

    def to_move(self, state: Any) -> int:
        """A player's number, CHANCE or OVER."""

    def moves(self, state: Any) -> dict[str, Any]:
        """The legal moves, by name."""

    def play(self, state: Any, move: Any) -> Any: ...

    def chances(self, state: Any, moves: Sequence[Any]) -> Sequence[float]: ...

    def rewards(self, state: Any) -> Sequence[float]: ...

    def evaluate(self, state: Any) -> Sequence[float]: ...

    def sample(self, state: Any, player: int, random: Random) -> Any:
        """A state that this player cannot tell from this one."""

    def key(self, state: Any) -> Hashable | None:
        """Equal for equal states. None if states cannot be compared."""

    def grid(self, state: Any) -> list[str]: ...

    def text(self, state: Any, player: int | None = None) -> str:
        """The whole state in words, or what a player sees of it. Empty if the game does not say."""

    def describe(self, state: Any) -> dict[str, Any]: ...

    def knows(self, name: str) -> bool:
        """Whether a move of this name could ever be legal, as far as can be told."""


class ObjectRules(Rules):
    """A game whose states are Python objects, with what the search needs besides. See `mcts.adapters`."""

    lacks: dict[str, str]
    """Of "weights", "evaluate" and "key", those that it does not have, each in words."""

    @abstractmethod
    def options(self, state: Any) -> Sequence[Any]:
        """The legal moves without their names, which is quicker. Empty at the end."""

    @abstractmethod
    def player(self, state: Any) -> int:
        """Who is to move in a game that is not over."""

    @abstractmethod
    def name(self, state: Any, move: Any) -> str: ...

    def lasts(self, move: Any) -> bool:
        """Whether this value serves in other states too. If not, each is asked for its move of that name."""
        return True

    def to_move(self, state: Any) -> int:
        return self.player(state) if self.options(state) else OVER

    def moves(self, state: Any) -> dict[str, Any]:
        """Moves that are written alike are told apart by a number."""
        named: dict[str, Any] = {}
        shadowed: set[str] = set()
        for move in self.options(state):
            name = first = self.name(state, move)
            copies = 1
            while name in named and named[name] != move:
                copies += 1
                name = f"{first} ({copies})"
            named[name] = move
            if copies > 1 and isinstance(move, str) and move == first:
                shadowed.add(first)
        if not shadowed:
            return named
        # `play` takes a name or a value, so the name of one move must not be the value of another.
        return {f"{name} (1)" if name in shadowed else name: move for name, move in named.items()}

    def knows(self, name: str) -> bool:
        return True

    def weights(self, state: Any, moves: Sequence[Any]) -> Sequence[float]:
        return [1.0] * len(moves)

    def evaluate(self, state: Any) -> Sequence[float]:
        return [self.facts.reward(0.5)] * len(self.facts.players)

    def spare(self, state: Any) -> Any:
        """A state for `apply` to use up."""
        return state

    @abstractmethod
    def apply(self, state: Any, move: Any) -> Any:
        """Like `play`, as quickly as can be. It may change a `spare` state."""

    def audit(self, state: Any) -> None:
        """Raise an error if the rules, played from here, break their contract."""

    @abstractmethod
    def endless(self) -> Exception:
        """The error for a game that outlasts `facts.length`."""


def object_facts(players: Sequence[str], low: float, high: float, *, chance: bool, hides: bool) -> Facts:
    """Rewards from 0 or -1 to 1 read as a share of wins, and any others as themselves."""
    wins = high == 1 and low in (0, -1)
    headline = (
        Headline("Score", "The mean result for this player: the best counts 100% and the worst 0%.")
        if wins
        else Headline("Reward", "The mean reward of this player.", high - low, "", low=low)
    )
    return Facts(
        tuple(players),
        MOST_MOVES,
        LONGEST_GAME,
        chance=chance,
        headline=headline,
        reward_range=(float(low), float(high)),
        hides=hides,
        numbered=False,
    )


class ArrayRules:
    """The rules of a game that follows the compiled protocol, run as plain Python."""

    def __init__(self, game: Game, facts: Facts) -> None:
        self.game, self.facts = game, facts
        self._names: dict[int, str] = {}

    def start(self) -> Ints:
        given = np.asarray(self.game.start())
        if given.dtype.kind not in "biu":
            for number in given.ravel().tolist():
                if not float(number).is_integer():
                    raise ValueError(f"start() gave {number}, and {WHOLE_NUMBERS}")
        return _frozen(np.array(given, np.int64))

    def to_move(self, state: Ints) -> int:
        return int(self.game.to_move(state))

    def moves(self, state: Ints) -> dict[str, int]:
        moves = np.zeros(self.facts.moves, np.int64)
        legal, names = moves[: self.game.legal_moves(state, moves)].tolist(), self._names
        names |= {move: self.game.move_name(move) for move in legal if move not in names}
        return {names[move]: move for move in legal}

    def play(self, state: Ints, move: int) -> Ints:
        self.game.apply(after := state.copy(), move)
        return _frozen(after)

    def chances(self, state: Ints, moves: Sequence[int]) -> Sequence[float]:
        self.game.chances(state, np.array(moves, np.int64), out := np.zeros(len(moves)))
        return [*out.tolist()]

    def rewards(self, state: Ints) -> Sequence[float]:
        self.game.rewards(state, out := np.zeros(self.facts.width))
        return [self.facts.reward(share) for share in out[: len(self.facts.players)].tolist()]

    def evaluate(self, state: Ints) -> Sequence[float]:
        self.game.evaluate(state, out := np.zeros(self.facts.width), np.zeros(self.facts.scratch, np.int64))
        return [self.facts.reward(share) for share in out[: len(self.facts.players)].tolist()]

    def sample(self, state: Ints, player: int, random: Random) -> Ints:
        self.game.determinize(world := state.copy(), player, new_stream(random.getrandbits(62)))
        return _frozen(world)

    def key(self, state: Ints) -> bytes:
        return state.tobytes()

    def grid(self, state: Ints) -> list[str]:
        return self.game.grid(state)

    def text(self, state: Ints, player: int | None = None) -> str:
        return ""

    def describe(self, state: Ints) -> dict[str, Any]:
        return self.game.describe(state)

    def knows(self, name: str) -> bool:
        return any(self.game.move_name(move).casefold() == name for move in range(self.facts.moves))


def _frozen(state: Ints) -> Ints:
    state.flags.writeable = False
    return state
