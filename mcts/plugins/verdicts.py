"""Passed trials, remembered in the cache folder. One that is missing, damaged or stale only costs a trial."""

import contextlib
import hashlib
import os
import sys
import time
from pathlib import Path

import msgspec

from mcts.locations import cache_folder
from mcts.native import hooks
from mcts.plugins.plugin import Plugin
from mcts.storage import write_atomically

VERSION = 1
_KEEP_SECONDS = 30 * 24 * 3600


class Verdict(msgspec.Struct, frozen=True):
    plugin: Plugin
    passed: list[str]
    games: int
    seconds: float
    files: list[str]
    """All that the trial imported, this package and Numba among it, and what the plug-in opened as it loaded."""


def recall(path: str, source: str) -> Verdict | None:
    """The verdict on this source, unless a file that went into it has changed."""
    try:
        seal, _, body = _file(path, source).read_bytes().partition(b"\n")
        verdict = msgspec.json.decode(body, type=Verdict)
        return verdict if seal == _seal(body, _stamps(verdict.files)) else None
    except (OSError, ValueError):
        return None


def remember(verdict: Verdict, started: int) -> None:
    """Unless a file has changed since the trial `started`, when nobody knows which version was tried."""
    file, stamps = _file(verdict.plugin.path, verdict.plugin.source), _stamps(verdict.files)
    if any(started < changed <= time.time_ns() for changed, _ in stamps):
        return
    body = msgspec.json.encode(verdict)
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, _seal(body, stamps) + b"\n" + body)
        for other in file.parent.glob("*.trial"):
            if other.stat().st_mtime < time.time() - _KEEP_SECONDS:
                other.unlink()


def forget(path: str, source: str) -> None:
    with contextlib.suppress(OSError):
        _file(path, source).unlink()


def _file(path: str, source: str) -> Path:
    switches = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    places = __file__, sys.path  # they decide which files an import finds
    key = repr((VERSION, path, source, sys.version, places, switches, sorted(hooks.ON)))
    return cache_folder() / f"plugin-{hashlib.sha256(key.encode()).hexdigest()[:32]}.trial"


def _stamps(files: list[str]) -> list[tuple[int, int]]:
    """When each was changed, and its size."""
    stamps = []
    for file in files:
        try:
            status = os.stat(file)
            stamps.append((status.st_mtime_ns, status.st_size))
        except OSError:
            stamps.append((0, -1))
    return stamps


def _seal(body: bytes, stamps: list[tuple[int, int]]) -> bytes:
    return hashlib.sha256(body + repr(stamps).encode()).hexdigest().encode()
