"""The rules of Isolation. A move is its destination, row * size + column."""

import math
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import numpy as np

from mcts.game import OVER, Calibration, Facts, Floats, GameSpec, Ints, Level, two_player_rewards
from mcts.games.cells import Symmetry, cell_name, cell_number, symmetries
from mcts.native import Singles, jitable, kernel
from mcts.schema import about

# The state: each queen's square, whose turn it is, then 1 for each square that is taken or has a queen on it.
FIRST_QUEEN, SECOND_QUEEN, TURN, BLOCKED = range(4)
SIDES = ("blue", "orange")
DIRECTIONS = ((-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1))


class Isolation(NamedTuple):
    size: int
    steps: Ints
    """steps[square, direction] is the next square that way. Off the board is one more square, always blocked."""
    first_state: Ints

    def facts(self) -> Facts:
        return Facts(
            players=("Blue", "Orange"), moves=self.size**2, length=self.size**2, scratch=self.size**2
        )

    def start(self) -> Ints:
        return self.first_state.copy()

    def to_move(self, state: Ints) -> int:
        player = state[TURN]
        for square in self.steps[state[player]]:
            if not state[BLOCKED + square]:
                return player
        return OVER

    def legal_moves(self, state: Ints, moves: Ints) -> int:
        return queen_moves(self.steps, state, state[state[TURN]], moves)

    def apply(self, state: Ints, move: int) -> None:
        state[state[TURN]] = move
        state[BLOCKED + move] = 1  # and it stays so when she leaves
        state[TURN] = 1 - state[TURN]

    def rewards(self, state: Ints, out: Floats) -> None:
        two_player_rewards(1.0 if state[TURN] == 1 else 0.0, out)  # the player who cannot move loses

    def weights(self, state: Ints, moves: Ints, out: Floats, scratch: Ints) -> None:
        """Prefer squares with room around them."""
        for i in range(len(moves)):
            room = 0
            for square in self.steps[moves[i]]:
                room += 1 - state[BLOCKED + square]
            out[i] = 0.05 + room * room

    def evaluate(self, state: Ints, out: Floats, scratch: Ints) -> None:
        """Mobility: the queen with more moves is ahead."""
        first = queen_moves(self.steps, state, state[FIRST_QUEEN], scratch)
        second = queen_moves(self.steps, state, state[SECOND_QUEEN], scratch)
        two_player_rewards(first / (first + second), out)

    def move_name(self, move: int) -> str:
        return cell_name(move, self.size)

    def describe(self, state: Ints) -> dict[str, Any]:
        queens = state[:TURN].tolist()
        taken = [square for square in range(self.size**2) if state[BLOCKED + square] and square not in queens]
        return {
            "size": self.size,
            "queens": [self.move_name(square) for square in queens],
            "taken": [self.move_name(square) for square in taken],
            "to_move": SIDES[state[TURN]],
        }

    def grid(self, state: Ints) -> list[str]:
        marks = [".x"[blocked] for blocked in state[BLOCKED:-1]]
        marks[state[FIRST_QUEEN]], marks[state[SECOND_QUEEN]] = "B", "O"
        return ["".join(marks[start : start + self.size]) for start in range(0, len(marks), self.size)]

    def encode(self, states: Ints) -> Any:
        """For a network: the free squares, then each queen and where she can go, the mover's first."""
        planes = np.zeros((len(states), self.size**2, 5), np.float32)
        _draw(self.steps, np.array(states), np.zeros(self.size**2, np.int64), planes)
        return planes.reshape(-1, self.size, self.size, 5)

    def symmetries(self) -> list[Symmetry]:
        return symmetries(self.size)


@jitable
def queen_moves(steps: Ints, state: Ints, origin: int, moves: Ints) -> int:
    """Slide in each direction until something is in the way."""
    count = 0
    for direction in range(8):
        square = steps[origin, direction]
        while not state[BLOCKED + square]:
            moves[count] = square
            count += 1
            square = steps[square, direction]
    return count


@kernel
def _draw(steps: Ints, states: Ints, moves: Ints, planes: Singles) -> None:
    for index in range(len(states)):
        state, board = states[index], planes[index]
        for square in range(len(board)):
            board[square, 0] = 1 - state[BLOCKED + square]
        for side in range(2):
            queen = state[state[TURN] ^ side]
            board[queen, 1 + 2 * side] = 1
            for i in range(queen_moves(steps, state, queen, moves)):
                board[moves[i], 2 + 2 * side] = 1


class Options(msgspec.Struct, frozen=True):
    size: Annotated[int, about("Size", "Squares along each side of the board.", 4, 12)] = 8
    queens: tuple[str, ...] = ()
    """Blue's square and Orange's; by default opposite corners."""
    taken: tuple[str, ...] = ()
    to_move: Literal["blue", "orange"] | None = None
    """By default as in play, where each move takes one square."""


def create(options: Options) -> Isolation:
    size = options.size

    def square(row: int, column: int) -> int:
        return row * size + column if 0 <= row < size and 0 <= column < size else size**2

    steps = [
        [square(at // size + down, at % size + right) for down, right in DIRECTIONS] for at in range(size**2)
    ]
    return Isolation(size, np.array(steps, np.int64), _first_state(options))


def _first_state(options: Options) -> Ints:
    size, off_board = options.size, options.size**2
    queens = [cell_number(name, size) for name in options.queens] or [0, off_board - 1]
    taken = {cell_number(name, size) for name in options.taken}
    if len(queens) != 2 or queens[0] == queens[1]:
        raise ValueError("queens must be two different squares: Blue's, then Orange's")
    if both := taken.intersection(queens):
        raise ValueError(f"{cell_name(min(both), size)} is taken, so no queen can stand on it")
    state = np.zeros(BLOCKED + off_board + 1, np.int64)
    state[:TURN] = queens
    state[TURN] = SIDES.index(options.to_move) if options.to_move else len(taken) % 2
    state[BLOCKED:][[*queens, *taken, off_board]] = 1
    return state


def _level(name: str, depth: int, amount: int, budget: str = "iterations") -> Level:
    """Playout length alone does not order these, so each has its own budget."""
    ahead = "1 random move" if depth == 1 else f"{depth} random moves"
    settings = {"exploration": math.sqrt(2), "expansion": "all_simulated", "final": "mean"}
    return Level(
        name,
        f"Compares mobility after {ahead}; {amount:,} {budget.removeprefix('total_')}.",
        "cutoff",
        {**settings, "playout_depth": depth, budget: amount},
    )


SPEC = GameSpec(
    name="isolation",
    title="Isolation",
    rules="Each player has one queen, and Blue moves first. A queen moves any distance in a straight or "
    "diagonal line, but never onto or across a taken square or the other queen. The square that she leaves is "
    "taken for good; those that she passes over stay free. The player who cannot move loses.",
    create=create,
    options=Options,
    tuning={"rave": {"exploration": 0.2}},
    strongest={"playout_depth": 4, "exploration": 0.15, "solver": True, "reuse": True},
    levels=(
        # Enough to try each of a queen's 43 moves at most. As many iterations would rival Novice.
        _level("Beginner", 1, 45, "total_playouts"),
        _level("Novice", 15, 200),
        _level("Expert", 30, 3_500),
        Level("Strongest", "The strongest search, two seconds a move.", "strongest", {"seconds": 2.0}),
    ),
    notation="mcts.games.isolation.formats:NOTATION",
    calibration=lambda _: Calibration(4.2, -0.2),
)
