"""The rules of a dungeon with a plug-in's actions, as a subclass. So the plain dungeon pays nothing for them.

Each action has a move for each object, after the smites; one without a target uses only the first. One that
replaces a built-in action done on the spot keeps that one's move, so a heuristic still knows it. After the plain
state comes a count of each action's uses.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from mcts.game import CHANCE, Facts, Floats, Ints
from mcts.games.dungeon import heuristic, rules
from mcts.games.dungeon import state as s
from mcts.games.dungeon.rulebook import BUILT_IN_ACTIONS, Action, Rulebook
from mcts.games.dungeon.rules import Dungeon
from mcts.native import jitable, switch

MOST_QUICK_USES = 100  # of an action that takes less than a second, since every game has to end
NO_ACTION = -1
_ON_THE_SPOT = BUILT_IN_ACTIONS[: s.ENEMY_ATTACK]
_plain_moves, _plain_apply = jitable(Dungeon.legal_moves), jitable(Dungeon.apply)


def most_uses(action: Action) -> int:
    """0 if only the clock limits it."""
    return action.uses or MOST_QUICK_USES * (action.seconds < 1)


def dungeon_class(book: Rulebook, methods: dict[str, Callable[..., None]]) -> type[Dungeon]:
    """The rules for this book. `methods` may replace the heuristic's."""
    actions = book.actions
    replaced = np.full(s.ENEMY_ATTACK, NO_ACTION)
    offer_all: Any = _offer_nothing
    for index, action in enumerate(actions):
        move = _ON_THE_SPOT.index(action.name) if action.name in _ON_THE_SPOT and not action.target else None
        if move is not None:
            replaced[move] = index
        offer_all = _offering(book, index, move, offer_all)
    perform = switch([_performing(action, index) for index, action in enumerate(actions)] or [_do_nothing])
    kept = np.array([name in book.built_in for name in BUILT_IN_ACTIONS])
    # A row for NO_ACTION as well: compiled code cannot hold an empty array.
    appeals = np.array([*(action.weight for action in actions), 0.0])
    delays = np.array([*(s.ticks(action.seconds) for action in actions), 0])
    walks = np.array([*(bool(action.target and action.walks) for action in actions), False])

    @jitable
    def action_of(game: Dungeon, move: int) -> int:
        if move < s.ENEMY_ATTACK:
            return int(replaced[move])
        return max((move - s.VISIT) // game.objects - 2, NO_ACTION)

    class Extended(Dungeon):
        __slots__ = ()

        def book(self) -> Rulebook:
            return book

        def facts(self) -> Facts:
            # Besides its roll, a move that takes time or is counted can pay for a level, a shield and a teleport.
            counted = self.objects + sum(map(most_uses, actions))
            length = 5 * (self.numbers.time_limit // s.SECOND + 2 + counted)
            return replace(super().facts(), moves=s.VISIT + (2 + len(actions)) * self.objects, length=length)

        def start(self) -> Ints:
            return np.append(super().start(), np.zeros(len(actions), np.int64))

        def legal_moves(self, state: Ints, moves: Ints) -> int:
            count = 0
            for i in range(_plain_moves(self, state, moves)):
                moves[count] = moves[i]
                count += _possible(self, state, moves[i], kept)
            return offer_all(self, state, moves, count) if state[s.TURN] == s.UTHGARD else count

        def apply(self, state: Ints, move: int) -> None:
            action = action_of(self, move)
            if action == NO_ACTION:
                _plain_apply(self, state, move)
            else:
                perform(action, self, state, (move - s.VISIT) % self.objects)
                rules.pass_turn(self, state)

        def weights(self, state: Ints, moves: Ints, out: Floats, scratch: Ints) -> None:
            for i in range(len(moves)):
                action = action_of(self, moves[i])
                if action == NO_ACTION:
                    heuristic.weigh(self, state, moves[i : i + 1], out[i : i + 1])
                else:
                    goal = (moves[i] - s.VISIT) % self.objects if walks[action] else state[s.PLACE]
                    out[i] = heuristic.weight_of(self, state, goal, appeals[action], delays[action])

        def move_name(self, move: int) -> str:
            index = action_of(self, move)
            if index == NO_ACTION:
                return super().move_name(move)
            thing = super().move_name(s.VISIT + (move - s.VISIT) % self.objects)
            return f"{actions[index].name}-{thing}" if actions[index].target else actions[index].name

    for name, method in methods.items():
        setattr(Extended, name, method)
    return Extended


@jitable
def _possible(game: Dungeon, state: Ints, move: int, kept: Any) -> bool:
    """Not a built-in action that is gone, nor a roll against armour that he always or never beats."""
    if state[s.TURN] == CHANCE:
        return bool(game.kill_chances[game.kinds[state[s.FOE]]] != (0 if move > s.HIT else 1))
    if move < s.ENEMY_ATTACK:
        return bool(kept[move])
    return bool(move < s.VISIT + game.objects or kept[-1])


@jitable
def _offer_nothing(game: Dungeon, state: Ints, moves: Ints, count: int) -> int:
    return count


@jitable
def _do_nothing(game: Dungeon, state: Ints, thing: int) -> None:
    pass


def _with_thing(function: Callable[..., Any] | None, action: Action) -> Callable[[Dungeon, Ints, int], Any]:
    """A function of the plug-in's, as one that takes an object whether or not the action has a target."""
    if function is None:
        return jitable(lambda game, state, thing: True)
    own = jitable(function)
    return own if action.target else jitable(lambda game, state, thing: own(game, state))


def _offering(
    book: Rulebook, index: int, move: int | None, earlier: Callable[..., int]
) -> Callable[..., int]:
    """A function that lists the `earlier` actions' moves, and then this one's."""
    action = book.actions[index]
    allowed, mana, limit = _with_thing(action.allowed, action), action.mana, most_uses(action)
    aimed, targets = bool(action.target), np.array([action.aims_at(kind) for kind in book.kinds])
    own_move = NO_ACTION if move is None else move

    @jitable
    def offer(game: Dungeon, state: Ints, moves: Ints, count: int) -> int:
        count = earlier(game, state, moves, count)
        if state[s.MP] < mana or (limit > 0 and state[s.STATE_SIZE + index] >= limit):
            return count
        for thing in range(game.objects if aimed else 1):
            there = not aimed or (state[s.PRESENT] >> thing & 1 == 1 and targets[game.kinds[thing]])
            if there and allowed(game, state, thing):
                moves[count] = own_move if own_move >= 0 else s.VISIT + (2 + index) * game.objects + thing
                count += 1
        return count

    return offer


def _performing(action: Action, index: int) -> Callable[[Dungeon, Ints, int], None]:
    effect, mana, delay = _with_thing(action.effect, action), action.mana, s.ticks(action.seconds)
    walks, counted = bool(action.target and action.walks), most_uses(action) > 0
    backwards = (
        f"the action {action.name} turned the clock back or brought an object back, so a game might never end"
    )
    nowhere = f"the action {action.name} must leave PLACE from 0 to game.objects, and LEVEL at 1 or more"

    @jitable
    def perform(game: Dungeon, state: Ints, thing: int) -> None:
        if walks:
            rules.walk(game, state, thing)
        state[s.CLOCK] += delay
        if state[s.CLOCK] > game.numbers.time_limit:
            return
        state[s.MP] -= mana
        clock, present, uses = state[s.CLOCK], state[s.PRESENT], state[s.STATE_SIZE + index]
        effect(game, state, thing)
        state[s.STATE_SIZE + index] = uses + counted
        # Compiled code checks no bounds, so what its tables are looked up by is checked here.
        if state[s.CLOCK] < clock or state[s.PRESENT] & ~present:
            raise ValueError(backwards)
        if not 0 <= state[s.PLACE] <= game.objects or state[s.LEVEL] < 1:
            raise ValueError(nowhere)
        state[s.HP] = min(max(state[s.HP], 0), rules.max_hp(game, state))
        state[s.MP] = min(max(state[s.MP], 0), game.numbers.full_mana)
        state[s.SHIELD], state[s.XP] = max(state[s.SHIELD], 0), max(state[s.XP], 0)

    return perform
