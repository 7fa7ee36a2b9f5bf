"""A game's view is the `VIEW` of the module that has the game's name. Games without one get the generic view."""

import importlib
import pkgutil

from desktop.ui.view import GameView
from mcts.game import GameSpec


def view_class(game: str) -> type[GameView]:
    own = game in {module.name for module in pkgutil.iter_modules(__path__)}
    view: type[GameView] = importlib.import_module(f"{__name__}.{game if own else 'generic'}").VIEW
    return view


def view_of(spec: GameSpec) -> type[GameView]:
    """A game that extends another has that one's view."""
    return view_class(spec.base or spec.name)
