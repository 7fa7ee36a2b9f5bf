"""Tells the formats apart by their content, and lists those that a position can be copied in."""

import gc
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from mcts.position import Position
from mcts.records.boards import BOARD_START, read_board, to_board
from mcts.records.gametree import Node
from mcts.records.hex_lists import LINK, hex_moves, read_link, read_move_list, to_link
from mcts.records.json_format import read_json, to_json
from mcts.records.record import Record
from mcts.records.sgf_reader import read_sgf
from mcts.records.sgf_syntax import GAME_START
from mcts.records.sgf_writer import to_sgf
from mcts.records.text import MAX_BYTES, Text, check_limit


@dataclass
class Collection:
    """The games in a file or a pasted text. There is at least one."""

    records: list[Record]
    problems: list[str] = field(default_factory=list)
    """For each game that was skipped: which it is, where and why."""


def parse_records(content: str, board: Position | None = None) -> Collection:
    """Read any format. A move list names no game, so it is played from the start of `board`'s, or else Hex."""
    check_limit(len(content), MAX_BYTES, "bytes")
    fenced = re.fullmatch(r"(?s)\s*+```\w*+(.*)```\s*+", content)  # as it is copied from a chat
    text = Text(fenced[1] if fenced else content)
    if not text.content.strip():
        raise ValueError("it is empty")
    if re.match(r'\s*+\{\s*+(?:["}]|\Z)', text.content):
        return Collection([read_json(text)])
    if GAME_START.search(text.content):
        return _sgf_collection(text)
    if BOARD_START.match(text.content):
        return Collection([read_board(text)])
    if LINK.search(text.content):
        return Collection([read_link(text)])
    if board is None:
        return Collection([read_move_list(text)])
    if board.name == "hex":
        return Collection([read_move_list(text, board.options["size"])])
    return Collection([_read_named_moves(text, board)])


def _sgf_collection(text: Text) -> Collection:
    collecting = gc.isenabled()
    gc.disable()  # it would visit every new node again and again, and double the time
    try:
        games = list(read_sgf(text))
    finally:
        if collecting:
            gc.enable()
    problems = [game for game in games if isinstance(game, str)]
    if len(problems) == len(games):
        others = f"; none of its {len(games):,} games can be read" if len(games) > 1 else ""
        raise ValueError(problems[0] + others)
    return Collection([game for game in games if isinstance(game, Record)], problems)


def _read_named_moves(text: Text, board: Position) -> Record:
    """Moves by name, as `_move_list` writes them. Commas are needed only where a name has a space."""
    root = node = Node(board.spec, setup=board.options)
    for piece in re.finditer(r"[^,\n]+", text.content):
        words = [word for word in piece[0].split() if not re.fullmatch(r"\d+\.", word)]
        whole = " ".join(words)
        one_move = whole.casefold() in map(str.casefold, node.position.legal_moves())
        for move in [whole] if one_move else words:
            try:
                node = node.play(move[:100])
            except ValueError as error:
                raise ValueError(f"move {len(node.position.history) + 1}: {error}") from None
    if node is root:
        raise ValueError("there are no moves in it")
    return Record(root)


def _shown(record: Record) -> Node:
    return record.current or record.root.end


def _move_list(record: Record) -> str:
    node = _shown(record)
    return " ".join(hex_moves(node)) if record.game == "hex" else ", ".join(node.position.history)


def _position_sgf(record: Record) -> str:
    """Only the line that leads to the position, so that another program opens on it."""
    copy = None
    for node in _shown(record).path():
        copy = Node(node.spec, copy, node.move, node.setup)
        copy.comment = node.comment
    assert copy is not None
    return to_sgf(Record(copy.root, info=record.info))


@dataclass(frozen=True)
class CopyFormat:
    title: str
    write: Callable[[Record], str]
    game: str | None = None
    """The one game that it is for, if not all."""


COPY_FORMATS = (
    CopyFormat("SGF", _position_sgf, "hex"),
    CopyFormat("HexWorld link", lambda record: to_link(_shown(record)), "hex"),
    CopyFormat("Tic-Tac-Toe board", lambda record: to_board(_shown(record).position), "tictactoe"),
    CopyFormat("Move list", _move_list),
    CopyFormat("Saved game", to_json),
)
"""The first that suits a game is its usual one."""
