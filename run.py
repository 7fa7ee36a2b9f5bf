#!/usr/bin/env python3
"""Set MCTS Lab up and run it, with nothing but Python's standard library.

python3 run.py [FILE]            open the window
python3 run.py test [ARGS]       run the tests; ARGS go to pytest
python3 run.py install [EXTRAS]  only set up, with these extras of pyproject.toml
"""

import ctypes
import hashlib
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / "installed.sha256"
"""A digest of what the environment was made from, then the extras that it has been given."""

PLATFORMS = (
    "Qt and Numba have ready-made packages for 64-bit Windows, macOS 12 or later, and Linux with glibc 2.28 or later\n"
    "(2.31 on ARM). There are none for 32-bit systems or Alpine, and Windows on ARM needs Python 3.12 or later.\n"
    "On an Intel Mac, on macOS 12, or with a glibc before 2.34 (2.39 on ARM), use Python 3.11, 3.12 or 3.13."
)
TEST_EXTRAS = ("test", "cluster", "learn", "openspiel", "report")
DISPENSABLE = {"openspiel": "OpenSpiel does not install here, so the tests that need it will be skipped."}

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


def say(message: str, end: str = "\n") -> None:
    print(message, end=end, file=sys.stderr, flush=True)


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


def progress_of(line: str) -> str:
    """What a line of pip's output tells someone who is waiting, if anything."""
    if wheel := re.match(
        r"\s*(?:Downloading|Using cached) (?:\S*/)?([^-/]+)-([^-]+)-\S+\.whl \((.+ MB)\)", line
    ):
        return "Fetching {} {} ({})".format(*wheel.groups())
    if line.startswith("Installing collected packages"):
        return f"Unpacking {line.count(',') + 1} packages"
    return ""


def pip_install(*arguments: str) -> str:
    """Show each large download, and a dot every second. Returns pip's output if it fails, and else nothing."""
    # Python compiles the few modules that are used when it first imports them; pip would do thousands.
    options = ["--no-compile", "--prefer-binary", "--no-input", "--disable-pip-version-check"]
    command, output, done = (
        [str(PYTHON), "-u", "-m", "pip", "install", *options, *arguments],
        [],
        threading.Event(),
    )

    def tick() -> None:
        while not done.wait(1):
            say(".", end="")

    say("  Looking up versions ", end="")
    threading.Thread(target=tick, daemon=True).start()
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as pip:
        for line in pip.stdout or ():
            output.append(line)
            if step := progress_of(line):
                say(f"\n  {step} ", end="")
    done.set()
    say("")
    return f"{''.join(output[-30:])}\n" if pip.returncode else ""


def install_project() -> None:
    """Make the virtual environment, unless it was made here from this very pyproject.toml."""
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text().split()[:1] == [wanted]:
        return
    say(f"Installing MCTS Lab into {ENVIRONMENT}. This happens once.")
    clear = [] if PYTHON.exists() else ["--clear"]
    if subprocess.call([sys.executable, "-P", "-m", "venv", *clear, str(ENVIRONMENT)]):
        sys.exit(
            "Could not make a virtual environment. On Debian and Ubuntu: sudo apt-get install python3-venv"
        )
    if failure := pip_install("--only-binary", "llvmlite,numba,numpy,scipy", "--editable", "."):
        sys.exit(f"{failure}Could not install the dependencies; pip's message is above.\n{PLATFORMS}")
    STAMP.write_text(wanted)


def install_extra(extra: str) -> None:
    """By its requirements, so that a running program's own files are left alone."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    if extra not in extras:
        sys.exit(f"There is no extra {extra!r}; there are: {', '.join(extras)}")
    if extra in STAMP.read_text().split():
        return
    say(f"Installing the extra {extra!r}. This happens once.")
    if failure := pip_install("--only-binary", "open_spiel", *project["dependencies"], *extras[extra]):
        if extra not in DISPENSABLE:
            sys.exit(f"{failure}Could not install the extra {extra!r}; pip's message is above.")
        say(DISPENSABLE[extra])
    STAMP.write_text(f"{STAMP.read_text()} {extra}")


def python_arguments(arguments: "list[str]") -> "list[str]":
    if arguments[:1] != ["test"]:
        return ["-P", "-m", "desktop", *arguments]  # -P: nothing is imported from the working folder
    return ["-m", "pytest", "--numprocesses", "auto", "--maxprocesses", "8", *arguments[1:]]


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what meets an older Python
        sys.exit(f"MCTS Lab needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing, installing = arguments[:1] == ["test"], arguments[:1] == ["install"]
    try:
        if sys.platform == "linux" and not installing:
            install_system_libraries(QT_LIBRARIES if testing else {**QT_LIBRARIES, **X11_LIBRARIES})
        install_project()
        for extra in arguments[1:] if installing else TEST_EXTRAS if testing else ():
            install_extra(extra)
        if installing:
            return 0
        return subprocess.call([str(PYTHON), *python_arguments(arguments)], cwd=ROOT if testing else None)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
