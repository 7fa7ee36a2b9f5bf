import pytest

import mcts
from mcts.review import Review, ReviewedMove, Settings, Standing
from mcts.review.wording import remark


@pytest.mark.parametrize(
    ("before", "ending"),
    [
        (0.45, ", about as good as the search's c3."),
        (0.75, ". c3 may be better (75%), but that is within the noise."),
    ],
)
def test_only_a_small_loss_is_called_about_as_good(before, ending):
    start = mcts.new_game("hex", size=5)
    move = ReviewedMove(1, "a1", 0, "c3", before, 0.4, noise=0.2)
    standings = Standing((before, 1 - before)), Standing((0.4, 0.6))
    found = Review((start, start.play("a1")), standings, (move,), Settings(100))
    assert remark(found, move) == f"1. Black played a1 (40%){ending}"
