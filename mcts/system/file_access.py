"""Tells listeners of each file that this process opens, by way of Python's audit events."""

import functools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

Listener: TypeAlias = Callable[[str, bool], None]
"""Is given the path as it was written, and whether the file is being changed."""

_WRITING = os.O_WRONLY | os.O_RDWR
_EVENTS = frozenset({"open", "os.rename", "sqlite3.connect", "ctypes.dlopen"})
_listeners: list[Listener] = []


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
    if event not in _EVENTS:
        return
    path, writes = arguments[0], False
    if event == "open":
        writes = bool(arguments[2] & _WRITING)
    elif event == "os.rename":
        path, writes = arguments[1], True
    if isinstance(path, str | bytes | os.PathLike):  # and not a file descriptor
        for listener in tuple(_listeners):
            listener(os.fsdecode(path), writes)
