"""One thread's walk down the tree: its path, its state, its random numbers, and room to play on."""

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
    nanoseconds,
    new_stream,
    observe,
    record,
    with_methods,
)

TALLY = record(
    iterations="i8", playouts="i8", nodes="i8", selection_depth="i8", playout_depth="i8", kept="i8", owed="i8"
)
MOST_OWED = 7
_APART = 32  # spare elements, which keep what other threads write off an array's cache lines


class Result(NamedTuple):
    """What simulation hands to backpropagation."""

    rewards: Floats
    """Each player's mean reward over the leaf's playouts."""
    last: Floats
    moves: Ints
    """The rewards of the last playout, and its trail."""


@with_methods
class Walk(NamedTuple):
    thread: int
    random: Stream
    state: Ints
    """The state at the end of the path."""
    world: Ints
    """With hidden information, the state at its start."""
    nodes: NDArray[np.uint32]
    edges: NDArray[np.uint32]
    """The path: edges[d] leads from nodes[d] to nodes[d + 1]. The last node may be NONE."""
    steps: NDArray[np.uint32]
    """steps[0] is the number of edges on it."""
    tally: Records
    """One record: the work that this thread has done."""
    hurry: Ints
    """hurry[0], unless it is 0, is the time from which playouts are cut short. Another thread may set it."""

    # Room to work in, since compiled code cannot allocate:
    board: Ints
    spare: Ints
    """Copies of `state` to play on."""
    trail: Ints
    """A playout's moves, as rows of (move, player). Empty unless something wants them."""
    outcome: Floats
    rewards: Floats
    """The rewards of one playout, and their means over a leaf's playouts."""
    moves: Ints
    odds: Floats
    """Legal moves, and their weights or chances."""
    estimates: Singles
    scores: Singles
    """A number for each move of one node."""
    owed: Floats
    """In a spell, the results that the kept steps of the path have yet to get. The tally counts both."""
    played: Ints
    """RAVE's note of who played each move."""
    scratch: Ints

    def restart(self, tree: Tree) -> int:
        copy(tree.root_state, self.state)
        self.steps[0] = 0
        return self.arrive(ROOT)

    def depth(self) -> int:
        return np.int64(self.steps[0])  # type: ignore[return-value]

    def last_edge(self) -> int:
        return np.int64(self.edges[self.depth() - 1])  # type: ignore[return-value]

    def follow(self, game: Game, tree: Tree, edge: int) -> int:
        """Make an edge's move and add it to the path. Returns the node that it leads to, or NONE."""
        game.apply(self.state, tree.move_of(edge))
        self.edges[self.steps[0]] = edge
        self.steps[0] += 1
        return self.arrive(np.int64(observe(tree.edges[edge], "child")))  # type: ignore[arg-type]

    def arrive(self, node: int) -> int:
        """Say which node ends the path."""
        self.nodes[self.steps[0]] = node
        return node

    def legal_moves_at(self, game: Game, state: Ints) -> Ints:
        return self.moves[: game.legal_moves(state, self.moves)]

    def in_a_hurry(self) -> bool:
        return self.hurry[0] != 0 and nanoseconds() + 1 >= self.hurry[0]

    def wants_playout(self, done: int, wanted: int) -> bool:
        return done == 0 or (done < wanted and not self.in_a_hurry())

    def may_play_on(self, length: int, longest: int) -> bool:
        """Reading the clock costs as much as a quick move, so it is read only now and then."""
        return length < longest and (length % 16 != 15 or not self.in_a_hurry())

    def count_playout(self, sums: Floats, done: int, length: int) -> int:
        """Add the outcome of a playout to the sums of the `done` before it. Returns how many that makes."""
        for player in range(len(self.outcome)):
            sums[player] = self.outcome[player] + (sums[player] if done else 0.0)
        tally = self.tally[0]
        tally.playouts += 1
        tally.playout_depth = max(tally.playout_depth, length)
        return done + 1

    def mean_result(self, done: int, length: int) -> Result:
        """Turn the sums of `done` playouts, the last of this length, into a result."""
        rewards = self.rewards[: len(self.outcome)]
        if done > 1:
            for player in range(len(rewards)):
                rewards[player] /= done
        return Result(rewards, self.outcome, self.trail[:length])

    def count_iteration(self) -> None:
        tally = self.tally[0]
        tally.iterations += 1
        tally.selection_depth = max(tally.selection_depth, self.depth())


def new_walk(state: Ints, facts: Facts, seed: int, thread: int, with_trail: bool) -> Walk:
    return Walk(
        thread=thread,
        random=new_stream(seed, thread),
        state=state.copy(),
        world=state.copy(),
        nodes=np.zeros(facts.length + 2, np.uint32),
        edges=np.zeros(facts.length + 2, np.uint32),
        steps=np.zeros(_APART, np.uint32),
        tally=np.zeros(4, TALLY),
        hurry=np.zeros(1, np.int64),
        board=state.copy(),
        spare=state.copy(),
        trail=new_trail(facts.length if with_trail else 0),
        outcome=np.zeros(facts.width),
        rewards=np.zeros(facts.moves * facts.width),
        moves=np.zeros(facts.moves, np.int64),
        odds=np.zeros(facts.moves),
        estimates=np.zeros(facts.moves + LANES, np.float32),
        scores=np.zeros(facts.moves + LANES, np.float32),
        owed=np.zeros((MOST_OWED, facts.width)),
        played=np.zeros(facts.moves, np.int64),
        scratch=np.zeros(facts.scratch, np.int64),
    )


def new_trail(length: int) -> Ints:
    return np.zeros((length, 2), np.int64)
