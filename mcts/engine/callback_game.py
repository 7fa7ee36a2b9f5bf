"""The compiled stand-in for a game of Python objects. Each of its methods calls back into an `ObjectAdapter`."""

from typing import NamedTuple, ParamSpec, TypeVar

from mcts.game import Floats, Ints, note_move
from mcts.native import Kernel, Stream, call_back, copy, jitable

P = ParamSpec("P")
R = TypeVar("R")

ROOT_SLOT = 0  # holds the state that is searched
PLAYOUT_END_SLOT = 1  # holds the final state of the last playout


class CallbackGame(NamedTuple):
    """A game whose state is one number: the slot in which the adapter keeps the Python object.

    A callback takes two integers and returns one. Any other data passes through the two buffers. The remaining
    fields are the `id`s of the adapter's methods of the same names.
    """

    int_buffer: Ints
    float_buffer: Floats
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
    on_draw_outcome: int
    on_step_rewards: int
    on_planning_key: int
    on_draw_new_move: int
    on_is_listed_move: int
    on_limited_playout: int
    on_list_playout: int

    def to_move(self, state: Ints) -> int:
        return call_back(self.on_to_move, state[0], 0)

    def legal_moves(self, state: Ints, moves: Ints) -> int:
        count = call_back(self.on_legal_moves, state[0], 0)
        for i in range(count):
            moves[i] = self.int_buffer[i]
        return count

    def apply(self, state: Ints, move: int) -> None:
        state[0] = call_back(self.on_apply, state[0], move)

    def rewards(self, state: Ints, out: Floats) -> None:
        _fetch_floats(self, self.on_rewards, state, self.int_buffer[:0], out)

    def chances(self, state: Ints, moves: Ints, out: Floats) -> None:
        _fetch_floats(self, self.on_chances, state, moves, out)

    def key(self, state: Ints) -> int:
        return call_back(self.on_key, state[0], 0)

    def weights(self, state: Ints, moves: Ints, out: Floats, scratch: Ints) -> None:
        _fetch_floats(self, self.on_weights, state, moves, out)

    def evaluate(self, state: Ints, out: Floats, scratch: Ints) -> None:
        _fetch_floats(self, self.on_evaluate, state, self.int_buffer[:0], out)

    def playout(self, state: Ints, stream: Stream, scratch: Ints, trail: Ints) -> int:
        length = call_back(self.on_playout, state[0], len(trail))
        _end_playout(self, state, length, trail)
        return length

    def determinize(self, state: Ints, player: int, stream: Stream) -> None:
        state[0] = call_back(self.on_determinize, state[0], player)

    def draw_outcome(self, state: Ints, move: int, seed: int) -> None:
        self.int_buffer[0] = seed
        state[0] = call_back(self.on_draw_outcome, state[0], move)

    def rewards_of_step(self, state: Ints, out: Floats) -> None:
        _fetch_floats(self, self.on_step_rewards, state, self.int_buffer[:0], out)

    def planning_key(self, state: Ints) -> int:
        return call_back(self.on_planning_key, state[0], 0)

    def draw_new_move(self, state: Ints) -> int:
        return call_back(self.on_draw_new_move, state[0], 0)

    def is_listed_move(self, state: Ints, move: int) -> int:
        return call_back(self.on_is_listed_move, state[0], move)

    def limited_playout(self, state: Ints, decisions: int, reward_sums: Floats, trail: Ints) -> int:
        self.int_buffer[0] = decisions
        length = call_back(self.on_limited_playout, state[0], len(trail))
        copy(self.float_buffer[: len(reward_sums)], reward_sums)
        _end_playout(self, state, length, trail)
        return length

    def list_playout(self, moves: Ints) -> int:
        count = call_back(self.on_list_playout, 0, 0)
        for i in range(count):
            moves[i] = self.int_buffer[i]
        return count

    facts = start = move_name = None  # type: ignore[misc]  # the engine asks the position for these


def kernel_for(kernel: Kernel[P, R], game: object) -> Kernel[P, R]:
    """Return the version of a kernel that suits this game.

    For a `CallbackGame` it keeps the GIL, because taking the GIL for each callback would wait on other threads.
    """
    return kernel.holding_gil if isinstance(game, CallbackGame) else kernel


@jitable
def _end_playout(game: CallbackGame, state: Ints, length: int, trail: Ints) -> None:
    state[0] = PLAYOUT_END_SLOT
    if len(trail):
        for i in range(length):
            note_move(trail, i, game.int_buffer[2 * i], game.int_buffer[2 * i + 1])


@jitable
def _fetch_floats(game: CallbackGame, callback: int, state: Ints, moves: Ints, out: Floats) -> None:
    """Pass `moves` to a callback, and copy the floats that it answers with into `out`."""
    for i in range(len(moves)):
        game.int_buffer[i] = moves[i]
    call_back(callback, state[0], len(moves))
    for i in range(len(out)):
        out[i] = game.float_buffer[i]
