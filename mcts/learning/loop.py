"""Gumbel AlphaZero: play, store, train, repeat.

A search with a network finds better moves than the network alone. So the network is trained to say at once
what the search found, and that makes the next search better still.
"""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcts import extras
from mcts.arena.machine import cores
from mcts.learning.crew import hire
from mcts.learning.encoding import Encoding
from mcts.learning.files import Network
from mcts.learning.plan import Settings, plan_for, require_learnable
from mcts.learning.run import Generation, Run
from mcts.learning.store import Store
from mcts.position import Position
from mcts.schema import validate


def learn(
    start: Position,
    output: str | os.PathLike[str],
    *,
    minutes: float,
    scheduler: str | None = None,
    progress: Callable[[Generation], None] = lambda generation: None,
    **settings: Any,
) -> Network:
    """Learn the game that begins at `start` for this long, into the file `output`. If that exists, go on from it.

    `settings` are the fields of `Settings`. With the address of a Dask `scheduler`, its workers play.
    """
    chosen, run = validate(Settings, {"minutes": minutes, **settings}, "setting"), Run(output)
    if scheduler and chosen.workers is not None:
        raise ValueError("give workers or a scheduler, not both: a cluster has its own workers")
    require_learnable(start, Path(output))
    extras.require("learn", "optax", "learning needs JAX and Optax")
    clock, workers = (
        _Clock(60 * chosen.minutes),
        min(cores(), 60) if chosen.workers is None else chosen.workers,
    )
    network, opening = plan_for(start, run.path, chosen)
    store, before = Store(Encoding(start, network.about.layout)), network.about.training
    seed = before.seed + (before.generation << 32)  # a run that goes on does not play the same games again

    with run.held(), hire(start, workers, scheduler, seed) as crew:
        run.begin(network, store)
        games = crew.play(network, opening, clock.limit)
        from mcts.learning.training import Trainer  # JAX takes seconds to load, so the games go first

        trainer = Trainer(network, seed)
        while True:
            played = games()
            games = crew.play(network, opening, clock.limit)  # the next ones, while these are learned
            store.add(played.lessons)
            if not played.lessons.size:
                continue
            weights, *losses = trainer.train(store, played.lessons.size, clock.spent)

            so_far = network.about.training
            number, seconds = so_far.generation + 1, before.seconds + clock.seconds
            totals = so_far.games + played.games, so_far.positions + played.lessons.size
            network = network.trained(
                weights, generation=number, seconds=seconds, games=totals[0], positions=totals[1]
            )
            generation = Generation(
                number, seconds, *totals, losses[0], losses[1], played.moves, played.opening
            )
            run.checkpoint(network, generation, played.lessons, store.window)
            crew.measure(network, run)
            progress(generation)
            if not clock.allows_another():
                return network


class _Clock:
    def __init__(self, limit: float) -> None:
        self.limit, self._began = limit, time.monotonic()
        self._lap = 0.0

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def spent(self) -> float:
        return self.seconds / self.limit

    def allows_another(self) -> bool:
        """Whether at least half of a generation as long as the last one fits."""
        earlier, self._lap = self._lap, self.seconds
        return self._lap + (self._lap - earlier) / 2 * bool(earlier) < self.limit
