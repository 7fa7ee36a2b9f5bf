"""A message that stops nothing and covers nothing."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QRect, Qt, QTimer
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from desktop.ui.widgets import Action, label, row, set_role, tool_button

LONGEST = 900  # characters
NOTICE_MILLISECONDS = 6000


class Banner(QFrame):
    """A notice goes by itself. An error stays until it is dismissed or replaced."""

    def __init__(self, window: QWidget, slot: QBoxLayout, free: Callable[[], QRect] = QRect) -> None:
        """It lies in the `free` part of the window if it fits there, and otherwise takes room in `slot`."""
        super().__init__(window)
        self._window, self._slot, self._free = window, slot, free
        self._label = label(wrap=True)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        dismiss = Action(self, "Dismiss", "Dismiss this message", self.hide, icon="close")
        layout = row(self._label, tool_button(dismiss, text=False, flat=True))
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 2, 3, 2)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True, interval=NOTICE_MILLISECONDS)
        self._timer.timeout.connect(self.hide)
        window.installEventFilter(self)
        self.hide()

    def text(self) -> str:
        return "" if self.isHidden() else self._label.text()

    def show_message(self, text: str, *, error: bool = False) -> None:
        self._label.setText(text if len(text) <= LONGEST else text[:LONGEST] + "…")
        self.setAccessibleName(text)
        set_role(self, "alarm" if error else "notice")
        self._place()
        if error:
            self._timer.stop()
        else:
            self._timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and not self.isHidden():
            QTimer.singleShot(0, self, self._place_again)  # once the window is laid out
        return False

    def _place_again(self) -> None:
        if not self.isHidden():
            self._place()

    def _place(self) -> None:
        self._slot.removeWidget(self)
        self.ensurePolished()
        free = self._free()
        width = min(self._label.fontMetrics().horizontalAdvance(self._label.text()) + 64, free.width())
        height = self.heightForWidth(width)
        if width >= self.minimumSizeHint().width() and height <= free.height():
            self.setParent(self._window)
            self.setGeometry(free.right() + 1 - width, free.bottom() + 1 - height, width, height)
        else:
            self._slot.addWidget(self)
        self.show()
        self.raise_()
