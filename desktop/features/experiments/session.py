"""The state of the Experiments window. It validates and runs an experiment, and computes its statistics.

All of that work is done in background threads.
"""

import dataclasses
import os
import threading
import time
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from desktop.session.tasks import Job, Task
from mcts import arena
from mcts.arena import Experiment, Plan, Progress, Results, consent, store

_UPDATE_SECONDS = 0.3  # the shortest time between two updates of the statistics
_PREVIEW_SECONDS = 0.15  # a delay, so that holding a spin box's arrow does not build a plan for every value


class StoredResults(NamedTuple):
    """An experiment's results so far, and the results file in which its games are stored."""

    results: Results
    path: Path


class ExperimentSession(QObject):
    """Opens, previews, starts and stops one experiment at a time, and keeps its latest results."""

    changed = Signal()
    """`running`, `stopping`, `progress` or `problem` has changed."""
    results_changed = Signal()
    """`displayed` has changed."""
    opened = Signal()
    """`open` or `unseal` has finished, and `displayed` is its result."""
    ended = Signal()
    """A run has finished or was stopped."""
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.displayed: StoredResults | None = None
        """The results that the window displays."""
        self.progress: Progress | None = None
        self.running = False
        self._path: Path | None = None
        self.sealed_plan: Plan | None = None
        """The plan of the opened results file, as it was read. "Sealed" means that its code cannot run yet."""
        self._prefers_disk = False
        self._has_new_games = False
        self._task = Task(self)  # opens or runs an experiment
        self._statistics_task = Task(self)
        self._task.progressed.connect(self._on_progress)
        self._task.finished.connect(self._on_task_finished)
        self._task.failed.connect(self._fail)
        self._statistics_task.finished.connect(self._on_statistics_ready)
        self._statistics_task.failed.connect(self.failed)
        self._update_delay = QTimer(self, singleShot=True)
        self._update_delay.timeout.connect(self._update_statistics)
        self._stop_event = threading.Event()
        self._update_started = 0.0
        self.stopping = False
        self.problem = ""
        """The error in the settings that were last previewed, or "" if there is none."""
        self._preview_task = Task(self)
        self._preview_task.finished.connect(self._show)
        self._preview_task.failed.connect(self._set_problem)

    def preview(self, experiment: Experiment) -> None:
        """Show the pairings that these settings would play, unless that would hide games that were already played."""
        if not self.running:
            self._task.cancel()  # an experiment that is still opening would replace these newer settings
        results = self.displayed.results if self.displayed else None
        busy = self._task.running or self._has_new_games or self._statistics_task.running
        if busy or (results and results.games) or self._sealed_plan_for(experiment):
            return

        def work(job: Job) -> StoredResults | None:
            return None if job.cancel_event.wait(_PREVIEW_SECONDS) else _load(experiment)

        self._set_problem("")
        if results and results.plan.experiment == experiment:
            self._preview_task.cancel()
        else:
            self._preview_task.start(work)

    def open(self, source: Experiment | Path, *, prefers_disk: bool = False) -> None:
        """Show the stored games of an experiment, or the contents of a results file. No code in that file runs.

        Args:
            source: The settings of an experiment, or the path of a results file.
            prefers_disk: Whether `start` should use the user's files as they are on disk at that time,
                instead of the copies in the results file.
        """
        self._reset(running=False)
        self._prefers_disk = prefers_disk
        self._task.start(lambda _: _load(source))

    def unseal(self) -> None:
        """Load the code of the opened results file. The user must already have consented to it."""
        sealed = self.sealed_plan
        shown = self.displayed
        if sealed is None or shown is None:
            return

        def work(job: Job) -> StoredResults:
            results = Results(
                dataclasses.replace(consent.unsealed(sealed), excluded=sealed.excluded), shown.results.games
            )
            return StoredResults(_with_statistics(results), shown.path)

        self._reset(running=False)
        self._task.start(work)

    def continues(self, experiment: Experiment) -> bool:
        """Return whether starting this experiment would add games to the displayed results."""
        return self.displayed is not None and _same_settings(
            experiment, self.displayed.results.plan.experiment
        )

    def start(self, experiment: Experiment, workers: int | None, scheduler: str | None) -> None:
        """Start or resume an experiment in the background.

        A results file that the user opened resumes with its stored copies of the code. Any other experiment reads
        its files from disk again.

        Args:
            experiment: The settings.
            workers: How many games to play at once, or None to use every core.
            scheduler: The address of a Dask scheduler, or None to play on this computer.
        """
        sealed = self._sealed_plan_for(experiment)
        prefers_disk = self._prefers_disk
        stop = threading.Event()

        def work(job: Job) -> None:
            plan, path = _plan_and_path(experiment, sealed, prefers_disk)
            arena.run(
                plan,
                store=path,
                workers=workers,
                scheduler=scheduler,
                progress=lambda progress: job.report((progress, path)),
                stop=stop,
            )

        self._reset(running=True)
        self._stop_event = stop
        self._task.start(work)

    def stop(self) -> None:
        """Ask the run to stop. It is not cancelled, so that every game that it stores is also displayed."""
        self._stop_event.set()
        self.stopping = self.running
        self.changed.emit()

    def _sealed_plan_for(self, experiment: Experiment) -> Plan | None:
        return (
            self.sealed_plan
            if self.sealed_plan and _same_settings(experiment, self.sealed_plan.experiment)
            else None
        )

    def _reset(self, running: bool) -> None:
        """Stop all earlier work, before an experiment is opened or started."""
        self._stop_event.set()
        self._statistics_task.cancel()
        self._preview_task.cancel()
        self.running = running
        self.stopping = False
        self.progress = None
        self._has_new_games = False
        self._set_problem("")

    def _set_problem(self, problem: str) -> None:
        self.problem = problem
        self.changed.emit()

    def _on_progress(self, report: tuple[Progress, Path]) -> None:
        self.progress, self._path = report
        self._has_new_games = True
        self._update_statistics()
        self.changed.emit()

    def _update_statistics(self) -> None:
        """Recompute the statistics if there are new games, unless an update is running or has only just ended."""
        progress = self.progress
        path = self._path
        busy = self._statistics_task.running or self._update_delay.isActive()
        if self._has_new_games and progress and path and not busy:
            self._has_new_games = False
            self._update_started = time.monotonic()
            self._statistics_task.start(lambda _: StoredResults(_with_statistics(progress.results), path))

    def _show(self, shown: StoredResults) -> None:
        self.displayed = shown
        self.results_changed.emit()
        self.changed.emit()

    def _on_statistics_ready(self, shown: StoredResults) -> None:
        self._show(shown)
        # More games make an update slower, so wait in proportion to the time that this one took.
        seconds = time.monotonic() - self._update_started
        self._update_delay.start(round(1000 * max(_UPDATE_SECONDS, 4 * seconds)))

    def _on_task_finished(self, loaded: StoredResults | None) -> None:
        """Handle the end of a run, if `loaded` is None, or else the end of `open` or `unseal`."""
        self.running = self.stopping = False
        if loaded is None:
            self._update_delay.stop()
            self._update_statistics()
            self.ended.emit()
        else:
            self.displayed = loaded
            plan = loaded.results.plan
            # A plan that is stored but not sealed comes from `unseal`. It is the same file, so `sealed_plan` stays.
            if plan.sealed:
                self.sealed_plan = plan
            elif not plan.stored:
                self.sealed_plan = None
            self.opened.emit()
            self.results_changed.emit()
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self.running = self.stopping = False
        self.changed.emit()
        self.failed.emit(message)


def _same_settings(one: Experiment, other: Experiment) -> bool:
    """Return whether two experiments are equal apart from their number of games, title and note."""

    def normalised(experiment: Experiment) -> Experiment:
        return replace(experiment, games=1, title="", note="")

    return normalised(one) == normalised(other)


def _plan_and_path(experiment: Experiment, sealed: Plan | None, prefers_disk: bool) -> tuple[Plan, Path]:
    """Return the plan to run, and the results file in which to store its games."""
    if sealed and not (prefers_disk and _can_use_files_on_disk(sealed)):
        return consent.unsealed(sealed, experiment), Path(sealed.results_file)
    plan = Plan.of(experiment)
    if sealed and store.can_resume(Path(sealed.results_file), plan):
        return plan, Path(sealed.results_file)
    return plan, store.usual_path(plan)


def _can_use_files_on_disk(sealed: Plan) -> bool:
    """Return whether the plan uses files that may have been edited, with trusted code and no missing file."""
    networks = [entrant.parameters.user_network for entrant in sealed.entrants]
    paths = [*sealed.plugins, *filter(None, networks)]
    trusted = not consent.foreign_paths(sealed) and not consent.missing(sealed)
    return trusted and bool(paths or any(sealed.inputs.values())) and all(map(os.path.isfile, paths))


def _load(source: Experiment | Path) -> StoredResults:
    if isinstance(source, Path):
        return StoredResults(_with_statistics(arena.read_results(source)), source)
    plan = Plan.of(source)
    path = store.usual_path(plan)
    return StoredResults(_with_statistics(store.stored_results(path, plan)), path)


def _with_statistics(results: Results) -> Results:
    """Compute and cache the statistics that the view needs, so that the GUI thread does not have to."""
    _ = results.rows, results.standings, results.comparisons, results.trends
    return results
