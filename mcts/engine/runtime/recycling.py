"""Gives a new tree the memory of the last tree that was freed.

The operating system fills each new page with zeros when it is first written. That is slow for a search of only
some milliseconds. It is faster to clear only the part of an old block that was used.
"""

import weakref
from collections import deque
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

MIN_BLOCK_BYTES = 2**22  # a smaller block is faster to allocate than to recycle
# A larger block, or one with more used memory, goes back to the operating system.
MAX_BLOCK_BYTES = 2**27
MAX_KEPT_BYTES = 2**25


class _Spare(NamedTuple):
    layout: Hashable
    memory: Any
    used: list[slice]


_spares: deque[_Spare] = deque(maxlen=1)


def zeroed_block(size: int, layout: Hashable, used: Callable[[], list[slice]]) -> Any:
    """Return an array of `size` zero bytes.

    Args:
        layout: Identifies how the block is divided. Only a block with the same layout and size is recycled.
        used: Returns the parts of the block that have been written. It is called when the block and all its views
            are gone, so it must not refer to them.
    """
    if not MIN_BLOCK_BYTES <= size <= MAX_BLOCK_BYTES:
        return np.zeros(size, np.uint8)
    memory = _take_spare((layout, size))
    if memory is None:
        memory = np.zeros(size, np.uint8)
    # `block` must live as long as any view of it. NumPy's views refer directly to the array that owns their memory,
    # so `block` is made from a memoryview, which hides that array.
    block = np.frombuffer(memory.data, np.uint8)
    weakref.finalize(block, _keep, (layout, size), memory, used).atexit = False
    return block


def _take_spare(layout: Hashable) -> Any:
    try:
        spare = _spares.pop()
    except IndexError:
        return None
    if spare.layout != layout:
        return None
    for part in spare.used:
        spare.memory[part] = 0
    return spare.memory


def _keep(layout: Hashable, memory: Any, used: Callable[[], list[slice]]) -> None:
    parts = used()
    if sum(part.stop - part.start for part in parts) <= MAX_KEPT_BYTES:
        _spares.append(_Spare(layout, memory, parts))
