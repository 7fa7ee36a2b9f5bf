"""What tables and reports say about a game. It is stored with the results, so they need none of its code."""

from typing import Any

import msgspec

from mcts.position import Position


class GameSummary(msgspec.Struct, frozen=True):
    title: str
    seats: tuple[str, ...]
    """The names of the seats that need a player."""
    options: dict[str, Any]
    """All of them, with the defaults."""
    reward_range: tuple[float, float]
    chance: bool
    has_goal: bool = False
    """A win is something else than the highest reward, as in the dungeon."""
    has_score: bool = False
    """It keeps a score apart from the reward."""

    @classmethod
    def of(cls, start: Position) -> "GameSummary":
        facts = start.facts
        return cls(
            start.spec.title,
            tuple(facts.players[seat] for seat in facts.seats),
            start.options,
            (float(facts.reward_range[0]), float(facts.reward_range[1])),
            bool(facts.chance),
            has_goal=bool(facts.headline.tallied),
            has_score="scores" in start.to_dict(),
        )
