"""Allocates a tree's arrays within the memory cap."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from mcts.engine.extensions.shared_tree import NODES_PER_BLOCK
from mcts.engine.object_adapter import ENTRY_BYTES, root_state
from mcts.engine.parameters import Parameters
from mcts.engine.runtime.recycling import zeroed_block
from mcts.engine.settings import Settings
from mcts.engine.tree import (
    EDGE_ARRAYS,
    MOVE,
    NODE_ARRAYS,
    PATH,
    REWARDS,
    ROOT,
    TABLE_BUCKET,
    USAGE,
    Column,
    Tree,
    used,
)
from mcts.native import LANES
from mcts.native.simd import CACHE_LINE_BYTES
from mcts.position import Position

MEGABYTE = 2**20
_MAX_BUCKETS = 2**20
_MAX_EDGES = 2**31 - 1
_SWITCHES = sorted({column.switch for column in (NODE_ARRAYS | EDGE_ARRAYS).values() if column.switch})


class _TreeForm(NamedTuple):
    """All that decides which arrays a tree has, and their types. Layouts are cached by it, for short searches."""

    width: int
    numbered: bool
    switches: tuple[str, ...]


class _ArrayLayout(NamedTuple):
    shape: tuple[int, ...]
    dtype: np.dtype[Any]

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize


def new_tree(
    position: Position, parameters: Parameters, settings: Settings, previous: Tree | None = None
) -> Tree:
    """Return an empty tree with room for the budget of `parameters`, within their memory cap.

    A large tree costs nothing until it is used, because the operating system provides a page only when it is
    first written.

    Args:
        previous: A tree whose contents will be copied into the new one. It gets room for those too.

    Raises:
        ValueError: The machine cannot reserve that much memory.
    """
    facts = position.facts
    form = _TreeForm(
        facts.width, facts.numbered, tuple(name for name in _SWITCHES if getattr(settings, name))
    )
    node_bytes, edge_bytes = _element_bytes(form)
    cap = int(parameters.memory_mb * MEGABYTE)
    if parameters.parallel == "independent":
        cap //= parameters.threads
    if facts.numbered:
        root_bytes = (node_bytes + edge_bytes) * facts.moves
    else:
        root_bytes = (node_bytes + edge_bytes + ENTRY_BYTES) * (len(position.legal_moves()) + 1)
    # Each thread of a shared tree may leave most of its last block of nodes unused.
    unused_nodes = NODES_PER_BLOCK * parameters.threads if settings.deferred_backups else 0
    cap = max(cap, 2 * root_bytes + unused_nodes * node_bytes)  # the root and its children always fit

    iterations = min(parameters.iterations or cap, parameters.total_playouts or cap)
    previous_nodes, previous_edges = used(previous) if previous else (0, 0)
    nodes_per_iteration = facts.moves if settings.simulate_all else 2
    edges_per_iteration = facts.moves
    if settings.planning:
        # A path through known states may add a chance node or move some edges at every step.
        nodes_per_iteration += 2 * min(settings.horizon, facts.length)
        edges_per_iteration *= 2
    if settings.views:
        # Three side iterations come with each, and they may also add the node that they start from.
        nodes_per_iteration *= 4
    nodes = min(previous_nodes + unused_nodes + (iterations + 4) * nodes_per_iteration, cap // node_bytes)
    edges = min(previous_edges + (iterations + 1) * edges_per_iteration, cap // edge_bytes, _MAX_EDGES)
    nodes, edges = max(nodes, previous_nodes), max(edges, previous_edges)  # its cap may have been higher
    buckets = 0
    if parameters.transpositions:
        wanted = min(2 * nodes, cap // 64, _MAX_BUCKETS)
        buckets = 1 << (wanted.bit_length() - 1)  # rounded down to a power of two

    usage = np.array([(ROOT + settings.roots, 0, False, 0)], USAGE)
    try:
        return Tree(
            root_states=root_state(position)[None].repeat(settings.roots, 0),
            usage=usage,
            node_bytes=node_bytes,
            edge_bytes=edge_bytes,
            max_bytes=cap - TABLE_BUCKET.itemsize * buckets,
            path=np.zeros(1, PATH),
            table=np.zeros(buckets, TABLE_BUCKET),
            **_allocate_in_one_block(form, nodes, edges, usage),
        )
    except MemoryError:
        raise ValueError(
            f"this machine cannot reserve {parameters.memory_mb:,g} MB for the tree: lower memory_mb"
        ) from None


def _layouts(columns: dict[str, Column], length: int, form: _TreeForm) -> dict[str, _ArrayLayout]:
    """Return the layout of each array for `length` nodes or edges."""
    layouts = {}
    for name, column in columns.items():
        is_needed = not column.switch or column.switch in form.switches
        rows = length if is_needed else 0
        if column.dtype is REWARDS:
            layouts[name] = _ArrayLayout((rows, form.width), np.dtype("f8"))
        elif column.dtype is MOVE:  # a game of Python objects may have very many different moves
            layouts[name] = _ArrayLayout((rows,), np.dtype("u2" if form.numbered else "u4"))
        elif column.dtype == "f4" and rows > 1:  # scoring reads a few elements past a node's last edge
            layouts[name] = _ArrayLayout((rows + LANES,), np.dtype("f4"))
        else:
            layouts[name] = _ArrayLayout((rows,), np.dtype(column.dtype))
    return layouts


@functools.cache
def _element_bytes(form: _TreeForm) -> list[int]:
    """Return the bytes of one node and of one edge."""
    return [
        sum(layout.nbytes for layout in _layouts(columns, 1, form).values())
        for columns in (NODE_ARRAYS, EDGE_ARRAYS)
    ]


@functools.lru_cache(maxsize=16)
def _block_layout(form: _TreeForm, nodes: int, edges: int) -> tuple[int, list[tuple[str, _ArrayLayout, int]]]:
    """Return the size of a block for all arrays, and the name, the layout and the offset of each."""
    arrays = []
    size = 0
    for name, layout in (_layouts(NODE_ARRAYS, nodes, form) | _layouts(EDGE_ARRAYS, edges, form)).items():
        arrays.append((name, layout, size))
        size += math.ceil(layout.nbytes / CACHE_LINE_BYTES) * CACHE_LINE_BYTES
    return size, arrays


def _allocate_in_one_block(form: _TreeForm, nodes: int, edges: int, usage: Any) -> dict[str, Any]:
    """NumPy asks for huge pages for a large block. With small pages, page faults take a sixth of a short search."""
    size, arrays = _block_layout(form, nodes, edges)
    block = zeroed_block(size, (form, nodes, edges), functools.partial(_used_parts, arrays, usage))
    return {name: np.ndarray(*layout, block, offset) for name, layout, offset in arrays}


def _used_parts(arrays: list[tuple[str, _ArrayLayout, int]], usage: Any) -> list[slice]:
    """Return the bytes of a block that belong to nodes and edges in use."""
    node_count, edge_count, *_ = usage[0].item()
    parts = []
    for name, layout, offset in arrays:
        rows, *row_shape = layout.shape
        used_rows = min(rows, node_count if name in NODE_ARRAYS else edge_count)
        if used_rows:
            parts.append(slice(offset, offset + used_rows * math.prod(row_shape) * layout.dtype.itemsize))
    return parts


def clear_tree(tree: Tree) -> None:
    """Make a tree empty again. That is faster than a new one, whose pages the system must provide first."""
    node_count, edge_count = used(tree)
    for names, count in ((NODE_ARRAYS, node_count), (EDGE_ARRAYS, edge_count)):
        for name in names:
            np.asarray(getattr(tree, name)[:count]).view(np.uint8).fill(0)
    tree.table.fill(0)
    tree.usage[0] = ROOT + len(tree.root_states), 0, False, 0


def megabytes_used(tree: Tree) -> float:
    node_count, edge_count = used(tree)
    size = node_count * tree.node_bytes + edge_count * tree.edge_bytes + int(tree.usage[0].outside_bytes)
    return (min(size, tree.max_bytes) + tree.table.nbytes) / MEGABYTE
