"""Checks an experiment, and works out who plays whom with which seeds."""

import hashlib
import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mcts import games
from mcts.arena.experiment import Experiment, Player, Sweep
from mcts.engine import BUDGETS, Parameters, ignored
from mcts.external import split_command
from mcts.game import GameSpec
from mcts.players import SearchSettings, script_named
from mcts.plugins import Plugin, load
from mcts.position import Position
from mcts.schema import fields

MAX_GAMES = 1_000_000
MAX_STEPS = 200
SWEEPABLE = {field.name: field for field in fields(Parameters) if field.name != "seed"}


@dataclass(frozen=True)
class Entrant:
    """A player with every setting worked out."""

    player: Player
    label: str
    parameters: Parameters
    value: Any = None
    """Its value of the swept parameter."""


@dataclass(frozen=True)
class Fixture:
    """One game to be played. Its seeds depend on nothing but the experiment's seed and its number."""

    pairing: int
    number: int
    entrants: tuple[Entrant, ...]
    """In seat order."""
    opening_seed: int
    dice_seed: int
    seeds: tuple[int, ...]
    """Each seat's own stream, for its searches or random moves."""


@dataclass(frozen=True)
class Plan:
    """A checked experiment. It can be pickled, and holds all that a worker on another machine needs."""

    experiment: Experiment
    pairings: tuple[tuple[Entrant, ...], ...]
    """Each is a player and its opponent, or one player alone."""
    seats: tuple[str, ...]
    """The names of the seats that need a player."""
    plugins: Mapping[str, Plugin]
    """With their source, by the path that the experiment gives."""

    @classmethod
    def of(
        cls, experiment: Experiment, loaded: Mapping[str, Plugin] | None = None, *, stored: bool = False
    ) -> "Plan":
        """Raises a ValueError that names what is wrong. Plug-ins not yet `loaded` are read and tried.

        An experiment that is `stored` with its results opens even if it has an idle plug-in.
        """
        plugins = {path: (loaded or {}).get(path) or load(path) for path in experiment.plugin_paths}
        _check_plugins(experiment, plugins)
        start = _start(experiment, plugins)
        seats = tuple(start.facts.players[seat] for seat in open_seats(start))
        _check(experiment, start, len(seats))
        plan = cls(experiment, _pairings(experiment, start.spec, len(seats)), seats, plugins)
        if not stored:
            _check_called(plan)
        return plan

    @property
    def solo(self) -> bool:
        return len(self.seats) == 1

    @property
    def total(self) -> int:
        return len(self.pairings) * self.experiment.games

    @property
    def entrants(self) -> list[Entrant]:
        return list({entrant.label: entrant for pairing in self.pairings for entrant in pairing}.values())

    def plugin_of(self, player: Player) -> Plugin | None:
        """The one that it searches with. Its own takes the place of the experiment's."""
        return self.plugins.get(player.plugin or self.experiment.plugin or "") if player.searches else None

    @property
    def idle_plugins(self) -> dict[str, Plugin]:
        """By player, a plug-in that its search never calls, at any value of a sweep."""
        return {
            player.name: plugin
            for player in self.experiment.players
            if (plugin := self.plugin_of(player))
            and not any(plugin.called_by(each.parameters) for each in self.entrants if each.player == player)
        }

    @cached_property
    def cautions(self) -> list[str]:
        """A sentence for each plug-in or setting of a player that can have no effect."""
        lines = [f"{name} {plugin.never_called}." for name, plugin in self.idle_plugins.items()]
        start, sweep = self.start(), self.experiment.sweep
        for entrant in self.entrants:
            player, plugin = entrant.player, self.plugin_of(entrant.player)
            if player.searches:
                swept = {sweep.parameter: entrant.value} if sweep and entrant.value is not None else {}
                settings = _settings(player, start.spec, {}, swept)
                found = ignored(
                    plugin.adapt(start) if plugin else start, settings.variant, settings.overrides
                )
                lines += [f"{player.name}: {sentence}." for sentence in found]
        return list(dict.fromkeys(lines))

    def start(self) -> Position:
        return _start(self.experiment, self.plugins)

    def fixtures(self) -> Iterator[Fixture]:
        """Pair by pair across all the pairings, so that a run stopped early is still balanced."""
        seed, seats = self.experiment.seed, len(self.seats)
        for pair in range(self.experiment.games // seats):
            shared = _derive(seed, "opening", pair), _derive(seed, "dice", pair)
            for index, pairing in enumerate(self.pairings):
                for turn in range(seats):
                    number = pair * seats + turn
                    own = tuple(_derive(seed, "player", number, seat) for seat in range(seats))
                    yield Fixture(index, number, pairing[turn:] + pairing[:turn], *shared, own)


def _start(experiment: Experiment, plugins: Mapping[str, Plugin]) -> Position:
    spec = plugins[experiment.plugin].spec() if experiment.plugin else games.spec(experiment.game)
    return Position.start(spec, experiment.options)


def open_seats(position: Position) -> list[int]:
    return [seat for seat in range(len(position.facts.players)) if seat not in position.facts.automatic]


def _derive(*parts: object) -> int:
    """A seed of 31 bits, which suits external engines and spreadsheets alike."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4]) >> 1


def grid(sweep: Sweep) -> list[Any]:
    """The values that a sweep tries."""
    if sweep.parameter not in SWEEPABLE:
        raise ValueError(f"cannot sweep {sweep.parameter!r}; the parameters are: {', '.join(SWEEPABLE)}")
    if sweep.values:
        if sweep.start is not None or sweep.stop is not None:
            raise ValueError("a sweep takes either values or a start and a stop, not both")
        return list(sweep.values)
    if sweep.start is None or sweep.stop is None or not math.isfinite(sweep.start + sweep.stop):
        raise ValueError("a sweep needs values, or numbers to start and stop at")
    if not 2 <= sweep.steps <= MAX_STEPS:
        raise ValueError(f"a sweep's steps must be from 2 to {MAX_STEPS}, not {sweep.steps}")
    if sweep.scale == "log" and min(sweep.start, sweep.stop) <= 0:
        raise ValueError("a sweep on a log grid must start and stop above 0")
    points = (np.geomspace if sweep.scale == "log" else np.linspace)(sweep.start, sweep.stop, sweep.steps)
    whole = SWEEPABLE[sweep.parameter].kind == "int"
    return [round(point) if whole else float(f"{point:.4g}") for point in points.tolist()]


def _check_plugins(experiment: Experiment, plugins: Mapping[str, Plugin]) -> None:
    for path, plugin in plugins.items():
        if plugin.game != experiment.game:
            raise ValueError(f"{path} is a plug-in for {plugin.game}, not for {experiment.game}")
    for player in experiment.players:
        if player.plugin and plugins[player.plugin].new_game:
            raise ValueError(
                f"{player.plugin} is a whole game, so it is the experiment's plugin, not a player's"
            )
        if player.plugin and not player.searches:
            raise ValueError(f"player {player.name!r} does not search, so a plug-in would have no effect")


def _check_called(plan: Plan) -> None:
    """A player's plug-in must be called by that player, and the experiment's by at least one."""
    idle, players = plan.idle_plugins, plan.experiment.players
    for player in players:
        if player.plugin and player.name in idle:
            raise ValueError(f"player {player.name!r} {idle[player.name].never_called}")
    shared = plan.plugins.get(plan.experiment.plugin or "")
    users = [player for player in players if plan.plugin_of(player) == shared and player.name not in idle]
    if shared and not shared.new_game and not users:
        raise ValueError(f"the experiment {shared.never_called}")


def _check(experiment: Experiment, start: Position, seats: int) -> None:
    names = [player.name for player in experiment.players]
    if seats > 2:
        raise ValueError(f"an experiment needs a game with one or two seats, and this one has {seats}")
    if len(names) < seats:
        raise ValueError(f"{start.spec.title} needs at least {'one player' if seats == 1 else 'two players'}")
    for name in names:
        if not name.strip():
            raise ValueError("every player needs a name")
        if names.count(name) > 1:
            raise ValueError(f"two players are called {name!r}")
    if not 1 <= experiment.games <= MAX_GAMES:
        raise ValueError(f"games must be from 1 to {MAX_GAMES:,}, not {experiment.games}")
    if experiment.games % seats:
        raise ValueError(f"games come in pairs with seats exchanged, so {experiment.games} must be even")
    if unknown := experiment.budget.keys() - set(BUDGETS):
        raise ValueError(f"unknown budget {min(unknown)!r}; there are: {', '.join(BUDGETS)}")
    if (experiment.opening_moves or 0) < 0:
        raise ValueError(f"opening_moves must be 0 or more, not {experiment.opening_moves}")
    if start.is_over:
        raise ValueError("the game is over before it starts")
    for opening in experiment.openings:
        try:
            start.play(*opening.split())
        except ValueError as error:
            raise ValueError(f"opening {opening!r}: {error}") from None


def _pairings(experiment: Experiment, spec: GameSpec, seats: int) -> tuple[tuple[Entrant, ...], ...]:
    players, sweep = experiment.players, experiment.sweep
    swept = [] if sweep is None else [p for p in players if p.searches] if seats == 1 else [players[0]]
    if sweep and not swept:
        raise ValueError("a sweep needs a player that searches")

    def enter(player: Player) -> list[Entrant]:
        if sweep is None or player not in swept:
            return [Entrant(player, player.name, _parameters(player, spec, experiment.budget, {}))]
        entrants = {}
        for value in grid(sweep):
            parameters = _parameters(player, spec, experiment.budget, {sweep.parameter: value})
            value = getattr(parameters, sweep.parameter)
            entrants[value] = Entrant(player, f"{player.name}, {sweep.parameter}={value}", parameters, value)
        return list(entrants.values())

    first, others = enter(players[0]), [entrant for player in players[1:] for entrant in enter(player)]
    if seats == 1:
        return tuple((entrant,) for entrant in first + others)
    if sweep or experiment.gauntlet:
        return tuple((entrant, other) for other in others for entrant in first)
    return tuple(itertools.combinations(first + others, 2))


def _settings(
    player: Player, spec: GameSpec, budget: Mapping[str, Any], swept: Mapping[str, Any]
) -> SearchSettings:
    settings = SearchSettings(player.variant)
    if player.level is not None:
        settings = SearchSettings.level_named(spec, player.level)
    return settings.overlaid(player.parameters).overlaid(swept).or_budget(**budget)


def _parameters(
    player: Player, spec: GameSpec, budget: Mapping[str, Any], swept: Mapping[str, Any]
) -> Parameters:
    try:
        parameters = _settings(player, spec, budget, swept).parameters(spec, must_end=player.searches)
        _check_player(player, spec, parameters, {**player.parameters, **swept})
    except ValueError as error:
        raise ValueError(f"player {player.name!r}: {error}") from None
    return parameters


def _check_player(player: Player, spec: GameSpec, parameters: Parameters, given: Mapping[str, Any]) -> None:
    kinds = [player.variant != "uct" or None, player.level, player.script, player.command, player.function]
    if sum(kind is not None for kind in kinds) > 1:
        raise ValueError("give only one of variant, level, script and command")
    if player.searches:
        if "seed" in given:
            raise ValueError("its seeds come from the experiment's seed, so it takes none of its own")
    elif unused := given.keys() - ({"seconds"} if player.command else set()):
        raise ValueError(f"it is not one of our searches, so {min(unused)} would have no effect")
    if player.script is not None:
        script_named(spec, player.script)
    if player.command is not None:
        if not spec.external:
            raise ValueError(f"{spec.title} has no protocol for external engines")
        split_command(player.command)
        if parameters.seconds is None and "{seconds}" in " ".join((player.command, *player.setup)):
            raise ValueError("it uses {seconds}, so it needs a budget in seconds")
        if player.timeout is not None and not 0 < player.timeout < 10**6:
            raise ValueError(f"timeout must be above 0 and below 1,000,000 seconds, not {player.timeout}")
