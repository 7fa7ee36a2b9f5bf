"""Makes sure that a child process does not outlive this one, however this one ends.

Run as a script, this file is the keeper: a small process that waits for its input to close, as the system
does for a parent that is killed, and then ends the child. So it imports only the standard library.
"""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

APART: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0),
}
"""How the child must be started: in a group of its own, which Ctrl+C does not reach."""


def child_environment(**variables: str) -> dict[str, str]:
    """Ours with these, for a Python that must import this very package and whatever we can."""
    path = os.pathsep.join([str(Path(__file__).parents[1]), *filter(None, sys.path)])
    return {**os.environ, "PYTHONPATH": path, **variables}


class Keeper:
    def __init__(self, child: int) -> None:
        command, silent = [sys.executable, "-I", "-S", __file__, str(child)], subprocess.DEVNULL
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=silent, stderr=silent, **APART
        )

    def end_child(self) -> None:
        """Now, with all that it started: a command may be a script around the real program."""
        assert self._process.stdin is not None
        self._process.stdin.close()
        self._process.wait()


def _keep(child: int) -> None:
    sys.stdin.buffer.read()
    if sys.platform == "win32":
        # By its whole path, since Windows would look in the working folder first.
        program = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.call([program, "/F", "/T", "/PID", str(child)])
    else:
        with contextlib.suppress(OSError):
            os.killpg(child, signal.SIGKILL)


if __name__ == "__main__":
    _keep(int(sys.argv[1]))
