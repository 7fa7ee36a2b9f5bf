"""What stands and moves on the map: monsters and their reach, chests, potions, the hero and his deeds."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from desktop.boards.dungeon.geometry import MapCells
from desktop.boards.dungeon.playback import Scene
from desktop.boards.dungeon.scenery import reach
from desktop.boards.dungeon.sprites import GOLD, glow, paint_d20, picture_of, shout, square, stamp
from desktop.ui.painting import pen
from desktop.ui.theme import DARK, Theme, translucent
from mcts import Position
from mcts.games.dungeon.story import kind_of, target_of

AURAS = {"hero": "#ffe9b8", "chest": GOLD, "health": "#ff5c75", "mana": "#4d9dff"}
SPELLS = {"rest": "rest", "level": "level-up", "teleport": "teleport", "shield": "shield", "smite": "smite"}
GAINS = (
    ("coins", "coins", GOLD),
    ("mana", "mana", DARK.blue),
    ("shield", "shield", DARK.teal),
    ("xp", "XP", DARK.purple),
)


@dataclass(frozen=True)
class Pose:
    feet: QPointF
    facing_left: bool = False
    foe: str | None = None
    lunge: float = 0.0
    """How far he and his foe have thrust at each other, from 0 to 1."""


def pose_at_rest(cells: MapCells, position: Position) -> Pose:
    now = position.to_dict()
    feet, foe = cells.stance(now["place"]), now["foe"]
    return Pose(feet, foe is not None and cells.spot(foe).x() < feet.x(), foe)


def pose_in_walk(cells: MapCells, scene: Scene, progress: float) -> Pose:
    origin, goal = scene.before.to_dict()["place"], scene.after.to_dict()["place"]
    path = cells.walk(origin, goal)
    length = max(path.length(), 1e-6)
    done = progress * length
    feet, ahead = (
        path.pointAtPercent(path.percentAtLength(min(at, length))) for at in (done, done + cells.step)
    )
    for place, distance in ((origin, done), (goal, length - done)):  # he eases out of and into his stance
        feet += (cells.stance(place) - cells.spot(place)) * max(0, 1 - distance / min(length, 2 * cells.step))
    stride = abs(math.sin(done / cells.figure * 2.5)) * cells.figure * 0.09
    return Pose(feet - QPointF(0, stride), ahead.x() < path.pointAtPercent(progress).x() - 0.2 * cells.step)


def pose_in_effect(cells: MapCells, scene: Scene, progress: float) -> Pose:
    if scene.blows is None:
        return pose_at_rest(cells, scene.after)
    feet, foe = cells.stance(scene.after.to_dict()["place"]), scene.blows.foe
    return Pose(feet, cells.spot(foe).x() < feet.x(), foe, math.sin(min(1, progress * 2.5) * math.pi))


def paint_ranges(painter: QPainter, cells: MapCells, position: Position, theme: Theme) -> None:
    if not position.options["awake"]:
        return
    edge = pen(translucent(theme.red, 0.75), min(1.2, cells.step / 6))
    edge.setDashPattern([2.5, 3])
    for name in filter(cells.book.monster, position.to_dict()["present"]):
        region = cells.from_map.map(reach(cells.plan, cells.places[name], cells.book.numbers.attack_range))
        painter.fillPath(region, translucent(theme.red, 0.13))
        painter.strokePath(region, edge)


def paint_figures(
    painter: QPainter, cells: MapCells, position: Position, pose: Pose, *, lit: bool = True
) -> None:
    """Without `lit` there are no lights or shadows, so that figures can be painted again over a route."""
    now, awake = position.to_dict(), position.options["awake"]
    cast: list[tuple[QPointF, str, bool]] = []
    hero = pose.feet
    for thing in cells.plan.things:
        name, kind, feet = thing.name, kind_of(thing.name), cells.point(thing.cell)
        if name == pose.foe and pose.lunge > 1e-3:
            gap = pose.feet - feet
            thrust = gap / max(math.hypot(gap.x(), gap.y()), 1) * cells.figure * 0.2 * pose.lunge
            cast.append((feet + thrust, kind, gap.x() > 0))
            hero = pose.feet - thrust
        elif name in now["present"]:
            cast.append((feet, kind, bool(cells.book.monster(name)) and awake and pose.feet.x() > feet.x()))
        elif lit and (kind == "chest" or cells.book.monster(name)):
            remains = "chest-open" if kind == "chest" else "bones"
            stamp(painter, remains, cells.standing(feet, remains), opacity=0.8)
    falls = now["hp"] <= 0 and pose.lunge <= 1e-3
    cast.append((hero, "grave" if falls else "hero", pose.facing_left and not falls))

    for feet, sprite, _ in cast if lit else ():
        _paint_light_and_shadow(painter, cells.standing(feet, sprite), sprite)
    for feet, sprite, mirrored in sorted(cast, key=lambda figure: figure[0].y() + (figure[0] is hero)):
        box = cells.standing(feet, sprite)
        stamp(painter, picture_of(cells.book, sprite), box, mirrored=mirrored)
        if sprite == "hero" and now["shield"]:
            painter.setPen(pen(translucent(DARK.teal, 0.9), cells.figure * 0.04))
            painter.setBrush(translucent(DARK.teal, 0.03 * now["shield"]))
            painter.drawEllipse(square(box.center(), box.width() * 1.22))
        elif cells.book.monster(sprite) and not awake and cells.lettering > 6:
            shout(painter, box.topRight(), "z Z", cells.lettering, "#cfe3ff", cells.frame)


def _paint_light_and_shadow(painter: QPainter, box: QRectF, sprite: str) -> None:
    if sprite in AURAS:
        glow(painter, box.center(), box.width() * 1.2, AURAS[sprite], 0.55)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent("#000000", 0.3))
    ground = QPointF(box.center().x(), box.bottom() - box.height() * 0.06)
    painter.drawEllipse(ground, box.width() * 0.38, box.width() * 0.11)


def paint_effect(painter: QPainter, cells: MapCells, scene: Scene, progress: float) -> None:
    """The dice, the spell, and what he gained and lost, rising and fading above him."""
    was, now, blows = scene.before.to_dict(), scene.after.to_dict(), scene.blows
    size, hero = max(13, cells.lettering * 1.2), cells.stance(now["place"])
    words = [
        (f"{now[key] - was[key]:+} {unit}".replace("-", "−"), colour)
        for key, unit, colour in (("hp", "HP", "#ff7a8a"), *GAINS)
        if now[key] != was[key] and now["level"] == was["level"]
    ]
    if now["level"] != was["level"]:
        words.append((f"Level {now['level']}!", DARK.purple))
    painter.save()
    painter.setOpacity(min(1, (1 - progress) * 4))
    action, target = cells.book.action(scene.move), target_of(scene.move)
    if spell := action.picture if action else SPELLS.get(kind_of(scene.move)):
        centre = cells.standing(cells.spot(target or now["place"]), "hero").center()
        glow(painter, centre, cells.figure * (1 + progress), "#ffffff", 0.6 * (1 - progress))
        aside = QPointF(0 if target else cells.figure * 0.85, 0)
        stamp(painter, spell, square(centre + aside, cells.figure * (1.2 if target else 0.7)))
    if scene.move == "enemy-attack" and blows is None:
        head = cells.standing(cells.spot(was["foe"]), kind_of(was["foe"]))
        shout(painter, QPointF(head.center().x(), head.top() - size / 2), "!", size * 1.5, GOLD, cells.frame)

    # Near the top of the map there is no room above him, so it all goes below.
    way = -1 if hero.y() - cells.frame.top() > cells.figure + size * 5 else 1
    line = hero + QPointF(0, way * (cells.figure * (0.8 - 0.25 * way) + size * progress * 0.7))
    if blows is not None and blows.d20 is not None:
        die = line + QPointF(0, way * size * 0.4)
        paint_d20(painter, die, size * 1.15, blows.d20, "#8cc4ff" if blows.killed else "#ffb25c")
        line += QPointF(0, way * size * 2.2)
        words += [] if blows.killed else [("Miss!", "#ffb25c")]
    for text, colour in words:
        shout(painter, line, text, size, colour, cells.frame)
        line += QPointF(0, way * size * 1.15)
    painter.restore()
