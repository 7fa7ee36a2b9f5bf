"""The data that belongs to one search thread: its path in the tree, its random numbers and its buffers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcts.engine.tree import ROOT, Tree
from mcts.game import Facts, Floats, Game, Ints
from mcts.native import (
    LANES,
    Records,
    Singles,
    Stream,
    copy,
    load_acquire,
    nanoseconds,
    new_stream,
    record,
    with_methods,
)

COUNTERS = record(
    iterations="i8",
    playouts="i8",
    nodes="i8",  # nodes that this thread was the first to visit
    selection_depth="i8",  # the longest path so far
    playout_depth="i8",  # the longest playout so far
    repeated_moves="i8",  # see `extensions/deferred_backups.py`
    deferred_results="i8",  # see `extensions/deferred_backups.py`
    next_node="i8",  # of the thread's block of nodes; see `extensions/shared_tree.py`
    nodes_left="i8",
    simulate_children="i8",  # see `extensions/all_children.py`
    guided_moves="i8",  # how many of the last playout's first moves came from the best solution
)
SOLUTION = record(
    best_value="f8",
    best_length="i8",
    value="f8",  # of the solution that guides the search, which is a worse one after a restart
    length="i8",
    stalled="i8",  # the iterations since that one last improved
    has_restarted="i1",
    followed="i8",  # how many of its moves the present iteration repeats
    is_one_change="i1",
    is_found="i1",
    awaits_replay="i1",
)
MAX_DEFERRED_RESULTS = 7
_MOVES_BETWEEN_CLOCK_READS = 16  # reading the clock costs as much as a fast move


class Result(NamedTuple):
    """What simulation passes to backpropagation."""

    rewards: Floats
    """Each player's mean reward over the leaf's playouts."""
    last_rewards: Floats
    """Each player's reward in the last of those playouts."""
    last_moves: Ints
    """The moves of the last playout as rows of (move, player). It is empty unless they are recorded."""


@with_methods
class WorkerState(NamedTuple):
    """Compiled code cannot allocate memory, so all that a thread needs is allocated here in advance."""

    thread: int
    random: Stream
    state: Ints
    """The game state at the end of the path."""
    path_states: Ints
    """In a game with hidden information, a row with the sampled state at each node of the path."""
    path_nodes: NDArray[np.uint32]
    """The nodes of the path, from the root. The last one may be NO_NODE."""
    path_edges: NDArray[np.uint32]
    """`path_edges[d]` leads from `path_nodes[d]` to `path_nodes[d + 1]`."""
    path_length: NDArray[np.uint32]
    """Element 0 is the number of edges in the path."""
    counters: Records
    """Element 0 is a `COUNTERS` record."""
    hard_deadline: Ints
    """Element 0 is the time at which even an unfinished playout stops, or 0. Another thread may set it."""

    playout_state: Ints
    """A copy of `state` on which a playout is played."""
    spare_state: Ints
    """For trying a move. Any step may overwrite it, so it keeps nothing from one call to the next."""
    playout_moves: Ints
    """A playout's moves as rows of (move, player). It has no rows unless something needs them."""
    playout_rewards: Floats
    """Each player's reward in one playout."""
    rewards: Floats
    """The sums, and then the means, of those rewards over a leaf's playouts."""
    moves: Ints
    """The legal moves of one state."""
    move_weights: Floats
    """The heuristic weights or the probabilities of those moves."""
    estimates: Singles
    scores: Singles
    """The selection scores of one node's moves."""
    deferred_rewards: Floats
    """See `extensions/deferred_backups.py`."""
    played_by: Ints
    """See `extensions/rave.py`."""
    observers: Ints
    """See `extensions/multiple_observers.py`."""
    scratch: Ints
    """Working memory for the game's own methods."""

    # A step is a row of each player's reward and a discount. See `extensions/steps.py`.
    path_steps: Floats
    """The step of each edge of the path."""
    guided_step: Floats
    playout_step: Floats
    """The guided and the random moves of a playout, each as one step."""

    # See `extensions/best_solution.py`. In a game of several players, the arrays of moves are empty.
    solution: Records
    """Element 0 is a `SOLUTION` record."""
    best_moves: Ints
    solution_moves: Ints
    """The moves of the solution that guides the search."""
    line: Ints
    """The moves of the present iteration, as far as they are needed."""
    remaining_moves: Ints

    def start_path(self, tree: Tree, root: int) -> None:
        """Start an empty path at `root`."""
        copy(tree.root_states[root - ROOT], self.state)
        self.path_length[0] = 0
        self.path_nodes[0] = root

    def depth(self) -> int:
        """Return the number of edges in the path."""
        return np.int64(self.path_length[0])  # type: ignore[return-value]

    def last_edge(self) -> int:
        return np.int64(self.path_edges[self.depth() - 1])  # type: ignore[return-value]

    def extend_path(self, game: Game, tree: Tree, edge: int) -> int:
        """Play an edge's move and add the edge to the path. Return its child, or NO_NODE."""
        game.apply(self.state, tree.move_of(edge))
        return self.add_to_path(tree, edge)

    def add_to_path(self, tree: Tree, edge: int) -> int:
        """Add an edge whose move has been played. Return its child, or NO_NODE."""
        self.path_edges[self.path_length[0]] = edge
        self.path_length[0] += 1
        child: int = np.int64(load_acquire(tree.edges[edge], "child"))  # type: ignore[assignment]
        self.set_last_node(child)
        return child

    def set_last_node(self, node: int) -> None:
        self.path_nodes[self.path_length[0]] = node

    def legal_moves_at(self, game: Game, state: Ints) -> Ints:
        """Return the legal moves of `state`. The next call overwrites them."""
        return self.moves[: game.legal_moves(state, self.moves)]

    def playout_choices(self, game: Game) -> Ints:
        """Return the legal moves of `playout_state`, in which the game must not be over."""
        moves = self.legal_moves_at(game, self.playout_state)
        if len(moves) == 0:
            raise ValueError("the game's legal_moves gave no moves, but its to_move does not say OVER")
        return moves

    def is_out_of_time(self) -> bool:
        # Adding 1 makes a deadline of 1 count as passed on a platform whose clock always reads 0.
        return self.hard_deadline[0] != 0 and nanoseconds() + 1 >= self.hard_deadline[0]

    def needs_another_playout(self, done: int, wanted: int) -> bool:
        """A leaf always gets one playout, and gets the others only while there is time."""
        return done == 0 or (done < wanted and not self.is_out_of_time())

    def may_continue_playout(self, length: int, longest: int) -> bool:
        """Whether a playout of `length` moves is within the limits on its length and its time."""
        reads_clock = length % _MOVES_BETWEEN_CLOCK_READS == _MOVES_BETWEEN_CLOCK_READS - 1
        return length < longest and not (reads_clock and self.is_out_of_time())

    def record_playout(self, sums: Floats, done: int, length: int) -> None:
        """Add `playout_rewards` to the `sums` of the `done` playouts before it, and count the playout."""
        for player in range(len(self.playout_rewards)):
            sums[player] = self.playout_rewards[player] + (sums[player] if done else 0.0)
        counters = self.counters[0]
        counters.playouts += 1
        counters.playout_depth = max(counters.playout_depth, length)

    def mean_result(self, done: int, length: int) -> Result:
        """Return the result of `done` recorded playouts, of which the last had `length` moves."""
        rewards = self.rewards[: len(self.playout_rewards)]
        if done > 1:
            for player in range(len(rewards)):
                rewards[player] /= done
        return Result(rewards, self.playout_rewards, self.playout_moves[:length])

    def result_without_playout(self) -> Result:
        """Return `playout_rewards`, which came from a proof or an evaluator. They count as one playout."""
        self.record_playout(self.rewards, 0, 0)
        return self.mean_result(1, 0)

    def empty_result(self) -> Result:
        return Result(self.rewards[:0], self.playout_rewards, self.playout_moves[:0])

    def count_node_if_new(self, tree: Tree, node: int) -> None:
        """Count a node towards the size of the tree at its first visit."""
        self.counters[0].nodes += tree.nodes[node].visits == 1

    def count_iteration(self) -> None:
        counters = self.counters[0]
        counters.iterations += 1
        counters.selection_depth = max(counters.selection_depth, self.depth())


def new_worker_state(
    state: Ints, facts: Facts, seed: int, thread: int, record_moves: bool, planning: bool = False
) -> WorkerState:
    """Allocate one thread's data.

    Args:
        state: Any state of the game. It gives the size of the buffers for states.
        seed: Together with `thread`, this determines the thread's random numbers.
        record_moves: Whether the moves of each playout are recorded.
        planning: Whether the search uses the extensions for planning.
    """
    step_width = len(facts.players) + 1
    longest_solution = facts.length + 2 if len(facts.players) == 1 else 0
    return WorkerState(
        thread=thread,
        random=new_stream(seed, thread),
        state=state.copy(),
        path_states=np.zeros((facts.length + 2 if facts.hides else 0, len(state)), np.int64),
        path_nodes=np.zeros(facts.length + 2, np.uint32),
        path_edges=np.zeros(facts.length + 2, np.uint32),
        # These two are longer than needed, so that no other thread writes to the same CPU cache line.
        path_length=np.zeros(32, np.uint32),
        counters=np.zeros(4, COUNTERS),
        hard_deadline=np.zeros(1, np.int64),
        playout_state=state.copy(),
        spare_state=state.copy(),
        playout_moves=new_move_record(facts.length if record_moves else 0),
        playout_rewards=np.zeros(facts.width),
        rewards=np.zeros(facts.moves * facts.width),
        moves=np.zeros(facts.moves, np.int64),
        move_weights=np.zeros(facts.moves),
        estimates=np.zeros(facts.moves + LANES, np.float32),
        scores=np.zeros(facts.moves + LANES, np.float32),
        deferred_rewards=np.zeros((MAX_DEFERRED_RESULTS, facts.width)),
        played_by=np.zeros(facts.moves, np.int64),
        observers=np.zeros(5, np.int64),
        scratch=np.zeros(facts.scratch, np.int64),
        path_steps=np.zeros((facts.length + 2 if planning else 0, step_width)),
        guided_step=np.zeros(step_width),
        playout_step=np.zeros(step_width),
        solution=np.zeros(1, SOLUTION),
        best_moves=np.zeros(longest_solution, np.int64),
        solution_moves=np.zeros(longest_solution, np.int64),
        line=np.zeros(longest_solution, np.int64),
        remaining_moves=np.zeros(longest_solution, np.int64),
    )


def new_move_record(length: int) -> Ints:
    """Allocate `WorkerState.playout_moves` for playouts of up to `length` moves."""
    return np.zeros((length, 2), np.int64)
