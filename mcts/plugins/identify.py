"""What a file holds. Each kind of plug-in is known by the names that it defines, and has a reader here."""

import re
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any

from msgspec.structs import replace

from mcts import games
from mcts.game import Game, GameSpec
from mcts.plugins.errors import PluginError, line_of
from mcts.plugins.modules import module_of
from mcts.plugins.plain import plain_spec
from mcts.plugins.plugin import HOOKS, Plugin
from mcts.plugins.rules import FUNCTIONS, rule_of

_NOTHING = (
    "it holds no game: that is a class with to_move, legal_moves(), play(move), which returns a new state, "
    "and rewards, from 0 to 1 for each player. Otherwise it needs SPEC = GameSpec(...) for a compiled game, "
    'GAME = "<its name>" for a heuristic, '
    f"or a function {' or '.join(FUNCTIONS.values())} for a rule. "
    "A search of your own has a function search, and is a player rather than a plug-in"
)


def identify(path: str, source: str) -> Plugin:
    """Run the file, in this process, to see what it holds."""
    blank = Plugin.of(path, source)
    held, plugin = vars(module_of(blank.as_code())), blank
    for read in READERS:
        plugin = read(plugin, held)
    if plugin == blank:
        raise PluginError(path, _NOTHING)
    return plugin


def _rules(plugin: Plugin, held: Mapping[str, Any]) -> Plugin:
    rules = tuple(parameter for parameter, name in FUNCTIONS.items() if name in held)
    for parameter in rules:
        rule_of(plugin.as_code(), parameter)  # checks it
    return replace(plugin, rules=rules)


def _game(plugin: Plugin, held: Mapping[str, Any]) -> Plugin:
    if "SPEC" not in held:
        return plugin
    if not isinstance(held["SPEC"], GameSpec):
        raise PluginError(plugin.path, "SPEC must be a GameSpec", line_of("SPEC", plugin.source))
    name = held["SPEC"].name
    if name in games.BUILT_IN or not re.fullmatch(r"[a-z][a-z0-9_]*", str(name)):
        cause = f"a game cannot be named {name!r}: take a new name of lower-case letters, digits and _"
        raise PluginError(plugin.path, cause, line_of("SPEC", plugin.source))
    return replace(plugin, game=name)


def _plain_class(plugin: Plugin, held: Mapping[str, Any]) -> Plugin:
    spec = None if plugin.game or "GAME" in held else plain_spec(plugin.path, held)
    return plugin if spec is None else replace(plugin, game=spec.name, obstacle="it is a plain class")


def _heuristic(plugin: Plugin, held: Mapping[str, Any]) -> Plugin:
    hooks = tuple(name for name in HOOKS if isinstance(held.get(name), FunctionType))
    if plugin.new_game or not ("GAME" in held or (hooks and plugin.rules)):
        return plugin
    if held.get("GAME") not in games.BUILT_IN:
        cause = f"GAME must be one of {', '.join(games.BUILT_IN)}, not {held.get('GAME')!r}"
        raise PluginError(plugin.path, cause, line_of("GAME", plugin.source))
    if not hooks and not plugin.rules:
        raise PluginError(plugin.path, f"it needs at least one of the functions {', '.join(HOOKS)}")
    for name in hooks:
        code, wanted = held[name].__code__, getattr(Game, name).__code__
        if code.co_argcount != wanted.co_argcount:
            arguments = ", ".join(("game", *wanted.co_varnames[1 : wanted.co_argcount]))
            raise PluginError(plugin.path, f"{name} must take ({arguments})", code.co_firstlineno)
    return replace(plugin, game=held["GAME"], hooks=hooks)


READERS: tuple[Callable[[Plugin, Mapping[str, Any]], Plugin], ...] = (_rules, _game, _plain_class, _heuristic)
"""Each is given what the earlier ones have found and the file's names, and adds what it finds."""
