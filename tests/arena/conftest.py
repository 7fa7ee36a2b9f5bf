import shlex
import sys
from pathlib import Path

import pytest


@pytest.fixture
def fake_engine():
    """The command line of an engine with this fault, which logs what it is sent if it is given a file."""
    script = Path(__file__).with_name("fake_engine.py")
    return lambda fault="none", *log: shlex.join([sys.executable, "-S", str(script), fault, *map(str, log)])


@pytest.fixture
def outcomes():
    """Everything about a run's games that does not depend on the clock."""
    return lambda results: sorted(
        (game.pairing, game.number, game.moves, [(s.player, s.points, s.iterations) for s in game.sides])
        for game in results.games
    )
