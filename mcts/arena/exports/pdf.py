"""A report as A4 pages, set with Matplotlib. Lengths are in points."""

import io
from collections.abc import Sequence

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure as Page
from matplotlib.lines import Line2D

from mcts.arena.exports import drawing
from mcts.arena.exports.contents import Block, Code, Figure, Heading, Paragraph, Report, Table
from mcts.arena.exports.drawing import MUTED, RULE, TEXT, width_of
from mcts.arena.report import one_line

_PAPER, _MARGIN = (595, 842), 50
_WIDTH, _HEIGHT = (side - 2 * _MARGIN for side in _PAPER)
_TITLE, _HEADING, _BODY, _SMALL, _TINY = 17, 12, 9.5, 8, 6.5
_LEADING = 1.4
_GUTTER = 8
_LETTER = 0.61  # the width of one in the monospaced font, for each point of its size


def render(report: Report) -> bytes:
    file = io.BytesIO()
    with drawing.styled("pdf"), PdfPages(file, metadata={"Title": one_line(report.title)}) as document:
        pages = _Pages()
        pages.write(report.title, _TITLE, bold=True)
        for block in report.blocks:
            pages.add(block)
        for number, page in enumerate(pages.pages, 1):
            page.text(0.5, 0.03, f"{number} of {len(pages.pages)}", size=_SMALL, color=MUTED, ha="center")
            document.savefig(page)
    return file.getvalue()


class _Pages:
    """Fills pages from the top down."""

    def __init__(self) -> None:
        self.pages: list[Page] = []
        self._left = 0.0
        """How much of the last page's height is still empty."""

    def add(self, block: Block) -> None:
        match block:
            case Heading(text):
                self._left -= _HEADING
                self._make_room(6 * _HEADING)  # for the start of what it heads
                self.write(text, _HEADING, bold=True)
            case Paragraph(text, small):
                self.write(text, _SMALL if small else _BODY, colour=MUTED if small else TEXT)
            case Table(rows, headed):
                self._table([list(map(one_line, row)) for row in rows], headed)
            case Figure(plot, caption):
                height = drawing.height_of(plot) + _BODY
                self._make_room(height + _LEADING * _SMALL * len(_wrap(one_line(caption), _WIDTH, _SMALL)))
                self._left -= height
                drawing.draw(plot, self.pages[-1], _MARGIN, _MARGIN + self._left)
                self.write(caption, _SMALL, colour=MUTED)
            case Code(text, file):
                self._code(text, file)

    def write(self, text: str, size: float, *, bold: bool = False, colour: str = TEXT) -> None:
        for line in _wrap(one_line(text), _WIDTH, size, bold):
            self._line(line, size, bold=bold, colour=colour)
        self._left -= size / 2

    def _code(self, text: str, file: str) -> None:
        """A long line is set smaller, since a broken one would not run when it is copied."""
        if file:
            self._make_room(5 * _BODY)
            self.write(file, _BODY, bold=True)
        for line in text.expandtabs().splitlines():
            self._make_room(_LEADING * _SMALL)
            size = max(1, min(_SMALL, _WIDTH / _LETTER / (len(line) + 1)))
            self._put(one_line(line), 0, self._left - _SMALL, size, family="DejaVu Sans Mono")
            self._left -= 1.25 * _SMALL
        self._left -= _SMALL

    def _table(self, rows: list[list[str]], headed: bool) -> None:
        size = _SMALL if len(rows[0]) <= 2 or sum(_widths(rows, _SMALL)) <= _WIDTH else _TINY
        widths = _narrowed(_widths(rows, size))
        for index, row in enumerate(rows):
            bold = [index == 0 if headed else column == 0 for column in range(len(row))]
            if self._make_room(_row_height(_wrapped(row, widths, size, bold), size)) and headed and index:
                self._row(rows[0], widths, size, [True] * len(row))
            self._row(row, widths, size, bold)
        self._left -= _BODY

    def _row(self, row: Sequence[str], widths: Sequence[float], size: float, bold: Sequence[bool]) -> None:
        cells = _wrapped(row, widths, size, bold)
        for column, lines in enumerate(cells):
            for number, line in enumerate(lines):
                base = self._left - size * (1.3 + _LEADING * number)
                self._put(line, sum(widths[:column]), base, size, bold=bold[column])
        self._left -= _row_height(cells, size)
        ends, level = [_MARGIN / _PAPER[0], 1 - _MARGIN / _PAPER[0]], (_MARGIN + self._left) / _PAPER[1]
        self.pages[-1].add_artist(Line2D(ends, [level, level], color=RULE, linewidth=0.6))

    def _line(self, text: str, size: float, *, bold: bool, colour: str) -> None:
        self._make_room(_LEADING * size)
        self._put(text, 0, self._left - size, size, bold=bold, colour=colour)
        self._left -= _LEADING * size

    def _put(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        *,
        bold: bool = False,
        colour: str = TEXT,
        family: str = "DejaVu Sans",
    ) -> None:
        place = (_MARGIN + x) / _PAPER[0], (_MARGIN + y) / _PAPER[1]
        self.pages[-1].text(
            *place, text, size=size, color=colour, family=family, weight="bold" if bold else "normal"
        )

    def _make_room(self, height: float) -> bool:
        """Whether that took a new page."""
        if height <= self._left + 1e-6:
            return False
        self.pages.append(Page(figsize=(_PAPER[0] / 72, _PAPER[1] / 72)))
        self._left = _HEIGHT
        return True


def _widths(rows: Sequence[Sequence[str]], size: float) -> list[float]:
    """What each column needs, if nothing is wrapped."""
    return [
        _GUTTER
        + max(width_of(cell, size, index == 0 or len(rows[0]) <= 2) for index, cell in enumerate(column))
        for column in zip(*rows, strict=True)
    ]


def _narrowed(widths: list[float]) -> list[float]:
    """The widest columns give way, until all fit. If there is room to spare, a table of figures spreads out."""
    widest = min(max(widths), _WIDTH)
    while (total := sum(min(width, widest) for width in widths)) > _WIDTH:
        widest -= 1
    spare = (_WIDTH - total) / len(widths) if len(widths) > 2 else 0
    return [min(width, widest) + spare for width in widths]


def _wrapped(
    row: Sequence[str], widths: Sequence[float], size: float, bold: Sequence[bool]
) -> list[list[str]]:
    return [
        _wrap(cell, width - _GUTTER, size, heavy)
        for cell, width, heavy in zip(row, widths, bold, strict=True)
    ]


def _row_height(cells: Sequence[Sequence[str]], size: float) -> float:
    return size * (0.5 + _LEADING * max(map(len, cells)))


def _wrap(text: str, width: float, size: float, bold: bool = False) -> list[str]:
    """At spaces, and inside a word only if it is wider than a line."""

    def fits(line: str) -> bool:
        return len(line) < 2 or width_of(line, size, bold) <= width + 0.01

    if len(text) < 200 and fits(text):
        return [text]
    lines = [""]
    for word in text.split():
        if lines[-1] and fits(f"{lines[-1]} {word}"):
            lines[-1] += f" {word}"
            continue
        lines += [""] * bool(lines[-1])
        for piece in [word] if fits(word) else word:
            lines += [""] * (not fits(lines[-1] + piece))
            lines[-1] += piece
    return lines
