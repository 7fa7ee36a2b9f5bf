"""The names that players give to small full connections, found by their shapes."""

import functools
from collections.abc import Iterable, Iterator

Point = tuple[int, int]  # column and row, which may lie beyond an edge

# X is a stone of the owner's, = their edge and o a cell of the carrier. The names are those of HexWiki.
TEMPLATES = {
    "edge bridge": """
        = = =
         o o
          X""",
    "ziggurat": """
        = = = = =
         o o o o
          o o o
           X o""",
    "template IIIb": """
        = = = = = =
         o o   o o
          o o o o
           o X o""",
    "template IVa": """
        = = = = = = = =
         o o o o o o o
          o o o o o o
           o o o o o
              X o""",
    "template IVb": """
        = = = = = = = = =
         o o o o o o o o
          o o o   o o o
           o o o o o o
              o X o""",
    "bridge": """
          X
         o o
          X""",
    "trapezoid": """
         X o X
          o o o
           X X""",
    "crescent": """
         X o o
          o o X
           X X""",
    "span": """
           o o o
          X o o X
           X o X""",
    "parallelogram": """
           o o X
          X o o X
           X o o""",
    "box": """
           X o X
          o o o o
           X o X""",
}


def matches(carrier: set[Point]) -> Iterator[tuple[str, list[Point], list[Point]]]:
    """Each template that has a carrier of this shape, with where its stones and its edge would have to be."""
    corner = min(carrier)
    for name, stones, edge in _shapes().get(frozenset(_from(corner, carrier)), ()):
        origin = -corner[0], -corner[1]
        yield name, _from(origin, stones), _from(origin, edge)


def points(picture: str, sign: str) -> list[Point]:
    """Each row of a picture starts half a cell further right than the last, as on the board."""
    lines = picture.splitlines()
    return [((x - y) // 2, y) for y, line in enumerate(lines) for x, each in enumerate(line) if each == sign]


@functools.cache
def _shapes() -> dict[frozenset[Point], list[tuple[str, list[Point], list[Point]]]]:
    """Every template in its twelve turns and reflections, by its carrier."""
    shapes: dict[frozenset[Point], list[tuple[str, list[Point], list[Point]]]] = {}
    for name, picture in TEMPLATES.items():
        parts = [points(picture, sign) for sign in "oX="]
        for step in range(12):
            parts = [[(y, x) if step == 6 else (-y, x + y) for x, y in part] for part in parts]
            carrier, stones, edge = (_from(min(parts[0]), part) for part in parts)
            shapes.setdefault(frozenset(carrier), []).append((name, stones, edge))
    return shapes


def _from(origin: Point, places: Iterable[Point]) -> list[Point]:
    return [(x - origin[0], y - origin[1]) for x, y in places]
