"""A search that runs in slices: budgets, threads and snapshots around the compiled loop."""

import copy
import functools
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec
import numpy as np

from mcts.engine import loop, report, reuse
from mcts.engine.analysis import Analysis, MoveAnalysis
from mcts.engine.budget import BUDGETS, Budget
from mcts.engine.examine import examine
from mcts.engine.parameters import Parameters
from mcts.engine.proofs import prove_decision
from mcts.engine.settings import UNLIMITED, Settings
from mcts.engine.timing import recent_timings
from mcts.engine.tree import NONE, ROOT, Tree, megabytes, new_tree
from mcts.engine.variants import resolve
from mcts.engine.workspace import Workspace, new_trail, new_workspace
from mcts.game import CHANCE, Game
from mcts.native import HAS_CLOCK, nanoseconds
from mcts.position import Position

DEFAULT_ITERATIONS = 10_000
_BLIND_ITERATIONS = 64  # without a clock in the loop, Python looks at the time this often
_HAVE_EXAMINED: set[type] = set()


def search(position: Position, variant: str = "uct", **parameters: Any) -> Analysis:
    """Search a position. Give `iterations` or `seconds`, and any other field of `Parameters`."""
    if not isinstance(position, Position):
        raise ValueError(f"position must come from mcts.new_game, not be a {type(position).__name__}")
    if all(parameters.get(budget) is None for budget in BUDGETS):
        parameters["iterations"] = DEFAULT_ITERATIONS
    return Search(position, resolve(position.spec, variant, **parameters)).finish().snapshot()


class Search:
    """One search of one position. Only `interrupt` may be called while another thread is in `run`."""

    def __init__(self, position: Position, parameters: Parameters) -> None:
        if not position.spec.compiled:
            parameters = msgspec.structs.replace(parameters, threads=1)
        if type(position.game).examine is Game.examine:
            parameters = msgspec.structs.replace(parameters, examine_after=None)
        self.parameters = parameters
        self.settings = Settings.of(parameters, position.facts)
        self.seed = secrets.randbits(31) if parameters.seed is None else parameters.seed
        self.workspaces = [
            new_workspace(position.state, position.facts, self.seed, thread, with_trail=parameters.rave > 0)
            for thread in range(parameters.threads)
        ]
        self._name = functools.cache(position.game.move_name)
        self._stop = np.zeros(1, np.int64)
        self._begin(position)

    def _begin(
        self, position: Position, old_trees: list[Tree] | None = None, moves: list[int] | None = None
    ) -> None:
        if position.is_over:
            raise ValueError("there is nothing to search: the game is over")
        if position.to_move == CHANCE:
            outcomes = ", ".join(position.legal_moves()[:12])
            raise ValueError(
                f"there is no move to choose at a chance turn; first play an outcome: {outcomes}"
            )
        self.position = position
        self.seconds = 0.0
        self.trees: list[Tree] = []
        self._ready = False
        self._reused_nodes = 0
        for work in self.workspaces:
            work.progress.fill(0)
            work.played.fill(0)
        for number in range(self.parameters.threads if self.parameters.parallel == "independent" else 1):
            old = old_trees[number] if old_trees else None
            top = reuse.follow(old, moves or []) if old else NONE
            tree = new_tree(position.state, position.facts, self.parameters, old)
            if old and top != NONE:
                self._reused_nodes += reuse.copy_subtree(old, top, tree)
                root = tree.nodes[ROOT]
                root.examined = root.proven = False  # the root must prove itself by a move that it can name
                if self.settings.solver:
                    prove_decision(tree, self.settings, ROOT)
            self.trees.append(tree)
        self._reused = sum(int(tree.nodes[ROOT].visits) for tree in self.trees)

    @property
    def iterations(self) -> int:
        return self._total("iterations")

    @property
    def playouts(self) -> int:
        return self._total("playouts")

    @property
    def proven(self) -> bool:
        return any(tree.nodes[ROOT].proven for tree in self.trees)

    @property
    def finished(self) -> bool:
        """Whether the budget is spent or the root is proven."""
        spent = Budget.of(self.parameters).share_spent(self.iterations, self.seconds, self.playouts) or 0
        return self.proven or (spent >= 1 and self.iterations > 0)

    def compile(self) -> None:
        """Get ready: seconds for a game's first search ever, and otherwise almost nothing."""
        if self._ready:
            return
        for tree, work in zip(self.trees, self.workspaces, strict=False):
            self._run_loop(tree, work, loop.Limits(0, 0, 0, self._stop))
            if self.parameters.examine_after:
                self._examine_root(tree, work)
        self._ready = True

    def _examine_root(self, tree: Tree, work: Workspace) -> None:
        """This is thinking, so it is on the clock; but a game's first call may compile, so that is not."""
        game = self.position.game
        if type(game) not in _HAVE_EXAMINED:
            game.examine(tree.root_state.copy())
            _HAVE_EXAMINED.add(type(game))
        started = time.perf_counter()
        examine(game, tree, work, self.settings, depth=0)
        self.seconds += time.perf_counter() - started

    def run(
        self, iterations: int | None = None, seconds: float | None = None, playouts: int | None = None
    ) -> int:
        """Search on for at most this much, within the budget. Returns the iterations done."""
        self.compile()
        p, before, started = self.parameters, self.iterations, time.perf_counter()
        if self.finished:
            return 0
        count = min(UNLIMITED if iterations is None else iterations, (p.iterations or UNLIMITED) - before)
        playouts = min(playouts or UNLIMITED, (p.total_playouts or UNLIMITED) - self.playouts)
        length = min(1e9 if seconds is None else seconds, (p.seconds or 1e9) - self.seconds)
        # Those who have done least get what does not divide evenly.
        threads = sorted(range(p.threads), key=lambda thread: self.workspaces[thread].progress[0].iterations)
        shares = [(count + i) // p.threads for i in reversed(range(p.threads))]
        playout_shares = [(playouts + i) // p.threads for i in reversed(range(p.threads))]
        jobs = [(*job, started + length) for job in zip(threads, shares, playout_shares, strict=True)]
        try:
            if p.threads == 1:
                self._run_thread(*jobs[0])
            else:
                with ThreadPoolExecutor(p.threads - 1, "search") as pool:
                    others = [pool.submit(self._run_thread, *job) for job in jobs[1:]]
                    self._run_thread(*jobs[0])
                    for other in others:
                        other.result()
        finally:
            self._stop[0] = 0
            for work in self.workspaces:
                work.progress[0].hurry = False
            self.seconds += time.perf_counter() - started
        return self.iterations - before

    def _run_thread(self, thread: int, iterations: int, playouts: int, until: float) -> None:
        tree, work = self.trees[thread % len(self.trees)], self.workspaces[thread]
        progress = work.progress[0]
        goal, playout_goal = int(progress.iterations) + iterations, int(progress.playouts) + playouts
        deadline = nanoseconds() + int((until - time.perf_counter()) * 1e9) if HAS_CLOCK else UNLIMITED
        while progress.iterations < goal and progress.playouts < playout_goal:
            stage = goal if HAS_CLOCK else min(goal, int(progress.iterations) + _BLIND_ITERATIONS)
            self._run_loop(tree, work, loop.Limits(stage, playout_goal, deadline, self._stop))
            self._examine_if_due(tree, work)
            if tree.nodes[ROOT].proven:
                self.interrupt()
            if self._stop[0] or time.perf_counter() >= until:
                break

    def _run_loop(self, tree: Tree, work: Workspace, limits: loop.Limits) -> None:
        run = loop.run if self.position.spec.compiled else loop.run.python
        run(self.position.game, tree, work, self.settings, limits)

    def _examine_if_due(self, tree: Tree, work: Workspace) -> None:
        progress = work.progress[0]
        if progress.to_examine:
            depth, progress.to_examine = int(progress.to_examine) - 1, 0
            examine(self.position.game, tree, work, self.settings, depth)

    def finish(self) -> "Search":
        """Spend the whole budget, in slices so that Ctrl+C is heard."""
        while not self.finished:
            self.run(seconds=0.2)
        return self

    def interrupt(self, hurry: bool = False) -> None:
        """End the slice that is running, or else the next one, after its current iteration.

        With `hurry` that iteration skips its remaining playouts, so a seed no longer repeats the search.
        """
        self._stop[0] = 1
        for work in self.workspaces if hurry else ():
            work.progress[0].hurry = True

    def run_phase(self, phase: int) -> None:
        """Run one of the four phases, which must come in order, in the first workspace.

        The playout's moves are left in that workspace's trail. Finish the iteration before calling `run`.
        """
        self.compile()
        tree, work = self.trees[0], self.workspaces[0]
        if not len(work.trail):
            work = self.workspaces[0] = work._replace(trail=new_trail(self.position.facts.length))
        run = loop.run_phase if self.position.spec.compiled else loop.run_phase.python
        run(self.position.game, tree, work, self.settings, phase)
        self._examine_if_due(tree, work)

    def advance(self, position: Position) -> None:
        """Start on another position with a new budget. With `reuse`, keep what the tree knows of it."""
        earlier, moves = self.position, []
        if (position.spec, position.options) != (earlier.spec, earlier.options):
            self.__init__(position, self.parameters)  # type: ignore[misc]
            return
        follows = self.parameters.reuse and position.history[: len(earlier.history)] == earlier.history
        for name in position.history[len(earlier.history) :] if follows else ():
            moves.append(earlier.move_number(name))
            earlier = earlier.play(name)
        self._begin(position, self.trees if follows else None, moves)

    def copy(self, **budget: Any) -> "Search":
        """A search that goes on from here on its own. With `iterations=None` and so on, it gets a larger budget."""
        twin = copy.copy(self)
        twin.parameters = msgspec.structs.replace(self.parameters, **budget)
        twin.workspaces = copy.deepcopy(self.workspaces)
        twin._stop = np.zeros_like(self._stop)
        twin.trees = [
            new_tree(old.root_state, self.position.facts, twin.parameters, old) for old in self.trees
        ]
        for old, new in zip(self.trees, twin.trees, strict=True):
            reuse.copy_whole(old, new)
        return twin

    def moves_at(self, node: int, lines: int = 0, tree: int = 0) -> list[MoveAnalysis]:
        """The moves of any node, in the order of its edges."""
        self.compile()
        return report.moves_at(self.trees[tree], self.settings, self.position.facts, self._name, node, lines)

    def snapshot(self, lines: int = 32) -> Analysis:
        """What is known now, with lines for this many of the most visited moves."""
        roots = [self.moves_at(ROOT, lines, tree) for tree in range(len(self.trees))]
        moves = report.merge(roots) if len(roots) > 1 else roots[0]
        moves.sort(key=lambda move: (move.visits, move.value), reverse=True)
        best = report.move_to_play(moves, self.parameters.final, self.settings.best_reward)
        progress = [work.progress[0] for work in self.workspaces]
        return Analysis(
            best=best.move,
            line=best.line,
            moves=tuple(moves),
            player=int(self.trees[0].nodes[ROOT].player),
            iterations=self.iterations,
            seconds=self.seconds,
            playouts=self._total("playouts"),
            nodes=self._reused_nodes + self._total("nodes"),
            reused=self._reused,
            selection_depth=max(int(each.selection_depth) for each in progress),
            playout_depth=max(int(each.playout_depth) for each in progress),
            proven=self.proven,
            memory_mb=sum(map(megabytes, self.trees)),
            memory_full=any(tree.usage[0].full for tree in self.trees),
            thread_iterations=tuple(int(each.iterations) for each in progress),
            timings=recent_timings(self.workspaces[0]) if HAS_CLOCK else None,
        )

    def _total(self, counter: str) -> int:
        return sum(int(work.progress[counter][0]) for work in self.workspaces)
