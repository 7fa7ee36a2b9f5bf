"""Hex games as other programs write them: SGF, HexWorld links and move lists."""

from mcts.games.hex.formats.lists import LINK, read_link, read_move_list, to_link, to_move_list
from mcts.games.hex.formats.sgf_reader import read_sgf
from mcts.games.hex.formats.sgf_writer import line_to_sgf, to_sgf
from mcts.records.formats import Format, Notation
from mcts.records.sgf_syntax import GAME_START

NOTATION = Notation(
    (
        Format("SGF", GAME_START, read_sgf, line_to_sgf, ".sgf", to_sgf),
        Format("HexWorld link", LINK, read_link, to_link),
    ),
    read_move_list,
    to_move_list,
)
