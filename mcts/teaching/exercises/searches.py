"""Runs the searches on which exercises are based, and describes them in words."""

from mcts.engine import Parameters, Scoring, Search, SearchSettings, variants_of
from mcts.engine.selection.rule import BONUS
from mcts.planning import planning_feature
from mcts.position import Position
from mcts.teaching.exercises.exercise import ExerciseRequest, require, to_move
from mcts.teaching.stepper import STEPS, Stepper

MOST_MOVES = 16
# These parameters make the search depend on numbers that a drawing of the tree does not show.
_UNDRAWN = (
    "rave",
    "prior_bias",
    "transpositions",
    "examine_after",
    "backup",
    "solver",
    "expand_after",
    "tree_depth",
)


def settings_of(request: ExerciseRequest, default: SearchSettings, iterations: int) -> SearchSettings:
    """Return the teacher's settings or else `default`, with a random seed, and `iterations` unless a budget is set.

    Raises:
        ValueError: If the game does not suit an exercise, or (as an UnsuitableError) if this position does not.
    """
    position = request.position
    require(position.to_move is not None and position.to_move >= 0, "no player is to move")
    if position.hides or position.reward_range != (0, 1):
        raise ValueError("it needs a game without hidden information, whose rewards run from 0 to 1")
    if reason := planning_feature(position.facts):
        raise ValueError(f"there are no exercises for {position.spec.title}: {reason}")
    require(2 <= len(position.legal_moves()) <= MOST_MOVES, f"it needs 2 to {MOST_MOVES} legal moves")
    seed = request.random.randrange(1, 10_000)
    return (request.settings or default).or_budget(iterations=iterations).changed(seed=seed)


def run_search(position: Position, settings: SearchSettings) -> Search:
    """Run a search to the end of its budget, and return it."""
    return Search(position, settings.parameters(position.spec)).finish()


def run_stepper(position: Position, settings: SearchSettings) -> Stepper:
    """Run a search for its iterations, and return its stepper.

    Raises:
        ValueError: If the settings use a feature that a student could not follow by hand.
    """
    parameters = settings.parameters(position.spec)
    unsupported = [name for name in _UNDRAWN if getattr(parameters, name) != getattr(Parameters(), name)]
    if Scoring(parameters).terms != (BONUS,):
        unsupported.append("selection")
    if parameters.expansion == "all_simulated":
        unsupported.append("expansion")
    if unsupported:
        raise ValueError(
            f"a search with {unsupported[0]} = {getattr(parameters, unsupported[0])} cannot be followed by hand"
        )
    stepper = Stepper(position, parameters, logged=0)
    stepper.go_to(STEPS * (parameters.iterations or 0))
    return stepper


def introduction(position: Position, settings: SearchSettings) -> str:
    """Return the first sentences of an exercise: the game, the player to move and the search so far."""
    count = settings.overrides["iterations"]
    iterations = "1 iteration" if count == 1 else f"{count:,} iterations"
    title = variants_of(position.spec)[settings.variant].title
    return f"{to_move(position)}. The search ({title}) has run {iterations}."


def selection_rule_text(parameters: Parameters) -> str:
    """Return the sentence that states the selection rule."""
    counted = "the root" if parameters.bonus_visits == "root" else "its parent"
    return (
        f"Selection takes the move with the highest score = {Scoring(parameters).formula}, where mean is its "
        f"wins/visits, n its visits, and N the visits of {counted}."
    )
