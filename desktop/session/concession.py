"""A game that ends before its rules say so, and how a record's details keep that."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, cast

from mcts.records import Node

How = Literal["resigned", "ran out of time"]
KEY = "conceded"


@dataclass(frozen=True)
class Concession:
    node: Node
    player: int
    how: How

    @property
    def name(self) -> str:
        return self.node.position.facts.players[self.player]

    def info(self, root: Node) -> dict[str, str]:
        """Like any result it is the main line's, so there is nothing to say once it is off that line."""
        line = root.line()
        if self.node not in line:
            return {}
        words = f"{self.name} {self.how} after move {line.index(self.node)}"
        sgf = f"{'WB'[self.player == 1]}+{'Resign' if self.how == 'resigned' else 'Time'}"
        coloured = self.node.position.facts.players == ("Black", "White")
        return {KEY: words, "result": sgf if coloured else f"{self.name} {self.how}"}

    @classmethod
    def read(cls, info: Mapping[str, str], root: Node) -> "Concession | None":
        found = re.fullmatch(r"(.+) (resigned|ran out of time) after move (\d{1,9})", info.get(KEY, ""))
        if found is None or int(found[3]) >= len(line := root.line()):
            return None
        node = line[int(found[3])]
        names = node.position.facts.players
        return cls(node, names.index(found[1]), cast(How, found[2])) if found[1] in names else None
