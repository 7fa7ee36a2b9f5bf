"""What a plug-in calls to extend the dungeon. All that it is given is checked here. See docs/dungeon.md."""

import inspect
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

from mcts.game import GameSpec
from mcts.games.dungeon import maps, things
from mcts.games.dungeon.actions import dungeon_class
from mcts.games.dungeon.rulebook import BUILT_IN_ACTIONS, Action, Rulebook
from mcts.games.dungeon.rules import max_hp, slay
from mcts.games.dungeon.spec import spec_of
from mcts.games.dungeon.state import Numbers, ticks
from mcts.games.dungeon.things import MAX_DAMAGE, PLAIN_KINDS, Kind
from mcts.system.locations import resource

__all__ = ["Action", "Monster", "extend", "max_hp", "slay"]

MOST_ADDED = 12  # actions, and monsters
MOST_DICE = 4
_MOST = 1000
_TIMES = ("time_limit", "attack_range", "rest_time")
_LOWEST = {"attack_bonus": -20, "attack_range": 0, "rest_hp": 0, "spell_cost": 0, "smite_cost": 0}
_TAKEN = {"hit", "miss", "enemy", "level", "start", "monster", "hero", "grave", "bones"}
_TINTS = (
    "#9a5fd0",
    "#3080e0",
    "#e0702a",
    "#20b0b0",
    "#d04a90",
    "#c0b030",
)  # so that none is taken for an orc


@dataclass(frozen=True)
class Monster:
    """A new monster, or under the name of a built-in one, what changes in that one."""

    name: str
    symbol: str | None = None
    """Its letter on a map."""
    _: KW_ONLY
    armour: int | None = None
    damage: str | None = None
    """Its dice, such as "2d6 + 1"."""
    fixed_damage: int | None = None
    """With the dice off. By default their mean, rounded down."""
    xp: int | None = None
    picture: str | None = None
    """The name of a picture in resources/dungeon, or the text of an SVG file."""
    colour: str | None = None
    """Such as "#9a5fd0". The picture is tinted with it."""


def extend(
    name: str,
    *,
    title: str = "",
    actions: Iterable[Action] = (),
    monsters: Iterable[Monster] = (),
    without: Iterable[str] = (),
    map: str = "crypt",
    weights: Callable[..., None] | None = None,
    evaluate: Callable[..., None] | None = None,
    **numbers: float,
) -> GameSpec:
    """A game of its own: the dungeon with these changes. `numbers` are fields of `Numbers`, with times in seconds."""
    kinds = _kinds(_listed(monsters, Monster, "monsters"))
    own, gone = _listed(actions, Action, "actions"), [without] if isinstance(without, str) else list(without)
    for action in own:
        _check_action(action, kinds)
    for each in gone:
        _require(each in BUILT_IN_ACTIONS, f"without takes {', '.join(BUILT_IN_ACTIONS)}, not {each!r}")
    gone += [action.name for action in own]
    kept = tuple(each for each in BUILT_IN_ACTIONS if each not in gone)
    book = Rulebook(_numbers(numbers), kinds, tuple(own), kept)
    if map not in maps.SHIPPED:
        try:
            maps.parse(map, book)
        except maps.MapError as error:
            raise ValueError(
                f"map takes {', '.join(maps.SHIPPED)} or a map's text; in that, {error}"
            ) from None
        map_name = f"own-{name}" if name in maps.SHIPPED else name
        book, map = replace(book, own_map=(map_name, map)), map_name
    methods = {name: method for name, method in {"weights": weights, "evaluate": evaluate}.items() if method}
    spec = spec_of(book, dungeon_class(book, methods), map)
    return replace(spec, name=name, title=title or name.replace("_", " ").capitalize(), base=spec.name)


def _listed(given: Any, kind: type, noun: str) -> list[Any]:
    items: list[Any] = [given] if isinstance(given, kind) else list(given)
    _require(all(isinstance(item, kind) for item in items), f"{noun} must be a list of {kind.__name__}")
    _require(len(items) <= MOST_ADDED, f"the limit is {MOST_ADDED} {noun}")
    names = [item.name for item in items]
    for name in names:
        plain = re.fullmatch("[a-z][a-z_]*|level-up", str(name)) and name not in _TAKEN
        _require(plain, f"{name!r} cannot be a name: take another, of lower-case letters and _")
        _require(names.count(name) == 1, f"two {noun} are called {name}")
    return items


def _numbers(given: dict[str, float]) -> Numbers:
    for name, value in given.items():
        _require(name in Numbers._fields, f"unknown number {name!r}; there are: {', '.join(Numbers._fields)}")
        _check_number(name, value, _LOWEST.get(name, 1), tenths=name in _TIMES)
    return Numbers(**{name: ticks(value) if name in _TIMES else int(value) for name, value in given.items()})


def _kinds(monsters: list[Monster]) -> tuple[Kind, ...]:
    kinds = {kind.name: kind for kind in PLAIN_KINDS}
    for monster in monsters:
        old = kinds.get(monster.name)
        free = monster.name not in BUILT_IN_ACTIONS and (old is None or old.monster)
        _require(free, f"a monster cannot be called {monster.name}")
        symbol = monster.symbol or (old.symbol if old else "")
        taken = [kind.symbol for kind in kinds.values() if kind is not old]
        fit = re.fullmatch("[A-Za-z]", str(symbol)) and symbol not in taken
        _require(fit, f"the {monster.name} needs a letter for maps, other than {' '.join(taken)}")
        _require(
            not old or symbol == old.symbol, f"the {monster.name} keeps its letter, for the maps that have it"
        )
        picture = monster.picture or (old.picture if old else "orc")
        _check_picture(picture)
        tint = _TINTS[(len(kinds) - len(PLAIN_KINDS)) % len(_TINTS)]
        colour = monster.colour or ("" if old or monster.picture else tint)
        _require(re.fullmatch("|#[0-9a-fA-F]{6}", str(colour)), f"a colour is like #9a5fd0, not {colour!r}")
        kinds[monster.name] = Kind(monster.name, symbol, picture, _statistics(monster, old), colour)
    return tuple(kinds.values())


def _statistics(monster: Monster, old: Kind | None) -> things.Monster:
    values = old.monster._asdict() if old and old.monster else {}
    for name in () if values else ("armour", "damage", "xp"):
        _require(getattr(monster, name) is not None, f"the {monster.name} needs its {name}")
    if monster.damage is not None:
        written = re.fullmatch(
            r"(\d{0,3})d(\d{1,3})([+-]\d{1,3})?", "".join(str(monster.damage).lower().split())
        )
        if not written:
            raise ValueError(f'damage is written like "2d6 + 1", not {monster.damage!r}')
        dice, sides, bonus = int(written[1] or 1), int(written[2]), int(written[3] or 0)
        fit = (
            1 <= dice <= MOST_DICE and sides > 0 and dice + bonus >= 1 and dice * sides + bonus <= MAX_DAMAGE
        )
        _require(fit, f"damage takes 1 to {MOST_DICE} dice that deal 1 to {MAX_DAMAGE}, not {monster.damage}")
        values |= {
            "dice": dice,
            "sides": sides,
            "bonus": bonus,
            "fixed_damage": dice * (sides + 1) // 2 + bonus,
        }
    for name in ("armour", "fixed_damage", "xp"):
        if (value := getattr(monster, name)) is not None:
            _check_number(f"the {monster.name}'s {name}", value, 0)
            values[name] = int(value)
    return things.Monster(**values)


def _check_action(action: Action, kinds: tuple[Kind, ...]) -> None:
    name, names = action.name, [kind.name for kind in kinds]
    _require(name not in names, f"an action cannot be called {name}, since an object is")
    targets = ["monster", *names]
    _require(
        action.target in (None, *targets), f"a target is one of {', '.join(targets)}, not {action.target!r}"
    )
    _require(name != "level-up" or not action.target, "level-up cannot have a target")
    _require(action.walks or action.target, f"{name} has no target, so walks would have no effect")
    arguments = ("game", "state", "thing") if action.target else ("game", "state")
    for role, function in (("effect", action.effect), ("allowed", action.allowed)):
        fit = inspect.isfunction(function) and function.__code__.co_argcount == len(arguments)
        optional = role == "allowed" and function is None
        _require(fit or optional, f"{role} of {name} must be a function of ({', '.join(arguments)})")
    _check_number(f"seconds of {name}", action.seconds, 0, tenths=True)
    _check_number(f"mana of {name}", action.mana, 0)
    if action.uses is not None:
        _check_number(f"uses of {name}", action.uses, 1)
    positive = isinstance(action.weight, int | float) and 0 < action.weight < math.inf
    _require(positive, f"weight of {name} must be a positive number, not {action.weight!r}")
    _check_picture(action.picture)


def _check_picture(picture: str) -> None:
    shipped = sorted(file.stem for file in resource("dungeon").iterdir())
    known = picture in shipped or "<svg" in str(picture)
    _require(known, f"a picture is the text of an SVG file or one of {', '.join(shipped)}, not {picture!r}")


def _check_number(name: str, value: Any, lowest: int, *, tenths: bool = False) -> None:
    in_range = isinstance(value, int | float) and lowest <= value <= _MOST
    fit = in_range and (math.isclose(ticks(value), value * 10) if tenths else isinstance(value, int))
    noun = "seconds in whole tenths" if tenths else "a whole number"
    _require(fit, f"{name} must be {noun} from {lowest} to {_MOST:,}, not {value!r}")


def _require(holds: object, broken: str) -> None:
    if not holds:
        raise ValueError(broken)
