"""A position as a picture: the game's own, or else its grid, or else its text."""

import pkgutil
import re
from typing import Protocol

from mcts.game import CHANCE, Facts, GameSpec
from mcts.notebook.svg import CELL, INK, LINE, MUTED, PLAYERS, TYPE, picture, shortened, tag, text, width_of

SQUARE, WIDEST = 40, 720  # pixels
WALL = "#"


class Shown(Protocol):
    """A `Position`."""

    @property
    def spec(self) -> GameSpec: ...
    @property
    def facts(self) -> Facts: ...
    @property
    def history(self) -> tuple[str, ...]: ...
    @property
    def to_move(self) -> int | None: ...
    @property
    def rewards(self) -> tuple[float, ...] | None: ...
    def grid(self) -> list[str]: ...
    def legal_moves(self) -> list[str]: ...
    def play(self, *moves: str) -> "Shown": ...


def board(position: Shown) -> str:
    if position.spec.picture:
        drawing, width, height = pkgutil.resolve_name(position.spec.picture)(position)
    else:
        drawing, width, height = _squares(position) if any(position.grid()) else _words(str(position))
    return picture(drawing, width, height, _caption(position))


def _caption(position: Shown) -> str:
    names, mover = position.facts.players, position.to_move
    if mover is None:
        rewards = zip(names, position.rewards or (), strict=True)
        return "Rewards: " + ", ".join(f"{name} {reward:.3g}" for name, reward in rewards)
    last = f" after {shortened(position.history[-1], 24)}" if position.history else ""
    return f"{'Chance' if mover == CHANCE else names[mover]} to move{last}"


def _squares(position: Shown) -> tuple[str, float, float]:
    rows = position.grid()
    columns, lettered = max(map(len, rows)), _is_lettered(position)
    side, margin = min(SQUARE, WIDEST / columns), 18 * lettered
    colours = {name[:1]: PLAYERS[index % len(PLAYERS)] for index, name in enumerate(position.facts.players)}
    if len(colours) < len(position.facts.players):  # their initials do not tell them apart
        colours = {}
    parts = []
    for row, marks in enumerate(rows):
        for column, mark in enumerate(marks):
            x, y = margin + column * side, margin + row * side
            if mark != " ":
                fill = MUTED if mark == WALL else CELL
                parts.append(tag("rect", x=x, y=y, width=side, height=side, fill=fill, stroke=LINE))
            if mark not in (" ", ".", WALL):
                ink = colours.get(mark, INK)
                parts.append(
                    text(
                        x + side / 2,
                        y + side / 2,
                        mark,
                        max(side * 0.6, min(side * 0.9, TYPE)),
                        ink,
                        font_weight="bold",
                    )
                )
    if lettered:
        parts += [text(margin + (x + 0.5) * side, 7, chr(ord("a") + x), 11, MUTED) for x in range(columns)]
        parts += [text(7, margin + (y + 0.5) * side, str(y + 1), 11, MUTED) for y in range(len(rows))]
    return "".join(parts), columns * side + 2 * margin, len(rows) * side + margin


def _is_lettered(position: Shown) -> bool:
    """Whether moves are named after the squares that they fill, with a1 at the top left."""
    moves = position.legal_moves()
    if not moves:
        return bool(position.history) and all(
            _mark(position, move) not in ("", ".") for move in position.history
        )
    return all(
        _mark(position, move) == "." and _mark(position.play(move), move) not in ("", ".")
        for move in (moves[0], moves[-1])
    )


def _mark(position: Shown, move: str) -> str:
    if (cell := re.fullmatch("([a-z])([1-9][0-9]?)", move)) is None:
        return ""
    column, row = ord(cell[1]) - ord("a"), int(cell[2]) - 1
    return "".join(position.grid()[row : row + 1])[column : column + 1]


def _words(words: str) -> tuple[str, float, float]:
    lines, pitch = words.expandtabs().replace(" ", "\N{NO-BREAK SPACE}").splitlines(), TYPE * 1.4
    parts = [text(0, (row + 0.5) * pitch, line, text_anchor="start") for row, line in enumerate(lines)]
    return tag("g", "".join(parts), font_family="monospace"), max(map(width_of, lines)), len(lines) * pitch
