"""nim.py"""

from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from mcts.game import OVER, Facts, GameSpec, two_player_rewards
from mcts.schema import about

STONES, TURN = range(2)


class Nim(NamedTuple):
    stones: int

    def facts(self):
        return Facts(players=("First", "Second"), moves=3, length=self.stones)

    def start(self):
        return np.array([self.stones, 0])

    def to_move(self, state):
        return state[TURN] if state[STONES] else OVER

    def legal_moves(self, state, moves):
        count = min(3, state[STONES])
        for move in range(count):
            moves[move] = move
        return count

    def apply(self, state, move):
        state[STONES] -= move + 1
        state[TURN] = 1 - state[TURN]

    def rewards(self, state, out):
        two_player_rewards(1.0 if state[TURN] == 1 else 0.0, out)

    def move_name(self, move):
        return f"take-{move + 1}"

    def grid(self, state):
        row = "o" * state[STONES] + "." * (self.stones - state[STONES])
        return [row[start : start + 5] for start in range(0, self.stones, 5)]


class Options(msgspec.Struct, frozen=True):
    stones: Annotated[int, about("Stones", "How many there are at the start.", 1, 50)] = 15


SPEC = GameSpec(
    name="nim",
    title="Nim",
    rules="Take one, two or three stones. Whoever takes the last one wins.",
    create=lambda options: Nim(options.stones),
    options=Options,
)
