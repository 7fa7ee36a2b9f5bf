"""The kernels that a search needs compiled."""

from collections.abc import Hashable
from functools import partial

from mcts.engine import phase_kernel, reader
from mcts.engine.callback_game import kernel_for
from mcts.engine.evaluation.evaluators import evaluator_kernel_calls
from mcts.engine.extensions import examine, reuse
from mcts.engine.runtime.state import SearchState
from mcts.game import give_defaults
from mcts.native import Call, compiling

_loaded: set[Hashable] = set()


class Kernels:
    """Lists every kernel that a search can call, so that nothing is compiled while its time is being measured."""

    def __init__(self, state: SearchState, stepping: bool) -> None:
        self._state = state
        self._stepping = stepping
        settings = state.settings
        self.key: tuple[object, ...] = (
            type(state.game),
            state.position.facts,
            type(settings),
            tuple(value is None for value in settings),
            bool(settings.transpositions),
            bool(settings.examine_after),
            settings.shared,
            state.parameters.reuse,
            bool(state.parameters.network),
            state.network.encoding.layout.source if state.network else None,
            stepping,
        )
        """Searches with equal keys need the same kernels."""

    @property
    def available(self) -> bool:
        """Whether all are loaded or in the disk cache."""
        return self.key in _loaded or all(call.is_compiled for call in self.all())

    def all(self) -> list[Call]:
        return [*self._phase_calls(), *self._other_calls()]

    def load(self) -> None:
        """Load them, and wait for the compiler if necessary. A second CPU core compiles the smaller ones."""
        if self.key not in _loaded:
            compiling.compile_now(self._phase_calls(), in_parallel=self._other_calls())
            _loaded.add(self.key)

    def _phase_calls(self) -> list[Call]:
        state = self._state
        worker = state.threads.workers[0]
        calls = state.evaluations[0].kernel_calls(worker, self._stepping)
        if self._stepping:
            kernel = kernel_for(phase_kernel.select_or_expand, state.game)
            calls.append(kernel.call(state.game, state.trees[0], worker, state.settings, 0, 0))
        return self._with_game_defaults(calls)

    def _other_calls(self) -> list[Call]:
        """The arguments of these calls stand only for their types."""
        state = self._state
        settings = state.settings
        tree = state.trees[0]
        worker = state.threads.workers[0]
        calls: list[Call] = []
        if settings.examine_after:
            calls += state.position.spec.examining(state.position.game)
        calls.append(
            reader.read_scores_and_lines.call(
                tree, settings, 0, worker.scores, worker.scores, worker.moves, worker.playout_moves
            )
        )
        if state.network:
            calls += self._with_game_defaults(evaluator_kernel_calls(state.network, state.position))
        if state.parameters.reuse:
            calls.append(
                reuse.renumber.call(tree, 0, tree, worker.path_nodes, worker.path_nodes, worker.path_nodes)
            )
        if settings.transpositions:
            calls.append(reuse.rebuild_table.call(tree, 0))
        if settings.examine_after and settings.shared:
            calls.append(examine.store_findings.call(tree, 0, worker.moves, worker.playout_rewards, 0))
        return calls

    def _with_game_defaults(self, calls: list[Call]) -> list[Call]:
        """The compile server must give the game's class its optional methods before it can compile these."""
        preparation = partial(give_defaults, type(self._state.game))
        return [call._replace(preparation=preparation) for call in calls]
