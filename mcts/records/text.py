"""From a file's bytes to clean text, the limits on what is read, and places in that text."""

import bisect
import codecs
import re
from functools import cached_property

MAX_BYTES = 32_000_000
MAX_GAMES = 100_000
"""In one file, counting each variation as a game."""
MAX_NODES = 100_000
"""In one game."""
MAX_NESTING = 10_000
"""Of variations within variations."""

_MARKS = (  # UTF-32's marks come first, because one of them starts with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(
    rb"(?i)CA\[\s*(iso-8859-(?!1\b)\d+|(?:windows-|cp)\d+|koi8-[ru]|gb\w+|big5|shift.jis|euc-\w+)\s*\]"
)
_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)
}


class LimitError(ValueError):
    """The input is past a limit, so none of it is read."""


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise LimitError(f"too large: the limit is {limit:,} {what}")


def decode(data: bytes) -> str:
    """Text in whichever encoding it was saved."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    even, odd = data[0:200:2], data[1:200:2]
    if max(even.count(0), odd.count(0)) > len(even) / 2:  # UTF-16 with no mark: every other byte is zero
        return data.decode("utf-16-be" if even.count(0) > odd.count(0) else "utf-16-le", "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return _decode_legacy(data)


def _decode_legacy(data: bytes) -> str:
    if declared := _DECLARED.search(data):
        try:
            return data.decode(declared[1].decode("latin-1"), "replace")
        except (LookupError, ValueError):
            pass
    # Files joined from several sources mix UTF-8 with Latin-1, so only the stray bytes are taken as Latin-1.
    return data.decode("utf-8", "surrogateescape").translate(_STRAY_BYTES)


def quoted(text: str) -> str:
    """A piece of the input, short enough for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


class Text:
    """Input with plain line ends, which can say where an offset is."""

    def __init__(self, content: str) -> None:
        self.content = content.lstrip("\ufeff").rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")

    def place(self, offset: int) -> str:
        line = bisect.bisect_right(self._line_starts, offset)
        return f"line {line}, column {offset - self._line_starts[line - 1] + 1}"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.content))]
