"""Reading and writing game files."""

import os
import warnings
from pathlib import Path

from mcts.records.charsets import decode
from mcts.records.formats import Collection, own_formats, parse_records
from mcts.records.json_format import to_json
from mcts.records.record import Record
from mcts.records.text import MAX_BYTES, check_limit, room_for
from mcts.system.storage import write_atomically


def read_records(path: str | os.PathLike[str]) -> list[Record]:
    """The games in a file of any format. A bad game among good ones is skipped with a warning that names it."""
    collection = read_collection(path)
    for problem in collection.problems:
        warnings.warn(f"{os.fspath(path)}: skipped {problem}", stacklevel=2)
    return collection.records


def read_collection(path: str | os.PathLike[str]) -> Collection:
    """Raises a ValueError that names the file and the cause if it holds no game that can be read."""
    try:
        with open(path, "rb") as file:
            limit = MAX_BYTES * room_for(file.peek().decode("latin-1"))
            check_limit(os.fstat(file.fileno()).st_size, limit, "bytes")
            data = file.read(limit + 1)
        check_limit(len(data), limit, "bytes")  # a pipe has no size
        return parse_records(decode(data))
    except OSError as error:
        raise ValueError(f"{os.fspath(path)}: {error.strerror or error}") from error
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


def write_record(record: Record, path: str | os.PathLike[str]) -> None:
    """Save in the format that the name's suffix stands for, or as JSON. On an OSError the old file is still whole."""
    savers = {kind.suffix: kind.save for kind in own_formats() if kind.save}
    write_text(path, savers.get(Path(path).suffix.lower(), to_json)(record))


def append_text(path: str | os.PathLike[str], text: str) -> None:
    """Add a game to a collection. It is on the disk when this returns."""
    with open(path, "ab") as file:
        file.write(text.encode("utf-8", "backslashreplace"))
        file.flush()
        os.fsync(file.fileno())


def write_text(path: str | os.PathLike[str], text: str) -> None:
    data = text.encode("utf-8", "backslashreplace")
    check_limit(len(data), MAX_BYTES * room_for(text), "bytes")  # or it could not be opened again
    write_atomically(path, data)
