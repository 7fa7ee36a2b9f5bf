"""Defending one connection against intrusions, on a copy of the board that leaves the game alone."""

from random import Random

import mcts
from desktop.features.connections.sentences import either, opponent
from desktop.ui.formatting import plural
from mcts.games.hex.proofs.strategy import Status, Strategy


class Practice:
    def __init__(self, start: mcts.Position, strategy: Strategy, chance: Random) -> None:
        board = start.to_dict()
        self.start, self.original = start, strategy
        self.strategy = strategy
        self.shown = strategy
        """The strategy before the last intrusion; the present one would give the answer away."""
        self.intrusion: str | None = None
        self.wrong: str | None = None
        """The last answer, if it was wrong."""
        self.answers = self.mistakes = 0
        self.position = start
        self._chance = chance
        self._stones = {colour: list(board[colour]) for colour in ("black", "white")}
        self._set_up()

    @property
    def intruder_to_move(self) -> bool:
        return self.strategy.status is Status.SAFE

    def intrude(self) -> None:
        """Play for the opponent, where it forces a reply if any cell does."""
        cells = sorted(self.strategy.formula.cells)
        self.intrusion = self._chance.choice([cell for cell in cells if self.strategy.answer(cell)] or cells)
        self._place(opponent(self.strategy.colour), self.intrusion)

    def answer(self, cell: str) -> None:
        """A wrong answer is counted but not played."""
        taken = any(cell in stones for stones in self._stones.values())
        if self.strategy.status is not Status.OPEN or taken:
            return
        if self.strategy.play(self.strategy.colour, cell).status is Status.GIVEN_UP:
            self.wrong = cell
            self.mistakes += 1
        else:
            self.intrusion = self.wrong = None
            self.answers += 1
            self._place(self.strategy.colour, cell)
            self.shown = self.strategy

    def sentence(self) -> str:
        owner, intruder = self.strategy.colour.title(), opponent(self.strategy.colour).title()
        if self.strategy.status is Status.COMPLETE:
            return f"Complete: {plural(self.answers, 'right answer')} and {plural(self.mistakes, 'mistake')}."
        if self.wrong:
            return f"{self.wrong} would give this strategy up. It needs {either(self.strategy.replies)}, now marked."
        if self.intruder_to_move:
            return f"It holds. {intruder} is about to intrude…"
        if self.intrusion:
            return f"{intruder} intrudes at {self.intrusion}. Click {owner}'s answer."
        return f"You are {owner}. Click the move that makes this connection full."

    def _place(self, colour: str, cell: str) -> None:
        self._stones[colour].append(cell)
        self.strategy = self.strategy.play(colour, cell)
        self._set_up()

    def _set_up(self) -> None:
        size = self.start.options["size"]
        self.position = mcts.new_game("hex", size=size, to_move=self.strategy.colour, **self._stones)
