"""What has just happened, which a position's state no longer holds: who rolled what, and how it went."""

import functools
from dataclasses import dataclass, replace
from itertools import product
from random import Random

from mcts import CHANCE, Position
from mcts.games.shutthebox import box_values, regret


@dataclass(frozen=True)
class Throw:
    player: int
    faces: tuple[int, ...]


def last_throw(position: Position) -> Throw | None:
    return _last_throw(position, position.history)


@functools.lru_cache(maxsize=16)
def _last_throw(position: Position, history: tuple[str, ...]) -> Throw | None:
    """The rules know only the total, so the faces are any that make it: the same ones for the same game."""
    throw, earlier = None, replace(position, state=position.game.start(), history=())
    for move in history:
        if earlier.to_move == CHANCE:
            seen = earlier.to_dict()
            ways = [faces for faces in product(range(1, 7), repeat=seen["dice"]) if sum(faces) == int(move)]
            throw = Throw(seen["turn"], Random(" ".join(earlier.history)).choice(ways))
        earlier = earlier.play(move)
    return throw


def caption(position: Position) -> str:
    seen, throw, names = position.to_dict(), last_throw(position), position.facts.players
    if throw is None:
        return "All tiles are open"
    roll, alone = sum(throw.faces), len(names) == 1
    if seen["roll"]:
        return f"{'Shut' if alone else f'{names[throw.player]}: shut'} tiles that add up to {roll}"
    if not seen["open"][throw.player]:
        return "The box is shut!" if alone else f"{names[throw.player]} shuts the box and wins!"
    if not seen["out"][throw.player]:
        return f"{'Shut' if alone else f'{names[throw.player]} shut'} {position.history[-1]}"
    stuck, best = f"No open tiles add up to {roll}", max(seen["scores"])
    if alone:
        return f"{stuck}. Final score: {best} points"
    if not position.is_over:
        return f"{stuck}: {names[throw.player]} is out"
    winners = [name for name, score in zip(names, seen["scores"], strict=True) if score == best]
    return f"{stuck}. {f'{winners[0]} wins' if len(winners) == 1 else 'The win is shared'} with {best} points"


def review(position: Position) -> list[str]:
    """Skill apart from luck, once a solo game is over."""
    if not position.is_over or len(position.facts.players) > 1:
        return []
    lost, options = regret(position), position.options
    return [
        f"Best play averages {box_values(options['tiles'], options['one_die'])[-1]:.1f} points.",
        f"These choices gave up {lost:.2f} of them." if lost >= 0.005 else "Every choice was the best one.",
    ]
