"""The memory in which compiled code runs: a heap for each thread, and the table of moves that they share."""

import ctypes
import threading
import weakref
from collections.abc import Callable, Collection, Sequence
from enum import Enum
from random import Random
from typing import Any, NamedTuple

import numpy as np

from mcts.adapters import state_keys
from mcts.adapters.compiler import driver, values
from mcts.adapters.compiler.classes import is_named_tuple
from mcts.adapters.compiler.conversion import Decoder, Encoder
from mcts.adapters.compiler.library import mersenne_twister
from mcts.adapters.compiler.machine_code import MachineCode
from mcts.adapters.compiler.obstacles import CompiledCodeError, Obstacle, UnsupportedError
from mcts.adapters.compiler.program import FAILED, Program
from mcts.game import Facts, Ints

HEAP_WORDS = 2**23  # 64 MB, of which the system provides only the pages that are used
_MOVE_STORAGE_WORDS = 500_000
_ENTRY_POINT = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 5)
_NEW_MOVE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)
# Python seeds its generator by mixing the seed into the state that the original algorithm gives for this number.
_SEEDING_WORDS = np.random.RandomState(19650218).get_state()[1].astype(np.int64)  # type: ignore[index]


class PlayoutSettings(NamedTuple):
    depth: int | None = None
    """The most decisions in a playout."""
    weight_power: float | None = None
    """None for uniformly random moves. Otherwise each move's weight is raised to this power."""
    discount: float = 1.0
    widen_above: int | None = None
    keeps_moves: bool = False
    """Whether a playout's moves are kept, in case they are the best solution."""
    needs_range: bool = False
    """Whether rewards must be within the range even if the game has not stated it."""
    ignored_attributes: Collection[str] = ()
    """The attributes that a state's key leaves out."""
    has_fixed_moves: bool = False


def generator_words(random: Random) -> Ints:
    """Return the state of a generator, as `library/mersenne_twister.py` stores it."""
    _, words, normal = random.getstate()
    state = np.array([*words, normal is not None, 0], np.int64)
    state.view(np.float64)[mersenne_twister.NEXT_NORMAL] = normal or 0.0
    return state


def load_generator(random: Random, state: Ints) -> None:
    """Give a generator a state that compiled code has continued from `generator_words`."""
    normal = float(state.view(np.float64)[mersenne_twister.NEXT_NORMAL])
    words = tuple(state[: mersenne_twister.HAS_NORMAL].tolist())
    random.setstate((random.VERSION, words, normal if state[mersenne_twister.HAS_NORMAL] else None))


class CompiledClass:
    """The machine code of a user's class."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._code = MachineCode(program)
        self.addresses = {
            entry.__name__: self._code.address_of(entry.__name__) for entry in driver.ENTRY_POINTS
        }
        self.entry_points = {name: _ENTRY_POINT(address) for name, address in self.addresses.items()}


class MoveTable:
    """The numbered moves of one search, in a form that compiled code can look up.

    Args:
        capacity: All numbers are below this.
        number_for: Returns the number for a move that is not in the table yet, or 0 if it gets none.
    """

    def __init__(self, compiled: CompiledClass, capacity: int, number_for: Callable[[Any], int]) -> None:
        self._compiled = compiled
        self._number_for = number_for
        self._lock = threading.Lock()
        self._uses_hash_table = "sample_move" not in compiled.program.members
        """Whether compiled code looks moves up. Sampled moves are too many for its hash table."""
        self._storage = np.empty(_MOVE_STORAGE_WORDS, np.int64)
        self._full_storage: list[Ints] = []
        self._storage_used = 0
        self._numbers: set[int] = set()
        self.values = np.zeros(capacity, np.int64)
        self.slots = np.zeros(driver.MOVE_SLOT_COUNT, np.int64)
        self.problem = ""
        """Why a move could not be added."""

    def add(self, heap: "Heap", number: int, move: object) -> None:
        """Add a move, unless its number is in the table already. Any thread may call this, with its own heap."""
        if number in self._numbers:
            return
        if not _is_plain(move):
            raise UnsupportedError(
                f"the move {move!r} cannot be compiled: use numbers, strings or tuples of them"
            )
        if self._storage_used > _MOVE_STORAGE_WORDS // 2:
            self._full_storage.append(self._storage)
            self._storage = np.empty(_MOVE_STORAGE_WORDS, np.int64)
            self._storage_used = 0
        address = self._storage.ctypes.data + values.WORD_BYTES * self._storage_used
        encoder = Encoder(self._compiled.program.classes, address)
        word = encoder.encode(move)
        end = self._storage_used + len(encoder.words)
        if (
            end > len(self._storage)
            or number >= len(self.values)
            or (self._uses_hash_table and len(self._numbers) > len(self.slots) // 2)
        ):
            raise UnsupportedError("the game has too many different moves: split a move into several")
        self._storage[self._storage_used : end] = encoder.words
        self._storage_used = end
        self.values[number] = word
        if self._uses_hash_table:
            heap.call("index_move", number)
        self._numbers.add(number)

    def number_new_move(self, heap: "Heap", word: int) -> int:
        """Return the number for a move that compiled code has not found, or -1 if it must fail."""
        with self._lock:
            try:
                move = heap.decode(word)
                number = self._number_for(move)
                if number:
                    self.add(heap, number, move)
            except Exception as error:  # it cannot pass through compiled code
                self.problem = str(error)
                return -1
            return number


def _is_plain(move: object) -> bool:
    """Whether a move can never change, so that all threads may share it."""
    if type(move) is tuple or is_named_tuple(type(move)):
        return all(map(_is_plain, move))  # type: ignore[call-overload]
    return move is None or type(move) in (int, bool, str, float) or isinstance(move, np.number | np.bool_)


class Heap:
    """One thread's objects. Memory is allocated by moving the register TOP up, and freed by moving it back."""

    def __init__(
        self, compiled: CompiledClass, facts: Facts, playouts: PlayoutSettings, random: Ints
    ) -> None:
        """`random` is from `generator_words`. Compiled playouts change it."""
        self.compiled = compiled
        self.random = random
        self._outcome_random = np.zeros(mersenne_twister.STATE_LENGTH, np.int64)
        self._facts = facts
        self._playouts = playouts
        self.words = np.empty(HEAP_WORDS, np.int64)
        self.address: int = self.words.ctypes.data

    def reset(self, moves: MoveTable) -> None:
        """Empty the heap, and copy the present values of the class's constants into it.

        Raises:
            UnsupportedError: A constant has changed to something that compiled code cannot represent.
        """
        constants = self.compiled.program.constants
        words = self.words
        words[: values.REGISTER_COUNT] = 0
        words[values.TOP] = self.address + values.WORD_BYTES * (values.REGISTER_COUNT + len(constants))
        words[values.LIMIT] = self.address + words.nbytes
        self.moves = moves
        self._stamps = np.zeros(len(moves.values), np.int64)
        # The callback must not keep the heap alive, or both would wait for the cycle collector.
        this = weakref.proxy(self)
        self._new_move = _NEW_MOVE(lambda word: moves.number_new_move(this, word))
        registers: dict[int, object] = {
            driver.PLAYERS: len(self._facts.players),
            driver.LOWEST_REWARD: float(self._facts.reward_range[0]),
            driver.HIGHEST_REWARD: float(self._facts.reward_range[1]),
            driver.RANDOM: self.random.ctypes.data,
            driver.MOVE_VALUES: moves.values.ctypes.data,
            driver.MOVE_SLOTS: moves.slots.ctypes.data,
            driver.MOVE_STAMPS: self._stamps.ctypes.data,
            driver.NEW_MOVE: ctypes.cast(self._new_move, ctypes.c_void_p).value,
            driver.PLAYOUT_DEPTH: self._playouts.depth,
            driver.WEIGHT_POWER: self._playouts.weight_power,
            driver.LONGEST_GAME: self._facts.length,
            driver.CHECKS_RANGE: self._playouts.needs_range
            or not (self._facts.assumed_range or self._facts.stepwise),
            driver.IS_SAMPLED: self._facts.sampled,
            driver.OUTCOME_RANDOM: self._outcome_random.ctypes.data,
            driver.SEEDING_WORDS: _SEEDING_WORDS.ctypes.data,
            driver.DISCOUNT: self._playouts.discount,
            driver.WIDEN_ABOVE: self._playouts.widen_above,
            driver.KEEPS_PLAYOUTS: self._playouts.keeps_moves,
            driver.HAS_FIXED_MOVES: self._playouts.has_fixed_moves,
            driver.KEY_TABLES: self._key_tables(),
            driver.KEPT_MOVES: None,
        }
        registers |= {values.REGISTER_COUNT + index: constant for index, constant in enumerate(constants)}
        # Every member of an enum is a constant, so that there is only one object for it.
        members = [
            member for cls in self.compiled.program.classes.ids if issubclass(cls, Enum) for member in cls
        ]
        self._constants: Encoder | None = None
        encoded, self._constants = self._store([*registers.values(), *members])
        words[list(registers)] = encoded[: len(registers)]
        words[values.CONSTANTS_END] = words[values.TOP]

    def _key_tables(self) -> tuple[object, ...]:
        classes = self.compiled.program.classes
        names = [state_keys.key_of(name) for name in classes.slots]
        ignored = self._playouts.ignored_attributes
        own_names = [None if name in ignored else key for name, key in zip(classes.slots, names, strict=True)]
        return own_names, names, {number: state_keys.key_of(cls) for cls, number in classes.ids.items()}

    def set_roots(self, states: Sequence[Any], *, keep_states: bool = False) -> None:
        """Free all states, and store these ones.

        Args:
            keep_states: Keep the states of every iteration until `free_iterations`, so that a batch can read them.
        """
        words = self.words
        words[values.TOP] = words[values.CONSTANTS_END]
        (words[driver.ROOTS],), _ = self._store([list(states)])
        self._roots_end = int(words[values.TOP])
        words[driver.ITERATION_START] = 0 if keep_states else self._roots_end
        words[driver.TEMPORARY_START] = 0

    def free_iterations(self) -> None:
        self.words[values.TOP] = self._roots_end

    def call(self, entry_point: str, *arguments: int) -> int:
        """Call one of `driver.ENTRY_POINTS`. Raise a CompiledCodeError if it fails."""
        result: int = self.compiled.entry_points[entry_point](
            self.address, *arguments, *[0] * (3 - len(arguments))
        )
        if result == FAILED:
            raise CompiledCodeError
        return result

    def decode(self, word: int) -> Any:
        return Decoder(self.compiled.program.classes).decode(int(word))

    def take_failure(self) -> Obstacle | None:
        """Return why compiled code has failed in this heap, if it has, and forget it."""
        words = self.words
        if not words[values.FAILURE_REASON]:
            return None
        reason = self.moves.problem or ctypes.string_at(int(words[values.FAILURE_REASON])).decode()
        obstacle = Obstacle(self.compiled.program.sites[words[values.FAILURE_SITE]], reason)
        words[[values.FAILURE_REASON, values.FAILURE_SITE]] = 0
        self.moves.problem = ""
        return obstacle

    def _store(self, items: Sequence[object]) -> tuple[list[int], Encoder]:
        top = int(self.words[values.TOP])
        encoder = Encoder(self.compiled.program.classes, top, self._constants)
        encoded = [encoder.encode(item) for item in items]
        start = (top - self.address) // values.WORD_BYTES
        if start + len(encoder.words) > HEAP_WORDS // 2:
            raise UnsupportedError("the state and the constants are too large")
        self.words[start : start + len(encoder.words)] = encoder.words
        self.words[values.TOP] = top + values.WORD_BYTES * len(encoder.words)
        for mapping in encoder.mappings:
            cell = ctypes.c_int64(mapping)
            self.call("rehash", ctypes.addressof(cell))
        return encoded, encoder
