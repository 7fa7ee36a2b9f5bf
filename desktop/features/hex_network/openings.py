"""The map of first moves, for choosing an opening under the swap rule."""

from typing import Any

from PySide6.QtGui import QPainter

from desktop.features.hex_network.overlay import Overlay
from desktop.session.tasks import Job
from desktop.ui.cells import Cells
from desktop.ui.painting import pen, ring, write
from desktop.ui.theme import Theme, blend
from mcts import Position
from mcts.games.hex.openings import first_move_values

FAIREST = 6  # moves that are ringed; each has a twin across the centre


class OpeningMap(Overlay):
    WHEN = "The map of first moves shows on an empty board: start a new game to see it."

    def applies_to(self, position: Position) -> bool:
        board = position.to_dict()
        return position.to_move == 0 and not (board["black"] or board["white"])

    def work_out(self, position: Position, job: Job) -> Any:
        values: dict[str, float] = {}
        for values in first_move_values(position.options["size"], lambda: job.cancelled):
            job.report(values)
        return values

    def words(self, position: Position) -> str:
        rings = ": the fairest are ringed" if self._is_full(position.options["size"] ** 2) else ""
        return (
            "Black's estimated chance after each first move, in %, if White does not swap. Under the swap rule "
            f"White should take any move above 50, so open near 50{rings}.{' Still refining…' * self._task.running}"
        )

    def _is_full(self, cells: int) -> bool:
        return len(self.found) == cells

    def draw(self, painter: QPainter, cells: Cells, theme: Theme) -> None:
        for move, value in self.found.items():
            tint = theme.blue if value > 0.5 else theme.orange
            painter.fillPath(cells.outlines[move], blend(theme.board, tint, abs(value - 0.5) * 1.2))
            painter.strokePath(cells.outlines[move], pen(theme.board_line, 0.6))
            write(
                painter, cells.centres[move], f"{100 * value:.0f}", min(cells.radius * 0.85, 22), theme.text
            )
        if self._is_full(len(cells.centres)):
            for move in sorted(self.found, key=lambda move: abs(self.found[move] - 0.5))[:FAIREST]:
                ring(painter, cells, move, theme.teal)
