"""The words beside the tree: the explanation of this phase, and the trace."""

import html

from PySide6.QtCore import QUrl
from PySide6.QtGui import QFontDatabase, QShowEvent
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QTextBrowser, QWidget

from desktop.features.teaching.stepping.on_board import choice_depth
from desktop.session.stepping import Stepping
from desktop.ui.theme import appearance, blend, pixels
from desktop.ui.tree.shapes import text_width
from desktop.ui.widgets import Line, column, describe, label, row
from mcts.teaching import Explanation, Iteration, Moment, compact_trace, explain, readable_trace
from mcts.teaching.stepper import STEPS
from mcts.teaching.trace import compact_key, has_compact_trace

ROWS_IN_SIGHT = 4  # a chosen row that would come later goes first
SPARE = 30  # pixels, for the scroll bar and the margins
PADDING = 6  # pixels on each side of a cell
ONWARDS = "Press PageDown, or the Phase button, for the next phase."


class ExplanationPage(QTextBrowser):
    def __init__(self, session: Stepping) -> None:
        super().__init__(openLinks=False)
        self._session = session
        describe(self, "Explanation", "What this phase did, and why")
        self.document().setDocumentMargin(2)
        self.anchorClicked.connect(self._choose_depth)
        session.changed.connect(self.refresh)
        appearance.changed.connect(self.refresh)

    def refresh(self) -> None:
        moment = self._session.moment
        if moment is None or moment.iteration is None:
            self.setPlainText(_waiting(moment))
            return
        iteration, depth = moment.iteration, choice_depth(moment, self._session.focus)
        told = explain(iteration, moment.position.facts, moment.parameters, depth)
        lead = "" if depth is None else self._descent(iteration, depth)
        end = " <b>The root is now proven, so the search is over.</b>" * moment.ended
        body = f"<div>{lead}{html.escape(told.text)}{end}</div>{_table(told, iteration.phase, self.width() - SPARE)}"
        self.setHtml(f"<body style='font-size: {_sizes()[0]}px'>{body}</body>")

    def _descent(self, iteration: Iteration, depth: int) -> str:
        """The path, with a link to each of its other choices."""
        names = [html.escape(choice.at[-1]) if choice.at else "the root" for choice in iteration.selection]
        links = [
            f"<b>At {name}</b>" if each == depth else f"<a href='#{each}'>{name}</a>"
            for each, name in enumerate(names)
        ]
        return " › ".join(links) + (": " if len(links) == 1 else f" › {html.escape(iteration.path[-1])}<br>")

    def _choose_depth(self, link: QUrl) -> None:
        moment = self._session.moment
        if moment is not None and moment.iteration is not None:
            self._session.look_at(moment.iteration.path[: int(link.fragment())])


def _waiting(moment: Moment | None) -> str:
    if moment is None:
        return "Getting the search ready…"
    if moment.ended:
        return "The root is proven, so there is nothing left to search."
    if moment.step:
        return f"The search is paused after {moment.step // STEPS:,} iterations. {ONWARDS}"
    third = (
        "Evaluation asks the network what the new position is worth, and which of its moves look good."
        if moment.parameters.network
        else "Simulation plays the game out from there."
    )
    return (
        "Each iteration has four phases. Selection walks down the tree by score. Expansion grows it. "
        f"{third} Backpropagation adds the result to each node on the way back.\n\n{ONWARDS}"
    )


def _sizes() -> range:
    """Of the type, in pixels. A table shrinks a little before its sums wrap."""
    return range(max(14, pixels()), pixels() - 1, -1)


def _width(told: Explanation, size: int) -> float:
    columns = zip(*told.rows, strict=True)
    return sum(max(text_width(text, size) for text in texts) + 2 * PADDING for texts in columns)


def _table(told: Explanation, phase: int, room: int) -> str:
    theme = appearance.theme
    small = f"color: {theme.muted}; font-size: {max(12, pixels('small'))}px"
    stress = f"background: {blend(theme.surface, theme.phases[phase], 0.22).name()}"

    # Only the widest column wraps, which is the formula's if there is one.
    lengths = [max(map(len, texts)) for texts in zip(told.columns, *told.rows, strict=True)]
    wrapping = ["normal" if length == max(lengths) else "nowrap" for length in lengths]

    size = next((size for size in _sizes() if _width(told, size) <= room), _sizes()[-1])

    def cells(texts: tuple[str, ...], style: str) -> str:
        style = f"padding: 1px {PADDING}px; font-size: {size}px; {style}"
        row = (
            f"<td style='white-space: {wrap}; {style}'>{html.escape(text)}</td>"
            for text, wrap in zip(texts, wrapping, strict=True)
        )
        return f"<tr>{''.join(row)}</tr>"

    order = sorted(range(len(told.rows)), key=lambda index: index != told.chosen or index < ROWS_IN_SIGHT)
    rows = "".join(cells(told.rows[index], stress * (index == told.chosen)) for index in order)
    table = f"<table cellspacing=0 style='margin-top: 4px'>{cells(told.columns, small)}{rows}</table>"
    note = f"<div style='margin-top: 4px; white-space: pre-wrap; {small}'>{html.escape(told.note)}</div>"
    return table * bool(rows) + note * bool(told.note)


class TracePage(QWidget):
    def __init__(self, session: Stepping) -> None:
        super().__init__()
        self._session = session
        self._written: dict[tuple[int, bool], tuple[Iteration, str]] = {}
        self.text = describe(QPlainTextEdit(readOnly=True), "Trace", "What each iteration did")
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.text.setStyleSheet(f"QPlainTextEdit {{ font-family: '{family}'; }}")
        self.extent = Line(role="small")
        self.compact = describe(
            QCheckBox("Compact notation"),
            "Compact notation",
            "As in the University of Alberta's CMPUT 355",
        )
        self.key = label(role="small", wrap=True)
        self.compact.clicked.connect(self._set_compact)
        header = row(self.compact)
        header.insertWidget(0, self.extent, 1)
        self.setLayout(column(header, self.text, self.key, spacing=2))
        session.changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        moment, compact = self._session.moment, self._session.compact
        if not self.isVisible():
            return
        self.compact.setVisible(has_compact_trace(self._session.controller.position))
        self.compact.setChecked(compact)
        self.key.setText(" ".join(compact_key(self._session.controller.position)) if compact else "")
        self.key.setVisible(compact)
        if moment is None or not moment.log:
            self.extent.setText("")
            self.text.setPlainText(f"No iteration has been recorded yet. {ONWARDS}")
            return
        self._written = {(each.number, compact): (each, self._text(each, moment)) for each in moment.log}
        self.text.setPlainText("\n".join(text for _, text in self._written.values()))
        self.text.moveCursor(self.text.textCursor().MoveOperation.End)
        first, last = moment.log[0].number, moment.log[-1].number
        rest = "; File ▸ Export ▸ Trace saves the earlier ones too" * (STEPS * (first - 1) > moment.earliest)
        self.extent.setText(f"Iterations {first:,} to {last:,}{rest}")

    def _text(self, iteration: Iteration, moment: Moment) -> str:
        known, text = self._written.get((iteration.number, self._session.compact), (None, ""))
        if known is iteration:
            return text
        if self._session.compact:
            return "\n".join(compact_trace(iteration, moment.position))
        return "\n".join(readable_trace(iteration, moment.position, moment.parameters))

    def _set_compact(self, compact: bool) -> None:
        self._session.compact = compact
        self.refresh()
