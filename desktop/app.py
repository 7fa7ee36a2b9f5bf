"""The `mcts-lab` command."""

import argparse
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

NO_DISPLAY = "MCTS Lab needs a display to open its window and found none; the mcts command works without one."
_PROBE = "from PySide6.QtGui import QGuiApplication; QGuiApplication([])"


def display_problem() -> str:
    """Why no window can open, if none can. Qt itself would abort the process."""
    if sys.platform in ("win32", "darwin") or os.environ.get("QT_QPA_PLATFORM", "xcb") not in (
        "xcb",
        "wayland",
    ):
        return ""
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return NO_DISPLAY
    if subprocess.run([sys.executable, "-c", _PROBE], capture_output=True, check=False).returncode:
        return (
            "MCTS Lab cannot open its window: the display does not answer, or Qt lacks system libraries "
            "such as libxcb-cursor0 (python3 run.py names them)."
        )
    return ""


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="mcts-lab", description="Play against Monte Carlo Tree Search.")
    parser.add_argument("file", nargs="?", type=Path, help="a saved game or a Hex record to open")
    file = parser.parse_args(arguments).file
    if problem := display_problem():
        print(problem, file=sys.stderr)
        return 1

    from PySide6.QtWidgets import QApplication

    from desktop.tasks import explain
    from desktop.window import MainWindow

    application = QApplication(sys.argv[:1])
    application.setApplicationName("MCTS Lab")
    application.setDesktopFileName("mcts-lab")
    sys.setswitchinterval(0.001)  # the window and the worker each need the interpreter briefly, and at once
    window = MainWindow()

    def report(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        if isinstance(error, Exception):
            window.show_error(f"Something went wrong, and the game is kept. {explain(error)}")

    sys.excepthook = report
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.show()
    window.start(file)
    status = application.exec()
    if (
        threading.active_count() > 1
    ):  # a compilation cannot be interrupted, and Python cannot shut down under it
        sys.stdout.flush()
        os._exit(status)
    return status
