"""Keeps a module's earlier path importing, for programs that were written against it."""

import importlib
import sys
from collections.abc import Mapping
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

_FROM_TO = (
    ("games.hex", "games.hex.proofs", "hsearch workspace virtual formula strategy survey"),
    ("games.hex", "games.hex.proofs", "inferior verdict circuit solver examine opening"),
    ("games.hex", "games.hex.policy", "expert heuristics network patterns"),
    ("games.hex", "games.hex.training", "learning reinforcement"),
    ("engine", "engine.extensions", "examine proofs reuse"),
    ("arena", "games.hex.training", "selfplay"),
    ("arena", "games.hex", "gtp gtp.board gtp.client gtp.server"),
)
MOVED = {
    f"mcts.{old}.{module}": f"mcts.{new}.{module}"
    for old, new, modules in _FROM_TO
    for module in modules.split()
} | {"mcts.records.review": "mcts.review.assessments"}


def redirect(moves: Mapping[str, str]) -> None:
    """Make importing each old name give the module of the new name. Nothing is imported until then."""
    sys.meta_path.insert(0, _Redirect(moves))


class _Redirect(Loader):
    def __init__(self, moves: Mapping[str, str]) -> None:
        self._moves = moves

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._moves else None

    def exec_module(self, module: ModuleType) -> None:
        # An import returns whatever it finds in sys.modules afterwards, so both names are one module.
        sys.modules[module.__name__] = importlib.import_module(self._moves[module.__name__])
