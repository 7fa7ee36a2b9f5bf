"""Plays random games with a compiled class and with its Python original, and compares them after every move."""

import math
import time
from collections import deque
from enum import Enum
from random import Random
from typing import Any

import numpy as np

from mcts.adapters import naming, state_keys
from mcts.adapters.compiler import driver
from mcts.adapters.compiler.heap import CompiledClass, Heap, MoveTable, PlayoutSettings, generator_words
from mcts.adapters.compiler.obstacles import CompiledCodeError, Obstacle, UnsupportedError
from mcts.adapters.plain import PlainRules
from mcts.game import CHANCE, OVER
from mcts.rules import SEEDS

_MAX_MOVES = 1000  # of one game
_MOVE_CAPACITY = 2**17


class _DifferenceError(Exception):
    """The compiled class and the Python class disagree. The message says about what."""


def verify(
    compiled: CompiledClass, rules: PlainRules, games: int, seconds: float = math.inf
) -> list[Obstacle]:
    """Return every obstacle that shows in some random games. The first game is played whatever the time limit."""
    comparison = _Comparison(compiled, rules)
    deadline = time.perf_counter() + seconds
    for seed in range(games):
        comparison.play(Random(seed))
        if time.perf_counter() > deadline:
            break
    return comparison.obstacles


class _Comparison:
    def __init__(self, compiled: CompiledClass, rules: PlainRules) -> None:
        self.obstacles: list[Obstacle] = []
        self._rules = rules
        self._has_moved = False
        self._moves: list[Any] = [None]
        self._buffer = np.zeros(rules.facts.moves, np.int64)
        self._heap = Heap(compiled, rules.facts, PlayoutSettings(), generator_words(Random(0)))
        moves = self._moves

        def number_for(move: Any) -> int:
            moves.append(move)
            return len(moves) - 1

        self._heap.reset(MoveTable(compiled, _MOVE_CAPACITY, number_for))

    def play(self, random: Random) -> None:
        """Compare one game. After an obstacle it continues from the Python state, to find the others too."""
        rules = self._rules
        state = rules.working_copy(rules.start())
        row = None
        for length in range(_MAX_MOVES if rules.facts.ends else _MAX_MOVES // 10):
            self._has_moved = length > 0
            player = rules.to_move(state)
            moves = self._moves_of(state, random)
            seed = random.randrange(SEEDS) if rules.facts.sampled else 0
            chances = rules.chances(state, moves) if player == CHANCE else None
            index = random.choices(range(len(moves)), chances)[0] if moves else 0
            try:
                if row is None or random.random() < 0.1:  # a search, too, starts from any state
                    self._heap.set_roots([state])
                    row = np.zeros(driver.ROW_WORDS, np.int64)
                numbers = self._compare_position(row, state, moves, player)
                if moves:
                    entry_point = "apply_with_seed" if rules.facts.sampled else "apply_move"
                    self._heap.call(entry_point, row.ctypes.data, numbers[index], seed)
            except (CompiledCodeError, UnsupportedError, _DifferenceError) as error:
                obstacle = self._heap.take_failure() or Obstacle(None, str(error))
                if obstacle not in self.obstacles:
                    self.obstacles.append(obstacle)
                row = None
                # A failure may leave the constants and the registers changed.
                self._heap.reset(self._heap.moves)
            if not moves:
                return
            state = rules.seeded_step(state, moves[index], Random(seed) if rules.facts.sampled else random)

    def _moves_of(self, state: Any, random: Random) -> list[Any]:
        """Return the legal moves. If they are continuous, draw one, which compiled code will draw next as well."""
        rules = self._rules
        if not rules.facts.continuous or rules.is_over(state):
            return list(rules.moves(state).values())
        self._heap.random[:] = generator_words(random)
        return [rules.sample_move(state, random)]

    def _compare_position(self, row: Any, state: Any, moves: list[Any], player: int) -> list[int]:
        """Return the numbers of the legal moves."""
        rules = self._rules
        heap = self._heap
        address = row.ctypes.data
        _require(heap.call("player_to_move", address) == player, "whose turn it is")
        if rules.facts.continuous and moves:
            numbers = [heap.call("new_move", address)]
        else:
            numbers = self._buffer[
                : heap.call("write_legal_moves", address, self._buffer.ctypes.data)
            ].tolist()
        count = len(numbers)
        _require(are_same([self._moves[number] for number in numbers], moves), "the legal moves")

        players = len(rules.facts.players)
        if player == OVER:
            self._compare_floats(
                "write_rewards", address, map(rules.facts.share, rules.rewards(state)), players
            )
        elif player == CHANCE:
            self._compare_floats("write_chances", address, rules.chances(state, moves), count)
        else:
            if "weights" in rules.members and not rules.facts.continuous:
                self._compare_floats("write_weights", address, rules.weights(state, moves), count)
            if "evaluate" in rules.members:
                self._compare_floats(
                    "write_evaluation", address, map(rules.facts.share, rules.evaluate(state)), players
                )
        _require(are_same(heap.decode(row[driver.STATE]), state), "the attributes of a state")
        if rules.facts.stepwise and self._has_moved:
            self._compare_floats("write_step_rewards", address, rules.step_rewards(state), players)
        if rules.facts.planning or players == 1:
            _require(
                heap.call("key_of_state", address) == state_keys.key_of_state(state, ()), "a state's key"
            )
        return numbers

    def _compare_floats(self, entry_point: str, row: int, expected: Any, count: int) -> None:
        self._heap.call(entry_point, row, self._buffer.ctypes.data, count)
        _require(
            self._buffer[:count].view(float).tolist() == list(expected),
            f"the {entry_point.removeprefix('write_')}",
        )


def _require(agree: bool, subject: str) -> None:
    if not agree:
        raise _DifferenceError(f"the compiled class differs from the Python class in {subject}")


def are_same(first: Any, second: Any, seen: set[tuple[int, int]] | None = None) -> bool:
    """Whether two values are equal in every part, and of the same types."""
    if type(first) is not type(second):
        return False
    if first is None or isinstance(
        first, int | float | str | range | set | frozenset | np.generic | Enum | type
    ):
        return bool(first == second)
    if isinstance(first, np.ndarray):
        return first.dtype == second.dtype and np.array_equal(first, second)
    seen = set() if seen is None else seen
    if (id(first), id(second)) in seen:  # objects may refer to each other
        return True
    seen.add((id(first), id(second)))
    if isinstance(first, dict):
        parts = [*first, *first.values()], [*second, *second.values()]
    elif isinstance(first, list | tuple | deque):
        parts = list(first), list(second)
    else:
        own, other = naming.all_attributes(first), naming.all_attributes(second)
        if own.keys() != other.keys():
            return False
        parts = list(own.values()), [other[name] for name in own]
    return len(parts[0]) == len(parts[1]) and all(are_same(a, b, seen) for a, b in zip(*parts, strict=True))
