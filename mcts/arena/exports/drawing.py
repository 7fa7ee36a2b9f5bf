"""Draws a `Plot` with Matplotlib, which needs no screen. Lengths are in points."""

import functools
import io
import math
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon, Rectangle
from matplotlib.textpath import text_to_path

from mcts.arena.plots import Axis, Plot
from mcts.arena.report import one_line

TEXT, MUTED, RULE = "#1d2430", "#5f6b7c", "#d9dde5"
COLOURS = ("#2374d4", "#d9730d", "#2ea37a", "#9e2e79", TEXT)  # those of the window's light theme
WIDTH = 480
_SHAPES = "os^DXv*"
_TYPE = 8.5
_KEY_LINE = 1.5 * _TYPE
_WIDEST_NAME = 190
_MOST_NAMES = 30
_NOTE_LETTERS = 96  # in a line
_STYLE = {
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "font.size": _TYPE,
    "text.color": TEXT,
    "axes.labelcolor": TEXT,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "svg.fonttype": "none",
    "svg.hashsalt": "mcts",
    "pdf.fonttype": 42,  # so that text can be copied
}


@contextmanager
def styled(kind: str) -> Iterator[None]:
    """Whatever the user's own Matplotlib settings are. Letters that the font lacks get one warning in all."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield
    if kind != "svg" and any("missing from font" in str(each.message) for each in caught):
        warnings.warn(
            "some letters are not in the font of PDF and PNG files; HTML and SVG show them", stacklevel=1
        )


@functools.lru_cache(maxsize=4096)
def width_of(text: str, size: float = _TYPE, bold: bool = False) -> float:
    font = FontProperties(family="DejaVu Sans", size=size, weight="bold" if bold else "normal")
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])


def picture(plot: Plot, kind: str, footnote: str = "") -> bytes:
    """As "svg", "pdf" or "png"."""
    lines = textwrap.wrap(footnote, _NOTE_LETTERS)
    below = _KEY_LINE * len(lines)
    with styled(kind):
        figure, file = Figure(figsize=(WIDTH / 72, (height_of(plot) + below) / 72)), io.BytesIO()
        draw(plot, figure, 0, below)
        figure.text(0.02, 4 / (height_of(plot) + below), "\n".join(lines), color=MUTED, va="bottom")
        figure.savefig(file, format=kind, dpi=240)
    return file.getvalue()


def height_of(plot: Plot) -> float:
    names = min(len(plot.y.ticks), _MOST_NAMES)
    body = 170 if plot.y.ruled else max(60, min(28 * names, 420 if plot.cells else 130 + 10 * names))
    return body + 44 + _KEY_LINE * _key_grid(plot)[1]


def draw(plot: Plot, figure: Figure, left: float, bottom: float) -> None:
    """In a box of `WIDTH` and `height_of(plot)` with this corner."""
    y, (columns, lines) = plot.y.thinned(_MOST_NAMES), _key_grid(plot)
    indent = 10 + 16 * bool(y.title) + max(width_of(_name(text)) for _, text in y.ticks)
    size = WIDTH - indent - 20, height_of(plot) - 44 - _KEY_LINE * lines
    page = figure.get_size_inches() * 72
    axes = figure.add_axes(((left + indent) / page[0], (bottom + 34) / page[1], *(size / page)))
    _frame(axes, plot.x, y)
    _mark(axes, plot)
    _fill(axes, plot, size[0] / (plot.x.ends[1] - plot.x.ends[0]), size[1] / (y.ends[1] - y.ends[0]))
    if keys := _keys(plot):
        figure.legend(
            [handle for handle, _ in keys],
            [name for _, name in keys],
            loc="upper center",
            bbox_to_anchor=((left + WIDTH / 2) / page[0], (bottom + height_of(plot)) / page[1]),
            ncols=columns,
            frameon=False,
            borderaxespad=0,
            handlelength=1,
            handletextpad=0.4,
            columnspacing=1.2,
        )


def _frame(axes: Axes, x: Axis, y: Axis) -> None:
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    axes.set_axisbelow(True)
    for axis, side, line in ((x, axes.xaxis, axes.axvline), (y, axes.yaxis, axes.axhline)):
        side.set_ticks([at for at, _ in axis.ticks], [_name(text) for _, text in axis.ticks])
        side.set_label_text(axis.title)
        if axis.ruled:
            side.grid(color=RULE, linewidth=0.6)
        if axis.even is not None:
            line(axis.even, color=MUTED, linestyle="--", linewidth=0.9)
    axes.set(xlim=x.ends, ylim=y.ends)


def _mark(axes: Axes, plot: Plot) -> None:
    for series in plot.series:
        colour = COLOURS[series.style % len(COLOURS)]
        if series.band:
            axes.add_patch(Polygon(series.band, facecolor=colour, alpha=0.16, linewidth=0))
        axes.add_collection(LineCollection(series.bars, colors=colour, linewidths=1.5), autolim=False)
        axes.plot(
            *zip(*series.curve, strict=True), color=colour, linewidth=1.2, alpha=0.5 if series.bars else 1
        )
        axes.add_line(_dots(series.style, [x for x, _ in series.dots], [y for _, y in series.dots]))


def _fill(axes: Axes, plot: Plot, width: float, height: float) -> None:
    """A heat map's cells, each of this size."""
    for cell in plot.cells:
        (x, y), text = cell.centre, cell.text(height / (1.25 * _TYPE), width - 3, width_of)
        axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=_shaded(cell.shade), edgecolor="white"))
        axes.text(x, y, text, ha="center", va="center")


def _dots(style: int, xs: list[float], ys: list[float]) -> Line2D:
    colour, shape = COLOURS[style % len(COLOURS)], _SHAPES[style % len(_SHAPES)]
    return Line2D(xs, ys, color=colour, marker=shape, markersize=7 if shape == "*" else 5, linestyle="")


def _shaded(shade: float) -> tuple[float, float, float, float]:
    return to_rgba(COLOURS[shade < 0], 0.65 * abs(shade))


def _keys(plot: Plot) -> list[tuple[Line2D | Patch, str]]:
    if plot.legend:
        return [(_dots(series.style, [], []), _name(series.name, 2.2)) for series in plot.series]
    return [(Patch(facecolor=_shaded(shade), edgecolor=RULE), text) for shade, text in plot.shades.items()]


def _key_grid(plot: Plot) -> tuple[int, int]:
    """The legend's columns and lines."""
    widths = [width_of(name) + 3 * _TYPE for _, name in _keys(plot)]
    columns = max(1, int(WIDTH / max(widths, default=WIDTH)))
    return columns, math.ceil(len(widths) / columns)


def _name(text: str, room: float = 1) -> str:
    """With its middle left out, if it is too long."""
    shown = text = one_line(text)
    kept = min(len(text) // 2, 100)
    while width_of(shown) > room * _WIDEST_NAME:
        kept -= 1
        shown = f"{text[:kept]}…{text[-kept:]}"
    return shown
