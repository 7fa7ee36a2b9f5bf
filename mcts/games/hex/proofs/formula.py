"""A connection's strategy as an AND/OR formula over cells, and how moves shrink it.

The parts of an AND share no cells, so an intrusion touches only one of them. Each option of an OR is one move
short of safe; the OR is safe while no cell is common to all of them, because any intrusion then misses one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

HOPELESS = 2  # a formula that needs two moves at once cannot be forced


@dataclass(frozen=True, eq=False, slots=True)
class Formula:
    operator: Literal["cell", "∧", "∨"]
    terms: tuple["Formula", ...]
    cells: frozenset[str]
    needs: int
    """How many moves in a row its owner needs to make it safe: 0 if full, 1 if semi, or HOPELESS."""

    @property
    def keys(self) -> tuple[str, ...]:
        """The moves that make a formula which needs one safe, the one that leaves the fewest cells first."""
        if self.needs != 1:
            return ()
        if self.operator == "cell":
            return tuple(self.cells)
        by_size = sorted(self.terms, key=lambda term: len(term.cells))
        return tuple(dict.fromkeys(key for term in by_size for key in term.keys))

    def after(self, cell: str, *, own: bool) -> "Formula":
        """What is left once the owner, or else the opponent, has a stone on `cell`."""
        done: dict[Formula, Formula] = {}  # terms are shared, and a formula can be huge when written out

        def shrink(term: Formula) -> Formula:
            if cell not in term.cells:
                return term
            if term.operator == "cell":
                return TRUE if own else FALSE
            if term not in done:
                done[term] = (all_of if term.operator == "∧" else any_of)(map(shrink, term.terms))
            return done[term]

        return shrink(self)

    def pieces(self, depth: int = -1, *, nested: bool = False) -> Iterator[tuple[str, "Formula"]]:
        """The text, piece by piece, each with the term that it belongs to. Terms below `depth` become "…"."""
        if self.operator == "cell":
            yield next(iter(self.cells)), self
        elif not self.terms:
            yield "true" if self.needs == 0 else "false", self
        elif depth == 0:
            yield "(…)", self
        else:
            if nested:
                yield "(", self
            for index, term in enumerate(self.terms):
                if index:
                    yield f" {self.operator} ", self
                yield from term.pieces(depth - 1, nested=True)
            if nested:
                yield ")", self

    def __str__(self) -> str:
        return "".join(text for text, _ in self.pieces())


TRUE = Formula("∧", (), frozenset(), 0)
FALSE = Formula("∨", (), frozenset(), HOPELESS)


def cell_term(name: str) -> Formula:
    return Formula("cell", (), frozenset([name]), 1)


def all_of(parts: Iterable[Formula]) -> Formula:
    terms = _flatten(parts, "∧")
    needs = sum(term.needs for term in terms)
    if needs >= HOPELESS:
        return FALSE
    return terms[0] if len(terms) == 1 else Formula("∧", tuple(terms), _union(terms), needs)


def any_of(options: Iterable[Formula]) -> Formula:
    options = [option for option in options if option.needs < HOPELESS]
    if safe := [option for option in options if option.needs == 0]:
        return min(safe, key=lambda option: len(option.cells))
    terms = list({(term.keys, term.cells): term for term in _flatten(options, "∨")}.values())
    if len(terms) < 2:
        return terms[0] if terms else FALSE
    common = frozenset.intersection(*(term.cells for term in terms))
    return Formula("∨", tuple(terms), _union(terms), 1 if common else 0)


def _flatten(terms: Iterable[Formula], operator: str) -> list[Formula]:
    return [inner for term in terms for inner in (term.terms if term.operator == operator else [term])]


def _union(terms: list[Formula]) -> frozenset[str]:
    return frozenset().union(*(term.cells for term in terms))
