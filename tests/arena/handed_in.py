"""Results that somebody else made, with code that leaves a mark when it runs."""

import shlex
import sys
import threading
from pathlib import Path

import pytest
from msgspec.structs import replace

from mcts import arena
from mcts.arena import Experiment, Plan, Player
from mcts.plugins.identify import identify
from mcts.plugins.modules import module_of
from mcts.plugins.plugin import _spec
from mcts.plugins.rules import rule_of
from mcts.system.locations import resource

KINDS = {
    "game": resource("examples/nim.py").read_text("utf-8"),
    "heuristic": "GAME = 'tictactoe'\ndef weights(game, state, moves, out, scratch):\n    out[:] = 1.0\n",
    "rule": "def final_score(mean):\n    return mean\n",
    "search": "from mcts.textbook import search\n",
    "engine": Path(__file__).with_name("fake_engine.py").read_text("utf-8"),
}


def has_run(folder):
    return (folder / "mark").exists()


def their_experiment(kind, folder):
    path, random = str(folder / "theirs.py"), Player("Random", script="random")
    Path(path).write_text(f"open({str(folder / 'mark')!r}, 'w').close()\n{KINDS[kind]}", "utf-8")
    player = {
        "game": Player("Theirs"),
        "heuristic": Player("Theirs", "biased", plugin=path),
        "rule": Player("Theirs", plugin=path),
        "search": Player("Theirs", search=path),
        "engine": Player("Theirs", command=shlex.join([sys.executable, "-S", path, "none"])),
    }[kind]
    experiment = Experiment("tictactoe", (player, random), 4, budget={"iterations": 5})
    if kind == "engine":
        return replace(experiment, game="hex", options={"size": 3})
    return replace(experiment, game="nim", plugin=path) if kind == "game" else experiment


def their_results(kind, folder, stop_after=None):
    """Played by another user, into theirs.sqlite. Afterwards this process has forgotten that the code ran."""
    experiment, stop = their_experiment(kind, folder), threading.Event()
    plugins = {
        path: replace(identify(path, Path(path).read_text("utf-8")), obstacle="a test")
        for path in experiment.plugin_paths
        if kind != "search"
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MCTS_LAB_HOME", str(folder / "their home"))
        results = arena.run(
            Plan.of(experiment, plugins),
            store=folder / "theirs.sqlite",
            stop=stop,
            progress=lambda now: now.done == stop_after and stop.set(),
        )
    for cache in (module_of, rule_of, _spec):
        cache.cache_clear()
    (folder / "mark").unlink()
    return results
