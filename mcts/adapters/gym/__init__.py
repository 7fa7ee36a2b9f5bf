"""The adapter for Gymnasium's environments: `from_env`, and the games that are named "gym:NAME".

See docs/gymnasium.md. This module does not import Gymnasium until it is needed, whereas the others in this package do.
"""

import ast
import functools
import importlib.util
import re
import sys
from collections.abc import Callable
from random import Random
from typing import Annotated, Any

import msgspec

from mcts.game import GameSpec, Level
from mcts.position import Position
from mcts.rules import ObjectRules, planning_parameters
from mcts.schema import about
from mcts.system import extras
from mcts.system.inputs import Input

PREFIX = "gym:"
SEEDS = 2**31
"""The option `seed` is below this."""
_NEEDS_GYMNASIUM = "Gymnasium's environments need Gymnasium"
_FILE_KEYWORD = re.compile(r"(?i)file|path|root|dir")
_REJECTED_FAMILIES = {
    "box2d": "the world of its physics engine, Box2D, cannot be copied",
    "phys2d": "it draws from a key of JAX, which cannot be seeded from outside",
    "tabular": "it draws from a key of JAX, which cannot be seeded from outside",
}
_REMEMBERED_STARTS = 8
_PICTURE = f"{__name__}.picture:svg"
_LEVELS = (
    *(
        Level(
            name,
            f"The strongest search, {iterations:,} iterations a step.",
            "strongest",
            {"iterations": iterations},
        )
        for name, iterations in (("Easy", 20), ("Medium", 200), ("Hard", 1_000))
    ),
    Level("Strongest", "The strongest search, two seconds a step.", "strongest", {"seconds": 2.0}),
)

_loaded: set[str] = set()
"""The names of the environments that have been made in this process."""


class EpisodeOptions(msgspec.Struct, frozen=True):
    """The options of an environment that is reset for each game."""

    seed: Annotated[
        int, about("Seed", "The seed of the reset, which chooses the first state.", 0, SEEDS - 1)
    ] = 0


def from_env(
    env: Any,
    *,
    action_mask: Any = None,
    redraw: Callable[[Any, Random], object] | None = None,
    full_state: bool = False,
) -> Position:
    """Return the position for a Gymnasium environment as it now stands.

    Args:
        env: An environment that has been reset, with any wrappers. Neither it nor its generator is ever changed,
            and later steps of it do not change the position.
        action_mask: Which actions are legal. If the environment reports a mask when it steps, the last one. Or else
            a function that returns the mask of a given copy of the environment.
        redraw: A function that takes a copy of the environment and a `random.Random`, and replaces all that the
            agent has not observed by a new random sample. It is called before each step.
        full_state: Whether the search may use a part of the state that the observation hides.

    Returns:
        A position for one player. `analysis.move` of its search is an action for `env.step`.

    Raises:
        ValueError: If the environment cannot be copied faithfully, or its actions are of an unsupported kind.
    """
    if not is_environment(env):
        raise ValueError(_not_an_environment(env))
    if redraw is not None and not callable(redraw):
        raise ValueError(f"redraw must be a function that takes (env, random), not {redraw!r}")
    from mcts.adapters.gym.rules import rules_of

    inner = env.unwrapped
    title = inner.spec.id if inner.spec else type(inner).__name__
    try:
        rules = rules_of(env, action_mask, redraw, full_state)
    except ValueError as error:
        raise ValueError(f"{title} cannot be searched: {error}") from error.__cause__
    return Position.start(_game_spec(type(inner).__name__.lower(), title, rules, lambda _: rules), {})


def is_environment(value: Any) -> bool:
    """Return whether a value is a Gymnasium environment, without importing Gymnasium."""
    return isinstance(value, getattr(sys.modules.get("gymnasium"), "Env", ()))


def is_environment_class(cls: type) -> bool:
    """Return whether a class is one of environments, and not of wrappers."""
    gymnasium = sys.modules.get("gymnasium")
    return gymnasium is not None and issubclass(cls, gymnasium.Env) and not issubclass(cls, gymnasium.Wrapper)


def is_environment_game(game: GameSpec) -> bool:
    """Return whether a game comes from this adapter."""
    return game.picture == _PICTURE


def _not_an_environment(value: Any) -> str:
    if isinstance(value, str):
        return f'from_env takes an environment; for a name, use mcts.new_game("{PREFIX}{value}")'
    if isinstance(value, type):
        return f"give an environment, such as {value.__name__}(), and not the class itself"
    if hasattr(value, "num_envs"):
        return "a vector environment cannot be searched: give one of its environments"
    return f"from_env takes a gymnasium.Env, and a {type(value).__name__} is none"


def episodic_spec(name: str, title: str, make: Callable[[], Any], **fields: Any) -> GameSpec:
    """Return the `GameSpec` of an environment that is made and reset for each game, with the option `seed`.

    Raises:
        ValueError: If the environment cannot be searched.
    """
    from mcts.adapters.gym.rules import rules_after_reset

    @functools.lru_cache(_REMEMBERED_STARTS)
    def create(options: EpisodeOptions) -> ObjectRules:
        try:
            return rules_after_reset(make, options.seed)
        except ValueError as error:
            raise ValueError(f"{title} cannot be searched: {error}") from error.__cause__

    return _game_spec(
        name, title, create(EpisodeOptions()), create, options=EpisodeOptions, seeded=True, **fields
    )


def _game_spec(
    name: str, title: str, rules: ObjectRules, create: Callable[[Any], ObjectRules], **fields: Any
) -> GameSpec:
    return GameSpec(
        name,
        title,
        "Each step earns a reward, and the aim is the highest sum of rewards in an episode.\n\n"
        f"{title} is a [Gymnasium](https://gymnasium.farama.org) environment.",
        create,
        strongest=planning_parameters(rules.facts),
        levels=_LEVELS,
        picture=_PICTURE,
        compiled=False,
        **fields,
    )


@functools.cache
def spec(name: str) -> GameSpec:
    """Return the `GameSpec` of a registered environment.

    Args:
        name: The prefix, an id for `gymnasium.make`, and any of its keywords in brackets, as in
            "gym:FrozenLake-v1(is_slippery=False)".

    Raises:
        ValueError: If there is no such environment, or it cannot be searched.
    """
    identifier, keywords = _parse(name)
    make = functools.partial(_gymnasium().make, identifier, **keywords)
    inputs = tuple(Input("file", path) for path in _files(keywords))
    game = episodic_spec(name, name.removeprefix(PREFIX).replace("(", " (", 1), make, inputs=inputs)
    _loaded.add(name)
    return game


def catalogue() -> dict[str, tuple[str, str]]:
    """Return, by name, each registered environment's family and the reason why it is rejected, or "".

    Only the newest version of each is listed. None is made, so `spec` may still reject one.
    """
    newest = {}
    for entry in sorted(_gymnasium().registry.values(), key=lambda entry: entry.version or 0):
        if not entry.name.startswith("GymV"):  # these only convert the environments of the older Gym
            newest[entry.namespace, entry.name] = entry
    games = {}
    for entry in newest.values():
        package = re.match(r"(?:gymnasium\.envs\.)?(\w+)", str(entry.entry_point))
        family = package[1] if package else "other"
        reason = _REJECTED_FAMILIES.get(family, "")
        if family == "mujoco" and not importlib.util.find_spec("mujoco"):
            reason = "it needs the package mujoco"
        games[PREFIX + entry.id] = family.replace("_", " ").capitalize(), reason
    return games


def files_named(name: str) -> list[str]:
    """Return the module that making this environment would import, and the files that its keywords name."""
    identifier, keywords = _parse(name)
    module, _, _ = identifier.rpartition(":")
    return [module, *_files(keywords)] if module else _files(keywords)


def require_harmless(name: str) -> None:
    """Check that an environment whose name was read from a file is safe to make.

    Raises:
        ValueError: If Gymnasium is not installed, or the name has a module or a file and the user has not opened
            it before.
    """
    require_installed()
    files = files_named(name)
    if files and name not in _loaded:
        raise ValueError(
            f"its game would load {files[0]}. If you trust it, first open {name} yourself, "
            "under Tools > Gymnasium environments or with mcts.new_game"
        )


def require_installed() -> None:
    """Raise a ValueError if Gymnasium is not installed. This never starts an installation."""
    if not importlib.util.find_spec("gymnasium"):
        raise ValueError(extras.advice("gym", _NEEDS_GYMNASIUM))


def _gymnasium() -> Any:
    extras.require("gym", "gymnasium", _NEEDS_GYMNASIUM)
    import gymnasium

    return gymnasium


def _parse(name: str) -> tuple[str, dict[str, Any]]:
    """Split a game's name into the id and the keywords for `gymnasium.make`. Raises a ValueError if it is invalid."""
    identifier, bracket, rest = name.removeprefix(PREFIX).partition("(")
    try:
        call = ast.parse(f"make({rest if bracket else ')'}", mode="eval").body
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name) or call.args:
            raise ValueError
        keywords = {keyword.arg or "": _literal(keyword.value) for keyword in call.keywords}
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        example = f"{PREFIX}FrozenLake-v1(is_slippery=False, map_name='8x8')"
        raise ValueError(f"cannot read the keywords of {name}: write them as in {example}") from None
    if "render_mode" in keywords:
        raise ValueError(f"{name} needs no render_mode, since its picture is drawn when it is shown")
    return identifier.strip(), keywords


def _literal(node: ast.expr) -> Any:
    """Return the value of a literal. As in a settings file, true and false may be in lower case."""
    if isinstance(node, ast.Name) and node.id in ("true", "false"):
        return node.id == "true"
    return ast.literal_eval(node)


def _files(keywords: dict[str, Any]) -> list[str]:
    return [value for key, value in keywords.items() if _FILE_KEYWORD.search(key) and isinstance(value, str)]
