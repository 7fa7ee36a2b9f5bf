"""The `mcts-lab` command."""

import argparse
import gc
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import FrameType, TracebackType

_PROBE = "from PySide6.QtGui import QGuiApplication; QGuiApplication([])"


def display_problem() -> str:
    """Why no window can open, if none can. Qt would abort this process, so another one finds out."""
    platform = os.environ.get("QT_QPA_PLATFORM") or "xcb"
    if sys.platform in ("win32", "darwin") or not platform.startswith(("xcb", "wayland")):
        return ""
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return "MCTS Lab needs a display for its window and found none; the mcts command works without one."
    if subprocess.run([sys.executable, "-P", "-c", _PROBE], capture_output=True, check=False).returncode:
        return (
            "MCTS Lab cannot open its window: the display does not answer, or Qt lacks system libraries "
            "such as libxcb-cursor0 (python3 run.py names them)."
        )
    return ""


def tune_interpreter() -> None:
    """Keep the window fluid beside a worker thread."""
    sys.setswitchinterval(0.001)  # each of them needs the interpreter briefly, and at once
    gc.freeze()  # or a full collection walks all that was imported, which takes several frames


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="mcts-lab", description="Play against Monte Carlo Tree Search.")
    parser.add_argument("file", nargs="?", type=Path, help="a saved game or a Hex record to open")
    file = parser.parse_args(arguments).file
    with ThreadPoolExecutor() as meanwhile:
        problem = meanwhile.submit(display_problem)
        from pyqtgraph.util.garbage_collector import GarbageCollector
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication

        from desktop.session.tasks import explain
        from desktop.shell.warmup import WarmUp
        from desktop.shell.welcome import welcome
        from desktop.shell.window import MainWindow
        from mcts.plugins import interrupt
    if problem.result():
        print(problem.result(), file=sys.stderr)
        return 1

    application = QApplication(sys.argv[:1])
    application.setApplicationName("MCTS Lab")
    application.setDesktopFileName("mcts-lab")
    window = MainWindow()
    welcome(window)
    WarmUp(window)

    def report(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        if isinstance(error, Exception):
            message = f"Something went wrong, and the game is kept. {explain(error)}"
            if message != window.banner.text():  # showing it repaints what may have raised it
                window.show_error(message)

    def leave(number: int, frame: FrameType | None) -> None:
        QTimer.singleShot(0, application.closeAllWindows)
        interrupt(frame)  # or a plug-in that hangs would keep the timer from firing

    sys.excepthook = report
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)
    heartbeat = QTimer(application, interval=300)  # Python hears a signal only while it runs
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    window.show()
    QTimer.singleShot(0, lambda: window.start(file))
    tune_interpreter()
    # Left to itself, the collector may destroy a Qt object on another thread, or inside a call that holds its lock.
    collector = GarbageCollector()
    application.aboutToQuit.connect(collector.timer.stop)
    status = application.exec()
    if any(thread.name in ("search", "task", "workshop") for thread in threading.enumerate()):
        os._exit(status)  # all is saved; a compilation can be neither interrupted nor shut down under
    return status
