"""The grading window: the settings on the left, and the progress and the results on the right."""

import threading
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QCloseEvent, QDesktopServices
from PySide6.QtWidgets import QProgressBar, QScrollArea, QWidget

from desktop.features.grading.results import GradesView
from desktop.features.grading.setup import GradingForm
from desktop.session.tasks import Task
from desktop.shell.tools import attach, bring_forward, lay_out
from desktop.shell.window import MainWindow
from desktop.ui.banner import Banner, area_of, lower_part
from desktop.ui.formatting import capitalised
from desktop.ui.theme import appearance
from desktop.ui.widgets import Action, Line, button, card, column, describe, label, row, tool_button
from mcts import grading
from mcts.grading import Grades, GradingProgress

_SOURCE_KEY = "grading.source"
_SETUP_WIDTH = 300


class GradingWindow(QWidget):
    """A separate window that grades a class. Closing it does not stop a run."""

    def __init__(self, main: MainWindow) -> None:
        super().__init__()
        self._main = main
        self.setup = GradingForm()
        self.view = GradesView()
        self.start = button(
            "Start", "Grade the class, or stop. Finished work is kept.", self._start_or_stop, primary=True
        )
        self.status = Line(role="muted")
        self.progress_bar = describe(
            QProgressBar(textVisible=False), "Progress", "The share of this step that is done."
        )
        self.progress_bar.setFixedSize(180, 6)
        self.open_page = Action(
            self,
            "Feedback page",
            "Open the selected student's page",
            self._open_page,
            icon="file-document-outline",
        )
        self.open_folder = Action(
            self,
            "Output folder",
            "Open the folder with the table and the pages",
            self._open_folder,
            icon="folder-open-outline",
        )
        self.task = Task(self)
        self._stop_event = threading.Event()
        self._warnings_shown = 0
        self._lay_out()

        self.task.progressed.connect(self._show_progress)
        self.task.finished.connect(self._show_end)
        self.task.failed.connect(self._show_error)
        self.setup.changed.connect(self._refresh)
        self.view.selection_changed.connect(self._refresh)
        self.view.table.activated.connect(self.open_page.trigger)
        appearance.changed.connect(self._apply_scale)
        main.game_changed.connect(self._list_games)
        main.closing.connect(self._stop)
        attach(self, main, "Grade a class")
        self.setup.source.setText(main.preferences.get(_SOURCE_KEY, ""))
        self._refresh()

    def present(self) -> None:
        """Show the window in front, with an up-to-date menu of games."""
        self._list_games()
        bring_forward(self)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.task.running and not self._stop_event.is_set():
            self._main.show_message("Grading is still running. Tools > Grade a class shows it again.")

    def _list_games(self) -> None:
        self.setup.list_games(self._main.game_names)

    def _lay_out(self) -> None:
        self._scroll_area = QScrollArea(widgetResizable=True)
        self._scroll_area.setWidget(self.setup)
        self._scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._apply_scale()
        caution = label("The hand-ins run as programs, with your rights.", "small", wrap=True)
        tools = [tool_button(action, flat=True) for action in (self.open_page, self.open_folder)]
        header = row(self.progress_bar, self.status, *tools, spacing=10)
        header.setStretch(1, 1)
        right = column(header, card(column(self.view)))
        right.setStretch(1, 1)
        lay_out(self, column(self._scroll_area, caution, self.start, spacing=8), right)
        self.banner = Banner(self, lambda: [lower_part(area_of(self.view))])

    def _apply_scale(self) -> None:
        self._scroll_area.setFixedWidth(round(_SETUP_WIDTH * appearance.scale))

    def _start_or_stop(self) -> None:
        if self.task.running:
            self._stop()
            return
        self.banner.hide()
        source, output = self.setup.paths()
        tournament = self.setup.tournament()
        self._main.preferences.set(_SOURCE_KEY, str(source))
        stop = self._stop_event = threading.Event()
        self._warnings_shown = 0
        self.task.start(lambda job: grading.grade(source, output, tournament, progress=job.report, stop=stop))
        self.view.show_grades(None)
        self.progress_bar.reset()
        self.status.setText("Reading the hand-ins…")

    def _stop(self) -> None:
        self._stop_event.set()
        self._refresh()

    def _refresh(self) -> None:
        running = self.task.running
        grades = self.view.grades
        self.start.setText("Stop" if running else "Start")
        self.start.setAccessibleName(self.start.text())
        self.start.setEnabled(not self._stop_event.is_set() if running else self.setup.is_filled)
        self.setup.setEnabled(not running)
        self.progress_bar.setVisible(running)
        page = self._selected_page()
        self.open_page.setEnabled(page is not None and page.is_file())
        self.open_folder.setEnabled(grades is not None)

    def _show_progress(self, progress: GradingProgress) -> None:
        self.progress_bar.setRange(0, progress.total)
        self.progress_bar.setValue(progress.done)
        self.status.setText(f"{progress.step}: {progress.text}")
        if progress.grades is not self.view.grades:
            self._show_grades(progress.grades)

    def _show_grades(self, grades: Grades) -> None:
        self.view.show_grades(grades)
        if new := grades.warnings[self._warnings_shown :]:
            self._warnings_shown = len(grades.warnings)
            more = f" There are {len(new) - 1:,} more warnings under the table." if len(new) > 1 else ""
            self.banner.show_message(new[-1] + more)

    def _show_end(self, grades: Grades) -> None:
        self._show_grades(grades)
        self.status.setText(grades.summary() if grades.complete else "Stopped. Start resumes from here.")
        if grades.complete and not self.isVisible():
            self._main.show_message("Grading has ended. The results are under Tools > Grade a class.")

    def _show_error(self, message: str) -> None:
        self.status.setText("")
        self._refresh()
        if self.isVisible():
            self.banner.show_message(capitalised(message), error=True)
        else:
            self._main.show_error(f"Grading has stopped. {capitalised(message)}")

    def _selected_page(self) -> Path | None:
        grades = self.view.grades
        grade = self.view.selected
        return grades.folder.page_of(grade.hand_in.file_name) if grades and grade else None

    def _open_page(self) -> None:
        if page := self._selected_page():
            self._open(page)

    def _open_folder(self) -> None:
        if self.view.grades:
            self._open(self.view.grades.folder.root)

    def _open(self, path: Path) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path))):
            self.banner.show_message(f"No program could open {path}", error=True)
