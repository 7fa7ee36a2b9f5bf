"""Runs the engine's own phases one at a time, and reads from its tree what each did."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from mcts.engine import Node, Phases, Playout, Scoring, Search
from mcts.game import CHANCE, OVER
from mcts.position import Position
from mcts.teaching.iteration import Backpropagation, Choice, Counts, Expansion, Iteration, Simulation, Update


def record(search: Search) -> Iterator[Iteration]:
    """The next iteration of a search with one thread, as it stands after each phase."""
    phases, number = Phases(search), search.iterations + 1
    end = phases.select()  # it changes no count, so the scores can be read afterwards
    yield (iteration := Iteration(number, tuple(_choice(search, node) for node in _path(end)[1:])))

    was_stored, had_moves = end.stored, bool(end.branches)
    leaf = phases.expand()
    yield (iteration := replace(iteration, expansion=_expansion(search, end, leaf, was_stored, had_moves)))

    playouts = phases.simulate()
    yield (iteration := replace(iteration, simulation=_simulation(search.position, leaf, playouts)))

    siblings = leaf.branches[::-1] if playouts[0].leaf.line != leaf.line else []
    yield replace(iteration, backpropagation=_backpropagation(search, phases, _path(leaf) + siblings))


def _path(node: Node) -> list[Node]:
    return [*_path(node.parent), node] if node.parent else [node]


def _counts(node: Node) -> Counts:
    return Counts(node.wins if node.parent else 0.0, node.visits)


def _owner(node: Node) -> int:
    """Whose wins a node counts."""
    return max(node.player or 0, 0)


def _choice(search: Search, taken: Node) -> Choice:
    node, move, player = taken.parent, taken.move, taken.player
    assert node is not None and move is not None and player is not None  # noqa: PT018
    branches, scores = node.branches, {score.move: score for score in node.scores}
    counted = search.tree if search.parameters.bonus_visits == "root" else node
    choice = Choice(
        at=node.line,
        player=player,
        total=max(counted.total_visits, 1),
        candidates=tuple(scores[branch.move or ""] for branch in branches),
        counts=tuple(map(_counts, branches)),
        move=move,
        reason="score" if Scoring(search.parameters).uses_means else "fewest",
    )
    if player == CHANCE:
        return replace(choice, reason="dice")
    if len(branches) == 1:
        return replace(choice, reason="only")
    return replace(choice, reason="untried") if choice.chosen.score == float("inf") else choice


def _expansion(search: Search, end: Node, leaf: Node, was_stored: bool, had_moves: bool) -> Expansion:
    """What became of the node at which selection ended."""
    parameters, facts, line = search.parameters, search.position.facts, leaf.line
    together = parameters.expansion != "one"
    if not was_stored:
        if not leaf.stored:
            return Expansion(line, obstacle="full")
        return Expansion(line, obstacle="unvisited") if together else Expansion(line, added=(line,))

    if had_moves or not end.branches:
        if end.to_move is None or end.proven:
            return Expansion(line, obstacle="over" if end.to_move is None else "proven")
        if len(line) >= (parameters.tree_depth or facts.length):
            return Expansion(line, obstacle="deep")
        if end.total_visits < parameters.expand_after:
            return Expansion(line, obstacle="young" if end.total_visits else "unvisited")
        return Expansion(line, obstacle="full")

    proven = [child for child in end.branches if child.player != CHANCE and child.proven]
    wins = tuple(child.line[-1] for child in proven if child.value >= facts.best_reward)
    added = tuple(child.line for child in end.branches if together or child.stored)
    if line == end.line:
        return Expansion(line, added, wins=wins)
    choice = _choice(search, leaf)
    shuffled = choice.reason == "untried" and parameters.ties == "random"
    if choice.move in wins and parameters.solver:
        choice = replace(choice, reason="wins")
    elif choice.reason not in ("dice", "only") and (together or shuffled):
        choice = replace(choice, reason="random")
    return Expansion(line, added, choice, wins)


def _simulation(root: Position, leaf: Node, playouts: list[Playout]) -> Simulation:
    start, rewards, trail = playouts[-1]
    player, position = _owner(start), root.play(*start.line)
    siblings: tuple[tuple[str, float], ...] = ()
    if start.line != leaf.line:
        results = {playout.leaf.move: playout.rewards[player] for playout in playouts}
        siblings = tuple((child.line[-1], results[child.move]) for child in leaf.branches)
    elif start.proven and not position.is_over:
        return Simulation(start.line, player, (), rewards, "proven")

    moves, state = [], position.state.copy()
    for move in trail:
        if root.game.to_move(state) == OVER:  # a playout may go on to fill the board
            break
        root.game.apply(state, move)
        moves.append(root.game.move_name(move))
    ending: Literal["played", "estimated"] = "played" if root.game.to_move(state) == OVER else "estimated"
    return Simulation(start.line, player, tuple(moves), rewards, ending, siblings)


def _backpropagation(search: Search, phases: Phases, nodes: list[Node]) -> Backpropagation:
    def raved() -> dict[str, tuple[float, int | None]]:
        moves = search.tree.scores if search.parameters.rave else []
        return {move.move: (move.rave_value or 0.0, move.rave_visits) for move in moves}

    before, rave_before = [(_counts(node), node.proven) for node in nodes], raved()
    phases.backpropagate()
    updates = [
        Update(node.line, _owner(node), counts, _counts(node), node.proven and not was_proven)
        for node, (counts, was_proven) in zip(nodes, before, strict=True)
    ]
    rave_after = raved()
    moves = [branch.line[-1] for branch in search.tree.branches] if rave_after else []
    credited = [(move, rave_before[move], rave_after[move]) for move in moves]
    updates[0] = updates[0]._replace(player=None)
    return Backpropagation(
        tuple(reversed(updates)), tuple((move, old[0], new[0]) for move, old, new in credited if old != new)
    )
