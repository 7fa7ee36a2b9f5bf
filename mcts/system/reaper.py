"""Run as a script, this ends a child process once its parent has ended, however that happened.

It waits for its input to close, which the system does even for a parent that is killed. It imports only the standard
library, so it starts at once.
"""

import contextlib
import os
import signal
import subprocess
import sys


def _reap(child: int) -> None:
    sys.stdin.buffer.read()
    if sys.platform == "win32":
        # By its whole path, since Windows would look in the working folder first.
        program = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.call([program, "/F", "/T", "/PID", str(child)])
    else:
        with contextlib.suppress(OSError):
            os.killpg(child, signal.SIGKILL)


if __name__ == "__main__":
    _reap(int(sys.argv[1]))
