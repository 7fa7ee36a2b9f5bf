"""Reads the moves that a typed answer names. A user's game may name a move by any word or sign."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from mcts.teaching.explanation import listing

_NOTHING = ("none", "nothing", "no move", "no", "no key", "-", "–", "—", "n/a", "∅", "{}")
_SEPARATOR = re.compile(r"\b(?:and|or|then|the|root)\b|->|=>|[\s,;.:*&|/(){}\[\]'\"+>›→–—-]", re.IGNORECASE)


class UnreadableError(ValueError):
    """What was typed is no answer to this question, so it is neither right nor wrong."""


class _Name(NamedTuple):
    name: str
    exactly: re.Pattern[str]
    loosely: re.Pattern[str]
    """In any capitals, and with or without a space between a letter and a number."""


def word_for_nothing(names: Collection[str]) -> str:
    """One that is not the name of a move."""
    taken = {_plain(name).casefold() for name in names}
    return next((word for word in _NOTHING if word not in taken), _NOTHING[0])


def names_in(text: str, names: Collection[str]) -> list[str]:
    """The moves that a text names, in its order, whatever stands between them."""
    text, known = _plain(text), [_patterns(name) for name in names if _plain(name)]
    bare = text.rstrip(". ").casefold()
    if bare in _NOTHING and not any(each.loosely.fullmatch(bare) for each in known):
        return []
    found, at = [], 0
    while at < len(text):
        candidates, end = _longest_names(text, at, known)
        separator = _SEPARATOR.match(text, at)
        if separator and separator.end() > end:  # so a move called "or" is a move, but one called "o" is not
            at = separator.end()
            continue
        if not candidates:
            raise UnreadableError(f"“{text[at:].split()[0][:20]}” is not one of {listing(list(names))}.")
        if len(candidates) > 1:
            raise UnreadableError(f"“{text[at:end]}” may be {' or '.join(candidates)}: type it exactly.")
        found.append(candidates[0])
        at = end
    return found


def _longest_names(text: str, at: int, known: list[_Name]) -> tuple[list[str], int]:
    """The names that stand here, and where they end. One that is typed exactly comes before the others."""
    ends = {each: match.end() for each in known if (match := each.loosely.match(text, at))}
    end = max(ends.values(), default=at)
    longest = [each for each in ends if ends[each] == end]
    exact = [each for each in longest if each.exactly.fullmatch(text, at, end)]
    return [each.name for each in exact or longest], end


def _patterns(name: str) -> _Name:
    plain = _plain(name)
    parts = re.split(r"(?<=[^\W\d]) ?(?=\d)|(?<=,) ?", plain)
    loose = " ?".join(map(re.escape, filter(None, parts)))
    if plain[-1].isdecimal():
        loose += r"(?!\d)"  # a1 is not the start of a10
    return _Name(name, re.compile(re.escape(plain)), re.compile(loose, re.IGNORECASE))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("\u200b", "").split())
