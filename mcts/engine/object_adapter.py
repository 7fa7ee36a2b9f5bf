"""Lets the compiled loop search a game whose states are Python objects.

The loop is compiled once for all such games: it plays a `CallbackGame`, which calls the adapter. The adapter keeps
the states of the present iteration, gives each move a number when it first appears, and runs the playouts. The tree
stores no states, so each iteration replays its moves from the root.
"""

import copy
import gc
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from random import Random
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from mcts.engine.callback_game import PLAYOUT_END_SLOT, ROOT_SLOT, CallbackGame
from mcts.engine.horizon import horizon_of, is_planning
from mcts.engine.parameters import Parameters
from mcts.engine.tree import FIRST_OUTCOME, Tree, used
from mcts.engine.worker_state import WorkerState
from mcts.game import CHANCE, NO_SHORTCUT, Ints, with_defaults
from mcts.position import Position
from mcts.rules import ObjectRules, outcome_name

ENTRY_BYTES = (
    300  # about what the adapter's dictionaries take for a move, or for a state apart from the object
)
UNKNOWN = 0  # the number of any move, and the key of any state, that is not in the tree
_STATES_PER_SIZE_MEASUREMENT = 64
# Stored for a move object that is valid in only one state; such a move is found by its name.
_BY_NAME = object()
_ENDS_DIFFER = (
    "the game has ended in a state in which it went on before: a move changes something that states share, or "
    "draws random numbers that the search cannot seed"
)


class ObjectAdapter:
    """Serves one search. The methods whose names start with `on_` are the callbacks."""

    def __init__(self, rules: ObjectRules, parameters: Parameters, seed: int) -> None:
        self.rules = rules
        self.parameters = parameters
        self._random = Random(seed)
        self._other_randoms = [Random(f"{seed} {thread}") for thread in range(1, parameters.threads)]
        self._outcome_random = Random()
        """It is seeded anew for each sampled move in the tree."""
        facts = rules.facts
        self.discount = horizon_of(parameters, facts).discount
        self.keeps_playouts = len(facts.players) == 1 and not (facts.chance or facts.hides)
        """Whether a playout's moves are kept, in case they are the best solution."""
        self.obeys_deadline = facts.bounded and not is_planning(parameters, facts)
        """Whether a playout stops when time is up. Otherwise its estimate might count as the best result."""
        self._last_playout: list[tuple[str, Any]] | None = []
        """The names and the values of those moves. None if there was a chance turn."""
        # Only `all_children` plays several different moves from one state.
        self._descends_in_place = (
            rules.in_place and parameters.expansion == "one" and not parameters.spot_wins
        )
        self._first_private_slot = PLAYOUT_END_SLOT + 1
        """The states from this slot on belong to the present iteration alone, which may change them."""
        self.keeps_path_states = False
        """Whether an iteration must leave each state of its path unchanged, because stepping shows them."""
        self._numbers: dict[tuple[str, Any, type] | str, int] = {}
        self._moves: dict[int, Any] = {}
        self._keys: dict[Hashable, int] = {}
        self.last_number = 0
        self._last_key = 0
        self._pinned_slots = 0
        self._playouts = 0
        self._has_drawn_outcome = False
        self._state_bytes = 0
        self.names: dict[int, str] = {}
        """Each move's name, by its number."""
        self.states: list[Any] = []
        """The state objects, by their slots."""
        self.playout_moves: list[str] = []
        """The names of the last playout's moves, if the worker records them."""
        self._create_game()

    def _create_game(self) -> None:
        facts = self.rules.facts
        # Compiled code has only the ids of these bound methods, so this list keeps them alive.
        self._callbacks = [getattr(self, name) for name in CallbackGame._fields if name.startswith("on_")]
        self._int_buffer = np.zeros(2 * facts.length, np.int64)
        self._float_buffer = np.zeros(facts.moves)
        self.game = with_defaults(
            CallbackGame(self._int_buffer, self._float_buffer, *map(id, self._callbacks))
        )

    def begin(self, state: Any, trees: Sequence[Tree], worker: WorkerState, kept: Iterable[int] = ()) -> None:
        """Start to serve these trees, whose root is `state`.

        The moves and states that they lack are forgotten, apart from the moves with the numbers in `kept`.
        """
        tree = trees[0]
        self.states = [state, None]
        self._usage = tree.usage
        self._worker = worker
        moves = set(kept)
        keys: set[int] = set()
        for each_tree in trees:
            node_count, edge_count = used(each_tree)
            moves.update(each_tree.move[:edge_count].tolist())
            keys.update(each_tree.links["key"][:node_count].tolist())
        self._numbers = {move: number for move, number in self._numbers.items() if number in moves}
        self._moves = {number: move for number, move in self._moves.items() if number in moves}
        self.names = {number: self.names[number] for number in self._moves}
        self._keys = {state: key for state, key in self._keys.items() if key in keys}
        tree.usage["outside_bytes"] = ENTRY_BYTES * len(self._moves) + self._state_bytes * len(self._keys)

    def move_number_limit(self, tree: Tree) -> int:
        """Return a number that no move's number reaches before the tree is full."""
        return self.last_number + tree.max_bytes // ENTRY_BYTES + 2 * self.rules.facts.moves

    def copy(self, tree: Tree, worker: WorkerState) -> "ObjectAdapter":
        """Return an independent adapter for copies of this one's tree and worker."""
        duplicate = copy.copy(self)
        for name in ("_random", "_numbers", "_moves", "names", "_keys", "states"):
            setattr(duplicate, name, copy.copy(getattr(self, name)))
        duplicate._other_randoms = copy.deepcopy(self._other_randoms)
        duplicate._usage = tree.usage
        duplicate._worker = worker
        duplicate._create_game()
        return duplicate

    def pin(self, states: Sequence[Any]) -> list[list[int]]:
        """Give slots to the roots of a batch, and return the compiled state of each.

        All states that are reached from these roots are kept until `drop_unpinned`, as the evaluator needs them.
        """
        self.states[PLAYOUT_END_SLOT + 1 :] = states
        self._pinned_slots = len(self.states)
        self._first_private_slot = self._pinned_slots
        return [[slot, 0, 0] for slot in range(PLAYOUT_END_SLOT + 1, self._pinned_slots)]

    def drop_unpinned(self) -> None:
        del self.states[self._pinned_slots :]

    def state_of(self, row: Sequence[int]) -> Any:
        """Return the object for a state of the compiled loop."""
        return self.states[row[0]]

    def namer(self) -> Callable[[int], str]:
        """Return a function that names the move or the sampled outcome of an edge, also after the next `begin`."""
        names = self.names
        return lambda number: (
            outcome_name(number - FIRST_OUTCOME) if number >= FIRST_OUTCOME else names[number]
        )

    def names_of(self, state: Any, numbers: Any) -> list[str]:
        """Return the names of a state's moves, in the order of `numbers`."""
        if numbers.all():
            return [self.names[number] for number in numbers.tolist()]
        # The tree is full, so some moves have no number. They get no edges either, and any order will do.
        return list(self.rules.moves(state))

    def number(self, name: str, move: Any) -> int:
        """Return a move's number, or UNKNOWN."""
        # The type is part of the key because a member of an IntEnum equals a plain integer.
        return self._numbers.get((name, move, type(move))) or self._numbers.get(name, UNKNOWN)

    def numbered_moves(self) -> dict[int, Any]:
        return dict(self._moves)

    def number_for_compiled_code(self, move: Any) -> int:
        """Return the number of a move that compiled code has listed, which is new unless another thread was first."""
        name = self.rules.name(None, move)
        number = self.number(name, move)
        if number == UNKNOWN and not self.rules.facts.continuous and name in self.names.values():
            raise ValueError(f"two different moves are both called {name}: make their texts differ")
        return number or self._new_number(name, move)

    def random_of_thread(self, thread: int) -> Random:
        """Return the generator of a thread's playouts. As Python, all threads take turns with the first."""
        return self._other_randoms[thread - 1] if thread else self._random

    def _new_number(self, name: str, move: Any) -> int:
        if self._usage[0]["full"]:
            return UNKNOWN
        self.last_number += 1
        number = self.last_number
        if self.rules.is_reusable(move):
            self._numbers[name, move, type(move)] = number
            self._moves[number] = move
        else:
            self._numbers[name] = number
            self._moves[number] = _BY_NAME
        self.names[number] = name
        self._usage["outside_bytes"] += ENTRY_BYTES
        return number

    def _store_state(self, state: Any, parent_slot: int) -> int:
        """Keep a state that was reached from the one in `parent_slot`, and return its slot."""
        if parent_slot == ROOT_SLOT:  # a new iteration has begun, so the last one's states are not needed
            del self.states[PLAYOUT_END_SLOT + 1 :]
        self.states.append(state)
        return len(self.states) - 1

    def _move_objects(self, slot: int, numbers: Sequence[int]) -> list[Any]:
        moves = [self._moves[number] for number in numbers]
        if any(move is _BY_NAME for move in moves):
            by_name = self.rules.moves(self.states[slot])
            return [by_name[self.names[number]] for number in numbers]
        return moves

    def _return_floats(self, floats: Sequence[float]) -> int:
        self._float_buffer[: len(floats)] = floats
        return 0

    def on_to_move(self, slot: int, _: int) -> int:
        return self.rules.to_move(self.states[slot])

    def on_legal_moves(self, slot: int, _: int) -> int:
        moves = self.rules.moves(self.states[slot]).items()
        if not moves and not (self.rules.facts.hides or is_planning(self.parameters, self.rules.facts)):
            raise ValueError(_ENDS_DIFFER)
        self._int_buffer[: len(moves)] = [
            self.number(name, move) or self._new_number(name, move) for name, move in moves
        ]
        return len(moves)

    def on_apply(self, slot: int, number: int) -> int:
        if self.rules.facts.sampled:  # the move is made by `on_draw_outcome`
            return slot
        if not self._descends_in_place:
            move = self._moves[number]
            if move is _BY_NAME:
                (move,) = self._move_objects(slot, [number])
            return self._store_state(self.rules.play(self.states[slot], move), slot)
        if not self._is_private(slot):
            slot = self._store_state(self.rules.working_copy(self.states[slot]), slot)
        (move,) = self._move_objects(slot, [number])
        self.states[slot] = self.rules.apply(self.states[slot], move)
        return slot

    def on_draw_outcome(self, slot: int, number: int) -> int:
        rules = self.rules
        if not self._has_drawn_outcome:  # a short game may have no playouts, which check the rules otherwise
            self._has_drawn_outcome = True
            rules.audit(self.states[slot])
        if not self._is_private(slot):
            slot = self._store_state(rules.working_copy(self.states[slot]), slot)
        (move,) = self._move_objects(slot, [number])
        random = self._outcome_random
        random.seed(int(self._int_buffer[0]))
        rules.reseed(self.states[slot], random)
        self.states[slot] = rules.step(self.states[slot], move, random)
        return slot

    def on_step_rewards(self, slot: int, _: int) -> int:
        return self._return_floats(self.rules.step_rewards(self.states[slot]))

    def on_planning_key(self, slot: int, _: int) -> int:
        return self.rules.state_key(self.states[slot])

    def on_draw_new_move(self, slot: int, _: int) -> int:
        rules = self.rules
        state = self.states[slot]
        if not rules.facts.continuous:
            limit = self.parameters.widen_above
            if limit is None or len(rules.legal_moves(state)) <= limit:
                return NO_SHORTCUT
        move = rules.sample_move(state, self._random)
        name = rules.name(state, move)
        return self.number(name, move) or self._new_number(name, move) or NO_SHORTCUT

    def on_is_listed_move(self, slot: int, number: int) -> int:
        if self.rules.facts.continuous:
            return self.rules.has_fixed_moves
        move = self._moves[number]
        if move is _BY_NAME:
            return self.names[number] in self.rules.moves(self.states[slot])
        return move in self.rules.legal_moves(self.states[slot])

    def on_list_playout(self, _slot: int, _: int) -> int:
        if self._last_playout is None:
            return NO_SHORTCUT
        numbers = [
            self.number(name, move) or self._new_number(name, move) for name, move in self._last_playout
        ]
        self._int_buffer[: len(numbers)] = numbers
        return NO_SHORTCUT if UNKNOWN in numbers else len(numbers)

    def on_determinize(self, slot: int, player: int) -> int:
        sample = self.rules.sample if slot == ROOT_SLOT else self.rules.resample
        return self._store_state(sample(self.states[slot], player, self._random), slot)

    def start_iteration(self, state: Any) -> int:
        """Begin an iteration from `state` in place of the root, and return its slot. `state` is not changed."""
        return self._store_state(self.rules.working_copy(state), ROOT_SLOT)

    def _is_private(self, slot: int) -> bool:
        return self._descends_in_place and slot >= self._first_private_slot and not self.keeps_path_states

    def on_rewards(self, slot: int, _: int) -> int:
        facts = self.rules.facts
        rewards = self.rules.rewards(self.states[slot])
        if (
            self.parameters.network
            and facts.assumed_range
            and not all(0 <= reward <= 1 for reward in rewards)
        ):
            raise ValueError(
                f"the rewards {rewards} are outside 0 to 1, so a network needs the game's reward_range"
            )
        return self._return_floats(list(map(facts.share, rewards)))

    def on_evaluate(self, slot: int, _: int) -> int:
        return self._return_floats(list(map(self.rules.facts.share, self.rules.evaluate(self.states[slot]))))

    def on_chances(self, slot: int, count: int) -> int:
        moves = self._move_objects(slot, self._int_buffer[:count].tolist())
        return self._return_floats(self.rules.chances(self.states[slot], moves))

    def on_weights(self, slot: int, count: int) -> int:
        moves = self._move_objects(slot, self._int_buffer[:count].tolist())
        return self._return_floats(self.rules.weights(self.states[slot], moves))

    def on_key(self, slot: int, _: int) -> int:
        """Return a different number for each different state. Python's hashes will not do, as they may collide."""
        state = self.rules.key(self.states[slot])
        key = self._keys.get(state, UNKNOWN)
        if key != UNKNOWN or self._usage[0]["full"]:
            return key
        if len(self._keys) % _STATES_PER_SIZE_MEASUREMENT == 0:
            self._state_bytes = ENTRY_BYTES + _unshared_bytes(state, self.states[ROOT_SLOT])
        self._last_key += 1
        self._keys[state] = self._last_key
        self._usage["outside_bytes"] += self._state_bytes
        return self._last_key

    def on_playout(self, slot: int, record_moves: int) -> int:
        return self._play_out(slot, record_moves, self.parameters.playout_depth)

    def on_limited_playout(self, slot: int, record_moves: int) -> int:
        limit = int(self._int_buffer[0])
        return self._play_out(
            slot, record_moves, limit if limit < self.rules.facts.length else None, planning=True
        )

    def _play_out(
        self, slot: int, record_moves: int, max_decisions: int | None, planning: bool = False
    ) -> int:
        """Play from a state in Python, and put the final state in PLAYOUT_END_SLOT. Return the number of moves.

        In planning, the float buffer receives the sums of rewards that `Game.limited_playout` describes.
        """
        # This is the inner loop of such a search, and local names are faster than attributes.
        rules = self.rules
        facts = rules.facts
        generator = self._random
        random = generator.random
        biased = self.parameters.policy != "random"
        continuous = facts.continuous
        stepwise = facts.stepwise
        longest = facts.length

        self._playouts += 1
        if self._playouts.bit_count() == 1:  # check the user's rules at playouts 1, 2, 4, 8 and so on
            rules.audit(self.states[slot])
        state = self.states[slot]
        if not (self._is_private(slot) and self.parameters.playouts == 1):
            state = rules.working_copy(state)
        if facts.sampled:
            rules.reseed(state, generator)
        self.playout_moves = []
        kept: list[tuple[str, Any]] | None = [] if self.keeps_playouts else None
        reward_sums = [0.0] * len(facts.players)
        weight = 1.0
        length = 0
        decisions = 0
        moves: Sequence[Any] = ()
        while True:
            if continuous:
                if rules.is_over(state):
                    break
            else:
                moves = rules.legal_moves(state)
                if not moves:
                    break
            player = rules.player(state)
            if player != CHANCE:
                if planning and length:
                    weight *= self.discount
                if decisions == max_decisions:
                    break
                decisions += 1
            if length % 16 == 15 and self.obeys_deadline and self._worker.is_out_of_time():
                break
            if length == longest:
                raise rules.endless_game_error()
            if length % 128 == 127 and max_decisions is None:
                rules.check_progress(state, length)
            if continuous:
                move = rules.sample_move(state, generator)
            elif player == CHANCE or biased:
                move = self._draw_weighted(state, moves, player)
            else:
                move = moves[int(random() * len(moves))]
            if record_moves:
                name = rules.name(state, move)
                self.playout_moves.append(name)
                self._int_buffer[2 * length : 2 * length + 2] = self.number(name, move), player
            if kept is not None:
                kept.append((rules.name(state, move), move))
                if player == CHANCE:
                    kept = None
            state = rules.step(state, move, generator)
            length += 1
            if stepwise:
                for index, reward in enumerate(rules.step_rewards(state)):
                    reward_sums[index] += weight * reward
        self.states[PLAYOUT_END_SLOT] = state
        self._last_playout = kept
        if planning:
            self._return_floats([*reward_sums, weight])
        return length

    def _draw_weighted(self, state: Any, moves: Sequence[Any], player: int) -> Any:
        if player == CHANCE:
            return self._random.choices(moves, self.rules.chances(state, moves))[0]
        weights = self.rules.weights(state, moves)
        largest = max(weights)
        power = 1 / self.parameters.temperature
        return self._random.choices(moves, [(weight / largest) ** power for weight in weights])[0]


def adapter_for(position: Position, parameters: Parameters, seed: int) -> ObjectAdapter | None:
    """Return a new adapter if the position's states are Python objects, and otherwise None."""
    if isinstance(position.rules, ObjectRules):
        return ObjectAdapter(position.rules, parameters, seed)
    return None


def root_state(position: Position) -> Ints:
    """Return the array by which the compiled loop knows the position that it searches."""
    # A `CallbackGame` uses only the first number, and a `CompiledGame` all three.
    return np.array([ROOT_SLOT, 0, 0]) if isinstance(position.rules, ObjectRules) else position.state


def _unshared_bytes(state: object, root: object) -> int:
    """Return the size of all objects that `state` refers to and `root` does not."""
    seen: set[int] = set()
    _measure_unseen(root, seen)
    return _measure_unseen(state, seen)


def _measure_unseen(start: object, seen: set[int]) -> int:
    total = 0
    waiting = [start]
    while waiting:
        item = waiting.pop()
        if id(item) not in seen and not isinstance(item, type | ModuleType | FunctionType):
            seen.add(id(item))
            total += sys.getsizeof(item)
            waiting += gc.get_referents(item)
    return total
