"""95% intervals for win rates, Elo differences and means."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_Z = 1.959964


class Interval(NamedTuple):
    """An estimate with its 95% interval. None stands for a value that the games cannot put a limit on."""

    value: float | None
    low: float | None
    high: float | None


def win_rate(pairs: Sequence[Sequence[float]]) -> Interval:
    """The mean of the points, which come in groups of games that shared an opening or dice.

    This is Wilson's interval with the number of games corrected by the design effect: how much the groups'
    totals vary, compared with independent games without draws. Draws and openings that decide both games of
    a pair narrow it, and openings that suit one player widen it.
    """
    games = sum(map(len, pairs))
    if not games:
        return Interval(None, None, None)
    rate = sum(map(sum, pairs)) / games
    # Both variances start from 1, that of four even games, which keeps their ratio steady in a short match.
    design_effect = (1 + _variance(pairs, rate)) / (1 + games * rate * (1 - rate))
    spread = _Z**2 * design_effect / games
    centre = (rate + spread / 2) / (1 + spread)
    reach = math.sqrt(spread * rate * (1 - rate) + spread**2 / 4) / (1 + spread)
    return Interval(rate, centre - reach if rate > 0 else 0.0, centre + reach if rate < 1 else 1.0)


def elo(rate: Interval) -> Interval:
    """The rating difference that predicts this win rate. After a clean sweep only one bound is known."""
    return Interval(*(400 * math.log10(p / (1 - p)) if p is not None and 0 < p < 1 else None for p in rate))


def mean(pairs: Sequence[Sequence[float]]) -> Interval:
    """The mean of scores that come in groups, with Student's interval over the groups."""
    from scipy.special import stdtrit

    games, groups = sum(map(len, pairs)), len(pairs)
    value = sum(map(sum, pairs)) / games if games else None
    if value is None or groups < 2:
        return Interval(value, None, None)
    reach = float(stdtrit(groups - 1, 0.975)) * math.sqrt(_variance(pairs, value)) / games
    return Interval(value, value - reach, value + reach)


def difference(first: Sequence[float], second: Sequence[float]) -> Interval:
    """How much higher the first player's win rate is, from games that both played alone on the same dice."""
    halved = win_rate([[(1 + a - b) / 2] for a, b in zip(first, second, strict=True)])
    return Interval(*(None if bound is None else 2 * bound - 1 for bound in halved))


def _variance(pairs: Sequence[Sequence[float]], mean: float) -> float:
    """Of the sum over all the games, judged by how the groups differ."""
    squares = sum((sum(pair) - mean * len(pair)) ** 2 for pair in pairs)
    return squares * len(pairs) / max(1, len(pairs) - 1)
