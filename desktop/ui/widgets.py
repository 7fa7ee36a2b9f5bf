"""Small widgets that keep the window consistent: every control gets a tooltip and an accessible name."""

import html
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QStyledItemDelegate,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from desktop.ui.keys import bindings
from desktop.ui.theme import appearance, icon

W = TypeVar("W", bound=QWidget)
STRETCH = None  # in a row or a column: the space that takes up the slack


def plain_tip(text: str) -> str:
    """A tooltip that wraps, and in which nobody's text is taken for markup."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def describe(widget: W, name: str, tip: str) -> W:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(plain_tip(tip))
    return widget


def set_role(widget: QWidget, role: str) -> None:
    """Pick one of the looks in resources/style.qss."""
    _restyle(widget, "role", role)


def _restyle(widget: QWidget, name: str, value: object) -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str = "body", *, wrap: bool = False) -> QLabel:
    """Plain text. Roles: body, muted, small, heading, title, headline, display, formula, error."""
    result = QLabel(text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setProperty("role", role)
    result.setWordWrap(wrap)
    return result


class Line(QLabel):
    """One line of changing text, which ends in "…" when short of room and never moves its neighbours."""

    def __init__(self, text: str = "", role: str = "body") -> None:
        super().__init__()
        self.setProperty("role", role)
        self._text = text

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, shown)


class Action(QAction):
    """A command for menus and buttons, with an icon that follows the theme."""

    def __init__(
        self,
        parent: QObject,
        text: str,
        tip: str,
        run: Callable[..., object] | None = None,
        *,
        icon: str = "",
        shortcut: str = "",
        checked: bool | None = None,
    ) -> None:
        """With `checked` it is a switch, and `run` is told the new state."""
        super().__init__(text, parent)
        self._icon = icon
        self.setShortcuts(bindings(shortcut))
        self.set_tip(tip)
        self.setCheckable(checked is not None)
        self.setChecked(bool(checked))
        self.setIconVisibleInMenu(checked is None)
        if run is not None:
            self.triggered.connect(lambda: run() if checked is None else run(self.isChecked()))
        self._recolour()
        appearance.changed.connect(self._recolour)

    def set_tip(self, tip: str) -> None:
        keys = self.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        self.setToolTip(plain_tip(f"{tip} ({keys})" if keys else tip))

    def set_icon(self, name: str) -> None:
        if name != self._icon:
            self._icon = name
            self._recolour()

    def _recolour(self) -> None:
        if self._icon:
            self.setIcon(icon(self._icon))


def tool_button(action: QAction, *, text: bool = True, flat: bool = False) -> QToolButton:
    result = QToolButton()
    result.setDefaultAction(action)
    result.setAccessibleName(action.iconText())
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if flat:
        result.setProperty("role", "flat")
    if text and not action.icon().isNull():
        show_words(result, True)
    return result


def show_words(button: QToolButton, shown: bool) -> None:
    """Whether a button has its words beside its icon."""
    style = Qt.ToolButtonStyle
    _restyle(button, "worded", shown)
    button.setToolButtonStyle(style.ToolButtonTextBesideIcon if shown else style.ToolButtonIconOnly)


def button(text: str, tip: str, run: Callable[[], object], *, primary: bool = False) -> QPushButton:
    result = describe(QPushButton(text), text, tip)
    result.clicked.connect(lambda: run())
    if primary:
        result.setProperty("role", "primary")
    return result


class Choice(QComboBox):
    """A drop-down list of (title, value) or (title, value, tooltip). `chosen` hears only the user."""

    def __init__(
        self,
        name: str,
        tip: str,
        items: Iterable[tuple[Any, ...]] = (),
        chosen: Callable[[Any], object] | None = None,
    ) -> None:
        super().__init__()
        describe(self, name, tip)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setMaxVisibleItems(24)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._values: list[Any] = []  # kept here because Qt would turn tuples into lists
        self.set_items(items)
        if chosen is not None:
            self.activated.connect(lambda index: chosen(self._values[index]))

    def set_items(self, items: Iterable[tuple[Any, ...]]) -> None:
        self.clear()
        self._values = []
        for title, value, *tip in items:
            self._values.append(value)
            self.addItem(title)
            self.setItemData(self.count() - 1, plain_tip("".join(tip)), Qt.ItemDataRole.ToolTipRole)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def choose(self, value: Any) -> None:
        """Pick a value as the user would."""
        self.setCurrentIndex(self._values.index(value))
        self.activated.emit(self.currentIndex())

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A choice may start a new game, so scrolling past it changes nothing."""
        event.ignore()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 16)
        super().showPopup()


def answer(dialog: QDialog) -> int:
    """Run a dialog once. It can still be read until the event loop next turns."""
    result = dialog.exec()
    dialog.deleteLater()
    return result


def question(parent: QWidget, title: str, text: str) -> QMessageBox:
    """One that is answered with Yes or No. Enter and Escape both mean No."""
    buttons = QMessageBox.StandardButton
    box = QMessageBox(QMessageBox.Icon.Question, title, text, buttons.Yes | buttons.No, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(buttons.No)
    return box


def confirm(parent: QWidget, title: str, text: str) -> bool:
    return answer(question(parent, title, text)) == QMessageBox.StandardButton.Yes


def _fill(layout: QBoxLayout, items: Iterable[QWidget | QLayout | None], spacing: int) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)


def row(*items: QWidget | QLayout | None, spacing: int = 6) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, spacing)
    return layout


def column(*items: QWidget | QLayout | None, spacing: int = 6) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, spacing)
    return layout


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(layout: QLayout, margins: tuple[int, int, int, int] = (12, 8, 12, 8)) -> QFrame:
    """A rounded surface."""
    frame = QFrame()
    frame.setProperty("role", "card")
    layout.setContentsMargins(*margins)
    frame.setLayout(layout)
    return frame
