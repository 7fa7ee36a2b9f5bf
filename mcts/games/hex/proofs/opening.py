"""Rules of thumb for the swap rule, where the search's own estimates are too close to a half to be trusted.

They are exact up to 8×8. On larger boards they are unproven, so they claim only the plainest cases.
"""


def is_clearly_strong(cell: int, size: int) -> bool:
    """Whether a first move is in the middle rows, away from the side edges."""
    row, column = divmod(cell, size)
    rows, columns = max(2, size // 3), max(1, size // 6)  # left out at each edge
    return rows <= row < size - rows and columns <= column < size - columns


def is_clearly_weak(cell: int, size: int) -> bool:
    """Whether a first move is on one of Black's own edges, and not in its obtuse corner."""
    row, column = divmod(cell, size)
    return row in (0, size - 1) and row + column != size - 1


def close_openings(size: int) -> tuple[int, ...]:
    """The first moves that leave White a real choice."""
    cells = range(size * size)
    return tuple(cell for cell in cells if not (is_clearly_strong(cell, size) or is_clearly_weak(cell, size)))
