"""Runs the engine's own phases one at a time, and reads from its tree and workspace what each did."""

from dataclasses import replace
from typing import Any

from mcts.engine import Search
from mcts.engine.loop import BACKPROPAGATE, EXPAND, SELECT, SIMULATE
from mcts.engine.tree import NONE, ROOT, edges_of
from mcts.game import CHANCE, OVER
from mcts.teaching.iteration import (
    Backpropagation,
    Choice,
    Counts,
    Expansion,
    Iteration,
    Line,
    Simulation,
    Update,
)


class Recorder:
    """For a search with one thread."""

    def __init__(self, search: Search) -> None:
        self.search, self.tree = search, search.trees[0]
        self.name = search.position.game.move_name

    def run_phase(self, last: Iteration | None) -> Iteration:
        """Run the phase that follows `last`, and return the iteration as it then stands."""
        if last is None or last.phase == BACKPROPAGATE:
            return Iteration(self.search.iterations + 1, self._select())
        if last.expansion is None:
            return replace(last, expansion=self._expand())
        if last.simulation is None:
            return replace(last, simulation=self._simulate())
        return replace(last, backpropagation=self._backpropagate())

    @property
    def _progress(self) -> Any:
        return self.search.workspaces[0].progress[0]

    def _path(self) -> tuple[list[int], list[int], Line]:
        """The descent's nodes, edges and moves."""
        work, depth = self.search.workspaces[0], int(self._progress.depth)
        edges = work.path_edges[:depth].tolist()
        return work.path_nodes[: depth + 1].tolist(), edges, tuple(map(self._move, edges))

    def _move(self, edge: int) -> str:
        return self.name(int(self.tree.move[edge]))

    def _edges(self, node: int) -> list[int]:
        return sorted(edges_of(self.tree.nodes[node]), key=self.tree.move.__getitem__)

    def _counts(self, edge: int) -> Counts:
        return Counts(float(self.tree.edges[edge].total), int(self.tree.edges[edge].visits))

    def _select(self) -> tuple[Choice, ...]:
        self.search.run_phase(SELECT)  # it changes no count, so the scores can be read afterwards
        nodes, edges, line = self._path()
        return tuple(self._choice(line[:depth], nodes[depth], edge) for depth, edge in enumerate(edges))

    def _choice(self, at: Line, index: int, edge: int) -> Choice:
        node, settings = self.tree.nodes[index], self.search.settings
        moves, edges = self.search.moves_at(index), self._edges(index)
        choice = Choice(
            at=at,
            player=int(node.player),
            total=max(int(self.tree.nodes[ROOT if settings.count_root else index].visits), 1),
            candidates=tuple(moves[each - node.first_edge] for each in edges),
            counts=tuple(map(self._counts, edges)),
            move=self._move(edge),
            reason="fewest" if self.search.parameters.selection == "even" else "score",
        )
        if node.player == CHANCE:
            return replace(choice, reason="dice")
        if len(edges) == 1:
            return replace(choice, reason="only")
        return replace(choice, reason="untried") if choice.chosen.score == float("inf") else choice

    def _expand(self) -> Expansion:
        parameters, tree = self.search.parameters, self.tree
        nodes, _, at = self._path()
        index, together = nodes[-1], parameters.expansion != "one"
        had_moves = tree.nodes[index].edge_count > 0
        self.search.run_phase(EXPAND)
        nodes, edges, leaf = self._path()
        if index == NONE:
            if nodes[-1] == NONE:
                return Expansion(leaf, obstacle="full")
            return Expansion(leaf, obstacle="unvisited") if together else Expansion(leaf, added=(leaf,))

        node = tree.nodes[index]
        if had_moves or node.edge_count == 0:
            if node.player == OVER or node.proven:
                return Expansion(leaf, obstacle="over" if node.player == OVER else "proven")
            if len(at) >= self.search.settings.tree_depth:
                return Expansion(leaf, obstacle="deep")
            if node.visits < parameters.expand_after:
                return Expansion(leaf, obstacle="young" if node.visits else "unvisited")
            return Expansion(leaf, obstacle="full")

        children = {self._move(edge): int(tree.edges[edge].child) for edge in self._edges(index)}
        best = self.search.settings.best_reward
        wins = tuple(
            move
            for move, child in children.items()
            if node.player != CHANCE and tree.nodes[child].proven and tree.proofs[child, node.player] >= best
        )
        added = tuple((*at, move) for move in children if together or children[move] != NONE)
        if leaf == at:
            return Expansion(leaf, added, wins=wins)
        choice = self._choice(at, index, edges[-1])
        shuffled = choice.reason == "untried" and parameters.ties == "random"
        if choice.move in wins and parameters.solver:
            choice = replace(choice, reason="wins")
        elif choice.reason not in ("dice", "only") and (together or shuffled):
            choice = replace(choice, reason="random")
        return Expansion(leaf, added, choice, wins)

    def _simulate(self) -> Simulation:
        self.search.run_phase(SIMULATE)
        work, position = self.search.workspaces[0], self.search.position
        nodes, _, start = self._path()
        state, count, players = work.state.copy(), int(self._progress.siblings), len(position.facts.players)
        player = max(int(self.tree.nodes[nodes[-1 if count else -2]].player), 0)
        siblings: tuple[tuple[str, float], ...] = ()
        if count:
            edges = edges_of(self.tree.nodes[nodes[-1]])
            results = dict(zip(edges, work.results[:, player].tolist(), strict=False))
            siblings = tuple((self._move(edge), results[edge]) for edge in self._edges(nodes[-1]))
            start = (*start, self._move(edges[-1]))
            position.game.apply(state, int(self.tree.move[edges[-1]]))
        rewards = tuple(work.results[max(count - 1, 0), :players].tolist())
        if not count and self.tree.nodes[nodes[-1]].proven and position.game.to_move(state) != OVER:
            return Simulation(start, player, (), rewards, "proven")

        moves = []
        for move in work.trail[: self._progress.trail_length, 0].tolist():
            if position.game.to_move(state) == OVER:  # a Hex playout goes on to fill the board
                break
            position.game.apply(state, move)
            moves.append(self.name(move))
        over = position.game.to_move(state) == OVER
        return Simulation(start, player, tuple(moves), rewards, "played" if over else "estimated", siblings)

    def _backpropagate(self) -> Backpropagation:
        tree = self.tree
        nodes, edges, line = self._path()
        steps = [(line[: depth + 1], nodes[depth], edge) for depth, edge in enumerate(edges)]
        if self._progress.siblings:
            steps += [((*line, self._move(edge)), nodes[-1], edge) for edge in self._edges(nodes[-1])[::-1]]

        def read() -> list[tuple[Counts, bool]]:
            root = Counts(0.0, int(tree.nodes[ROOT].visits)), bool(tree.nodes[ROOT].proven)
            below = [(self._counts(e), bool(tree.nodes[tree.edges[e].child].proven)) for _, _, e in steps]
            return [root, *below]

        raved = self._edges(ROOT) if self.search.parameters.rave else []
        before, rave_means, rave_counts = read(), tree.rave_mean[raved], tree.rave_count[raved]
        self.search.run_phase(BACKPROPAGATE)
        owners = [((), None), *((at, max(int(tree.nodes[parent].player), 0)) for at, parent, _ in steps)]
        updates = [
            Update(at, player, old, new, proven and not was_proven)
            for (at, player), (old, was_proven), (new, proven) in zip(owners, before, read(), strict=True)
        ]
        credited = tuple(
            (self._move(edge), float(mean), float(tree.rave_mean[edge]))
            for edge, mean, count in zip(raved, rave_means, rave_counts, strict=True)
            if (mean, count) != (tree.rave_mean[edge], tree.rave_count[edge])
        )
        return Backpropagation(tuple(reversed(updates)), credited)
