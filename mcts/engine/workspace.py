"""What one thread needs for the iteration in hand. The four phases talk to each other through it."""

from typing import NamedTuple

import numpy as np

from mcts.engine.tree import Records, record
from mcts.game import Facts, Floats, Ints
from mcts.native import LANES, Singles, Stream, by_reference, jitable, new_stream

TIMINGS_KEPT = 2048

PROGRESS = record(
    # This iteration:
    depth="i8",  # edges on the path
    siblings="i8",  # if not 0, the path's last node has this many new children, and each is simulated
    trail_length="i8",
    to_examine="i8",  # 1 + the depth of a node on the path that the game should now examine, or 0
    hurry="i8",  # set by another thread that cannot wait for all of a leaf's playouts
    # This search:
    iterations="i8",
    playouts="i8",
    nodes="i8",
    selection_depth="i8",
    playout_depth="i8",
    timed="i8",
    slow="i8",  # the last timed iteration took so long that timing every one costs nothing
)


@by_reference
class Workspace(NamedTuple):
    progress: Records
    """One record."""
    stream: Stream
    path_nodes: Ints
    path_edges: Ints
    """path_edges[d] leads from path_nodes[d] to path_nodes[d + 1]. The last node may be NONE."""
    state: Ints
    """The state at the end of the path."""
    board: Ints
    """A copy of it to play on."""
    trail: Ints
    """The last playout: a row of (move, player) for each move. Empty unless RAVE or a display wants it."""
    outcome: Floats
    """The last playout's rewards."""
    results: Floats
    """The mean rewards of each simulated leaf."""
    played: Ints
    """For RAVE: per move, a stamp that says who played it first in this iteration."""
    moves: Ints
    odds: Floats
    scores: Singles
    scratch: Ints
    timings: Ints
    """A ring of rows: the iteration's number, then the clock before each phase and after the last."""


def new_workspace(state: Ints, facts: Facts, seed: int, thread: int, with_trail: bool) -> Workspace:
    return Workspace(
        progress=np.zeros(2, PROGRESS),  # the spare keeps other threads' data off its cache lines
        stream=new_stream(seed, thread),
        path_nodes=np.zeros(facts.length + 2, np.int64),
        path_edges=np.zeros(facts.length + 2, np.int64),
        state=state.copy(),
        board=state.copy(),
        trail=new_trail(facts.length if with_trail else 0),
        outcome=np.zeros(facts.width),
        results=np.zeros((facts.moves, facts.width)),
        played=np.zeros(facts.moves, np.int64),
        moves=np.zeros(facts.moves, np.int64),
        odds=np.zeros(facts.moves),
        scores=np.zeros(facts.moves + LANES, np.float32),
        scratch=np.zeros(facts.scratch, np.int64),
        timings=np.zeros((TIMINGS_KEPT, 6), np.int64),
    )


def new_trail(length: int) -> Ints:
    return np.zeros((length, 2), np.int64)


@jitable
def copy_state(source: Ints, target: Ints) -> None:
    for i in range(len(source)):
        target[i] = source[i]
