"""A newcomer's first sight of the window, and of each game: a search under way, and something to click."""

import math

from PySide6.QtCore import QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop.shell.tab import GameTab
from desktop.shell.window import MainWindow
from desktop.ui.painting import pen
from desktop.ui.theme import appearance, icon, translucent

SHARE_OF_SCREEN = 0.86
SMALL_SCREEN = QSize(1440, 810)  # up to here, the window takes all there is
WIDEST = 16 / 9
FRAME, FRAMES_PER_TAP = 50, 28  # milliseconds, and frames
REACH = 60  # pixels from the beacon's centre to its edge


def first_size(screen: QSize) -> QSize:
    if screen.width() <= SMALL_SCREEN.width() or screen.height() <= SMALL_SCREEN.height():
        return screen
    height = round(screen.height() * SHARE_OF_SCREEN)
    width = min(round(screen.width() * SHARE_OF_SCREEN), round(height * WIDEST))
    return QSize(width, min(height, width))


def welcome(window: MainWindow) -> None:
    """Call it before the window is shown. What the user has already seen or arranged is left alone."""
    if not window.preferences.get("geometry", ""):
        screen = window.screen().availableGeometry()
        place = QRect(screen.topLeft(), first_size(screen.size()))
        place.moveCenter(screen.center())
        window.setGeometry(place)
        if place == screen:  # which leaves no room for a title bar
            window.setWindowState(Qt.WindowState.WindowMaximized)

    def greet(tab: GameTab) -> None:
        if not window.preferences.get(f"tab.{tab.name}", {}) and not tab.controller.root.variations:
            Beacon(tab)
            tab.controller.preview()

    window.started.connect(lambda: window.for_each_tab(greet))


class Beacon(QWidget):
    """A hand that taps the move which the preview likes best. It changes its mind only between taps."""

    def __init__(self, tab: GameTab) -> None:
        super().__init__(tab.board)
        self._tab = tab
        self.cell: str | None = None
        self._frame = 0
        self._hand = icon("hand-pointing-up", "white"), icon("hand-pointing-up", "black")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        self._timer = QTimer(self, interval=FRAME)
        self._timer.timeout.connect(self._advance)
        self._timer.start()

    def _advance(self) -> None:
        controller, board = self._tab.controller, self._tab.board
        if not controller.situation.previewing:
            self.deleteLater()
        analysis = controller.current_analysis
        self._frame = (self._frame + 1) % FRAMES_PER_TAP
        if analysis is not None and analysis.moves and (self.cell is None or not self._frame):
            self.cell = next(
                (each.move for each in (analysis.chosen, *analysis.moves) if each.move in board.cells), None
            )
        shown = controller.situation.previews and board.accepts_moves and not controller.suspended
        self.setVisible(shown and self.cell in board.cells and self._tab.cards.start.isHidden())
        if self.cell is not None and self.isVisible():
            reach = round(REACH * appearance.scale)
            centre = board.cells.centres[self.cell].toPoint()
            self.setGeometry(centre.x() - reach, centre.y() - reach, 2 * reach, 2 * reach)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        centre, reach, phase = QRectF(self.rect()).center(), self.width() / 2, self._frame / FRAMES_PER_TAP
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(translucent(appearance.theme.orange, 1.2 * (1 - phase)), reach / 16))
            radius = reach * (0.35 + 0.55 * math.sqrt(phase))
            painter.drawEllipse(centre, radius, radius)
            lift = reach * 0.1 * math.sin(math.pi * phase)
            hand = QRectF(
                centre.x() + reach * 0.02, centre.y() + reach * 0.2 + lift, reach * 0.66, reach * 0.66
            )
            for right, down in ((-1, 0), (1, 0), (0, -1), (0, 1), (1, 2)):  # an outline, for any board
                self._hand[1].paint(painter, hand.toRect().translated(right, down))
            self._hand[0].paint(painter, hand.toRect())
