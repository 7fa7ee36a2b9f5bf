"""The compiled entry points through which a search plays a user's class. Like `library`, this is never run as Python.

It does exactly what `engine/object_adapter.py` does with the Python class, with the same random numbers, so both
give the same search. On anything that the adapter would report as an error, it fails and leaves that to the adapter.

The engine copies a state by copying its row: an array of three words that refers to the object. So a row also
records which array owns the object. A row that is used through any other array first gets a copy of its own.
"""

from mcts.adapters.compiler import primitives as p
from mcts.adapters.compiler import values as v
from mcts.adapters.compiler.library import (
    comparisons,
    copying,
    core,
    keys,
    mappings,
    mersenne_twister,
    randomness,
)
from mcts.adapters.compiler.member_call import MemberCall
from mcts.adapters.compiler.primitives import (
    fail,
    inline,
    item,
    length_of,
    load_word,
    register,
    set_register,
    store_word,
)
from mcts.adapters.compiler.values import Value
from mcts.game import CHANCE, NO_SHORTCUT, OVER

STATE, OWNER, MOVES = range(3)  # the words of a row; MOVES caches the legal moves, or is 0
ROW_WORDS = 3
ROOT_OWNER = 0  # in such a row, STATE is an untagged index into ROOTS

(
    # Set by `Heap`:
    ITERATION_START,  # the value of TOP at which an iteration starts, or 0 while a batch keeps all its states
    ROOTS,  # a list of states
    PLAYERS,
    LOWEST_REWARD,
    HIGHEST_REWARD,
    RANDOM,  # the address of the random number generator's state
    MOVE_VALUES,  # the address of an array with each numbered move
    MOVE_SLOTS,  # the address of a hash table of those numbers
    MOVE_STAMPS,  # the address of an array with the last listing in which each move occurred
    NEW_MOVE,  # the address of the Python function that numbers a move
    PLAYOUT_DEPTH,
    WEIGHT_POWER,  # None for uniform playouts, and otherwise 1 ÷ temperature
    LONGEST_GAME,
    CHECKS_RANGE,  # whether a reward outside the range is an error
    IS_SAMPLED,  # whether a move draws random numbers
    OUTCOME_RANDOM,  # the address of the generator that is seeded for each sampled move in the tree
    SEEDING_WORDS,  # see `mersenne_twister.seed`
    DISCOUNT,
    WIDEN_ABOVE,
    KEEPS_PLAYOUTS,
    HAS_FIXED_MOVES,
    KEY_TABLES,  # the other arguments of `keys.key_of_state`
    # Used only here:
    REWARD_SUMS,  # the address at which a limited playout sums its rewards, or 0
    KEPT_MOVES,  # a list of the playout's moves, or None
    TEMPORARY_START,  # the value of TOP before the latest temporary copy of a state, or 0
    TEMPORARY_OWNER,
    LISTINGS,
    DECISIONS,
) = range(v.FIRST_DRIVER_REGISTER, v.FIRST_DRIVER_REGISTER + 28)

MOVE_SLOT_COUNT = 1 << 17
MOVES_PER_CALL = 16  # of a playout, after which the caller may check the time
_GARBAGE_LIMIT = 1 << 15  # in the unit of TOP as a tagged int, which is 4 bytes

_to_move = MemberCall("to_move")
_legal_moves = MemberCall("legal_moves")
_is_over = MemberCall("is_over")
_play = MemberCall("play")
_apply = MemberCall("apply")
_rewards = MemberCall("rewards")
_chances = MemberCall("chances")
_weights = MemberCall("weights")
_evaluate = MemberCall("evaluate")
_reward = MemberCall("reward")
_sample_move = MemberCall("sample_move")

_INVALID_RESULT = "a member of the class returned something that the search does not accept"


# The entry points. A row or an array is given by its address.


def player_to_move(row: int) -> int:
    state = _state_of(row)
    return _player(state) if length_of(_moves_of(row)) else OVER


def write_legal_moves(row: int, numbers: int) -> int:
    """Write the number of each legal move once, and return how many there are."""
    _state_of(row)
    listing = register(LISTINGS) + 1
    set_register(LISTINGS, listing)
    stamps = register(MOVE_STAMPS)
    count = 0
    moves = _moves_of(row)
    if length_of(moves) > 32_767:
        fail(_INVALID_RESULT)
    for move in moves:
        number = _number_of(move)
        if number == 0:
            number = _new_number(move)
        if number == 0 or p.load_int(stamps, number) != listing:
            p.store_int(stamps, number, listing)
            p.store_int(numbers, count, number)
            count += 1
    return count


def apply_move(row: int, number: int) -> int:
    if not register(IS_SAMPLED):  # otherwise the move is made by `apply_with_seed`
        _advance(row, _state_of(row), _move_with(number), register(RANDOM))
    return 0


def apply_with_seed(row: int, number: int, seed: int) -> int:
    mersenne_twister.seed(register(OUTCOME_RANDOM), register(SEEDING_WORDS), seed)
    _advance(row, _state_of(row), _move_with(number), register(OUTCOME_RANDOM))
    return 0


def write_step_rewards(row: int, out: int) -> int:
    for player, reward in enumerate(_per_player(_reward(_state_of(row)))):
        p.store_double(out, player, _finite(reward))
    return 0


def key_of_state(row: int) -> int:
    own_names, names, classes = register(KEY_TABLES)
    return keys.key_of_state(_state_of(row), own_names, names, classes)


def new_move(row: int) -> int:
    """Draw a move and return its number, or return NO_SHORTCUT if the state has few enough to list."""
    state = _state_of(row)
    if _sample_move():
        return _numbered(_sampled_move(state)) or NO_SHORTCUT
    moves = _moves_of(row)
    if register(WIDEN_ABOVE) is None or length_of(moves) <= register(WIDEN_ABOVE):
        return NO_SHORTCUT
    return _numbered(item(moves, _uniform_index(length_of(moves)))) or NO_SHORTCUT


def lists_move(row: int, number: int) -> int:
    _state_of(row)
    if _sample_move():
        return int(register(HAS_FIXED_MOVES))
    return int(_move_with(number) in _moves_of(row))


def limit_playout(row: int, decisions: int, reward_sums: int) -> int:
    """Prepare the next playout as `Game.limited_playout` describes."""
    _state_of(row)
    set_register(PLAYOUT_DEPTH, decisions)
    set_register(REWARD_SUMS, reward_sums)
    for player in range(register(PLAYERS)):
        p.store_double(reward_sums, player, 0.0)
    p.store_double(reward_sums, register(PLAYERS), 1.0)
    return 0


def write_playout(numbers: int) -> int:
    """Write the numbers of the last playout's moves. Return how many there are, or NO_SHORTCUT."""
    moves = register(KEPT_MOVES)
    if moves is None:
        return NO_SHORTCUT
    count = length_of(moves)
    for index, move in enumerate(moves):
        number = _numbered(move)
        p.store_int(numbers, index, number)
        if number == 0:
            count = NO_SHORTCUT
    return count


def write_rewards(row: int, out: int) -> int:
    if _reward() and not _rewards():
        _write_scaled([0.0] * register(PLAYERS), out)
    else:
        _write_scaled(_rewards(_state_of(row)), out)
    return 0


def write_evaluation(row: int, out: int) -> int:
    state = _state_of(row)
    if _evaluate():
        _write_scaled(_evaluate(state), out)
    elif _reward():
        _write_scaled([0.0] * register(PLAYERS), out)
    else:
        middle = register(LOWEST_REWARD) + (register(HIGHEST_REWARD) - register(LOWEST_REWARD)) * 0.5
        _write_scaled([middle] * register(PLAYERS), out)
    return 0


def write_chances(row: int, buffer: int, count: int) -> int:
    """Replace the numbers of `count` outcomes in `buffer` by their probabilities."""
    state = _state_of(row)
    outcomes = _moves_in(buffer, count)
    if _chances():
        probabilities = _listed_chances(state, outcomes)
    else:  # an outcome that is listed twice is twice as likely
        listed = _moves_of(row)
        probabilities = [
            sum(_is_same(outcome, other) for other in listed) / len(listed) for outcome in outcomes
        ]
    for index, probability in enumerate(probabilities):
        p.store_double(buffer, index, probability)
    return 0


def write_weights(row: int, buffer: int, count: int) -> int:
    """Replace the numbers of `count` moves in `buffer` by their weights."""
    state = _state_of(row)
    for index, weight in enumerate(_weights_of(state, _moves_of(row), _moves_in(buffer, count))):
        p.store_double(buffer, index, weight)
    return 0


def continue_playout(row: int, trail: int, length: int) -> int:
    """Play up to MOVES_PER_CALL more moves of a playout that has `length` so far. Return its new length.

    Unless `trail` is 0, each move's number and player are written there.
    """
    _state_of(row)
    if length == 0:
        set_register(DECISIONS, 0)
        set_register(KEPT_MOVES, [] if register(KEEPS_PLAYOUTS) else None)
    reward_sums = register(REWARD_SUMS)
    for index in range(length, length + MOVES_PER_CALL):
        state = load_word(row, STATE)
        moves = _moves_of(row)
        if length_of(moves) == 0:
            return index
        player = _player(state)
        if player != CHANCE:
            if reward_sums and index:
                weight = p.load_double(reward_sums, register(PLAYERS))
                p.store_double(reward_sums, register(PLAYERS), p.float_multiply(weight, register(DISCOUNT)))
            if register(DECISIONS) == register(PLAYOUT_DEPTH):
                return index
            set_register(DECISIONS, register(DECISIONS) + 1)
        if index == register(LONGEST_GAME):
            fail("the game seems never to end")
        move = _sampled_move(state) if _sample_move() else item(moves, _random_index(state, moves, player))
        if register(KEPT_MOVES) is not None:
            core.push(register(KEPT_MOVES), move)
            if player == CHANCE:
                set_register(KEPT_MOVES, None)
        if trail:
            p.store_int(trail, 2 * index, _number_of(move))
            p.store_int(trail, 2 * index + 1, player)
        _advance(row, state, move, register(RANDOM))
        if _reward():
            _add_step_rewards(load_word(row, STATE), reward_sums)
        if register(TEMPORARY_START) and register(v.TOP) - register(TEMPORARY_START) > _GARBAGE_LIMIT:
            _collect_garbage(row)
    return length + MOVES_PER_CALL


def index_move(number: int) -> int:
    """Enter a move, which Python has just stored in MOVE_VALUES, into the hash table."""
    slots = register(MOVE_SLOTS)
    slot = comparisons.hash_of(_move_with(number)) % MOVE_SLOT_COUNT
    while load_word(slots, slot):
        slot = (slot + 1) % MOVE_SLOT_COUNT
    store_word(slots, slot, number)
    return 0


def rehash(cell: int) -> int:
    """Compute the hashes of the dict or the set whose word is stored at `cell`."""
    mappings.rehash(load_word(cell, 0))
    return 0


ENTRY_POINTS = (
    player_to_move,
    write_legal_moves,
    apply_move,
    write_rewards,
    write_evaluation,
    write_chances,
    write_weights,
    continue_playout,
    apply_with_seed,
    write_step_rewards,
    key_of_state,
    new_move,
    lists_move,
    limit_playout,
    write_playout,
    index_move,
    rehash,
)


# Rows and memory


def _state_of(row: int) -> Value:
    """Return the row's state, which the caller may change. Free the memory of rows that are no longer used."""
    owner = load_word(row, OWNER)
    if owner == row:
        if row != register(TEMPORARY_OWNER):  # this row may now allocate above the temporary one
            set_register(TEMPORARY_START, 0)
        return load_word(row, STATE)

    if register(ITERATION_START):
        if owner == ROOT_OWNER:
            copying.free_from(register(ITERATION_START))
            set_register(TEMPORARY_START, 0)
            set_register(TEMPORARY_OWNER, 0)
        else:  # a copy for a playout, which replaces the previous one
            if register(TEMPORARY_START):
                copying.free_from(register(TEMPORARY_START))
            set_register(TEMPORARY_START, register(v.TOP))
            set_register(TEMPORARY_OWNER, row)
    original = item(register(ROOTS), p.load_int(row, STATE)) if owner == ROOT_OWNER else load_word(row, STATE)
    state = copying.copy_graph(original, copying.OWN, 0)
    store_word(row, STATE, state)
    store_word(row, OWNER, row)
    store_word(row, MOVES, 0)
    return state


def _collect_garbage(row: int) -> None:
    """Copy a playout's state out of the memory that the playout has used, free that memory, and copy it back."""
    start = register(TEMPORARY_START)
    used_end = register(v.TOP)
    moved = copying.copy_graph([load_word(row, STATE), register(KEPT_MOVES)], copying.MOVE, start)
    if register(v.TOP) - used_end <= used_end - start:
        # Otherwise the copy back would overwrite its own source.
        copying.free_from(start)
        moved = copying.copy_graph(moved, copying.MOVE, used_end)
    store_word(row, STATE, moved[0])
    set_register(KEPT_MOVES, moved[1])


# The user's members


@inline
def _moves_of(row: int) -> Value:
    if not p.is_zero(load_word(row, MOVES)):
        return load_word(row, MOVES)
    return _list_moves(row)


def _list_moves(row: int) -> Value:
    state = load_word(row, STATE)
    if _is_over() and _is_over(state):
        moves: Value = []
    elif _sample_move():
        moves = [None]  # this says only that the game is not over
    else:
        moves = core.items_of(_legal_moves(state))
    store_word(row, MOVES, moves)
    return moves


def _player(state: Value) -> int:
    player = _to_move(state)
    if not p.is_int(player) and core.scalar_type(player) not in (v.INT8, v.INT16, v.INT32, v.INT64):
        fail("to_move is not an int: make it the number of the player")
    if not CHANCE <= player < register(PLAYERS):
        fail(_INVALID_RESULT)
    return int(player)


def _sampled_move(state: Value) -> Value:
    move = _sample_move(state, randomness.generator_at(register(RANDOM)))
    if move is None or (
        p.is_pointer(move) and core.kind_of(move) not in (v.FLOAT, v.NUMPY_FLOAT, v.TUPLE, v.STRING)
    ):
        fail("this move cannot be compiled: use numbers, strings or tuples of them")
    return move


def _advance(row: int, state: Value, move: Value, random: int) -> None:
    """`random` is the address of the generator, which the move gets only if it takes one."""
    if _apply():
        _apply(state, move, randomness.generator_at(random))
    else:
        store_word(row, STATE, _play(state, move, randomness.generator_at(random)))
    store_word(row, MOVES, 0)


def _write_scaled(rewards: Value, out: int) -> None:
    """Write each player's reward, scaled to run from 0 to 1."""
    lowest = register(LOWEST_REWARD)
    highest = register(HIGHEST_REWARD)
    for player, reward in enumerate(_per_player(rewards)):
        number = _finite(reward)
        if register(CHECKS_RANGE) and (p.float_less(number, lowest) or p.float_less(highest, number)):
            fail("a reward is outside the range: state yours as reward_range")
        p.store_double(
            out, player, p.float_divide(p.float_subtract(number, lowest), p.float_subtract(highest, lowest))
        )


def _per_player(rewards: Value) -> Value:
    if core.has_kind(rewards, v.DICT):
        rewards = [rewards[player] for player in range(register(PLAYERS))]
    elif core.is_whole(rewards) or core.is_float(rewards):
        rewards = [rewards]
    return core.unpackable(rewards, register(PLAYERS))


def _finite(reward: Value) -> Value:
    number = core.to_float(reward)
    if p.float_less(-1e308, number) and p.float_less(number, 1e308):
        return number
    fail(_INVALID_RESULT)


def _add_step_rewards(state: Value, reward_sums: int) -> None:
    weight = p.load_double(reward_sums, register(PLAYERS))
    for player, reward in enumerate(_per_player(_reward(state))):
        earned = p.float_multiply(weight, _finite(reward))
        p.store_double(reward_sums, player, p.float_add(p.load_double(reward_sums, player), earned))


def _listed_chances(state: Value, outcomes: Value) -> Value:
    chances = _chances(state)
    if not core.has_kind(chances, v.DICT):
        fail(_INVALID_RESULT)
    probabilities = [_non_negative(chances[outcome]) for outcome in outcomes]
    total = 0.0
    for probability in probabilities:
        total = p.float_add(total, probability)
    if p.float_less(total, 0.9999991) or p.float_less(1.0000009, total):
        fail(_INVALID_RESULT)
    return probabilities


def _weights_of(state: Value, listed: Value, moves: Value) -> Value:
    """Return the weight of each of `moves`, which are some or all of the `listed` legal moves."""
    if not _weights():
        return [1.0] * len(moves)
    returned = _weights(state)
    if not core.has_kind(returned, v.DICT):
        returned = dict(zip(listed, returned, strict=True))
    weights = [_non_negative(returned[move]) for move in moves]
    return weights if any(weights) else [1.0] * len(moves)


def _non_negative(number: Value) -> Value:
    result = core.to_float(number)
    if p.float_less(result, 0.0) or p.float_less(1e308, result):
        fail(_INVALID_RESULT)
    return result


def _random_index(state: Value, moves: Value, player: int) -> int:
    """Draw a playout's move, as `ObjectAdapter.on_playout` does."""
    random = register(RANDOM)
    count = length_of(moves)
    if player == CHANCE:
        return mersenne_twister.choose(
            random, _listed_chances(state, moves) if _chances() else [1 / count] * count
        )
    if register(WEIGHT_POWER) is None:
        return _uniform_index(count)
    weights = _weights_of(state, moves, moves)
    largest = max(weights)
    return mersenne_twister.choose(
        random, [(weight / largest) ** register(WEIGHT_POWER) for weight in weights]
    )


@inline
def _uniform_index(count: int) -> int:
    return p.float_to_int(
        p.float_multiply(mersenne_twister.fraction(register(RANDOM)), p.int_to_float(count))
    )


# The numbers of moves


def _numbered(move: Value) -> int:
    """Return a move's number, which is new if it had none, or 0 if the tree is full."""
    if _sample_move():  # such moves seldom repeat, so only Python looks them up
        return _new_number(move)
    return _number_of(move) or _new_number(move)


def _new_number(move: Value) -> int:
    number = p.call_python(register(NEW_MOVE), move)
    if number < 0:
        fail("the moves cannot be numbered")
    return number


@inline
def _move_with(number: int) -> Value:
    return load_word(register(MOVE_VALUES), number)


def _moves_in(numbers: int, count: int) -> Value:
    if any(p.load_int(numbers, index) == 0 for index in range(count)):
        fail("the tree is full")
    return [_move_with(p.load_int(numbers, index)) for index in range(count)]


def _number_of(move: Value) -> int:
    """Return a move's number, or 0 if it has none."""
    slots = register(MOVE_SLOTS)
    slot = comparisons.hash_of(move) % MOVE_SLOT_COUNT
    while number := load_word(slots, slot):
        if _is_same(_move_with(number), move):
            return number
        slot = (slot + 1) % MOVE_SLOT_COUNT
    return 0


def _is_same(first: Value, second: Value) -> bool:
    """Whether two moves are equal and of the same types. 1 and True are different moves."""
    if first is second:
        return True
    if not (p.is_pointer(first) and p.is_pointer(second)) or core.kind_of(first) != core.kind_of(second):
        return False
    if core.is_float(first):
        return item(first, 0) is item(second, 0)
    if length_of(first) != length_of(second) or core.class_id(first) != core.class_id(second):
        return False
    return all(_is_same(item(first, index), item(second, index)) for index in range(length_of(first)))
