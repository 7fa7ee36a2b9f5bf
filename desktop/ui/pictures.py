"""Asks where to export to, and writes pictures on white."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFileDialog, QWidget

from desktop.ui.theme import PAPER, Theme
from desktop.ui.widgets import answer
from mcts.system.storage import replacing

Draw = Callable[[QPainter, QRectF, Theme], object]

PICTURES = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
TABLES = {".csv": "CSV table"}
MARGIN = 20  # pixels, at 96 to the inch
PNG_SHARPNESS, PNG_LONGEST = 2, 16_000
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # Qt writes a name's characters as they are

_folder = Path()  # of the last export


def ask_path(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """Where to save. A name without one of the kinds' suffixes gets that of the kind chosen."""
    global _folder
    filters = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    dialog = QFileDialog(parent, title, str(_folder / name), ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    accepted, chosen, suffix = answer(dialog), dialog.selectedFiles(), filters[dialog.selectedNameFilter()]
    if not (accepted and chosen):
        return None
    path = Path(chosen[0])
    _folder = path.parent
    return path if path.suffix.lower() in kinds else _unused([path.with_name(path.name + suffix)])[0]


def _unused(paths: list[Path]) -> list[Path]:
    """For names that the dialog has not seen, and so has not asked about replacing: numbered, if need be."""
    numbered, number = paths, 1
    while any(path.exists() for path in numbered):
        number += 1
        numbered = [path.with_stem(f"{path.stem}-{number}") for path in paths]
    return numbered


def save_picture(path: Path, draw: Draw, size: QSizeF) -> None:
    """Draw on white, with a margin around `size`. The suffix says whether as PNG, SVG or PDF."""
    save_pages(path, {"": draw}, size)


def save_pages(path: Path, pages: Mapping[str, Draw], size: QSizeF) -> list[Path]:
    """One PDF, or else a file for each page, named after it. Returns the files."""
    suffix = path.suffix.lower()
    if suffix not in PICTURES:
        raise ValueError(f"cannot export {path.name}: the name must end in .png, .svg or .pdf")
    whole = size.grownBy(QMarginsF(MARGIN, MARGIN, MARGIN, MARGIN))
    if suffix == ".pdf":
        with replacing(path) as draft:
            _write_pdf(draft, list(pages.values()), whole)
        return [path]
    files = [path] if len(pages) == 1 else _unused([path.with_stem(f"{path.stem}-{name}") for name in pages])
    for file, draw in zip(files, pages.values(), strict=True):
        with replacing(file) as draft:
            (_write_png if suffix == ".png" else _write_svg)(draft, draw, whole)
    return files


def _paint(painter: QPainter, draw: Draw, whole: QSizeF) -> None:
    page = QRectF(QPointF(), whole)
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.fillRect(page, QColor(PAPER.window))
    draw(painter, page.adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN), PAPER)
    painter.restore()


def _write_png(path: Path, draw: Draw, whole: QSizeF) -> None:
    scale = min(PNG_SHARPNESS, PNG_LONGEST / max(whole.width(), whole.height()))
    image = QImage((whole * scale).toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor(PAPER.window))
    image.setDevicePixelRatio(scale)  # unlike scaling the painter, this widens the charts' lines too
    with QPainter(image) as painter:
        _paint(painter, draw, whole)
    if not image.save(str(path), "PNG"):  # type: ignore[call-overload]
        raise OSError("the image could not be saved")


def _write_svg(path: Path, draw: Draw, whole: QSizeF) -> None:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, cannot clip
    written = QBuffer()
    generator.setOutputDevice(written)
    generator.setResolution(96)
    generator.setSize(whole.toSize())
    generator.setViewBox(QRectF(QPointF(), whole))
    generator.setTitle("MCTS Lab")
    with QPainter(generator) as painter:
        _paint(painter, draw, whole)
    path.write_bytes(_NOT_XML.sub("\ufffd", bytes(written.data().data()).decode()).encode())


def _write_pdf(path: Path, pages: Sequence[Draw], whole: QSizeF) -> None:
    writer = QPdfWriter(str(path))
    writer.setCreator("MCTS Lab")
    writer.setResolution(96)
    writer.setPageSize(
        QPageSize(whole * 72 / 96, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.FuzzyMatch)
    )
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        for number, draw in enumerate(pages):
            if number:
                writer.newPage()
            _paint(painter, draw, whole)
