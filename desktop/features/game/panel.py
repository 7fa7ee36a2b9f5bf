"""The Game page: who played, the moves, and the comment on the present one."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from desktop.features.game.moves import MovesView
from desktop.features.game.walking import Walking
from desktop.shell.tab import GameTab
from desktop.ui.widgets import Line, column, describe, plain_tip, row, tool_button
from mcts.records.summary import summary

LONGEST_SUMMARY = 600  # characters


class GamePanel(QWidget):
    def __init__(self, tab: GameTab, walking: Walking) -> None:
        super().__init__()
        self._controller = controller = tab.controller
        self.moves = MovesView(controller, tab.board)
        self.details = Line(role="small")
        self.comment = describe(
            QPlainTextEdit(placeholderText="Comment on this move", tabChangesFocus=True),
            "Comment",
            "Your note on the present move. It is saved with the game.",
        )
        self.comment.setAcceptDrops(False)  # a file that is dropped here is opened too
        self.comment.setStyleSheet(
            "QPlainTextEdit { background: palette(alternate-base); border-radius: 6px; }"
        )
        self.comment.textChanged.connect(self._keep_comment)

        top = row(spacing=0)
        for action in (walking.start, walking.back, walking.forward, walking.end):
            top.addWidget(tool_button(action, text=False, flat=True))
        top.addSpacing(8)
        top.addWidget(self.details, 1)
        for action in (walking.promote, walking.delete):
            top.addWidget(tool_button(action, text=False, flat=True))
        body = row()
        body.addWidget(self.moves, 7)
        body.addWidget(self.comment, 3)
        self.setLayout(column(top, body, spacing=2))
        controller.position_changed.connect(self._show_node)
        controller.tree_changed.connect(self._show_node)
        self._show_node()

    def _show_node(self) -> None:
        details = summary(self._controller.info)[:LONGEST_SUMMARY]
        self.details.setText(details or "← → walk the moves, ↑ ↓ the variations")
        self.details.setToolTip(plain_tip(details))
        if self.comment.toPlainText() != self._controller.node.comment:
            with QSignalBlocker(self.comment):
                self.comment.setPlainText(self._controller.node.comment)

    def _keep_comment(self) -> None:
        self._controller.node.comment = self.comment.toPlainText()
        self._controller.tree_changed.emit()
