"""Moves a real search forwards and backwards, a phase at a time. Going back is replaying."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import msgspec

from mcts.engine import NO_BUDGET, PHASES, Analysis, Parameters, Search
from mcts.position import Position
from mcts.teaching.iteration import Iteration
from mcts.teaching.outlines import WIDE, Detail, Outline, outline
from mcts.teaching.recorder import record

STEPS = len(PHASES)  # in an iteration
LOGGED = 100  # iterations; a longer jump runs at full speed up to its last ones
LANDMARKS = 1000  # iterations between the places at which a copy may be kept to replay from
SLICE = 0.1  # seconds


@dataclass(frozen=True, eq=False)
class Moment:
    """All that there is to show at one step. It does not change, so another thread may read it."""

    step: int
    earliest: int
    ended: bool
    parameters: Parameters
    outline: Outline
    analysis: Analysis
    log: tuple[Iteration, ...]
    """The latest iterations. The last is the one in hand, perhaps unfinished."""

    @property
    def position(self) -> Position:
        return self.outline.position

    @property
    def iteration(self) -> Iteration | None:
        return self.log[-1] if self.log else None


class Stepper:
    """`step` counts the phases run, so iteration n is over at step 4n. There is no budget, and one thread."""

    def __init__(self, position: Position, parameters: Parameters, *, logged: int = LOGGED) -> None:
        endless = NO_BUDGET.given_to(msgspec.structs.replace(parameters, threads=1, batch=1))
        self.search = _for_stepping(Search(position, endless))
        self.parameters = msgspec.structs.replace(self.search.parameters, seed=self.search.seed)
        self.step = self.earliest = 0
        self._logged = logged
        self._origin: Search | None = None  # where replays start, if they cannot start from the seed
        self._landmark: Search | None = None
        self._log: dict[int, Iteration] = {}
        self._current: Iteration | None = None
        self._phases: Iterator[Iteration] = iter(())

    @classmethod
    def continuing(cls, search: Search) -> "Stepper":
        """Step on from a copy of a paused search."""
        stepper = cls(search.position, msgspec.structs.replace(search.parameters, seed=search.seed))
        if search.provisional:  # what it has done would not be repeated
            return stepper
        stepper.search = search.copy(**NO_BUDGET._asdict(), batch=1)
        stepper.search.keep_one_thread()
        _for_stepping(stepper.search)
        stepper.step = STEPS * stepper.search.iterations
        asked = search.parameters
        if asked.threads > 1 or asked.reuse or asked.network:  # the seed alone would not repeat it
            stepper._origin, stepper.earliest = stepper.search.copy(), stepper.step
        return stepper

    def twin(self, step: int) -> "Stepper":
        """The same search at or before `step`, to be stepped on its own. It keeps no log."""
        twin = Stepper(self.search.position, self.parameters, logged=0)
        twin._origin, twin._landmark, twin.earliest = self._origin, self._landmark, self.earliest
        twin._rewind(step)
        return twin

    @property
    def ended(self) -> bool:
        """Whether the root is proven, so that there are no more steps."""
        return self.step % STEPS == 0 and self.search.proven

    def go_to(self, step: int, seconds: float | None = None) -> bool:
        """Go to a step, or as near as there is one. Returns False if the time ran out first: call it again."""
        self.search.prepare()
        deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
        step = max(step, self.earliest)
        if step < self.step:
            self._rewind(step)
        last = -(-step // STEPS)
        while self.step < step and not self.ended:
            if self.step % STEPS or not self._hurry(step // STEPS, last):
                self._run_phase()
                if self._current and self.step % STEPS == 0:
                    self._log[self._current.number] = self._current
            if time.monotonic() > deadline and self.step < step:
                return False
        if self.step < step and self._logged and self._current is None and self.step > self.earliest:
            ending = self.step  # the proof came at full speed, so go over its last iterations again
            self._rewind(ending - STEPS)
            return self.go_to(ending)
        self._log = {n: each for n, each in self._log.items() if abs(n - last) <= self._logged or self.ended}
        return True

    def iterations(self, count: int) -> Iterator[Iteration]:
        """Finish this many more iterations, and yield each."""
        for _ in range(count):
            if self.ended:
                return
            for _ in range(STEPS - self.step % STEPS):
                self._run_phase()
            assert self._current is not None
            yield self._current

    def moment(self, detail: Detail | None = None) -> Moment:
        """The present step, with an outline that includes the iteration's own nodes."""
        detail, current, log = detail or Detail(), self._current, []
        if current is not None:
            log = [current]
            while len(log) < self._logged and log[-1].number - 1 in self._log:
                log.append(self._log[log[-1].number - 1])
            added = current.expansion.added if current.expansion else ()
            kept = {current.path, *(added if len(added) <= 2 * WIDE else added[:WIDE])}
            kept |= {current.simulation.start} if current.simulation else set()
            detail = replace(detail, kept=detail.kept | kept)
        tree, analysis = outline(self.search, detail), self.search.snapshot()
        return Moment(self.step, self.earliest, self.ended, self.parameters, tree, analysis, tuple(log[::-1]))

    def _run_phase(self) -> None:
        if self.step % STEPS == 0:
            self._phases = record(self.search)
        self._current = next(self._phases)
        self.step += 1

    def _hurry(self, whole: int, last: int) -> bool:
        """Run at full speed towards the end of iteration `whole`, but not over one that the log wants."""
        done = self.search.iterations
        wanted = range(max(done, last - self._logged) + 1, last + 1)
        goal = next((n - 1 for n in wanted if n == last or n not in self._log), whole)
        landmark = (last - LOGGED) // LANDMARKS * LANDMARKS
        if goal <= done:
            return False
        self.search.run((landmark if done < landmark < goal else goal) - done, SLICE)
        self.step, self._current = STEPS * self.search.iterations, None
        if self.search.iterations == landmark:
            self._landmark = self.search.copy()
        return True

    def _rewind(self, step: int) -> None:
        if self._landmark is not None and STEPS * self._landmark.iterations >= step:
            self._landmark = None
        start = self._landmark or self._origin
        self.search = start.copy() if start else _for_stepping(Search(self.search.position, self.parameters))
        self.search.prepare()
        self.step, self._current = STEPS * self.search.iterations, None


def _for_stepping(search: Search) -> Search:
    search.in_phases = True
    search.warm_up(exact=True)
    return search
