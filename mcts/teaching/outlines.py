"""The part of a search tree that is worth drawing. Reading it costs the same however large the tree is."""

import heapq
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mcts.engine import Search
from mcts.engine.tree import NONE, ROOT, RULED_OUT
from mcts.game import CHANCE, OVER
from mcts.position import Position
from mcts.teaching.iteration import Counts, Line

NARROW, WIDE = (
    16,
    9,
)  # a node with up to NARROW children may show them all, and any other its WIDE most visited


@dataclass(frozen=True)
class Detail:
    """What to show."""

    limit: int = 60
    """How many nodes, apart from those asked for below."""
    folded: frozenset[Line] = frozenset()
    opened: Mapping[Line, int] = field(default_factory=dict)
    """Nodes that show at least this many children."""
    kept: frozenset[Line] = frozenset()
    """These are shown with their ancestors, even a move that has no node yet."""


@dataclass(eq=False)
class Node:
    line: Line
    counts: Counts
    player: int | None
    """Whose wins it counts: the one who moved into it, and after a roll player 0. None at the root."""
    chance: bool = False
    """Dice are rolled here."""
    over: bool = False
    proof: float | None = None
    """The exact reward for `player`, if it is proven; at the root, for the player to move."""
    probability: float | None = None
    ruled_out: bool = False
    exists: bool = True
    """False for a move that has no node yet."""
    children: list["Node"] = field(default_factory=list)
    """Those shown, in move order, so that they never change places."""
    hidden: int = 0
    hidden_visits: int = 0
    """The other children, and their visits."""

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)


@dataclass(frozen=True, eq=False)
class Outline:
    position: Position
    root: Node
    size: int
    """The visited nodes in the whole tree."""
    played: str | None
    """The move that the search would play now."""
    selected: str | None
    """The child that selection would take now."""

    @cached_property
    def nodes(self) -> dict[Line, Node]:
        return {node.line: node for node in self.root.walk()}

    @property
    def summary(self) -> str:
        """How large the tree is, and what is left out."""
        shown = sum(node.counts.visits > 0 for node in self.nodes.values())
        if shown < self.size:
            return f"{shown:,} of {self.size:,} visited nodes; {self.size - shown:,} are hidden"
        unvisited = sum(node.hidden for node in self.nodes.values() if not node.hidden_visits)
        whole = f"{self.size:,} visited node{'' if self.size == 1 else 's'}"
        return whole + (f"; {unvisited:,} unvisited are hidden" if unvisited else "")


def outline(search: Search, detail: Detail | None = None) -> Outline:
    """The most visited part of a search's tree; of independent trees, the first."""
    moves = search.moves_at(ROOT)
    reader, analysis = _Reader(search, detail or Detail()), search.snapshot(lines=0)
    known = reader.root.counts.visits or analysis.chosen.proven
    alone = len(search.trees) == 1
    return Outline(
        position=search.position,
        root=reader.read(),
        size=analysis.nodes if alone else int(search.workspaces[0].progress[0].nodes),
        played=analysis.best if known else None,
        selected=None if search.proven else max(moves, key=lambda move: move.score).move,
    )


class _Reader:
    """Best first: of all the children of the nodes taken so far, take the most visited."""

    def __init__(self, search: Search, detail: Detail) -> None:
        self.search, self.tree, self.detail = search, search.trees[0], detail
        self.kept: dict[Line, set[str]] = {}
        for line in detail.kept:
            for depth, move in enumerate(line):
                self.kept.setdefault(line[:depth], set()).add(move)
        top = self.tree.nodes[ROOT]
        proof = float(self.tree.proofs[ROOT, top.player]) if top.proven else None
        self.root = Node((), Counts(0.0, int(top.visits)), None, proof=proof)
        self._waiting: list[tuple[bool, int, int, Node, int, int]] = []
        self._order = itertools.count()

    def read(self) -> Node:
        self._offer_children(self.root, ROOT)
        numbers: dict[Node, int] = {}
        while self._waiting:
            optional, _, _, parent, index, edge = heapq.heappop(self._waiting)
            if optional and len(numbers) + 1 >= self.detail.limit:
                break
            node = self._child(parent, index, edge)
            numbers[node] = int(self.tree.move[edge])
            parent.children.append(node)
            parent.children.sort(key=numbers.__getitem__)
            parent.hidden -= node.exists
            parent.hidden_visits -= node.counts.visits
            self._offer_children(node, int(self.tree.edges[edge].child))
        return self.root

    def _exist(self, edges: slice | int) -> np.ndarray:
        """When children are added together, a move is a child before it has a node of its own."""
        together = self.search.parameters.expansion != "one"
        return np.asarray((self.tree.edges["child"][edges] != NONE) | together)

    def _offer_children(self, node: Node, index: int) -> None:
        first, count = int(self.tree.nodes[index].first_edge), int(self.tree.nodes[index].edge_count)
        if count <= 0:
            return
        span = slice(first, first + count)
        visits, moves, exist = self.tree.edges["visits"][span], self.tree.move[span], self._exist(span)
        node.hidden, node.hidden_visits = int(exist.sum()), int(visits[exist].sum())
        if node.line in self.detail.folded:
            return
        ranked = [i for i in np.lexsort((moves, -visits)).tolist() if exist[i]]
        offered = dict.fromkeys(ranked if len(ranked) <= NARROW else ranked[:WIDE], True)
        offered |= dict.fromkeys(ranked[: self.detail.opened.get(node.line, 0)], False)
        if kept := self.kept.get(node.line):
            name = self.search.position.game.move_name
            offered |= {i: False for i, move in enumerate(moves.tolist()) if name(move) in kept}
        for i, optional in offered.items():
            heapq.heappush(
                self._waiting, (optional, -int(visits[i]), next(self._order), node, index, first + i)
            )

    def _child(self, parent: Node, index: int, at: int) -> Node:
        tree, edge = self.tree, self.tree.edges[at]
        mover, child = int(tree.nodes[index].player), tree.nodes[edge.child]
        line, player = (*parent.line, self.search.position.game.move_name(int(tree.move[at]))), max(mover, 0)
        to_move = int(child.player) if edge.child != NONE else self._to_move(line)
        return Node(
            line=line,
            counts=Counts(float(edge.total), int(edge.visits)),
            player=player,
            chance=to_move == CHANCE,
            over=to_move == OVER,
            proof=float(tree.proofs[edge.child, player]) if child.proven else None,
            probability=float(tree.probability[at]) if mover == CHANCE else None,
            ruled_out=bool(edge.status == RULED_OUT),
            exists=bool(self._exist(at)),
        )

    def _to_move(self, line: Line) -> int:
        """Of a child without a node. Only a game of chance is worth asking."""
        if not self.search.position.facts.chance:
            return 0
        player = self.search.position.play(*line).to_move
        return OVER if player is None else player
