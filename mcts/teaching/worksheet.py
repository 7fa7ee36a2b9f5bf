"""An exercise made from a real search: a tree, the next iteration, and the tree after it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from mcts.engine import Parameters
from mcts.teaching.iteration import Iteration, Line
from mcts.teaching.outlines import Detail, Outline, outline
from mcts.teaching.stepper import SLICE, STEPS, Stepper

NODES = 30  # about as many as a page holds


@dataclass(frozen=True)
class Worksheet:
    parameters: Parameters
    before: Outline
    iteration: Iteration
    after: Outline

    @property
    def given(self) -> Iteration:
        """The iteration without its backpropagation, which is the student's to do."""
        return replace(self.iteration, backpropagation=None)

    @property
    def changed(self) -> frozenset[Line]:
        """The nodes that are new, or have new counts."""
        old = self.before.nodes
        return frozenset(
            line
            for line, node in self.after.nodes.items()
            if line not in old or old[line].counts != node.counts
        )


def worksheet(stepper: Stepper, iterations: int, cancelled: Callable[[], bool] = lambda: False) -> Worksheet:
    """The exercise that follows this many iterations. `stepper` stays where it is."""
    step = STEPS * iterations
    if step < stepper.earliest:
        raise ValueError(f"this search cannot go back before iteration {stepper.earliest // STEPS:,}")
    twin = stepper.twin(step)
    while not twin.go_to(step, SLICE):
        if cancelled():
            raise InterruptedError("cancelled")
    if twin.ended:
        raise ValueError(f"there is no next iteration: the root is proven after {twin.step // STEPS:,}")
    earlier = twin.search.copy()
    iteration = next(twin.iterations(1))
    visited = frozenset(
        line for line, node in outline(earlier, _along(iteration)).nodes.items() if node.exists
    )
    before = outline(earlier, Detail(0, kept=visited))
    return Worksheet(twin.parameters, before, iteration, twin.moment(Detail(0, kept=visited)).outline)


def _along(iteration: Iteration) -> Detail:
    return Detail(NODES, kept=frozenset([iteration.selected]))
