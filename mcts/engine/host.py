"""Searching a game of Python objects with the ordinary loop, which is compiled once for all such games.

The loop plays a `Guest`, which calls back to the host. That keeps the objects of the present iteration, numbers
moves as it meets them, and runs the playouts. The tree holds no states: each iteration plays from the root.
"""

import copy
import gc
import sys
from collections.abc import Hashable, Sequence
from random import Random
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from mcts.engine.guest import END_SLOT, ROOT_SLOT, Guest
from mcts.engine.memory import ENTRY_BYTES, used
from mcts.engine.parameters import Parameters
from mcts.engine.tree import Tree
from mcts.engine.walk import Walk
from mcts.game import CHANCE, with_defaults
from mcts.rules import ObjectRules

UNKNOWN = 0  # the number of any move, and the key of any state, that is not in the tree
_WEIGHED_ONE_IN = 64
_BY_NAME = object()  # in place of a move whose value does not last


class Host:
    def __init__(self, rules: ObjectRules, parameters: Parameters, seed: int) -> None:
        self._rules, self._parameters, self._random = rules, parameters, Random(seed)
        self._numbers: dict[tuple[str, Any, type] | str, int] = {}
        self._moves: dict[int, Any] = {}
        self.names: dict[int, str] = {}
        self._keys: dict[Hashable, int] = {}
        self._last_number = self._last_key = self._pinned = self._playouts = self._state_bytes = 0
        self.states: list[Any] = []
        self.story: list[str] = []
        """The last playout's moves, if the walk keeps a trail."""
        self._invite()

    def _invite(self) -> None:
        facts = self._rules.facts
        # Kept here, since compiled code has only their ids.
        self._callbacks = [getattr(self, name) for name in Guest._fields[2:]]
        self._out, self._reals = np.zeros(2 * facts.length, np.int64), np.zeros(facts.moves)
        self.game = with_defaults(Guest(self._out, self._reals, *map(id, self._callbacks)))

    def begin(self, state: Any, tree: Tree, walk: Walk) -> None:
        """Serve this tree, and forget the moves and states that it does not hold."""
        self.states, self._usage, self._walk = [state, None], tree.usage, walk
        nodes, edges = used(tree)
        moves, keys = set(tree.move[:edges].tolist()), set(tree.links["key"][:nodes].tolist())
        self._numbers = {move: number for move, number in self._numbers.items() if number in moves}
        self._moves = {number: move for number, move in self._moves.items() if number in moves}
        self.names = {number: self.names[number] for number in self._moves}
        self._keys = {state: key for state, key in self._keys.items() if key in keys}
        tree.usage["beside"] = ENTRY_BYTES * len(moves) + self._state_bytes * len(self._keys)

    def most_numbers(self, tree: Tree) -> int:
        """No move's number reaches this before the tree is full."""
        return self._last_number + tree.room // ENTRY_BYTES + 2 * self._rules.facts.moves

    def copy(self, tree: Tree, walk: Walk) -> "Host":
        twin = copy.copy(self)
        for name in ("_random", "_numbers", "_moves", "names", "_keys", "states"):
            setattr(twin, name, copy.copy(getattr(self, name)))
        twin._usage, twin._walk = tree.usage, walk
        twin._invite()
        return twin

    def pin(self, states: Sequence[Any]) -> list[list[int]]:
        """Give these roots slots. What is played from them is kept until `drop_unpinned`."""
        self.states[END_SLOT + 1 :] = states
        self._pinned = len(self.states)
        return [[slot] for slot in range(END_SLOT + 1, self._pinned)]

    def drop_unpinned(self) -> None:
        del self.states[self._pinned :]

    def names_of(self, state: Any, numbers: Any) -> list[str]:
        """A state's moves in this order. Once the tree is full some have no number, and then any order does."""
        return (
            [self.names[number] for number in numbers.tolist()]
            if numbers.all()
            else [*self._rules.moves(state)]
        )

    def number(self, name: str, move: Any) -> int:
        """The type tells a member of an IntEnum from the number that it equals."""
        return self._numbers.get((name, move, type(move))) or self._numbers.get(name, UNKNOWN)

    def _new_number(self, name: str, move: Any) -> int:
        if self._usage[0]["full"]:
            return UNKNOWN
        self._last_number = number = self._last_number + 1
        lasts = self._rules.lasts(move)
        self._numbers[(name, move, type(move)) if lasts else name] = number
        self._moves[number], self.names[number] = move if lasts else _BY_NAME, name
        self._usage["beside"] += ENTRY_BYTES
        return number

    def _keep(self, state: Any, source: int) -> int:
        if source == ROOT_SLOT:  # an iteration begins
            del self.states[END_SLOT + 1 :]
        self.states.append(state)
        return len(self.states) - 1

    def _listed(self, slot: int, numbers: Sequence[int]) -> list[Any]:
        moves = [self._moves[number] for number in numbers]
        if any(move is _BY_NAME for move in moves):
            named = self._rules.moves(self.states[slot])
            return [named[self.names[number]] for number in numbers]
        return moves

    def _answer(self, numbers: Sequence[float]) -> int:
        self._reals[: len(numbers)] = numbers
        return 0

    def on_to_move(self, slot: int, _: int) -> int:
        return self._rules.to_move(self.states[slot])

    def on_legal_moves(self, slot: int, _: int) -> int:
        moves = self._rules.moves(self.states[slot]).items()
        self._out[: len(moves)] = [self.number(*move) or self._new_number(*move) for move in moves]
        return len(moves)

    def on_apply(self, slot: int, number: int) -> int:
        if (move := self._moves[number]) is _BY_NAME:
            (move,) = self._listed(slot, [number])
        return self._keep(self._rules.play(self.states[slot], move), slot)

    def on_determinize(self, slot: int, player: int) -> int:
        return self._keep(self._rules.sample(self.states[slot], player, self._random), slot)

    def on_rewards(self, slot: int, _: int) -> int:
        return self._answer([*map(self._rules.facts.share, self._rules.rewards(self.states[slot]))])

    def on_evaluate(self, slot: int, _: int) -> int:
        return self._answer([*map(self._rules.facts.share, self._rules.evaluate(self.states[slot]))])

    def on_chances(self, slot: int, count: int) -> int:
        moves = self._listed(slot, self._out[:count].tolist())
        return self._answer(self._rules.chances(self.states[slot], moves))

    def on_weights(self, slot: int, count: int) -> int:
        moves = self._listed(slot, self._out[:count].tolist())
        return self._answer(self._rules.weights(self.states[slot], moves))

    def on_key(self, slot: int, _: int) -> int:
        """A number of its own for each state, since Python's hashes may collide."""
        state = self._rules.key(self.states[slot])
        if (key := self._keys.get(state, UNKNOWN)) or self._usage[0]["full"]:
            return key
        if len(self._keys) % _WEIGHED_ONE_IN == 0:
            self._state_bytes = ENTRY_BYTES + _bytes_beyond(state, self.states[ROOT_SLOT])
        self._last_key = self._keys[state] = self._last_key + 1
        self._usage["beside"] += self._state_bytes
        return self._last_key

    def on_playout(self, slot: int, trail: int) -> int:
        rules, p, random, in_a_hurry = (
            self._rules,
            self._parameters,
            self._random.random,
            self._walk.in_a_hurry,
        )
        self._playouts += 1
        if self._playouts.bit_count() == 1:  # often at first, and then ever more rarely
            rules.audit(self.states[slot])
        state, self.story = rules.spare(self.states[slot]), []
        length, decisions, biased, longest = 0, 0, p.policy != "random", rules.facts.length
        while moves := rules.options(state):
            player = rules.player(state)
            if (player != CHANCE and decisions == p.playout_depth) or (length % 16 == 15 and in_a_hurry()):
                break
            if length == longest:
                raise rules.endless()
            evenly = player != CHANCE and not biased
            move = moves[int(random() * len(moves))] if evenly else self._draw(state, moves, player)
            if trail:
                self.story.append(name := rules.name(state, move))
                self._out[2 * length : 2 * length + 2] = self.number(name, move), player
            state = rules.apply(state, move)
            length += 1
            decisions += player != CHANCE
        self.states[END_SLOT] = state
        return length

    def _draw(self, state: Any, moves: Sequence[Any], player: int) -> Any:
        if player == CHANCE:
            return self._random.choices(moves, self._rules.chances(state, moves))[0]
        odds = self._rules.weights(state, moves)
        top, power = max(odds), 1 / self._parameters.temperature
        return self._random.choices(moves, [(weight / top) ** power for weight in odds])[0]


def _bytes_beyond(state: object, root: object) -> int:
    """The size of all that a state holds and the root does not."""
    seen, total = set(), 0
    for top in (root, state):
        waiting, total = [top], 0
        while waiting:
            held = waiting.pop()
            if id(held) not in seen and not isinstance(held, type | ModuleType | FunctionType):
                seen.add(id(held))
                total += sys.getsizeof(held)
                waiting += gc.get_referents(held)
    return total
