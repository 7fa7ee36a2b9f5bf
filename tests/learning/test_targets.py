"""What self-play teaches: fast searches, balanced games, ownership targets, and networks that have grown."""

from random import Random

import numpy as np
import pytest

import mcts
from mcts.learning import selfplay
from mcts.learning.game import Decision, SelfPlayGame
from mcts.learning.growth import grown
from mcts.learning.replay_buffer import UNKNOWN, ReplayBuffer, Samples
from mcts.learning.sample_files import read_samples, write_samples
from mcts.learning.selfplay import SelfPlay, SelfPlaySettings
from mcts.learning.targets import samples_of
from mcts.networks.architecture import Model
from mcts.networks.encoding import Encoding
from mcts.networks.evaluator import NetworkEvaluator
from mcts.networks.program import Program
from tests.networks.untrained import untrained

HEX = mcts.new_game("hex", size=3)
BLACK_WINS = ("a1", "b1", "a2", "b2", "c3", "c1", "a3")  # by the column a, which is outputs 0, 3 and 6


def encoding_of(start):
    return Encoding(start, untrained(start).about.layout)


def recorded_game(moves, means, full_searches):
    game = SelfPlayGame(HEX, Random(1))
    for ply, (move, mean) in enumerate(zip(moves, means, strict=True)):
        board, policy = (game.state, np.zeros(10, np.float16)) if ply in full_searches else (None, None)
        game.searches.append(Decision(game.mover, np.array([mean, 1 - mean]), False, board, policy))
        game.play(move)
    return game


def test_a_fast_search_gives_no_sample_but_its_value_enters_the_targets_before_it():
    game = recorded_game(BLACK_WINS, [0.5, 0.5, 0.5, 0.5, 0.2, 0.4, 0.8], full_searches=(4, 5))
    samples = samples_of(game, encoding_of(HEX), td_lambda=0.5)
    last = (0.8 + 1) / 2
    whites = (0.4 + last) / 2
    assert samples.values[:, 0] == pytest.approx([(0.2 + whites) / 2, 1 - whites])


def test_the_ownership_target_is_the_winning_chain_as_each_mover_sees_the_board():
    encoding = encoding_of(HEX)
    samples = samples_of(recorded_game(BLACK_WINS, [0.5] * 7, full_searches=(4, 5)), encoding, 1)
    assert samples.ownership.tolist() == [[1, 0, 0, 1, 0, 0, 1, 0, 0, 0], [2, 2, 2, 0, 0, 0, 0, 0, 0, 0]]

    # Through every symmetry, the two stones of the chain that are on the board stay under its target.
    buffer = ReplayBuffer(encoding)
    buffer.add(samples)
    batch = buffer.sample(40, np.random.default_rng(1))
    assert len({row.tobytes() for row in batch.ownership}) == 4
    for board, target in zip(batch.boards, batch.ownership, strict=True):
        assert board[..., target.max() - 1].ravel()[target[:9] > 0].sum() == 2

    unfinished = samples_of(recorded_game(BLACK_WINS[:6], [0.5] * 6, full_searches=(4,)), encoding, 1)
    assert (unfinished.ownership == UNKNOWN).all()


def test_only_the_given_fraction_of_the_moves_is_trained_on(monkeypatch):
    monkeypatch.setattr(selfplay, "FULL_GAME_INTERVAL", 1)
    start = mcts.new_game("tictactoe")
    network = untrained(start, iterations=12, width=32, blocks=1)
    self_play = SelfPlay(NetworkEvaluator(network, start), SelfPlaySettings(full_searches=0.25), 64, 1)
    games = [self_play.new_game() for _ in range(200)]
    while unfinished := [game for game in games if game.continues(9)]:
        self_play.play_one_batch(unfinished)
    assert all(start.play(*game.moves).is_over for game in games)
    moves = sum(len(game.moves) for game in games)
    assert self_play.result(games).samples.size / moves == pytest.approx(0.25, abs=0.04)


@pytest.mark.parametrize(("chance", "kept"), [(0.5, 1), (0.75, 1), (0.9, 0.5), (0.999, selfplay.MIN_BALANCE)])
def test_balanced_self_play_abandons_most_one_sided_openings(chance, kept):
    class Constant(NetworkEvaluator):
        def __call__(self, states, moves, counts):
            return super().__call__(states, moves, counts)[0], np.tile([chance, 1 - chance], (len(states), 1))

    start = mcts.new_game("tictactoe")
    evaluator = Constant(untrained(start, iterations=2, width=32, blocks=1), start)
    self_play = SelfPlay(evaluator, SelfPlaySettings(balanced=True), 400, 1)
    games = [self_play.new_game() for _ in range(400)]
    self_play.play_one_batch(games)
    assert self_play.result(games).games / 400 == pytest.approx(kept, abs=0.06)
    assert sum(game.continues(9) for game in games) == self_play.result(games).games


def test_a_file_of_samples_holds_several_board_sizes(tmp_path):
    sizes = [Samples.zeros(encoding_of(mcts.new_game("hex", size=size)), size) for size in (3, 4, 5)]
    for samples in sizes:
        samples.ownership[:, 1] = 2
    write_samples(sizes, tmp_path / "samples.npz")
    for read, written in zip(read_samples(tmp_path / "samples.npz"), sizes, strict=True):
        assert all(map(np.array_equal, read, written))


@pytest.mark.parametrize("kind", ["dense", "convolutional", "hexagonal"])
def test_a_grown_network_gives_the_same_outputs(kind):
    start = mcts.new_game("hex", size=4)
    random = np.random.default_rng(1)
    small = untrained(start, kind=kind, width=32, blocks=3)
    for weights in small.weights.values():
        weights += random.normal(0, 0.03, weights.shape)  # so that no bias is zero
    large = grown(small, Model(kind, 96, 6, small.about.model.pooling))
    boards = random.random((4, *small.about.layout.shape), np.float32)
    before, after = (NetworkEvaluator(network, start) for network in (small, large))
    for evaluator in (before, after):
        about = evaluator.network.about
        evaluator.program = Program(about.model, about.layout, evaluator.network.weights, quantised=False)
    for old, new in zip(before.logits(boards), after.logits(boards), strict=True):
        assert new == pytest.approx(old, abs=1e-3)
    assert large.weights["block5.first"].shape[1] == 96
