"""Recognises the format of a text from its content, and lists the formats in which a game can be copied.

Saved games (JSON) and move lists work for every game. A game may add its own formats through a `Notation`.
"""

import pkgutil
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from mcts import registry
from mcts.game import GameSpec
from mcts.position import Position
from mcts.records.json_format import read_json, to_json
from mcts.records.move_lists import read_moves
from mcts.records.record import Record
from mcts.records.text import MAX_BYTES, Text, check_limit, limit_factor
from mcts.system.garbage import collector_paused


@dataclass
class Collection:
    """The games that were read from a file or a pasted text."""

    records: list[Record]
    problems: list[str] = field(default_factory=list)
    """A message for each game that was skipped, which says which game, where and why."""


@dataclass(frozen=True)
class Format:
    """A format that belongs to one kind of game, such as SGF for Hex."""

    title: str
    marker: re.Pattern[str]
    """A text is taken to be in this format if this pattern is found in it."""
    read: Callable[[Text], Iterable[Record | str]]
    """Gives, for each game in a text, its record or the message that says why it cannot be read."""
    copy: Callable[[Record], str]
    """Writes the record's current position, for the clipboard."""
    suffix: str = ""
    """The ending of the names of this format's files, such as ".sgf"."""
    save: Callable[[Record], str] | None = None
    """Writes the whole game, for a file whose name ends in `suffix`. None if the format has no files."""


@dataclass(frozen=True)
class Notation:
    """The formats of one game. `GameSpec.notation` gives its location."""

    formats: tuple[Format, ...] = ()
    """The game's formats, with the usual one first."""
    read_moves: Callable[[Text, Position | None], Iterable[Record | str]] | None = None
    """Reads a move list, given the open board if there is one. None to use the general reader."""
    write_moves: Callable[[Record], str] | None = None
    """Writes a move list, if that needs more than the names of the moves."""
    own_list: re.Pattern[str] | None = None
    """A move list that contains this pattern belongs to this game, even if another game's board is open."""
    unsupported: Mapping[re.Pattern[str], str] = field(default_factory=dict)
    """For each format that is recognised but cannot be read, its pattern and the error message."""
    likely_list: re.Pattern[str] | None = None
    """If no board is open, a move list that contains this pattern belongs to this game if its moves are legal."""


def notation_of(spec: GameSpec) -> Notation:
    """Return a game's `Notation`, which is empty if the game has no formats of its own."""
    notation: Notation = pkgutil.resolve_name(spec.notation) if spec.notation else Notation()
    return notation


def notations() -> dict[str, Notation]:
    """Return the `Notation` of every registered game, by the game's name."""
    return {name: notation_of(registry.spec(name)) for name in registry.names()}


def game_formats() -> list[Format]:
    """Return the formats of all registered games."""
    return [file_format for notation in notations().values() for file_format in notation.formats]


def parse_records(content: str, board: Position | None = None) -> Collection:
    """Return the games in a text of any supported format.

    Args:
        content: The text.
        board: The position that is open, if any. A move list that names no game is read as this game. Without
            it, such a list goes to the first game whose `Notation` accepts it.

    Raises:
        ValueError: If the text is too large, or none of its games can be read.
    """
    check_limit(len(content), MAX_BYTES * limit_factor(content), "bytes")
    # Text that is copied from a chat is often inside a Markdown code fence.
    fenced = re.fullmatch(r"(?s)\s*+```(?:\w*+(?=\s*?\n))?(.*)```\s*+", content)
    text = Text(fenced[1] if fenced else content)
    if not text.content.strip():
        raise ValueError("it is empty")
    # A JSON object, possibly after some lines of comment.
    if re.match(r'\s*+(?:(?://|#).*+\s++){0,20}+\{\s*+(?:["}]|\Z)', text.content):
        return Collection([read_json(text)])
    for notation in notations().values():
        for marker, cause in notation.unsupported.items():
            if marker.search(text.content):
                raise ValueError(cause)
    for file_format in game_formats():
        if file_format.marker.search(text.content):
            return _collect(file_format.read(text))
    return _collect(_read_move_lists(text, board))


def _read_move_lists(text: Text, board: Position | None) -> Iterable[Record | str]:
    """Decide which game a text of move lists belongs to, and read it as that game."""
    for name in registry.names():
        titles = "|".join(map(re.escape, (name, registry.spec(name).title)))
        if heading := re.match(rf"(?i)\s*+(?:{titles})(?::|(?=\s))", text.content):
            # Replace the heading by spaces, so that error messages give the right columns.
            text = Text(re.sub(r"\S", " ", heading[0]) + text.content[heading.end() :])
            return _read_moves_on(text, board if board and board.name == name else registry.new_game(name))

    if board is None:
        for name, notation in notations().items():
            if notation.likely_list and notation.likely_list.search(text.content):
                with suppress(ValueError):
                    games = list(read_moves(text, registry.new_game(name)))
                    if all(isinstance(game, Record) for game in games):
                        return games
    for notation in notations().values():
        recognised = notation.own_list and notation.own_list.search(text.content)
        if notation.read_moves and (board is None or recognised):
            return notation.read_moves(text, None)
    assert board is not None
    return _read_moves_on(text, board)


def _read_moves_on(text: Text, board: Position) -> Iterable[Record | str]:
    read = notation_of(board.spec).read_moves or read_moves
    return read(text, board)


def _collect(reading: Iterable[Record | str]) -> Collection:
    """Run a reader to its end, and separate records from messages. Raises a ValueError if there is no record."""
    with collector_paused():
        games = list(reading)
    problems = [game for game in games if isinstance(game, str)]
    if len(problems) == len(games):
        others = f"; none of its {len(games):,} games can be read" if len(games) > 1 else ""
        raise ValueError(problems[0] + others)
    return Collection([game for game in games if isinstance(game, Record)], problems)


def _move_list(record: Record) -> str:
    write = notation_of(record.root.spec).write_moves
    return write(record) if write else ", ".join(record.shown.position.history)


@dataclass(frozen=True)
class CopyFormat:
    """A format in which a game can be copied to the clipboard."""

    title: str
    write: Callable[[Record], str]
    game: str | None = None
    """The name of the only game that it works for, or None if it works for all."""


def copy_formats() -> list[CopyFormat]:
    """Return all formats for copying. The first one that works for a game is that game's default."""
    specific = [
        CopyFormat(file_format.title, file_format.copy, game)
        for game, notation in notations().items()
        for file_format in notation.formats
    ]
    return [*specific, CopyFormat("Move list", _move_list), CopyFormat("Saved game", to_json)]
