"""Tells the formats apart by their content. Beside saved games and move lists, a game may have its own."""

import gc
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
from mcts.records.text import MAX_BYTES, Text, check_limit, room_for


@dataclass
class Collection:
    """The games in a file or a pasted text. There is at least one."""

    records: list[Record]
    problems: list[str] = field(default_factory=list)
    """For each game that was skipped: which it is, where and why."""


@dataclass(frozen=True)
class Format:
    """A way in which other programs write down one game."""

    title: str
    marker: re.Pattern[str]
    """A text is in this format if this is found in it."""
    read: Callable[[Text], Iterable[Record | str]]
    """For each game in the text, its record or why it cannot be read."""
    copy: Callable[[Record], str]
    """The position on the board."""
    suffix: str = ""
    save: Callable[[Record], str] | None = None
    """The whole game, for a file whose name ends in `suffix`."""


@dataclass(frozen=True)
class Notation:
    """What a game's `GameSpec.notation` names."""

    formats: tuple[Format, ...] = ()
    """The usual one first."""
    read_moves: Callable[[Text, Position | None], Iterable[Record | str]] | None = None
    write_moves: Callable[[Record], str] | None = None
    """For a move list that is more than the moves' names."""
    own_list: re.Pattern[str] | None = None
    """A move list in which this is found is this game's, whichever board is open."""
    unsupported: Mapping[re.Pattern[str], str] = field(default_factory=dict)
    """What to say of other programs' formats that are known but not read."""
    likely_list: re.Pattern[str] | None = None
    """With no board open, a move list in which this is found is this game's if its moves are legal there."""


def notation_of(spec: GameSpec) -> Notation:
    found: Notation = pkgutil.resolve_name(spec.notation) if spec.notation else Notation()
    return found


def notations() -> dict[str, Notation]:
    return {name: notation_of(registry.spec(name)) for name in registry.names()}


def own_formats() -> list[Format]:
    """Those of every game."""
    return [kind for notation in notations().values() for kind in notation.formats]


def parse_records(content: str, board: Position | None = None) -> Collection:
    """Read any format. A move list that names no game is `board`'s, or else the first that has such lists."""
    check_limit(len(content), MAX_BYTES * room_for(content), "bytes")
    fenced = re.fullmatch(
        r"(?s)\s*+```(?:\w*+(?=\s*?\n))?(.*)```\s*+", content
    )  # as it is copied from a chat
    text = Text(fenced[1] if fenced else content)
    if not text.content.strip():
        raise ValueError("it is empty")
    if re.match(r'\s*+(?:(?://|#).*+\s++){0,20}+\{\s*+(?:["}]|\Z)', text.content):
        return Collection([read_json(text)])
    for notation in notations().values():
        for marker, cause in notation.unsupported.items():
            if marker.search(text.content):
                raise ValueError(cause)
    for kind in own_formats():
        if kind.marker.search(text.content):
            return _collect(kind.read(text))
    return _collect(_read_move_lists(text, board))


def _read_move_lists(text: Text, board: Position | None) -> Iterable[Record | str]:
    for name in registry.names():
        titles = "|".join(map(re.escape, (name, registry.spec(name).title)))
        if heading := re.match(rf"(?i)\s*+(?:{titles})(?::|(?=\s))", text.content):
            text = Text(re.sub(r"\S", " ", heading[0]) + text.content[heading.end() :])
            board = board if board and board.name == name else registry.new_game(name)
            break
    else:
        for name, notation in notations().items() if board is None else ():
            if notation.likely_list and notation.likely_list.search(text.content):
                with suppress(ValueError):
                    games = list(read_moves(text, registry.new_game(name)))
                    if all(isinstance(game, Record) for game in games):
                        return games
        for notation in notations().values():
            own = notation.own_list and notation.own_list.search(text.content)
            if notation.read_moves and (board is None or own):
                return notation.read_moves(text, None)
    assert board is not None
    if read := notation_of(board.spec).read_moves:
        return read(text, board)
    return read_moves(text, board)


def _collect(reading: Iterable[Record | str]) -> Collection:
    collecting = gc.isenabled()
    gc.disable()  # it would visit every new node again and again, and double the time
    try:
        games = list(reading)
    finally:
        if collecting:
            gc.enable()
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
    title: str
    write: Callable[[Record], str]
    game: str | None = None
    """The one game that it is for, if not all."""


def copy_formats() -> list[CopyFormat]:
    """The first that suits a game is its usual one."""
    own = [
        CopyFormat(kind.title, kind.copy, game) for game, each in notations().items() for kind in each.formats
    ]
    return [*own, CopyFormat("Move list", _move_list), CopyFormat("Saved game", to_json)]
