"""A node's annotations as SGF properties, both ways."""

import contextlib
from urllib.parse import quote, unquote

import msgspec

from mcts.games.hex.formats.replay import Grid
from mcts.records.annotations import Annotations, Glyph, Shape
from mcts.records.gametree import Node
from mcts.records.json_format import MAX_DEPTH, depth_of
from mcts.records.sgf_syntax import Properties, escape, unescape

_REVIEW = "MLR"
"""Our own property: JSON, percent-encoded because HexGui garbles backslashes outside comments."""
_SHAPES: dict[str, Shape] = {"TR": "triangle", "SQ": "square", "CR": "circle", "MA": "cross"}
_GLYPHS: dict[Glyph, tuple[str, str]] = {
    "!": ("TE", "1"),
    "!!": ("TE", "2"),
    "?": ("BM", "1"),
    "??": ("BM", "2"),
    "!?": ("IT", ""),
    "?!": ("DO", ""),
}
_GLYPH_OF = {written: glyph for glyph, written in _GLYPHS.items()}


def read_annotations(node: Node, grid: Grid) -> None:
    """Move them out of `node.sgf`. A property that is not wholly understood stays there, and so is not lost."""
    own = node.sgf[0]
    for key, values in list(own.items()):
        with contextlib.suppress(ValueError, RecursionError):
            if _read(key, values, node.annotations, grid):
                del own[key]
    if not own and len(node.sgf) == 1:
        node.sgf = ()


def _read(key: str, values: list[str], into: Annotations, grid: Grid) -> bool:
    if key == "LB":
        pairs = (value.split(":", 1) for value in values)
        labels = {grid.cell(cell)[0]: unescape(text) for cell, text in pairs if text}
        if len(labels) < len(values):
            return False
        into.labels = labels
    elif key in _SHAPES:
        marks = {grid.cell(cell)[0]: _SHAPES[key] for cell in values}
        if marks.keys() & into.marks.keys():
            return False
        into.marks |= marks
    elif key == _REVIEW:
        (written,) = values
        review = msgspec.json.decode(unquote(written), type=dict)
        if depth_of({"nodes": [{"annotations": {"review": review}}]}) > MAX_DEPTH:
            return False
        into.review = review
    else:
        (written,) = values
        glyph = _GLYPH_OF.get((key, written.strip())) or _GLYPH_OF.get((key, written.strip() or "1"))
        if glyph is None or into.glyph:
            return False
        into.glyph = glyph
    return True


def with_annotations(own: Properties, annotations: Annotations, grid: Grid) -> Properties:
    """A node's other properties, joined by its annotations."""
    if not annotations:
        return own
    annotations, properties = annotations.checked(), dict(own)
    listed = [
        ("LB", grid.cell(cell)[0] + ":" + escape(text).replace(":", "\\:"))
        for cell, text in annotations.labels.items()
    ]
    for key, shape in _SHAPES.items():
        listed += [(key, grid.cell(cell)[0]) for cell, marked in annotations.marks.items() if marked == shape]
    for key, value in listed:
        if value not in (known := properties.get(key, [])):
            properties[key] = [*known, value]
    if annotations.glyph:
        key, value = _GLYPHS[annotations.glyph]
        properties.pop(key, None)
        properties = {key: [value], **properties}  # of several, a reader takes the first
    if annotations.review:
        properties[_REVIEW] = [quote(msgspec.json.encode(annotations.review), safe='{}":,')]
    return properties
