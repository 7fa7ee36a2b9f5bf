"""The game that the loop plays in place of one of Python objects. Each method calls back to its `host.Host`."""

from typing import NamedTuple, ParamSpec, TypeVar

from mcts.game import Floats, Ints, note_move
from mcts.native import Kernel, Stream, call_back, jitable

P = ParamSpec("P")
R = TypeVar("R")

ROOT_SLOT, END_SLOT = 0, 1  # of the position searched, and of the end of the last playout


class Guest(NamedTuple):
    """Its state is one number: the slot in which the host keeps the object."""

    numbers: Ints
    reals: Floats
    """What does not fit into a call's two arguments and its result goes through these."""
    on_to_move: int
    on_legal_moves: int
    on_apply: int
    on_rewards: int
    on_chances: int
    on_key: int
    on_weights: int
    on_evaluate: int
    on_playout: int
    on_determinize: int

    def to_move(self, state: Ints) -> int:
        return call_back(self.on_to_move, state[0], 0)

    def legal_moves(self, state: Ints, moves: Ints) -> int:
        count = call_back(self.on_legal_moves, state[0], 0)
        for i in range(count):
            moves[i] = self.numbers[i]
        return count

    def apply(self, state: Ints, move: int) -> None:
        state[0] = call_back(self.on_apply, state[0], move)

    def rewards(self, state: Ints, out: Floats) -> None:
        _fetch(self, self.on_rewards, state, self.numbers[:0], out)

    def chances(self, state: Ints, moves: Ints, out: Floats) -> None:
        _fetch(self, self.on_chances, state, moves, out)

    def key(self, state: Ints) -> int:
        return call_back(self.on_key, state[0], 0)

    def weights(self, state: Ints, moves: Ints, out: Floats, scratch: Ints) -> None:
        _fetch(self, self.on_weights, state, moves, out)

    def evaluate(self, state: Ints, out: Floats, scratch: Ints) -> None:
        _fetch(self, self.on_evaluate, state, self.numbers[:0], out)

    def playout(self, state: Ints, stream: Stream, scratch: Ints, trail: Ints) -> int:
        length = call_back(self.on_playout, state[0], len(trail))
        state[0] = END_SLOT
        for i in range(length if len(trail) else 0):
            note_move(trail, i, self.numbers[2 * i], self.numbers[2 * i + 1])
        return length

    def determinize(self, state: Ints, player: int, stream: Stream) -> None:
        state[0] = call_back(self.on_determinize, state[0], player)

    facts = start = move_name = None  # type: ignore[misc]  # the position answers these


def for_game(kernel: Kernel[P, R], game: object) -> Kernel[P, R]:
    """A guest's kernel keeps the GIL: taking it again for each call would wait on every other thread."""
    return kernel.holding_gil if isinstance(game, Guest) else kernel


@jitable
def _fetch(guest: Guest, function: int, state: Ints, moves: Ints, out: Floats) -> None:
    for i in range(len(moves)):
        guest.numbers[i] = moves[i]
    call_back(function, state[0], len(moves))
    for i in range(len(out)):
        out[i] = guest.reals[i]
