"""Reading an AND/OR formula as people write it, and marking it by what it means."""

import re
from dataclasses import dataclass

from mcts.games.hex.teaching.carrier import Carrier
from mcts.teaching.exercises.answers import Mark, Typing
from mcts.teaching.exercises.move_names import UnreadableError
from mcts.teaching.explanation import listing

DEEPEST = 30
_SIGNS = {
    "∧": r"\\(?:wedge|land)|and|&&?|/\\|[∧⋀^*·×∩]",
    "∨": r"\\(?:vee|lor)|or|\|\|?|\\/|[∨⋁v+/∪]",
    "(": r"[(\[{]",
    ")": r"[)\]}]",
    ",": r"[,;]",
}
_TOKEN = re.compile(r"[a-s]\d+|" + "|".join(_SIGNS.values()) + r"|\w+|[^\s$]")


class _Reader:
    """Reads straight into a truth table. AND binds tighter than OR, and may be left out before a bracket."""

    def __init__(self, text: str, carrier: Carrier) -> None:
        self._carrier, self._always = carrier, (1 << len(carrier.subsets)) - 1
        self._tokens = [
            next((sign for sign, spellings in _SIGNS.items() if re.fullmatch(spellings, token)), token)
            for token in reversed(_TOKEN.findall(text))
        ]

    def whole(self) -> int:
        goal = self._any(0)
        if self._tokens:
            extra = self._tokens[-1][:20]
            raise UnreadableError(
                "A bracket is closed twice." if extra == ")" else f"Put ∧ or ∨ at “{extra}”."
            )
        return goal

    def _take(self, sign: str) -> bool:
        return self._tokens[-1:] == [sign] and bool(self._tokens.pop())

    def _any(self, depth: int) -> int:
        goal = self._all(depth)
        while self._take("∨"):
            goal |= self._all(depth)
        return goal

    def _all(self, depth: int) -> int:
        goal = self._term(depth)
        while self._take("∧") or self._tokens[-1:] == ["("]:
            goal &= self._term(depth)
        return goal

    def _term(self, depth: int) -> int:
        if depth > DEEPEST:
            raise UnreadableError(f"Brackets go at most {DEEPEST} deep.")
        if not self._tokens:
            raise UnreadableError("The formula stops short: a cell is missing at its end.")
        token = self._tokens.pop()
        if token == "(":
            return self._closed(self._any(depth + 1))
        if token in ("∧", "∨") and self._take("("):  # as in and(d2, or(c3, d3))
            goal = self._term(depth + 1)
            while self._take(",") or self._tokens[-1:] not in ([], [")"]):
                other = self._term(depth + 1)
                goal = goal & other if token == "∧" else goal | other
            return self._closed(goal)
        if token in self._carrier.cells:
            return self._carrier.holding(token)
        if token in self._carrier.stones:
            return self._always
        if token in _SIGNS:
            raise UnreadableError(f"A cell is missing before “{token}”.")
        raise UnreadableError(f"“{token[:20]}” is not one of the shaded cells, nor “and” or “or”.")

    def _closed(self, goal: int) -> int:
        if not self._take(")"):
            raise UnreadableError(
                f"Put ∧ or ∨ at “{self._tokens[-1][:20]}”." if self._tokens else "A bracket is not closed."
            )
        return goal


@dataclass(frozen=True)
class AnyFormula:
    """Right if it proves the connection: whatever makes it true joins the ends, and its owner can make it true."""

    key: str
    carrier: Carrier
    full: bool
    typing: Typing = "formula"

    def mark(self, text: str) -> Mark:
        carrier = self.carrier
        goal = _Reader(text, carrier).whole()
        if false := [subset for subset in carrier.subsets if (goal & ~carrier.joins) >> subset & 1]:
            cells = carrier.named(min(false, key=int.bit_count))
            held = f"just {listing(cells)}" if cells else "no new stone"
            return Mark(False, f"With {held} your formula is true, but the ends are not joined.")
        if self.full and (cuts := carrier.cuts(goal)):
            return Mark(False, f"After an intrusion at {cuts[0]}, your formula cannot be forced.")
        if not carrier.keys(goal):
            return Mark(False, "Your formula would join the ends, but no first move forces it.")
        return Mark(True)
