"""A dungeon's rules as data: its numbers, its kinds of object, and the actions that a plug-in gives it."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from mcts.games.dungeon.state import Numbers
from mcts.games.dungeon.things import PLAIN_KINDS, Kind, Monster

BUILT_IN_ACTIONS = ("rest", "level-up", "teleport", "shield", "smite")
"""Those that are not a visit to an object. The first four are in the order of their moves' numbers."""


@dataclass(frozen=True)
class Action:
    """Something that he can do. With the name of a built-in action, it takes that one's place."""

    name: str
    effect: Callable[..., None]
    """Of (game, state), and of the object too if it has a target. It changes the state in place."""
    _: KW_ONLY
    allowed: Callable[..., Any] | None = None
    """Of the same arguments: whether he may do it. Its mana and its uses are checked for it."""
    seconds: float = 0
    mana: int = 0
    uses: int | None = None
    """How often he may do it in one game."""
    target: str | None = None
    """The kind of object that it is aimed at, or "monster" for any of those."""
    walks: bool = True
    """Whether he goes to the target first."""
    gives: str = ""
    needs: str = ""
    """What `effect` does and what `allowed` asks for, in a few words."""
    weight: float = 1.0
    """Its appeal to the heuristic, beside 1 for an unguarded chest and 5 for the built-in rest."""
    picture: str = "spell"
    """The name of a picture in resources/dungeon, or the text of an SVG file."""

    @property
    def cost(self) -> str:
        parts = [f"{self.mana} mana"] * bool(self.mana) + [f"{self.seconds:g} s"] * bool(self.seconds)
        return ", ".join(parts) or "free"

    def aims_at(self, kind: Kind) -> bool:
        return self.target == kind.name or (self.target == "monster" and kind.monster is not None)


@dataclass(frozen=True, eq=False)
class Rulebook:
    numbers: Numbers = Numbers()  # noqa: RUF009
    kinds: tuple[Kind, ...] = PLAIN_KINDS
    actions: tuple[Action, ...] = ()
    built_in: tuple[str, ...] = BUILT_IN_ACTIONS
    """The built-in actions that it has kept as they are."""
    own_map: tuple[str, str] | None = None
    """The name and the text of the map that it comes with."""

    def kind(self, name: str) -> Kind | None:
        """Of an object such as "orc-2", or by its own name."""
        return next((kind for kind in self.kinds if kind.name == name.partition("-")[0]), None)

    def monster(self, name: str) -> Monster | None:
        kind = self.kind(name)
        return kind.monster if kind else None

    def action(self, move: str) -> Action | None:
        """The plug-in's action that a move such as "fireball-orc-2" is, if it is one."""
        return next((each for each in self.actions if each.name in (move, move.partition("-")[0])), None)


PLAIN = Rulebook()
