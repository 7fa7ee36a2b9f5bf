"""What happened in one iteration, as plain immutable data."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from mcts.engine import MoveAnalysis
from mcts.position import Position

Line: TypeAlias = tuple[str, ...]
"""A node's address: the moves and rolls that lead to it from the root."""


class Counts(NamedTuple):
    wins: float
    """The sum of rewards from 0 to 1, so a draw is half a win."""
    visits: int

    def __str__(self) -> str:
        return f"{round(self.wins, 2):.12g}/{self.visits}"


@dataclass(frozen=True)
class Choice:
    """One step of a descent."""

    at: Line
    player: int
    total: int
    """N in the bonus."""
    candidates: tuple[MoveAnalysis, ...]
    """In move order, as they stood when the choice was made. Values are from 0 to 1."""
    counts: tuple[Counts, ...]
    move: str
    reason: Literal["score", "untried", "fewest", "only", "dice", "random", "wins"]

    @property
    def chosen(self) -> MoveAnalysis:
        return next(candidate for candidate in self.candidates if candidate.move == self.move)


@dataclass(frozen=True)
class Expansion:
    leaf: Line
    """Where the simulation starts."""
    added: tuple[Line, ...] = ()
    choice: Choice | None = None
    """How one of a node's new moves was picked."""
    wins: tuple[str, ...] = ()
    """New children that win at once, and so are proven."""
    obstacle: Literal["", "unvisited", "over", "proven", "young", "deep", "full", "recurs", "other"] = ""
    """Why nothing was added."""


@dataclass(frozen=True)
class Simulation:
    start: Line
    player: int
    """The one who moved into `start`; after a roll, player 0."""
    moves: tuple[str, ...]
    """Of several playouts, the last."""
    rewards: tuple[float, ...]
    """Per player; of several playouts from `start`, the mean."""
    ending: Literal["played", "estimated", "proven"]
    siblings: tuple[tuple[str, float], ...] = ()
    """If every new child was simulated: its move, and the reward for `player`."""
    judged: bool = False
    """The search has a network, so this phase is an evaluation."""
    priors: tuple[tuple[str, float], ...] = ()
    """If the network was asked: the moves from `start` with their priors, highest first."""


class Update(NamedTuple):
    line: Line
    player: int | None
    """Whose wins the node counts. The root counts only visits."""
    before: Counts
    after: Counts
    proved: bool


@dataclass(frozen=True)
class Backpropagation:
    updates: tuple[Update, ...]
    """From the leaf up to the root."""
    credited: tuple[tuple[str, float, float], ...] = ()
    """The root's moves whose RAVE value took in this result, with that value before and after."""


@dataclass(frozen=True)
class Iteration:
    """A phase that has not run yet is None."""

    number: int
    selection: tuple[Choice, ...]
    expansion: Expansion | None = None
    simulation: Simulation | None = None
    backpropagation: Backpropagation | None = None
    world: Position | None = None
    """With hidden information, the sampled position that it is played from."""

    @property
    def phase(self) -> int:
        """The last phase that has run, from 0 to 3."""
        return sum(part is not None for part in (self.expansion, self.simulation, self.backpropagation))

    @property
    def selected(self) -> Line:
        return tuple(choice.move for choice in self.selection)

    @property
    def path(self) -> Line:
        """The descent so far."""
        return self.expansion.leaf if self.expansion else self.selected

    @property
    def telling_choice(self) -> int:
        """The depth of the choice most worth a look: the last in which scores were compared."""
        scored = [depth for depth, choice in enumerate(self.selection) if choice.reason in ("score", "dice")]
        return scored[-1] if scored else len(self.selection) - 1
