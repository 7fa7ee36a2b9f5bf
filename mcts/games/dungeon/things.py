"""What a dungeon can hold, and the monsters' dice."""

from collections import Counter
from itertools import product, zip_longest
from typing import NamedTuple

SKELETON, ORC, DRAGON, CHEST, HEALTH, MANA = range(6)
"""The kinds of object. A monster's kind is its index in `MONSTERS`. A plug-in's monsters follow MANA."""
KINDS = ("skeleton", "orc", "dragon", "chest", "health", "mana")
SYMBOLS = "soD$hm"

ATTACK_BONUS = 7
MAX_DAMAGE = 60
ARMOUR, DICE, SIDES, BONUS, FIXED_DAMAGE, XP_GIVEN = range(6)
"""The fields of a `Monster`, as the columns of a game's `statistics`."""


class Monster(NamedTuple):
    armour: int
    dice: int
    sides: int
    bonus: int
    fixed_damage: int
    xp: int

    def kill_chance(self, attack_bonus: int) -> float:
        return sum(face + attack_bonus >= self.armour for face in range(1, 21)) / 20

    @property
    def throws(self) -> list[tuple[int, ...]]:
        """The equally likely ways in which its damage dice can fall."""
        return list(product(range(1, self.sides + 1), repeat=self.dice))

    @property
    def damage_chances(self) -> dict[int, float]:
        counts = Counter(sum(faces) + self.bonus for faces in self.throws)
        return {damage: count / self.sides**self.dice for damage, count in counts.items()}

    @property
    def damage_dice(self) -> str:
        return with_bonus(f"{self.dice}d{self.sides}", self.bonus)


class Kind(NamedTuple):
    name: str
    symbol: str
    picture: str
    monster: Monster | None = None
    colour: str = ""

    @property
    def noun(self) -> str:
        return self.name.replace("_", " ") + " potion" * (self.name in ("health", "mana"))


def with_bonus(roll: str, bonus: int) -> str:
    return f"{roll} {'+' if bonus > 0 else '−'} {abs(bonus)}" if bonus else roll


MONSTERS = (
    Monster(armour=10, dice=1, sides=6, bonus=0, fixed_damage=2, xp=3),
    Monster(armour=14, dice=1, sides=10, bonus=2, fixed_damage=5, xp=10),
    Monster(armour=18, dice=2, sides=12, bonus=0, fixed_damage=10, xp=20),
)
PLAIN_KINDS = tuple(Kind(*each) for each in zip_longest(KINDS, SYMBOLS, KINDS, MONSTERS))
