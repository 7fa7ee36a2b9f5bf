"""One of the chosen generation's games against itself, played through again and again."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from desktop.features.learning.picture import Picture
from desktop.features.learning.session import Session
from desktop.ui.handlers import contained
from desktop.ui.widgets import Line, column, label, row
from mcts import CHANCE, Position
from mcts.learning import Generation
from mcts.teaching.explanation import result

_GAME, _QUICKEST, _SLOWEST, _REST = (
    8000,
    120,
    600,
    1500,
)  # milliseconds: for a game, for a move, and at the end


class SelfPlay(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.game: Generation | None = None
        self.position = session.start
        self.picture = Picture("Self-play", "One of the games that this generation learned from.")
        self.whose, self.caption = Line(role="small"), Line(role="muted")
        self.whose.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        header = row(label("Self-play", "heading"), self.whose)
        header.setStretch(1, 1)
        self.setLayout(column(header, self.picture, self.caption))
        self._timer = QTimer(self, interval=_SLOWEST)
        self._timer.timeout.connect(self.step)
        session.opened.connect(self._begin)
        self._begin()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    @contained
    def step(self) -> None:
        """A game is shown to its end while new generations come, but not once the user has chosen an earlier one."""
        game, before, session = self.game, self.position, self._session
        played = before.ply - session.start.ply
        passed_over = game != self._wanted() and session.chosen != max(session.networks, default=0)
        if game is None or played == len(game.moves) or passed_over:
            self._begin()
            return
        move = game.moves[played]
        try:
            after = before.play(move)
        except ValueError:
            self.game = None
            self.caption.setText("This game was played by other rules")
            return
        if after.is_over:
            caption = result(tuple(map(after.facts.share, after.rewards or ())), after.facts)
            self._timer.setInterval(_REST)
        elif before.to_move == CHANCE:
            caption = f"The dice give {move}"
        else:
            caption = f"{before.facts.players[before.to_move or 0]}: {move}"
            caption += ", at random for variety" * (played < game.opening)
        self._show(after, caption)

    def _wanted(self) -> Generation | None:
        games = [each for each in self._session.generations if each.moves]  # not those of other sizes
        return next(
            (each for each in games if each.number >= self._session.chosen), games[-1] if games else None
        )

    def _begin(self) -> None:
        game = self.game = self._wanted()
        self.whose.setText(f"a game of generation {game.number:,}" if game else "")
        self._timer.setInterval(
            min(max(_GAME // (len(game.moves) + 1), _QUICKEST), _SLOWEST) if game else _SLOWEST
        )
        self._show(self._session.start, "" if game else "The network's games against itself appear here")

    def _show(self, position: Position, caption: str) -> None:
        self.position = position
        self.picture.show_position(position)
        self.caption.setText(caption)
