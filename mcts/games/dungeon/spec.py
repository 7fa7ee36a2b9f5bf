"""A dungeon's entry in the registry: its options, its levels and its strongest search."""

import os
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any

import msgspec

from mcts.game import GameSpec, Level
from mcts.games.dungeon import maps, rules
from mcts.games.dungeon.manual import rules_text
from mcts.games.dungeon.rulebook import Rulebook
from mcts.schema import about


class Options(msgspec.Struct, frozen=True):
    dice: Annotated[
        bool, about("Dice", "Roll for hits and damage. Off, he always hits for fixed damage.")
    ] = True
    awake: Annotated[bool, about("Monsters awake", "Monsters attack when he stops within their range.")] = (
        True
    )
    map: Annotated[str, about("Map", f"{', '.join(maps.SHIPPED)}, a map's file, or its text.")] = "crypt"


def embed_map(options: Mapping[str, Any], book: Rulebook) -> Mapping[str, Any]:
    """Put a map file's text in place of its path, so that a saved game stands alone."""
    source, names = options.get("map"), maps.names(book)
    is_path = isinstance(source, str) and source not in names and not maps.is_text(source, book)
    if not (is_path or isinstance(source, os.PathLike)):
        return options
    path = str(source)
    if not os.path.exists(path):
        raise ValueError(f"there is no map file {path!r}; the shipped maps are {', '.join(names)}")
    return {**options, "map": maps.read(path, book)}


def spec_of(book: Rulebook, kind: type[rules.Dungeon], first_map: str) -> GameSpec:
    field = "map", Options.__annotations__["map"], first_map
    own_options = msgspec.defstruct("Options", [field], bases=(Options,))
    return GameSpec(
        name="dungeon",
        title="Dungeon",
        rules=rules_text(book),
        create=lambda options: kind._make(
            rules.build(maps.load(options.map, book), options.dice, options.awake, book)
        ),
        options=Options if first_map == Options().map else own_options,
        embed=partial(embed_map, book=book),
        levels=(
            Level("Page", "UCT, 1,000 iterations a decision.", "uct", {"iterations": 1_000}),
            Level("Squire", "Biased playouts, 1,000 iterations a decision.", "biased", {"iterations": 1_000}),
            Level("Knight", "The strongest search, 20,000 iterations.", "strongest", {"iterations": 20_000}),
            Level(
                "Strongest", "The strongest search, two seconds a decision.", "strongest", {"seconds": 2.0}
            ),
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
