"""A message that floats over the window without stopping anything."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from desktop.ui.widgets import Action, label, row, set_role, tool_button

WIDEST = 620
BESIDE = 210  # pixels left free for the buttons at the top right
LONGEST = 900  # characters
NOTICE_MILLISECONDS = 6000


class Banner(QFrame):
    """A notice goes by itself. An error stays until it is dismissed or replaced."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._label = label(wrap=True)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        dismiss = Action(self, "Dismiss", "Dismiss this message", self.hide, icon="close")
        layout = row(self._label, tool_button(dismiss, text=False, flat=True))
        layout.setContentsMargins(14, 6, 6, 6)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True, interval=NOTICE_MILLISECONDS)
        self._timer.timeout.connect(self.hide)
        parent.installEventFilter(self)
        self.hide()

    def text(self) -> str:
        return "" if self.isHidden() else self._label.text()

    def show_message(self, text: str, *, error: bool = False) -> None:
        self._label.setText(text if len(text) <= LONGEST else text[:LONGEST] + "…")
        self.setAccessibleName(text)
        set_role(self, "alarm" if error else "notice")
        self._place()
        self.show()
        self.raise_()
        if error:
            self._timer.stop()
        else:
            self._timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        parent = self.parentWidget()
        assert parent is not None
        wanted = self._label.fontMetrics().horizontalAdvance(self._label.text()) + 72
        width = min(wanted, WIDEST, parent.width() - 32)
        self.setGeometry(max(16, parent.width() - width - BESIDE), 2, width, self.heightForWidth(width))
