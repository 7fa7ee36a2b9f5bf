import numpy as np
import pytest

from mcts.games.hex.proofs.circuit import currents


def test_current_divides_between_paths_by_their_resistance():
    wires = np.zeros((6, 6), bool)
    for a, b in ((4, 0), (0, 5), (4, 1), (1, 2), (2, 5)):  # two wires in one path and three in the other
        wires[a, b] = wires[b, a] = True
    assert currents(wires)[:4] == pytest.approx([0.6, 0.4, 0.4, 0], abs=1e-4)
