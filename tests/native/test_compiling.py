import importlib
import os
import subprocess
import sys
from abc import ABC
from collections import namedtuple

import numpy as np
import pytest
from numba import typeof

import mcts
from mcts.native import (
    LANES,
    argmax,
    bit_count,
    by_reference,
    kernel,
    lowest_bit,
    mix,
    new_stream,
    random_below,
)
from mcts.native.references import GameReference


def test_primitives_agree_compiled_and_not():
    @kernel
    def primitives(word, stream):
        return bit_count(word), lowest_bit(word), mix(word), random_below(stream, 1000)

    for word in np.random.default_rng(1).integers(-(2**63), 2**63, 300).tolist():
        assert primitives(word, new_stream(word)) == primitives.python(word, new_stream(word))


def test_an_entry_point_is_shared_only_by_arguments_of_the_same_types():
    """It does not check its arguments, so the wrong one would misread their memory."""
    Pair = by_reference(namedtuple("Pair", "values factor"))
    scaled = kernel(lambda pair: pair.values[1] * pair.factor)
    numbers = np.arange(1, 7)
    pairs = [Pair(values, 3) for values in (numbers, numbers[::2], numbers.astype(np.int16))]
    for pair in [*pairs, Pair(numbers, 0.5)]:
        assert scaled.entry_point(pair)(pair) == scaled.python(pair)
    assert scaled.entry_point(Pair(numbers + 1, 4)) is scaled.entry_point(pairs[0])


def test_argmax_gives_the_first_highest_whatever_the_guess():
    highest = kernel(lambda values, count, guess: argmax(values, count, guess))
    random = np.random.default_rng(1)
    for count in [*range(1, 41)] * 8:
        values = random.integers(-6, random.choice([-3, 3, 99]), count + LANES).astype(np.float32)
        assert {highest(values, count, guess) for guess in range(count)} == {np.argmax(values[:count])}


def test_a_negative_index_counts_from_the_end_even_in_the_engine():
    def last(values, index):
        return values[index]

    last.__module__ = "mcts.engine.loop"
    assert kernel(last)(np.arange(10)[5:], -1) == 9


SOURCES = {
    "cached_constants": "STEP = 1\nUNUSED = 1\n",
    "cached_helper": "import cached_constants\nfrom mcts.native import jitable\n"
    "@jitable\ndef step(x):\n    return x + cached_constants.STEP\n",
    "cached_kernel": "from cached_helper import step\nfrom mcts.native import kernel\n"
    "@kernel\ndef run(x):\n    return step(x) * 10\n",
}


@pytest.fixture
def program(monkeypatch, tmp_path):
    """Imports three small modules afresh, as a new process would, and returns their kernel."""
    monkeypatch.setenv("MCTS_LAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    for name, source in SOURCES.items():
        (tmp_path / f"{name}.py").write_text(source)

    def start():
        for name in SOURCES:
            monkeypatch.delitem(sys.modules, name, raising=False)
        return importlib.import_module("cached_kernel").run

    yield start
    for name in SOURCES:
        sys.modules.pop(name, None)


def result_and_miss(run):
    """Return the kernel's result, and whether it had to be compiled."""
    return run(1), bool(run._native.stats.cache_misses)


def test_the_cache_is_used_and_survives_damage(program, tmp_path):
    assert [result_and_miss(program()) for _ in range(2)] == [(20, True), (20, False)]
    (entry,) = (tmp_path / "cache").iterdir()
    entry.write_bytes(entry.read_bytes()[:-9])
    assert [result_and_miss(program()) for _ in range(2)] == [(20, True), (20, False)]


def test_a_cache_that_cannot_be_written_only_costs_time(program, tmp_path):
    (tmp_path / "cache").touch()
    assert [result_and_miss(program()) for _ in range(2)] == [(20, True), (20, True)]


@pytest.mark.parametrize(
    ("module", "old", "new", "later"),
    [
        ("cached_constants", "STEP = 1", "STEP = 2", (30, True)),
        ("cached_helper", "x +", "x -", (0, True)),
        ("cached_kernel", "* 10", "* 11", (22, True)),
        ("cached_constants", "UNUSED = 1", "UNUSED = 2", (20, False)),
    ],
)
def test_an_edit_while_the_program_runs_never_caches_old_code_under_the_new_key(
    program, tmp_path, module, old, new, later
):
    running = program()
    (tmp_path / f"{module}.py").write_text(SOURCES[module].replace(old, new))
    assert result_and_miss(running) == (20, True)
    assert result_and_miss(program()) == later


def test_a_new_process_runs_a_cached_kernel_without_loading_the_compiler(tmp_path):
    (tmp_path / "hashed.py").write_text(
        "import math, sys\nfrom mcts.native import kernel\n"
        "@kernel\ndef run(x):\n    return hash('text') == hash('text'), math.gamma(x), hash((x, 1)) % 7\n"
        "assert run(4.0) == run.python(4.0)\nprint('numba.np.arraymath' in sys.modules)"
    )
    command = [sys.executable, tmp_path / "hashed.py"]
    # `hash` compiles only with reference counts, and its code needs symbols from outside the kernel.
    environment = {**os.environ, "MCTS_LAB_CACHE": str(tmp_path), "MCTS_LAB_HOOKS_OFF": "uncounted"}
    outputs = [subprocess.check_output(command, env=environment, text=True).strip() for _ in range(2)]
    assert outputs == ["True", "False"]


def test_with_every_patch_off_the_search_is_the_same():
    # The search ends when it proves the result. A budget of seconds makes it compile.
    search = "mcts.search(mcts.new_game('tictactoe'), 'strongest', seconds=60, seed=1).moves"
    environment = {**os.environ, "MCTS_LAB_HOOKS_OFF": "all"}
    one_core = "os.cpu_count = lambda: 1"  # without a cache, what a second process compiles is lost
    command = [sys.executable, "-c", f"import os, mcts; {one_core}; print({search})"]
    assert subprocess.check_output(command, env=environment, text=True).strip() == str(
        eval(search, {"mcts": mcts})
    )


def test_numbas_table_of_types_never_grows_under_a_thread_that_reads_it():
    program = (
        "import mcts.native; from numba.extending import typeof_impl; before = set(typeof_impl.registry)\n"
        "from tests.engine.truth import begin\n"
        "begin(mcts.new_game('hex', size=3), iterations=10).finish()\n"
        "assert set(typeof_impl.registry) == before"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_class_is_passed_by_reference_whatever_its_other_bases():
    @by_reference
    class Mine(namedtuple("Fields", "size"), ABC):
        pass

    assert isinstance(typeof(Mine(3)), GameReference)
    assert not isinstance(typeof(namedtuple("Fields", "size")(3)), GameReference)


def test_a_kernel_from_the_cache_brings_no_llvm_code_into_memory(tmp_path, monkeypatch):
    """It could never be freed, and each edit of a plug-in loads the search's kernels again."""
    monkeypatch.setenv("MCTS_LAB_CACHE", str(tmp_path))

    def double(number):
        return 2 * number

    compiled, loaded = kernel(double), kernel(double)
    assert (compiled(2), loaded(3)) == (4, 6)
    (result,) = loaded._native.overloads.values()
    assert loaded._native.stats.cache_hits
    assert not list(result.library._get_module_for_linking().functions)
