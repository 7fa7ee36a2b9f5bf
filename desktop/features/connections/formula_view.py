"""A formula as text in which each term can be pointed at."""

from itertools import accumulate, count, islice

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from desktop.ui.theme import appearance, font, translucent
from desktop.ui.widgets import describe
from mcts.games.hex.proofs.formula import Formula

TALLEST = 130  # pixels; a longer formula scrolls
LONGEST = 500  # pieces of text; deeper terms of a longer formula are written (…)


class FormulaView(QTextEdit):
    lit = Signal(object)
    """The cells of the term under the pointer or the text cursor."""

    def __init__(self) -> None:
        super().__init__()
        tip = "∧ needs all of its terms and ∨ any one. Point at a cell, sign or bracket to light its cells."
        describe(self, "Formula", tip)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setTabChangesFocus(True)
        self.setMouseTracking(True)
        self.document().setDocumentMargin(7)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._formula: Formula | None = None
        self._spans: list[tuple[int, int, Formula]] = []  # for each character, the extent of its term
        self.cursorPositionChanged.connect(self._follow_cursor)
        appearance.changed.connect(self._write)
        self._write()

    def show_formula(self, formula: Formula | None) -> None:
        if formula is not self._formula:
            self._formula = formula
            self._write()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = event.position().toPoint() + QPoint(0, self.verticalScrollBar().value())
        self._light(self.document().documentLayout().hitTest(point, Qt.HitTestAccuracy.ExactHit))

    def leaveEvent(self, event: QEvent) -> None:
        self._light(-1)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._light(-1)

    def _follow_cursor(self) -> None:
        if self.hasFocus():
            self._light(self.textCursor().position())

    def _fit(self) -> None:
        self.setFixedHeight(round(min(self.document().size().height(), TALLEST * appearance.scale)))

    def _write(self) -> None:
        self._spans = []
        self.clear()
        self.setStyleSheet(f"QTextEdit {{ background: {appearance.theme.raised}; border-radius: 6px; }}")
        cursor, theme, spans = QTextCursor(self.document()), appearance.theme, []
        pieces = _abridged(self._formula) if self._formula else []
        for text, term, start, end in _with_extents(pieces):
            style = QTextCharFormat()
            style.setFont(font("title" if len(pieces) < 40 else "body"))
            style.setForeground(QColor(theme.text if term.operator == "cell" else theme.muted))
            cursor.insertText(text, style)
            spans += [(start, end, term)] * len(text)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self._spans = spans

    def _light(self, index: int) -> None:
        if not 0 <= index < len(self._spans):
            self.setExtraSelections([])
            self.lit.emit(frozenset())
            return
        start, end, term = self._spans[index]
        cursor, style = QTextCursor(self.document()), QTextCharFormat()
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        style.setBackground(translucent(appearance.theme.purple, 0.35))
        mark = QTextEdit.ExtraSelection()
        mark.cursor, mark.format = cursor, style
        self.setExtraSelections([mark])
        self.lit.emit(term.cells)


def _abridged(formula: Formula) -> list[tuple[str, Formula]]:
    pieces = list(formula.pieces(1))
    for depth in count(2):
        deeper = list(islice(formula.pieces(depth), LONGEST + 1))
        if len(deeper) > LONGEST or len(deeper) == len(pieces):
            break
        pieces = deeper
    return pieces


def _with_extents(pieces: list[tuple[str, Formula]]) -> list[tuple[str, Formula, int, int]]:
    """Add where each piece's term starts and ends in the text."""
    offsets = [0, *accumulate(len(text) for text, _ in pieces)]
    whole = [0, offsets[-1]]
    extents, open_terms = [], [whole]
    for index, (text, term) in enumerate(pieces):
        own = [offsets[index], offsets[index + 1]]
        if text == "(":
            open_terms.append(own)
        elif text == ")":
            own = open_terms.pop()
            own[1] = offsets[index + 1]
        elif text.strip() == term.operator:
            own = open_terms[-1]
        extents.append(own)
    return [(text, term, start, end) for (text, term), (start, end) in zip(pieces, extents, strict=True)]
