"""The POSIX way to end a process with all that it has started, also when its parent is killed.

Run as a script, this file is the reaper: a small process that waits for its input to close, as the system does for
a parent that is killed, and then kills the child's process group. It imports only the standard library.
"""

import contextlib
import os
import signal
import subprocess
import sys


class Reaper:
    def __init__(self, process_group: int) -> None:
        command, silent = [sys.executable, "-I", "-S", __file__, str(process_group)], subprocess.DEVNULL
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=silent, stderr=silent, start_new_session=True
        )

    def end(self) -> None:
        """Kill the group now."""
        assert self._process.stdin is not None
        self._process.stdin.close()
        self._process.wait()


if __name__ == "__main__" and sys.platform != "win32":
    sys.stdin.buffer.read()
    with contextlib.suppress(OSError):
        os.killpg(int(sys.argv[1]), signal.SIGKILL)
