"""The registry of games. A game's module is imported when it is first asked for, and has a `SPEC`."""

import importlib
from typing import Any

from mcts.adapters import openspiel
from mcts.game import GameSpec
from mcts.position import Position

BUILT_IN = ("dungeon", "isolation", "hex", "tictactoe", "shutthebox")

_added: dict[str, GameSpec] = {}


def names() -> list[str]:
    """The built-in games, then those added with `register`."""
    return list(dict.fromkeys([*BUILT_IN, *_added]))


def register(game: GameSpec) -> None:
    """Add a game, or replace the one of the same name."""
    _added[game.name] = game


def unregister(name: str) -> None:
    """Undo `register`."""
    _added.pop(name, None)


def known(name: str) -> bool:
    """Whether this is a game's name. `spec` may still refuse one of OpenSpiel's."""
    return name in names() or str(name).startswith(openspiel.PREFIX)


def spec(name: str) -> GameSpec:
    if name not in names() and known(name):
        return openspiel.spec(name)
    if name not in names():
        advice = "If a plug-in adds it, load that first"
        raise ValueError(f"unknown game {name!r}; there are: {', '.join(names())}. {advice}")
    found: GameSpec = _added.get(name) or importlib.import_module(f"mcts.games.{name}").SPEC
    return found


def stored_spec(name: str) -> GameSpec:
    """Like `spec`, for a name that was read from a file: it installs nothing, and opens no other file."""
    if name not in names() and known(name):
        openspiel.require_harmless(name)
    return spec(name)


def new_game(name: str, /, **options: Any) -> Position:
    """The first position of a game, or a set-up one. The options of each game are in docs/games.md."""
    game = spec(name)
    return Position.start(game, game.embed(options))
