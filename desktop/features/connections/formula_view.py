"""A text view of a connection's AND/OR formula, in which the user can point at each term."""

from itertools import accumulate, count, islice

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from desktop.ui.theme import appearance, font, translucent
from desktop.ui.widgets import describe
from mcts.games.hex.proofs.formula import Formula

MAX_HEIGHT = 130  # pixels; a longer formula scrolls
MAX_PIECES = 500  # of text; in a longer formula, the deepest terms are replaced by (…)


class FormulaView(QTextEdit):
    """Shows a formula, and highlights the term under the pointer or the text cursor."""

    term_highlighted = Signal(object)
    """The cells of the term under the pointer or the text cursor."""

    def __init__(self) -> None:
        super().__init__()
        tip = (
            "∧ needs all of its terms and ∨ any one. Point at a cell, sign or bracket to highlight its cells."
        )
        describe(self, "Formula", tip)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setTabChangesFocus(True)
        self.setMouseTracking(True)
        self.document().setDocumentMargin(7)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        self._formula: Formula | None = None
        # For each character: its term's start, end and formula.
        self._spans: list[tuple[int, int, Formula]] = []
        self.cursorPositionChanged.connect(self._follow_cursor)
        appearance.changed.connect(self._render)
        self._render()

    def show_formula(self, formula: Formula | None) -> None:
        """Display a formula, or nothing if it is None."""
        if formula is not self._formula:
            self._formula = formula
            self._render()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = event.position().toPoint() + QPoint(0, self.verticalScrollBar().value())
        self._highlight(self.document().documentLayout().hitTest(point, Qt.HitTestAccuracy.ExactHit))

    def leaveEvent(self, event: QEvent) -> None:
        self._highlight(-1)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._highlight(-1)

    def _follow_cursor(self) -> None:
        if self.hasFocus():
            self._highlight(self.textCursor().position())

    def _fit_height(self) -> None:
        self.setFixedHeight(round(min(self.document().size().height(), MAX_HEIGHT * appearance.scale)))

    def _render(self) -> None:
        self._spans = []
        self.clear()
        self.setStyleSheet(f"QTextEdit {{ background: {appearance.theme.raised}; border-radius: 6px; }}")
        cursor = QTextCursor(self.document())
        theme = appearance.theme
        spans = []
        pieces = _abridged(self._formula) if self._formula else []
        for text, term, start, end in _with_extents(pieces):
            style = QTextCharFormat()
            style.setFont(font("title" if len(pieces) < 40 else "body"))
            style.setForeground(QColor(theme.text if term.operator == "cell" else theme.muted))
            cursor.insertText(text, style)
            spans += [(start, end, term)] * len(text)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self._spans = spans

    def _highlight(self, index: int) -> None:
        """Highlight the term that the character at `index` belongs to. An index outside the text highlights none."""
        if not 0 <= index < len(self._spans):
            self.setExtraSelections([])
            self.term_highlighted.emit(frozenset())
            return
        start, end, term = self._spans[index]
        cursor = QTextCursor(self.document())
        style = QTextCharFormat()
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        style.setBackground(translucent(appearance.theme.purple, 0.35))
        mark = QTextEdit.ExtraSelection()
        mark.cursor = cursor
        mark.format = style
        self.setExtraSelections([mark])
        self.term_highlighted.emit(term.cells)


def _abridged(formula: Formula) -> list[tuple[str, Formula]]:
    """Return the formula's pieces of text, each with its term, to the greatest depth that fits in `MAX_PIECES`."""
    pieces = list(formula.pieces(1))
    for depth in count(2):
        deeper = list(islice(formula.pieces(depth), MAX_PIECES + 1))
        if len(deeper) > MAX_PIECES or len(deeper) == len(pieces):
            break
        pieces = deeper
    return pieces


def _with_extents(pieces: list[tuple[str, Formula]]) -> list[tuple[str, Formula, int, int]]:
    """Return each piece with the start and end of its term in the text.

    For a bracket or an operator, that is the whole bracketed term.
    """
    offsets = [0, *accumulate(len(text) for text, _ in pieces)]
    whole = [0, offsets[-1]]
    # Extents are shared lists, so setting a term's end at its ")" also updates its "(" and its operators.
    extents = []
    open_terms = [whole]
    for index, (text, term) in enumerate(pieces):
        extent = [offsets[index], offsets[index + 1]]
        if text == "(":
            open_terms.append(extent)
        elif text == ")":
            extent = open_terms.pop()
            extent[1] = offsets[index + 1]
        elif text.strip() == term.operator:
            extent = open_terms[-1]
        extents.append(extent)
    return [(text, term, start, end) for (text, term), (start, end) in zip(pieces, extents, strict=True)]
