"""Exercises in which the student predicts the result of a search, which is then run."""

from collections import Counter

from mcts.engine import Scoring, Search, SearchSettings
from mcts.teaching.exercises.answers import Number, OneOf
from mcts.teaching.exercises.exercise import (
    BarsPicture,
    BoardPicture,
    Exercise,
    ExerciseRequest,
    Kind,
    Question,
    choose_one,
    require,
    to_move,
)
from mcts.teaching.exercises.searches import introduction, run_search, settings_of

LARGE_C = 100.0  # with this exploration constant, the bonus is much larger than any mean
TOLERANCE = 0.2  # the relative error that is accepted in a predicted count
DEEPER, SAME_DEPTH, SHALLOWER = DEPTHS = ("Deeper.", "Just as deep.", "Shallower.")
SAME_VISITS, OTHER_VISITS = REPEATS = ("Exactly the same visits.", "Other visits.")


def _visits(search: Search) -> tuple[int, ...]:
    visits = {child.move: child.visits for child in search.tree.children}
    return tuple(visits.get(move, 0) for move in search.position.legal_moves())


def _nodes_by_depth(search: Search) -> Counter[int]:
    """Return the number of visited nodes at each depth, counting the root's children as depth 1."""
    levels, nodes = Counter[int](), [search.tree]
    while nodes := [child for node in nodes for child in node.children if child.visits]:
        levels[len(levels) + 1] = len(nodes)
    return levels


def _bars(runs: dict[str, Search]) -> BarsPicture:
    moves = tuple(next(iter(runs.values())).position.legal_moves())
    return BarsPicture("Visits of each move", moves, {name: _visits(run) for name, run in runs.items()})


def _depth_bars(runs: dict[str, Search]) -> BarsPicture:
    levels = {name: _nodes_by_depth(run) for name, run in runs.items()}
    depths = range(1, max(map(len, levels.values())) + 1)
    counts = {name: tuple(level_counts[depth] for depth in depths) for name, level_counts in levels.items()}
    return BarsPicture("Nodes at each depth of the tree", tuple(map(str, depths)), counts)


def _run(request: ExerciseRequest, settings: SearchSettings) -> Search:
    search = run_search(request.position, settings)
    require(not search.proven, "the search proves the root and stops")
    return search


def exploration(request: ExerciseRequest) -> Exercise:
    """Generate an exercise on the effect of a much larger exploration constant."""
    position, random, move_count = request.position, request.random, len(request.position.legal_moves())
    default = SearchSettings("uct", {"exploration": random.choice((0.2, 0.3, 0.5))})
    settings = settings_of(request, default, random.choice((120, 150, 180, 240)))
    parameters = settings.parameters(position.spec)
    if (
        not Scoring(parameters).uses_means
        or parameters.transpositions
        or parameters.exploration > LARGE_C / 10
    ):
        raise ValueError(f"it needs a tree that is searched with a bonus, and c of {LARGE_C / 10:g} at most")
    low_c_run, high_c_run = _run(request, settings), _run(request, settings.changed(exploration=LARGE_C))
    low_c_most = max(_visits(low_c_run))
    high_c_most = max(_visits(high_c_run))
    equal_share = sum(_visits(high_c_run)) / move_count
    require(
        abs(high_c_most - equal_share) <= TOLERANCE * high_c_most,
        "the visits do not even out, so no prediction would be fair",
    )
    require(low_c_most >= 1.5 * high_c_most, "the first run's visits are nearly even already")
    low_c_depth, high_c_depth = len(_nodes_by_depth(low_c_run)), len(_nodes_by_depth(high_c_run))
    request.prefer(low_c_depth >= high_c_depth + 2)

    if high_c_depth < low_c_depth:
        depth_answer = SHALLOWER
    elif high_c_depth > low_c_depth:
        depth_answer = DEEPER
    else:
        depth_answer = SAME_DEPTH

    small, large = f"c = {parameters.exploration:.3g}", f"c = {LARGE_C:g}"
    board, runs = BoardPicture(position, to_move(position)), {small: low_c_run, large: high_c_run}
    return Exercise(
        position,
        statement=(
            introduction(position, settings),
            f"It selects by score = {Scoring(parameters).formula}.",
            f"It will run again from the start, for as many iterations, with {large} in place of {small}. "
            "Predict what happens.",
        ),
        pictures=(board, _bars({small: low_c_run}), _depth_bars({small: low_c_run})),
        questions=(
            Question(
                "About how many visits will the most visited move get?",
                Number(high_c_most, TOLERANCE * high_c_most, digits=0),
                f"within {TOLERANCE:.0%} is right",
            ),
            Question("How deep will the tree be?", OneOf(DEPTHS, depth_answer)),
            choose_one(
                "Why?",
                random,
                "The bonus outweighs the means, so the least visited move is nearly always taken.",
                "The means count for more, so the best move is nearly always taken.",
                "The playouts become more random, so all the means are alike.",
                "Each iteration adds more nodes to the tree.",
            ),
        ),
        solution=(
            f"Two means differ by 1 at most, and with {large} the bonus is many times that. It is largest for the "
            f"least visited move, so the {move_count} moves nearly take turns: "
            f"{sum(_visits(high_c_run))} ÷ {move_count} ≈ {equal_share:.0f} visits each. "
            f"The run gave the leader {high_c_most}, against {low_c_most} with {small}.",
            f"The same happens at every node, so the tree fills level by level. It reached depth {high_c_depth}, "
            f"against {low_c_depth}. The visits then say little about which move is best.",
        ),
        solution_pictures=(board, _bars(runs), _depth_bars(runs)),
        search=settings.changed(exploration=LARGE_C),
        checked_by_run=True,
    )


def two_runs(request: ExerciseRequest) -> Exercise:
    """Generate an exercise on the effect of the seed: one rerun has the same seed, and one has another."""
    position, random = request.position, request.random
    settings = settings_of(request, SearchSettings(), random.choice((40, 50, 60, 80)))
    seed = settings.overrides["seed"]
    seeds = random.sample([seed, seed + random.randint(1, 9)], 2)
    first = _run(request, settings)
    reruns = [_run(request, settings.changed(seed=run_seed)) for run_seed in seeds]
    other = reruns[1] if seeds[0] == seed else reruns[0]  # the rerun with the other seed
    require(_visits(other) != _visits(first), "the seed makes no difference to the visits")
    first_move, other_move = first.snapshot().best, other.snapshot().best
    request.prefer(first_move != other_move)

    names = [f"run {name}, seed {run_seed}" for name, run_seed in zip("ABC", [seed, *seeds], strict=True)]
    board, total = BoardPicture(position, to_move(position)), sum(_visits(other))
    require(total == sum(_visits(first)), "the visits of the two runs do not add up alike")
    return Exercise(
        position,
        statement=(
            f"{introduction(position, settings)} That is run A, with seed {seed}. It plays {first_move}.",
            "It will run twice more from the start, on the same position and with the same settings. Predict "
            "what happens.",
        ),
        pictures=(board, _bars({names[0]: first})),
        questions=(
            *(
                Question(
                    f"Run {name} has seed {run_seed}. Compared with A, what will its moves get?",
                    OneOf(REPEATS, SAME_VISITS if _visits(run) == _visits(first) else OTHER_VISITS),
                )
                for name, run_seed, run in zip("BC", seeds, reruns, strict=True)
            ),
            Question(
                "What will the visits of run C's moves add up to?", Number(total, 0, digits=0), "a count"
            ),
            choose_one(
                "Why can two runs differ?",
                random,
                "Playouts are random, and early luck steers the later visits.",
                "The score has a random term, which is drawn at every step.",
                "A later run starts with what the earlier one has learned.",
                "The computer's speed varies from run to run.",
            ),
        ),
        solution=(
            f"A seed fixes every random number, so seed {seed} repeats run A exactly.",
            f"Seed {max(seeds)} draws other playouts. A move that is lucky in its first few gets a higher mean, "
            f"and so more of the later visits. That run plays {other_move}"
            + (" too." if first_move == other_move else f", and not {first_move}."),
            f"Every iteration passes through one move of the root, so the visits add up to {total} in each run. "
            "With many more iterations the luck averages out.",
        ),
        solution_pictures=(board, _bars(dict(zip(names, [first, *reruns], strict=True)))),
        search=settings,
        checked_by_run=True,
    )


KINDS = (
    Kind("exploration", "A much larger c", "Predict what it does, then run it", exploration, range(5, 8)),
    Kind("two-runs", "Why two runs differ", "Predict what a seed does, then run it", two_runs, range(5, 8)),
)
