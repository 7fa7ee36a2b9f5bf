"""What each plot of an experiment shows, down to its points and words. The window and the files only draw it."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from mcts.arena.experiment import Sweep
from mcts.arena.measures import Measure, round_step
from mcts.arena.results import Results, Row
from mcts.arena.sweeps import SWEEPABLE

Point = tuple[float, float]
_MOST_BANDS = 3
_MOST_KEYS = 10
_MOST_VALUES = 9  # that are named along an axis
_DOTS = 5  # along a curve


class Axis(NamedTuple):
    title: str
    ticks: list[tuple[float, str]]
    ends: tuple[float, float]
    ruled: bool = False
    even: float | None = None
    """Where dashes mark an even match."""

    def thinned(self, most: float) -> "Axis":
        """Without the ticks that would stand too close, if there is room for `most`."""
        kept: list[tuple[float, str]] = []
        for tick in sorted(self.ticks):
            if not kept or tick[0] - kept[-1][0] >= (self.ends[1] - self.ends[0]) / (most + 1):
                kept.append(tick)
        return self._replace(ticks=kept)


class Series(NamedTuple):
    """Marks of one colour and shape, which `style` numbers."""

    style: int
    name: str
    dots: Sequence[Point] = ()
    bars: Sequence[tuple[Point, Point]] = ()
    curve: Sequence[Point] = ()
    band: Sequence[Point] = ()
    """An outline, to be filled."""


class Cell(NamedTuple):
    """A square of a heat map, with sides of 1."""

    centre: Point
    shade: float
    """From -1, the colour of worse than even, through blank at 0, to 1."""
    lines: tuple[str, ...]

    def text(self, height: float, width: float, width_of: Callable[[str], float]) -> str:
        """As many of its lines as fit, in a height that is counted in lines."""
        return "\n".join(itertools.takewhile(lambda line: width_of(line) <= width, self.lines[: int(height)]))


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    x: Axis
    y: Axis
    numbers: list[list[Any]]
    """What is plotted, under a row of column names."""
    series: Sequence[Series] = ()
    legend: bool = False
    cells: Sequence[Cell] = ()
    shades: dict[float, str] = field(default_factory=dict)
    """The key to the cells' colours."""


def rows_plot(results: Results, measure: Measure) -> Plot:
    """Every row: one under another, along a swept parameter, or as a heat map over two."""
    return (_side_by_side, _curves, _heat_map)[len(results.plan.experiment.sweeps)](results, measure)


def trend_plot(results: Results, measure: Measure, chosen: int | None = None) -> Plot | None:
    """How the estimates settled: of all rows, or of the chosen one. None until there is something to see."""
    trends = {index: trend for index, trend in enumerate(results.trends) if trend and chosen in (None, index)}
    if max(map(len, trends.values()), default=0) < 2:
        return None
    most, banded = max(trend[-1].games for trend in trends.values()), len(trends) <= _MOST_BANDS
    settled = [
        row for trend in trends.values() for row in trend if row.games >= min(most / 8, trend[-1].games)
    ]
    y = _scale(measure, settled, intervals=banded)
    groups, series = list(_groups(results)), []
    by_value = (
        len(groups) == 1 < len(trends)
    )  # the rows differ in nothing else, so that is all that a key says
    for index, trend in trends.items():
        # A row alone keeps the colour that it has in the other plot, where a sweep's rows share one.
        style = groups.index(_group_of(results, index)) if len(trends) == 1 else index
        curve = [(row.games, value) for row in trend if (value := measure.of(row).value) is not None]
        reach = [(row.games, *ends) for row in trend if banded and (ends := _reach(measure, row, y))]
        band = [(games, low) for games, low, _ in reach] + [(games, high) for games, _, high in reach[::-1]]
        name = " · ".join(map(_short, trend[-1].swept.values())) if by_value else trend[-1].title
        series.append(Series(style, name, _along(curve, style), curve=curve, band=band))
    step = max(1, round(round_step(most)))
    x = Axis("Games played", [(games, _short(games)) for games in range(0, most + 1, step)], (0, most))
    inside = ", inside its 95% interval" * (banded and measure.estimated)
    whose = f"each of the {len(trends)} rows" if len(trends) > 1 else series[0].name
    caption = f"{measure.title} of {whose} after each number of games{inside}.{_dashes(y)}"
    numbers = [[row.title, row.games, *measure.of(row)] for trend in trends.values() for row in trend]
    header = ["row", "games", measure.title, "low", "high"]
    title, legend = f"{measure.title} by games played", len(series) <= _MOST_KEYS * (1 + by_value)
    if not legend:  # colours without a key would say nothing
        series = [Series(0, "", bars=[step for each in series for step in itertools.pairwise(each.curve)])]
    elif by_value:
        keys = " · ".join(results.rows[0].swept)
        title, caption = f"{title}; key: {keys}", f"{caption} The key gives {keys}."
    return Plot(title, caption, x, y, [header, *numbers], series, legend)


def _side_by_side(results: Results, measure: Measure) -> Plot:
    rows, x, series = results.rows, _scale(measure, results.rows), []
    for index, row in enumerate(rows):
        value, reach = measure.of(row).value, _reach(measure, row, x)
        bars = [((reach[0], -index), (reach[1], -index))] if reach else []
        series.append(Series(index, row.title, [] if value is None else [(value, -index)], bars))
    y = Axis("", [(-index, row.title) for index, row in enumerate(rows)], (0.4 - len(rows), 0.6))
    title = measure.title + " of the first named" * (not results.plan.solo)
    return Plot(title, _caption(title, measure, x), x, y, _numbers(results, measure), series)


def _curves(results: Results, measure: Measure) -> Plot:
    [sweep], groups, y = results.plan.experiment.sweeps, _groups(results), _scale(measure, results.rows)
    places, logarithmic = _places(results, sweep)
    left, right = min(places.values()), max(places.values())
    margin, series = 0.08 * (right - left or 1), []
    for index, (name, rows) in enumerate(groups.items()):
        apart = (index - (len(groups) - 1) / 2) * margin / max(6, len(groups))  # so that bars do not overlap
        placed = [(at + apart, _row_at(rows, {sweep.parameter: value})) for value, at in places.items()]
        dots = [(at, value) for at, row in placed if (value := measure.of(row).value) is not None]
        bars = [((at, ends[0]), (at, ends[1])) for at, row in placed if (ends := _reach(measure, row, y))]
        series.append(Series(index, name, dots, bars, dots))
    parameter = SWEEPABLE[sweep.parameter].title
    ticks = [(at, _short(value)) for value, at in places.items()]
    x = Axis(parameter + " (log scale)" * logarithmic, ticks, (left - margin, right + margin))
    title = f"{measure.title} by {parameter}"
    caption, numbers = _caption(title, measure, y), _numbers(results, measure)
    return Plot(title, caption, x.thinned(_MOST_VALUES), y, numbers, series, legend=True)


def _heat_map(results: Results, measure: Measure) -> Plot:
    """Each opponent, or each player alone, has a block of lines."""
    (across, down), groups = results.plan.experiment.sweeps, _groups(results)
    columns, ticks, placed, top = list(_places(results, across)[0]), [], [], 0.0
    for name, rows in groups.items():
        varied = down.parameter in rows[0].swept
        for value in reversed(_places(results, down)[0]) if varied else [None]:
            ticks.append((top, ": ".join([name] * (len(groups) > 1) + [_short(value)] * varied)))
            for left, other in enumerate(columns):
                placed.append(((left, top), _row_at(rows, {across.parameter: other, down.parameter: value})))
            top -= 1
        top -= 0.3
    known = [(at, row, value) for at, row in placed if (value := _estimate(measure, row)) is not None]
    values = [value for _, _, value in known] or [0.0]
    blank = min(values) if measure.even is None else measure.even
    full = max(abs(value - blank) for value in values)
    cells = [Cell(at, (value - blank) / (full or 1), _lines(measure, row)) for at, row, value in known]
    extremes = min(*values, blank), blank, max(*values, blank)
    shades = {(value - blank) / (full or 1): measure.format(value) for value in extremes}
    titles = [SWEEPABLE[sweep.parameter].title for sweep in (across, down)]
    x = Axis(titles[0], list(enumerate(map(_short, columns))), (-0.5, len(columns) - 0.5))
    y = Axis(titles[1], ticks, (top + 0.8, 0.5))
    title = f"{measure.title} by {titles[0]} (across) and {titles[1]}"
    whose = f" of {next(iter(groups))}" * (len(groups) == 1)
    colours = "Bluer is higher" if measure.even is None else "Blue is better than even, and orange worse"
    under = " Under each figure is its 95% interval, where there is room." * measure.estimated
    caption = f"{measure.title}{whose} by {titles[0]} and {titles[1]}. {colours}.{under} {measure.meaning}"
    numbers = _numbers(results, measure)
    return Plot(title, caption, x.thinned(_MOST_VALUES), y, numbers, cells=cells, shades=shades)


def _scale(measure: Measure, rows: Iterable[Row], intervals: bool = True) -> Axis:
    figures = [measure.of(row) if intervals else measure.of(row)[:1] for row in rows]
    known = [value for value in itertools.chain([measure.even], *figures) if value is not None]
    ticks = measure.ticks(known or [0.0])
    margin = 0.04 * (ticks[-1] - ticks[0])
    named = [(tick, measure.format(tick)) for tick in ticks]
    return Axis(measure.title, named, (ticks[0] - margin, ticks[-1] + margin), ruled=True, even=measure.even)


def _reach(measure: Measure, row: Row, axis: Axis) -> tuple[float, float] | None:
    """Its interval. One that has no end runs off the plot."""
    _, low, high = measure.of(row)
    if low is None and high is None:
        return None
    return axis.ends[0] if low is None else low, axis.ends[1] if high is None else high


def _estimate(measure: Measure, row: Row) -> float | None:
    """Its value, or else the one bound that is known."""
    return next((figure for figure in measure.of(row) if figure is not None), None)


def _lines(measure: Measure, row: Row) -> tuple[str, ...]:
    value, low, high = (None if figure is None else measure.format(figure) for figure in measure.of(row))
    if value is None:
        return (f"≥ {low}" if low else f"≤ {high}",)
    return (value, f"{low.removesuffix('%')} to {high.removesuffix('%')}") if low and high else (value,)


def _along(curve: Sequence[Point], style: int) -> list[Point]:
    """A few places on a curve. Each style has its own, so that curves which coincide still show."""
    if not curve:
        return []
    xs, ys = zip(*curve, strict=True)
    places = xs[0] + (xs[-1] - xs[0]) * (np.arange(_DOTS) + 1 - (0.2 + style * 0.23) % 1) / _DOTS
    return list(zip(places.tolist(), np.interp(places, xs, ys).tolist(), strict=True))


def _group_of(results: Results, index: int) -> str:
    return " v ".join(entrant.player.name for entrant in results.plan.pairings[index])


def _groups(results: Results) -> dict[str, list[Row]]:
    """The rows that differ only in what is swept."""
    groups: dict[str, list[Row]] = {}
    for index, row in enumerate(results.rows):
        groups.setdefault(_group_of(results, index), []).append(row)
    return groups


def _row_at(rows: Sequence[Row], values: dict[str, Any]) -> Row:
    """A row in which a parameter is not swept holds at all of its values."""
    return next(row for row in rows if row.swept.items() <= values.items())


def _places(results: Results, sweep: Sweep) -> tuple[dict[Any, float], bool]:
    """Where each swept value stands along an axis, in order; and whether that is by its logarithm."""
    swept = (row.swept[sweep.parameter] for row in results.rows if sweep.parameter in row.swept)
    values = list(dict.fromkeys(swept))
    if not all(type(value) in (int, float) for value in values):
        return {value: float(index) for index, value in enumerate(values)}, False
    wide = bool(sweep.values) and max(values) > 20 * min(values)
    logarithmic = (sweep.scale == "log" or wide) and min(values) > 0
    return {value: math.log(value) if logarithmic else float(value) for value in sorted(values)}, logarithmic


def _numbers(results: Results, measure: Measure) -> list[list[Any]]:
    return [["row", measure.title, "low", "high"], *([row.title, *measure.of(row)] for row in results.rows)]


def _caption(title: str, measure: Measure, scale: Axis) -> str:
    return (
        f"{title}{', with bars for the 95% intervals' * measure.estimated}. {measure.meaning}{_dashes(scale)}"
    )


def _dashes(scale: Axis) -> str:
    return "" if scale.even is None else " Dashes mark an even match."


def _short(value: Any) -> str:
    if type(value) not in (int, float):
        return str(value).lower()
    unit, size = ("M", 1e6) if value >= 1e6 else ("k", 1e3) if value >= 1e4 else ("", 1)
    return f"{value / size:,.4g}{unit}"
