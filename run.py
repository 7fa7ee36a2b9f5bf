#!/usr/bin/env python3
"""Set MCTS Lab up and run it, with nothing but Python's standard library.

python3 run.py [FILE]        open the window
python3 run.py test [ARGS]   run the tests; ARGS go to pytest
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / "installed.sha256"

# What Qt's wheels leave to a Linux system: each library with its package for apt, dnf and pacman.
QT_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "mesa-libEGL", "libglvnd"),
    "libGL.so.1": ("libgl1", "mesa-libGL", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb", "libxcb"),
}
INSTALLERS = ("apt-get install -y", "dnf install -y", "pacman -S --needed --noconfirm")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_libraries(needed: "dict[str, tuple[str, str, str]]") -> None:
    """Install the missing ones as root; otherwise print the command that does."""
    missing = [library for library in needed if not loads(library)]
    if not missing:
        return
    for column, installer in enumerate(INSTALLERS):
        if shutil.which(installer.split()[0]):
            command = [*installer.split(), *sorted({needed[library][column] for library in missing})]
            break
    else:
        say(f"Qt needs these system libraries, which were not found: {', '.join(missing)}")
        return
    if os.geteuid() != 0:
        say(
            f"Qt needs system libraries that are missing. Install them with:\n\n    sudo {' '.join(command)}\n"
        )
        return
    say("Installing the system libraries that Qt needs...")
    if command[0] == "apt-get":
        subprocess.call(["apt-get", "update", "-qq"])
    if subprocess.call(command, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"}):
        say(f"This command failed, so Qt may not start: {' '.join(command)}")


def pip_install(*arguments: str) -> bool:
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *arguments]
    return subprocess.call(command, cwd=ROOT) == 0


def install_project() -> None:
    """Make the virtual environment, unless it was made here from this very pyproject.toml."""
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == wanted:
        return
    say(f"Installing MCTS Lab into {ENVIRONMENT}. This happens once and takes a minute or two...")
    clear = [] if PYTHON.exists() else ["--clear"]
    if subprocess.call([sys.executable, "-m", "venv", *clear, str(ENVIRONMENT)]):
        sys.exit(
            "Could not make a virtual environment. On Debian and Ubuntu: sudo apt-get install python3-venv"
        )
    if not pip_install("--editable", ".[test,cluster]"):
        sys.exit("Could not install the dependencies; pip's message is above.")
    if not pip_install("--only-binary", "open_spiel", "--editable", ".[peer]"):
        say("OpenSpiel does not install here, so the tests that compare with it will be skipped.")
    STAMP.write_text(wanted)


def python_arguments(arguments: "list[str]") -> "list[str]":
    if arguments[:1] != ["test"]:
        return ["-m", "desktop", *arguments]
    return ["-m", "pytest", "--numprocesses", "auto", "--maxprocesses", "8", *arguments[1:]]


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what meets an older Python
        sys.exit(f"MCTS Lab needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    if sys.platform == "linux":
        install_system_libraries(QT_LIBRARIES if testing else {**QT_LIBRARIES, **X11_LIBRARIES})
    install_project()
    try:
        return subprocess.call([str(PYTHON), *python_arguments(arguments)], cwd=ROOT if testing else None)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
