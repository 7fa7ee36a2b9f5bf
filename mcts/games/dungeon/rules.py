"""The rules of the dungeon. `state` says how states and moves are numbered."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcts.game import CHANCE, NO_SHORTCUT, OVER, Facts, Floats, Headline, Ints, two_player_rewards
from mcts.games.cells import bits
from mcts.games.dungeon import heuristic
from mcts.games.dungeon import state as s
from mcts.games.dungeon.maps import Map
from mcts.games.dungeon.rulebook import PLAIN, Rulebook
from mcts.games.dungeon.things import (
    ARMOUR,
    BONUS,
    CHEST,
    DICE,
    FIXED_DAMAGE,
    HEALTH,
    MANA,
    MAX_DAMAGE,
    SIDES,
    SKELETON,
    XP_GIVEN,
    Monster,
)
from mcts.native import Stream, bit_count, jitable, lowest_bit, random_below

_NO_MONSTER = Monster(0, 0, 0, 0, 0, 0)
_PLAIN_MOVES = ("rest", "level-up", "teleport", "shield", "enemy-attack")
_HEADLINE = Headline(
    "Win chance", "The share of simulated games won, without the bonus for speed.", tallied=True
)


class Dungeon(NamedTuple):
    """Sets of objects are integers with a bit for each. The start is the place after the last object."""

    dice: bool
    tiles: NDArray[np.uint8]
    """The map's characters, for `grid`."""
    objects: int
    kinds: Ints
    chests: int
    skeletons: int
    health_potions: int
    mana_potions: int
    walks: Ints
    """walks[from, to] is the time between two places."""
    guards: Ints
    """guards[place] is the set of monsters that attack there; empty if they sleep."""
    dangers: Ints
    """The same, with the monster that stands there, asleep or not."""
    tours: Ints
    survival: Floats
    """The heuristic's two tables."""
    numbers: s.Numbers
    monsters: int
    statistics: Ints
    """statistics[kind] holds the fields of its `Monster`."""
    kill_chances: Floats
    damage_chances: Floats
    """By kind, and by kind and damage."""

    def book(self) -> Rulebook:
        return PLAIN

    def facts(self) -> Facts:
        # An exchange is two moves in a second; an object is one, and pays for at most two more.
        length = 2 * (self.numbers.time_limit // s.SECOND + 1) + 3 * self.objects
        moves = s.VISIT + self.objects + self.skeletons.bit_count()
        players = ("Uthgard", "Monsters")
        return Facts(players, moves, length, chance=self.dice, automatic=(s.ENEMY,), headline=_HEADLINE)

    def start(self) -> Ints:
        state = np.zeros(s.STATE_SIZE, np.int64)
        state[[s.PLACE, s.HP, s.LEVEL, s.PRESENT]] = (
            self.objects,
            self.numbers.hp_per_level,
            1,
            2**self.objects - 1,
        )
        return state

    def to_move(self, state: Ints) -> int:
        return state[s.TURN]

    def legal_moves(self, state: Ints, moves: Ints) -> int:
        if state[s.TURN] == s.UTHGARD:
            return _actions(self, state, moves)
        if state[s.TURN] == s.ENEMY:
            return _add(moves, 0, s.ENEMY_ATTACK, True)
        monster = self.statistics[self.kinds[state[s.FOE]]]
        least, spread = monster[DICE] + monster[BONUS], monster[DICE] * (monster[SIDES] - 1) + 1
        for i in range(spread):
            # Middling damage comes first, because a best line assumes the first of equally likely outcomes.
            damage = least + (i + spread // 2) % spread
            moves[2 * i], moves[2 * i + 1] = s.HIT + damage, s.MISS + damage
        return 2 * spread

    def chances(self, state: Ints, moves: Ints, out: Floats) -> None:
        kind = self.kinds[state[s.FOE]]
        kill = self.kill_chances[kind]
        for i in range(len(moves)):
            hit, damage = outcome(moves[i])
            out[i] = (kill if hit else 1 - kill) * self.damage_chances[kind, damage]

    def random_move(self, state: Ints, stream: Stream) -> int:
        if state[s.TURN] != CHANCE:
            return s.ENEMY_ATTACK if state[s.TURN] == s.ENEMY else NO_SHORTCUT
        monster = self.statistics[self.kinds[state[s.FOE]]]
        damage = monster[BONUS]
        for _ in range(monster[DICE]):
            damage += 1 + random_below(stream, monster[SIDES])
        hit = 1 + random_below(stream, 20) + self.numbers.attack_bonus >= monster[ARMOUR]
        return (s.HIT if hit else s.MISS) + damage

    def apply(self, state: Ints, move: int) -> None:
        fight = move == s.ENEMY_ATTACK
        if move >= s.VISIT + self.objects:
            _smite(self, state, move - s.VISIT - self.objects)
        elif move >= s.VISIT:
            fight = _visit(self, state, move - s.VISIT)
        elif move > s.MISS:
            hit, damage = outcome(move)
            _exchange(self, state, hit, damage)
        elif not fight:
            _act_in_place(self, state, move)

        if fight and state[s.CLOCK] <= self.numbers.time_limit:
            if self.dice:
                state[s.TURN] = CHANCE
                return
            _exchange(self, state, True, self.statistics[self.kinds[state[s.FOE]], FIXED_DAMAGE])
        pass_turn(self, state)

    def rewards(self, state: Ints, out: Floats) -> None:
        won = state[s.HP] > 0 and state[s.CLOCK] <= self.numbers.time_limit
        _score(self, state, 1.0 if won else 0.0, out)

    def evaluate(self, state: Ints, out: Floats, scratch: Ints) -> None:
        _score(self, state, heuristic.winning_chance(self, state), out)

    def weights(self, state: Ints, moves: Ints, out: Floats, scratch: Ints) -> None:
        heuristic.weigh(self, state, moves, out)

    def move_name(self, move: int) -> str:
        if move <= s.ENEMY_ATTACK:
            return _PLAIN_MOVES[move]
        if move < s.VISIT:
            hit, damage = outcome(move)
            return f"{'hit' if hit else 'miss'}-{damage}"
        thing = move - s.VISIT
        if thing >= self.objects:
            return f"smite-{thing - self.objects + 1}"
        kind = self.kinds[thing]
        return f"{self.book().kinds[kind].name}-{np.count_nonzero(self.kinds[: thing + 1] == kind)}"

    def describe(self, state: Ints) -> dict[str, Any]:
        place, clock, hp, shield, mana, xp, level, present, turn, foe = state[: s.STATE_SIZE].tolist()
        names = [*(self.move_name(s.VISIT + thing) for thing in range(self.objects)), "start"]
        ending = "died" if hp <= 0 else "out of time" if clock > self.numbers.time_limit else "won"
        return {
            "place": names[place],
            "clock": clock / s.SECOND,
            "hp": hp,
            "max_hp": level * self.numbers.hp_per_level,
            "shield": shield,
            "mana": mana,
            "xp": xp,
            "level": level,
            "coins": self.numbers.coins_per_chest * (self.chests & ~present).bit_count(),
            "present": [names[thing] for thing in range(self.objects) if present >> thing & 1],
            "foe": names[foe] if turn in (s.ENEMY, CHANCE) else None,
            "ending": ending if turn == OVER else None,
        }

    def encode(self, states: Ints) -> Floats:
        """For a network: where he is, what is left, and his numbers, each as a share and as a row of steps."""
        numbers, turn = self.numbers, states[:, s.TURN, None] == s.ENEMY
        fields = [s.CLOCK, s.HP, s.SHIELD, s.MP, s.XP, s.LEVEL]
        usual = (numbers.time_limit, 3 * numbers.hp_per_level, numbers.full_shield, numbers.full_mana)
        shares = states[:, fields] / np.maximum(1, [*usual, 3 * numbers.xp_per_level, 5])
        steps = (shares[:, :, None] > np.arange(10) / 10).reshape(len(states), -1)
        place = states[:, s.PLACE, None] == np.arange(self.objects + 1)
        foe = turn & (states[:, s.FOE, None] == np.arange(self.objects))
        return np.hstack([place, bits(states[:, s.PRESENT], self.objects), shares, steps, turn, foe])

    def grid(self, state: Ints) -> list[str]:
        """The map without what is gone, and with @ where he now stands."""
        tiles = self.tiles.copy()
        symbols = [*(kind.symbol for kind in self.book().kinds), "@"]
        places = np.concatenate([np.flatnonzero(tiles == ord(symbol)) for symbol in symbols])
        tiles.flat[[at for place, at in enumerate(places) if not state[s.PRESENT] >> place & 1]] = ord(".")
        tiles.flat[places[state[s.PLACE]]] = ord("@")
        return [row.tobytes().decode() for row in tiles]


def build(plan: Map, dice: bool, awake: bool, book: Rulebook = PLAIN) -> Dungeon:
    """Work out everything that a move needs to know about the map."""
    kinds = np.array([thing.kind for thing in plan.things], np.int64)
    columns, rows = zip(*plan.places, strict=True)
    walks = np.ascontiguousarray(plan.times[:, rows, columns], np.int64)
    bits = 1 << np.arange(len(kinds), dtype=np.int64)
    monsters = [kind.monster or _NO_MONSTER for kind in book.kinds]
    fights = np.array([kind.monster is not None for kind in book.kinds])[kinds]
    blows = [monster.damage_chances for monster in monsters]
    guards: Ints = ((walks[:, :-1] <= book.numbers.attack_range) & fights & awake) @ bits
    return Dungeon(
        dice=dice,
        tiles=np.array([list(row.encode()) for row in plan.rows], np.uint8),
        objects=len(kinds),
        kinds=kinds,
        chests=int((kinds == CHEST) @ bits),
        skeletons=int((kinds == SKELETON) @ bits),
        health_potions=int((kinds == HEALTH) @ bits),
        mana_potions=int((kinds == MANA) @ bits),
        walks=walks,
        guards=guards,
        dangers=guards[:-1] | bits * fights,
        tours=heuristic.tour_table(walks, np.flatnonzero(kinds == CHEST).tolist()),
        survival=heuristic.survival_table(dice, book),
        numbers=book.numbers,
        monsters=int(fights @ bits),
        statistics=np.array(monsters, np.int64),
        kill_chances=np.array([monster.kill_chance(book.numbers.attack_bonus) for monster in monsters]),
        damage_chances=np.array(
            [[each.get(damage, 0.0) for damage in range(MAX_DAMAGE + 1)] for each in blows]
        ),
    )


@jitable
def outcome(move: int) -> tuple[bool, int]:
    """Whether his blow kills, and the damage that he takes."""
    return move > s.HIT, move - (s.HIT if move > s.HIT else s.MISS)


@jitable
def max_hp(game: Dungeon, state: Ints) -> int:
    return state[s.LEVEL] * game.numbers.hp_per_level


@jitable
def slay(game: Dungeon, state: Ints, monster: int) -> None:
    """It is gone, and he has its XP."""
    state[s.PRESENT] &= ~(1 << monster)
    state[s.XP] += game.statistics[game.kinds[monster], XP_GIVEN]


@jitable
def _score(game: Dungeon, state: Ints, winning_chance: float, out: Floats) -> None:
    win = 1 - s.MARGIN * state[s.CLOCK] / game.numbers.time_limit
    loss = s.MARGIN * bit_count(game.chests & ~state[s.PRESENT]) / bit_count(game.chests)
    two_player_rewards(winning_chance * win + (1 - winning_chance) * loss, out)
    out[2] = winning_chance


@jitable
def _actions(game: Dungeon, state: Ints, moves: Ints) -> int:
    hurt, mana = state[s.HP] < max_hp(game, state), state[s.MP]
    targets = state[s.PRESENT]
    if not hurt:
        targets &= ~game.health_potions
    if mana == game.numbers.full_mana:
        targets &= ~game.mana_potions
    count = _add_each(moves, 0, s.VISIT, targets)
    if mana >= game.numbers.smite_cost:
        count = _add_each(moves, count, s.VISIT + game.objects, targets & game.skeletons)
    count = _add(moves, count, s.REST, hurt)
    count = _add(moves, count, s.LEVEL_UP, state[s.XP] >= state[s.LEVEL] * game.numbers.xp_per_level)
    if mana >= game.numbers.spell_cost:
        away = state[s.PLACE] != game.objects
        count = _add(moves, count, s.TELEPORT, away and state[s.LEVEL] >= game.numbers.teleport_level)
        count = _add(moves, count, s.CAST_SHIELD, state[s.SHIELD] < game.numbers.full_shield)
    return count


@jitable
def _add(moves: Ints, count: int, move: int, allowed: bool) -> int:
    moves[count] = move  # writing it either way saves a branch
    return count + allowed


@jitable
def _add_each(moves: Ints, count: int, first_move: int, things: int) -> int:
    while things:
        moves[count] = first_move + lowest_bit(things)
        things &= things - 1
        count += 1
    return count


@jitable
def _act_in_place(game: Dungeon, state: Ints, move: int) -> None:
    if move == s.REST:
        state[s.CLOCK] += game.numbers.rest_time
        state[s.HP] = min(state[s.HP] + game.numbers.rest_hp, max_hp(game, state))
    elif move == s.LEVEL_UP:
        state[s.LEVEL] += 1
        state[s.XP] = 0
    elif move == s.TELEPORT:
        state[s.MP] -= game.numbers.spell_cost
        state[s.PLACE] = game.objects
    else:
        state[s.MP] -= game.numbers.spell_cost
        state[s.SHIELD] = game.numbers.full_shield


@jitable
def walk(game: Dungeon, state: Ints, place: int) -> None:
    state[s.CLOCK] += game.walks[state[s.PLACE], place]
    state[s.PLACE] = place


@jitable
def _visit(game: Dungeon, state: Ints, thing: int) -> bool:
    """Walk to an object and take it, or return True if it must be fought."""
    walk(game, state, thing)
    kind, fight = game.kinds[thing], game.monsters >> thing & 1 == 1
    if fight:
        state[s.FOE] = thing
    elif state[s.CLOCK] <= game.numbers.time_limit:
        state[s.PRESENT] ^= 1 << thing
        if kind == HEALTH:
            state[s.HP] = max_hp(game, state)
        elif kind == MANA:
            state[s.MP] = game.numbers.full_mana
    return fight


@jitable
def _smite(game: Dungeon, state: Ints, skeleton: int) -> None:
    walk(game, state, skeleton)
    if state[s.CLOCK] <= game.numbers.time_limit:
        state[s.MP] -= game.numbers.smite_cost
        state[s.FOE] = skeleton
        _exchange(game, state, True, 0)


@jitable
def _exchange(game: Dungeon, state: Ints, hit: bool, damage: int) -> None:
    absorbed = min(damage, state[s.SHIELD])
    state[s.SHIELD] -= absorbed
    state[s.HP] = max(0, state[s.HP] - damage + absorbed)
    state[s.CLOCK] += s.SECOND
    if hit:
        slay(game, state, state[s.FOE])


@jitable
def pass_turn(game: Dungeon, state: Ints) -> None:
    attackers = game.guards[state[s.PLACE]] & state[s.PRESENT]
    state[s.FOE] = 0  # so that states with the same future are equal
    if state[s.HP] <= 0 or state[s.CLOCK] > game.numbers.time_limit:
        state[s.TURN] = OVER
    elif attackers:
        state[s.TURN] = s.ENEMY
        state[s.FOE] = _nearest(game, state[s.PLACE], attackers)
    else:
        state[s.TURN] = s.UTHGARD if state[s.PRESENT] & game.chests else OVER


@jitable
def _nearest(game: Dungeon, place: int, things: int) -> int:
    nearest = lowest_bit(things)
    while things:
        if game.walks[place, lowest_bit(things)] < game.walks[place, nearest]:
            nearest = lowest_bit(things)
        things &= things - 1
    return nearest
