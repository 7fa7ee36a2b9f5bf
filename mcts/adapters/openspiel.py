"""OpenSpiel's games, as "openspiel:NAME". Those that cannot be searched honestly are refused with the reason."""

import contextlib
import difflib
import functools
import importlib.util
import os
import re
import sys
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from mcts.adapters import openspiel_trial
from mcts.game import CHANCE, GameSpec, ladder
from mcts.rules import MOST_MOVES, MOST_PLAYERS, ObjectRules, object_facts
from mcts.system import extras
from mcts.system.inputs import Input
from mcts.system.processes import PIPE, Child, python_environment

PREFIX = "openspiel:"
_REFUSED = "cannot be searched: "
_NEEDS_OPENSPIEL = "OpenSpiel's games need OpenSpiel"
_TRIAL_GAMES, _TRIAL_MOVES = 3, 60
_TRIAL_SECONDS = 20
_FILE_PARAMETER = re.compile(r"(?i)(?:file|path|root|dir)\w*\s*=([^,()]*)")

_loaded: set[str] = set()
"""The names of the games that have been asked for in this process."""


def catalogue() -> dict[str, tuple[str, str]]:
    """Each registered game's title, and the reason why it is refused, if it is."""
    found = {}
    for kind in sorted(_pyspiel().registered_games(), key=lambda kind: kind.short_name):
        name, obstacle = PREFIX + kind.short_name, ""
        try:
            spec(name)
        except ValueError as error:
            obstacle = str(error).removeprefix(f"{name} {_REFUSED}")
        found[name] = kind.long_name, obstacle
    return found


def files_named(name: str) -> list[str]:
    """The files that OpenSpiel would read to make the game of this name."""
    values = _FILE_PARAMETER.findall(name) if name.startswith(PREFIX) else []
    return [value.strip() for value in values if value.strip()]


def require_harmless(name: str) -> None:
    """For a name that comes out of a file. Making its game must install nothing, and open no other file."""
    require_installed()
    if (files := files_named(name)) and name not in _loaded:
        raise ValueError(
            f"its game would read the file {files[0]}. If you trust it, first open {name} yourself, "
            "under Tools > OpenSpiel games or with mcts.new_game"
        )


def require_installed() -> None:
    if not importlib.util.find_spec("pyspiel"):
        raise ValueError(extras.advice("openspiel", _NEEDS_OPENSPIEL))


@functools.cache
def spec(name: str) -> GameSpec:
    """`name` may end in OpenSpiel's own parameters, as in "openspiel:hex(board_size=5)"."""
    pyspiel, text = _pyspiel(), re.sub(r"\s*([,=()])\s*", r"\1", name.removeprefix(PREFIX).strip())
    short = text.partition("(")[0]
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if short not in kinds:
        alike = difflib.get_close_matches(short.lower(), kinds)
        raise ValueError(f"OpenSpiel has no game {short!r}{'; it has: ' * bool(alike)}{', '.join(alike)}")
    try:
        if text == short and (obstacle := _obstacle(kinds[short], text)):
            raise ValueError(obstacle)
        fault = _try_in_another_process(text) if text != short else ""
        with _quiet() if sys.__stderr__ else contextlib.nullcontext():
            rules = SpielRules(pyspiel.load_game(text))
        if fault:
            raise ValueError(f"OpenSpiel fails with these parameters ({fault})")
    except (RuntimeError, ValueError, IndexError) as error:  # its own SpielError is a RuntimeError
        raise ValueError(f"{name} {_REFUSED}{' '.join(str(error).split())[:300]}") from None
    title = rules.game.get_type().long_name
    _loaded.add(name)
    return GameSpec(
        name,
        title + text.removeprefix(short).replace("(", " (", 1),
        f"{title}, as [OpenSpiel](https://github.com/google-deepmind/open_spiel) implements it.",
        lambda _: rules,
        strongest={} if rules.facts.hides else {"solver": True, "reuse": True},
        levels=ladder(30, 500, 5_000),
        compiled=False,
        inputs=tuple(Input("file", path) for path in files_named(name)),
    )


def _try_in_another_process(text: str) -> str:
    """Many of OpenSpiel's games do not check their parameters. Returns an error that was no crash, if any."""
    # As a script, it starts without loading the rest of MCTS Lab.
    command = [sys.executable, "-P", openspiel_trial.__file__, text]
    with Child(command, environment=python_environment(), stdout=PIPE) as trial:
        status = trial.wait(_TRIAL_SECONDS)
        if status is None:
            raise ValueError(f"OpenSpiel takes over {_TRIAL_SECONDS} s to start it")
        if status:
            raise ValueError("OpenSpiel crashes with these parameters, or runs out of memory")
        return trial.stdout.read().decode(errors="replace").strip()


def _pyspiel() -> Any:
    extras.require("openspiel", "pyspiel", _NEEDS_OPENSPIEL)
    import pyspiel

    return pyspiel


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """OpenSpiel prints each error as it raises it, past Python's own stream."""
    with open(os.devnull, "w") as nowhere, open(os.dup(2), "w") as kept:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept.fileno(), 2)


def _obstacle(kind: Any, text: str) -> str:
    if not kind.default_loadable and "(" not in text:
        return f"it needs parameters, given as {PREFIX}{text}(name=value): {', '.join(kind.parameter_specification)}"
    if kind.dynamics.name == "SIMULTANEOUS":
        return "its players move at the same time"
    if kind.dynamics.name == "MEAN_FIELD":
        return "it is a mean-field game, played against a whole population"
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
        return "it rolls its dice inside its moves, so the same moves do not give the same game"
    if kind.short_name == "bridge" and "use_double_dummy_result=false" not in text.lower():
        return "it takes seconds to solve each deal with open cards; bridge(use_double_dummy_result=false) does not"
    if "morpion_solitaire" in text:
        return "OpenSpiel can crash when it copies this game's states"
    return ""


class SpielRules(ObjectRules):
    def __init__(self, game: Any) -> None:
        self.game, kind = game, game.get_type()
        if obstacle := _obstacle(kind, str(game)):
            raise ValueError(obstacle)
        if game.num_players() > MOST_PLAYERS or not game.min_utility() < game.max_utility() < float("inf"):
            raise ValueError(f"it needs at most {MOST_PLAYERS} players, and a range of rewards")
        self.facts = object_facts(
            [f"Player {seat + 1}" for seat in range(game.num_players())],
            game.min_utility(),
            game.max_utility(),
            chance=kind.chance_mode.name != "DETERMINISTIC",
            hides=kind.information.name != "PERFECT_INFORMATION",
        )
        self.lacks = {
            "weights": "OpenSpiel's games have no weights method",
            "evaluate": "OpenSpiel's games have no evaluate method",
            "key": "OpenSpiel's states have no __eq__ and __hash__",
        }
        self._observed = kind.provides_observation_string
        self._recalled = kind.provides_information_state_string
        for seed in range(_TRIAL_GAMES):
            self._try(Random(seed))

    def _try(self, random: Random) -> None:
        """A game's type does not say whether it can resample, nor whether it does so at every turn."""
        state = self.start()
        for _ in range(_TRIAL_MOVES):
            if not (moves := self.options(state)):
                break
            if len(moves) > MOST_MOVES:
                raise ValueError(f"it has {len(moves):,} moves at one turn, and the limit is {MOST_MOVES:,}")
            if self.facts.hides and (player := self.player(state)) != CHANCE:
                self._try_sampling(state, player)
            state = self.apply(state, random.choice(moves))

    def _try_sampling(self, state: Any, player: int) -> None:
        try:
            world, again = (self.sample(state, player, Random(0)) for _ in range(2))
        except RuntimeError:
            raise ValueError(
                "it has hidden information, and cannot sample what a player does not see"
            ) from None
        if self.text(world, player) != self.text(state, player) or self.options(world) != self.options(state):
            raise ValueError("it has hidden information, and its samples change what the player sees")
        twin = self.sample(world, player, Random(0))
        if not str(world) == str(again) == str(twin):
            raise ValueError("it has hidden information, and its samples depend on more than the player sees")

    def start(self) -> Any:
        return self.game.new_initial_state()

    def options(self, state: Any) -> Sequence[int]:
        return state.legal_actions()  # type: ignore[no-any-return]

    def player(self, state: Any) -> int:
        return int(state.current_player())  # its chance is -1 too

    def name(self, state: Any, move: int) -> str:
        return " ".join(state.action_to_string(move).split()) or str(move)

    def play(self, state: Any, move: int) -> Any:
        return state.child(move)

    def spare(self, state: Any) -> Any:
        return state.clone()

    def apply(self, state: Any, move: int) -> Any:
        state.apply_action(move)
        return state

    def chances(self, state: Any, moves: Sequence[int]) -> Sequence[float]:
        odds = dict(state.chance_outcomes())
        return [odds.get(move, 0.0) for move in moves]

    def rewards(self, state: Any) -> Sequence[float]:
        """A few games overstep the range that they state."""
        low, high = self.facts.reward_range
        return [min(max(reward, low), high) for reward in state.returns()]

    def sample(self, state: Any, player: int, random: Random) -> Any:
        return state.resample_from_infostate(player, random.random)

    def key(self, state: Any) -> tuple[int, ...]:
        return tuple(state.history())

    def grid(self, state: Any) -> list[str]:
        """Its text, where that is nothing but a rectangle of cells."""
        rows = [] if self.facts.hides else str(state).splitlines()
        plain = len(rows) > 1 and len(set(map(len, rows))) == 1 and re.fullmatch(r"[.a-zA-Z]+", "".join(rows))
        return rows if plain else []

    def text(self, state: Any, player: int | None = None) -> str:
        if player is None:
            return _as_diagram(str(state))
        if self._observed:
            return str(state.observation_string(player))
        return str(state.information_state_string(player)) if self._recalled else ""

    def describe(self, state: Any) -> dict[str, Any]:
        return {"state": str(state)}

    def endless(self) -> Exception:
        return ValueError(f"this game has not ended after {self.facts.length:,} random moves")


def _as_diagram(text: str) -> str:
    """Chess and its kin are written as FEN, in which nobody can play."""
    fen = re.fullmatch(r"((?:[a-zA-Z1-8]+/){7}[a-zA-Z1-8]+) (.*)", text)
    if not fen:
        return text
    ranks = re.sub(r"\d", lambda gap: "." * int(gap[0]), fen[1]).split("/")
    rows = [f"{8 - row}  {' '.join(rank)}" for row, rank in enumerate(ranks)]
    return "\n".join([*rows, "   a b c d e f g h", "", fen[2]])
