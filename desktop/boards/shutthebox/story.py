"""What has just happened, which a position's state no longer holds: who rolled what, and how it went."""

import functools
from dataclasses import dataclass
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
    throw, earlier = None, position.restarted()
    for move in history:
        if earlier.to_move == CHANCE:
            seen = earlier.to_dict()
            ways = [faces for faces in product(range(1, 7), repeat=seen["dice"]) if sum(faces) == int(move)]
            throw = Throw(seen["turn"], Random(" ".join(earlier.history)).choice(ways))
        earlier = earlier.play(move)
    return throw


def open_sums(position: Position) -> list[int]:
    """The scores as people count them. The rules' reward is the rest: the sum that is shut."""
    return [sum(tiles) for tiles in position.to_dict()["open"]]


def called(position: Position, you: int | None) -> list[str]:
    return ["You" if player == you else name for player, name in enumerate(position.facts.players)]


def caption(position: Position, you: int | None = None) -> str:
    seen, throw, names = position.to_dict(), last_throw(position), called(position, you)
    if throw is None:
        return "Shut as much as you can: the lowest sum left open wins"
    roll, alone, name = sum(throw.faces), len(names) == 1, names[throw.player]
    if seen["roll"]:
        return (
            f"Shut tiles that add up to {roll}" if alone or throw.player == you else f"{name} rolled {roll}"
        )
    if not seen["open"][throw.player]:
        return "The box is shut!" if alone else f"{name} shut the box!"
    if not seen["out"][throw.player]:
        return f"{'Shut' if alone else f'{name} shut'} {position.last_move}"
    out = "" if alone else f": {'you are' if throw.player == you else f'{name} is'} out"
    return f"No open tiles add up to {roll}{out}"


def review(position: Position) -> list[str]:
    """Skill apart from luck, once a solo game is over."""
    if not position.is_over or len(position.facts.players) > 1:
        return []
    lost, options = regret(position), position.options
    best = position.facts.headline.scale - box_values(options["tiles"], options["one_die"])[-1]
    return [
        f"Best play leaves {best:.1f} open on average.",
        f"These choices added {lost:.2f} to that." if lost >= 0.005 else "Every choice was the best one.",
    ]
