"""A game in words: what a move is called, what it did, why another is not allowed, and how it ended."""

import re
from dataclasses import dataclass
from random import Random
from typing import cast

from mcts.game import CHANCE
from mcts.games.dungeon import maps
from mcts.games.dungeon import state as s
from mcts.games.dungeon.actions import most_uses
from mcts.games.dungeon.heuristic import SAFE_LIFE
from mcts.games.dungeon.rulebook import Action, Rulebook
from mcts.games.dungeon.rules import Dungeon, outcome
from mcts.games.dungeon.things import Monster, with_bonus
from mcts.position import Position

_PLAIN_TITLES = {"level-up": "Level up", "enemy-attack": "Enemy attack", "shield": "Shield of faith"}
_GAUGES = {"hp": "HP", "shield": "shield", "mana": "mana", "xp": "XP", "level": "level", "coins": "coins"}


def book_of(position: Position) -> Rulebook:
    return cast(Dungeon, position.game).book()


def map_of(position: Position) -> maps.Map:
    return maps.load(position.options["map"], book_of(position))


def kind_of(name: str) -> str:
    """The first word of a move or an object: "orc" for "orc-2"."""
    return name.partition("-")[0]


def target_of(move: str) -> str | None:
    """The object that a move goes to, or is aimed at."""
    found = re.search(r"[a-z_]+-\d+$", move)
    return (
        re.sub("^smite-", "skeleton-", found[0]) if found and kind_of(move) not in ("hit", "miss") else None
    )


def title(name: str) -> str:
    """What people call a move or an object."""
    kind, _, number = name.partition("-")
    nouns = {"health": "health potion", "mana": "mana potion", "smite": "smite skeleton"}
    noun = nouns.get(kind, kind) if number.isdigit() else kind
    return _PLAIN_TITLES.get(name) or re.sub("[-_]", " ", f"{noun} {number}").strip().capitalize()


@dataclass(frozen=True)
class Exchange:
    foe: str
    monster: Monster
    killed: bool
    damage: int
    d20: int | None = None
    damage_dice: tuple[int, ...] = ()


def exchange_in(before: Position, after: Position) -> Exchange | None:
    """The blows that the last move dealt, if any.

    A game records an exchange's result, not its dice. The faces are drawn evenly from those that give that
    result, so they are fair dice; and from a stream seeded by the game so far, so they never change.
    """
    move, was = after.last_move, before.to_dict()
    foe = was["foe"] or move
    monster, bonus = book_of(before).monster(foe), book_of(before).numbers.attack_bonus
    if monster is None or after.to_move == CHANCE:
        return None
    if before.to_move != CHANCE:
        return (
            None if foe in after.to_dict()["present"] else Exchange(foe, monster, True, monster.fixed_damage)
        )
    killed, damage = outcome(before.move_number(move))
    faces = Random(" ".join(after.history))
    d20 = faces.choice([face for face in range(1, 21) if (face + bonus >= monster.armour) == killed])
    dice = faces.choice([throw for throw in monster.throws if sum(throw) + monster.bonus == damage])
    return Exchange(foe, monster, killed, damage, d20, dice)


def diary_entry(before: Position, after: Position) -> list[str]:
    """What the last move did, in a line or two."""
    move, was, now = after.last_move, before.to_dict(), after.to_dict()
    target, kind = target_of(move), kind_of(move)
    book = book_of(before)
    if book.action(move):
        return [_own_deed(before, after)]
    numbers = book.numbers
    if blows := exchange_in(before, after):
        opening = [] if before.to_move == CHANCE else [_attack(move, blows.foe)]
        return [*opening, *_blows(blows, was["shield"] - now["shield"], numbers.attack_bonus)]
    if after.to_move == CHANCE:
        return [_attack(move, now["foe"])]
    if target and target in now["present"]:
        return [f"Sets out for {title(target).lower()}, too late."]
    healed = now["hp"] - was["hp"]
    deeds = {
        "chest": f"Opens {title(move).lower()}: {numbers.coins_per_chest} coins.",
        "health": f"Drinks {title(move).lower()}: +{healed} HP.",
        "mana": f"Drinks {title(move).lower()}: {numbers.full_mana} mana.",
        "smite": f"Smites {title(target or move).lower()}: +{now['xp'] - was['xp']} XP.",
        "rest": f"Rests: +{healed} HP.",
        "level": f"Reaches level {now['level']}: up to {now['max_hp']} HP.",
        "teleport": "Teleports to the start.",
        "shield": f"Raises a shield of {numbers.full_shield}.",
    }
    return [deeds[kind]]


def _own_deed(before: Position, after: Position) -> str:
    """A plug-in's action is told by what it changed."""
    move, was, now = after.last_move, before.to_dict(), after.to_dict()
    changes = [
        f"{now[key] - was[key]:+} {unit}".replace("-", "−")
        for key, unit in _GAUGES.items()
        if now[key] != was[key]
    ]
    for name in was["present"]:
        if name not in now["present"]:
            changes.append(f"{title(name).lower()} {'slain' if book_of(before).monster(name) else 'gone'}")
    if now["place"] not in (was["place"], target_of(move)):
        changes.append(f"now at {'the start' if now['place'] == 'start' else title(now['place']).lower()}")
    nothing = "too late" if now["ending"] == "out of time" else "nothing changes"
    return f"{title(move)}: {', '.join(changes) or nothing}."


def _attack(move: str, foe: str) -> str:
    return f"{title(foe)} attacks!" if move == "enemy-attack" else f"Attacks {title(foe).lower()}."


def _blows(blows: Exchange, absorbed: int, attack_bonus: int) -> list[str]:
    monster = blows.monster
    result = f"slain, +{monster.xp} XP" if blows.killed else "a miss"
    wound = f"{blows.damage} damage" + (f", {absorbed} to the shield" if absorbed else "")
    if blows.d20 is None:
        return [f"Takes {wound}; {result}."]
    rolled = " + ".join(f"d{monster.sides} [{face}]" for face in blows.damage_dice)
    return [
        f"{with_bonus(f'd20 [{blows.d20}]', attack_bonus)} against armour {monster.armour}: {result}.",
        f"{with_bonus(rolled, monster.bonus)}: takes {wound}.",
    ]


def obstacle(position: Position, kind: str) -> str | None:
    """In a few words, why an action such as "rest", "smite" or "health" is not allowed; None if it is."""
    if any(kind in (move, kind_of(move)) for move in position.legal_moves()):
        return None
    now, book = position.to_dict(), book_of(position)
    numbers = book.numbers
    if position.to_move != s.UTHGARD:
        return "game over" if position.is_over else "in a fight"
    if action := book.action(kind):
        return _own_obstacle(position, action)
    if kind == "level-up":
        return f"needs {now['level'] * numbers.xp_per_level} XP"
    if kind == "smite":
        return (
            f"needs {numbers.smite_cost} mana"
            if "skeleton" in map(kind_of, now["present"])
            else "no skeleton"
        )
    if kind == "teleport" and now["level"] < numbers.teleport_level:
        return f"needs level {numbers.teleport_level}"
    if kind == "teleport" and now["place"] == "start":
        return "at the start"
    if kind == "shield" and now["shield"] >= numbers.full_shield:
        return "shield is full"
    return {"rest": "HP is full", "health": "HP is full", "mana": "mana is full"}.get(
        kind, f"needs {numbers.spell_cost} mana"
    )


def _own_obstacle(position: Position, action: Action) -> str:
    now, book = position.to_dict(), book_of(position)
    if 0 < most_uses(action) <= position.state[s.STATE_SIZE + book.actions.index(action)]:
        return "used up"
    if action.target and not any(action.aims_at(kind) for kind in map(book.kind, now["present"]) if kind):
        return f"no {action.target.replace('_', ' ')}"
    if now["mana"] < action.mana:
        return f"needs {action.mana} mana"
    return f"needs {action.needs}" if action.needs else "not allowed"


def walking_time(position: Position, thing: str) -> float:
    """The seconds that he needs to reach an object."""
    game = cast(Dungeon, position.game)
    return float(game.walks[position.state[s.PLACE], _objects(game).index(thing)]) / s.SECOND


def preview(position: Position, thing: str) -> list[str]:
    """What there is to know about an object before going there."""
    game, monster, kind = cast(Dungeon, position.game), book_of(position).monster(thing), kind_of(thing)
    numbers = game.numbers
    if monster is None:
        gift = {
            "chest": f"{numbers.coins_per_chest} coins",
            "health": "Full HP",
            "mana": f"{numbers.full_mana} mana",
        }[kind]
    elif game.dice:
        kill = monster.kill_chance(numbers.attack_bonus)
        gift = f"{kill:.0%} to kill · deals {monster.damage_dice} · {monster.xp} XP"
    else:
        gift = f"Deals {monster.fixed_damage} · {monster.xp} XP"
    lines = [gift, f"{walking_time(position, thing):.1f} s away"]
    if why := position.to_move == s.UTHGARD and obstacle(position, kind):
        return [*lines, f"Not now: {why}"]
    names, state = _objects(game), position.state
    hp = state[s.LEVEL] * numbers.hp_per_level if kind == "health" else state[s.HP]
    foes = game.dangers[names.index(thing)] & state[s.PRESENT]
    for index, foe in enumerate(names):
        if foes >> index & 1:
            odds = game.survival[game.kinds[index], min(hp + state[s.SHIELD], SAFE_LIFE)]
            lines.append(f"{odds:.0%} to survive {'the fight' if foe == thing else title(foe).lower()}")
    return lines


def _objects(game: Dungeon) -> list[str]:
    return [game.move_name(s.VISIT + thing) for thing in range(game.objects)]


def epilogue(before: Position, after: Position) -> str:
    """Why the last move ended the game."""
    was, now = before.to_dict(), after.to_dict()
    left = list(map(kind_of, now["present"])).count("chest")
    chests = f"{left} chest{'s' * (left > 1)} still shut" if left else "every chest already empty"
    if now["ending"] == "won":
        return f"He took all {now['coins']} coins in {now['clock']:.1f} s, and has {now['hp']} HP left."
    if now["ending"] == "died" and (blows := exchange_in(before, after)):
        life = f"{was['hp']} HP" + (f" and a shield of {was['shield']}" if was["shield"] else "")
        return f"{title(blows.foe)} dealt {blows.damage} damage to his {life}, with {chests}."
    if now["ending"] == "died":
        return f"{title(after.last_move)} cost him his life, with {chests}."
    limit = book_of(after).numbers.time_limit / s.SECOND
    return f"The clock passed {limit:g} s with {chests}{'' if left else ', but he was not safe'}."
