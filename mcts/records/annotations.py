"""What is written on a node besides its comment: a verdict on the move, marks on the board, and its review."""

from typing import Annotated, Any, Literal, TypeAlias

import msgspec

Glyph: TypeAlias = Literal["", "!", "!!", "?", "??", "!?", "?!"]
Shape: TypeAlias = Literal["triangle", "square", "circle", "cross"]
GLYPHS: dict[Glyph, str] = {
    "!": "Good move",
    "!!": "Excellent move",
    "!?": "Interesting move",
    "?!": "Inaccuracy",
    "?": "Mistake",
    "??": "Blunder",
}


class Annotations(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Labels and marks go by the name of their cell, and belong to the position after the node's move."""

    glyph: Glyph = ""
    labels: dict[str, Annotated[str, msgspec.Meta(min_length=1)]] = {}
    marks: dict[str, Shape] = {}
    review: dict[str, Any] = {}
    """What a review found here, as JSON's plain data. Only the review reads it."""

    def __bool__(self) -> bool:
        return bool(self.glyph or self.labels or self.marks or self.review)

    def checked(self) -> "Annotations":
        """A copy as a file would give it back, or a ValueError that names the field which no file could hold."""
        return msgspec.json.decode(msgspec.json.encode(self, enc_hook=_refuse), type=Annotations)


def _refuse(value: object) -> None:
    raise ValueError(f"an annotation holds only plain data, not {value!r}")
