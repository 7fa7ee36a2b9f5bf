"""`mcts learn` as a child process, so that the window neither waits for it nor loads JAX."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from desktop.session.tasks import Job
from mcts import Position, extras, plugins
from mcts.keeper import APART, Keeper, child_environment
from mcts.records import Node, Record, write_record

COMMAND = [sys.executable, "-P", "-m", "mcts.cli", "learn"]
_NICENESS = 10
_BEHIND = APART | {
    "creationflags": APART["creationflags"] | getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
}


def rules_files(start: Position) -> list[Path]:
    """The plug-in that holds this game, if one does."""
    return [Path(each.path) for each in plugins.installed() if each.new_game and each.game == start.name]


def learn(job: Job, start: Position, path: Path, minutes: float) -> None:
    """Returns when the time is up or the job is cancelled. Raises a ValueError with the child's refusal."""
    job.report("Looking for JAX, which is installed when it is first needed…")
    extras.require("learn", "optax", "Learning needs JAX and Optax")
    job.report("Getting ready. A game's first run takes longer, since it compiles…")
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="mcts-lab-", ignore_cleanup_errors=True) as folder:
        game, log = Path(folder, "start.json"), Path(folder, "errors.txt")
        write_record(
            Record(Node.starting_at(start)), game
        )  # flags could not hold every option, such as a map
        own = [f"--plugin={file}" for file in rules_files(start)]
        with log.open("wb") as errors:
            command = [*COMMAND, str(game), *own, f"--minutes={minutes}", f"--output={path}"]
            child = subprocess.Popen(
                command,
                env=child_environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                **_BEHIND,
            )
        _attend(child, job)
        if child.returncode and not job.cancelled:
            said = log.read_text("utf-8", "replace").strip().rpartition("\n")[2].removeprefix("mcts: ")
            raise ValueError(
                said if child.returncode > 0 and said else "its process was ended; memory may be short"
            )


def _attend(child: "subprocess.Popen[bytes]", job: Job) -> None:
    keeper = Keeper(child.pid)
    try:
        if sys.platform != "win32":  # it fills every core, and the window must come first
            os.setpriority(os.PRIO_PROCESS, child.pid, max(_NICENESS, os.nice(0)))
        while child.poll() is None and not job.cancel_event.wait(0.1):
            pass
    finally:
        keeper.end_child()
        child.wait()
