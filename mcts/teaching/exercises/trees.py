"""Exercises on a small tree: the next selection, the move played, and the whole next iteration."""

from dataclasses import replace

from mcts.engine import Parameters, Search, SearchSettings
from mcts.position import Position
from mcts.render.tree.model import Detail
from mcts.teaching.exercises.answers import AllMoves, AnyMove, MoveSequence, NodeCounts, Number
from mcts.teaching.exercises.exercise import (
    BoardPicture,
    Exercise,
    ExerciseRequest,
    Kind,
    Listing,
    Question,
    TreePicture,
    choose_one,
    require,
    to_move,
)
from mcts.teaching.exercises.move_names import word_for_nothing
from mcts.teaching.exercises.searches import introduction, run_stepper, selection_rule_text, settings_of
from mcts.teaching.explanation import (
    explain_expansion,
    listing,
    node_name,
    reason_for_choice,
    result,
    score_calculation,
)
from mcts.teaching.iteration import Choice, Iteration
from mcts.teaching.outlines import Outline, outline
from mcts.teaching.stepper import Stepper

MARGIN = 0.03  # the least gap between the two best scores, so that rounding by hand picks the same move
ROUNDING = 0.015  # the error that is accepted in a score
WIDEST = 16  # the most leaves in a drawing


def _default_settings(request: ExerciseRequest) -> SearchSettings:
    return SearchSettings(
        "uct", {"exploration": request.random.choice((0.5, 0.7, 1.0, 1.4)), "ties": "first"}
    )


def _has_clear_winner(choice: Choice) -> bool:
    other_scores = [candidate.score for candidate in choice.candidates if candidate.move != choice.move]
    return choice.reason != "score" or choice.chosen.score - max(other_scores) >= MARGIN


def _score_lines(choice: Choice, parameters: Parameters) -> list[str]:
    """Return the calculation of each candidate's score, with a mark beside the chosen move."""
    width = max(len(candidate.move) for candidate in choice.candidates)
    lines = []
    for candidate, counts in zip(choice.candidates, choice.counts, strict=True):
        calculation = " ".join(score_calculation(candidate, counts, choice, parameters))
        mark = "  ◀" if candidate.move == choice.move else ""
        lines.append(f"{candidate.move:{width}}  {calculation}{mark}")
    return lines


def _score_labels(*choices: Choice) -> dict[tuple[str, ...], str]:
    return {(*choice.at, move.move): f"{move.score:.2f}" for choice in choices for move in choice.candidates}


def _board(position: Position) -> BoardPicture:
    return BoardPicture(position, f"The root: {to_move(position)}")


def _root_choice(request: ExerciseRequest) -> tuple[SearchSettings, Parameters, Outline, Choice]:
    """Run a search whose root has tried every move.

    Returns:
        Its settings and parameters, an outline of the root's children, and the next choice at the root.
    """
    position, count = request.position, len(request.position.legal_moves())
    settings = settings_of(request, _default_settings(request), request.random.randint(3 * count, 7 * count))
    stepper = run_stepper(position, settings)
    tree = outline(stepper.search, Detail(0, kept=frozenset((move,) for move in position.legal_moves())))
    for child in tree.root.children:
        child.hidden = child.hidden_visits = 0  # the exercise does not need the deeper nodes
    choice = next(stepper.iterations(1)).selection[0]
    require(choice.reason == "score", "the root still has untried moves, so it needs more iterations")
    require(not any(candidate.proven for candidate in choice.candidates), "a move is proven")
    require(_has_clear_winner(choice), "the best scores are too close to tell apart by hand")
    return settings, stepper.parameters, tree, choice


def selection(request: ExerciseRequest) -> Exercise:
    """Generate an exercise that asks which child of the root is selected next, and for its score."""
    position = request.position
    settings, parameters, tree, choice = _root_choice(request)
    explores = max(candidate.value for candidate in choice.candidates) > choice.chosen.value
    request.prefer(explores or request.random.random() < 0.3)
    return Exercise(
        position,
        statement=(introduction(position, settings), selection_rule_text(parameters)),
        pictures=(_board(position), TreePicture(tree, "The root and its children")),
        questions=(
            Question(
                "Which child of the root does selection take next?",
                AnyMove((choice.move,), tuple(position.legal_moves())),
                "a move",
            ),
            Question("What is its score?", Number(choice.chosen.score, ROUNDING), "to two decimals"),
        ),
        solution=(
            f"The root has N = {choice.total} visits.",
            reason_for_choice(choice, position.facts, parameters),
        ),
        solution_pictures=(
            _board(position),
            TreePicture(tree, "Each child's score", (choice.move,), _score_labels(choice)),
            Listing("mean + bonus = score", tuple(_score_lines(choice, parameters))),
        ),
        search=settings,
    )


def final_move(request: ExerciseRequest) -> Exercise:
    """Generate an exercise on the difference between the move that is played and the move that is selected next."""
    position, moves = request.position, tuple(request.position.legal_moves())
    settings, parameters, tree, choice = _root_choice(request)
    by_visits = parameters.final == "visits"
    rank = {
        candidate.move: candidate.visits if by_visits else candidate.value for candidate in choice.candidates
    }
    played = tree.played or ""
    require(all(rank[move] < rank[played] - 0.01 for move in moves if move != played), "two moves tie")
    require(played != choice.move, "selection takes the same move that is played")
    means = {candidate.move: candidate.value for candidate in choice.candidates}
    other_has_better_mean = max(means.values()) > means[played]
    request.prefer(not by_visits or other_has_better_mean or request.random.random() < 0.2)
    counts, facts = tree.nodes[played,].counts, position.facts
    rule = "the most visits" if by_visits else "the best mean"
    reason = (
        "Visits go where the mean stays high, so the most visited move is the best-tested one; a high mean from "
        "a few visits may be luck."
        if by_visits
        else "The mean is the search's estimate of what a move is worth."
    )
    return Exercise(
        position,
        statement=(
            f"{introduction(position, settings)} Its time is up, and it picks its move "
            + ("by the usual rule." if by_visits else "by the means."),
            selection_rule_text(parameters),
        ),
        pictures=(_board(position), TreePicture(tree, "The root and its children")),
        questions=(
            Question("Which move is played?", AnyMove((played,), moves), "a move"),
            Question("Which would one more iteration select?", AnyMove((choice.move,), moves), "a move"),
            choose_one(
                "Why are these two rules?",
                request.random,
                "The bonus pays for information, which is no use once the search is over.",
                "The score is too slow to work out when the time is up.",
                "Selection chooses for the opponent, and the last rule for the player.",
                "The move played must be random, so that the opponent cannot guess it.",
            ),
        ),
        solution=(
            f"{played} is played: at {counts} it has {rule}. {reason}",
            f"Selection would take another move. {reason_for_choice(choice, facts, parameters)}",
            "The bonus sends visits to moves of which little is known, in case they are better than they look. "
            "At the end there is no later iteration to profit from that, so the bonus is left out.",
        ),
        solution_pictures=(
            _board(position),
            TreePicture(
                tree,
                f"{played} is played; {choice.move} has the highest score",
                (choice.move,),
                _score_labels(choice),
                frozenset([(played,)]),
            ),
            Listing("mean + bonus = score", tuple(_score_lines(choice, parameters))),
        ),
        search=settings,
    )


def _full_outline(search: Search) -> Outline:
    """Return an outline of every node and of the untried moves beside them."""
    lines, pending = set(), [search.tree]
    while pending:
        branches = pending.pop().branches
        lines |= {branch.line for branch in branches if branch.probability is None or branch.visits}
        pending += branches
    tree = outline(search, Detail(0, kept=frozenset(lines)))
    require(sum(not node.children for node in tree.nodes.values()) <= WIDEST, "the tree is too wide to draw")
    require(all(node.proof is None for node in tree.nodes.values()), "a move is proven")
    return tree


def _choices(iteration: Iteration) -> list[Choice]:
    last = iteration.expansion.choice if iteration.expansion else None
    return [*iteration.selection, *([last] if last else [])]


def _expansion_rules(position: Position, parameters: Parameters, iteration: Iteration) -> str:
    """Return the text that states the rules of expansion, and any choices that those rules do not determine."""
    rules = "But an untried move comes before any score"
    if parameters.ties == "first":
        rules += f", the first in move order ({', '.join(position.legal_moves())})"
    rules += (
        ". It gets a node, and the playout starts there."
        if parameters.expansion == "one"
        else ". A leaf without visits is played out as it is. A visited leaf gets all its children, and one of "
        "them, at random, is played out."
    )
    given = [
        choice.move for choice in _choices(iteration) if not _is_predictable(choice, position, parameters)
    ]
    return rules + (f" Where these rules leave it open, it picks {listing(given)}." if given else "")


def _is_predictable(choice: Choice, root: Position, parameters: Parameters) -> bool:
    """Return whether a student can compute this choice. The exercise gives the move order only for the root."""
    if choice.reason != "untried":
        return choice.reason in ("score", "only")
    untried, order = (
        {candidate.move for candidate in choice.candidates if not candidate.visits},
        root.legal_moves(),
    )
    return (
        parameters.ties == "first" and untried <= set(order) and choice.move == min(untried, key=order.index)
    )


def _worked_iteration(iteration: Iteration, stepper: Stepper) -> list[str]:
    """Return the worked answer: a paragraph each for selection, expansion and backpropagation."""
    facts, parameters = stepper.search.position.facts, stepper.parameters
    assert iteration.expansion and iteration.backpropagation  # noqa: PT018
    descent = [
        f"At {node_name(choice.at)}: {reason_for_choice(choice, facts, parameters)}"
        for choice in iteration.selection
    ]
    changes = [
        f"{line[-1]} counts for {facts.players[player]}, and goes from {before} to {after}"
        for line, player, before, after, _ in iteration.backpropagation.updates[::-1]
        if player is not None
    ]
    return [
        f"Selection. {' '.join(descent)}",
        f"Expansion. {explain_expansion(iteration.expansion, facts, parameters).text}",
        f"Backpropagation. Each node on the path gains a visit, and its own player's result: {'; '.join(changes)}.",
    ]


def next_tree(request: ExerciseRequest) -> Exercise:
    """Generate an exercise in which the student carries out one whole iteration."""
    position, count = request.position, len(request.position.legal_moves())
    default = SearchSettings("classroom") if request.random.random() < 0.3 else _default_settings(request)
    settings = settings_of(request, default, count + request.random.randint(2, 9))
    stepper = run_stepper(position, settings)
    parameters, before = stepper.parameters, _full_outline(stepper.search)
    iteration = next(stepper.iterations(1))
    after, path = _full_outline(stepper.search), iteration.path
    assert iteration.expansion and iteration.simulation  # noqa: PT018
    require(
        all(map(_has_clear_winner, _choices(iteration))),
        "the best scores are too close to tell apart by hand",
    )
    request.prefer(len(path) > 1 and iteration.expansion.added)
    request.prefer(not any(child.over for child in before.root.children))

    names = tuple(dict.fromkeys(line[-1] for line in after.nodes if line))
    names += tuple(move for move in position.legal_moves() if move not in names)
    on_path = [path[:depth] for depth in range(len(path) + 1)]
    scored = [choice for choice in _choices(iteration) if choice.reason == "score"]
    score_lines = [
        line
        for choice in scored
        for line in (f"At {node_name(choice.at)}:", *_score_lines(choice, parameters))
    ]
    listings = [Listing("mean + bonus = score", tuple(score_lines))] if score_lines else []
    return Exercise(
        position,
        statement=(
            f"{introduction(position, settings)} Carry out the next one.",
            f"{selection_rule_text(parameters)} {_expansion_rules(position, parameters, iteration)}",
            f"The playout's result: {result(iteration.simulation.rewards, position.facts)}.",
        ),
        pictures=(_board(position), TreePicture(before, "The whole tree")),
        questions=(
            Question(
                "Which path leads to the node that is played out?",
                MoveSequence(path, names),
                "moves, in order",
            ),
            Question(
                "Which moves get new nodes?",
                AllMoves(tuple(line[-1] for line in iteration.expansion.added), names),
                f"moves, or {word_for_nothing(names)}",
            ),
            Question(
                "Afterwards, what are the wins/visits on that path, from the root's child down?",
                NodeCounts(tuple(after.nodes[line].counts for line in on_path[1:])),
                "such as 2/3, 0/1",
            ),
        ),
        solution=tuple(_worked_iteration(iteration, stepper)),
        solution_pictures=(
            replace(_board(position), ghosts=path, caption="The path, on the board"),
            TreePicture(
                after,
                "The tree afterwards, with the changes marked",
                changed=frozenset([*on_path, *iteration.expansion.added]),
            ),
            *listings,
        ),
        search=settings,
    )


KINDS = (
    Kind("selection", "Selection", "Which child selection takes, and its score", selection, range(3, 6)),
    Kind(
        "final-move",
        "The move played",
        "Which move is played, and why by another rule",
        final_move,
        range(3, 6),
    ),
    Kind("next-tree", "The next iteration", "The tree after one more iteration", next_tree, range(3, 5)),
)
