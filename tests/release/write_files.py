"""Wrote `files/`. Run it in a checkout of release 0.1.0 (commit 5571cd4), with an empty folder as its argument."""

import json
import os
import re
import shutil
import sys
import threading
from pathlib import Path

OUT = Path(sys.argv[1])
os.environ.update(QT_QPA_PLATFORM="offscreen", MCTS_LAB_HOME=str(OUT / "home"))
MAP = "#########\n#@..s..$#\n#.h...m.#\n#########\n"


def write_examples():
    """Every example of the manual, under its page's name."""
    text = "# The examples in the manual of release 0.1.0\n"
    for page in [Path("README.md"), *sorted(Path("docs").glob("*.md"))]:
        if blocks := re.findall(r"(?s)```\w+\n.*?```", page.read_text("utf-8")):
            text += f"\n## {page.name}\n\n" + "\n\n".join(blocks) + "\n"
    (OUT / "examples.md").write_text(text, "utf-8")
    (OUT / "nim.py").write_text(re.findall(r'(?s)```python\n("""nim.py.*?)```', text)[0])
    (OUT / "map.txt").write_text(MAP)
    for example in Path("resources/examples").glob("*.py"):
        shutil.copy(example, OUT)


def write_games():
    from desktop.seats import PERSON, SearchSettings, Seat
    from desktop.window import MainWindow
    from PySide6.QtWidgets import QApplication

    import mcts
    from desktop.features.files.documents import Documents
    from mcts.records import Node, Record

    app, window = QApplication([]), MainWindow()
    window.show()
    window.start(None)
    options = {
        "dungeon": {"map": str(OUT / "map.txt")},
        "isolation": {},
        "tictactoe": {"x": ["b2"], "to_move": "o"},
        "shutthebox": {"tiles": 12, "players": 3},
        "hex": {"size": 7, "swap": True},
    }
    for name, given in options.items():
        tab = window.show_game(name)
        node = Node.starting_at(mcts.new_game(name, **given))
        for number in range(4):
            first, last = node.position.legal_moves()[0], node.position.legal_moves()[-1]
            following = node.play(first if number % 2 == 0 else last)
            node.play(last if number % 2 == 0 else first).comment = f"Or this, “{number}”\non two lines"
            node = node if following.position.is_over else following
        tab.controller.load(Record(node.root, node.parent, {"title": f"A game of {name}"}))
        tab.controller.set_settings(SearchSettings("rave", {"seconds": 0.5, "exploration": 0.4}))
        level = Seat("engine", settings=SearchSettings.of_level(tab.spec.levels[1]))
        seats = {"shutthebox": [PERSON, Seat("scripted", "highest"), level], "dungeon": [level]}
        for player, seat in enumerate(seats.get(name, [PERSON, level])):
            tab.controller.set_seat(player, seat)
        window.findChild(Documents).save_to(tab, OUT / f"{name}.json")
    window.findChild(Documents).save_to(tab, OUT / "hex.sgf")
    tab.view.flip.trigger()
    tab.controller.set_pace(50)
    tab.side.show_page(tab.side.convergence)
    window.set_dark(False)
    window.close()
    app.processEvents()


def write_experiments():
    from mcts import arena
    from mcts.arena import Experiment, Player, Sweep, files, store

    rave, strongest = Player("RAVE", "rave"), Player("Strongest", "strongest")
    budget = {"iterations": 60}
    cut = Player("Cut", "cutoff", {"playout_depth": None, "total_playouts": 40})
    players = (rave, strongest, Player("Easy", level="Easy"), cut, Player("Random", script="random"))
    finished = Experiment("tictactoe", players, 4, budget=budget, gauntlet=True, title="Against all")
    files.write_experiment(finished, OUT / "finished.toml")
    arena.run(finished, store=OUT / "finished.sqlite")

    players = (rave, strongest, Player("Highest", script="highest"))
    stopped = Experiment("shutthebox", players, 4, sweep=Sweep("iterations", (30, 90)), seed=5)
    files.write_experiment(stopped, OUT / "stopped.toml")
    path, stop = store.usual_path(arena.Plan.of(stopped)), threading.Event()
    arena.run(stopped, store=path, stop=stop, progress=lambda progress: progress.done == 7 and stop.set())
    whole = {f"{game.pairing} {game.number}": " ".join(game.moves) for game in arena.run(stopped).games}
    (OUT / "stopped-moves.json").write_text(json.dumps(whole, indent=1) + "\n")

    players = (Player("One", script="random"), Player("Other", script="random"))
    arena.run(Experiment("nim", players, 2, plugin=str(OUT / "nim.py")), store=OUT / "plugin.sqlite")


def write_patterns():
    from mcts.cli import main

    plan = "--generations 1 --positions 2 --iterations 10 --size 4"
    main(["train", str(OUT / "patterns.npz"), *plan.split()])


if __name__ == "__main__":
    write_examples()
    write_games()
    write_experiments()
    write_patterns()
