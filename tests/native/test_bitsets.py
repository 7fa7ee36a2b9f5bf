import random

import numpy as np
import pytest

from mcts.native import kernel
from mcts.native.bitsets import first_of, load, new_bitsets, size_of, store


@kernel
def exercise(sets, numbers):
    a, b = load(sets, 0), load(sets, 1)
    store(sets, 2, a & ~b)
    a |= b
    store(sets, 3, a)
    numbers[0], numbers[1], numbers[2], numbers[3] = size_of(a), first_of(b), bool(a & b), not b & ~a


@pytest.mark.parametrize("words", [2, 6])
def test_compiled_sets_behave_as_python_ints(words):
    rng, bits = random.Random(words), 64 * words
    sets, numbers = new_bitsets(4, words), np.zeros(4, np.int64)
    for lowest in range(bits):
        a, b = rng.getrandbits(bits), (rng.getrandbits(bits - lowest) | 1) << lowest
        store(sets, 0, a)
        store(sets, 1, b)
        exercise(sets, numbers)
        assert (load(sets, 2), load(sets, 3)) == (a & ~b, a | b)
        assert numbers.tolist() == [(a | b).bit_count(), lowest, 1, 1]
