"""The grammar of SGF, read in one pass. It knows no game.

General SGF parsers stop at the first fault and cannot say where it is. Here a fault spoils only its own game.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeAlias

from mcts.records.text import MAX_GAMES, MAX_NESTING, MAX_NODES, check_limit, quoted

Properties: TypeAlias = dict[str, list[str]]
"""Each property's values, still escaped."""

_VALUE = r"[^\\\]]*+(?:\\.?[^\\\]]*+)*+"
_VALUES = re.compile(rf"\[({_VALUE})", re.DOTALL)
# Little Golem does not escape names, so a name ends only at a bracket that more SGF follows.
_NAME = r"(?:(?!\(;)[^\\\n]|\\(?=\](?:PW|SZ)\[)|\\(?!\](?:PW|SZ)\[)[^\n]){0,100}?"
_MORE_SGF = r"[;()\s]{0,100}+(?:[A-Z][A-Za-z]{0,20}\s?\[|\Z)"
_TOKEN = re.compile(
    rf"""(?P<move>;\s*+(?P<colour>[BW])\[(?P<cell>\w*+)\](?!\s*+\[))
    | (?P<mark>[;()])
    | (?P<player>(?P<side>P[BW])\[(?P<name>{_NAME})\](?={_MORE_SGF}))
    | (?P<property>(?P<key>[A-Za-z]++)\s*+(?P<values>(?:\[{_VALUE}(?:\]\s*+|\Z))++))
    | (?P<stray>[A-Za-z]++|[^\s;()A-Za-z]++)""",
    re.VERBOSE | re.DOTALL,
)
GAME_START = re.compile(r"\(\s*+;\s*+(?:[;()]|[A-Za-z]*+\s*+(?:\[|\Z))")
_SWALLOWED_START = re.compile(r"\(\s*+;\s*+[A-Z]{2}\[[^\[\]]*+\]")
_LOOSE_MOVE = re.compile(r"[\s)]*+;\s*+[BW]\[")
_ROOT_ONLY = ("FF", "GM", "SZ")
_CUT_OFF = "the game is cut off before its closing bracket"


@dataclass
class SgfGame:
    """A game's nodes in the order of the file, so a node's first child comes straight after it."""

    start: int
    nodes: list[Properties] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    """The index of each node's parent; the root's is -1."""
    offsets: list[int] = field(default_factory=list)
    fault: tuple[int, str] | None = None
    """The offset and the cause of the first error of syntax."""

    def main_line(self, index: int = 0) -> Iterator[Properties]:
        """The nodes from this one on, by first children."""
        yield self.nodes[index]
        while (index := index + 1) < len(self.nodes) and self.parents[index] == index - 1:
            yield self.nodes[index]

    def fail(self, offset: int, cause: str) -> int:
        self.fault = self.fault or (offset, cause)
        return offset


def parse_games(text: str, room: int = 1) -> Iterator[SgfGame]:
    """Every game in a collection. Text before, between and after them is passed over. `room` widens the limits."""
    starts = islice(GAME_START.finditer(text), MAX_GAMES * room + 1)
    check_limit(sum(1 for _ in starts), MAX_GAMES * room, "games and variations in a file")
    offset = 0
    while start := GAME_START.search(text, offset):
        game = SgfGame(start.start())
        offset = _parse_game(text, game, room)
        if not any(game.nodes):
            game.fail(game.start, "there is nothing in these brackets")
        yield game


def _parse_game(text: str, game: SgfGame, room: int) -> int:
    """Fill in `game`, and return the offset from which to look for the next."""
    nodes, parents, offsets = game.nodes, game.parents, game.offsets
    forks: list[int] = []  # for each open bracket, the node that it continues from
    last, opened_at, first_in_bracket = -1, game.start, 0
    node: Properties | None = None
    most = MAX_NODES * room
    deepest = MAX_NESTING if room == 1 else most
    for token in _TOKEN.finditer(text, game.start):
        kind = token.lastgroup
        if kind == "move" or token[0] == ";":
            node = {token["colour"]: [token["cell"]]} if kind == "move" else {}
            parents.append(last)
            offsets.append(token.start())
            last = len(nodes)
            nodes.append(node)
            if last >= most:
                check_limit(len(nodes), most, "moves in a game")
        elif token[0] == "(":
            forks.append(last)
            node, opened_at, first_in_bracket = None, token.start(), len(nodes)
            check_limit(len(forks), deepest, "variations inside one another")
        elif token[0] == ")":
            node, last = None, forks.pop()
            if not forks:
                if _LOOSE_MOVE.match(text, token.end()):
                    game.fail(token.start(), "this bracket closes the game, but more moves follow")
                return token.end()
        elif kind == "stray" or node is None:
            at_end = token.end() == len(text)
            game.fail(token.start(), _CUT_OFF if at_end else f"{quoted(token[0])} does not belong here")
        elif kind == "player":
            node[token["side"]] = [token["name"]]
        else:
            key, values = _key(token["key"]), token["values"]
            # A game that was cut off runs into the next one: inside a value, or as a seeming variation.
            if "(" in values and (swallowed := _swallowed_start(values)) is not None:
                return game.fail(token.start("values") + swallowed, _CUT_OFF)
            if key in _ROOT_ONLY and last == first_in_bracket and len(forks) > 1:
                return game.fail(opened_at, _CUT_OFF)
            node.setdefault(key, []).extend(_VALUES.findall(values))
    game.fail(len(text.rstrip()), _CUT_OFF)
    return len(text)


def _swallowed_start(values: str) -> int | None:
    found = _SWALLOWED_START.search(values)
    return found.start() if found and not found[0].endswith("\\]") else None


def _key(name: str) -> str:
    """Old files spell AB as AddBlack, and people type it as ab."""
    return name if name.isupper() else "".join(filter(str.isupper, name)) or name.upper()


def unescape(value: str) -> str:
    """A backslash protects the next character, or joins two lines."""
    return re.sub(r"\\(?:\n|(.))", lambda match: match[1] or "", value) if "\\" in value else value


def escape(text: str) -> str:
    return re.sub(r"([\\\[\]])", r"\\\1", text)
