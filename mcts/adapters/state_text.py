"""Shows a state of a user's class as a grid of marks, or as text."""

from typing import TYPE_CHECKING, Any

from mcts.adapters import naming
from mcts.adapters.errors import defines

if TYPE_CHECKING:
    from mcts.adapters.plain import PlainRules

_EMPTY_MARKS = (".", " ", "0", "_", "-")


def empty_mark(rules: "PlainRules") -> str:
    """Return the mark of an empty cell: the first of the usual ones that occurs in the starting grid."""
    first = {cell for row in _cells(rules, rules.start()) for cell in row}
    return next((mark for mark in _EMPTY_MARKS if mark in first), ".")


def grid(rules: "PlainRules", state: Any, empty: str) -> list[str]:
    """Return the board's rows, or an empty list if a cell needs several characters; `text` then shows it."""
    rows = [["." if cell == empty else cell for cell in row] for row in _cells(rules, state)]
    narrow = all(len(cell) == 1 or cell == "-1" for row in rows for cell in row)
    return ["".join(cell[0] for cell in row) for row in rows] if narrow else []


def text(rules: "PlainRules", state: Any) -> str:
    """Return the class's own text of a state, or else its grid, or else its attributes."""
    if defines(state, "__str__") or defines(state, "__repr__"):  # the default text is only an address
        return str(state)
    if rows := _cells(rules, state):
        width = max(len(cell) for row in rows for cell in row)
        return "\n".join(" ".join(cell.rjust(width) for cell in row) for row in rows)
    return "\n".join(f"{name}: {value}" for name, value in naming.attributes(state).items())


def _cells(rules: "PlainRules", state: Any) -> list[list[str]]:
    """Return the text of each cell of the state's `grid()`, by rows. The list is empty without that method."""
    if not rules.has("grid"):
        return []
    rows = rules.call("grid", state)
    rows = rows.splitlines() if isinstance(rows, str) else rows
    return [["." if cell is None else str(cell) or "." for cell in row] for row in rows]
