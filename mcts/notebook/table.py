"""An analysis as a table, in the page's own colours."""

from collections.abc import Sequence
from typing import Protocol

from mcts.notebook.svg import PLAYERS, escape, tag

MOST_ROWS, LONGEST_LINE = 10, 6
LEFT, RIGHT = "text-align:left;padding:3px 8px", "text-align:right;padding:3px 8px"


class Row(Protocol):
    """A `MoveAnalysis`."""

    @property
    def move(self) -> str: ...
    @property
    def visits(self) -> int: ...
    @property
    def value(self) -> float: ...
    @property
    def proven(self) -> bool: ...
    @property
    def line(self) -> tuple[str, ...]: ...


def table(moves: Sequence[Row], best: str, iterations: int, seconds: float) -> str:
    shown = [move for rank, move in enumerate(moves) if rank < MOST_ROWS or move.move == best]
    titles = ("Move", LEFT), ("Visits", RIGHT), ("", LEFT), ("Mover's mean reward", RIGHT), ("Then", LEFT)
    head = tag("tr", "".join(tag("th", escape(title), style=style) for title, style in titles))
    rows = [_row(move, max(moves[0].visits, 1), move.move == best) for move in shown]
    if others := len(moves) - len(shown):
        visits = sum(move.visits for move in moves) - sum(move.visits for move in shown)
        rest = tag("td", f"{others:,} more", style=LEFT) + tag("td", f"{visits:,}", style=RIGHT)
        rows.append(tag("tr", rest + tag("td", colspan=3)))
    caption = tag(
        "caption", escape(f"Best move: {best} · {iterations:,} iterations in {seconds:.3g} s"), style=LEFT
    )
    content = caption + tag("thead", head) + tag("tbody", "".join(rows))
    plain = "tex2jax_ignore mathjax_ignore"  # a $ in a name is not mathematics
    return tag("table", content, class_=plain, style="color:inherit")


def _row(move: Row, most: int, best: bool) -> str:
    bar = tag("div", style=f"width:{100 * move.visits / most:.0f}px;height:10px;background:{PLAYERS[0]}")
    value = f"{'proven ' * move.proven}{move.value:.3f}" if move.visits or move.proven else "–"
    line = " › ".join(move.line[1:LONGEST_LINE]) + " …" * (len(move.line) > LONGEST_LINE)
    cells = (
        (escape(move.move), LEFT),
        (f"{move.visits:,}", RIGHT),
        (bar, LEFT),
        (value, RIGHT),
        (escape(line), LEFT),
    )
    written = "".join(tag("td", content, style=style) for content, style in cells)
    return tag("tr", written, style=f"font-weight:{'bold' if best else 'normal'}")
