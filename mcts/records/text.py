"""Clean text, the limits on what is read, and places in that text."""

import bisect
import re
from functools import cached_property

MAX_BYTES = 32_000_000
MAX_GAMES = 100_000
"""In one file, counting each variation as a game."""
MAX_NODES = 100_000
"""In one game."""
MAX_NESTING = 10_000
"""Of variations within variations."""

MAX_SET_UP = 5_000_000
"""Stones in all the set-ups of one game."""
OWN_ROOM = 10
"""A file that MCTS Lab wrote may be this many times as large, so that whatever was opened can be saved."""

_OWN = re.compile(r'"format": "mcts-lab game"|AP\[MCTS Lab:')


class LimitError(ValueError):
    """The input is past a limit, so none of it is read."""


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise LimitError(f"too large: the limit is {limit:,} {what}")


def room_for(start: str) -> int:
    """By how much the limits are multiplied for a file that starts so."""
    return OWN_ROOM if _OWN.search(start, 0, 60) else 1


def quoted(text: str) -> str:
    """A piece of the input, short enough for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


class Text:
    """Input with plain line ends, which can say where an offset is."""

    def __init__(self, content: str) -> None:
        self.content = content.lstrip("\ufeff").rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")
        self.room = room_for(self.content)

    def place(self, offset: int) -> str:
        line = bisect.bisect_right(self._line_starts, offset)
        return f"line {line}, column {offset - self._line_starts[line - 1] + 1}"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.content))]
