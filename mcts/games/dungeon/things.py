"""What a dungeon can hold, and the monsters' dice."""

from collections import Counter
from itertools import product
from typing import NamedTuple

SKELETON, ORC, DRAGON, CHEST, HEALTH, MANA = range(6)
"""The kinds of object. Monsters come first, so a monster's kind is its index in `MONSTERS`."""
KINDS = ("skeleton", "orc", "dragon", "chest", "health", "mana")
SYMBOLS = "soD$hm"

ATTACK_BONUS = 7


class Monster(NamedTuple):
    armour: int
    dice: int
    sides: int
    bonus: int
    fixed_damage: int
    xp: int

    @property
    def kill_chance(self) -> float:
        return sum(face + ATTACK_BONUS >= self.armour for face in range(1, 21)) / 20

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
        return f"{self.dice}d{self.sides}" + (f" + {self.bonus}" if self.bonus else "")


MONSTERS = (
    Monster(armour=10, dice=1, sides=6, bonus=0, fixed_damage=2, xp=3),
    Monster(armour=14, dice=1, sides=10, bonus=2, fixed_damage=5, xp=10),
    Monster(armour=18, dice=2, sides=12, bonus=0, fixed_damage=10, xp=20),
)
MAX_DAMAGE = max(max(monster.damage_chances) for monster in MONSTERS)
