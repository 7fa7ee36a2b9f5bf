"""SGF's CA property, by which each game in a file names its own encoding."""

import codecs
import contextlib
import re
from itertools import groupby

from mcts.records.text import MAX_GAMES, check_limit
from mcts.system import storage

_BRACKET = re.compile(rb"\(\s*+;")
_ROOT_ONLY = re.compile(rb"(?<![A-Z])(?:FF|GM|SZ|CA)\s*+\[[^\[\]\\]{1,40}\]")
_DECLARED = re.compile(rb"CA(?<![A-Z]CA)\s*+\[\s*+([-\w. :]{1,40})\]")
_SYNTAX = "(;\\\\[])"


def decode(data: bytes) -> str:
    """The text of a game file. What declares nothing, or is not in the encoding that it declares, is detected."""
    # A saved game may quote SGF, and an editor that adds a byte-order mark has changed the encoding.
    if data.lstrip().startswith((b"{", codecs.BOM_UTF8)) or not _DECLARED.search(data):
        return storage.decode(data)
    games = [(game, _as_declared(game)) for game in _games(data)]
    pieces = []
    for undeclared, run in groupby(games, lambda game: game[1] is None):
        if undeclared:
            pieces.append(storage.decode(b"".join(game for game, _ in run)))
        else:
            pieces += [text or "" for _, text in run]
    return "".join(pieces)


def _games(data: bytes) -> list[bytes]:
    """Cut at each root. Brackets cannot be matched yet: in Shift JIS, half a character may look like one."""
    starts = [0]
    searched = 0
    for found in _ROOT_ONLY.finditer(data):
        brackets = [bracket.start() for bracket in _BRACKET.finditer(data, searched, found.start())]
        starts += brackets[-1:]
        searched = found.end()
        check_limit(len(starts) - 1, MAX_GAMES, "games and variations in a file")
    return [
        data[start:end] for start, end in zip(starts, [*starts[1:], len(data)], strict=True) if end > start
    ]


def _as_declared(game: bytes) -> str | None:
    if declared := _DECLARED.search(game):
        with contextlib.suppress(LookupError, ValueError):
            name = codecs.lookup(declared[1].decode()).name
            if _SYNTAX.encode().decode(name) == _SYNTAX:  # or the declaration could not have been read
                return game.decode("cp1252" if name == "iso8859-1" else name)  # as Windows means it
    return None
