"""The Experiments window: the settings on the left, the results on the right, and the commands for their files."""

import warnings
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QFileDialog, QMenu, QProgressBar, QScrollArea, QWidget

from desktop.features.experiments.plot_export import save_plots
from desktop.features.experiments.replay import GameReplayer, needs_code
from desktop.features.experiments.report_dialog import ReportDialog
from desktop.features.experiments.results import ResultsView
from desktop.features.experiments.session import ExperimentSession
from desktop.features.experiments.setup import SetupForm
from desktop.session.tasks import Task, explain
from desktop.shell.tools import attach, bring_forward, lay_out
from desktop.shell.window import MainWindow
from desktop.ui import pictures
from desktop.ui.banner import Banner, area_of
from desktop.ui.formatting import capitalised
from desktop.ui.theme import appearance
from desktop.ui.widgets import (
    Action,
    Line,
    answer,
    button,
    column,
    confirm,
    describe,
    label,
    plain_tip,
    row,
    tool_button,
)
from mcts import registry
from mcts.arena import Plan, PlayedGame, consent, exports, files, report, store
from mcts.arena.database import is_results_file
from mcts.arena.exports.contents import Authorship
from mcts.players import from_player

_LAST_RESULTS_KEY = "experiments.last"
_SETUP_WIDTH = 330


class ExperimentsWindow(QWidget):
    """A separate window that runs experiments and shows their results. Closing it does not stop a run."""

    def __init__(self, main: MainWindow) -> None:
        super().__init__()
        self._main = main
        self._replayer = GameReplayer(main)
        self.session = ExperimentSession(self)
        self.setup = SetupForm(lambda: main.game_names)
        self.view = ResultsView()
        self.start = button(
            "Start",
            "Play the games, or stop. No finished game is ever lost.",
            self._start_or_stop,
            primary=True,
        )
        self.unlock = button(
            "Change the settings…",
            "They are locked, since a change loads the experiment's code.",
            self._unlock,
        )
        self.title = Line(role="title")
        self.status = Line(role="muted")
        self.note = label(role="muted", wrap=True)
        self.progress_bar = describe(
            QProgressBar(textVisible=False), "Progress", "The share of the games that are played."
        )
        self.progress_bar.setFixedSize(180, 6)
        self._report_task = Task(self)
        self._lay_out(self._create_actions())

        self.setup.changed.connect(self._refresh)
        self.setup.changed.connect(lambda: self.session.preview(self.setup.experiment()))
        self.setup.preset_chosen.connect(self.session.open)
        self.view.game_chosen.connect(self._replay_game)
        self.session.changed.connect(self._refresh)
        self.session.opened.connect(self._show_opened)
        self.session.results_changed.connect(self._show_results)
        self.session.ended.connect(self._announce_end)
        self.session.failed.connect(self._show_error)
        self._report_task.finished.connect(self._show_saved)
        self._report_task.failed.connect(self._show_error)
        appearance.changed.connect(self._apply_scale)
        main.game_changed.connect(self.setup.list_games)
        main.closing.connect(self.session.stop)
        attach(self, main, "Experiments")
        last = Path(main.preferences.get(_LAST_RESULTS_KEY, ""))
        self.session.open(last if is_results_file(last) else self.setup.experiment(), prefers_disk=True)

    def present(self) -> None:
        """Show the window in front, with an up-to-date menu of games."""
        self.setup.list_games()
        bring_forward(self)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.session.running and not self.session.stopping:
            self._main.show_message("The experiment is still running. Tools > Experiments shows it again.")

    def _create_actions(self) -> list[Action]:
        """Create the commands for files, and return those that get a button in the header."""
        self.open = Action(
            self,
            "Open…",
            "Open settings or results",
            self._open,
            icon="folder-open-outline",
            shortcut="Ctrl+O",
        )
        self.save = Action(
            self,
            "Save settings…",
            "Write a TOML file, which mcts match also runs",
            self._save,
            icon="content-save-outline",
            shortcut="Ctrl+S",
        )
        self.report = Action(
            self,
            "Report…",
            "One HTML or PDF file: what was run, the table, the plots, the machine and how to repeat it",
            self._write_report,
            icon="file-document-outline",
        )
        self.export_table = Action(
            self, "Table…", "As CSV, Markdown or LaTeX", self._export_table, icon="table"
        )
        self.export_standings = Action(
            self,
            "Standings…",
            "The ranking and the cross-table as HTML or PDF, without anyone's source",
            self._export_standings,
            icon="podium",
        )
        self.export_plots = Action(
            self,
            "Plots…",
            "The two plots as PNG, SVG or PDF, or their data as CSV",
            self._export_plots,
            icon="chart-line",
        )
        self.export_games = Action(
            self, "Games…", "A row for each game, as CSV", self._export_games, icon="format-list-numbered"
        )
        self.export = Action(
            self,
            "Export",
            "The standings, the table, the plots or the games",
            self._show_export_menu,
            icon="export",
        )
        self._export_menu = QMenu(self, toolTipsVisible=True)
        self._export_menu.addActions(
            [self.export_standings, self.export_table, self.export_plots, self.export_games]
        )
        tools = [self.open, self.save, self.report, self.export]
        self.addActions(tools)
        return tools

    def _lay_out(self, tools: list[Action]) -> None:
        self._scroll_area = QScrollArea(widgetResizable=True)
        self._scroll_area.setWidget(self.setup)
        self._scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._apply_scale()
        self._buttons = {tool: tool_button(tool, flat=True) for tool in tools}
        header = row(self.title, *self._buttons.values(), spacing=2)
        header.setStretch(0, 1)
        progress = row(self.progress_bar, self.status, spacing=10)
        progress.setStretch(1, 1)
        right = column(header, self.note, progress, self.view)
        right.setStretch(3, 1)
        lay_out(self, column(self._scroll_area, self.unlock, self.start, spacing=8), right)
        self.banner = Banner(self, lambda: [area_of(self.view)])

    def _apply_scale(self) -> None:
        self._scroll_area.setFixedWidth(round(_SETUP_WIDTH * appearance.scale))

    def _start_or_stop(self) -> None:
        self.banner.hide()
        if self.session.running:
            self.session.stop()
        else:
            self._report_errors(self._start)

    def _start(self) -> None:
        if self._obtain_consent():
            scheduler = self.setup.scheduler.text().strip() or None
            self.session.start(self.setup.experiment(), self.setup.workers.value() or None, scheduler)

    def _unlock(self) -> None:
        def unlock() -> None:
            if self._obtain_consent(include_paths=True):
                self.session.unseal()

        self.banner.hide()
        self._report_errors(unlock)

    def _obtain_consent(self, *, include_paths: bool = False) -> bool:
        """Return whether the opened results file's code may run. The user is asked unless they have agreed before.

        With `include_paths`, the consent also covers whatever is now on disk at the paths of that code. Changing the
        settings needs this, because a changed experiment runs those files and not the stored copies.
        """
        plan = self.session.sealed_plan
        if plan is None or not self.setup.locked:
            return True
        programs = [program.description for program in consent.missing(plan)]
        if include_paths:
            programs += [f"whatever is now in {path}" for path in consent.foreign_paths(plan)]
        if programs and not self._ask_consent(programs):
            return False
        consent.give(plan)
        return True

    def _refresh(self) -> None:
        session = self.session
        experiment = self.setup.experiment()
        results = session.displayed.results if session.displayed else None
        if session.running:
            progress = session.progress
            done, total = (progress.done, progress.plan.total) if progress else (0, 0)
        else:
            done, total = (len(results.games), results.plan.total) if results else (0, 0)
        same_experiment = session.continues(experiment) and done > 0
        games_remain = results is not None and (
            done < total or experiment.games > results.plan.experiment.games
        )
        if session.running:
            self.start.setText("Stop")
        else:
            self.start.setText("Resume" if same_experiment and games_remain else "Start")
        self.start.setAccessibleName(self.start.text())
        self.start.setEnabled(not session.stopping)
        self.status.setText(self._status_text(done, total, same_experiment))
        self.progress_bar.setRange(0, max(1, total))
        self.progress_bar.setValue(done)
        self.setup.setEnabled(not session.running)
        self.unlock.setVisible(self.setup.locked)
        self.unlock.setEnabled(not session.running)
        self.open.setEnabled(not session.running)
        for action in (self.report, self.export):
            action.setEnabled(bool(results and results.games))
        self.export_standings.setEnabled(bool(results and results.plan.can_rank))

    def _status_text(self, done: int, total: int, same_experiment: bool) -> str:
        """Return the status line. `same_experiment` is whether the form still describes the games that were played."""
        session = self.session
        if session.running:
            if session.progress is None:
                return "Checking the settings…"
            status = str(session.progress)
            if session.progress.seconds_left is None:
                status += (
                    ". The workers are starting; the first time a game is used, it must also be compiled."
                )
            return status
        if not done:
            if session.problem:
                return capitalised(session.problem)
            return f"{total:,} games to play" if total else ""
        if not same_experiment:
            return "The settings have changed since these games. Start uses the new settings."
        if done < total:
            return f"Stopped after {done:,} of {total:,} games"
        return f"All {total:,} games are played. For more, raise Games or change the seed."

    def _show_opened(self) -> None:
        assert self.session.displayed is not None
        plan = self.session.displayed.results.plan
        self.setup.show_experiment(plan.experiment, plan)

    def _show_results(self) -> None:
        assert self.session.displayed is not None
        results, path = self.session.displayed
        if self.view.results is None or self.view.results.plan is not results.plan:
            experiment = results.plan.experiment
            self.title.setText(report.title(results.plan))
            summaries = dict.fromkeys(f"{plugin.short_summary}." for plugin in results.plan.plugins.values())
            notes = [experiment.note, *summaries]
            if results.plan.excluded:
                notes.append(f"Could not play: {'; '.join(results.plan.excluded)}. The Table page says why.")
            self.note.setText(" ".join(filter(None, notes)))
            self.note.setVisible(bool(self.note.text()))
            self.status.setToolTip(plain_tip(f"Each game is stored at once in {path}"))
        if results.games and self._main.preferences.get(_LAST_RESULTS_KEY, "") != str(path):
            self._main.preferences.set(_LAST_RESULTS_KEY, str(path))
            self._main.save_preferences()  # immediately, so that the run is reopened after a crash
        self.view.show_results(results)

    def _announce_end(self) -> None:
        if not self.isVisible():
            self._main.show_message("The experiment has ended. Its results are under Tools > Experiments.")

    def _show_error(self, message: str) -> None:
        text = capitalised(message)
        if self.isVisible():
            self.banner.show_message(text, error=True)
        else:
            self._main.show_error(f"The experiment has stopped. {text}")

    def _replay_game(self, game: PlayedGame) -> None:
        def replay(plan: Plan) -> None:
            if not needs_code(plan) or self._obtain_consent():
                self._replayer.start(plan, game)

        if results := self.view.results:
            self._report_errors(lambda: replay(results.plan))

    def _report_errors(self, work: Callable[[], object]) -> None:
        """Call `work`, and show a ValueError or an OSError to the user instead of raising it."""
        try:
            work()
        except (ValueError, OSError) as error:
            self._show_error(explain(error))

    def _open(self) -> None:
        folder = self.session.displayed.path.parent if self.session.displayed else ""
        file_types = "Experiments (*.toml *.sqlite);;All files (*)"
        if name := QFileDialog.getOpenFileName(self, "Open an experiment", str(folder), file_types)[0]:
            self._report_errors(lambda: self._open_file(Path(name)))

    def _open_file(self, path: Path) -> None:
        """Open a results file or a settings file.

        Results are only displayed. Settings are validated at once, which runs their plug-ins and so needs consent.
        """
        self.banner.hide()
        if is_results_file(path):
            self.session.open(path)
            return
        experiment = files.read_experiment(path)
        programs = list(experiment.plugin_paths)
        for kind in map(from_player, experiment.players):
            if kind.needs_consent and kind.code_path is None:  # files of code are among the plug-in paths
                programs.append(kind.describe())
        programs += registry.files_named(experiment.game)
        if not programs or self._ask_consent(programs):
            self.session.open(experiment)

    def _ask_consent(self, programs: list[str]) -> bool:
        return confirm(self, "Run this experiment's code", consent.question(programs))

    def _ask_path(self, title: str, file_types: dict[str, str]) -> Path | None:
        return pictures.ask_path(
            self, title, f"{store.file_stem(self.setup.experiment())}-experiment", file_types
        )

    def _write(self, title: str, file_types: dict[str, str], write: Callable[[Path], object]) -> None:
        def write_and_confirm(path: Path) -> None:
            write(path)
            self._show_saved(path)

        if path := self._ask_path(title, file_types):
            self._report_errors(lambda: write_and_confirm(path))

    def _show_saved(self, what: Path | str) -> None:
        self.banner.show_message(f"Saved {what}")

    def _write_report(self) -> None:
        """Write the report in the background: it takes seconds, and the first one may have to install Matplotlib."""
        results = self.view.results
        if self._report_task.running:
            self.banner.show_message("The last report is still being written.")
            return
        if results is None or (authorship := self._ask_authorship(results.plan)) is None:
            return
        if path := self._ask_path("Write a report", exports.REPORTS):

            def work(_: object) -> str:
                with warnings.catch_warnings(record=True) as caught:
                    exports.write_report(results, path, **authorship._asdict())
                messages = [str(warning.message) for warning in caught if warning.category is UserWarning]
                return "; ".join([str(path), *messages])

            self.banner.show_message(f"Writing {path}…")
            self._report_task.start(work)

    def _ask_authorship(self, plan: Plan) -> Authorship | None:
        """Ask for the report's title, author and discussion. They are remembered, even if the user cancels."""
        preferences = self._main.preferences
        initial = Authorship(*(preferences.get(f"report.{name}", "") for name in Authorship._fields))
        dialog = ReportDialog(self, initial, report.title(plan))
        accepted = answer(dialog)
        authorship = dialog.authorship()
        for name, text in authorship._asdict().items():
            preferences.set(f"report.{name}", text)
        return authorship if accepted else None

    def _show_export_menu(self) -> None:
        export_button = self._buttons[self.export]
        self._export_menu.popup(export_button.mapToGlobal(export_button.rect().bottomLeft()))

    def _export_table(self) -> None:
        if results := self.view.results:
            self._write("Export the table", exports.TABLES, lambda path: exports.write_table(results, path))

    def _export_standings(self) -> None:
        if results := self.view.results:
            self._write(
                "Export the standings", exports.REPORTS, lambda path: exports.write_standings(results, path)
            )

    def _save(self) -> None:
        experiment = self.setup.experiment()
        self._write(
            "Save settings", {".toml": "TOML settings"}, lambda path: files.write_experiment(experiment, path)
        )

    def _export_games(self) -> None:
        if results := self.view.results:
            self._write("Export the games", pictures.TABLES, lambda path: exports.write_games(results, path))

    def _export_plots(self) -> None:
        self._write(
            "Export plots",
            pictures.PICTURES | pictures.TABLES,
            lambda path: save_plots(self.title.text(), self.view.figures, self.view.footnote, path),
        )
