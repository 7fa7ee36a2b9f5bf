"""One question: its prompt, the place for its answer, and its mark."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QRadioButton, QWidget

from desktop.ui.widgets import boxed, button, column, describe, label, row, set_role
from mcts.teaching import Line
from mcts.teaching.exercises.answers import LONGEST, AllMoves, Mark
from mcts.teaching.exercises.exercise import Question
from mcts.teaching.exercises.move_names import UnreadableError, names_in
from mcts.teaching.explanation import place

SIGNS = {"∧": "And", "∨": "Or", "(": "Open a bracket", ")": "Close a bracket"}


class _Words(QLabel):
    """A radio button's own text does not wrap."""

    def __init__(self, text: str, radio: QRadioButton) -> None:
        super().__init__(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self._radio = radio

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._radio.click()


class Field(QWidget):
    entered = Signal()

    def __init__(self, question: Question) -> None:
        super().__init__()
        self.question = question
        self.line = describe(
            QLineEdit(self, placeholderText=question.example, maxLength=LONGEST + 1), question.prompt, ""
        )
        self.line.returnPressed.connect(self.entered)
        self.radios = {option: describe(QRadioButton(), option, "") for option in question.options}
        self.verdict = label(wrap=True)
        self._signs = QWidget(self)
        layout = column(label(question.prompt, "heading", wrap=True), self.line, self._signs, spacing=4)
        for option, radio in self.radios.items():
            radio.setAutoExclusive(False)  # or Tab would skip the options while none is chosen
            radio.clicked.connect(lambda _, option=option: self.set_text(option))
            choice = row(radio, _Words(option, radio), spacing=0)
            choice.setStretch(1, 1)
            layout.addWidget(boxed(choice))
        if question.answer.typing == "formula":
            self._signs.setLayout(row(*(self._sign(sign, name) for sign, name in SIGNS.items()), spacing=4))
        layout.addWidget(self.verdict)
        self.setLayout(layout)
        self.line.setHidden(bool(question.options))
        self.reopen()

    def _sign(self, sign: str, name: str) -> QWidget:
        text = f" {sign} " if sign in "∧∨" else sign
        return describe(button(sign, name, lambda: self._insert(text)), name, f"{name}. You may also type it")

    @property
    def text(self) -> str:
        return next((option for option, radio in self.radios.items() if radio.isChecked()), self.line.text())

    def set_text(self, text: str) -> None:
        for option, radio in self.radios.items():
            radio.setChecked(option == text)
        self.line.setText("" if self.radios else text)

    @property
    def takes_clicks(self) -> bool:
        return self.question.answer.typing not in ("number", "option")

    def focus(self) -> None:
        [*self.radios.values(), self.line][0].setFocus()

    def take(self, line: Line, is_node: bool) -> None:
        """Type a node or a cell that was clicked."""
        typing, move = self.question.answer.typing, line[-1]
        if typing == "formula":
            self._insert(move)
        elif isinstance(answer := self.question.answer, AllMoves):
            try:
                given = names_in(self.text, answer.names)
            except UnreadableError:
                given = [self.text]
            self.line.setText(
                ", ".join([each for each in given if each != move] + [move] * (move not in given))
            )
        elif typing == "line":
            self.line.setText(place(line if is_node else (*filter(None, [self.text]), move)))
        else:
            self.line.setText(move)
        self.line.setFocus()

    def _insert(self, text: str) -> None:
        self.line.insert(text)
        self.line.setFocus()

    def mark(self, *, quietly: bool = False) -> Mark | None:
        """None if the answer cannot be read, and then it says why."""
        try:
            mark = self.question.mark(self.text)
        except UnreadableError as error:
            self._say("" if quietly else str(error), "error")
            return None
        self._say("", "body")
        return mark

    def show_mark(self, mark: Mark | None) -> None:
        right, key = bool(mark and mark.right), self.question.answer.key
        told = "✓ Right." if right else f"{'✗ Not right. ' if mark else ''}The answer: {key.rstrip('.')}."
        if right and self.question.answer.typing in ("number", "formula") and key != self.text.strip():
            told += f" The engine has {key}."
        self._say(
            f"{told} {mark.remark if mark else ''}".strip(), "right" if right else "error" if mark else "body"
        )
        self._lock(True)

    def reopen(self) -> None:
        self._say("", "body")
        self._lock(False)

    def _lock(self, locked: bool) -> None:
        self.line.setReadOnly(locked)
        self._signs.setVisible(not locked and self.question.answer.typing == "formula")
        for radio in self.radios.values():
            radio.setEnabled(not locked)
            if option := radio.parentWidget():  # the worked answer needs the room of those not chosen
                option.setHidden(locked and not radio.isChecked())

    def _say(self, text: str, role: str) -> None:
        self.verdict.setText(text)
        self.verdict.setVisible(bool(text))
        set_role(self.verdict, role)
