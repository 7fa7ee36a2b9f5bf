"""Defending one connection against intrusions, on a copy of the board that leaves the game alone."""

from random import Random

import mcts
from desktop.features.connections.sentences import either, opponent
from desktop.ui.formatting import plural
from mcts.games.hex.proofs.defence import Defence
from mcts.games.hex.proofs.strategy import Status, Strategy

THREATS_TRIED = 8  # each costs an H-search


class Practice:
    def __init__(self, start: mcts.Position, strategy: Strategy, chance: Random) -> None:
        self.original = strategy
        self.defence = Defence.of(start, strategy)
        self.shown = strategy
        """The strategy before the last intrusion; the present one would give the answer away."""
        self.intrusion: str | None = None
        self.wrong: str | None = None
        """The last answer, if it was not accepted."""
        self.replies: list[str] = []
        """After such an answer, those in the carrier that would be."""
        self.answers = self.mistakes = 0
        self.position = start
        self._chance = chance
        self._undecided = False
        self._take(self.defence)

    @property
    def strategy(self) -> Strategy:
        return self.defence.strategy

    @property
    def intruder_to_move(self) -> bool:
        return self.strategy.status is Status.SAFE

    def intrude(self) -> None:
        """Play for the opponent, where it forces a reply if any cell does."""
        cells = sorted(self.strategy.formula.cells)
        self._chance.shuffle(cells)
        cells.sort(key=lambda cell: self.strategy.answer(cell) is None)
        self.intrusion = next(filter(self.defence.is_threat, cells[:THREATS_TRIED]), cells[0])
        self._take(self.defence.play(opponent(self.strategy.colour), self.intrusion))

    def answer(self, cell: str) -> None:
        """A wrong answer is counted but not played."""
        if self.strategy.status is not Status.OPEN or cell not in self.defence.empty:
            return
        after = self.defence.play(self.strategy.colour, cell)
        if after.strategy.failure:
            self.wrong, self._undecided = cell, after.strategy.failure is Status.LEFT
            self.replies = self.replies or self.defence.replies_inside()
            self.mistakes += not self._undecided
        else:
            self.intrusion = self.wrong = None
            self.answers += 1
            self.replies = []
            self._take(after)
            self.shown = self.strategy

    def sentence(self) -> str:
        owner, intruder = self.strategy.colour.title(), opponent(self.strategy.colour).title()
        if self.strategy.status is Status.COMPLETE:
            return f"Complete: {plural(self.answers, 'right answer')} and {plural(self.mistakes, 'mistake')}."
        if self.wrong:
            verdict = (
                "is too hard to judge" if self._undecided else f"lets {intruder} cut through the shaded cells"
            )
            replies = either(self.replies) if len(self.replies) < 5 else "Any marked cell"
            return f"{self.wrong} {verdict}. {replies} keeps the connection."
        if self.intruder_to_move:
            return f"It holds. {intruder} is about to intrude…"
        if self.intrusion:
            return f"{intruder} intrudes at {self.intrusion}. Click {owner}'s answer."
        return f"You are {owner}. Click the move that makes this connection full."

    def _take(self, defence: Defence) -> None:
        self.defence = defence
        black, white = map(defence.board.named, defence.stones)
        self.position = mcts.new_game(
            "hex", size=defence.board.size, black=black, white=white, to_move=self.strategy.colour
        )
