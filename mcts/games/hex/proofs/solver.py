"""An exact solver: depth-first proof-number search (DFPN) over the moves that static analysis leaves.

Every result comes with a carrier, the cells that the winner needs. When a move is refuted, so is every other move
outside that refutation's carrier, which shrinks the must-play region as the search goes.

References: Nagai (2002), "Df-pn Algorithm for Searching AND/OR Trees and Its Applications"; Hayward and others,
"Solving 7x7 Hex: Virtual Connections and Game-State Reduction".
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from mcts.game import Proof
from mcts.games.hex.board import COLOURS
from mcts.games.hex.geometry import geometry, members, stones_of, with_stone
from mcts.games.hex.proofs.verdict import analyse_statically
from mcts.position import Position

INFINITY = 1 << 40
TABLE_SIZE = 400_000  # positions, of about 700 bytes each
WIDENING = 0.4  # the fraction of a position's unsolved moves that are searched, in addition to the first
THRESHOLD_FACTOR = 1.25
"""The 1 + ε trick: a move is searched until it is this factor worse than the next, so as to switch less often."""

Key = tuple[tuple[int, int], int]  # the stones, and the colour to move


class SolveCancelled(Exception):
    """Raised when the callback `cancelled` returns true before the position is solved."""


class Solution(NamedTuple):
    """The result of solving a position. The winner is "black" or "white"."""

    winner: str
    move: str | None
    """A winning move, or None if the player to move has none."""
    positions: int
    """How many positions were analysed."""


def solve(
    position: Position,
    *,
    progress: Callable[[int], object] | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> Solution:
    """Return the winner of a Hex position with best play, and a winning move.

    Args:
        position: A Hex position. Its swap rule is respected.
        progress: Called after each position that is analysed, with the number so far.
        cancelled: Called regularly. Return true to stop the search.

    Raises:
        SolveCancelled: `cancelled` returned true.
    """
    return Solver(position, progress=progress, cancelled=cancelled).solve()


@dataclass(slots=True)
class _TableEntry:
    """An entry of the transposition table."""

    stones: tuple[int, int]
    captured: int  # by the mover
    moves: tuple[int, ...]  # those not yet refuted, most promising first, or the winning one once it is found
    carrier: int
    proof: int  # the proof number: about how many more positions must be solved to show that the mover wins
    disproof: int  # the disproof number: about how many must be solved to show that the mover loses


class Solver:
    """Solves a position, and each of its moves, with one transposition table. It takes the arguments of `solve`."""

    def __init__(
        self,
        position: Position,
        *,
        progress: Callable[[int], object] | None = None,
        cancelled: Callable[[], bool] | None = None,
    ) -> None:
        size, self._stones = stones_of(position)
        self._position, self._board = position, geometry(size)
        self._progress, self._cancelled = progress, cancelled
        self.table: dict[Key, _TableEntry] = {}
        self.positions = 0

    def solve(self) -> Solution:
        """Return the winner, and a winning move if the player to move has one."""
        position, mover = self._position, self._position.to_move
        if mover is None:
            return Solution(position.to_dict()["winner"], None, 0)
        if self.swap_comes_next():
            return Solution(COLOURS[1 - mover], None, 0)
        node = self._solved((self._stones, mover))
        if node.proof == 0:
            return Solution(COLOURS[mover], self._board.names[node.moves[0]], self.positions)
        if "swap" in position.legal_moves():
            return Solution(COLOURS[mover], "swap", self.positions)
        return Solution(COLOURS[1 - mover], None, self.positions)

    def moves(self) -> Iterator[tuple[str, bool]]:
        """Yield each legal move and whether it wins, as soon as that is known."""
        board, stones, mover = self._board, self._stones, self._position.to_move
        if mover is None:
            return
        if self.swap_comes_next():
            yield from ((move, False) for move in self._position.legal_moves())
            return
        unknown = board.everything & ~(stones[0] | stones[1])
        symmetric = all(self._rotated(cells) == cells for cells in stones)
        candidates = self._node((stones, mover)).moves
        any_wins = False
        for cell in (*candidates, *members(unknown)):
            if not unknown >> cell & 1:
                continue
            after = _after(stones, mover, cell)
            reply = None if board.joins_edges(after[0][mover], mover) else self._solved(after)
            wins = reply is None or reply.disproof == 0
            # A refutation also refutes every move outside its carrier.
            settled = 1 << cell if reply is None or wins else ~reply.carrier & board.everything
            if symmetric:
                settled |= self._rotated(settled)
            any_wins |= wins
            yield from ((move, wins) for move in board.named(settled & unknown))
            unknown &= ~settled
        if "swap" in self._position.legal_moves():
            yield "swap", not any_wins

    def swap_comes_next(self) -> bool:
        """Return whether the opponent may swap after this move.

        If so, the opponent wins, by swapping after a winning first move and not after a losing one.
        """
        return "swap" in self._position.play(self._position.legal_moves()[0]).legal_moves()

    def _rotated(self, cells: int) -> int:
        """Return a set of cells rotated by 180 degrees."""
        return int(f"{cells:0{self._board.area}b}"[::-1], 2)

    def _solved(self, key: Key) -> _TableEntry:
        """Solve a position completely, and return its table entry."""
        node = self._node(key)
        self._search(node, key[1], INFINITY, INFINITY)
        return node

    def _search(self, node: _TableEntry, mover: int, proof_limit: int, disproof_limit: int) -> None:
        """Search below `node` until it is solved, or its proof or disproof number reaches its limit."""
        while node.proof and node.disproof:
            children = self._update(node, mover)
            if not children or node.proof >= proof_limit or node.disproof >= disproof_limit:
                return
            children.sort(key=lambda child: child[0])
            _, proof, key = children[0]
            runner_up = math.ceil(children[1][0] * THRESHOLD_FACTOR) + 1 if len(children) > 1 else INFINITY
            child = self._node(key)
            self._search(
                child, 1 - mover, disproof_limit - node.disproof + proof, min(proof_limit, runner_up)
            )
            self.table[key] = child  # it may have been evicted from the table meanwhile

    def _update(self, node: _TableEntry, mover: int) -> list[tuple[int, int, Key]]:
        """Recompute a node's moves, carrier and numbers from its children's entries in the table.

        Returns:
            (disproof number, proof number, key) for each unsolved child that is to be searched.
        """
        must_play = self._board.everything
        children = []
        for move in node.moves:
            key = _after(node.stones, mover, move)
            child = self.table.get(key)
            if child is None:
                children.append((move, (1, 1, key)))
            elif child.disproof == 0:
                node.moves, node.carrier = (move,), child.carrier | 1 << move | node.captured
                node.proof, node.disproof = 0, INFINITY
                return []
            elif child.proof:
                children.append((move, (child.disproof, child.proof, key)))
            elif must_play >> move & 1:
                must_play &= child.carrier
                node.carrier |= child.carrier
        children = [(move, child) for move, child in children if must_play >> move & 1]
        node.moves = tuple(move for move, _ in children)
        focus = [child for _, child in children[: 1 + math.ceil(WIDENING * len(children))]]
        node.proof = min((disproof for disproof, _, _ in focus), default=INFINITY)
        node.disproof = sum(proof for _, proof, _ in focus)
        return focus

    def _node(self, key: Key) -> _TableEntry:
        """Return a position's table entry, after creating it by static analysis if there is none."""
        if self._cancelled and self._cancelled():
            raise SolveCancelled(f"cancelled after {self.positions:,} positions")
        if key not in self.table:
            stones, mover = key
            analysis = analyse_statically(self._board.size, stones, mover, rank=True)
            numbers = {None: (1, 1), mover: (0, INFINITY), 1 - mover: (INFINITY, 0)}[analysis.winner]
            if len(self.table) >= TABLE_SIZE:  # evict the older half
                self.table = dict(islice(self.table.items(), TABLE_SIZE // 2, None))
            self.table[key] = _TableEntry(
                analysis.stones, analysis.captured[mover], analysis.moves, analysis.carrier, *numbers
            )
            self.positions += 1
            if self._progress:
                self._progress(self.positions)
        return self.table[key]


class Prover:
    """Hex's prover for game reviews. It keeps a table for each size, so that later calls reuse earlier results."""

    def __init__(self) -> None:
        self._tables: dict[int, dict[Key, _TableEntry]] = {}

    def __call__(self, position: Position, gives_up: Callable[[], bool]) -> Proof | None:
        """Return a proof, or None if `gives_up` returns true first or the opponent may swap next."""

        def check_give_up(_positions: int) -> None:
            if gives_up():
                raise SolveCancelled

        solver, size = Solver(position, progress=check_give_up), position.options["size"]
        if solver.swap_comes_next():  # the second player wins in theory, but that proof gives no move
            return None
        solver.table = self._tables.get(size, {})
        try:
            winner, move, _ = solver.solve()
        except SolveCancelled:
            return None
        finally:
            self._tables[size] = solver.table
        return Proof(tuple(float(colour == winner) for colour in COLOURS), move)


def _after(stones: tuple[int, int], mover: int, move: int) -> Key:
    return with_stone(stones, mover, move), 1 - mover
