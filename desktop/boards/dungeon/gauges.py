"""The bars above the map: HP, shield, mana, XP and level, coins and the clock."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop.boards.dungeon.board import DungeonBoard
from desktop.boards.dungeon.sprites import stamp
from desktop.ui.theme import appearance, font, pixels
from desktop.ui.widgets import describe, row
from mcts.games.dungeon.state import SECOND
from mcts.games.dungeon.story import book_of, kind_of


class Gauge(QWidget):
    def __init__(self, name: str, tip: str, sprite: str, colour: str) -> None:
        super().__init__()
        describe(self, name, tip)
        self.caption, self.reading, self.share = name, "", 0.0
        self._sprite, self._colour = sprite, QColor(colour)
        appearance.changed.connect(self.updateGeometry)

    def show_value(self, value: float, most: float, unit: str = "") -> None:
        reading = f"{value:.0f}/{most:g}{unit}"
        if (reading, value / most) != (self.reading, self.share):
            self.reading, self.share = reading, value / most
            self.setAccessibleName(f"{self.caption} {reading}")
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(60, pixels("small") * 2 + 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, height = appearance.theme, self.height()
        side = height - 4
        words = QRectF(side + 3, 0, self.width() - side - 3, height * 0.58)
        track = QRectF(words.left(), words.bottom() + 1, words.width(), height * 0.28)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            stamp(painter, self._sprite, QRectF(0, 2, side, side))
            painter.setFont(font("small", bold=True))
            painter.setPen(QColor(theme.text))
            painter.drawText(words, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, self.reading)
            room = words.width() - QFontMetricsF(painter.font()).horizontalAdvance(self.reading) - 2
            painter.setFont(font("small"))
            painter.setPen(QColor(theme.muted))
            if QFontMetricsF(painter.font()).horizontalAdvance(self.caption) <= room:  # else its icon must do
                painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, self.caption)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.border))
            painter.drawRoundedRect(track, track.height() / 2, track.height() / 2)
            shine = QLinearGradient(track.topLeft(), track.bottomLeft())
            shine.setColorAt(0, self._colour.lighter(130))
            shine.setColorAt(1, self._colour.darker(110))
            painter.setBrush(shine)
            track.setWidth(track.width() * min(1, self.share))
            painter.drawRoundedRect(track, track.height() / 2, track.height() / 2)


class Gauges(QWidget):
    def __init__(self, board: DungeonBoard) -> None:
        super().__init__()
        self._board, self._numbers = board, book_of(board.position).numbers
        self._limit = self._numbers.time_limit / SECOND
        self.hp = Gauge("HP", "Uthgard's hit points. At 0 he dies.", "heart", "#e5384f")
        self.shield = Gauge("Shield", "His shield takes damage before he does.", "shield", "#22b3a3")
        self.mana = Gauge("Mana", "His mana pays for spells.", "mana", "#2f83f5")
        self.xp = Gauge("XP", "His level, and the XP that he has towards the next.", "level-up", "#9a6fe8")
        self.coins = Gauge("Coins", "His coins, of all that the chests hold.", "coin", "#e8ab1c")
        self.clock = Gauge(
            "Time",
            f"The seconds that he has used, of the {self._limit:g} that he has.",
            "hourglass",
            "#e8842c",
        )
        layout = row(spacing=9)
        shares = {
            self.hp: 94,
            self.shield: 92,
            self.mana: 104,
            self.xp: 134,
            self.coins: 104,
            self.clock: 126,
        }
        for gauge, share in shares.items():
            layout.addWidget(gauge, share)
        self.setLayout(layout)
        board.shown.connect(self._show)
        board.playback.arrived.connect(self._show)
        board.playback.advanced.connect(self._show_clock)
        self._show()

    def _show(self) -> None:
        now = self._board.pictured.to_dict()
        unopened = list(map(kind_of, now["present"])).count("chest")
        self.hp.show_value(now["hp"], now["max_hp"])
        self.shield.show_value(now["shield"], self._numbers.full_shield)
        self.mana.show_value(now["mana"], self._numbers.full_mana)
        self.xp.caption = f"Level {now['level']}"
        self.xp.show_value(now["xp"], now["level"] * self._numbers.xp_per_level, " XP")
        self.coins.show_value(now["coins"], now["coins"] + unopened * self._numbers.coins_per_chest)
        self._show_clock()

    def _show_clock(self) -> None:
        self.clock.show_value(self._board.clock, self._limit, " s")
