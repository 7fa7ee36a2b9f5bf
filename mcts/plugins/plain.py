"""A plug-in whose game is a plain class: finding the class, and its first state."""

import inspect
from collections.abc import Mapping
from typing import Any

from mcts import games
from mcts.adapters.plain import spec_of
from mcts.game import GameSpec
from mcts.plugins.errors import PluginError
from mcts.system.loader import PATHS


def plain_spec(path: str, held: Mapping[str, Any]) -> GameSpec | None:
    """The game of the file's `START`, or else of its one class of states. None if it has neither."""
    start = held["START"] if hasattr(held.get("START"), "legal_moves") else _first_state(path, held)
    if start is None:
        return None
    name = type(start).__name__.lower()
    return spec_of(start, f"my_{name}" if name in games.BUILT_IN else name)


def _first_state(path: str, held: Mapping[str, Any]) -> Any:
    kinds = [kind for kind in held.values() if isinstance(kind, type) and _is_users(kind)]
    kinds = [kind for kind in kinds if kind.__module__ == held["__name__"]] or kinds
    kinds = [kind for kind in dict.fromkeys(kinds) if not set(kind.__subclasses__()) & set(kinds)]
    if not kinds:
        return None
    names = [kind.__name__ for kind in kinds]
    cure = f"say where the game starts with a line START = {names[0]}(...)"
    if len(kinds) > 1:
        raise PluginError(path, f"it has several classes of states ({', '.join(names)}): {cure}")
    try:
        inspect.signature(kinds[0]).bind()
    except TypeError:
        raise PluginError(path, f"{names[0]} takes arguments: {cure}") from None
    return kinds[0]()


def _is_users(kind: type) -> bool:
    """Which leaves out `Position`, and a game of the compiled protocol."""
    code = getattr(getattr(kind, "legal_moves", None), "__code__", None)
    return code is not None and code.co_filename in PATHS and not hasattr(kind, "facts")
