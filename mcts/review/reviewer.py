"""The order of the work: from the end backwards, and then wherever a verdict is in doubt."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count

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
TELL_EVERY = 0.2  # seconds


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
        self._choices = {
            known: known.parent
            for known in self.line
            if known.parent and known.parent.position.to_move != CHANCE
        }
        """Each position that a player's move led to, and the one before it."""
        self._reached = 0

    def run(self, progress: Callable[[Review], object] | None = None) -> Review:
        """If it is stopped, what has been found so far."""
        told = -math.inf
        with contextlib.suppress(StoppedError):
            for _ in chain(self._go_backwards(), self._settle_doubts()):
                if progress and time.perf_counter() > told + TELL_EVERY:
                    progress(self._so_far())
                    told = time.perf_counter()
            for (
                after,
                before,
            ) in self._choices.items():  # a late proof may have left a mistake with no better move
                self.judge(before, after.move, 1)
            return report(self.line, self.settings, 1.0)
        return self._so_far()

    def judge(self, before: Known, move: str, rounds: int) -> Verdict:
        """The verdict on one move, after as many rounds as it takes, up to `rounds`."""
        after = before.after(move)
        if before.proof:
            self.inquiry.try_to_prove(after, ATTEMPT)
        while not (found := verdict_on(before, move)) or (found.doubt > SETTLED and found.rounds < rounds):
            self._compare(before, after)
        if found.grade and found.best == move:
            self.inquiry.name_best(before, ATTEMPT)
        return verdict_on(before, move) or found

    def _go_backwards(self) -> Iterator[None]:
        failures = 0
        for known, after in zip(self.line[::-1], [None, *self.line[::-1]], strict=False):
            self.inquiry.sample(known, 0)
            if not known.proof and failures < PATIENCE:
                self.inquiry.try_to_prove(known, ATTEMPT)
            failures = 0 if known.proof else failures + 1
            if after and after in self._choices:
                self.judge(known, after.move, 1)
            self._reached += 1
            yield

    def _settle_doubts(self) -> Iterator[None]:
        """A late proof may refute samples, so what has none is made good whatever the budget."""
        verdicts: dict[Known, Verdict | None] = {}
        proofs = -1
        while True:
            if proofs != (proofs := sum(known.proof is not None for known in self.line)):
                verdicts = {after: verdict_on(before, after.move) for after, before in self._choices.items()}
            urgency = {after: _urgency(verdict) for after, verdict in verdicts.items()}
            worst = max(urgency, key=urgency.__getitem__, default=None)
            if worst and urgency[worst] > (0 if self.inquiry.spent < self._allowance else 1):
                self._compare(self._choices[worst], worst)
                for after in verdicts.keys() & {self._choices[worst], worst, *worst.children.values()}:
                    verdicts[after] = verdict_on(self._choices[after], after.move)
            elif bare := [known for known in self.line if not (known.proof or known.samples)]:
                self.inquiry.sample(bare[-1], 0)
            elif not self._prove_further():
                return
            yield

    def _prove_further(self) -> bool:
        """What is left of the budget goes on the last open position before a proven one. False if nothing is."""
        edges = [before for after, before in self._choices.items() if after.proof and not before.proof]
        effort = min(max(2 * edges[-1].effort, ATTEMPT), self._allowance - self.inquiry.spent) if edges else 0
        if not edges or effort <= edges[-1].effort:
            return False
        self.inquiry.try_to_prove(edges[-1], effort)
        return True

    def _compare(self, before: Known, after: Known) -> None:
        """One more round: let a search choose a move, and search what follows both that and the move played."""
        sample = self.inquiry.sample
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
        """For samples: the whole budget less what went on proofs, which must not starve a very short game."""
        whole = sum(known.position.to_move not in (None, CHANCE) for known in self.line)
        return max(whole - self.inquiry.spent_proving, min(whole, 3))

    def _so_far(self) -> Review:
        first_pass = self._reached / len(self.line)
        doubts = self.inquiry.spent / max(self._allowance, 1) if first_pass == 1 else 0
        return report(self.line, self.settings, min(0.99, max(first_pass / 3, doubts)))


def _urgency(verdict: Verdict | None) -> float:
    """What one more round is worth: each tells less than the last."""
    if verdict is None:
        return math.inf
    return verdict.doubt / verdict.rounds if verdict.doubt > SETTLED and verdict.rounds < MOST_ROUNDS else 0.0


def _start(position: Position) -> Known:
    known = Known(position)
    if position.is_over:
        known.prove(Proof(final_values(position)))
    return known
