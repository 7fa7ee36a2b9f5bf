"""How to start an external engine, for a seat or for a player in an experiment."""

from PySide6.QtWidgets import QFileDialog, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from desktop.ui.widgets import button, describe, label, row
from mcts.external import quoted


class EngineForm(QWidget):
    def __init__(self, command: str, setup: str) -> None:
        super().__init__()
        self.command = describe(
            QLineEdit(command, placeholderText="mohex --quiet --use-logfile=false --seed {seed}"),
            "Command line",
            "The program and its arguments, with quotes around a path that has spaces. No shell is used.",
        )
        self.setup = describe(
            QPlainTextEdit(setup, placeholderText="param_mohex max_time {seconds}", tabChangesFocus=True),
            "Set-up commands",
            "GTP commands, one a line, that are sent once the board's size is set.",
        )
        self.setup.setFixedHeight(5 * self.fontMetrics().height())
        browse = button("Browse…", "Find the engine's program", self._browse)
        browse.setAutoDefault(False)
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.addRow(label("Command line", "muted"), row(self.command, browse))
        self.rows.addRow(label("Set-up commands", "muted"), self.setup)
        self.rows.addRow(
            "", label("{seconds} becomes the time for a move, and {seed} a random seed.", "small")
        )

    def _browse(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "The engine's program")[0]:
            self.command.setText(quoted(path))
