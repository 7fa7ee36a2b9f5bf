"""Builds a Hex game tree from the moves in a file.

A collection holds hundreds of thousands of moves, too many to make a `Position` for each. So they are checked
here on a light board of two bit sets, and the tree works out a position only when one is asked for.
"""

import functools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mcts.game import GameSpec
from mcts.games.cells import cell_name
from mcts.games.hex.board import BLACK, COLOURS, WHITE
from mcts.records.gametree import Node
from mcts.records.sgf_syntax import Properties
from mcts.records.text import MAX_SET_UP, check_limit, quoted

MIN_SIZE, MAX_SIZE = 2, 19
DEFAULT_SIZE = 11
_SWAPPED = "The players swapped sides."


@dataclass(slots=True)
class Step:
    """A node of the tree, with the light board after it."""

    node: Node
    stones: tuple[int, int]
    """Black's and White's, as bit sets."""
    turn: int
    over: bool


class Grid:
    """A board's cells as bits. A spare bit after each row keeps shifts from wrapping round."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.cells: dict[str, tuple[str, int]] = {}
        """The name and the bit of each cell, under that name and under Little Golem's two letters."""
        self.names: dict[int, str] = {}
        for row in range(size):
            for column in range(size):
                name, bit = cell_name(row * size + column, size), 1 << (row * (size + 1) + column)
                self.cells[name] = self.cells[name[0] + chr(ord("a") + row)] = name, bit
                self.names[bit] = name
        first_row, first_column = (1 << size) - 1, sum(1 << (row * (size + 1)) for row in range(size))
        self.edges = (first_row, first_row << (size * size - 1)), (first_column, first_column << (size - 1))

    def cell(self, text: str) -> tuple[str, int]:
        found = self.cells.get(text) or self.cells.get("".join(text.split()).lower())
        if found is None:
            raise ValueError(f"{quoted(text)} is not a cell of the {self.size}×{self.size} board")
        return found

    def listed(self, stones: int) -> list[str]:
        names = []
        while stones:
            names.append(self.names[stones & -stones])
            stones &= stones - 1
        return names

    def mirrored(self, stone: int) -> int:
        row, column = divmod(stone.bit_length() - 1, self.size + 1)
        return 1 << (column * (self.size + 1) + row)

    def joins_edges(self, stones: int, colour: int) -> bool:
        near, far = self.edges[colour]
        if not stones & far:
            return False
        size, reached, before = self.size, stones & near, 0
        while reached != before:
            before = reached
            right, left = reached | reached << 1, reached | reached >> 1
            reached = stones & (right | left | right << size | left >> size)
        return bool(reached & far)


_grid = functools.cache(Grid)


class Replay:
    """Each method takes the step before and returns the step after, so variations need no undo."""

    def __init__(self, rules: GameSpec, columns: int, rows: int, room: int = 1) -> None:
        if columns != rows:
            raise ValueError(
                f"this is rectangular Hex: a {columns}×{rows} board is not supported, only square ones"
            )
        if not MIN_SIZE <= rows <= MAX_SIZE:
            raise ValueError(
                f"a {rows}×{rows} board is not supported, only {MIN_SIZE}×{MIN_SIZE} to {MAX_SIZE}×{MAX_SIZE}"
            )
        self._stones, self._most_stones = 0, MAX_SET_UP * room
        self.grid = _grid(rows)
        self._spec = rules
        self._setups: list[dict[str, Any]] = []
        self.swap_rule = False
        """Most files show that it applied only by using it."""
        self.comments: defaultdict[Node, list[str]] = defaultdict(list)
        """A node also takes those of what follows it and has no node, such as a resignation."""

    def finish(self) -> None:
        """Put into the tree what is known only at the end."""
        for setup in self._setups:
            setup["swap"] = self.swap_rule
        for node, comments in self.comments.items():
            node.comment = "\n".join(comments)

    def set_up(self, before: Step | None, stones: tuple[int, int] = (0, 0), turn: int = BLACK) -> Step:
        """With nothing before it, this is the root."""
        grid = self.grid
        self._stones += (stones[BLACK] | stones[WHITE]).bit_count()
        check_limit(self._stones, self._most_stones, "stones in a game's set-ups")
        setup = {
            "size": grid.size,
            "swap": self.swap_rule,
            "black": grid.listed(stones[BLACK]),
            "white": grid.listed(stones[WHITE]),
            "to_move": COLOURS[turn],
        }
        self._setups.append(setup)
        over = grid.joins_edges(stones[BLACK], BLACK) or grid.joins_edges(stones[WHITE], WHITE)
        return Step(Node(self._spec, before.node if before else None, setup=setup), stones, turn, over)

    def bits(self, cells: Iterable[str]) -> int:
        return sum({self.grid.cell(text)[1] for text in cells})

    def play(self, before: Step, colour: int, cell: str) -> Step:
        """A stone that is played out of turn, or after the game is won, becomes a set-up."""
        black, white = before.stones
        name, bit = self.grid.cell(cell)
        if bit & (black | white):
            raise ValueError(f"{name} is illegal: that cell is taken")
        stones = (black | bit, white) if colour == BLACK else (black, white | bit)
        if before.over or colour != before.turn:
            return self._outside_the_rules(before, colour, name, stones)
        won = self.grid.joins_edges(stones[colour], colour)
        return Step(Node(self._spec, before.node, name), stones, 1 - colour, won)

    def pass_turn(self, before: Step, colour: int) -> Step:
        return self._outside_the_rules(before, colour, "pass", before.stones)

    def swap_pieces(self, before: Step, colour: int) -> Step:
        if before.turn != colour or before.stones[colour] or before.stones[1 - colour].bit_count() != 1:
            raise ValueError("swap is illegal: it can only answer the first move")
        taken = self.grid.mirrored(before.stones[1 - colour])
        if colour == BLACK:  # White began, which the rules have no swap for
            return self._outside_the_rules(before, colour, "swap-pieces", (taken, 0))
        self.swap_rule = True
        return Step(Node(self._spec, before.node, "swap"), (0, taken), BLACK, False)

    def swap_sides(self, before: Step, colour: int, forks: bool = False) -> Step:
        """The players change seats, which leaves the board and the colour to move as they were."""
        step = self.aside(before, {"BW"[colour]: ["swap-sides"]}, forks)
        if not any(_SWAPPED in comment for comment in self.comments[step.node]):
            self.comments[step.node].append(_SWAPPED)
        return step

    def aside(self, before: Step, properties: Properties, forks: bool = False) -> Step:
        """Keep what changes nothing with the node before it, unless it `forks` off as one of several variations."""
        if forks:
            step = self.set_up(before, before.stones, before.turn)
            step.node.sgf = [properties]
            return step
        if isinstance(before.node.sgf, list):
            before.node.sgf.append(properties)
        else:
            before.node.sgf = [{}, properties]
        return before

    def _outside_the_rules(self, before: Step, colour: int, move: str, stones: tuple[int, int]) -> Step:
        """A set-up that remembers which move it stands for."""
        step = self.set_up(before, stones, 1 - colour)
        step.node.sgf = [{"BW"[colour]: [move]}]
        return step


def result_of(loser: int, how: str) -> str:
    """A resignation or a forfeit, as SGF writes results."""
    return f"{'WB'[loser]}+{how.capitalize()}"
