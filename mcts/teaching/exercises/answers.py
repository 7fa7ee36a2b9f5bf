"""The right answer to a question, and how what somebody typed is read and compared with it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from mcts.teaching.exercises.move_names import UnreadableError, names_in, word_for_nothing
from mcts.teaching.explanation import listing, place
from mcts.teaching.iteration import Counts

LONGEST = 1000  # characters
_DECIMAL = r"\d{1,9}(?:[.,]\d{1,20})?|\.\d{1,20}"

Typing = Literal["number", "move", "moves", "line", "formula", "option"]


class Mark(NamedTuple):
    right: bool
    remark: str = ""


class Answer(Protocol):
    @property
    def typing(self) -> Typing:
        """What is typed, which tells a window what a click on a picture adds."""

    @property
    def key(self) -> str:
        """A right answer, as it is printed."""

    def mark(self, text: str) -> Mark:
        """Of text that has been through `tidied`; or for moves, in whose names capitals may matter, as it was typed."""


def tidied(text: str) -> str:
    if len(text) > LONGEST:
        raise UnreadableError(f"An answer has at most {LONGEST:,} characters.")
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d) ?½|½", ".5", text)).casefold()
    if not (text := " ".join(text.replace("\u200b", "").split())):
        raise UnreadableError("This has no answer yet.")
    return text.rstrip(". ") or text


def _moves_in(text: str, answer: "AnyMove | AllMoves | Path") -> list[str]:
    """The key is always read as it was meant, even if a move is named like the words between its moves."""
    return list(answer.right) if text.split() == answer.key.split() else names_in(text, answer.names)


def _number(text: str) -> float:
    return float(text.replace(",", "."))


@dataclass(frozen=True)
class Number:
    value: float
    within: float
    digits: int = 2
    """Decimals; 0 for a count."""
    typing: Typing = "number"

    @property
    def key(self) -> str:
        return f"{self.value:.{self.digits}f}"

    def read(self, text: str) -> float:
        last = re.split("[=≈~]|about|roughly", text)[-1].removesuffix("visits").replace(" ", "")
        if not self.digits:
            last = re.sub(r"[.,'](?=\d{3}\b)", "", last)  # 1,000 is a thousand
        found = re.fullmatch(rf"\+?({_DECIMAL})(?:[/⁄÷]({_DECIMAL})|(%))?", last.replace(",", ".", 1))
        if not found or (found[2] and not _number(found[2])) or (found[3] and not self.digits):
            raise UnreadableError(f"Type a number, such as {'0.75' if self.digits else '12'}.")
        return _number(found[1]) / (100 if found[3] else _number(found[2] or "1"))

    def mark(self, text: str) -> Mark:
        return Mark(abs(self.read(text) - self.value) <= self.within)


@dataclass(frozen=True)
class AnyMove:
    """Each of `right` will do. If there are none, the answer is "none"."""

    right: tuple[str, ...]
    names: tuple[str, ...]
    typing: Typing = "move"

    @property
    def key(self) -> str:
        return " or ".join(self.right) or word_for_nothing(self.names)

    def mark(self, text: str) -> Mark:
        given = set(_moves_in(text, self))
        right = given <= set(self.right) and bool(given) == bool(self.right)
        others = [move for move in self.right if move not in given]
        return Mark(right, f"Also right: {listing(others)}." if right and others else "")


@dataclass(frozen=True)
class AllMoves:
    """In any order."""

    right: tuple[str, ...]
    names: tuple[str, ...]
    typing: Typing = "moves"

    @property
    def key(self) -> str:
        return ", ".join(self.right) or word_for_nothing(self.names)

    def mark(self, text: str) -> Mark:
        return Mark(set(_moves_in(text, self)) == set(self.right))


@dataclass(frozen=True)
class Path:
    """Moves in order."""

    right: tuple[str, ...]
    names: tuple[str, ...]
    typing: Typing = "line"

    @property
    def key(self) -> str:
        return place(self.right)

    def mark(self, text: str) -> Mark:
        given = tuple(_moves_in(text, self))
        short = given and given != self.right and given == self.right[: len(given)]
        return Mark(given == self.right, "The path goes on from there." if short else "")


@dataclass(frozen=True)
class Tallies:
    """The wins/visits of some nodes, in order."""

    right: tuple[Counts, ...]
    typing: Typing = "number"

    @property
    def key(self) -> str:
        return ", ".join(map(str, self.right))

    def mark(self, text: str) -> Mark:
        pairs = re.findall(rf"(?<![a-z\d])({_DECIMAL}) ?(?:/|⁄|out of|of) ?(\d{{1,9}})", text)
        if not pairs:
            raise UnreadableError("Type wins/visits for each node, such as 2/3, 0.5/1.")
        given = [Counts(_number(wins), int(visits)) for wins, visits in pairs]
        if [each.visits for each in given] != [each.visits for each in self.right]:
            return Mark(False)
        # Wins that are not whole are drawn rounded.
        right = all(abs(a.wins - b.wins) <= 0.06 for a, b in zip(given, self.right, strict=True))
        return Mark(right, "" if right else "The visits are right. A node counts its own player's wins.")


@dataclass(frozen=True)
class OneOf:
    options: Sequence[str]
    right: str
    typing: Typing = "option"

    @property
    def key(self) -> str:
        return self.right

    def mark(self, text: str) -> Mark:
        """An option goes by its words, by the first of them, or by its letter on a printed sheet."""
        chosen = [each for index, each in enumerate(self.options) if text.strip("()") == letter(index)]
        chosen = chosen or [each for each in self.options if tidied(each).startswith(text)]
        if len(chosen) != 1:
            raise UnreadableError("Choose one of the options.")
        return Mark(chosen == [self.right])


def letter(index: int) -> str:
    return chr(ord("a") + index)
