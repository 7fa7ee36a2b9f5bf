"""The rules of Tic-Tac-Toe. Each player's marks are nine bits, and a move is row * 3 + column."""

from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np

from mcts.game import OVER, Facts, Floats, GameSpec, Headline, Ints, ladder, two_player_rewards
from mcts.games.cells import Symmetry, bits, cell_name, mover_first, set_up, symmetries
from mcts.native import Stream, bit_count, jitable, lowest_bit, random_below

X, O, TURN = range(3)  # noqa: E741  (the state)
FULL = 0o777
LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)  # one octal digit per row
HAS_LINE = np.array([any(marks & line == line for line in LINES) for marks in range(FULL + 1)])
NTH_CELL = np.array(
    [sorted(range(9), key=lambda cell: not cells >> cell & 1) for cells in range(FULL + 1)], np.int64
)


class TicTacToe(NamedTuple):
    first_x: int
    first_o: int
    first_turn: int

    def facts(self) -> Facts:
        score = Headline("Score", "The mean result for this player: a win counts 100% and a draw 50%.")
        return Facts(players=("X", "O"), moves=9, length=9, headline=score)

    def start(self) -> Ints:
        state = np.array(self, np.int64)
        if HAS_LINE[state[X]] or HAS_LINE[state[O]] or not empty_cells(state):
            state[TURN] = OVER
        return state

    def to_move(self, state: Ints) -> int:
        return state[TURN]

    def legal_moves(self, state: Ints, moves: Ints) -> int:
        cells, count = empty_cells(state), 0
        while cells:
            moves[count] = lowest_bit(cells)
            cells &= cells - 1
            count += 1
        return count

    def apply(self, state: Ints, move: int) -> None:
        player = state[TURN]
        x, o = state[X] | (1 - player) << move, state[O] | player << move
        state[X], state[O] = x, o
        state[TURN] = OVER if HAS_LINE[x] | HAS_LINE[o] | (x | o == FULL) else 1 - player

    def rewards(self, state: Ints, out: Floats) -> None:
        two_player_rewards(0.5 + 0.5 * HAS_LINE[state[X]] - 0.5 * HAS_LINE[state[O]], out)

    def random_move(self, state: Ints, stream: Stream) -> int:
        cells = empty_cells(state)
        return NTH_CELL[cells, random_below(stream, bit_count(cells))]

    def weights(self, state: Ints, moves: Ints, out: Floats, scratch: Ints) -> None:
        """Win if you can, else block."""
        mine, theirs = state[state[TURN]], state[1 - state[TURN]]
        for i in range(len(moves)):
            mark = 1 << moves[i]
            out[i] = 400.0 if HAS_LINE[mine | mark] else 20.0 if HAS_LINE[theirs | mark] else 1.0

    def evaluate(self, state: Ints, out: Floats, scratch: Ints) -> None:
        """Count the lines that each player could still complete."""
        lead = 0
        for line in LINES:
            lead += int(state[O] & line == 0) - int(state[X] & line == 0)
        two_player_rewards(0.5 + lead / 16, out)

    def move_name(self, move: int) -> str:
        return cell_name(move, 3)

    def describe(self, state: Ints) -> dict[str, Any]:
        won = [line for line in LINES if line in (state[X] & line, state[O] & line)]
        return {
            "x": _names(state[X]),
            "o": _names(state[O]),
            "to_move": None if state[TURN] == OVER else "xo"[state[TURN]],
            "winning_line": _names(won[0]) if won else [],
        }

    def grid(self, state: Ints) -> list[str]:
        marks = "".join(".XO"[(state[X] >> cell & 1) + 2 * (state[O] >> cell & 1)] for cell in range(9))
        return [marks[:3], marks[3:6], marks[6:]]

    def encode(self, states: Ints) -> Ints:
        """For a network: the mover's marks and the opponent's."""
        own, other = mover_first(bits(states[:, :TURN], 9), states[:, TURN])
        return np.stack([own, other], axis=-1).reshape(-1, 3, 3, 2)

    def symmetries(self) -> list[Symmetry]:
        return symmetries(3)


@jitable
def empty_cells(state: Ints) -> int:
    return FULL & ~(state[X] | state[O])


def _names(marks: int) -> list[str]:
    return [cell_name(cell, 3) for cell in range(9) if marks >> cell & 1]


class Options(msgspec.Struct, frozen=True):
    x: tuple[str, ...] = ()
    o: tuple[str, ...] = ()
    to_move: Literal["x", "o"] = "x"


def create(options: Options) -> TicTacToe:
    x, o = (sum(1 << cell for cell in cells) for cells in set_up(options.x, options.o, 3))
    if HAS_LINE[x] and HAS_LINE[o]:
        raise ValueError("the game is over twice: both X and O have three in a row")
    return TicTacToe(x, o, "xo".index(options.to_move))


SPEC = GameSpec(
    name="tictactoe",
    title="Tic-Tac-Toe",
    rules="X and O take turns to mark an empty cell, X first. Three of your marks in a row, a column or a "
    "diagonal win. A full board with no such line is a draw, and so is a game that both play perfectly.",
    create=create,
    options=Options,
    tuning={"rave": {"exploration": 0.1}},
    strongest={
        "solver": True,
        "selection": "puct",
        "policy": "biased",
        "transpositions": True,
        "backup": "best",
    },
    # At so few iterations, only proofs make a search take a win and block a threat. A fork still beats it.
    levels=ladder(20, 100, 200, solver=True),
    notation="mcts.games.tictactoe.formats:NOTATION",
    syllabus="mcts.games.tictactoe.teaching:SYLLABUS",
)
