"""A connection being defended on a board, where any move that keeps it is right, in its strategy or not."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from mcts.games.hex.board import COLOURS
from mcts.games.hex.geometry import Geometry, geometry, members, stones_of
from mcts.games.hex.proofs.formula import Formula, all_of, any_of, cell_term
from mcts.games.hex.proofs.shannon import JOINER, Proof, ShannonGame, UndecidedError, graph
from mcts.games.hex.proofs.strategy import Status, Strategy
from mcts.games.hex.proofs.virtual import Connections
from mcts.games.hex.proofs.workspace import DEFAULT_LIMITS
from mcts.position import Position

WORK = 20_000
"""How many positions the search of a carrier may look at, for one move."""
WORK_AROUND = 2_000
"""Likewise for the cells around it, which seldom help and take long to rule out."""
FEW_CELLS = 25
"""With no more empty cells than this, "around" is the whole board."""


@dataclass(frozen=True)
class Defence:
    """Made by `Defence.of`. `play` gives the next one, with another strategy if a good move left the old one."""

    strategy: Strategy
    board: Geometry
    stones: tuple[int, int]
    carrier: int
    """The cells that the strategy had before the opponent's last move."""
    template: int
    """Those that it had at first."""
    _games: dict[tuple[int, ...], ShannonGame] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(cls, position: Position, strategy: Strategy) -> "Defence":
        size, stones = stones_of(position)
        carrier = geometry(size).parse(strategy.formula.cells)
        return cls(strategy, geometry(size), stones, carrier, carrier)

    @property
    def empty(self) -> list[str]:
        return self.board.named(self._empty)

    def play(self, colour: str, cell: str) -> "Defence":
        """After a stone of "black" or "white"."""
        stones, strategy = self._with(colour, cell), self.strategy.play(colour, cell)
        if colour != strategy.colour or self.strategy.has_ended:
            return replace(self, strategy=strategy, stones=stones)
        try:
            if strategy.status is Status.GIVEN_UP and (formula := self._formula_after(cell)):
                strategy = replace(self.strategy, formula=formula, changed_by=cell)
        except UndecidedError:
            strategy = replace(strategy, failure=Status.LEFT)
        return replace(
            self, strategy=strategy, stones=stones, carrier=self.board.parse(strategy.formula.cells)
        )

    def keeps(self, cell: str) -> bool:
        """Whether the connection is proven to hold after its owner's stone there, with the opponent to move."""
        return self.play(self.strategy.colour, cell).strategy.failure is None

    def replies(self, among: Iterable[str] | None = None) -> list[str]:
        """Every move that `keeps` it, of all the empty cells or of some."""
        return [cell for cell in (self.empty if among is None else among) if self.keeps(cell)]

    def replies_inside(self) -> list[str]:
        """The moves in the carrier that keep it with no other cell's help, less any too hard to judge."""
        found = []
        for cell in self.board.named(self.carrier & self._empty):
            try:
                if cell in self.strategy.replies or self._solve(cell, self.carrier, WORK_AROUND):
                    found.append(cell)
            except UndecidedError:
                continue
        return found

    def is_threat(self, cell: str) -> bool:
        """Whether an intrusion there needs an answer: H-search finds nothing that holds without one."""
        stones = self._with(COLOURS[1 - self._owner], cell)
        return self.strategy.answer(cell) is not None and self._smallest_full(stones) is None

    @property
    def _owner(self) -> int:
        return COLOURS.index(self.strategy.colour)

    @property
    def _empty(self) -> int:
        return self.board.everything & ~(self.stones[0] | self.stones[1])

    def _with(self, colour: str, cell: str) -> tuple[int, int]:
        if cell not in self.board.cells or not (stone := self.board.parse([cell]) & self._empty):
            raise ValueError(f"{cell!r} is not an empty cell")
        black, white = self.stones
        return (black | stone, white) if COLOURS.index(colour) == 0 else (black, white | stone)

    def _formula_after(self, move: str) -> Formula | None:
        """H-search is asked first, because its formulas are the shortest."""
        if formula := self._smallest_full(self._with(self.strategy.colour, move)):
            return formula
        for region, work in self._regions():
            try:
                if formula := self._solve(move, region, work):
                    return formula
            except UndecidedError:
                if region == self.carrier:
                    raise
                break
        return None

    def _regions(self) -> Iterator[tuple[int, int]]:
        """Each holds the one before."""
        both = self.carrier | self.template
        yield from dict.fromkeys([(self.carrier, WORK), (both, WORK)])
        if self._empty.bit_count() <= FEW_CELLS:
            yield self.board.everything, WORK
        else:
            ends = self.board.parse(end for end in self.strategy.ends if end in self.board.cells)
            yield both | self.board.around(both | ends), WORK_AROUND

    def _smallest_full(self, stones: tuple[int, int]) -> Formula | None:
        found = Connections(self.board.size, stones, self.strategy.colour, DEFAULT_LIMITS)
        if len({*map(found.end, self.strategy.ends)}) == 1:
            return all_of(())
        fulls = (each for each in found.between(*self.strategy.ends) if each.kind == "full")
        return next((each.strategy.formula for each in fulls), None)

    def _solve(self, move: str, region: int, work: int) -> Formula | None:
        """A strategy that needs only cells of `region` after the owner's `move`, if there is one."""
        board, stone = self.board, self.board.cells[move]
        names = (*board.names, *board.edge_names[self._owner])
        ends = [names.index(end) for end in self.strategy.ends]
        cells = [cell for cell in members(region & self._empty) if cell not in ends]
        own = self.stones[self._owner] | (stone not in cells) << stone
        beside = graph(_neighbours(board, self._owner), own, cells + ends)
        if beside not in self._games:  # most moves make the same game, and what it has proven serves them all
            self._games[beside] = ShannonGame(beside)
        joined = 1 << cells.index(stone) if stone in cells else 0
        proof = self._games[beside].solve(joined, work)
        if proof.winner != JOINER:
            return None
        return _formula_of(proof, [names[cell] for cell in cells]).after(move, own=True)


@functools.cache
def _neighbours(board: Geometry, colour: int) -> list[int]:
    """Of each cell, and then of the colour's two edges."""
    beside = [board.around(1 << cell) for cell in range(board.area)]
    for side, border in enumerate(board.borders[colour]):
        for cell in members(border):
            beside[cell] |= 1 << board.area + side
    return beside + list(board.borders[colour])


def _formula_of(whole: Proof, names: list[str]) -> Formula:
    @functools.cache
    def formula(proof: Proof) -> Formula:
        terms = []
        for part in proof.parts:
            term = formula(part)
            for cell in members(part.carrier & (proof.stones | proof.key)):
                term = term.after(names[cell], own=True)
            terms.append(term)
        if proof.key or not terms:
            return all_of([*(cell_term(names[cell]) for cell in members(proof.key)), *terms])
        return any_of(terms)

    return formula(whole)
