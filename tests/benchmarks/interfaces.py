"""The main features through each interface, on a small and a large input, beside a peer or a baseline.

python -m tests.benchmarks.interfaces [library] [command] [window]

Each line gives the baseline's time divided by ours, as the median of three turns after one that is not timed. The
worst come last. It needs the extras `test`, `gym` and `openspiel`.
"""

import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random

import gymnasium
import numpy as np
from open_spiel.python.algorithms import mcts as python_mcts
from open_spiel.python.algorithms import minimax
from sgfmill import sgf_grammar

import mcts
from mcts import alphabeta, arena, textbook
from mcts.review import review
from mcts.system.locations import resource
from tests.adapters.games import ConnectFour
from tests.benchmarks import peer, records, window
from tests.review import truth

TURNS = 3
IN_CPP, IN_PYTHON, LIBRARY = "OpenSpiel's C++", "OpenSpiel's Python", "the library"
TEXTBOOK = "import random; from mcts import textbook; textbook.search(mcts.new_game('tictactoe'), {}, random.Random())"


def ratio(ours, baseline):
    def seconds(work):
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    _, *turns = [(seconds(ours), seconds(baseline)) for _ in range(TURNS + 1)]
    return statistics.median(mine for mine, _ in turns), statistics.median(
        other / mine for mine, other in turns
    )


def in_cpp(game, iterations):
    return lambda: peer.bot(game, iterations).step(game.new_initial_state())


def in_python(game, iterations):
    evaluator = python_mcts.RandomRolloutEvaluator(1, np.random.RandomState(0))
    return lambda: python_mcts.MCTSBot(game, 2.8, iterations, evaluator, solve=False).step(
        game.new_initial_state()
    )


def uniform(positions):
    return [[1.0] * len(position.legal_moves()) for position in positions], [0.5] * len(positions)


class Uniform(python_mcts.Evaluator):
    """The same evaluator for OpenSpiel."""

    def evaluate(self, state):
        return np.zeros(2)

    def prior(self, state):
        moves = state.legal_actions()
        return [(move, 1 / len(moves)) for move in moves]


def evaluated_in_python(game, iterations):
    puct = python_mcts.SearchNode.puct_value
    bot = python_mcts.MCTSBot(game, 2.8, iterations, Uniform(), solve=False, child_selection_fn=puct)
    return lambda: bot.step(game.new_initial_state())


def searching(position, iterations, variant="uct"):
    mcts.Bot(variant).prepare(position)
    return partial(mcts.search, position, variant, iterations=iterations, seed=1)


def self_play(name, games, iterations):
    """What a match would cost with nothing but its searches."""
    for seed in range(games):
        position = mcts.new_game(name)
        while not position.is_over:
            position = position.play(mcts.search(position, iterations=iterations, seed=seed).best)


def bare_episodes(name, episodes):
    """One random episode for each iteration, with neither a tree nor a copy."""
    env, random = gymnasium.make(name), Random(0)
    for seed in range(episodes):
        env.reset(seed=seed)
        while not any(env.step(random.randrange(env.action_space.n))[2:4]):
            pass


def collection(folder, games):
    path = Path(folder, f"{games}.sgf")
    path.write_text("".join(records.little_golem_game(number, Random(number)) for number in range(games)))
    return path


def library(folder):
    ultimate = runpy.run_path(str(resource("examples/ultimate_tic_tac_toe.py")))["UltimateTicTacToe"]
    for iterations in (300, 30_000):
        for title, position, game in (
            ("search, 7×7 Hex", mcts.new_game("hex", size=7), peer.load("hex", 7)),
            ("search, a Connect Four class", mcts.from_state(ConnectFour()), peer.load("connect_four")),
            ("search, the Ultimate class", mcts.from_state(ultimate()), peer.load("ultimate_tic_tac_toe")),
        ):
            yield (
                f"{title}, {iterations:,}",
                searching(position, iterations),
                IN_CPP,
                in_cpp(game, iterations),
            )
    for iterations in (100, 3_000):
        game = peer.load("breakthrough")
        ours = searching(mcts.new_game("openspiel:breakthrough"), iterations)
        yield f"search, OpenSpiel's Breakthrough, {iterations:,}", ours, IN_CPP, in_cpp(game, iterations)
        ours = searching(mcts.new_game("gym:FrozenLake-v1"), iterations)
        baseline = partial(bare_episodes, "FrozenLake-v1", iterations)
        yield f"search, FrozenLake, {iterations:,}", ours, "as many bare episodes", baseline
    for size, iterations in ((4, 50), (9, 2_000)):
        ours = partial(mcts.search, mcts.new_game("hex", size=size), evaluator=uniform, seed=1)
        ours(seconds=0.01)  # which compiles the search
        theirs = evaluated_in_python(peer.load("hex", size), iterations)
        yield f"an evaluator, {size}×{size} Hex", partial(ours, iterations=iterations), IN_PYTHON, theirs
    for size, iterations, depth in ((4, 200, 2), (9, 1_000, 3)):
        position, game = mcts.new_game("hex", size=size), peer.load("hex", size)
        position.rules.prepare()
        ours = partial(textbook.search, position, iterations, Random(1))
        yield f"textbook.py, {size}×{size} Hex", ours, IN_PYTHON, in_python(game, iterations)
        ours = partial(alphabeta.choose, position, depth, Random(1))
        theirs = partial(minimax.alpha_beta_search, game, None, lambda state: 0, depth)
        yield f"alpha-beta, {size}×{size} Hex", ours, f"{IN_PYTHON}, with no evaluation", theirs
    for games in (3, 1_000):
        path = collection(folder, games)
        theirs = partial(sgf_grammar.parse_sgf_collection, path.read_bytes())
        yield f"read {games:,} SGF games", partial(mcts.read_records, path), "sgfmill's parser", theirs
    for games, iterations in ((2, 100), (20, 20_000)):
        players = arena.Player("A"), arena.Player("B")
        experiment = arena.Experiment("tictactoe", players, games, budget={"iterations": iterations})
        baseline = partial(self_play, "tictactoe", games, iterations)
        yield f"match, {games} games", partial(arena.run, experiment, workers=0), "its searches", baseline
    for size in (9, 13):
        end = mcts.new_game("hex", size=size)
        for _ in range(size):
            end = end.play(mcts.search(end, "strongest", iterations=20, seed=1).best)
        baseline = searching(end, 200 * (size + 1), "strongest")
        yield (
            f"review, {size}×{size} Hex",
            partial(review, end, iterations=200),
            "one search of its budget",
            baseline,
        )


def command(folder):
    """The baseline is a program that does the same with the library, so both pay for starting Python."""

    def run(*arguments):
        return partial(
            subprocess.run, [sys.executable, *map(str, arguments)], check=True, capture_output=True
        )

    def program(code):
        return run("-c", f"import mcts; {code}")

    cli = partial(run, "-m", "mcts.cli")
    for iterations in (1_000, 1_000_000):
        code = f"mcts.search(mcts.new_game('hex'), iterations={iterations})"
        yield (
            f"mcts search, {iterations:,}",
            cli("search", "hex", "--iterations", iterations),
            LIBRARY,
            program(code),
        )
    for games in (2, 200):
        players = "(arena.Player('A'), arena.Player('B', 'rave'))"
        experiment = f"arena.Experiment('tictactoe', {players}, {games}, budget=dict(iterations=1000))"
        code = f"from mcts import arena; arena.run({experiment}, workers=0)"

        def ours(games=games):
            with tempfile.TemporaryDirectory() as fresh:  # so that it does not resume
                flags = "--games", games, "--iterations", 1000, "--results", Path(fresh, "results.sqlite")
                cli("match", "tictactoe", "uct", "rave", *flags)()

        yield f"mcts match, {games} games", ours, f"{LIBRARY}, in one process", program(code)
    path = collection(folder, 1)
    read = f"game = mcts.read_records({str(path)!r})[0]"
    for iterations in (10, 200):
        code = f"{read}; from mcts.review import review; review(game, iterations={iterations}, last=10)"
        ours = cli("review", path, "--iterations", iterations, "--last", 10)
        yield f"mcts review, {iterations} a position", ours, LIBRARY, program(code)
    for iterations in (3, 300):
        code = TEXTBOOK.format(iterations)
        yield (
            f"mcts trace, {iterations}",
            cli("trace", "tictactoe", "--iterations", iterations),
            "textbook.py",
            program(code),
        )
    code = TEXTBOOK.format(5000)
    yield "mcts check", cli("check", textbook.__file__), "5,000 of its iterations", program(code)


def in_window(folder):
    from desktop.features.review.panel import ReviewPanel
    from desktop.session.situation import Mode
    from mcts.records import Node, Record
    from mcts.review import ReviewSettings

    main = window.open_window()
    tab = main.show_game("hex")
    controller, panel = tab.controller, tab.findChild(ReviewPanel)

    def analyse(iterations):
        controller.set_mode(Mode.PLAY)
        window.analyse(tab, iterations=iterations)
        window.spin(until=lambda: controller.live.stage == "finished")

    def reviewed(end, iterations):
        controller.navigation.load(Record(Node.starting_at(end).root))
        panel.start(ReviewSettings(iterations))
        window.spin(until=lambda: not panel.review.running)
        panel.review.leave()

    def opened(path):
        root = controller.root
        main.open_requested.emit(path)
        window.spin(until=lambda: controller.root is not root)

    for iterations in (20_000, 1_000_000):
        yield (
            f"analysis, {iterations:,}",
            partial(analyse, iterations),
            LIBRARY,
            searching(controller.position, iterations),
        )
    controller.set_mode(Mode.PLAY)
    controller.seating.set_settings(mcts.engine.SearchSettings.level_named(tab.spec, "Medium"))
    for size, iterations in ((5, 100), (9, 300)):
        end = truth.played_carelessly(mcts.new_game("hex", size=size), 1)
        yield (
            f"review, {size}×{size}",
            partial(reviewed, end, iterations),
            LIBRARY,
            partial(review, end, iterations=iterations),
        )
    path = collection(folder, 1)
    yield "open a game", partial(opened, path), "one frame, 33 ms", partial(time.sleep, 0.033)
    main.close()


if __name__ == "__main__":
    parts = {"library": library, "command": command, "window": in_window}
    lines = []
    with window.isolated() as folder:
        for part in sys.argv[1:] or parts:
            for title, ours, name, baseline in parts[part](folder):
                seconds, relative = ratio(ours, baseline)
                lines.append(
                    (relative, f"{part:8}{title:44}{seconds * 1000:>10,.1f} ms {relative:7.2f} × {name}")
                )
    print(*(line for _, line in sorted(lines, reverse=True)), sep="\n")
