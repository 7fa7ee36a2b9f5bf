"""The Python half of evaluation in batches: it calls the evaluator between `gather` and `commit` of `batch.py`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mcts.engine import hooks
from mcts.engine.callback_game import kernel_for
from mcts.engine.compiled_adapter import CompiledAdapter
from mcts.engine.evaluation.batch import Batch, commit, gather, queue_one
from mcts.engine.evaluation.evaluators import ArrayEvaluator
from mcts.engine.evaluation.interface import LeafValue
from mcts.engine.loop import Limits
from mcts.engine.object_adapter import ObjectAdapter
from mcts.engine.settings import Settings
from mcts.engine.timing import Stopwatch, add_timing
from mcts.engine.tree import NO_NODE, ROOT, Tree
from mcts.engine.worker_state import WorkerState
from mcts.game import Game
from mcts.native import Call, Kernel, nanoseconds
from mcts.position import Position

_ROOT_VISITS_PER_LEAF = 8  # a small tree has few different leaves, so the batch grows with the root's visits


class BatchedEvaluation:
    """An `Evaluation` of the leaves of one tree by an evaluator. Each thread has its own."""

    def __init__(
        self,
        position: Position,
        adapter: ObjectAdapter | CompiledAdapter | None,
        tree: Tree,
        settings: Settings,
        batch: Batch,
        evaluator: ArrayEvaluator,
    ) -> None:
        """`position` is any position of the game. `adapter` is None unless its states are Python objects."""
        self._facts = position.facts
        self._adapter = adapter
        self._game: Game = adapter.game if adapter else position.game
        self._tree = tree
        self._settings = settings
        self._batch = batch
        self.evaluator = evaluator
        self._entry_points: dict[object, Callable[..., Any]] = {}

    def set_roots(self, states: Any) -> None:
        """Give the tree's first roots these states."""
        if self._adapter:
            states = self._adapter.pin(states)
        self._tree.root_states[: len(states)] = states

    def run(self, worker: WorkerState, stopwatch: Stopwatch, limits: Limits, compiled: bool) -> int:
        """Run one batch on a tree with one root."""
        counters = worker.counters[0]
        before = int(counters.iterations)
        allowed = min(limits.iterations - before, limits.playouts - int(counters.playouts))
        self._batch.iterations_left[0] = max(0, allowed)
        root_visits = int(self._tree.nodes["visits"][ROOT])
        size = min(len(self._batch.states), 1 + root_visits // _ROOT_VISITS_PER_LEAF)
        phase_times = self.run_batch(worker, size, compiled)
        done = int(counters.iterations) - before
        if done == 0:
            return NO_NODE
        add_timing(stopwatch, before + done, [time / done for time in phase_times])
        # Only the batch's last path is checked. That is enough, since a node that is ready is visited often.
        return int(hooks.after_iteration(self._tree, worker, self._settings))

    def run_batch(self, worker: WorkerState, per_root: int, compiled: bool) -> list[int]:
        """Gather up to `per_root` leaves below each root, evaluate them, and commit them.

        Returns:
            The nanoseconds that each of the four phases took.
        """
        self._batch.nanoseconds.fill(0)
        arguments = self._game, self._tree, worker, self._settings, self._batch, per_root
        size = self._call(kernel_for(gather, self._game), compiled, *arguments)
        gathered = nanoseconds()
        if size:
            self._evaluate(size)
        evaluated = nanoseconds()
        self._commit(worker, size, compiled)
        return [*self._batch.nanoseconds.tolist(), evaluated - gathered, nanoseconds() - evaluated]

    def evaluate_leaf(self, worker: WorkerState, leaf: int, compiled: bool) -> LeafValue:
        batch = self._batch
        arguments = self._game, self._tree, worker, self._settings, batch, leaf
        if self._call(kernel_for(queue_one, self._game), compiled, *arguments):
            self._evaluate(1)
        count = int(batch.leaves["move_count"][0])
        priors = zip(batch.moves[:count].tolist(), batch.priors[:count].tolist(), strict=True)
        return LeafValue(batch.values[0], priors=tuple(priors))

    def backpropagate(self, worker: WorkerState, value: LeafValue, compiled: bool) -> int:
        self._commit(worker, 1, compiled)
        return int(hooks.after_iteration(self._tree, worker, self._settings))

    def kernel_calls(self, worker: WorkerState, stepping: bool) -> list[Call]:
        arguments = self._tree, worker, self._settings, self._batch, 0
        calls = [kernel_for(gather, self._game).call(self._game, *arguments), commit.call(*arguments)]
        if stepping:
            calls.append(kernel_for(queue_one, self._game).call(self._game, *arguments))
        return calls

    def _evaluate(self, size: int) -> None:
        """Call the evaluator on the first `size` leaves, and write its priors and values into the batch."""
        batch = self._batch
        leaves = np.asarray(batch.leaves[:size])
        if self._adapter is None:
            moves = batch.moves.reshape(-1, batch.stride)[:size]
            priors, values = self.evaluator(batch.states[:size], moves, leaves["move_count"])
            batch.priors.reshape(-1, batch.stride)[:size, : np.shape(priors)[1]] = self._apply_temperature(
                priors
            )
        else:
            states = [self._adapter.state_of(row) for row in batch.states[:size].tolist()]
            spans = [
                slice(start, start + count) for start, count in leaves[["moves_start", "move_count"]].tolist()
            ]
            names = [
                self._adapter.names_of(state, batch.moves[span])
                for state, span in zip(states, spans, strict=True)
            ]
            priors, values = self.evaluator(states, names, leaves["move_count"])
            for span, row in zip(spans, self._apply_temperature(priors), strict=True):
                batch.priors[span] = row[: span.stop - span.start]
        players = len(self._facts.players)
        batch.values[:size, :players] = values
        # An evaluator gives no separate headline number, so player 0's value stands in for it.
        batch.values[:size, players:] = batch.values[:size, :1]

    def _apply_temperature(self, priors: Any) -> Any:
        if self._settings.temperature == 1:
            return priors
        weights = (priors / np.max(priors, axis=1, keepdims=True)) ** (1 / self._settings.temperature)
        return weights / weights.sum(axis=1, keepdims=True)

    def _commit(self, worker: WorkerState, size: int, compiled: bool) -> None:
        self._call(commit, compiled, self._tree, worker, self._settings, self._batch, size)
        if self._adapter:
            self._adapter.drop_unpinned()

    def _call(self, kernel: Kernel[..., Any], compiled: bool, *arguments: Any) -> Any:
        """Call a kernel. The types of its arguments never change, so its entry point is looked up only once."""
        if not compiled:
            return kernel.compiled_if(False)(*arguments)
        if kernel not in self._entry_points:
            self._entry_points[kernel] = kernel.entry_point(*arguments)
        return self._entry_points[kernel](*arguments)
