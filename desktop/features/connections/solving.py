"""Solve: finds out, off the GUI thread, which moves win."""

import contextlib
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from desktop.features.connections.sentences import either
from desktop.session.controller import Controller
from desktop.session.tasks import Job, Task
from desktop.ui.formatting import plural
from mcts import Position
from mcts.games.hex import SolveCancelled
from mcts.games.hex.proofs.solver import Solver

EASY = 50  # empty cells; beyond that a position is rarely solved within minutes


@dataclass(frozen=True)
class Progress:
    wins: dict[str, bool] = field(default_factory=dict)
    """Whether each move that has been solved wins."""
    positions: int = 0


class Solving(QObject):
    changed = Signal()

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self.progress: Progress | None = None
        self._error = ""
        self._task = Task(self)
        self._task.progressed.connect(self._take)
        self._task.finished.connect(self._take)
        self._task.failed.connect(self._fail)
        controller.position_changed.connect(self.clear)

    @property
    def running(self) -> bool:
        return self._task.running

    def toggle(self) -> None:
        """Start; or stop, keeping what is known; or take the marks away."""
        position = self._controller.position
        if self.running:
            self._task.cancel()
        elif self.progress:
            self.progress, self._error = None, ""
        elif not position.is_over:
            self.progress = Progress()
            self._task.start(lambda job: _solve(position, job))
        self.changed.emit()

    def clear(self) -> None:
        self._task.cancel()
        self.progress, self._error = None, ""
        self.changed.emit()

    def sentence(self) -> str:
        position = self._controller.position
        if self._error or self.progress is None or position.to_move is None:
            return self._error
        wins, moves = self.progress.wins, len(position.legal_moves())
        player, searched = (
            position.facts.players[position.to_move],
            plural(self.progress.positions, "position") + " searched",
        )
        winners = [move for move in position.legal_moves() if wins.get(move)]
        if len(wins) < moves:
            text = f"{'Solving' if self.running else 'Stopped'}: {len(wins)} of {player}'s {moves} moves, {searched}."
            return text + (
                " With this many empty cells it may never finish." if self.running and moves > EASY else ""
            )
        if not winners:
            return f"Solved: every move loses for {player} ({searched})."
        named = either(winners) if len(winners) <= 6 else f"{len(winners)} of {moves} moves"
        swap = ", swap among them" if len(winners) > 6 and "swap" in winners else ""
        return f"Solved: {player} wins with {named}{swap} ({searched})."

    def _take(self, progress: Progress) -> None:
        self.progress = progress
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self._error = f"The solver failed. {message}"
        self.changed.emit()


def _solve(position: Position, job: Job) -> Progress:
    wins: dict[str, bool] = {}
    solver = Solver(
        position,
        progress=lambda count: job.report(Progress(dict(wins), count)),
        cancelled=lambda: job.cancelled,
    )
    with contextlib.suppress(SolveCancelled):
        for move, won in solver.moves():
            wins[move] = won
    return Progress(wins, solver.positions)
