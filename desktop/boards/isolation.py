"""The Isolation board, with its start card and its win or lose screen."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF, QTransform
from PySide6.QtWidgets import QFrame, QGridLayout, QLayout, QWidget

from desktop.session.controller import Controller
from desktop.session.seats import ENGINE, PERSON
from desktop.session.status import sole_person, winners
from desktop.ui.board import Board
from desktop.ui.cells import Cells, square_cells
from desktop.ui.editor import Owners, Pieces, PositionEditor, cells_of
from desktop.ui.formatting import plural
from desktop.ui.painting import disc, paint_cross, paint_square_coordinates, pen
from desktop.ui.theme import Theme, blend, translucent
from desktop.ui.view import GameView
from desktop.ui.widgets import Choice, button, column, label, row
from mcts import Position
from mcts.game import Level
from mcts.games.isolation.rules import SIDES
from mcts.players import SearchSettings
from mcts.records import Node, Record

# A crown in a box from -1 to 1: its five points, and the valleys between them.
POINTS = ((-0.62, -0.3), (-0.33, -0.48), (0.0, -0.56), (0.33, -0.48), (0.62, -0.3))
VALLEYS = ((-0.33, 0.02), (-0.12, -0.04), (0.12, -0.04), (0.33, 0.02))


def crown() -> QPainterPath:
    zigzag = [point for pair in zip(POINTS, VALLEYS, strict=False) for point in pair]
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    path.addPolygon(
        QPolygonF([QPointF(*point) for point in ((-0.42, 0.3), *zigzag, POINTS[-1], (0.42, 0.3))])
    )
    path.closeSubpath()
    for point in POINTS:
        path.addEllipse(QPointF(*point), 0.09, 0.09)
    path.addRoundedRect(QRectF(-0.44, 0.37, 0.88, 0.15), 0.06, 0.06)
    return path


class IsolationBoard(Board):
    veiled = False
    """Behind a card."""

    def arrange(self, rect: QRectF, position: Position) -> Cells:
        return square_cells(rect, position.options["size"], gap=0.05, rounding=0.09)

    def paint_position(self, painter: QPainter, cells: Cells, position: Position, theme: Theme) -> None:
        described = position.to_dict()
        for index, (cell, outline) in enumerate(cells.outlines.items()):
            colour = QColor(
                theme.board_alternate if sum(divmod(index, described["size"])) % 2 else theme.board
            )
            painter.fillPath(
                outline, blend(colour, theme.surface, 0.62) if cell in described["taken"] else colour
            )
        for cell in described["taken"]:
            paint_cross(painter, cells.box(cell, 0.36), pen(theme.red, max(0.7, cells.radius * 0.14)))
        if position.history:
            self._paint_last_move(painter, cells, position, theme)
        for player, cell in enumerate(described["queens"]):
            self.paint_piece(painter, cells, cell, player, theme)
            centre, scale = cells.centres[cell], cells.radius * 0.82
            shape = QTransform(scale, 0, 0, scale, centre.x(), centre.y())
            painter.fillPath(shape.map(crown()), QColor(theme.on_accent))
        paint_square_coordinates(painter, cells, described["size"], theme)

    def paint_live(self, painter: QPainter, cells: Cells, position: Position, theme: Theme) -> None:
        if self.veiled:
            painter.fillRect(self.rect(), translucent(theme.surface, 0.5))
        else:
            super().paint_live(painter, cells, position, theme)

    def paint_legal_move(self, painter: QPainter, cells: Cells, move: str, player: int, theme: Theme) -> None:
        colour = self.player_colour(player, theme)
        painter.fillPath(cells.outlines[move], translucent(blend(colour, theme.surface, 0.62), 0.9))
        disc(painter, cells.centres[move], cells.radius * 0.16, colour)

    def _paint_last_move(self, painter: QPainter, cells: Cells, position: Position, theme: Theme) -> None:
        begun = Position.start(position.spec, position.options).to_dict()
        first = SIDES.index(begun["to_move"])
        player = (first + len(position.history) - 1) % 2
        visited = [begun["queens"][first], begun["queens"][1 - first], *position.history]
        painter.setPen(pen(translucent(self.player_colour(player, theme), 0.55), cells.radius * 0.16))
        start, end = cells.centres[visited[-3]], cells.centres[visited[-1]]
        pitch = cells.frame.width() / position.options["size"]
        squares = round(max(abs((end - start).x()), abs((end - start).y())) / pitch)
        for square in range(squares):  # a dash across each border, which leaves the squares' numbers clear
            painter.drawLine(
                *(start + (end - start) * ((square + share) / squares) for share in (0.42, 0.58))
            )


class Queens(Pieces):
    """Each player has exactly one, so she is moved and never picked up."""

    TAKEN = 2

    def brushes(self, players: tuple[str, ...]) -> dict[str, str]:
        queens = {name: f"A click moves {name}'s queen there; a right click, the other's" for name in players}
        return queens | {"Taken": "A click takes a square, or frees it again"}

    def owners(self, described: Mapping[str, Any]) -> Owners:
        queens = {cell: player for player, cell in enumerate(described["queens"])}
        return dict.fromkeys(described["taken"], self.TAKEN) | queens

    def options(self, owners: Owners) -> dict[str, Any]:
        return {"queens": cells_of(owners, 0) + cells_of(owners, 1), "taken": cells_of(owners, self.TAKEN)}

    def painted(self, owners: Owners, cell: str, brush: int | None) -> Owners:
        on_queen = owners.get(cell, self.TAKEN) != self.TAKEN
        if brush is None or brush == self.TAKEN:
            return owners if on_queen else super().painted(owners, cell, brush)
        (origin,) = cells_of(owners, brush)
        if on_queen:  # the two change places
            return owners | {origin: owners[cell], cell: brush}
        return super().painted(owners, origin, None) | {cell: brush}

    def cleared(self, owners: Owners) -> Owners:
        return {cell: owner for cell, owner in owners.items() if owner != self.TAKEN}


def sheet(*items: QWidget | QLayout, width: int) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "sheet")
    layout = column(*items, spacing=12)
    layout.setContentsMargins(26, 20, 26, 24)
    frame.setLayout(layout)
    frame.setMaximumWidth(width)
    return frame


class IsolationView(GameView):
    board_class = IsolationBoard
    board: IsolationBoard

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        spec = controller.position.spec
        self._starting = True
        sizes = [(f"{size}×{size}", size) for size in range(4, 13)]
        self.size_choice = Choice("Size", "Start a new game on a board of this size", sizes, self._resize)
        self.editor = PositionEditor(self.board, SIDES, Queens)
        self.body.addWidget(self.editor)
        self.level_buttons = {
            level.name: button(level.name, level.help, partial(self._start, level), primary=True)
            for level in spec.levels
        }
        levels = QGridLayout()
        levels.setSpacing(10)
        levels.setColumnStretch(1, 1)
        for line, level in enumerate(spec.levels):
            levels.addWidget(self.level_buttons[level.name], line, 0)
            levels.addWidget(label(level.help, "small", wrap=True), line, 1)
        self.start_card = sheet(
            label(spec.title, "display"),
            label(spec.rules, wrap=True),
            label("Choose your opponent", "heading"),
            levels,
            width=440,
        )
        self.verdict, self._reason = label(role="display"), label(role="muted")
        self.again = button(
            "Back to the start", "Choose an opponent for a new game", self.new_game, primary=True
        )
        look = button("See the board", "Put this away and look at the final position", self._uncover)
        self.end_card = sheet(self.verdict, self._reason, row(self.again, look), width=520)
        cards = QGridLayout(self.board)
        cards.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
        cards.addLayout(row(None, self.start_card, None), 1, 0)
        cards.addLayout(row(None, self.end_card, None), 2, 0)
        cards.setRowStretch(0, 1)
        cards.setRowStretch(3, 1)
        controller.position_changed.connect(self._show_ending)
        controller.state_changed.connect(self._show_start)
        self._show_ending()

    def controls(self) -> list[QWidget]:
        return [self.size_choice, self.editor.toggle_button()]

    def status(self) -> str | None:
        return "Choose your opponent" if self._starting else None

    def new_game(self) -> None:
        """Back to the start card, behind which nobody moves."""
        self.controller.set_analysing(False)
        size = self.controller.position.options["size"]
        self.controller.load(Record(Node(self.controller.root.spec, setup={"size": size})))
        self._starting = True
        self.controller.state_changed.emit()

    def _resize(self, size: int) -> None:
        self.controller.new_game(size=size)

    def _start(self, level: Level) -> None:
        self._starting = False
        controller = self.controller
        seats = tuple(PERSON if player == (sole_person(controller) or 0) else ENGINE for player in range(2))
        controller.set_lineup(
            replace(controller.lineup, seats=seats, settings=SearchSettings.of_level(level))
        )
        controller.resume()
        self.board.setFocus()

    def _show_start(self) -> None:
        """The card gives way to anything that happens: a move, an opened game, an analysis."""
        controller = self.controller
        set_up = controller.position.options["queens"]
        if set_up or controller.root.variations or controller.purpose or controller.suspended:
            self._starting = False
        self.start_card.setVisible(self._starting)
        self.board.veiled = self._starting or not self.end_card.isHidden()

    def _uncover(self) -> None:
        self.end_card.hide()
        self.controller.state_changed.emit()

    def _show_ending(self) -> None:
        position = self.controller.position
        self.size_choice.show_value(position.options["size"])
        self.end_card.setVisible(position.is_over)
        if position.is_over:
            winner, you, names = winners(position)[0], sole_person(self.controller), position.facts.players
            self.verdict.setText(
                f"{names[winner]} wins" if you is None else "You win!" if you == winner else "You lose"
            )
            self._reason.setText(
                f"{names[1 - winner]} is cut off after {plural(len(position.history), 'move')}."
            )


VIEW = IsolationView
