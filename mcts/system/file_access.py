"""Tells listeners of each file that this process opens, by way of Python's audit events."""

import functools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, TypeAlias

Access: TypeAlias = Literal["read", "write", "either", "match"]
"""A database may be read or written. For "match", the path is a pattern of `glob`."""
Listener: TypeAlias = Callable[[str, Access], None]
"""Is given the path as it was written."""

_WRITING = os.O_WRONLY | os.O_RDWR
_EVENTS: dict[str, Callable[..., tuple[Any, Access]]] = {
    "open": lambda path, mode, flags: (path, "write" if flags & _WRITING else "read"),
    "os.rename": lambda source, target, *_: (target, "write"),
    "sqlite3.connect": lambda path: (path, "either"),
    "ctypes.dlopen": lambda path: (path, "read"),
    "glob.glob": lambda pattern, recursive: (pattern, "match"),
    "pathlib.Path.glob": lambda folder, pattern: (os.path.join(folder, pattern), "match"),
    "pathlib.Path.rglob": lambda folder, pattern: (os.path.join(folder, "**", pattern), "match"),
}
_listeners: list[Listener] = []
_telling = ContextVar("telling", default=False)
"""What a listener opens itself is not told. On Windows, finding the user's folders loads a library."""


def listen(listener: Listener) -> None:
    """From now on. To add a listener twice is the same as once."""
    _install_hook()
    if listener not in _listeners:
        _listeners.append(listener)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    listen(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


@functools.cache
def _install_hook() -> None:
    """Only once, since an audit hook cannot be removed."""
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or _telling.get():
        return
    path, access = _EVENTS[event](*arguments)
    if isinstance(path, str | bytes | os.PathLike):  # and not a file descriptor
        token = _telling.set(True)
        try:
            for listener in tuple(_listeners):
                listener(os.fsdecode(path), access)
        finally:
            _telling.reset(token)
