"""Following a connection's strategy through a sequence of moves."""

from dataclasses import dataclass, replace
from enum import Enum

from mcts.games.hex.proofs.formula import HOPELESS, Formula


class Status(Enum):
    SAFE = "safe"  # it holds whoever moves
    OPEN = "open"  # its owner must play one of the replies next
    COMPLETE = "complete"
    GIVEN_UP = "given up"  # its owner had to reply and played elsewhere
    CUT = "cut"  # the opponent got to an open connection first, or took an empty end
    LEFT = "left"  # its owner played elsewhere, and whether that keeps it is too hard to tell


@dataclass(frozen=True)
class Strategy:
    """What is left of a connection. `play` gives the next one; once it has ended it stays as it was."""

    colour: str
    ends: tuple[str, str]
    formula: Formula
    failure: Status | None = None
    failed_at: str | None = None
    """The move that gave it up or cut it."""
    changed_by: str | None = None
    """The last move, if a `Defence` took up this formula because that move left another."""

    @property
    def status(self) -> Status:
        if self.failure:
            return self.failure
        if not self.formula.cells:
            return Status.COMPLETE
        return Status.OPEN if self.formula.needs else Status.SAFE

    @property
    def has_ended(self) -> bool:
        return self.status not in (Status.SAFE, Status.OPEN)

    @property
    def replies(self) -> tuple[str, ...]:
        """The moves that keep an open connection; any one will do."""
        return () if self.failure else self.formula.keys

    @property
    def reply(self) -> str | None:
        """The move that the strategy asks for now, if any."""
        return next(iter(self.replies), None)

    def play(self, colour: str, cell: str) -> "Strategy":
        """The strategy after a move by "black" or "white"."""
        if self.has_ended:
            return self
        own = colour == self.colour
        formula = self.formula.after(cell, own=own)
        if own and formula.needs:
            return replace(self, failure=Status.GIVEN_UP, failed_at=cell)
        if not own and (formula.needs >= HOPELESS or cell in self.ends):
            return replace(self, failure=Status.CUT, failed_at=cell)
        return replace(self, formula=formula, changed_by=None)

    def answer(self, intrusion: str) -> str | None:
        """The reply to an opposing stone there; None if none is needed, or none would help."""
        return self.play("white" if self.colour == "black" else "black", intrusion).reply
