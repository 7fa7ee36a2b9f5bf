"""An Isolation position as a diagram, the way this program and the usual course assignments print it."""

import re
from collections import Counter
from collections.abc import Iterator

from mcts.games import new_game
from mcts.games.cells import cell_name
from mcts.games.isolation.rules import SIDES
from mcts.records.formats import Format, Notation
from mcts.records.gametree import Node
from mcts.records.record import Record
from mcts.records.text import Text, quoted

_QUEENS = ("BO", "12", "XO", "bo", "xo")
"""Pairs of marks for the first and the second player."""
_FREE, _TAKEN = {"", ".", "_", "·", "0"}, {"x", "X", "#", "*", "×"}
_ROW = r"[ \t\xa0]*+(?:\d\d?|[A-La-l])?(?=.*[^\s\d])[-+|.·_0xX#*×BObo12 \t\xa0]{4,80}(?:\d\d?(?:\..{0,40})?)?[ \t]*+$"
_MARKER = re.compile(rf"(?m)\A[^\[]{{0,300}}?^{_ROW}(?:\s{{1,200}}?^{_ROW}){{3}}")
_TO_MOVE = re.compile(r"(?i)\b(\w+)\s+to\s+(?:move|play)|to\s+move:\s*(\w+)")
_NUMBERED_PAIRS = re.compile(r"\A\s*+1\. ?[A-H][1-8][ \t]++[A-H][1-8]\b")  # as course programs log a game
_MAX_LENGTH = 10_000


def read_diagram(text: Text) -> Iterator[Record]:
    if len(text.content) > _MAX_LENGTH:
        raise ValueError(f"an Isolation diagram has at most {_MAX_LENGTH:,} characters")
    marks, size = _marks(text.content)
    counts = Counter(marks.values())
    pair = next((pair for pair in _QUEENS if counts[pair[0]] == counts[pair[1]] == 1), None)
    if pair is None:
        raise ValueError("an Isolation diagram has one queen for each player: B and O, X and O, or 1 and 2")
    # Some programs print a dash for a free square, and others for a taken one.
    taken = _TAKEN | {"-"} if _FREE & counts.keys() else _TAKEN
    if unknown := counts.keys() - {*pair, *_FREE, *_TAKEN, "-"}:
        raise ValueError(f"{quoted(min(unknown))} is neither a queen nor a free or taken square of Isolation")
    position = new_game(
        "isolation",
        size=size,
        queens=[cell for queen in pair for cell, mark in marks.items() if mark == queen],
        taken=[cell for cell, mark in marks.items() if mark in taken and mark not in pair],
        to_move=_to_move(text.content, pair),
    )
    yield Record(Node.starting_at(position))


def _marks(diagram: str) -> tuple[dict[str, str], int]:
    """The mark on each square, and the board's size. Labels on the rows say which way up it is."""
    lines = [line for line in diagram.split("\n") if re.match(_ROW, line)]
    # Left out: ruled lines, and moves that are listed beside the board.
    lines = [re.sub(r"\s\d+\.\s*[A-Za-z]\d.*", "", line) for line in lines if "+" not in line]
    if any("|" in line for line in lines):
        lines = [line for line in lines if "|" in line]
    size, rows = len(lines), [_row(line, len(lines)) for line in lines]
    for number, (_, row) in enumerate(rows, 1):
        if len(row) != size:
            raise ValueError(
                f"an Isolation diagram is square: it has {size} rows, but row {number} has {len(row)}"
            )
    first, last = rows[0][0], rows[-1][0]
    grid = [row for _, row in rows]
    if (len(first), first) > (len(last), last):
        grid.reverse()
    if first.isalpha():  # here a letter names a column
        grid = [list(column) for column in zip(*grid, strict=True)]
    return {cell_name(at, size): grid[at // size][at % size] for at in range(size * size)}, size


def _row(line: str, size: int) -> tuple[str, list[str]]:
    """A row's label, if it has one, and its marks."""
    if "|" in line:
        label, *marks = (mark.strip() for mark in line.split("|"))
        if len(marks) > size:
            marks.pop()  # what follows the last bar
        if len(marks) < size:
            label, marks = "", [label, *marks]
        return label, marks if len(marks) >= size else list("".join("".join(marks).split()))
    label, *rest = line.split()
    marks = list("".join(rest).removesuffix(label if label.isdecimal() and len("".join(rest)) > size else ""))
    return (label, marks) if len(marks) == size and label.isalnum() else ("", list("".join(line.split())))


def _to_move(diagram: str, queens: str) -> str | None:
    said = _TO_MOVE.search(diagram)
    if said is None:
        return None
    name = (said[1] or said[2]).lower()
    return dict(zip(queens.lower(), SIDES, strict=True)).get(name, name)


def to_diagram(record: Record) -> str:
    position = record.shown.position
    rows = (" ".join(row) for row in position.game.grid(position.state))
    return "\n".join([*rows, f"{position.to_dict()['to_move'].capitalize()} to move"])


NOTATION = Notation(
    (Format("Isolation diagram", _MARKER, read_diagram, to_diagram),), likely_list=_NUMBERED_PAIRS
)
