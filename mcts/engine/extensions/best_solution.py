"""For one player without dice: remembers the best whole game that any iteration has played, and plays near it.

A mean hides a single good result, although a player who is alone can simply repeat its moves.

A guided iteration is a step of local search. It follows that solution up to a random move, and chooses another there.
Its playout then takes the solution's remaining moves in their order, as far as they are legal. When that has not
helped for a long time, the local search restarts from a random solution. The one that it follows is called the guide.

Schadd, Winands, van den Herik, Chaslot and Uiterwijk (2008), "Single-Player Monte-Carlo Tree Search".
"""

from mcts.engine.extensions import solver, steps
from mcts.engine.settings import Settings
from mcts.engine.tree import NO_EDGE, Tree
from mcts.engine.worker_state import WorkerState
from mcts.game import CHANCE, NO_SHORTCUT, OVER, Game, Ints
from mcts.native import copy, jitable, random_below, random_fraction, subroutine

NOT_GUIDED = -1
_SHARE_OF_ONE_CHANGE = (
    0.6  # of the guided iterations; the others make their change in the tree, and so extend it
)
_PATIENCE = 3  # times the square of the guide's length, which is about the number of ways to change it
_MIN_PATIENCE = 500
ROUNDING = 1e-9
"""Returns that differ by less than this share count as equal."""


@subroutine
def offer_playout(game: Game, tree: Tree, worker: WorkerState, settings: Settings, length: int) -> None:
    """Keep the path and the playout that has just ended, if they are the best solution so far."""
    counters = worker.counters[0]
    depth = worker.depth() + (counters.simulate_children != 0)
    if not _improves_guide(worker, settings, depth, length):
        return
    guided = counters.guided_moves
    if settings.numbered:
        for i in range(length):
            if worker.playout_moves[i, 1] == CHANCE:
                return
            worker.line[depth + i] = worker.playout_moves[i, 0]
    elif length > guided and game.list_playout(worker.line[depth + guided :]) == NO_SHORTCUT:
        return
    _keep(tree, worker, settings, depth, length)


@subroutine
def offer_proof(tree: Tree, worker: WorkerState, settings: Settings, leaf: int) -> None:
    """Keep the path and the line that proves its leaf, if they are the best solution so far."""
    depth = worker.depth()
    if not _improves_guide(worker, settings, depth, tree.nodes[leaf].proof_depth):
        return
    length = 0
    node = leaf
    while tree.nodes[node].player != OVER:
        edge = solver.proving_edge(tree, settings, node)
        if edge == NO_EDGE:
            return
        worker.line[depth + length] = tree.move[edge]
        length += 1
        node = tree.edges[edge].child
    _keep(tree, worker, settings, depth, length)


@jitable
def _return_from_root(worker: WorkerState, settings: Settings, depth: int) -> float:
    total = worker.playout_rewards[0]
    if settings.planning:
        for earlier in range(depth - 1, -1, -1):
            total = worker.path_steps[earlier, 0] + worker.path_steps[earlier, 1] * total
    return total


@jitable
def _is_better(value: float, length: int, other_value: float, other_length: int) -> bool:
    """Of two solutions with equal returns the shorter is better, so that following it makes progress."""
    margin = ROUNDING * abs(other_value)
    return value > other_value + margin or (value >= other_value - margin and length < other_length)


@jitable
def _improves_guide(worker: WorkerState, settings: Settings, depth: int, length: int) -> bool:
    record = worker.solution[0]
    if depth + length >= len(worker.line):
        return False
    if not record.is_found or record.length == 0:
        return True
    if record.has_restarted and record.followed == NOT_GUIDED:  # the tree would lead back to the old optimum
        return _is_better(
            _return_from_root(worker, settings, depth), depth + length, record.best_value, record.best_length
        )
    return _is_better(_return_from_root(worker, settings, depth), depth + length, record.value, record.length)


@jitable
def _keep(tree: Tree, worker: WorkerState, settings: Settings, depth: int, length: int) -> None:
    """Store the path, and the `length` moves that follow it in `worker.line`, as the guide and perhaps as the best."""
    for i in range(depth):
        if tree.is_chance(worker.path_nodes[i]):
            return
        worker.line[i] = tree.move[worker.path_edges[i]]
    line = worker.line[: depth + length]
    record = worker.solution[0]
    copy(line, worker.solution_moves)
    record.value = _return_from_root(worker, settings, depth)
    record.length = len(line)
    record.stalled = 0
    if not record.is_found or _is_better(record.value, len(line), record.best_value, record.best_length):
        copy(line, worker.best_moves)
        record.best_value = record.value
        record.best_length = len(line)
        record.is_found = 1
        record.has_restarted = 0


@jitable
def start_path(worker: WorkerState, settings: Settings, may_follow: bool) -> None:
    """Decide whether this iteration follows the solution, and for how many moves."""
    best = worker.solution[0]
    best.followed = NOT_GUIDED
    best.is_one_change = 0
    best.stalled += 1
    if best.is_found and best.stalled > max(_PATIENCE * best.length**2, _MIN_PATIENCE):
        best.length = 0  # a local optimum: the next playout, from the root, becomes the guide
        best.stalled = 0
        best.has_restarted = 1
        best.awaits_replay = 1
    elif best.awaits_replay:
        best.followed = best.length
    elif may_follow and best.length and random_fraction(worker.random) < settings.follow_best:
        best.followed = random_below(worker.random, best.length + 1)
        best.is_one_change = best.followed > 0 and random_fraction(worker.random) < _SHARE_OF_ONE_CHANGE


@jitable
def next_move(tree: Tree, worker: WorkerState) -> int:
    """Return the solution's next move if the path is to follow it further, and otherwise NO_SHORTCUT."""
    best = worker.solution[0]
    depth = worker.depth()
    if depth and tree.move[worker.last_edge()] != worker.solution_moves[depth - 1]:
        best.followed = min(best.followed, depth - 1)  # the path has left it early
    return worker.solution_moves[depth] if depth < best.followed else NO_SHORTCUT


@jitable
def changes_in_playout(worker: WorkerState) -> bool:
    """Whether the path ends where it leaves the solution. The subtree there would add more changes to the one."""
    best = worker.solution[0]
    return best.is_one_change != 0 and worker.depth() == best.followed


@jitable
def awaits_replay(worker: WorkerState) -> bool:
    """Whether this iteration is a playout from the root: a restart, or the rest of the previous search's solution."""
    return worker.solution[0].awaits_replay != 0


@subroutine
def play_guided_moves(game: Game, tree: Tree, worker: WorkerState, settings: Settings, limit: int) -> int:
    """Begin the playout of a guided iteration with up to `limit` moves. Return how many were played.

    `worker.guided_step` receives their rewards, as if they were one step.
    """
    best = worker.solution[0]
    best.awaits_replay = 0
    if best.followed == NOT_GUIDED:
        return 0
    next_move(tree, worker)
    depth = worker.depth()
    remaining = worker.remaining_moves[: best.length]
    copy(worker.solution_moves[: best.length], remaining)
    for i in range(depth):
        remaining = _without(remaining, tree.move_of(worker.path_edges[i]))

    total = worker.guided_step
    total[0] = 0.0
    total[1] = 1.0
    state = worker.playout_state
    step = worker.path_steps[depth]
    player = game.to_move(state)
    length = 0
    while len(remaining) and player == 0 and length < min(limit, len(worker.line) - depth - 1):
        if depth + length < best.followed:
            move = remaining[0]
        elif depth + length == best.followed:
            move = _random_move(game, worker)
        else:
            follows_change = length == 0 or depth + length == best.followed + 1
            if follows_change:
                _place_displaced_move(tree, worker, remaining)
            move = _first_legal(game, worker, remaining)
        if move == NO_SHORTCUT or tree.usage[0].full:  # in a full tree, a move may have no number
            break
        game.apply(state, move)
        worker.line[depth + length] = move
        remaining = _without(remaining, move)
        length += 1
        player = steps.measure_step(game, state, worker, settings, step)
        total[0] += total[1] * step[0]
        total[1] *= step[1]
    return length


@jitable
def _random_move(game: Game, worker: WorkerState) -> int:
    move = game.draw_new_move(worker.playout_state)
    if move != NO_SHORTCUT:
        return move
    moves = worker.playout_choices(game)
    return moves[random_below(worker.random, len(moves))]


@jitable
def _place_displaced_move(tree: Tree, worker: WorkerState, remaining: Ints) -> None:
    """Leave the first remaining move in its place, or delay it, or swap it with the move that was made instead."""
    kind = random_below(worker.random, 3)
    if kind == 1:
        _relocate(remaining, 0, random_below(worker.random, len(remaining)))
    elif kind == 2:
        best = worker.solution[0]
        is_on_path = best.followed < worker.depth()
        made = tree.move_of(worker.path_edges[best.followed]) if is_on_path else worker.line[best.followed]
        skipped = best.length - len(remaining)
        for index in range(skipped, best.length):
            if worker.solution_moves[index] == made:
                _relocate(remaining, 0, index - skipped)
                return


@jitable
def _relocate(moves: Ints, source: int, target: int) -> None:
    move = moves[source]
    direction = 1 if target > source else -1
    for i in range(source, target, direction):
        moves[i] = moves[i + direction]
    moves[target] = move


@jitable
def _first_legal(game: Game, worker: WorkerState, moves: Ints) -> int:
    for move in moves:
        if game.is_listed_move(worker.playout_state, move):
            return move
    return NO_SHORTCUT


@jitable
def _without(moves: Ints, move: int) -> Ints:
    """Return the moves without the first that equals `move`, or else without the first. The array is changed."""
    for index in range(len(moves)):
        if moves[index] == move:
            _relocate(moves, index, 0)
            break
    return moves[1:]
