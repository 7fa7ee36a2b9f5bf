"""A dungeon's rules in words, with its own numbers, monsters and actions."""

from typing import NamedTuple

from mcts.games.dungeon.rulebook import BUILT_IN_ACTIONS, Action, Rulebook
from mcts.games.dungeon.state import SECOND
from mcts.games.dungeon.things import with_bonus


class Entry(NamedTuple):
    """An action that is not a visit to an object, as the rules and its button describe it."""

    name: str
    title: str
    needs: str
    takes: str
    gives: str
    note: str
    """A word or two for under its title."""
    picture: str

    @property
    def tip(self) -> str:
        parts = (("Needs", self.needs), ("Takes", self.takes), ("Gives", self.gives))
        return " ".join(f"{verb} {words}." for verb, words in parts if words)


def entries(book: Rulebook) -> list[Entry]:
    """The built-in actions in their usual order, replaced or not, and then the added ones."""
    n = book.numbers
    rest, spell, smite = f"{n.rest_time / SECOND:g} s", f"{n.spell_cost} mana", f"{n.smite_cost} mana"
    more_hp = f"{n.hp_per_level} more maximum HP, but no healing"
    plain = {
        "rest": ("a wound", rest, f"{n.rest_hp} HP", f"{rest}: +{n.rest_hp} HP"),
        "level-up": (f"{n.xp_per_level} XP per level", "all his XP", more_hp, f"+{n.hp_per_level} max HP"),
        "teleport": (f"level {n.teleport_level}", spell, "a jump to the start", spell),
        "shield": (f"a shield under {n.full_shield}", spell, f"a shield of {n.full_shield}", spell),
        "smite": ("a skeleton", f"{smite}, the walk + 1 s", "a kill without a wound", smite),
    }
    found = {name: Entry(name, _title(name), *plain[name], name) for name in book.built_in}
    found |= {action.name: _entry(action) for action in book.actions}
    return [found[name] for name in dict.fromkeys([*BUILT_IN_ACTIONS, *found]) if name in found]


def _title(name: str) -> str:
    return name.replace("-", " ").replace("_", " ").capitalize()


def _entry(action: Action) -> Entry:
    target = action.target and f"{'an' if action.target[0] in 'aeiou' else 'a'} {action.target}"
    needs = ", ".join(
        filter(None, [target, action.needs, f"a use left, of {action.uses}" * bool(action.uses)])
    )
    cost = "" if action.cost == "free" else action.cost
    takes = ", ".join(filter(None, ["the walk" * bool(action.target and action.walks), cost]))
    return Entry(action.name, _title(action.name), needs, takes, action.gives, action.cost, action.picture)


def rules_text(book: Rulebook) -> str:
    """In Markdown."""
    n = book.numbers
    actions = "\n".join(
        f"| {each.title} | {each.needs} | {each.takes} | {each.gives} |" for each in entries(book)
    )
    monsters = "\n".join(
        f"| {_title(kind.name)} | {monster.armour} | {monster.kill_chance(n.attack_bonus):.0%} "
        f"| {monster.damage_dice} | {monster.fixed_damage} | {monster.xp} |"
        for kind in book.kinds
        if (monster := kind.monster)
    )
    return f"""\
Sir Uthgard has {n.time_limit / SECOND:g} seconds to empty every chest.
He loses if his HP reaches 0 or time runs out. He walks the quickest way to whatever you choose,
at 0.5 s a step and 0.7 s a diagonal one.

| Action | Needs | Takes | Gives |
|---|---|---|---|
| Open a chest | | the walk | {n.coins_per_chest} coins |
| Attack a monster | | the walk + 1 s | an exchange of blows |
| Health potion | a wound | the walk | full HP |
| Mana potion | under {n.full_mana} mana | the walk | {n.full_mana} mana |
{actions}

In an exchange of blows he always takes the monster's damage, shield first, and kills it if his
{with_bonus("d20", n.attack_bonus)} reaches its armour class.
With the dice off he always kills, and the damage is fixed.

| Monster | Armour | Kill chance | Damage | Without dice | XP |
|---|---|---|---|---|---|
{monsters}

Monsters never move. If they are awake and he *stops* within {n.attack_range / SECOND:g} s of one,
it attacks until one of the two is dead, even after the last chest. Walking past is safe.
"""
