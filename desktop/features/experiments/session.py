"""The experiment on show: checking, running and summing it up, all off the GUI thread."""

import threading
import time
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from desktop.session.tasks import Job, Task
from mcts import arena
from mcts.arena import Experiment, Plan, Progress, Results, store

_UPDATE_SECONDS = 0.3
_PREVIEW_SECONDS = 0.15  # so that a spinning number is not planned at every step


class Shown(NamedTuple):
    results: Results
    path: Path


class Session(QObject):
    changed = Signal()
    """`running`, `stopping`, `progress` or `problem` has."""
    summed_up = Signal()
    """`shown` has changed."""
    opened = Signal()
    """`shown` is now the experiment that `open` was asked for."""
    ended = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.shown: Shown | None = None
        self.progress: Progress | None = None
        self.running = False
        self._path: Path | None = None
        self._from_file: Shown | None = None
        self._stale = False
        self._work, self._summing = Task(self), Task(self)
        self._work.progressed.connect(self._take_progress)
        self._work.finished.connect(self._take_outcome)
        self._work.failed.connect(self._fail)
        self._summing.finished.connect(self._take_summary)
        self._summing.failed.connect(self.failed)
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._sum_up)
        self._stop = threading.Event()
        self._began = 0.0
        self.stopping = False
        self.problem = ""  # with the settings last previewed
        self._planning = Task(self)
        self._planning.finished.connect(self._show)
        self._planning.failed.connect(self._take_problem)

    def preview(self, experiment: Experiment) -> None:
        """Show what these settings would play, unless that would hide games that were played."""
        results = self.shown and self.shown.results
        if self._work.running or self._stale or self._summing.running or (results and results.games):
            return

        def work(job: Job) -> Shown | None:
            return None if job.cancel_event.wait(_PREVIEW_SECONDS) else _look_up(experiment)[0]

        self._take_problem("")
        if results and results.plan.experiment == experiment:
            self._planning.cancel()
        else:
            self._planning.start(work)

    def open(self, source: Experiment | Path) -> None:
        """Show what is stored of an experiment, or what a results file holds."""
        self._begin(running=False)
        self._work.start(lambda _: _look_up(source))

    def continues(self, experiment: Experiment) -> bool:
        """Whether starting this experiment would add to the games on show."""
        return self.shown is not None and _alike(experiment, self.shown.results.plan.experiment)

    def start(self, experiment: Experiment, workers: int | None, scheduler: str | None) -> None:
        """A results file that the user opened goes on with the files that it holds, and others read theirs anew."""
        file = self._from_file
        file = file if file and _alike(experiment, file.results.plan.experiment) else None
        stop = threading.Event()

        def work(job: Job) -> None:
            held = file.results.plan if file else None
            plan = (
                Plan.of(experiment, held.plugins, stored=True, networks=held.networks)
                if held
                else Plan.of(experiment)
            )
            path = file.path if file else store.usual_path(plan)
            arena.run(
                plan,
                store=path,
                workers=workers,
                scheduler=scheduler,
                progress=lambda progress: job.report((progress, path)),
                stop=stop,
            )

        self._begin(running=True)
        self._stop = stop
        self._work.start(work)

    def stop(self) -> None:
        """The run ends a moment later, so that every stored game is also on show."""
        self._stop.set()
        self.stopping = self.running
        self.changed.emit()

    def _begin(self, running: bool) -> None:
        self._stop.set()
        self._summing.cancel()
        self._planning.cancel()
        self.running, self.stopping, self.progress, self._stale = running, False, None, False
        self._take_problem("")

    def _take_problem(self, problem: str) -> None:
        self.problem = problem
        self.changed.emit()

    def _take_progress(self, report: tuple[Progress, Path]) -> None:
        (self.progress, self._path), self._stale = report, True
        self._sum_up()
        self.changed.emit()

    def _sum_up(self) -> None:
        progress, path = self.progress, self._path
        if self._stale and progress and path and not self._summing.running and not self._rest.isActive():
            self._stale, self._began = False, time.monotonic()
            self._summing.start(lambda _: Shown(_digest(progress.results), path))

    def _show(self, shown: Shown) -> None:
        self.shown = shown
        self.summed_up.emit()
        self.changed.emit()

    def _take_summary(self, shown: Shown) -> None:
        self._show(shown)
        # The more games there are to sum up, the less often it is done.
        self._rest.start(round(1000 * max(_UPDATE_SECONDS, 4 * (time.monotonic() - self._began))))

    def _take_outcome(self, found: tuple[Shown, bool] | None) -> None:
        self.running = self.stopping = False
        if found is None:
            self._rest.stop()
            self._sum_up()
            self.ended.emit()
        else:
            self.shown, self._from_file = found[0], found[0] if found[1] else None
            self.opened.emit()
            self.summed_up.emit()
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self.running = self.stopping = False
        self.changed.emit()
        self.failed.emit(message)


def _alike(one: Experiment, other: Experiment) -> bool:
    """The same but for their length and their titles."""

    def essence(experiment: Experiment) -> Experiment:
        return replace(experiment, games=1, title="", note="")

    return essence(one) == essence(other)


def _look_up(source: Experiment | Path) -> tuple[Shown, bool]:
    """With whether it came from a results file."""
    if isinstance(source, Path):
        return Shown(_digest(arena.read_results(source)), source), True
    plan = Plan.of(source)
    path = store.usual_path(plan)
    return Shown(_digest(Results(plan, store.stored_games(path, plan))), path), False


def _digest(results: Results) -> Results:
    """Work out now all that the view will ask for."""
    _ = results.rows, results.standings, results.comparisons, results.trends
    return results
