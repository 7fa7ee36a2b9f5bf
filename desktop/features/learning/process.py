"""`mcts learn` as a child process, so that the window neither waits for it nor loads JAX."""

from pathlib import Path
from tempfile import TemporaryDirectory

from desktop.session.tasks import Job
from mcts import Position, plugins
from mcts.records import Node, Record, write_record
from mcts.system import extras
from mcts.system.processes import Child, python_command, python_environment

COMMAND = python_command("mcts.cli", "learn")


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
        command = [*COMMAND, str(game), *own, f"--minutes={minutes}", f"--output={path}"]
        with (
            log.open("wb") as errors,
            # It fills every core, and the window must come first.
            Child(command, environment=python_environment(), stderr=errors, low_priority=True) as child,
        ):
            while (status := child.wait(0.1)) is None:
                if job.cancelled:
                    return
        if status:
            said = log.read_text("utf-8", "replace").strip().rpartition("\n")[2].removeprefix("mcts: ")
            raise ValueError(said if status > 0 and said else "its process was ended; memory may be short")
