"""Running a network, and reading its file."""

import json
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest

import mcts
from mcts import learning
from mcts.learning import exact
from mcts.native import interpreted
from mcts.networks import files
from mcts.networks.architecture import BRIDGES, SQUARE
from mcts.networks.evaluator import NetworkEvaluator, evaluate_states, open_for
from mcts.networks.layer import float_layer, neighbours, quantise_weights, quantised_layer
from mcts.networks.program import Program
from tests.adapters.games import Coins, ConnectFour
from tests.networks.untrained import EXAMPLE, connect_four, decisions, untrained


@pytest.fixture
def path(tmp_path):
    files.write(untrained(mcts.new_game("hex", size=4), kind="convolutional"), tmp_path / "hex.npz")
    return tmp_path / "hex.npz"


@pytest.mark.parametrize("kind", ["dense", "convolutional", "hexagonal"])
def test_compiled_code_plays_the_network_that_jax_trains(kind):
    jax = pytest.importorskip("jax")
    from mcts.learning import training

    network = untrained(start := mcts.new_game("hex", size=4), kind=kind, blocks=3)
    boards = np.random.default_rng(1).random((7, *network.about.layout.shape), np.float32)
    expected = jax.jit(
        lambda boards: training.logits(network.about.model, network.about.layout, network.weights, boards)
    )(boards)[:2]
    fast = (evaluator := NetworkEvaluator(network, start)).logits(boards)
    evaluator.program = Program(network.about.model, network.about.layout, network.weights, quantised=False)
    for quantised, ours, theirs in zip(fast, evaluator.logits(boards), expected, strict=True):
        assert ours.std() > 0.05
        assert ours == pytest.approx(np.array(theirs), abs=1e-4)
        assert quantised == pytest.approx(ours, abs=0.1 * float(ours.std()))


@pytest.mark.parametrize("steps", [SQUARE, BRIDGES, ((0, 1), (2, -1))])
def test_the_kernels_gradients_are_those_that_jax_works_out(steps):
    jax = pytest.importorskip("jax")
    from mcts.learning.convolution import convolve, convolve_as_square, convolve_with_jax

    random = np.random.default_rng(1)
    shapes = (4, 3, 5, 32), (32 * len(steps), 64), (4, 3, 5, 64)
    x, matrix, gradients = (random.standard_normal(shape, np.float32) for shape in shapes)

    def outputs_and_gradients(method):
        sums, backwards = jax.vjp(lambda x, matrix: method(x, matrix, steps), x, matrix)
        return sums, *backwards(gradients)

    compiled = jax.jit(outputs_and_gradients, static_argnums=0)
    for method in (convolve, convolve_as_square):
        for mine, right in zip(compiled(method), compiled(convolve_with_jax), strict=True):
            np.testing.assert_allclose(mine, right, atol=1e-3)


def test_a_quantised_convolution_is_close_to_the_exact_one_and_has_its_gradients():
    jax = pytest.importorskip("jax")
    from mcts.learning.convolution import convolve, convolve_with_jax

    random = np.random.default_rng(1)
    shapes = (4, 3, 5, 32), (32 * len(BRIDGES), 32), (4, 3, 5, 32)
    x, matrix, gradients = (random.standard_normal(shape, np.float32) for shape in shapes)
    x = np.maximum(x, 0)
    ours, our_backwards = jax.vjp(lambda x, matrix: convolve(x, matrix, BRIDGES, quantised=True), x, matrix)
    exact, backwards = jax.vjp(lambda x, matrix: convolve_with_jax(x, matrix, BRIDGES), x, matrix)
    assert 0 < np.abs(ours - exact).max() < 0.02 * exact.max()
    for mine, right in zip(our_backwards(gradients), backwards(gradients), strict=True):
        np.testing.assert_allclose(mine, right, atol=1e-3)


def test_the_interpreted_network_is_the_compiled_one():
    network = untrained(mcts.new_game("hex", size=4), kind="hexagonal", blocks=3)
    boards = np.random.default_rng(1).random((7, *network.about.layout.shape), np.float32)
    program = Program(network.about.model, network.about.layout, network.weights, quantised=False)
    with interpreted():
        expected = program.logits(boards)
    for ours, theirs in zip(program.logits(boards), expected, strict=True):
        assert ours == pytest.approx(theirs, abs=1e-4)


@pytest.mark.parametrize("accumulate", [False, True])
def test_a_quantised_layer_equals_its_formula_and_is_close_to_a_float_layer(accumulate):
    random, near = np.random.default_rng(1), neighbours(3, 5, BRIDGES)
    shapes = (4, 15, 32), (7 * 32, 64), (64,), (4, 15, 64)
    inputs, weights, bias, exact = (random.standard_normal(shape, np.float32) for shape in shapes)
    inputs = np.maximum(inputs, 0) * np.float32([1, 0, 100, 0.01])[:, None, None]
    ours, formula, scratch = exact.copy(), exact.copy(), np.zeros(17 * 32, np.uint8)
    float_layer(inputs, near, weights, bias, exact, accumulate, 0.0)
    for form, out in (quantised_layer, ours), (quantised_layer.python, formula):
        form(inputs.reshape(4, -1), near, *quantise_weights(weights), bias, out, accumulate, 0.0, scratch)
    np.testing.assert_allclose(ours, formula, rtol=1e-4, atol=1e-4)
    assert (np.abs(ours - exact).max(axis=(1, 2)) <= 0.02 * exact.max(axis=(1, 2))).all()


@pytest.mark.parametrize("accumulate", [False, True])
def test_a_compiled_layer_is_its_formula(accumulate):
    random = np.random.default_rng(1)
    shapes = (8, 5, 3), (6, 64), (64,), (8, 5, 64)
    inputs, weights, bias, ours = (random.standard_normal(shape, np.float32) for shape in shapes)
    near, theirs = random.integers(-1, 5, (5, 2)), ours.copy()
    float_layer(inputs, near, weights, bias, ours, accumulate, 0.0)
    float_layer.python(inputs, near, weights, bias, theirs, accumulate, 0.0)
    assert ours == pytest.approx(theirs, abs=1e-5)


@pytest.mark.parametrize("make", [connect_four, lambda: mcts.from_state(Coins())])
def test_priors_follow_the_moves_that_the_search_lists(make):
    evaluator = NetworkEvaluator(untrained(start := make()), start)
    states = [position.state for position in decisions(start, Random(1))][:5]
    priors, values = evaluate_states(evaluator, states)
    moves = [start.rules.moves(state) for state in states]
    backwards = np.array([[*each.values()][::-1] for each in moves]) if start.facts.numbered else None
    listed = [[*each][::-1] for each in moves] if backwards is None else backwards
    again, same = evaluator(states, listed, [len(each) for each in moves])
    assert again[:, ::-1] == pytest.approx(priors)
    assert priors.sum(axis=1) == pytest.approx(1)
    assert priors.std() > 0.01
    assert same == pytest.approx(values)


def test_a_file_of_version_1_still_plays_perfectly():
    """It is one minute of `mcts learn tictactoe --seed 1`."""
    start = mcts.new_game("tictactoe")
    error = exact.true_error(start, open_for(Path(__file__).with_name("tictactoe-1.npz"), start))
    assert (error.mistakes, error.regret) == (0, 0)
    assert error.value < 0.05


def test_playing_needs_no_jax(tmp_path):
    files.write(untrained(mcts.new_game("tictactoe")), path := tmp_path / "net.npz")
    program = (
        "import sys; sys.modules.update(jax=None, optax=None); import mcts; "
        "position = mcts.new_game('tictactoe', x=['a1', 'b1'], o=['a2', 'b2']); "
        "print(mcts.search(position, 'puct', network=sys.argv[1], iterations=100).best)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, path], text=True).strip() == "c1"


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("tictactoe", {}, "hex.npz is a network for hex, not for tictactoe$"),
        ("hex", {"size": 5}, "hex.npz is a network for hex with size=4, not with size=5$"),
        ("hex", {"size": 4, "swap": True}, "with swap=False, not with swap=True$"),
    ],
)
def test_another_game_or_size_is_refused(path, game, options, message):
    with pytest.raises(ValueError, match=message):
        mcts.search(mcts.new_game(game, **options), "puct", network=str(path), iterations=5)


def test_a_set_up_position_is_the_same_game(path):
    played = mcts.new_game("hex", size=4).play("a1", "b2")
    set_up = mcts.new_game("hex", size=4, black=["a1"], white=["b2"])
    assert learning.opinion(path, played) == learning.opinion(path, set_up)


def test_a_game_that_was_edited_is_refused(tmp_path, monkeypatch):
    files.write(untrained(connect_four()), path := tmp_path / "four.npz")
    edits = (
        ("7, 6", "7, 5", "takes 6 × 7"),
        ("7, 6", "6, 6", "7 moves, not 6"),
        ("def enc", "def _", "`encode`"),
    )
    for old, new, message in edits:
        with pytest.raises(ValueError, match=f"another size or version of connectfour: .*{message}"):
            learning.opinion(path, connect_four(EXAMPLE.replace(old, new)))
    files.write(untrained(mcts.from_state(ConnectFour())), path)
    monkeypatch.setattr(ConnectFour, "grid", lambda self: ["...."] * 4)
    with pytest.raises(ValueError, match="another size or version"):
        learning.opinion(path, mcts.from_state(ConnectFour()))


def rewritten(path, about=(), **changes):
    with np.load(path) as held:
        arrays = {**held, **changes}
    arrays["about"] = np.frombuffer(
        json.dumps(json.loads(bytes(arrays["about"])) | dict(about)).encode(), "u1"
    )
    np.savez(path, **{name: array for name, array in arrays.items() if array is not None})


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.unlink(), "cannot read the network .*No such file"),
        (lambda path: path.write_bytes(b""), "is damaged, or is not a network file"),
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "is damaged"),
        (lambda path: np.savez(path, prior=np.zeros(3)), "is not a network file; `mcts learn` makes one"),
        (lambda path: rewritten(path, {"version": 4, "model": 0}), "from a newer MCTS Lab"),
        (lambda path: rewritten(path, {"model": {"kind": "dense", "width": 33, "blocks": 1}}), "is damaged"),
        (lambda path: rewritten(path, stem=None), "is damaged.*stem"),
        (lambda path: rewritten(path, stem=np.zeros((2, 32), "f")), "'stem' are not 288 × 32 finite numbers"),
        (lambda path: rewritten(path, stem=np.full((288, 32), np.nan, "f")), "finite numbers"),
        (lambda path: rewritten(path, stem=np.array([print], object)), "is damaged.*allow_pickle"),
    ],
)
def test_a_damaged_file_is_one_line(path, damage, message):
    learning.opinion(path, mcts.new_game("hex", size=4))
    damage(path)
    with pytest.raises(ValueError, match=message) as caught:
        learning.opinion(path, mcts.new_game("hex", size=4))
    assert "hex.npz" in str(caught.value)
    assert "\n" not in str(caught.value)


def test_a_changed_byte_is_noticed_or_harmless(path):
    whole, data, random = files.read(path), path.read_bytes(), Random(1)
    for at in [*range(0, 200, 5), *random.sample(range(len(data) - 1500, len(data)), 60)]:
        path.write_bytes(data[:at] + bytes([data[at] ^ 1 << random.randrange(8)]) + data[at + 1 :])
        try:
            network = files.read(path)
        except ValueError:
            continue
        assert network.about == whole.about
        assert all(np.array_equal(each, network.weights[name]) for name, each in whole.weights.items())
