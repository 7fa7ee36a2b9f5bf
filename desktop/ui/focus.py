"""Makes Tab follow the layouts in every window, in whatever order the features added their controls."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QFrame,
    QGridLayout,
    QLayout,
    QLineEdit,
    QScrollArea,
    QSplitter,
    QTabBar,
    QTabWidget,
    QWidget,
)

STEPS = {Qt.Key.Key_Tab.value: 1, Qt.Key.Key_Backtab.value: -1}
DIRECT = Qt.FindChildOption.FindDirectChildrenOnly
SHOW_THEIR_FOCUS = (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar)


class FocusRing(QFrame):
    """Frames a board, a tree or a list that Tab has come to, for as long as it has the focus."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.setProperty("role", "focus")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(widget.rect())
        widget.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.resize(event.size())
        elif event.type() == QEvent.Type.FocusOut:
            self.hide()
            self.deleteLater()
        return False


class TabOrder(QObject):
    """Qt's own order is that in which the widgets were made. This one is worked out when Tab is pressed."""

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        application.focusChanged.connect(self._watch)

    def _watch(self, left: QWidget | None, focused: QWidget | None) -> None:
        """Only the widget with the focus is watched: a filter on the application would slow every event."""
        if left is not None:
            left.removeEventFilter(self)
        if focused is not None and not isinstance(focused.window(), QFileDialog):
            focused.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (
            isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in STEPS
        ):
            return False
        assert isinstance(watched, QWidget)
        stops = list(tab_stops(watched.window()))
        if watched not in stops or event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier:
            return False
        step = -1 if event.modifiers() else STEPS[event.key()]
        following = stops[(stops.index(watched) + step) % len(stops)]
        watched.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        following.setFocus(Qt.FocusReason.TabFocusReason)
        if not isinstance(following, SHOW_THEIR_FOCUS):
            FocusRing(following)
        for area in watched.window().findChildren(QScrollArea):
            area.ensureWidgetVisible(following)  # does nothing in an area that does not hold it
        return True


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    """The controls in a widget that can be used at present, as they are laid out."""
    if widget.isVisible() and widget.isEnabled():
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None:
            yield widget
        for part in _parts(widget):
            yield from tab_stops(part)


def _parts(widget: QWidget) -> list[QWidget]:
    """Those that are laid out, and then any that float above them."""
    children = list(widget.findChildren(QWidget, options=DIRECT))
    placed: list[QWidget | None]
    if isinstance(widget, QTabWidget):
        placed = [widget.tabBar(), widget.cornerWidget()]
    elif isinstance(widget, QSplitter):
        placed = [widget.widget(index) for index in range(widget.count())]
    elif isinstance(widget, QScrollArea):
        placed = [widget.viewport()]
    else:
        placed = list(_laid_out(widget.layout(), children))
    return [part for part in dict.fromkeys([*placed, *children]) if part is not None and not part.isWindow()]


def _laid_out(layout: QLayout | None, widgets: list[QWidget]) -> Iterator[QWidget]:
    """Not by `itemAt`: PySide keeps the item's wrapper after Qt frees it, and crashes when the address is reused."""
    if layout is None:
        return
    parts: list[QWidget | QLayout] = [*widgets, *layout.findChildren(QLayout, options=DIRECT)]
    held = {index: part for part in parts if (index := layout.indexOf(part)) >= 0}
    for index in sorted(held, key=layout.getItemPosition if isinstance(layout, QGridLayout) else None):  # type: ignore[arg-type]
        part = held[index]
        yield from _laid_out(part, widgets) if isinstance(part, QLayout) else [part]
