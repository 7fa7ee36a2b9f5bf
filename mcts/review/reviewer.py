"""The order of the work: from the end backwards, and then wherever a verdict is in doubt."""

import contextlib
from collections.abc import Callable, Sequence
from itertools import count

from mcts.engine import Parameters
from mcts.game import CHANCE, Proof
from mcts.position import Position
from mcts.review.inquiry import Inquiry, StoppedError
from mcts.review.knowledge import Known, final_values
from mcts.review.reporting import report
from mcts.review.result import Review, Settings
from mcts.review.verdict import Verdict, verdict_on

ATTEMPT = 2.0
"""The effort, in positions' budgets, of an attempt to push the proven stretch of the game one move back."""
PATIENCE = 2
"""After this many such attempts have failed in a row, earlier positions get none."""
SETTLED = 0.002
"""A verdict with less `doubt` than this gets no more rounds."""
MOST_ROUNDS = 30


class Reviewer:
    """Reviews one line of a game, with the budget in `parameters` for each position on average."""

    def __init__(
        self, line: Sequence[Position], parameters: Parameters, stopped: Callable[[], bool] = lambda: False
    ) -> None:
        if line[0].hides:
            raise ValueError(
                f"{line[0].spec.title} cannot be reviewed: it has hidden information, and a review would judge "
                "each move by what its player could not see"
            )
        self.settings = Settings(parameters.iterations, parameters.seconds, parameters.seed or 0)
        self.inquiry = Inquiry(line[0], parameters, stopped)
        self.line: list[Known] = []
        for position in line:
            follows = (
                self.line and position.history and position.history[:-1] == line[len(self.line) - 1].history
            )
            self.line.append(self.line[-1].after(position.history[-1]) if follows else _start(position))
        self._choices = [
            known for known in self.line if known.parent and known.parent.position.to_move != CHANCE
        ]
        """Each position that a player's move led to."""
        self._reached = 0

    def run(self, progressed: Callable[[Review], object] | None = None) -> Review:
        """If it is stopped, what has been found so far."""
        tell = (lambda: progressed(self._report())) if progressed else lambda: None
        with contextlib.suppress(StoppedError):
            self._go_backwards(tell)
            self._settle_doubts(tell)
            for after in self._choices:
                self.judge(after.parent or after, after.move, 1)
            return report(self.line, self.settings, 1.0)
        return self._report()

    def judge(self, before: Known, move: str, rounds: int) -> Verdict:
        """The verdict on one move, after as many rounds as it takes, up to `rounds`."""
        after = before.after(move)
        if before.proof:
            self.inquiry.try_to_prove(after, ATTEMPT)
        while not (found := verdict_on(before, move)) or (found.doubt > SETTLED and found.rounds < rounds):
            self._compare(after)
        if found.grade and found.best == move:
            self.inquiry.name_best(before, ATTEMPT)
        return verdict_on(before, move) or found

    def _go_backwards(self, tell: Callable[[], object]) -> None:
        failures = 0
        for known in reversed(self.line):
            self.inquiry.sample(known, 0)
            if not known.proof and failures < PATIENCE:
                self.inquiry.try_to_prove(known, ATTEMPT)
            failures = 0 if known.proof else failures + 1
            for move, after in list(known.children.items()):
                if after in self._choices:
                    self.judge(known, move, 1)
            self._reached += 1
            tell()

    def _settle_doubts(self, tell: Callable[[], object]) -> None:
        """A late proof may refute samples, so what has none is made good whatever the budget."""
        while True:
            verdicts = {
                after: verdict_on(after.parent, after.move) for after in self._choices if after.parent
            }
            doubts = {
                after: found.doubt / found.rounds  # each further round tells less
                for after, found in verdicts.items()
                if found and found.doubt > SETTLED and found.rounds < MOST_ROUNDS
            }
            if bare := [known for known in self.line if known.values is None]:
                self.inquiry.sample(bare[-1], 0)
            elif unjudged := [after for after, found in verdicts.items() if not found]:
                self._compare(unjudged[-1])
            elif doubts and self.inquiry.spent < self._allowance:
                self._compare(max(doubts, key=doubts.__getitem__))
            else:
                return
            tell()

    def _compare(self, after: Known) -> None:
        """One more round: let a search choose a move, and search what follows both that and the move played."""
        before, sample = after.parent, self.inquiry.sample
        assert before is not None
        wanted = (found.rounds if (found := verdict_on(before, after.move)) else 0) + 1
        for number in count():
            best = sample(before, number).best
            if best != after.move:
                sample(after, number)
                sample(before.after(best) if best else before, number)
            if (found := verdict_on(before, after.move)) and (found.rounds >= wanted or not found.noise):
                return

    @property
    def _allowance(self) -> float:
        """For samples: the whole budget, less what went on proofs."""
        return (
            sum(known.position.to_move not in (None, CHANCE) for known in self.line)
            - self.inquiry.spent_proving
        )

    def _report(self) -> Review:
        first_pass = self._reached / len(self.line)
        doubts = self.inquiry.spent / max(self._allowance, 1) if first_pass == 1 else 0
        return report(self.line, self.settings, min(0.99, max(first_pass / 3, doubts)))


def _start(position: Position) -> Known:
    known = Known(position)
    if position.is_over:
        known.prove(Proof(final_values(position)))
    return known
