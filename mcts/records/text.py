"""From a file's bytes to clean text, the limits on what is read, and places in that text."""

import bisect
import re
from functools import cached_property

from mcts import storage

MAX_BYTES = 32_000_000
MAX_GAMES = 100_000
"""In one file, counting each variation as a game."""
MAX_NODES = 100_000
"""In one game."""
MAX_NESTING = 10_000
"""Of variations within variations."""

_DECLARED = re.compile(
    rb"(?i)CA\[\s*(iso-8859-(?!1\b)\d+|(?:windows-|cp)\d+|koi8-[ru]|gb\w+|big5|shift.jis|euc-\w+)\s*\]"
)


class LimitError(ValueError):
    """The input is past a limit, so none of it is read."""


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise LimitError(f"too large: the limit is {limit:,} {what}")


def decode(data: bytes) -> str:
    """SGF may name its encoding."""
    declared = _DECLARED.search(data)
    return storage.decode(data, declared[1].decode("latin-1") if declared else "")


def quoted(text: str) -> str:
    """A piece of the input, short enough for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


class Text:
    """Input with plain line ends, which can say where an offset is."""

    def __init__(self, content: str) -> None:
        self.content = content.lstrip("\ufeff").rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")

    def place(self, offset: int) -> str:
        line = bisect.bisect_right(self._line_starts, offset)
        return f"line {line}, column {offset - self._line_starts[line - 1] + 1}"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.content))]
