"""The controls under the board while mistakes are retried."""

from collections.abc import Callable
from typing import TypeAlias

from PySide6.QtWidgets import QWidget

from desktop.ui.widgets import STRETCH, button, column, label, row

Run: TypeAlias = Callable[[], None]


class RetryBar(QWidget):
    def __init__(self, again: Run, play_out: Run, answer: Run, go_on: Run, finish: Run) -> None:
        super().__init__()
        self.text = label(role="heading", wrap=True)
        self.text.setMinimumHeight(2 * self.text.fontMetrics().lineSpacing())  # so that the board keeps still
        self.again = button("Try again", "Take your move back", again)
        self.play_out = button("Play it out", "Play on from this move, against the engine", play_out)
        self.answer = button("Show the answer", "Ring the best move, and say why", answer)
        self.next = button("Next mistake", "Go on to your next mistake", go_on, primary=True)
        self.done = button("Done", "Go back to the review", finish)
        self.setLayout(
            column(self.text, row(self.again, self.play_out, self.answer, STRETCH, self.next, self.done))
        )

    def show_state(self, text: str, *, again: bool, play_out: bool, answer: bool, more: bool) -> None:
        self.text.setText(text)
        for each, enabled in (
            (self.again, again),
            (self.play_out, play_out),
            (self.answer, answer),
            (self.next, more),
        ):
            each.setEnabled(enabled)
