"""A plug-in as data, and how that data becomes a game in any process."""

import dataclasses
import functools
import hashlib
import importlib
import linecache
import pkgutil
import re
import sys
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import msgspec

from mcts import games
from mcts.engine import Parameters
from mcts.game import Game, GameSpec, with_defaults
from mcts.native import jitable
from mcts.plugins import loops
from mcts.plugins.errors import PATHS, PluginError, line_of, located
from mcts.position import Position

HOOKS = ("weights", "evaluate", "expert_playout")
"""The methods of a built-in game that a plug-in may replace."""
_CALLERS = {
    "weights": "the variant biased or puct",
    "evaluate": "the variant cutoff",
    "expert_playout": "policy=expert",
}


class Plugin(msgspec.Struct, frozen=True):
    """Made by `load`. It holds the source, so it can be stored, or sent to a worker that has no such file."""

    path: str
    source: str
    game: str
    """The name in the registry of the game that it adds or changes."""
    hooks: tuple[str, ...] = ()
    """What it replaces in a built-in game; nothing if it is a game of its own."""
    obstacle: str = ""
    """Why it cannot be compiled, if it cannot."""
    seconds: float = loops.SECONDS
    """How long one of its loops may run as plain Python, unless the file sets LOOP_SECONDS."""

    @property
    def new_game(self) -> bool:
        return not self.hooks

    @property
    def compiled(self) -> bool:
        return not self.obstacle

    @property
    def summary(self) -> str:
        """What it is and how it runs, for a person."""
        what = f"the game {self.game}" if self.new_game else f"{' and '.join(self.hooks)} for {self.game}"
        how = "compiled" if self.compiled else f"running as plain Python, which is slower ({self.obstacle})"
        return f"{Path(self.path).name}: {what}, {how}"

    def spec(self) -> GameSpec:
        """Its game, or the built-in game with its methods put in."""
        return _spec(self)

    def called_by(self, parameters: Parameters) -> bool:
        """Whether a search with these parameters would ever run any of it."""
        if self.new_game:
            return True
        rules = type(Position.start(self.spec(), {}).game)
        cut_off, expert = parameters.playout_depth is not None, parameters.policy == "expert"
        # An expert playout that the game lacks is drawn by the weights.
        plays = parameters.playout_depth != 0
        own_playout = plays and expert and rules.expert_playout is not Game.expert_playout
        weighed = plays and parameters.policy != "random" and not own_playout
        called = {
            "weights": weighed or (parameters.uses_priors and parameters.selection != "even"),
            "evaluate": cut_off,
            "expert_playout": own_playout,
        }
        return any(called[hook] for hook in self.hooks)

    @property
    def never_called(self) -> str:
        """What to say of a search that it is not `called_by`."""
        cures = "; ".join(f"{hook} needs {_CALLERS[hook]}" for hook in self.hooks)
        return f"never calls {Path(self.path).name} ({cures})"

    def adapt(self, position: Position) -> Position:
        """The same position for a search that is to use this plug-in's methods."""
        if position.name != self.game:
            raise PluginError(self.path, f"it is for {self.game}, not for {position.name}")
        if self.new_game:
            return position
        return dataclasses.replace(
            position, spec=self.spec(), game=with_defaults(_with_hooks(position.game, self))
        )

    def install(self) -> None:
        """From now on `new_game` uses it, in place of any earlier plug-in for that game."""
        games.register(self.spec())
        _installed[self.game] = self

    def uninstall(self) -> None:
        if _installed.get(self.game) == self:
            del _installed[self.game]
            games.unregister(self.game)


_installed: dict[str, Plugin] = {}


def installed() -> list[Plugin]:
    """The plug-ins in use in this process."""
    return list(_installed.values())


def identify(path: str, source: str) -> Plugin:
    """Run the file, in this process, to see what it holds."""
    held = vars(_module(path, source))
    if "SPEC" in held:
        if not isinstance(held["SPEC"], GameSpec):
            raise PluginError(path, "SPEC must be a GameSpec", line_of("SPEC", source))
        name = held["SPEC"].name
        if name in games.BUILT_IN or not re.fullmatch(r"[a-z][a-z0-9_]*", str(name)):
            cause = f"a game cannot be named {name!r}: take a new name of lower-case letters, digits and _"
            raise PluginError(path, cause, line_of("SPEC", source))
        return Plugin(path, source, name)
    if "GAME" not in held:
        raise PluginError(
            path, 'it needs SPEC = GameSpec(...) for a new game, or GAME = "<its name>" for a heuristic'
        )
    if held["GAME"] not in games.BUILT_IN:
        cause = f"GAME must be one of {', '.join(games.BUILT_IN)}, not {held['GAME']!r}"
        raise PluginError(path, cause, line_of("GAME", source))
    hooks = tuple(name for name in HOOKS if isinstance(held.get(name), FunctionType))
    if not hooks:
        raise PluginError(path, f"it needs at least one of the functions {', '.join(HOOKS)}")
    for name in hooks:
        code, wanted = held[name].__code__, getattr(Game, name).__code__
        if code.co_argcount != wanted.co_argcount:
            arguments = ", ".join(("game", *wanted.co_varnames[1 : wanted.co_argcount]))
            raise PluginError(path, f"{name} must take ({arguments})", code.co_firstlineno)
    return Plugin(path, source, held["GAME"], hooks)


@functools.cache
def _module(path: str, source: str) -> ModuleType:
    digest = hashlib.sha256(f"{path}\n{source}".encode()).hexdigest()[:12]
    module = sys.modules[f"plugin_{digest}"] = ModuleType(f"plugin_{digest}")
    module.__file__ = path
    PATHS.add(path)
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    try:
        loops.execute(source, path, module)
    except (Exception, SystemExit) as error:
        raise located(error, path) from error
    seconds = vars(module).get("LOOP_SECONDS", loops.SECONDS)
    if type(seconds) not in (int, float) or not seconds > 0:
        cause = f"LOOP_SECONDS must be a positive number, not {seconds!r}"
        raise PluginError(path, cause, line_of("LOOP_SECONDS", source))
    loops.limit(module, seconds)
    for value in vars(module).values():
        if isinstance(value, FunctionType) and value.__module__ == module.__name__:
            jitable(value)  # so that the author need not know about it
    return module


@functools.cache
def _spec(plugin: Plugin) -> GameSpec:
    module = _module(plugin.path, plugin.source)
    loops.limit(module, vars(module).get("LOOP_SECONDS", plugin.seconds))
    base: GameSpec = (
        module if plugin.new_game else importlib.import_module(f"mcts.games.{plugin.game}")
    ).SPEC
    return dataclasses.replace(
        base,
        create=lambda options: _with_hooks(base.create(options), plugin),
        compiled=base.compiled and plugin.compiled,
    )


def _with_hooks(game: Any, plugin: Plugin) -> Any:
    if not hasattr(game, "_fields"):
        return game  # an ordinary class, which is never compiled
    original: Any = getattr(game, "original_class", type(game))
    return _subclass(original, plugin.path, plugin.source, plugin.hooks)._make(game)


@functools.cache
def _subclass(original: Any, path: str, source: str, hooks: tuple[str, ...]) -> Any:
    """Numba tells tuples apart by name, so an edited plug-in would run its old code under its old name."""
    module = _module(path, source)
    members = {name: getattr(module, name) for name in hooks}
    remake = _remake, (f"{original.__module__}:{original.__qualname__}", path, source, hooks)
    return type(
        f"{original.__name__}_{module.__name__}",
        (original,),
        {
            **members,
            "remake": remake,
            "original_class": original,
            "__module__": module.__name__,
            "__slots__": (),
        },
    )


def _remake(original: str, path: str, source: str, hooks: tuple[str, ...]) -> Any:
    """The same class in the process that compiles for this one."""
    _module(path, source)
    return _subclass(pkgutil.resolve_name(original), path, source, hooks)
