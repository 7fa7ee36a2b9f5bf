import numpy as np
import pytest

from mcts.engine import reuse
from mcts.engine.parameters import Parameters
from mcts.engine.tree import new_tree
from mcts.game import Facts
from mcts.native import LANES, argmax, bit_count, cache, kernel, lowest_bit, mix, new_stream, random_below


def test_primitives_agree_compiled_and_not():
    @kernel
    def primitives(word, stream, values, count):
        return bit_count(word), lowest_bit(word), mix(word), random_below(stream, 1000), argmax(values, count)

    dice = np.random.default_rng(1)
    for word in dice.integers(-(2**63), 2**63, 300).tolist():
        count = word % 40 + 1
        values = dice.integers(-6, word % 7 - 3, count + LANES).astype(np.float32)
        results = [run(word, new_stream(word), values, count) for run in (primitives, primitives.python)]
        assert results[0] == results[1]


def compiles(monkeypatch, folder):
    """Run a small kernel as a new process would, and say whether it had to be compiled."""
    monkeypatch.setenv("MCTS_LAB_CACHE", str(folder))
    tree = new_tree(np.zeros(1, np.int64), Facts(("A",), 2, 2), Parameters(iterations=9, transpositions=True))
    tree.links[2].key = 77
    fresh = kernel(reuse._enter_keys.python)
    fresh(tree, 3)
    assert tree.table["node"].max() == 2
    return bool(fresh._native.stats.cache_misses)


def test_the_cache_is_used_and_survives_damage(monkeypatch, tmp_path):
    assert [compiles(monkeypatch, tmp_path) for _ in range(2)] == [True, False]
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(entry.read_bytes()[:-9])
    assert [compiles(monkeypatch, tmp_path) for _ in range(2)] == [True, False]


def test_a_cache_that_cannot_be_written_only_costs_time(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    assert compiles(monkeypatch, tmp_path / "file" / "cache")


@pytest.mark.parametrize(("edited", "noticed"), [("mcts.native.bits", True), ("mcts.games.isolation", False)])
def test_the_cache_notices_edits_to_what_a_kernel_imports(monkeypatch, tmp_path, edited, noticed):
    compiles(monkeypatch, tmp_path)
    source = cache._source
    monkeypatch.setattr(cache, "_source", lambda module: source(module) + "#" * (module == edited))
    assert compiles(monkeypatch, tmp_path) == noticed
