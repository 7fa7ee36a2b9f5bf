"""The two cards that frame a game, and when each lies over the board."""

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QFrame, QGridLayout, QLayout, QWidget

from desktop.session.clock import Clock
from desktop.session.scores import Scores
from desktop.session.status import conceded, sole_person, victors
from desktop.shell.cards.end import EndCard
from desktop.shell.cards.start import StartCard
from desktop.ui.theme import appearance, translucent
from desktop.ui.view import Ending, GameView
from desktop.ui.widgets import STRETCH, column, row
from mcts import Position

LAST_LOOK = 2.5  # how long the final position lies uncovered, in the controller's delays between moves


class Veil(QWidget):
    """Sets a card off from the board, which still takes clicks."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), translucent(appearance.theme.surface, 0.5))


class Cards(QObject):
    """Neither stops anything: a card gives way to a move, an opened game or an analysis."""

    def __init__(self, view: GameView, clock: Clock, thinking: QAction) -> None:
        super().__init__(view)
        self._view, self._controller = view, view.controller
        self._scores = Scores()
        self._end_is_due = False
        self._last_look = QTimer(self, singleShot=True)
        self.start = StartCard(view, clock, thinking, self._begin, self._cancel)
        self.end = EndCard(view, self._play_again, self.new_game, self._uncover)
        self._last_look.timeout.connect(self._show_end)
        self._veil = Veil()
        cards = column(STRETCH, *(row(STRETCH, card, STRETCH) for card in (self.start, self.end)), STRETCH)
        stack = QGridLayout(view.board)
        stack.setContentsMargins(0, 0, 0, 0)
        stack.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        stack.addWidget(self._veil, 0, 0)
        stack.addLayout(cards, 0, 0)
        for card, leave in ((self.start, self._cancel), (self.end, self._uncover)):
            card.hide()
            card.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
            card.setCursor(Qt.CursorShape.ArrowCursor)
            QShortcut(QKeySequence("Esc"), card, leave, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.start.setVisible(view.opens_with_rules)
        self._veil.setVisible(view.opens_with_rules)
        self._controller.ended.connect(self._count)
        self._controller.position_changed.connect(self._follow_position)
        self._controller.state_changed.connect(self._follow_state)

    def status(self) -> str:
        return "" if self.start.isHidden() else "New game"

    def new_game(self) -> None:
        """Whoever is analysing wants only the empty board."""
        replaces = bool(self._controller.root.variations)
        self._view.new_game()
        if not self._controller.analysing:
            self.start.cancel.setVisible(replaces or self.start.cancel.isVisible())
            self._controller.wait()
            self._offer(self.start)
            self.start.play.setFocus()

    def _begin(self) -> None:
        self._put_away(self.start)
        self._controller.resume()

    def _cancel(self) -> None:
        if self.start.cancel.isVisible():
            self._controller.bring_back()
        else:
            self._begin()

    def _play_again(self) -> None:
        self._view.new_game()

    def _uncover(self) -> None:
        self._put_away(self.end)

    def _offer(self, card: QFrame) -> None:
        card.show()
        self._veil.show()
        self._controller.state_changed.emit()

    def _put_away(self, card: QFrame) -> None:
        if card.isHidden():
            return
        if card.isAncestorOf(card.window().focusWidget() or self._view):
            self._view.board.setFocus()
        card.hide()
        self._veil.setHidden(self.start.isHidden() and self.end.isHidden())

    def _count(self) -> None:
        controller = self._controller
        ending = self._concession() if controller.situation.concession else self._view.ending()
        self.end.show_ending(ending, self._scores.count(controller, ending.points))
        self._end_is_due = True
        self._follow_state()

    def _concession(self) -> Ending:
        controller = self._controller
        left = [player for player in victors(controller) if player in controller.seated]
        if sole_person(controller) is not None:
            verdict = "You lose"
        else:
            verdict = f"{controller.position.facts.players[left[0]]} wins" if left else "Game over"
        return Ending(verdict, f"{conceded(controller)}. Undo takes that back.")

    def _show_end(self) -> None:
        self._offer(self.end)
        if self._view.board.hasFocus():  # and never from a comment that is being typed
            self.end.again.setFocus()

    def _follow_position(self) -> None:
        self._end_is_due = False
        self._last_look.stop()
        self._put_away(self.end)
        if not self.start.isHidden():
            if not self._controller.root.variations and _is_opening(self._controller.position):
                self._controller.wait()  # only an option has changed, such as the size
            else:
                self._put_away(self.start)

    def _follow_state(self) -> None:
        now = self._controller.situation
        if now.purpose or now.suspended or now.analysing:
            self._put_away(self.start)
            self._put_away(self.end)
        if self._end_is_due and not now.held:
            self._end_is_due = False
            self._last_look.start(0 if now.concession else round(LAST_LOOK * self._controller.delay))


def _is_opening(position: Position) -> bool:
    """Whether nothing is set up in it."""
    return position == Position.start(position.spec, position.rule_options)
