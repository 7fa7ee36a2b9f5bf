"""The figures of a row that can be plotted, and the scales to plot them on."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mcts.arena.plan import Plan
from mcts.arena.report import duration, what_counts, what_scores
from mcts.arena.results import Row
from mcts.arena.statistics import Interval

WIN_RATE, ELO, SCORE, TIME = "Win rate", "Elo", "Mean score", "Time per decision"


class Measure(NamedTuple):
    title: str
    meaning: str
    """A sentence for a caption."""
    of: Callable[[Row], Interval]
    format: Callable[[float], str]
    even: float | None = None
    """Its value between equal opponents."""
    limits: tuple[float, float] = (-math.inf, math.inf)
    estimated: bool = True
    """Whether it comes with an interval."""

    def ticks(self, values: Sequence[float]) -> list[float]:
        """Round values whose first and last enclose `values`."""
        low, high = max(min(values), self.limits[0]), min(max(values), self.limits[1])
        if high <= low:
            low, high = (0, min(2 * high, self.limits[1])) if high > 0 else (low, low + 1)
        step = round_step(high - low)
        return [index * step for index in range(math.floor(low / step), math.ceil(high / step - 1e-9) + 1)]


def round_step(span: float) -> float:
    """One that covers the span in five steps or fewer."""
    power = 10.0 ** math.floor(math.log10(span / 5))
    return next(step * power for step in (1, 2, 5, 10) if span / (step * power) <= 5)


def measures(plan: Plan) -> dict[str, Measure]:
    """Those that this experiment has, by title."""
    scores = (-math.inf, math.inf) if plan.game.has_score else plan.game.reward_range
    found = [
        Measure(WIN_RATE, what_counts(plan), lambda row: row.win_rate, _percent, plan.even, (0, 1)),
        Measure(ELO, "A clean sweep gives only a bound.", _elo, _signed, 0),
        Measure(SCORE, what_scores(plan), lambda row: _within(row.score, *scores), _plain, limits=scores),
        Measure(TIME, "Forced moves do not count.", _time, duration, None, (0, math.inf), estimated=False),
    ]
    return {measure.title: measure for measure in found if measure.title != ELO or len(plan.seats) == 2}


def _within(mean: Interval, least: float, most: float) -> Interval:
    """Student's interval knows nothing of the scores that are possible."""
    return Interval(*(None if each is None else min(max(each, least), most) for each in mean))


def _elo(row: Row) -> Interval:
    return row.elo or Interval(None, None, None)


def _time(row: Row) -> Interval:
    return Interval(row.seconds_per_decision, None, None)


def _percent(value: float) -> str:
    return f"{round(100 * value, 1):g}%"


def _signed(value: float) -> str:
    return f"{value:+.0f}" if round(value) else "0"


def _plain(value: float) -> str:
    return f"{value:z.3g}" if abs(value) < 999.5 else f"{value:,.0f}"
