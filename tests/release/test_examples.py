"""What the manual of release 0.1.0 showed still works."""

import pkgutil
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import mcts
from mcts.cli import main

pytestmark = pytest.mark.usefixtures("released")
MANUAL = (Path(__file__).parent / "files" / "examples.md").read_text("utf-8")
PAGES = dict(re.findall(r"(?ms)^## (\S+)\n(.*?)(?=^## |\Z)", MANUAL))
FAKE_ENGINE = shlex.join(
    [sys.executable, "-S", str(Path(__file__).parents[1] / "arena/fake_engine.py"), "none"]
)
# Those that a user's page names outside its examples.
NAMES = [
    "mcts:CHANCE",
    "mcts:Analysis",
    "mcts:Position",
    "mcts.records:read_collection",
    "mcts.records.formats:Notation",
    "mcts.records.formats:Format",
    "mcts.games:BUILT_IN",
    "mcts.game:Game",
    "mcts.game:Proof",
    "mcts.game:Calibration",
    "mcts.reasons:Reason",
    "mcts.engine:Parameters",
    "mcts.external:ExternalEngine",
    "mcts.plugins:Plugin",
    "mcts.plugins:PluginError",
    "mcts.teaching.exercises.exercise:Kind",
    "mcts.games.dungeon.heuristic",
    "mcts.games.tictactoe.rules:SPEC",
    "mcts.games.hex:Limits",
    "mcts.games.hex:SolveCancelled",
    "mcts.games.hex:solver.Solver",
    "mcts.games.hex.proofs.hsearch",
    "mcts.games.hex.proofs.workspace:Limits",
    "mcts.games.hex.proofs.virtual:Connection",
    "mcts.games.hex.proofs.formula:Formula",
    "mcts.games.hex.proofs.strategy:Strategy",
    "mcts.games.hex.proofs.inferior",
    "mcts.games.hex.proofs.verdict",
    "mcts.games.hex.proofs.circuit",
    "mcts.games.hex.board:TURN",
]


def blocks(text, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


def commands():
    """All but the one for a cluster, which tests/arena/test_cluster.py sets up."""
    lines = "".join(blocks(MANUAL, "sh")).replace("\\\n", "").splitlines()
    return [
        shlex.split(line, comments=True)[1:] for line in lines if re.match(r"mcts (?!.*--scheduler)", line)
    ]


@pytest.mark.parametrize(
    "page", [page for page, text in PAGES.items() if "import mcts" in text or "from mcts" in text]
)
def test_python_examples_run(page):
    shutil.copy("hex.sgf", "games.sgf")
    for code in blocks(PAGES[page], "python"):
        exec(code, {"__name__": __name__})


@pytest.mark.parametrize("words", commands(), ids=lambda words: " ".join(words[:3]))
def test_commands_run(words, capsys):
    Path("mine.toml").write_text(blocks(MANUAL, "toml")[0])
    words = [word.replace("gtp=mohex", f"gtp={FAKE_ENGINE}") for word in words]
    brief = [] if words[0] == "search" else ["--games", "2", "--workers", "0"]
    brief += ["-o", "size=5"] * ("expert" in words)  # a level keeps its own budget
    assert main([*words, *brief, "--iterations", "20"]) == 0
    assert capsys.readouterr().out


def test_the_trace_prints_what_it_did(capsys):
    command, output = blocks(MANUAL, "console")[0].split("\n", 1)
    assert main(shlex.split(command)[2:]) == 0
    assert capsys.readouterr().out == output


def test_the_saved_game_opens():
    Path("game.json").write_text(blocks(MANUAL, "json")[0])
    assert mcts.read_records("game.json")[0].current.position.history == ("7", "7")


@pytest.mark.parametrize("name", NAMES)
def test_names_import(name):
    assert pkgutil.resolve_name(name) is not None


def test_isolations_module_names_its_slots():
    from mcts.games.isolation import BLOCKED, FIRST_QUEEN, SECOND_QUEEN, TURN

    state = mcts.new_game("isolation").play("b1").state
    assert state[[FIRST_QUEEN, SECOND_QUEEN, TURN, BLOCKED, BLOCKED + 2]].tolist() == [1, 63, 1, 1, 0]
