"""The parameters in the form that compiled code reads: numbers, and a switch for each extension.

A switch that is None is off, and the compiler leaves out the code that it guards. So each pattern of Nones is a
separate compiled loop, which is called a build here.
"""

import functools
import math
from collections import namedtuple
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from mcts.engine.horizon import horizon_of, is_planning
from mcts.engine.parameters import PHASE_GROUPS, Parameters
from mcts.engine.selection import RULES
from mcts.engine.selection.gumbel import GUMBEL
from mcts.engine.selection.rule import VARIANCE, Moves
from mcts.engine.selection.user_rule import UserRule, scorer
from mcts.engine.variants import resolve
from mcts.game import Facts
from mcts.native import Singles, padded, patches, switch, with_methods
from mcts.position import Position
from mcts.schema import fields

UNLIMITED = 2**62
_MIN_RAVE_K = 1e-9  # a lower k acts the same, but 1 ÷ k would overflow a float32
_SCORING_RULES = [rule for rule in RULES.values() if rule.score]
_RULE_INDEX = {rule.name: index for index, rule in enumerate(_SCORING_RULES)}
_SCORE_FUNCTIONS = [rule.score for rule in _SCORING_RULES if rule.score]
_score_by_first_rule = _SCORE_FUNCTIONS[0]
_score_by_any_rule = switch(_SCORE_FUNCTIONS)


class _Derived(NamedTuple):
    """The settings that `_derive` computes from the parameters and the game."""

    count_root: bool
    """Whether N in the exploration bonus is the root's visits, and not the parent's."""
    shuffle: bool
    """Whether a node's edges are put in a random order."""
    try_all_first: bool
    """Whether each move is tried once before scores are compared."""
    expand_after: int
    tree_depth: int
    playout_depth: int
    horizon: int
    """For the gumbel rule, the iterations of its sequential halving. Otherwise the decisions to look ahead."""
    root_partitions: int
    """How many threads divide the root's moves among them. 0 with a user rule, whose scores have any scale."""
    roots: int
    """How many of the tree's first nodes are roots."""
    longest_game: int
    best_reward: float
    swap_move: int
    smooth: bool
    """Whether selection sometimes draws a move from the node's mixed strategy."""
    numbered: bool
    always_scale: bool
    """Whether values are scaled by those seen even if they fill the game's range."""

    # These are read only if `planning` is on.
    discount: float
    far_horizon: bool
    """See `Horizon.is_far`."""
    playout_decisions: int
    """The parameter `playout_depth`, which the adapter of a game of objects applies."""
    follow_best: float
    stepwise: bool
    sampled: bool
    outcomes: bool
    """Whether the outcomes of sampled moves have edges of their own."""
    value_per_reward: float
    zero_value: float
    """These two convert a return in the game's unit to a value in the tree."""

    # The switches:
    rule: int
    """The selection rule's index. A user rule is compiled into a subclass of `Settings` instead."""
    first_play_urgency: bool
    """Whether an untried move is scored with its parent's value."""
    gumbel: bool
    rave: float
    swap_rule: bool
    priors: bool
    prior_bias: float
    variance: bool
    all_children: bool
    """Whether any of `add_all`, `simulate_all` and `spot_wins` is on."""
    add_all: bool
    simulate_all: bool
    uniform: bool
    """Whether playout moves are uniformly random."""
    biased: bool
    """Whether playout moves are drawn by the heuristic, unless the game has an expert playout."""
    expert: bool
    cutoff: bool
    """Whether playouts stop at `playout_depth`."""
    proofs: bool
    """Whether anything may prove a node."""
    values: bool
    """Whether nodes store a value for each player."""
    backups: bool
    """Whether those values are recomputed from the children's."""
    best_backup: bool
    blend: bool
    shared: bool
    """Whether other unfinished iterations use the same tree: those of other threads, or of the same batch."""
    deferred_backups: bool
    # The rest are None whenever they cannot apply, so they are in no build that does not need them.
    chance: bool | None
    """Whether the game may have chance nodes."""
    evaluator: bool | None
    """Whether an evaluator replaces playouts."""
    ismcts: bool | None
    views: bool | None
    """Whether a game with hidden information says what each player sees."""
    cycles: bool | None
    """Whether equal states share a node in a game whose states can repeat."""
    planning: bool | None
    """Whether there may be rewards by step, a horizon, or sampled moves and outcomes."""
    scaling: bool | None
    solutions: bool | None
    """Whether the best solution is kept."""


_COPIED = [
    field
    for field in fields(Parameters)
    if field.group in PHASE_GROUPS
    and field.kind in ("bool", "int", "float")
    and field.name not in (*_Derived._fields, "widen_above")  # that one is the adapter's
]
"""Every other number or boolean among the parameters of a phase is a setting of the same name. None becomes 0."""

_SWITCHES = [
    *_Derived._fields[_Derived._fields.index("rule") :],
    *(field.name for field in _COPIED if not field.default),
]

if TYPE_CHECKING:

    class _Fields(_Derived):
        def __getattr__(self, copied_parameter: str) -> Any: ...

else:
    _Fields = namedtuple("_Fields", [*_Derived._fields, *(field.name for field in _COPIED)])


@with_methods
class Settings(_Fields):
    """A named tuple with the fields of `_Derived` and `_COPIED`. Make one with `settings_for`."""

    __slots__ = ()

    def apply_rule(self, moves: Moves, scores: Singles, count: int) -> None:
        """Write the selection rule's score for each of `count` moves."""
        if self.rule:
            _score_by_any_rule(self.rule, moves, scores[: padded(count)])
        else:  # a build in which `rule` is None contains only this rule
            _score_by_first_rule(moves, scores[: padded(count)])


# All searches of a game with an evaluator share a build that has these switches.
_EVALUATOR_SWITCHES = (
    "rule",
    "gumbel",
    "first_play_urgency",
    "prior_bias",
    "variance",
    "transpositions",
    "examine_after",
    "proofs",
    "solver",
    "backups",
    "best_backup",
    "blend",
)
# All planning searches share a build that has these.
_PLANNING_SWITCHES = (
    "rule",
    "first_play_urgency",
    "priors",
    "prior_bias",
    "variance",
    "transpositions",
    "proofs",
    "solver",
    "values",
    "backups",
    "best_backup",
    "blend",
    "solutions",
)


def settings_for(position: Position, parameters: Parameters) -> Settings:
    """Return the settings of a search, in the smallest of the game's builds that has all that they need.

    A build for every combination of switches would mean compiling after every change of a parameter. So a game
    has one for `uct`, one for its strongest search with playouts, one with everything, and one for evaluators.
    A game with a built-in network has another for its strongest search, which then takes less time to compile.
    """
    settings = _cached_convert(msgspec.structs.replace(parameters, seed=None), position.facts)
    if parameters.network:
        switches: dict[str, Any] = dict.fromkeys(_EVALUATOR_SWITCHES, True)
        builds = [settings._replace(**switches, cycles=settings.cycles is not None)]
        if position.spec.strongest.get("network"):
            builds.insert(0, _cached_convert(resolve(position.spec, "strongest"), position.facts))
        # One leaf at a time needs no virtual loss, and stepping would show it in the scores.
        shared = parameters.batch > 1 or parameters.threads > 1
        return _in_first_build(settings, builds)._replace(shared=shared)
    if settings.planning:
        switches = dict.fromkeys(_PLANNING_SWITCHES, True)
        return _in_first_build(settings, [settings._replace(**switches)])
    spec = position.spec.without_network()
    variants = (resolve(spec, variant) for variant in ("uct", "strongest"))
    return _in_first_build(settings, (_cached_convert(each, position.facts) for each in variants))


def _in_first_build(settings: Settings, builds: Iterable[Settings]) -> Settings:
    """Find the first build that has every switch that `settings` needs, and set the switches it lacks to None."""
    if "pruning" not in patches.ON:
        return settings
    return next(filter(None, (_in_build(settings, build) for build in builds)), settings)


@functools.lru_cache(maxsize=64, typed=True)
def _in_build(settings: Settings, build: Settings) -> Settings | None:
    """Return the settings with None for each switch that the build lacks, or None if they need one of those."""
    off = [name for name in _SWITCHES if not getattr(build, name)]
    if any(getattr(settings, name) for name in off):
        return None
    return settings._replace(**dict.fromkeys(off))  # type: ignore[arg-type]


def _convert(parameters: Parameters, facts: Facts) -> Settings:
    """Return the settings with every switch present."""
    values = _derive(parameters, facts)._asdict()
    for field in _COPIED:
        number_type = {"bool": bool, "int": int, "float": float}[field.kind]
        values[field.name] = number_type(getattr(parameters, field.name) or 0)
    if isinstance(parameters.rule, UserRule):
        return _settings_class_with(parameters.rule)(**values)
    return Settings(**values)


# Searches repeat the same few parameters and builds, and a short search would notice the time.
_cached_convert = functools.lru_cache(maxsize=64)(_convert)


def _derive(parameters: Parameters, facts: Facts) -> _Derived:
    p = parameters
    if not facts.numbered:  # the object adapter runs such a game's playouts, whatever their kind
        p = msgspec.structs.replace(p, policy="random", playout_depth=None)
    rule = p.rule
    rave_scores_untried_moves = p.rave and not rule.instead
    try_all_first = rule.tries_all_first and not rave_scores_untried_moves
    threads_share_tree = p.threads > 1 and p.parallel == "shared"
    has_evaluator = bool(p.network)
    planning = is_planning(parameters, facts)
    horizon = horizon_of(parameters, facts)
    is_solitaire = len(facts.players) == 1 and not (facts.chance or facts.hides or has_evaluator)
    may_scale = not has_evaluator and (not facts.numbered or facts.reward_range != (0, 1))
    # A discount shrinks a win, and a player who is alone may find more than an assumed range.
    knows_best_reward = not planning or (horizon.discount == 1 and not facts.assumed_range)
    return _Derived(
        count_root=p.bonus_visits == "root",
        shuffle=p.ties == "random",
        try_all_first=try_all_first,
        expand_after=0 if has_evaluator else p.expand_after,  # see `evaluation.batch.expand_to_decision`
        tree_depth=min(p.tree_depth or UNLIMITED, facts.length - facts.sampled),
        playout_depth=UNLIMITED if p.playout_depth is None else p.playout_depth,
        horizon=(horizon.decisions or UNLIMITED) if planning else (p.horizon or p.iterations or 0),
        root_partitions=0 if isinstance(rule, UserRule) else p.threads,
        roots=1,
        longest_game=facts.length,
        best_reward=float(facts.best_reward) if knows_best_reward else math.inf,
        swap_move=facts.swap or 0,
        smooth=facts.needs_mixed_strategy and not rule.instead,
        numbered=facts.numbered,
        always_scale=planning or not facts.bounded,
        discount=horizon.discount,
        far_horizon=horizon.is_far,
        playout_decisions=UNLIMITED if parameters.playout_depth is None else parameters.playout_depth,
        follow_best=float(p.follow_best) if is_solitaire and p.playouts == 1 else 0.0,
        stepwise=facts.stepwise,
        sampled=facts.sampled,
        outcomes=facts.sampled and not facts.hides,
        value_per_reward=facts.share(1.0) - facts.share(0.0),
        zero_value=facts.share(0.0),
        rule=_RULE_INDEX.get(rule.name, 0),
        first_play_urgency=not try_all_first and not p.rave,
        gumbel=rule is GUMBEL,
        rave=max(float(p.rave), _MIN_RAVE_K) if p.rave else 0.0,
        swap_rule=bool(p.rave) and facts.swap is not None,
        priors=p.uses_priors,
        prior_bias=0.0 if rule.instead else float(p.prior_bias),
        variance=VARIANCE in p.terms or facts.views,
        all_children=p.expansion != "one" or p.spot_wins,
        add_all=p.expansion == "all",
        simulate_all=p.expansion == "all_simulated",
        uniform=p.policy == "random",
        biased=p.policy != "random",
        expert=p.policy == "expert" and p.playout_depth != 0,
        cutoff=p.playout_depth is not None,
        proofs=bool(p.solver or p.spot_wins or p.examine_after),
        values=facts.headline.tallied
        or p.backup != "average"
        or not rule.tries_all_first
        or has_evaluator
        or planning,
        backups=p.backup != "average",
        best_backup=p.backup in ("best", "blend"),
        blend=p.backup == "blend",
        shared=threads_share_tree or has_evaluator,
        deferred_backups=threads_share_tree and not has_evaluator and p.expansion != "all_simulated",
        chance=facts.chance or not facts.numbered or None,
        evaluator=has_evaluator or None,
        ismcts=facts.hides or None,
        views=facts.views or None,
        cycles=None if facts.numbered or facts.hides or planning else p.transpositions,
        planning=planning or None,
        scaling=may_scale or None,
        solutions=is_solitaire if planning else (is_solitaire or None),
    )


@functools.cache
def _settings_class_with(rule: UserRule) -> type[Settings]:
    """Return a subclass that applies a user rule. Kernels are compiled and cached for each class of argument."""
    score = scorer(rule)

    def apply_rule(self: Settings, moves: Moves, scores: Singles, count: int) -> None:
        score(moves, scores[:count])

    members = {"apply_rule": apply_rule, "remake": (_settings_class_with, (rule,)), "__slots__": ()}
    return type(f"Settings_{rule.function.__module__}", (Settings,), members)
