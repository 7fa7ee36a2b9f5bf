"""Sir Uthgard's dungeon: empty every chest in time, and live."""

import os
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec

from mcts.game import GameSpec, Level
from mcts.games.dungeon import maps, rules
from mcts.schema import about

RULES = """\
Sir Uthgard has 200 seconds to empty every chest. He loses if his HP reaches 0 or time runs out. He walks the
quickest way to whatever you choose, at 0.5 s a step and 0.7 s a diagonal one.

| Action | Needs | Takes | Gives |
|---|---|---|---|
| Open a chest | | the walk | 5 coins |
| Attack a monster | | the walk + 1 s | an exchange of blows |
| Health potion | a wound | the walk | full HP |
| Mana potion | under 10 mana | the walk | 10 mana |
| Rest | a wound | 5 s | 2 HP |
| Level up | 10 XP per level | all his XP | 10 more maximum HP, but no healing |
| Teleport | level 2 | 5 mana | a jump to the start |
| Shield | a shield under 5 | 5 mana | a shield of 5 |
| Smite | a skeleton | 2 mana, the walk + 1 s | a kill without a wound |

In an exchange of blows he always takes the monster's damage, shield first, and kills it if his d20 + 7 reaches
its armour class. With the dice off he always kills, and the damage is fixed.

| Monster | Armour | Kill chance | Damage | Without dice | XP |
|---|---|---|---|---|---|
| Skeleton | 10 | 90% | 1d6 | 2 | 3 |
| Orc | 14 | 70% | 1d10 + 2 | 5 | 10 |
| Dragon | 18 | 50% | 2d12 | 10 | 20 |

Monsters never move. If they are awake and he *stops* within 2.5 s of one, it attacks until one of the two is
dead, even after the last chest. Walking past is safe.
"""


class Options(msgspec.Struct, frozen=True):
    dice: Annotated[
        bool, about("Dice", "Roll for hits and damage. Off, he always hits for fixed damage.")
    ] = True
    awake: Annotated[bool, about("Monsters awake", "Monsters attack when he stops within 2.5 s of them.")] = (
        True
    )
    map: Annotated[str, about("Map", f"{', '.join(maps.SHIPPED)}, a map's file, or its text.")] = "crypt"


def embed_map(options: Mapping[str, Any]) -> Mapping[str, Any]:
    """Put a map file's text in place of its path, so that a saved game stands alone."""
    source = options.get("map")
    is_path = isinstance(source, str) and source not in maps.SHIPPED and not maps.is_text(source)
    if not (is_path or isinstance(source, os.PathLike)):
        return options
    path = str(source)
    if not os.path.exists(path):
        raise ValueError(f"there is no map file {path!r}; the shipped maps are {', '.join(maps.SHIPPED)}")
    return {**options, "map": maps.read(path)}


SPEC = GameSpec(
    name="dungeon",
    title="Dungeon",
    rules=RULES,
    create=lambda options: rules.build(maps.load(options.map), options.dice, options.awake),
    options=Options,
    embed=embed_map,
    levels=(
        Level("Page", "UCT, 1,000 iterations a decision.", "uct", {"iterations": 1_000}),
        Level("Squire", "Biased playouts, 1,000 iterations a decision.", "biased", {"iterations": 1_000}),
        Level("Knight", "The strongest search, 20,000 iterations.", "strongest", {"iterations": 20_000}),
        Level("Strongest", "The strongest search, two seconds a decision.", "strongest", {"seconds": 2.0}),
    ),
    defaults={"exploration": 0.3},
    tuning={"rave": {"exploration": 0.1}},
    strongest={
        "policy": "biased",
        "transpositions": True,
        "backup": "expected",
        "selection": "puct",
        "exploration": 1.0,
    },
)
