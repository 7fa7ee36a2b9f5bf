"""What an experiment is made of: plain data, as it stands in a TOML file. `plan.py` checks it."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from mcts import alphabeta


class _Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Player(_Settings, frozen=True):
    """A search, unless `script`, `command`, `search` or `function` makes it something else."""

    name: str
    variant: str = "uct"
    parameters: dict[str, Any] = {}
    """A budget among these replaces the experiment's. An external engine takes only `seconds`,
    alpha-beta only `depth`, and a search of one's own only `iterations`."""
    level: str | None = None
    """One of the game's difficulty levels, in place of `variant`."""
    plugin: str | None = None
    """A file with a heuristic or an evaluation that only this player searches with."""
    script: str | None = None
    """The name of one of the game's scripted players, "random" or "alphabeta"."""
    command: str | None = None
    """The command line of an external engine. It and `setup` may hold {seed} and {seconds}."""
    setup: tuple[str, ...] = ()
    """Commands that the engine is sent before each game."""
    timeout: float | None = None
    """The seconds after which a silent engine, or a search of one's own that adds no visit, forfeits."""
    function: Any = None
    """From Python only: a `Script`, which is given the position and a `Random` and names its move."""
    search: str | None = None
    """A file with a search of one's own."""

    @property
    def searches(self) -> bool:
        """Whether the engine chooses its moves."""
        return all(kind is None for kind in (self.script, self.command, self.search, self.function))

    @property
    def looks_ahead(self) -> bool:
        return self.script == alphabeta.NAME


class Sweep(_Settings, frozen=True):
    """One parameter or budget, tried at each of `values`, or on a grid from `start` to `stop`."""

    parameter: str
    values: tuple[Any, ...] = ()
    start: float | None = None
    stop: float | None = None
    steps: int = 5
    scale: Literal["linear", "log"] = "linear"


class Experiment(_Settings, frozen=True):
    """In a game with one seat every player plays alone. With more seats all play all, unless there is a
    sweep or a `gauntlet`: then the first player meets each of the others. An opponent fills every other seat."""

    game: str
    players: tuple[Player, ...]
    games: int = 100
    """For each row of the results."""
    options: dict[str, Any] = {}
    budget: dict[str, Any] = {}
    """For each decision: `iterations`, `total_playouts` or `seconds`."""
    sweep: Sweep | tuple[Sweep, ...] | None = None
    """Varies the first player; in a game with one seat, every player that searches. Two make a grid."""
    gauntlet: bool = False
    opening_moves: int | None = None
    """How many random moves start each pair of games: by default two, and none alone or with dice."""
    openings: tuple[str, ...] = ()
    """Openings to take in turn instead, each as moves with spaces between them."""
    seed: int = 1
    title: str = ""
    note: str = ""
    plugin: str | None = None
    """A file that defines the game, or a heuristic that every player searches with."""

    @property
    def sweeps(self) -> tuple[Sweep, ...]:
        return (self.sweep,) if isinstance(self.sweep, Sweep) else tuple(self.sweep or ())

    def with_sweeps(self, sweeps: Sequence[Sweep]) -> "Experiment":
        return msgspec.structs.replace(self, sweep=sweeps[0] if len(sweeps) == 1 else tuple(sweeps) or None)

    @property
    def plugin_paths(self) -> list[str]:
        """Every file of a user's code that it runs."""
        own = (path for player in self.players for path in (player.plugin, player.search))
        return sorted(filter(None, {self.plugin, *own}))
