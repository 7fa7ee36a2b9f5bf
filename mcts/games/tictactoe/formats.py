"""A Tic-Tac-Toe board as text: ``[[1,0,2],[0,0,0],[0,0,0]]``, where 1 is X and 2 is O."""

import re
from collections.abc import Iterator

from mcts.games import new_game
from mcts.games.cells import cell_name
from mcts.records.formats import Format, Notation
from mcts.records.gametree import Node
from mcts.records.record import Record
from mcts.records.text import Text, quoted

_ROW = r"\[([012]),([012]),([012]),?\]"


def read_board(text: Text) -> Iterator[Record]:
    """O is to move if X has more marks, and else X."""
    written = "".join(text.content.split())
    match = re.fullmatch(rf"\[{_ROW},{_ROW},{_ROW},?\]", written)
    if match is None:
        raise ValueError(
            f"a Tic-Tac-Toe board is three rows of three numbers, each 0, 1 or 2, not {quoted(written)}"
        )
    x, o = ([cell_name(cell, 3) for cell in range(9) if match[cell + 1] == mark] for mark in "12")
    yield Record(Node.starting_at(new_game("tictactoe", x=x, o=o, to_move="o" if len(x) > len(o) else "x")))


def to_board(record: Record) -> str:
    position = record.shown.position
    rows = position.game.grid(position.state)
    return str([[".XO".index(mark) for mark in row] for row in rows]).replace(" ", "")


NOTATION = Notation((Format("Tic-Tac-Toe board", re.compile(r"\A\s*+\[\s*+\["), read_board, to_board),))
