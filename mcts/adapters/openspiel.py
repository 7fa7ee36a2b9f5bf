"""The adapter for OpenSpiel's games, which are named "openspiel:NAME".

A game that the search cannot handle correctly is rejected, with the reason.
"""

import contextlib
import difflib
import functools
import importlib.util
import os
import re
import sys
import threading
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from mcts.adapters import openspiel_probe
from mcts.adapters.openspiel_sampling import TOO_MANY_STATES, HistorySampler
from mcts.adapters.openspiel_simultaneous import TurnByTurnState
from mcts.game import CHANCE, GameSpec, ladder
from mcts.rules import MAX_MOVES, MAX_PLAYERS, ObjectRules, object_facts
from mcts.system import extras
from mcts.system.inputs import Input
from mcts.system.processes import PIPE, Child, python_environment

PREFIX = "openspiel:"
_REFUSED = "cannot be searched: "
_NEEDS_OPENSPIEL = "OpenSpiel's games need OpenSpiel"
# Each game is checked by a few short random games before it is accepted.
_CHECK_GAMES = 3
_CHECK_MOVES = 60
# Listing an information set may take this many moves in those games, and this many in a real one.
_CHECK_LISTING_STEPS = 50_000
_MAX_LISTING_STEPS = 2_000_000
_PROBE_TIMEOUT_SECONDS = 20
_FILE_PARAMETER = re.compile(r"(?i)(?:file|path|root|dir)\w*\s*=([^,()]*)")

_catalogue_lock = threading.Lock()
_stderr_lock = threading.Lock()
_loaded: set[str] = set()
"""The names of the games that have been loaded in this process."""


def catalogue() -> dict[str, tuple[str, str]]:
    """Return, by name, each OpenSpiel game's title and the reason why it is rejected (empty if it is not)."""
    with _catalogue_lock:  # the check takes seconds, so a second caller waits for the result of the first
        return dict(_check_all_games())


@functools.cache
def _check_all_games() -> dict[str, tuple[str, str]]:
    games = {}
    for game_type in sorted(_pyspiel().registered_games(), key=lambda game_type: game_type.short_name):
        name = PREFIX + game_type.short_name
        reason = ""
        try:
            spec(name)
        except ValueError as error:
            reason = str(error).removeprefix(f"{name} {_REFUSED}")
        games[name] = game_type.long_name, reason
    return games


def files_named(name: str) -> list[str]:
    """Return the paths of the files that OpenSpiel would read to make the game of this name."""
    values = _FILE_PARAMETER.findall(name) if name.startswith(PREFIX) else []
    return [value.strip() for value in values if value.strip()]


def require_harmless(name: str) -> None:
    """Check that a game whose name was read from a file is safe to load.

    Raises:
        ValueError: If OpenSpiel is not installed, or the game would read a file and the user has not loaded
            it before.
    """
    require_installed()
    files = files_named(name)
    if files and name not in _loaded:
        raise ValueError(
            f"its game would read the file {files[0]}. If you trust it, first open {name} yourself, "
            "under Tools > OpenSpiel games or with mcts.new_game"
        )


def require_installed() -> None:
    """Raise a ValueError if OpenSpiel is not installed. This never starts an installation."""
    if not importlib.util.find_spec("pyspiel"):
        raise ValueError(extras.advice("openspiel", _NEEDS_OPENSPIEL))


@functools.cache
def spec(name: str) -> GameSpec:
    """Return the `GameSpec` of an OpenSpiel game.

    Args:
        name: The game's name, which may end with OpenSpiel's parameters, as in "openspiel:hex(board_size=5)".

    Raises:
        ValueError: If there is no such game, or it cannot be searched.
    """
    pyspiel = _pyspiel()
    text = re.sub(r"\s*([,=()])\s*", r"\1", name.removeprefix(PREFIX).strip())
    short_name = text.partition("(")[0]
    game_types = {game_type.short_name: game_type for game_type in pyspiel.registered_games()}
    if short_name not in game_types:
        similar = difflib.get_close_matches(short_name.lower(), game_types)
        advice = f"; it has: {', '.join(similar)}" if similar else ""
        raise ValueError(f"OpenSpiel has no game {short_name!r}{advice}")
    try:
        if text == short_name and (reason := _rejection_reason(game_types[short_name], text)):
            raise ValueError(reason)
        failure = _probe_in_subprocess(text) if text != short_name else ""
        with _silence_stderr() if sys.__stderr__ else contextlib.nullcontext():
            rules = SpielRules(pyspiel.load_game(text))
        if failure:
            raise ValueError(f"OpenSpiel fails with these parameters ({failure})")
    except (RuntimeError, ValueError, IndexError) as error:  # OpenSpiel's SpielError is a RuntimeError
        raise ValueError(f"{name} {_REFUSED}{' '.join(str(error).split())[:300]}") from None
    title = rules.game.get_type().long_name
    _loaded.add(name)
    return GameSpec(
        name,
        title + text.removeprefix(short_name).replace("(", " (", 1),
        f"{title}, as OpenSpiel implements it.\n\n"
        "See [OpenSpiel](https://github.com/google-deepmind/open_spiel) for its rules.",
        lambda _: rules,
        strongest={} if rules.facts.hides else {"solver": True, "reuse": True},
        levels=ladder(30, 500, 5_000),
        compiled=False,
        inputs=tuple(Input("file", path) for path in files_named(name)),
    )


def _probe_in_subprocess(text: str) -> str:
    """Play the game in a subprocess, because many OpenSpiel games crash when their parameters are invalid.

    Returns:
        The message of an exception that OpenSpiel raised, or "" if there was none.

    Raises:
        ValueError: If the subprocess crashes or takes too long.
    """
    # Running the file as a script avoids importing the rest of MCTS Lab.
    command = [sys.executable, "-P", openspiel_probe.__file__, text]
    with Child(command, environment=python_environment(), stdout=PIPE) as child:
        status = child.wait(_PROBE_TIMEOUT_SECONDS)
        if status is None:
            raise ValueError(f"OpenSpiel needs more than {_PROBE_TIMEOUT_SECONDS} s to start it")
        if status:
            raise ValueError("OpenSpiel crashes with these parameters, or runs out of memory")
        return child.stdout.read().decode(errors="replace").strip()


def _pyspiel() -> Any:
    extras.require("openspiel", "pyspiel", _NEEDS_OPENSPIEL)
    import pyspiel

    return pyspiel


@contextlib.contextmanager
def _silence_stderr() -> Iterator[None]:
    """Discard what is written to file descriptor 2. OpenSpiel prints each error there, bypassing `sys.stderr`."""
    # Without the lock, a second thread would take the null device for the original, and restore that.
    with _stderr_lock, open(os.devnull, "w") as null, open(os.dup(2), "w") as original:
        os.dup2(null.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original.fileno(), 2)


def _rejection_reason(game_type: Any, text: str) -> str:
    """Return why a game of this OpenSpiel `GameType` and full name cannot be searched, or "" if it can."""
    if not game_type.default_loadable and "(" not in text:
        parameters = ", ".join(game_type.parameter_specification)
        return f"it needs parameters, given as {PREFIX}{text}(name=value): {parameters}"
    if game_type.dynamics.name == "MEAN_FIELD":
        return "it is a mean-field game, played against a whole population"
    if game_type.chance_mode.name == "SAMPLED_STOCHASTIC":
        return (
            "its moves draw random numbers from a generator inside OpenSpiel, so a game could not be replayed"
        )
    if game_type.short_name == "bridge" and "use_double_dummy_result=false" not in text.lower():
        return "it takes seconds to solve each deal with open cards; bridge(use_double_dummy_result=false) does not"
    if game_type.short_name == "deep_sea":
        return "its secret is fixed by its parameter seed and is no part of a state, so a search would see it"
    if text == "battleship":  # the random games would find that too, but only after half a minute
        return TOO_MANY_STATES
    if "morpion_solitaire" in text:
        return "OpenSpiel can crash when it copies this game's states"
    return ""


class _SamplingError(ValueError):
    """A game's own way of sampling hidden information is missing or wrong."""


class SpielRules(ObjectRules):
    """The rules of an OpenSpiel game. The constructor raises a ValueError if the game cannot be searched."""

    in_place = True

    def __init__(self, game: Any) -> None:
        self.game = game
        game_type = game.get_type()
        if reason := _rejection_reason(game_type, str(game)):
            raise ValueError(reason)
        if game.num_players() > MAX_PLAYERS or not game.min_utility() < game.max_utility() < float("inf"):
            raise ValueError(f"it needs at most {MAX_PLAYERS} players, and a range of rewards")
        self._is_simultaneous = game_type.dynamics.name == "SIMULTANEOUS"
        self._is_public = game_type.information.name != "IMPERFECT_INFORMATION"
        """Whether nothing is hidden, apart from the choices in a simultaneous turn."""
        self._has_observation_string = game_type.provides_observation_string or self._is_public
        self._has_information_state_string = (
            game_type.provides_information_state_string and not self._is_public
        )
        hides = self._is_simultaneous or not self._is_public
        self.facts = object_facts(
            [f"Player {player + 1}" for player in range(game.num_players())],
            game.min_utility(),
            game.max_utility(),
            chance=game_type.chance_mode.name != "DETERMINISTIC",
            hides=hides,
            views=hides and (self._has_observation_string or self._has_information_state_string),
        )
        self.missing_features = {
            "weights": "OpenSpiel's games have no weights method",
            "evaluate": "OpenSpiel's games have no evaluate method",
            "key": "OpenSpiel's states have no __eq__ and __hash__",
        }
        self._history_sampler: HistorySampler | None = None
        try:
            self._check_random_games()
        except _SamplingError:
            if not self.facts.views:
                raise
            self._history_sampler = HistorySampler(self.start(), self.view, _CHECK_LISTING_STEPS)
            self._check_random_games()
            self._history_sampler.max_steps = _MAX_LISTING_STEPS

    def _check_random_games(self) -> None:
        for seed in range(_CHECK_GAMES):
            self._check_random_game(Random(seed))

    def _check_random_game(self, random: Random) -> None:
        """Play a short random game, and raise a ValueError if it cannot be searched.

        A `GameType` does not say whether hidden information can be sampled, or whether that works at every
        turn.
        """
        state = self.start()
        for _ in range(_CHECK_MOVES):
            moves = self.legal_moves(state)
            if not moves:
                break
            if len(moves) > MAX_MOVES:
                raise ValueError(f"it has {len(moves):,} moves at one turn, and the limit is {MAX_MOVES:,}")
            player = self.player(state)
            if self.facts.hides and player != CHANCE:
                self._check_sampling(state, player)
            state = self.apply(state, random.choice(moves))

    def _check_sampling(self, state: Any, player: int) -> None:
        try:
            sampled, repeated = (self.sample(state, player, Random(0)) for _ in range(2))
        except RuntimeError:
            raise _SamplingError(
                "it has hidden information, and cannot sample what a player does not see"
            ) from None
        seen = [
            (self.text(each, player), self.view(each, player), self.legal_moves(each))
            for each in (state, sampled)
        ]
        if seen[0] != seen[1]:
            raise _SamplingError("it has hidden information, and its samples change what the player sees")
        resampled = self.sample(sampled, player, Random(0))
        if not str(sampled) == str(repeated) == str(resampled):
            raise _SamplingError(
                "it has hidden information, and its samples depend on more than the player sees"
            )

    def start(self) -> Any:
        state = self.game.new_initial_state()
        return TurnByTurnState(state, self._is_public) if self._is_simultaneous else state

    def legal_moves(self, state: Any) -> Sequence[int]:
        return state.legal_actions()  # type: ignore[no-any-return]

    def player(self, state: Any) -> int:
        return int(state.current_player())  # OpenSpiel's chance player is -1, which equals CHANCE

    def name(self, state: Any, move: int) -> str:
        return " ".join(state.action_to_string(move).split()) or str(move)

    def play(self, state: Any, move: int) -> Any:
        return state.child(move)

    def working_copy(self, state: Any) -> Any:
        return state.clone()

    def apply(self, state: Any, move: int) -> Any:
        state.apply_action(move)
        return state

    def chances(self, state: Any, moves: Sequence[int]) -> Sequence[float]:
        probabilities = dict(state.chance_outcomes())
        return [probabilities.get(move, 0.0) for move in moves]

    def rewards(self, state: Any) -> Sequence[float]:
        """Return the rewards, clipped to the range that the game declares, which a few games exceed."""
        low, high = self.facts.reward_range
        return [min(max(reward, low), high) for reward in state.returns()]

    def sample(self, state: Any, player: int, random: Random) -> Any:
        if self._history_sampler:
            return self._history_sampler.sample(state, player, random)
        return state.resample_from_infostate(player, random.random)

    def key(self, state: Any) -> tuple[int, ...]:
        return tuple(state.history())

    def grid(self, state: Any) -> list[str]:
        """Return the lines of the state's text if they form a rectangle of cells, or else an empty list."""
        rows = [] if self.facts.hides else str(state).splitlines()
        is_grid = (
            len(rows) > 1 and len(set(map(len, rows))) == 1 and re.fullmatch(r"[.a-zA-Z]+", "".join(rows))
        )
        return rows if is_grid else []

    def text(self, state: Any, player: int | None = None) -> str:
        if player is None:
            return _as_diagram(str(state))
        if self._has_observation_string and self.facts.hides:
            return str(state.observation_string(player))
        return str(state.information_state_string(player)) if self._has_information_state_string else ""

    def view(self, state: Any, player: int) -> str:
        if self._has_information_state_string:
            return str(state.information_state_string(player))
        return self.text(state, player)

    def describe(self, state: Any) -> dict[str, Any]:
        return {"state": str(state)}

    def endless_game_error(self) -> Exception:
        return ValueError(f"this game has not ended after {self.facts.length:,} random moves")


def _as_diagram(text: str) -> str:
    """Convert a position in Forsyth-Edwards Notation (FEN), as in chess, to a diagram. Other text is unchanged."""
    fen = re.fullmatch(r"((?:[a-zA-Z1-8]+/){7}[a-zA-Z1-8]+) (.*)", text)
    if not fen:
        return text
    ranks = re.sub(r"\d", lambda gap: "." * int(gap[0]), fen[1]).split("/")
    rows = [f"{8 - row}  {' '.join(rank)}" for row, rank in enumerate(ranks)]
    return "\n".join([*rows, "   a b c d e f g h", "", fen[2]])
