"""Numbers as the window writes them."""

from collections.abc import Sequence

from mcts import CHANCE, Position
from mcts.engine import MoveAnalysis
from mcts.game import Facts


def count(number: float) -> str:
    """Three significant figures: 812, 8.12k, 81.2M."""
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if number >= size * 0.9995:
            return f"{number / size:.3g}{suffix}"
    return f"{number:.0f}"


def duration(seconds: float) -> str:
    if seconds >= 60:
        minutes, rest = divmod(round(seconds), 60)
        return f"{minutes} min {rest} s"
    for size, unit in ((1, "s"), (1e-3, "ms"), (1e-6, "µs")):
        if seconds >= size * 0.9995:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.0f} ns" if seconds else "0"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def verdict(move: MoveAnalysis, facts: Facts) -> str:
    """A proven result in a word, for the player who makes the move; empty if none is proven."""
    if not move.proven or facts.chance or facts.headline.tallied or not facts.headline.unit:
        return ""
    return {1.0: "Win", 0.5: "Draw", 0.0: "Loss"}.get(facts.share(move.value), "")


def whose(quantity: str, position: Position, player: int) -> str:
    names = position.facts.players
    return f"{quantity} for {names[player]}" if len(names) > 1 else quantity


def sequence(position: Position, moves: Sequence[str]) -> str:
    """A line of play, with the dice results that it assumes in brackets."""
    words = list(moves)
    for index, move in enumerate(moves if position.facts.chance else ()):
        if position.to_move == CHANCE:
            words[index] = f"[{move}]"
        position = position.play(move)
    return " › ".join(words)
