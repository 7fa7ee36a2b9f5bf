"""Event handlers that call a game's rules, which may be a plug-in's and raise anything."""

import functools
import sys
from collections.abc import Callable
from typing import ParamSpec

from PySide6.QtCore import QTimer

P = ParamSpec("P")


def contained(handler: Callable[P, None]) -> Callable[P, None]:
    """Report an exception once the event is over. On Python 3.11, one that leaves a handler can crash PySide."""

    @functools.wraps(handler)
    def handle(*arguments: P.args, **keywords: P.kwargs) -> None:
        try:
            handler(*arguments, **keywords)
        except Exception as error:
            QTimer.singleShot(0, functools.partial(sys.excepthook, type(error), error, error.__traceback__))

    return handle
