"""The form that names the file of a user's own search, and how long it may think."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QFormLayout, QLineEdit, QSpinBox, QWidget

from desktop.ui.widgets import button, describe, label, row

OWN_TITLE = "Your own search"
OWN_HELP = "A Python file with search(position, iterations, random). Run only files that you trust."
USUAL_ITERATIONS, MOST_ITERATIONS = 1_000, 100_000_000
FILES = "Python files (*.py)"


class SearchFileForm(QWidget):
    def __init__(self, path: str, iterations: object = None, *, optional: bool = False) -> None:
        """If they are `optional`, 0 iterations stand for an experiment's budget."""
        super().__init__()
        self.file = describe(QLineEdit(path), "File", OWN_HELP)
        self.file.setMinimumWidth(320)
        self.browse = button("Browse…", "Find the file of your search", self._browse)
        self.browse.setAutoDefault(False)
        self.iterations = describe(QSpinBox(), "Iterations", "How many iterations it is given for each move.")
        self.iterations.setRange(0 if optional else 1, MOST_ITERATIONS)
        self.iterations.setGroupSeparatorShown(True)
        self.iterations.setSpecialValueText("the experiment's" * optional)
        usual = 0 if optional else USUAL_ITERATIONS
        self.iterations.setValue(
            min(max(iterations, 0), MOST_ITERATIONS) if isinstance(iterations, int) else usual
        )
        self.file_row = row(self.file, self.browse)
        rows = QFormLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.addRow(label("File", "muted"), self.file_row)
        rows.addRow(label("Iterations", "muted"), self.iterations)

    @property
    def path(self) -> str:
        """Absolute, unless it is empty. A file manager copies a path with quotes around it."""
        text = self.file.text().strip().strip('"')
        return text and str(Path(text).expanduser().absolute())

    def _browse(self) -> None:
        if path := QFileDialog.getOpenFileName(self, OWN_TITLE, self.path, FILES)[0]:
            self.file.setText(path)
