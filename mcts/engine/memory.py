"""Making a tree's arrays, within the memory cap."""

import math
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np

from mcts.engine.parameters import Parameters
from mcts.engine.settings import Settings
from mcts.engine.tree import EDGE, NODE, ROOT, USAGE, Tree
from mcts.game import Ints
from mcts.native import LANES, record
from mcts.position import Position

MEGABYTE = 2**20
ENTRY_BYTES = 300  # about what a host's tables take for a move, or for a state besides the state itself
_LINK = record(key="i8", next="u4")  # a state's key, and the next node in its bucket of the table
_BUCKET = record(node="u4")
_MOST_BUCKETS = 2**20
_LINE = 64  # bytes of a cache line

Shapes: TypeAlias = dict[str, tuple[tuple[int, ...], np.dtype[Any]]]

# Each array's type, and the setting without which it stays empty. REWARDS is a number for each player.
REWARDS, MOVE = "rewards", "move"
NODE_ARRAYS: dict[str, tuple[Any, str]] = {
    "nodes": (NODE, ""),
    "values": (REWARDS, "values"),
    "proofs": (REWARDS, "proofs"),
    "links": (_LINK, "transpositions"),
    "first_value": ("f8", "gumbel"),
}
EDGE_ARRAYS: dict[str, tuple[Any, str]] = {
    "edges": (EDGE, ""),
    "move": (MOVE, ""),
    "probability": ("f8", "chance"),
    "mean": ("f4", ""),
    "count": ("f4", ""),
    "prior": ("f4", "priors"),
    "rave_mean": ("f4", "rave"),
    "rave_count": ("f4", "rave"),
    "squares": ("f8", "variance"),
    "variance": ("f4", "variance"),
    "missed": ("i8", "hidden"),
    "noise": ("f4", "gumbel"),
    "earlier": ("i8", "gumbel"),
}


def new_tree(
    position: Position, state: Ints, parameters: Parameters, settings: Settings, grow_from: Tree | None = None
) -> Tree:
    """An empty tree, with room for this budget on top of what `grow_from` holds, within the memory cap.

    The system provides the pages of a large array only as they are written.
    """

    def shapes(kinds: dict[str, tuple[Any, str]], length: int) -> Shapes:
        made: Shapes = {}
        for name, (kind, setting) in kinds.items():
            rows = length if not setting or getattr(settings, setting) else 0
            if kind is REWARDS:
                made[name] = (rows, facts.width), np.dtype("f8")
            elif kind is MOVE:  # moves that are numbered as they are met may be many
                made[name] = (rows,), np.dtype("u2" if facts.numbered else "u4")
            else:  # scoring reads a few singles past a node's last edge
                made[name] = (rows + LANES * (kind == "f4" and rows > 1),), np.dtype(kind)
        return made

    p, facts = parameters, position.facts
    node_bytes, edge_bytes = (sum(_sizes(shapes(kinds, 1))) for kinds in (NODE_ARRAYS, EDGE_ARRAYS))
    cap = int(p.memory_mb * MEGABYTE) // (p.threads if p.parallel == "independent" else 1)
    root_bytes = (node_bytes + edge_bytes) * facts.moves
    if not facts.numbered:
        root_bytes = (node_bytes + edge_bytes + ENTRY_BYTES) * (len(position.legal_moves()) + 1)
    cap = max(cap, 2 * root_bytes)  # the root and its children always fit

    iterations = min(p.iterations or cap, p.total_playouts or cap)
    held_nodes, held_edges = used(grow_from) if grow_from else (0, 0)
    nodes_each = facts.moves if settings.simulate_all else 2
    nodes = min(held_nodes + (iterations + 4) * nodes_each, cap // node_bytes)
    edges = min(held_edges + (iterations + 1) * facts.moves, cap // edge_bytes, 2**31 - 1)
    buckets = 1 << min(2 * nodes, cap // 64, _MOST_BUCKETS).bit_length() - 1 if p.transpositions else 0

    try:
        return Tree(
            root_state=state.copy(),
            usage=np.array([(ROOT + 1, 0, False, 0)], USAGE),
            node_bytes=node_bytes,
            edge_bytes=edge_bytes,
            room=cap - _BUCKET.itemsize * buckets,
            table=np.zeros(buckets, _BUCKET),
            **_in_one_block(shapes(NODE_ARRAYS, nodes) | shapes(EDGE_ARRAYS, edges)),
        )
    except MemoryError:
        raise ValueError(
            f"this machine cannot set {p.memory_mb:,g} MB aside for the tree: lower memory_mb"
        ) from None


def _sizes(shapes: Shapes) -> list[int]:
    return [math.prod(shape) * kind.itemsize for shape, kind in shapes.values()]


def _in_one_block(shapes: Shapes) -> dict[str, Any]:
    """NumPy asks for huge pages for a large block. Faulting in small ones takes a sixth of a short search's time."""
    starts = [0, *accumulate(size - size % -_LINE for size in _sizes(shapes))]
    block = np.zeros(starts[-1], np.uint8)
    return {
        name: np.ndarray(*shapes[name], block, start) for name, start in zip(shapes, starts, strict=False)
    }


def wipe(tree: Tree) -> None:
    """Make it empty again, which is quicker than having the system provide new pages."""
    for names, taken in zip((NODE_ARRAYS, EDGE_ARRAYS), used(tree), strict=True):
        for name in names:
            np.asarray(getattr(tree, name)[:taken]).view(np.uint8).fill(0)
    tree.table.fill(0)
    tree.usage[0] = ROOT + 1, 0, False, 0


def used(tree: Tree) -> tuple[int, int]:
    """How many nodes and edges are taken. The counters overshoot when the tree fills up."""
    nodes, edges, *_ = tree.usage[0].item()
    return min(nodes, len(tree.nodes)), min(edges, len(tree.edges))


def megabytes(tree: Tree) -> float:
    nodes, edges = used(tree)
    taken = nodes * tree.node_bytes + edges * tree.edge_bytes + int(tree.usage[0].beside)
    return (min(taken, tree.room) + tree.table.nbytes) / MEGABYTE
