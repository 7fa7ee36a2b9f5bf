"""The review's graph: the game's headline number for one fixed side, move by move."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from desktop.features.review.session import Review
from desktop.features.review.wording import signed
from desktop.session.controller import Controller
from desktop.ui.formatting import plural, whose
from desktop.ui.panels.chart import Chart, count_ticks
from desktop.ui.panels.legend import Key, Markers
from desktop.ui.theme import Theme, translucent

SNAP = 6  # pixels within which a click goes to a mistake


class ReviewGraph(Chart):
    interval = 0.5  # a live search changes nothing here

    def __init__(self, controller: Controller, review: Review) -> None:
        super().__init__(
            controller,
            "Review",
            "How the game stood after each move, always for the same side. A triangle marks a mistake, and in a "
            "game of chance a diamond marks what the dice did. Click to go to a move.",
        )
        self._review = review
        self.side = 0
        self._curve = pg.PlotCurveItem(antialias=True)
        self._luck = pg.PlotCurveItem(antialias=True, connect="pairs")
        self._drops = pg.PlotCurveItem(antialias=True, connect="pairs")
        self._dots = Markers()
        self._cursor = pg.InfiniteLine()
        self._dice = Markers()
        for item in (self._cursor, self._curve, self._luck, self._drops, self._dice, self._dots):
            self.plot.addItem(item)
        self.view.viewport().installEventFilter(self)
        self.view.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        review.changed.connect(self.refresh)
        controller.position_changed.connect(self.refresh)

    def plot_analysis(self, theme: Theme) -> str:
        review = self._review
        if not review.assessments:
            if review.running:
                return "Starting the review…"
            return "Review searches every move of this game, graphs how it stood, and finds the mistakes."
        position, values = review.line[0].position, self._values()
        headline = position.facts.headline
        rolls = [index for index, assessment in enumerate(review.assessments) if assessment.luck]
        middle = 0.5 if len(position.facts.players) == 2 else 0.0
        blue = translucent(theme.blue, 0.13)
        self._curve.setData(values, pen=pg.mkPen(theme.blue, width=2), fillLevel=middle, brush=blue)
        for item, starts, colour in (
            (self._luck, rolls, theme.purple),
            (self._drops, review.mistakes, theme.orange),
        ):
            ends = [index + step for index in starts if index + 1 < len(values) for step in (0, 1)]
            item.setData(ends, [values[index] for index in ends], pen=pg.mkPen(colour, width=2.6))
        mistakes = Key(theme.orange, plural(len(review.mistakes), "mistake"), "t")
        self._dots.put(review.mistakes, [values[index] for index in review.mistakes], mistakes)
        luck = sum(assessment.luck[self.side] for assessment in review.assessments if assessment.luck)
        dice = Key(theme.purple, f"{whose('Luck', position, self.side)} {signed(headline, luck)}", "d")
        self._dice.put(rolls, [values[index] for index in rolls], dice)
        self._cursor.setVisible(review.index is not None)
        self._cursor.setPos(review.index or 0)
        self._cursor.setPen(pg.mkPen(theme.muted, style=Qt.PenStyle.DashLine))

        last = max(1, len(review.line) - 1)
        self.plot.setRange(xRange=(-0.02 * last, 1.03 * last), yRange=(-0.06, 1.06), padding=0)
        self.set_ticks("left", [(value, headline.format(value).split()[0]) for value in (0, 0.5, 1)])
        self.set_ticks("bottom", count_ticks(0, last))
        curve = Key(theme.blue, whose(headline.label, position, self.side))
        self.legend.set_keys([curve, mistakes] + [dice] * position.facts.chance)
        return ""

    def rows(self) -> list[list[Any]]:
        table: list[list[Any]] = [["moves played", "value", "next move", "best move", "loss", "luck"]]
        following = [*(node.move for node in self._review.line[1:]), None]
        for index, found in enumerate(self._review.assessments):
            best, luck = found.analysis and found.analysis.best, found.luck and found.luck[self.side]
            table.append([index, found.values[self.side], following[index], best, found.loss, luck])
        return table

    def point_of(self, index: int) -> QPointF:
        """Where a position of the line is in the plot's viewport."""
        return QPointF(self.view.mapFromScene(self.plot.vb.mapViewToScene(QPointF(index, 0.5))))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QMouseEvent)
            and event.buttons() & Qt.MouseButton.LeftButton
            and self._review.line
        ):
            self._go_to(event.position().x(), snap=event.type() != QEvent.Type.MouseMove)
            return True
        return False

    def _values(self) -> list[float]:
        return [assessment.values[self.side] for assessment in self._review.assessments]

    def _go_to(self, x: float, *, snap: bool) -> None:
        def distance(index: int) -> float:
            return abs(self.point_of(index).x() - x)

        near = [index for index in self._review.mistakes if snap and distance(index) <= SNAP]
        self.controller.go_to(self._review.line[min(near or range(len(self._review.line)), key=distance)])
