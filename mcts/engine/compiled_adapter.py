"""Lets the compiled loop search a user's class through its machine code, with no Python and no GIL.

The loop is compiled once for all classes: it plays a `CompiledGame`, which calls the class's code by address. So an
edit of a class compiles only that class. The `ObjectAdapter` still numbers and names the moves, and both draw the
same random numbers, so a search can change from one to the other and give the same result.
"""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from mcts.adapters.compiler import driver
from mcts.adapters.compiler.heap import (
    CompiledClass,
    Heap,
    MoveTable,
    PlayoutSettings,
    generator_words,
    load_generator,
)
from mcts.adapters.compiler.obstacles import CompiledCodeError, UnsupportedError
from mcts.adapters.compiler.program import FAILED
from mcts.adapters.plain import PlainRules
from mcts.engine.horizon import is_planning
from mcts.engine.object_adapter import ENTRY_BYTES, ObjectAdapter
from mcts.engine.parameters import Parameters
from mcts.engine.worker_state import WorkerState
from mcts.game import Floats, Ints, with_defaults
from mcts.native import Stream, call_address, copy, jitable, nanoseconds
from mcts.position import Position
from mcts.rules import MAX_GAME_LENGTH

_MOVES_PER_CALL = driver.MOVES_PER_CALL


class CompiledGame(NamedTuple):
    """A game whose state is a row of `driver.py`. Each thread has its own."""

    heap: int
    buffer: Ints
    float_buffer: Floats
    """The same memory as `buffer`."""
    hard_deadline: Ints
    # The addresses of the driver's entry points of the same names:
    player_to_move: int
    write_legal_moves: int
    apply_move: int
    write_rewards: int
    write_evaluation: int
    write_chances: int
    write_weights: int
    continue_playout: int
    apply_with_seed: int
    write_step_rewards: int
    key_of_state: int
    new_move: int
    lists_move: int
    limit_playout: int
    write_playout: int

    def to_move(self, state: Ints) -> int:
        return _call(self, self.player_to_move, state, 0, 0)

    def legal_moves(self, state: Ints, moves: Ints) -> int:
        return _call(self, self.write_legal_moves, state, moves.ctypes.data, 0)

    def apply(self, state: Ints, move: int) -> None:
        _call(self, self.apply_move, state, move, 0)

    def rewards(self, state: Ints, out: Floats) -> None:
        _call(self, self.write_rewards, state, out.ctypes.data, 0)

    def evaluate(self, state: Ints, out: Floats, scratch: Ints) -> None:
        _call(self, self.write_evaluation, state, out.ctypes.data, 0)

    def chances(self, state: Ints, moves: Ints, out: Floats) -> None:
        _floats_for_moves(self, self.write_chances, state, moves, out)

    def weights(self, state: Ints, moves: Ints, out: Floats, scratch: Ints) -> None:
        _floats_for_moves(self, self.write_weights, state, moves, out)

    def playout(self, state: Ints, stream: Stream, scratch: Ints, trail: Ints) -> int:
        return _play_out(self, state, trail)

    def draw_outcome(self, state: Ints, move: int, seed: int) -> None:
        _call(self, self.apply_with_seed, state, move, seed)

    def rewards_of_step(self, state: Ints, out: Floats) -> None:
        _call(self, self.write_step_rewards, state, out.ctypes.data, 0)

    def planning_key(self, state: Ints) -> int:
        return _call(self, self.key_of_state, state, 0, 0)

    def draw_new_move(self, state: Ints) -> int:
        return _call(self, self.new_move, state, 0, 0)

    def is_listed_move(self, state: Ints, move: int) -> int:
        return _call(self, self.lists_move, state, move, 0)

    def limited_playout(self, state: Ints, decisions: int, reward_sums: Floats, trail: Ints) -> int:
        _call(self, self.limit_playout, state, min(decisions, MAX_GAME_LENGTH + 1), reward_sums.ctypes.data)
        return _play_out(self, state, trail)

    def list_playout(self, moves: Ints) -> int:
        return _call(self, self.write_playout, moves, 0, 0)

    facts = start = move_name = None  # type: ignore[misc]  # the engine asks the position for these


@jitable
def _call(game: CompiledGame, entry_point: int, state: Ints, first: Any, second: Any) -> int:
    row: Any = np.int64(state.ctypes.data)
    result = call_address(entry_point, game.heap, row, np.int64(first), np.int64(second))  # type: ignore[arg-type]
    if result == FAILED:
        raise CompiledCodeError
    return result


@jitable
def _play_out(game: CompiledGame, state: Ints, trail: Ints) -> int:
    trail_address = np.int64(trail.ctypes.data) if len(trail) else 0
    length = 0
    while True:
        earlier = length
        length = _call(game, game.continue_playout, state, trail_address, length)
        is_out_of_time = game.hard_deadline[0] != 0 and nanoseconds() + 1 >= game.hard_deadline[0]
        if length - earlier < _MOVES_PER_CALL or is_out_of_time:
            return length


@jitable
def _floats_for_moves(game: CompiledGame, entry_point: int, state: Ints, moves: Ints, out: Floats) -> None:
    copy(moves, game.buffer)
    _call(game, entry_point, state, game.buffer.ctypes.data, len(moves))
    copy(game.float_buffer[: len(moves)], out)


class CompiledAdapter:
    """Serves one thread. It has the methods of `ObjectAdapter` that an evaluation uses."""

    def __init__(
        self, python: ObjectAdapter, compiled: CompiledClass, worker: WorkerState, random: Random
    ) -> None:
        parameters = python.parameters
        weight_power = None if parameters.policy == "random" else 1 / parameters.temperature
        rules = python.rules
        assert isinstance(rules, PlainRules)
        playouts = PlayoutSettings(
            parameters.playout_depth,
            weight_power,
            python.discount,
            parameters.widen_above,
            python.keeps_playouts,
            has_fixed_moves=rules.has_fixed_moves,
            needs_range=bool(parameters.network),
            ignored_attributes=rules.ignored_attributes if is_planning(parameters, rules.facts) else (),
        )
        self._python = python
        self._random = random
        self.heap = Heap(compiled, python.rules.facts, playouts, generator_words(random))
        buffer = np.zeros(python.rules.facts.moves, np.int64)
        entry_points = [
            compiled.addresses[name] for name in CompiledGame._fields if name in compiled.addresses
        ]
        deadline = worker.hard_deadline if python.obeys_deadline else np.zeros(1, np.int64)
        game = CompiledGame(self.heap.address, buffer, buffer.view(np.float64), deadline, *entry_points)
        self.game = with_defaults(game)

    def pin(self, states: Sequence[Any]) -> list[list[int]]:
        rows = self._python.pin(states)
        self.heap.set_roots(self._python.states, keep_states=True)
        return rows

    def drop_unpinned(self) -> None:
        self.heap.free_iterations()

    def state_of(self, row: Sequence[int]) -> Any:
        if row[driver.OWNER] == driver.ROOT_OWNER:
            return self._python.state_of(row)
        try:
            return self.heap.decode(row[driver.STATE])
        except UnsupportedError as error:
            raise CompiledCodeError(str(error)) from None

    def names_of(self, state: Any, numbers: Any) -> list[str]:
        return self._python.names_of(state, numbers)

    def save_random_state(self) -> None:
        """Let the Python generator continue where the compiled playouts have left off."""
        load_generator(self._random, self.heap.random)


def compilable_rules(position: Position, parameters: Parameters) -> PlainRules | None:
    """Return the rules of a user's class if a search with these parameters can use it compiled, and otherwise None."""
    # Compiled code cannot call the `__eq__` and `__hash__` that transpositions need outside planning.
    needs_eq = parameters.transpositions and not is_planning(parameters, position.facts)
    if isinstance(position.rules, PlainRules) and not needs_eq:
        return position.rules
    return None


def compiled_adapters(
    python: ObjectAdapter, compiled: CompiledClass, workers: Sequence[WorkerState]
) -> list[CompiledAdapter]:
    """Return an adapter for each thread, which continues the search that `python` is serving.

    Raises:
        UnsupportedError, CompiledCodeError: Compiled code cannot represent the root's state or a constant.
    """
    adapters = [
        CompiledAdapter(python, compiled, worker, python.random_of_thread(thread))
        for thread, worker in enumerate(workers)
    ]
    load_roots(python, adapters)
    return adapters


def load_roots(python: ObjectAdapter, adapters: Sequence[CompiledAdapter]) -> None:
    """Give each heap the moves and the root that `python` has now."""
    moves = python.numbered_moves()
    capacity = python.last_number + driver.MOVE_SLOT_COUNT
    if python.rules.facts.continuous:  # as many as fit in the tree
        capacity += int(python.parameters.memory_mb * 2**20) // ENTRY_BYTES
    table = MoveTable(adapters[0].heap.compiled, capacity, python.number_for_compiled_code)
    for adapter in adapters:
        adapter.heap.reset(table)
        adapter.heap.set_roots(python.states[:1])
    for number, move in moves.items():
        table.add(adapters[0].heap, number, move)
