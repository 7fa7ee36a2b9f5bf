"""Virtual connections by name, each with the derivation that explains it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, overload

import numpy as np
from numpy.typing import NDArray

from mcts.games.hex.board import COLOURS
from mcts.games.hex.geometry import geometry, members, stones_of
from mcts.games.hex.proofs import hsearch, templates
from mcts.games.hex.proofs.formula import Formula, all_of, any_of, cell_term
from mcts.games.hex.proofs.strategy import Strategy
from mcts.games.hex.proofs.workspace import DEFAULT_LIMITS, NONE, Limits
from mcts.native.bitsets import load
from mcts.position import Position

Kind = Literal["full", "semi"]


def connections(position: Position, colour: str, limits: Limits = DEFAULT_LIMITS) -> "Connections":
    """The virtual connections of "black" or "white" between groups, edges and empty cells.

    H-search is sound but incomplete: what it reports holds, but it does not find everything.
    """
    if colour not in COLOURS:
        raise ValueError(f'colour must be "black" or "white", not {colour!r}')
    return Connections(*stones_of(position), colour, limits)


@dataclass(frozen=True, repr=False)
class Connection:
    _all: "Connections"
    _index: int

    @property
    def colour(self) -> str:
        return self._all.colour

    @property
    def ends(self) -> tuple[str, str]:
        """Stones come before empty cells and edges come last. A group goes by its first stone."""
        a, b = self._all._ordered_ends(self._index)
        return self._all._names[a], self._all._names[b]

    @property
    def kind(self) -> Kind:
        return "full" if self.key is None else "semi"

    @property
    def key(self) -> str | None:
        """The move that turns a semi connection into a full one."""
        key = self._all._found[self._index]["key"]
        return None if key == NONE else self._all._names[key]

    @property
    def carrier(self) -> frozenset[str]:
        """The empty cells that it needs, key included."""
        return frozenset(self._all._board.named(load(self._all._carriers, self._index)))

    @property
    def name(self) -> str | None:
        """Such as "bridge" or "ziggurat", if it is a standard template."""
        return None if self.key else self._all._template(self._index)

    @property
    def rule(self) -> Literal["adjacent", "and", "or"]:
        """How it was derived from its `parts`."""
        parts = self.parts
        return "adjacent" if not parts else "and" if parts[0].kind == "full" else "or"

    @property
    def parts(self) -> tuple["Connection", ...]:
        return tuple(Connection(self._all, part) for part in self._all._parts_of(self._index))

    @property
    def strategy(self) -> Strategy:
        start = self._all._ordered_ends(self._index)[0]
        return Strategy(self.colour, self.ends, self._all._formula(self._index, start))

    @property
    def formula(self) -> str:
        """Such as `d2 ∧ (c3 ∨ d3) ∧ (d1 ∨ e1)`: the key, then each link from the first end to the second."""
        return str(self.strategy.formula)

    def __repr__(self) -> str:
        key = f", key {self.key}" if self.key else ""
        return f"<{self.colour} {self.kind} {' – '.join(self.ends)}{key}, {len(self.carrier)} cells>"


class Connections(Sequence[Connection]):
    """One colour's connections, smallest first. Names and formulas are worked out when they are asked for."""

    def __init__(
        self, size: int, stones: tuple[int, int], colour: str, limits: Limits, *, compiled: bool = True
    ) -> None:
        """Plain Python finds the same, and with a dozen empty cells is quicker than waiting for the compiler."""
        player = COLOURS.index(colour)
        space, ending = hsearch.run(size, stones, player, limits, hsearch.EVERYTHING, compiled)
        tally = space.tally[0]
        self.colour = colour
        self.edges = geometry(size).edge_names[player]
        self.stopped_by = {hsearch.OUT_OF_WORK: "work", hsearch.OUT_OF_MEMORY: "memory"}.get(ending)
        """The limit that ended the search early, if one did."""
        self.crowded_pairs = int(space.lists["crowded"][: tally["lists"]].reshape(-1, 2).any(axis=1).sum())
        """How many pairs of ends had more connections than the limits keep."""
        self._board = geometry(size)
        self._names = (*self._board.names, *self.edges)
        self._own = stones[player]
        self._end_of = space.end_of.copy()
        self._found = _copy(space.found[: tally["connections"]])
        self._carriers = _copy(space.carriers[: tally["connections"]])
        self._parts = space.parts[: tally["parts"]].copy()
        kept = np.flatnonzero(self._found["kept"])
        self._order = kept[np.argsort(self._found["size"][kept], kind="stable")]
        self._formulas: dict[tuple[int, int], Formula] = {}

    def __len__(self) -> int:
        return len(self._order)

    @overload
    def __getitem__(self, index: int) -> Connection: ...
    @overload
    def __getitem__(self, index: slice) -> list[Connection]: ...
    def __getitem__(self, index: int | slice) -> Connection | list[Connection]:
        if isinstance(index, slice):
            return self._wrap(self._order[index])
        return Connection(self, int(self._order[index]))

    def __iter__(self) -> Iterator[Connection]:
        return iter(self._wrap(self._order))

    def __repr__(self) -> str:
        return f"<{len(self)} {self.colour} connections>"

    def end(self, name: str) -> str:
        """The name of the end that a cell or edge belongs to."""
        return self._names[self._number(name)]

    def cells(self, end: str) -> list[str]:
        """A group's stones, an empty cell itself, or nothing for an edge."""
        cells = np.flatnonzero(self._end_of[: self._board.area] == self._number(end))
        return [self._names[cell] for cell in cells]

    def between(self, first: str, second: str) -> list[Connection]:
        """All the connections between two ends, smallest first."""
        low, high = sorted((self._number(first), self._number(second)))
        return self._wrap(self._order[(self._pairs[0] == low) & (self._pairs[1] == high)])

    def best_from(self, end: str) -> list[Connection]:
        """For each end that this one is connected to, the smallest full connection, or else the smallest semi."""
        return self._best(np.logical_or(*(self._pairs == self._number(end))))

    def links(self) -> list[Connection]:
        """Likewise for each pair of groups and edges."""
        solid = np.array([self._rank(end) != 1 for end in range(len(self._names))])
        return self._best(np.logical_and(*solid[self._pairs]))

    def must_play(self) -> frozenset[str] | None:
        """Where the opponent has to play to stop the edges being joined, or None if there is no threat."""
        threats = self.between(*self.edges)
        if not threats:
            return None
        if any(threat.kind == "full" for threat in threats):
            return frozenset()
        return frozenset.intersection(*(threat.carrier for threat in threats))

    @cached_property
    def _pairs(self) -> NDArray[np.int64]:
        a, b = self._found["a"][self._order], self._found["b"][self._order]
        return np.stack([np.minimum(a, b), np.maximum(a, b)])

    def _best(self, chosen: NDArray[np.bool_]) -> list[Connection]:
        indices, (low, high) = self._order[chosen], self._pairs[:, chosen]
        fulls_first = np.argsort(self._found["key"][indices] != NONE, kind="stable")
        _, firsts = np.unique((low * len(self._names) + high)[fulls_first], return_index=True)
        return self._wrap(indices[fulls_first[np.sort(firsts)]])

    def _wrap(self, indices: NDArray[np.intp]) -> list[Connection]:
        return [Connection(self, index) for index in indices.tolist()]

    def _number(self, name: str) -> int:
        if name not in self._names:
            raise ValueError(f"{name!r} is neither a cell nor one of {self.colour}'s edges {self.edges}")
        end = int(self._end_of[self._names.index(name)])
        if end == NONE:
            raise ValueError(f"{name} holds an opposing stone, so it is not one of {self.colour}'s ends")
        return end

    def _rank(self, end: int) -> int:
        return 2 if end >= self._board.area else 0 if self._own >> end & 1 else 1

    def _ordered_ends(self, index: int) -> list[int]:
        record = self._found[index]
        return sorted((int(record["a"]), int(record["b"])), key=lambda end: (self._rank(end), end))

    def _template(self, index: int) -> str | None:
        size, ends = self._board.size, self._ordered_ends(index)
        carrier = {(cell % size, cell // size) for cell in members(load(self._carriers, index))}
        across = 1 - COLOURS.index(self.colour)  # the coordinate that runs from one of its edges to the other
        edge_at = {-1: self._board.area, size: self._board.area + 1}
        for name, stones, edge in templates.matches(carrier) if carrier else ():
            cells = [y * size + x if 0 <= x < size and 0 <= y < size else NONE for x, y in stones]
            edges = {edge_at.get(point[across], NONE) for point in edge}
            in_place = NONE not in {*cells, *edges} and all(self._own >> cell & 1 for cell in cells)
            if in_place and {*ends} <= {*self._end_of[cells].tolist(), *edges}:
                return name
        return None

    def _parts_of(self, index: int) -> list[int]:
        record = self._found[index]
        return self._parts[record["parts"] : record["parts"] + record["arity"]].tolist()

    def _formula(self, index: int, start: int) -> Formula:
        """A connection's formula, read from its end `start`."""
        if (index, start) not in self._formulas:
            record, parts = self._found[index], self._parts_of(index)
            if parts and self._found[parts[0]]["key"] != NONE:
                parts.sort(key=lambda part: self._found[part]["key"])
                formula = any_of(self._formula(part, start) for part in parts)
            else:
                terms = [] if record["key"] == NONE else [cell_term(self._names[record["key"]])]
                here = start
                for part in parts if record["a"] == start else reversed(parts):
                    terms.append(self._formula(part, here))
                    here = int(self._found[part]["a"] + self._found[part]["b"]) - here
                formula = all_of(terms)
            self._formulas[index, start] = formula
        return self._formulas[index, start]


def _copy(records: NDArray[np.void]) -> NDArray[np.void]:
    """NumPy copies records field by field, which is many times slower than copying their bytes."""
    return records.view(np.uint8).copy().view(records.dtype)
