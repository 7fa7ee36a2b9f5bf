"""The running score of the games played in one tab, kept apart for each set of opponents."""

from collections import defaultdict
from statistics import mean

from desktop.session.controller import Controller
from desktop.session.status import side_names, victors
from mcts.records import Node

Sides = tuple[str, ...]


class Scores:
    def __init__(self) -> None:
        self._games: defaultdict[Sides, list[tuple[Sides, float | None]]] = defaultdict(list)
        self._last: tuple[Node, Sides] | None = None

    def count(self, controller: Controller, points: float | None = None) -> list[tuple[str, str]]:
        """Count the game that has just ended, and give the score as captions with their figures.

        A game that is taken back and ended again counts once. `points` is for a game played alone.
        """
        names = side_names(controller)
        sides = tuple(sorted(names.values(), key=lambda name: (name != "You", name)))
        if self._last is not None and self._last[0] is controller.root:
            self._games[self._last[1]].pop()
        self._last = controller.root, sides
        games = self._games[sides]
        games.append((tuple(names.get(player, "") for player in victors(controller)), points))
        winners = [each for each, _ in games]
        if len(controller.position.facts.players) == 1:
            scored = [each for _, each in games if each is not None]
            figures = [("This game", f"{points:g}")] if points is not None else []
            figures += [("Average", f"{mean(scored):.1f}")] if scored else []
            return [*figures, ("Games", str(len(games)))]
        if len(sides) == 1:
            won = winners.count(sides)
            return [("Won", str(won)), ("Lost", str(len(games) - won))]
        figures = [(side, str(winners.count((side,)))) for side in sides]
        drawn = sum(len(each) > 1 for each in winners)
        return figures + [("Drawn", str(drawn))] * bool(drawn)
