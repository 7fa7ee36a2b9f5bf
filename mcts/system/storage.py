"""Reading text however it was saved, and writing files so that a failure leaves the old one whole."""

import contextlib
import csv
import errno
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_DRAFT = ".mcts-lab.tmp"
_ABANDONED_SECONDS = 3600
_WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.0, 1.0, 1.5)  # seconds between attempts

T = TypeVar("T")


def decode(data: bytes) -> str:
    """Text in whichever encoding it was saved."""
    import chardet  # slow to load, and most commands read no file

    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1, prefer_superset=True
    )
    if found["encoding"] is None:
        raise ValueError("it is not a text file")
    return data.decode(found["encoding"], "replace")


def require_writable(path: Path, example: str) -> None:
    """For before long work. `example` is a name to suggest in place of a folder's."""
    if path.is_dir():
        raise ValueError(f"{path} is a folder; name a file, such as {example}")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise ValueError(f"cannot write {path}: its folder is missing or read-only")


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A draft to write beside the file. It takes the file's place only once it is safely on the disk."""
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe is written to, never replaced
        yield Path(path)
        return
    target = Path(os.path.realpath(path))  # a link to the file stays a link
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}{_DRAFT}")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only")
        draft.touch(exist_ok=False)
        _remove_abandoned(draft)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):
            shutil.copymode(target, draft)
        patiently(lambda: os.replace(draft, target))
    except OSError as error:  # name the user's file, not the draft
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def patiently(change: Callable[[], T]) -> T:
    """Rename, replace or delete a file. Windows refuses while a reader, such as a virus scanner, has it open."""
    for seconds in _WAITS:
        with contextlib.suppress(PermissionError):
            return change()
        time.sleep(seconds)
    return change()


def _remove_abandoned(draft: Path) -> None:
    """The drafts that killed programs left beside this new one. A recent one may still be being written."""
    with contextlib.suppress(OSError):
        now = draft.stat().st_mtime  # a file server has its own clock
        for name in os.listdir(draft.parent):
            if name.endswith(_DRAFT):
                with contextlib.suppress(OSError):
                    if (other := draft.with_name(name)).stat().st_mtime < now - _ABANDONED_SECONDS:
                        other.unlink()


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def write_table(path: str | os.PathLike[str], rows: Iterable[Sequence[Any]]) -> None:
    """CSV in UTF-8, with the mark by which spreadsheets recognise it."""
    with replacing(path) as draft, draft.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows(map(_as_text, row) for row in rows)


def _as_text(cell: Any) -> Any:
    """An apostrophe stops a spreadsheet from running a name such as =best as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell


def describe_error(error: Exception) -> str:
    """An error in words, without Python's "[Errno 2]"."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
