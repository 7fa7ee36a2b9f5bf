"""An experiment's plots: every row with its error bar, and how the estimates settle as games come in."""

import dataclasses
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from desktop.ui.formatting import count
from desktop.ui.panels.chart import Figure, count_ticks
from desktop.ui.panels.legend import Key, Markers
from desktop.ui.theme import Theme, appearance, font, translucent
from mcts.arena import Results, Row
from mcts.arena.report import duration
from mcts.arena.statistics import Interval
from mcts.arena.sweeps import SWEEPABLE

_WIDEST_NAME = 170  # pixels
_MOST_TRENDS = 3
_MOST_NAMES = 15


class Measure(NamedTuple):
    title: str
    of: Callable[[Row], Interval]
    format: Callable[[float], str]
    even: float | None = None
    """Its value between equal opponents."""
    limits: tuple[float, float] = (-math.inf, math.inf)


WIN_RATE = Measure("Win rate", lambda row: row.win_rate, lambda value: f"{100 * value:.3g}%", 0.5, (0, 1))
ELO = Measure(
    "Elo",
    lambda row: row.elo or Interval(None, None, None),
    lambda value: f"{value:+.0f}" if value else "0",
    0,
)
SCORE = Measure("Mean score", lambda row: row.score, lambda value: f"{value:z.3g}")
TIME = Measure(
    "Time per decision", lambda row: Interval(*[row.seconds_per_decision] * 3), duration, None, (0, math.inf)
)


def axis_ticks(values: Sequence[float], measure: Measure) -> list[float]:
    """Round values whose first and last enclose `values`."""
    low, high = max(min(values), measure.limits[0]), min(max(values), measure.limits[1])
    if high <= low:
        low, high = (0, 2 * high) if high > 0 else (low, low + 1)
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(step * power for step in (1, 2, 5, 10) if (high - low) / (step * power) <= 5)
    return [index * step for index in range(math.floor(low / step), math.ceil(high / step - 1e-9) + 1)]


class _Series:
    """The plot items of one colour."""

    def __init__(self, plot: Any) -> None:
        self.bars, self.curve = pg.PlotCurveItem(connect="pairs"), pg.PlotCurveItem(antialias=True)
        self.dots = Markers()
        self.items = (self.bars, self.curve, self.dots)
        for item in self.items:
            plot.addItem(item)

    def clear(self) -> None:
        for item in self.items:
            item.setData([], [])


class _ResultsFigure(Figure):
    def __init__(self, title: str, help: str) -> None:
        super().__init__(title, help)
        self.results: Results | None = None
        self.measure = WIN_RATE
        self._series: list[_Series] = []
        self._grid, self._even = pg.PlotCurveItem(connect="pairs"), pg.InfiniteLine()
        self.plot.addItem(self._grid)
        self.plot.addItem(self._even)
        self.plot.layout.setContentsMargins(0, 7, 16, 0)

    def show_results(self, results: Results | None, measure: Measure) -> None:
        self.results, self.measure = results, measure
        self.refresh()

    def _fresh_series(self, number: int) -> list[_Series]:
        self._series += [_Series(self.plot) for _ in range(number - len(self._series))]
        for series in self._series:
            series.clear()
        return self._series[:number]

    def _frame(
        self, theme: Theme, rows: Sequence[Row], span: tuple[float, float], *, upright: bool = True
    ) -> tuple[float, float]:
        """Fit the measure's axis to the rows, with the other over `span`. Returns values just beyond its ends."""
        assert self.results is not None
        measure, even = self.measure, None if self.results.plan.solo else self.measure.even
        known = [value for row in rows for value in (*measure.of(row), even) if value is not None]
        ticks = axis_ticks(known or [0.0], measure)
        margin = 0.04 * (ticks[-1] - ticks[0])
        ends = ticks[0] - margin, ticks[-1] + margin
        self.plot.setRange(xRange=span if upright else ends, yRange=ends if upright else span, padding=0)
        self._label("left" if upright else "bottom", [(tick, measure.format(tick)) for tick in ticks])
        along, across = np.tile(span, len(ticks)), np.repeat(ticks, 2)
        self._grid.setData(
            *((along, across) if upright else (across, along)), pen=theme.border, connect="pairs"
        )
        self._even.setVisible(even is not None)
        self._even.setAngle(0 if upright else 90)
        self._even.setPos((even or 0, even or 0))
        self._even.setPen(pg.mkPen(theme.muted, style=Qt.PenStyle.DashLine))
        return ends

    def _label(self, side: str, ticks: list[tuple[float, str]]) -> None:
        metrics, axis = QFontMetrics(font("small")), self.plot.getAxis(side)
        widest = round(_WIDEST_NAME * appearance.scale)
        ticks = [(at, metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, widest)) for at, text in ticks]
        axis.setTicks([ticks])
        axis.setStyle(hideOverlappingLabels=False)  # that would also hide those at the ends
        if side == "left":
            axis.setWidth(12 + max(metrics.horizontalAdvance(text) for _, text in ticks))

    def _numbers(self, rows: Sequence[Row], ends: tuple[float, float]) -> Any:
        """A line each of values, lows and highs. An interval that has no end runs off the plot."""
        values, lows, highs = np.array([self.measure.of(row) for row in rows], float).reshape(-1, 3).T
        known = np.isfinite(lows) | np.isfinite(highs)
        return (
            values,
            np.where(known & np.isnan(lows), ends[0], lows),
            np.where(known & np.isnan(highs), ends[1], highs),
        )


class RowsFigure(_ResultsFigure):
    def __init__(self) -> None:
        super().__init__(
            "Results", "Each row of the table, with a bar for its 95% interval. Dashes mark an even match."
        )

    def plot_analysis(self, theme: Theme) -> str:
        if self.results is None or not self.results.games:
            return "Press Start, and each result appears here with its error bar."
        sweep = self.results.plan.experiment.sweep
        if sweep is None:
            self._plot_rows(theme, self.results.rows)
        else:
            self._plot_sweep(theme, self.results, sweep.parameter)
        return ""

    def rows(self) -> list[list[Any]]:
        rows = self.results.rows if self.results else []
        return [
            ["row", self.measure.title, "low", "high"],
            *([row.title, *self.measure.of(row)] for row in rows),
        ]

    def _plot_rows(self, theme: Theme, rows: list[Row]) -> None:
        ends = self._frame(theme, rows, (0.4 - len(rows), 0.6), upright=False)
        for index, (row, series) in enumerate(zip(rows, self._fresh_series(len(rows)), strict=True)):
            value, low, high = self._numbers([row], ends)
            key = Key.of_series(index, row.title, theme)
            series.bars.setData(
                [*low, *high], [-index] * 2, pen=pg.mkPen(key.colour, width=2), connect="finite"
            )
            series.dots.put(value[np.isfinite(value)], [-index] * int(np.isfinite(value).sum()), key)
        names = [(float(-index), row.title) for index, row in enumerate(rows)]
        self._label("left", _spaced(names, len(rows) / _MOST_NAMES))
        self.legend.set_keys(())
        self.caption.setText(
            f"{self.measure.title}{'' if rows[0].opponent is None else ' of the first named'}"
        )

    def _plot_sweep(self, theme: Theme, results: Results, parameter: str) -> None:
        places = sweep_places(results)
        left, right = min(places.values()), max(places.values())
        margin = 0.08 * (right - left or 1)
        ends = self._frame(theme, results.rows, (left - margin, right + margin))
        groups: dict[str, list[Row]] = {}
        for (entrant, *_), row, name in zip(
            results.plan.pairings, results.rows, series_names(results), strict=True
        ):
            if entrant.label == entrant.player.name:  # it is not swept, so it is a level line
                groups[name] = [dataclasses.replace(row, value=value) for value in places]
            else:
                groups.setdefault(name, []).append(row)
        keys = [Key.of_series(index, name, theme) for index, name in enumerate(groups)]
        for index, (rows, series) in enumerate(
            zip(groups.values(), self._fresh_series(len(groups)), strict=True)
        ):
            rows.sort(key=lambda row: places[row.value])
            values, lows, highs = self._numbers(rows, ends)
            apart = (
                (index - (len(groups) - 1) / 2) * margin / max(6, len(groups))
            )  # so that bars do not overlap
            x = np.array([places[row.value] + apart for row in rows])
            colour, dotted, barred = keys[index].colour, np.isfinite(values), np.isfinite(lows)
            ys = np.column_stack((lows, highs))[barred].ravel()
            series.bars.setData(np.repeat(x[barred], 2), ys, pen=pg.mkPen(colour, width=2), connect="pairs")
            series.curve.setData(x[dotted], values[dotted], pen=pg.mkPen(translucent(colour, 0.5), width=1.5))
            series.dots.put(x[dotted], values[dotted], keys[index])
        self._label(
            "bottom", _spaced([(place, _short(value)) for value, place in places.items()], (right - left) / 9)
        )
        self.legend.set_keys(keys)
        self.caption.setText(f"{self.measure.title} by {SWEEPABLE[parameter].title}")


class TrendFigure(_ResultsFigure):
    def __init__(self) -> None:
        super().__init__(
            "As games come in",
            "The estimate after each number of games, inside its 95% interval. Choose a row of the table to see "
            "it alone.",
        )
        self.chosen: int | None = None
        self._bands: list[Any] = []

    def plot_analysis(self, theme: Theme) -> str:
        trends = self._trends()
        if max(map(len, trends.values()), default=0) < 2:
            return "After the first few games, this shows the intervals narrowing."
        most = max(trend[-1].games for trend in trends.values())
        settled = [
            row for trend in trends.values() for row in trend if row.games >= min(most / 8, trend[-1].games)
        ]
        ends = self._frame(theme, settled, (0, most))
        # A row alone keeps the colour that it has in the other plot, where a sweep's rows share one.
        names = series_names(self.results) if self.results and len(trends) == 1 else []
        keys = {
            index: Key.of_series(
                list(dict.fromkeys(names)).index(names[index]) if names else index, trend[-1].title, theme
            )
            for index, trend in trends.items()
        }
        while len(self._bands) < len(trends):
            self._bands.append(pg.PlotCurveItem(pen=None, fillLevel="enclosed", antialias=True))
            self.plot.addItem(self._bands[-1])
        for band in self._bands:
            band.setData([], [])
        for (index, trend), series, band in zip(
            trends.items(), self._fresh_series(len(trends)), self._bands, strict=False
        ):
            values, lows, highs = self._numbers(trend, ends)
            games, colour = np.array([row.games for row in trend], float), keys[index].colour
            dotted, barred = np.isfinite(values), np.isfinite(lows)
            series.curve.setData(games[dotted], values[dotted], pen=pg.mkPen(colour, width=2))
            series.dots.put_along(games[dotted], values[dotted], keys[index])
            outline = np.r_[games[barred], games[barred][::-1]], np.r_[lows[barred], highs[barred][::-1]]
            band.setData(*outline, brush=translucent(colour, 0.16))
        self._label("bottom", count_ticks(0, most))
        self.legend.set_keys(list(keys.values()))
        self.caption.setText(f"{self.measure.title} by games played")
        return ""

    def rows(self) -> list[list[Any]]:
        points = [
            [row.title, row.games, *self.measure.of(row)]
            for trend in self._trends().values()
            for row in trend
        ]
        return [["row", "games", self.measure.title, "low", "high"], *points]

    def _trends(self) -> dict[int, list[Row]]:
        """The chosen row's; or all, unless that would be a tangle, and then the leader's."""
        trends = {
            index: trend for index, trend in enumerate(self.results.trends if self.results else ()) if trend
        }
        if self.chosen in trends:
            return {self.chosen: trends[self.chosen]}
        if len(trends) <= _MOST_TRENDS:
            return trends
        return dict([max(trends.items(), key=lambda item: item[1][-1].win_rate.value or 0)])


def series_names(results: Results) -> list[str]:
    """For each row, the curve that it is on."""
    return [" v ".join(entrant.player.name for entrant in pairing) for pairing in results.plan.pairings]


def sweep_places(results: Results) -> dict[Any, float]:
    """Where each swept value stands along the axis."""
    sweep = results.plan.experiment.sweep
    swept = [entrant for entrant in results.plan.entrants if entrant.label != entrant.player.name]
    values = list(dict.fromkeys(value for entrant in swept for value in entrant.swept.values()))
    if not all(type(value) in (int, float) for value in values):
        return {value: float(index) for index, value in enumerate(values)}
    log = sweep is not None and (
        sweep.scale == "log" or (bool(sweep.values) and max(values) > 20 * min(values))
    )
    return {value: math.log(value) if log and min(values) > 0 else float(value) for value in values}


def _spaced(ticks: list[tuple[float, str]], gap: float) -> list[tuple[float, str]]:
    kept: list[tuple[float, str]] = []
    for tick in sorted(ticks):
        if not kept or tick[0] - kept[-1][0] >= gap:
            kept.append(tick)
    return kept


def _short(value: Any) -> str:
    if type(value) not in (int, float):
        return str(value).lower()
    return count(value) if value >= 1000 else f"{value:.3g}"
