"""What looks wise in any dungeon: keep to a short tour of the chests, and fight when he is likely to survive.

A move's weight is its appeal, halved for every two seconds that it adds to the tour. Weights span many orders of
magnitude, because one rash move is enough to lose a playout.
"""

from typing import Protocol

import numpy as np

from mcts.game import Floats, Ints
from mcts.games.dungeon import state as s
from mcts.games.dungeon.rulebook import PLAIN, Rulebook
from mcts.games.dungeon.things import CHEST, HEALTH, MANA
from mcts.native import bit_count, jitable, lowest_bit

TOURED_CHESTS = 12  # tours are tabulated for every set of these; any further chest counts as a detour
RESERVE_PER_CHEST = 3 * s.SECOND  # for the fight at it
SAFE_LIFE = 100  # with this much HP and shield, no fight is a risk
THRIFT = 0.5 ** (np.arange(s.TIME_LIMIT + 1) / (2 * s.SECOND))


class Layout(Protocol):
    """The fields of a `rules.Dungeon` that the heuristic reads."""

    @property
    def objects(self) -> int: ...
    @property
    def kinds(self) -> Ints: ...
    @property
    def chests(self) -> int: ...
    @property
    def walks(self) -> Ints: ...
    @property
    def guards(self) -> Ints: ...
    @property
    def dangers(self) -> Ints: ...
    @property
    def tours(self) -> Ints: ...
    @property
    def survival(self) -> Floats: ...
    @property
    def numbers(self) -> s.Numbers: ...


@jitable
def weigh(game: Layout, state: Ints, moves: Ints, out: Floats) -> None:
    place, tours = state[s.PLACE], _tours(game, state)
    spare = _spare_time(game, state)
    for i in range(len(moves)):
        move, detour = moves[i], 0
        if move >= s.VISIT + game.objects:
            goal, appeal = move - s.VISIT - game.objects, 0.1  # a smite
        elif move >= s.VISIT:
            goal, appeal = move - s.VISIT, _appeal(game, state, move - s.VISIT)
        elif move == s.REST:
            goal, appeal, detour = place, 5.0, game.numbers.rest_time
        elif move == s.CAST_SHIELD:
            goal, appeal = place, 10.0 if state[s.SHIELD] < 3 else 1e-4
        elif move == s.TELEPORT:  # mana is better spent on shields, unless the short cut is needed
            goal, appeal = place, 100.0 if tours[place] - tours[game.objects] > max(2 * spare, 0) else 1e-6
        else:
            goal, appeal = place, 1e9  # levelling up costs nothing
        detour += game.walks[place, goal] + tours[goal] - tours[place]
        out[i] = _discounted(appeal, detour, spare)


@jitable
def weight_of(game: Layout, state: Ints, goal: int, appeal: float, delay: int) -> float:
    """The weight of any move that takes him to `goal`, and then lasts for `delay`."""
    place, tours = state[s.PLACE], _tours(game, state)
    detour = delay + game.walks[place, goal] + tours[goal] - tours[place]
    return _discounted(appeal, detour, _spare_time(game, state))


@jitable
def _discounted(appeal: float, detour: int, spare: int) -> float:
    if detour > max(spare, 0):
        appeal *= 1e-10
    return appeal * THRIFT[min(detour, len(THRIFT) - 1)] + 1e-100


@jitable
def _appeal(game: Layout, state: Ints, thing: int) -> float:
    """How much he wants an object. An unguarded chest is 1."""
    kind = game.kinds[thing]
    if kind == HEALTH:  # worth saving for a deep wound
        return 5000.0 * ((state[s.LEVEL] * game.numbers.hp_per_level - state[s.HP]) / 10) ** 12
    if kind == MANA:
        return 1000.0 if state[s.MP] < game.numbers.spell_cost else 0.05
    odds = _odds(game, game.dangers[thing] & state[s.PRESENT], state[s.HP] + state[s.SHIELD])
    return (1.0 if kind == CHEST else 0.001) * odds**18  # a guard is best fought at its chest


@jitable
def winning_chance(game: Layout, state: Ints) -> float:
    """A rough guess: he must finish the tour in time, and survive whatever guards the chests."""
    present, life, spare = state[s.PRESENT], state[s.HP] + state[s.SHIELD], _spare_time(game, state)
    attackers = 0 if state[s.TURN] == s.UTHGARD else game.guards[state[s.PLACE]] & present | 1 << state[s.FOE]
    guards, chests = 0, present & game.chests
    while chests:
        guards |= game.guards[lowest_bit(chests)] & present & ~attackers
        chests &= chests - 1
    # Before the later fights he can heal, if he has the time, and cast shields and level up.
    wounds = state[s.LEVEL] * game.numbers.hp_per_level - state[s.HP]
    healing = min(max(spare, 0) * game.numbers.rest_hp // (2 * game.numbers.rest_time), wounds)
    later = life + healing + state[s.MP] // 2 + state[s.XP] // 2
    on_time = min(max(1 + spare / (15 * s.SECOND), 0.0), 1.0)
    return on_time * _odds(game, attackers, life) * _odds(game, guards, later)


@jitable
def _tours(game: Layout, state: Ints) -> Ints:
    """The time of the shortest tour of the unopened chests, from each place."""
    return game.tours[(state[s.PRESENT] >> lowest_bit(game.chests)) & (len(game.tours) - 1)]


@jitable
def _spare_time(game: Layout, state: Ints) -> int:
    reserve = RESERVE_PER_CHEST * bit_count(state[s.PRESENT] & game.chests)
    return game.numbers.time_limit - state[s.CLOCK] - _tours(game, state)[state[s.PLACE]] - reserve


@jitable
def _odds(game: Layout, monsters: int, life: int) -> float:
    """The chance of surviving these monsters, if he met each with this much HP and shield."""
    odds = 1.0
    while monsters:
        odds *= game.survival[game.kinds[lowest_bit(monsters)], min(life, SAFE_LIFE)]
        monsters &= monsters - 1
    return odds


def tour_table(walks: Ints, chests: list[int]) -> Ints:
    """[set of chests, place]: the time of the shortest walk through them all, by Held and Karp's recurrence."""
    chests = chests[:TOURED_CHESTS]
    table = np.zeros((2 ** len(chests), len(walks)), np.int64)
    for left in range(1, len(table)):
        firsts = [(chest, left ^ 1 << bit) for bit, chest in enumerate(chests) if left >> bit & 1]
        table[left] = np.min([walks[chest] + table[rest, chest] for chest, rest in firsts], axis=0)
    return table


def survival_table(dice: bool, book: Rulebook = PLAIN) -> Floats:
    """[kind, HP + shield]: the exact chance that he survives a fight to the death."""
    table = np.zeros((len(book.kinds), SAFE_LIFE + 1))
    for odds, kind in zip(table, book.kinds, strict=True):
        if not (monster := kind.monster):
            continue
        kill = monster.kill_chance(book.numbers.attack_bonus) if dice else 1
        blows = monster.damage_chances if dice else {monster.fixed_damage: 1}
        for life in range(len(odds)):
            odds[life] = sum(p * (kill + (1 - kill) * odds[life - d]) for d, p in blows.items() if d < life)
    return table
