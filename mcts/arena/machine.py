"""The computer that plays a game, in the words of a report."""

import functools
import os
import platform
import re
from contextlib import suppress
from pathlib import Path

import numba

import mcts


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@functools.cache
def this_machine() -> str:
    """Without its name or its user's, since reports are handed in."""
    return (
        f"{_processor()}, {cores()} core{'s' * (cores() > 1)}, {platform.platform(terse=True)}; "
        f"MCTS Lab {mcts.__version__}, Python {platform.python_version()}, Numba {numba.__version__}"
    )


def _processor() -> str:
    with suppress(OSError, IndexError):  # on Linux, `platform` knows only the architecture
        return str(re.findall(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text("utf-8"))[0])
    return platform.processor() or platform.machine()
