"""A connection's strategy as an AND/OR formula over cells, and its simplification after each move.

A cell is true when the connection's owner has a stone there. A formula is *safe* if its owner can make it true even
when the opponent moves first. The terms of an AND share no cells, so an intrusion affects only one of them. Each
term of an OR needs one move to become safe. The OR is safe if no cell is common to all its terms, because any
intrusion then leaves one of them intact.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

UNFORCEABLE = 2  # the owner cannot force a formula that needs two moves in a row


@dataclass(frozen=True, eq=False, slots=True)
class Formula:
    """An immutable formula: a single cell, or an AND or OR of terms. `cells` holds all the cells that occur in it."""

    operator: Literal["cell", "∧", "∨"]
    terms: tuple["Formula", ...]
    cells: frozenset[str]
    moves_needed: int
    """How many moves in a row its owner needs to make it safe: 0 if full, 1 if semi, or UNFORCEABLE."""

    @property
    def keys(self) -> tuple[str, ...]:
        """The moves that make the formula safe, if it needs exactly one. Those of its smaller terms come first."""
        if self.moves_needed != 1:
            return ()
        if self.operator == "cell":
            return tuple(self.cells)
        by_size = sorted(self.terms, key=lambda term: len(term.cells))
        return tuple(dict.fromkeys(key for term in by_size for key in term.keys))

    def after(self, cell: str, *, by_owner: bool) -> "Formula":
        """Return the simplified formula after a stone on `cell`, played by the owner or else by the opponent."""
        # A cache: terms are shared, and the expanded formula can be huge.
        simplified: dict[Formula, Formula] = {}

        def simplify(term: Formula) -> Formula:
            if cell not in term.cells:
                return term
            if term.operator == "cell":
                return TRUE if by_owner else FALSE
            if term not in simplified:
                combine = all_of if term.operator == "∧" else any_of
                simplified[term] = combine(map(simplify, term.terms))
            return simplified[term]

        return simplify(self)

    def pieces(self, depth: int = -1, *, nested: bool = False) -> Iterator[tuple[str, "Formula"]]:
        """Yield the formula's text in pieces, each with the term that it belongs to.

        Terms more than `depth` levels down are written as "(…)". With `nested`, an AND or OR is put in brackets.
        """
        if self.operator == "cell":
            yield next(iter(self.cells)), self
        elif not self.terms:
            yield "true" if self.moves_needed == 0 else "false", self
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
FALSE = Formula("∨", (), frozenset(), UNFORCEABLE)


def cell_term(name: str) -> Formula:
    """Return the formula that is true when the owner has this cell."""
    return Formula("cell", (), frozenset([name]), 1)


def all_of(parts: Iterable[Formula]) -> Formula:
    """Return the simplified AND of formulas that share no cells."""
    terms = _flatten(parts, "∧")
    moves_needed = sum(term.moves_needed for term in terms)
    if moves_needed >= UNFORCEABLE:
        return FALSE
    return terms[0] if len(terms) == 1 else Formula("∧", tuple(terms), _union(terms), moves_needed)


def any_of(options: Iterable[Formula]) -> Formula:
    """Return the simplified OR of formulas. If some are already safe, it is the smallest of those."""
    options = [option for option in options if option.moves_needed < UNFORCEABLE]
    if safe := [option for option in options if option.moves_needed == 0]:
        return min(safe, key=lambda option: len(option.cells))
    terms = list({(term.keys, term.cells): term for term in _flatten(options, "∨")}.values())
    if len(terms) < 2:
        return terms[0] if terms else FALSE
    common = frozenset.intersection(*(term.cells for term in terms))
    return Formula("∨", tuple(terms), _union(terms), 1 if common else 0)


def _flatten(terms: Iterable[Formula], operator: str) -> list[Formula]:
    """Return the terms, with each one that has this operator replaced by its own terms."""
    return [inner for term in terms for inner in (term.terms if term.operator == operator else [term])]


def _union(terms: list[Formula]) -> frozenset[str]:
    return frozenset().union(*(term.cells for term in terms))
