"""The adapter for a user's class that has `to_move`, `legal_moves`, `play` or `apply`, and `rewards`.

It checks what each member returns, and reports a fault as a `UserGameError`. See docs/your-game.md.
"""

import copy
import functools
import inspect
import math
import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from random import Random, SystemRandom
from typing import Any

from mcts.adapters import (
    constants,
    endless,
    generators,
    naming,
    probes,
    returned_numbers,
    seeding,
    simulators,
    state_keys,
    state_text,
    turns,
)
from mcts.adapters.audit import audit
from mcts.adapters.equality import StateKeys, ignored_attributes
from mcts.adapters.errors import UserGameError, defines
from mcts.adapters.inspection import contents
from mcts.adapters.members import SEARCH_MEMBERS, Member, error_in, find_members, has_attribute
from mcts.adapters.random_sources import RandomSources, find_random_sources, shared_by_moves
from mcts.adapters.sampling import Sampler
from mcts.game import CHANCE, Facts, GameSpec, ladder
from mcts.position import Position
from mcts.rules import MAX_MOVES, ObjectRules, object_facts, planning_parameters

_EMPTY_CACHE = None, ()
_HOW_TO_END = "return [] at the end, add is_over, or set horizon or playout_depth"
_REMEMBERED_MOVES = 100_000
_UNUSED_RANDOM = Random(0)
_AUDITED_PLAYS = 3
"""How many of the first calls of `play` are audited. A search runs audits of its own."""


def from_state(state: Any, *, compile: bool = True, **members: Any) -> Position:
    """Return the position for an instance of an ordinary Python class.

    Args:
        state: An object with `to_move`, `legal_moves`, `play` or `apply`, and `rewards`, as docs/your-game.md
            describes. It is never changed.
        compile: If false, the class always runs as Python, so that a debugger can stop in it.
        **members: Any member that the class lacks, or that should be replaced, as a function that takes the
            state first. `players`, `reward_range`, `discount` and `horizon` may also be plain values.

    Returns:
        A position whose `state` is that object, or a copy of it if the class can only move in place or draws from
        a generator in the state. The name of a move is `str(move)`.

    Raises:
        ValueError: If `state` is a class and not an instance, if a keyword is unknown, or if a member is missing
            or invalid.
    """
    return Position.start(spec_of(state, "", members, compile=compile), {})


def spec_of(
    start: Any, name: str = "", given: Mapping[str, Any] | None = None, *, compile: bool = True
) -> GameSpec:
    """Return the `GameSpec` of the game whose first state is `start`.

    Args:
        start: An instance of the user's class. The class's docstring becomes the text of the rules.
        name: The game's name in the registry. The default is the class's name in lower case.
        given: The members that are given as functions, as for `from_state`.
        compile: Whether the class may be compiled.
    """
    if isinstance(start, type):
        raise ValueError(f"give a state, such as {start.__name__}(), and not the class itself")
    if not isinstance(compile, bool):
        raise ValueError(f"compile must be True or False, not {compile!r}")
    cls = type(start)
    rules = PlainRules(start, given, may_compile=compile)
    title = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cls.__name__)
    return GameSpec(
        name or cls.__name__.lower(),
        title,
        inspect.cleandoc(vars(cls).get("__doc__") or title),
        lambda _: rules,
        strongest=_strongest(rules.facts),
        levels=ladder(30, 500, 5_000),
        compiled=False,
    )


def _strongest(facts: Facts) -> dict[str, Any]:
    if facts.planning or len(facts.players) == 1:
        return planning_parameters(facts)
    return {} if facts.hides else {"solver": True, "reuse": True}


class PlainRules(ObjectRules):
    """The rules of a user's class, whose instances are the states."""

    members: dict[str, Member]
    """The members that the search uses, by their standard names. It has either "play" or "apply"."""

    def __init__(
        self, start: Any, given: Mapping[str, Any] | None = None, *, may_compile: bool = True
    ) -> None:
        self.given = dict(given or {})
        """The keyword arguments of `from_state` that replace members of the class."""
        self.may_compile = may_compile
        self._start = start
        self._class = type(start)
        self._plays = 0
        self._returns_states = False
        self._next_progress_check = 0
        self._sampler = Sampler(self)
        self._sources = RandomSources(self)
        self._sampled_moves: dict[str, Any] = {}
        """The continuous moves that cannot be read back from their names, by name."""
        found = find_members(start, self.given)
        self._use(found)
        with seeding.preserving([*generators.DEFAULT_GENERATORS, *shared_by_moves(found, start)]):
            self._examine_class(found)
        self.has_fixed_moves = self.facts.continuous and not simulators.reads_state(
            found["sample_move"], start
        )
        # These facts come from random games, and so depend on the first state.
        comparable_facts = replace(self.facts, chance=False, ends=True, is_long=False, survival=False)
        self.definition = (self._class, comparable_facts, self.given, may_compile)
        self.missing_features = {
            name: f"{self._class.__name__} has no {name} method"
            for name in ("weights", "evaluate")
            if name not in found
        }
        if not (defines(start, "__eq__") and defines(start, "__hash__")):
            self.missing_features["key"] = f"{self._class.__name__} does not have both __eq__ and __hash__"
        else:
            try:
                hash(start)
            except TypeError as error:  # for example, a frozen dataclass that contains a list
                self.missing_features["key"] = f"{self._class.__name__} cannot be hashed ({error})"

    def _examine_class(self, found: Mapping[str, Member]) -> None:
        """Choose the members, and set `facts`. This plays some random games."""
        start = self._start
        players = constants.player_names(self)
        self._valid_turns = (*range(len(players)), CHANCE)
        reward_range = constants.reward_range(self)
        fields: dict[str, Any] = {
            "hides": "sample" in found,
            "views": "sample" in found and "view" in found,
            "assumed_range": "reward_range" not in found,
            "stepwise": "reward" in found,
            "continuous": "sample_move" in found,
            "discount": constants.discount(self),
            "horizon": constants.horizon(self),
        }
        self.facts = object_facts(players, *reward_range, chance=True, **fields)
        if self.facts.continuous and self.facts.hides:
            raise self.error(
                "sample_move", "cannot be combined with hidden information: list the moves instead"
            )
        if generators.held_by(start):
            with suppress(Exception):
                self._start = copy.deepcopy(start)  # random games must not draw from the user's own generator
        self._choose_members(found)
        self._sources = find_random_sources(self, self._start)
        if any(isinstance(generator, SystemRandom) for generator in self._sources.generators_of(self._start)):
            raise self.error(
                self.move_member, "draws from a SystemRandom, which cannot be seeded: use a Random"
            )
        if not self._sources.held:
            self._start = start
        fields["sampled"] = self._move.takes_random or self.has_own_generators
        self.facts = object_facts(players, *reward_range, chance=True, **fields)
        if "play" not in found:  # the user is likely to make further moves in their own object
            self._start = probes.private_start(self, self._start)
        turns.check_boolean_turn(self)
        has_chance = "chances" in found or turns.has_chance_turns(self)
        if has_chance and self.facts.continuous:
            raise self.error(
                "sample_move", "cannot be combined with chance turns: draw in apply(move, random)"
            )

        fields["bounded"] = not self.facts.stepwise and self.facts.discount == 1
        if self.facts.assumed_range or self.facts.planning:
            rewards = simulators.final_rewards(self, self._start)
            fields["ends"] = bool(rewards) or self.has("is_over") or not self.facts.planning
            fields["is_long"] = self.facts.sampled and len(rewards) <= 2 * len(players)
            if self.facts.assumed_range and not all(0 <= reward <= 1 for reward in rewards):
                fields["bounded"] = False
        fields["survival"] = simulators.rewards_survival(self)
        self.facts = object_facts(players, *reward_range, chance=has_chance or self.facts.sampled, **fields)

    @property
    def move_member(self) -> str:
        """The name of the member that makes a move."""
        return "apply" if self.in_place else "play"

    def _use(self, members: Mapping[str, Member], *, without: Sequence[str] = ()) -> None:
        """Play by these members from now on, apart from those named in `without`."""
        self._all_members = {name: member for name, member in members.items() if name not in without}
        used = self._all_members
        self.members = {name: used[name] for name in SEARCH_MEMBERS if name in used}
        self.in_place = "apply" in used
        self._move = used[self.move_member]
        self.read_turn = used["to_move"].reader()
        self._get_turn = used["to_move"].getter()
        self._get_moves = used["legal_moves"].getter() if "legal_moves" in used else self.example_moves
        self._read_reward = used["reward"].reader() if "reward" in used else None
        self._read_is_over = used["is_over"].reader() if "is_over" in used else None
        # A state may get these two attributes only when it needs them.
        self._read_rewards = used.get("rewards", Member("rewards")).reader()
        self._read_chances = used.get("chances", Member("chances")).reader()
        self._cached_moves: tuple[Any, Sequence[Any]] = _EMPTY_CACHE
        """The last state whose legal moves were listed, and those moves."""

    def _choose_members(self, found: Mapping[str, Member]) -> None:
        """Decide whether a class that has `play` is searched with its `apply` and its end test.

        Such a class is complete without them, so they may be helpers that have another meaning.
        """
        if "play" not in found:
            return
        unused = []
        if "is_over" in found and found["is_over"].attribute and "legal_moves" in found:
            self._use(found, without=["apply", "is_over"])
            if not probes.needs_end_test(self, self._start, found):
                unused.append("is_over")
        if "apply" in found:
            self._use(found, without=[*unused, "play"])
            unused.append("play" if probes.apply_equals_play(self, self._start, found["play"]) else "apply")
        if "apply" in unused and "copy" in self.given:
            raise ValueError("copy is used only together with apply, and this game moves by play")
        self._use(found, without=unused)

    def has(self, member: str) -> bool:
        """Return whether the game has a member, in its class or as a function given to `from_state`."""
        return member in self._all_members

    def call(self, member: str, state: Any, *arguments: Any) -> Any:
        """Call a method that the game `has`, or the function that was given in its place."""
        return self._all_members[member].call(state, *arguments)

    def read(self, member: str, state: Any) -> Any:
        """Return the value of a member that the game `has`, which may be an attribute or a method."""
        return self._all_members[member].reader()(state)

    def start(self) -> Any:
        return self._start

    def is_over(self, state: Any) -> bool:
        if self.facts.continuous:
            return bool(self._read_is_over and self._read_is_over(state))
        return not self.legal_moves(state)

    def forget_moves(self) -> None:
        """Make the next call of `legal_moves` ask the class, even if it is about the same state as the last."""
        self._cached_moves = _EMPTY_CACHE

    def legal_moves(self, state: Any) -> Sequence[Any]:
        # `to_move` and the caller usually ask about the same state one after the other, so the last list is
        # cached.
        last, moves = self._cached_moves
        if state is last:
            return moves
        is_over = self._read_is_over
        moves = [] if is_over and is_over(state) else self._get_moves(state)
        if callable(moves):
            moves = moves()
        if type(moves) is not list:
            if not hasattr(moves, "__iter__"):
                raise self.error("legal_moves", f"returned {moves!r}: return the moves, or [] at the end")
            # A set's order may differ between runs, so sort it to keep seeded searches repeatable.
            moves = sorted(moves, key=naming.name_of) if isinstance(moves, set | frozenset) else list(moves)
        self._cached_moves = state, moves
        return moves

    def player(self, state: Any) -> int:
        player = self._get_turn(state)
        if callable(player):
            player = player()
        if player not in self._valid_turns:
            allowed = f"a number from 0 to {len(self.facts.players) - 1}"
            raise self.error("to_move", f"is {player!r}: it must be mcts.CHANCE or {allowed} (see `players`)")
        return int(player)

    def name(self, state: Any, move: Any) -> str:
        name = naming.name_of(move)
        if self.facts.continuous and not naming.is_literal(move):
            if len(self._sampled_moves) == _REMEMBERED_MOVES:
                del self._sampled_moves[next(iter(self._sampled_moves))]
            self._sampled_moves[name] = move
        return name

    def sample_move(self, state: Any, random: Random) -> Any:
        if not self.facts.continuous:
            return super().sample_move(state, random)
        move = self.call("sample_move", state, random)
        if type(move) is not float and (move is None or not naming.is_hashable_value(move)):
            raise self.error("sample_move", f"gave {move!r}: return a number, a string or a tuple of them")
        return move

    def parse_move(self, state: Any, name: str) -> Any:
        return self._sampled_moves[name] if name in self._sampled_moves else super().parse_move(state, name)

    def is_reusable(self, move: Any) -> bool:
        return naming.compares_by_value(move)

    def moves(self, state: Any) -> dict[str, Any]:
        moves = self.legal_moves(state)
        if len(moves) > MAX_MOVES:
            raise self.error("legal_moves", f"gave {len(moves):,} moves, and the limit is {MAX_MOVES:,}")
        for move in moves:
            try:
                hash(move)
            except TypeError:
                cause = f"gave the move {move!r}, which cannot be hashed: use a tuple, a number or a string"
                raise self.error("legal_moves", cause) from None
        return super().moves(state)

    def play(self, state: Any, move: Any) -> Any:
        self._plays += 1
        if self._plays <= _AUDITED_PLAYS:
            moves, name = self.moves(state), self.name(state, move)
            audit(self, state, [name] if name in moves else [])
        return self.successor(state, move)

    def successor(self, state: Any, move: Any) -> Any:
        """Return the state after a legal move, as `play` does, but without an audit."""
        if not self.in_place:
            return self.apply(state, move)
        after = self.working_copy(state)
        if not self.is_reusable(move):  # the copy has its own object for this move
            name = next((name for name, legal in self.moves(state).items() if legal is move), "")
            move = self.moves(after)[name or self.name(state, move)]
        return self.apply(after, move)

    def working_copy(self, state: Any) -> Any:
        if not self.in_place:
            return state
        if not self.has("copy"):
            try:
                return copy.deepcopy(state)
            except TypeError as error:
                raise self.error(
                    "copy", f"is needed, because a state cannot be copied deeply ({error})"
                ) from None
        duplicate = self.call("copy", state)
        if duplicate is state or not self._is_state(duplicate):
            returned = "the state itself" if duplicate is state else repr(duplicate)
            raise self.error("copy", f"returned {returned}: it must return a new state")
        return duplicate

    def apply(self, state: Any, move: Any) -> Any:
        if self.facts.sampled or self._move.takes_random:  # the checks need the same result from every call
            return self.seeded_step(state, move, Random(0))
        return self.step(state, move, _UNUSED_RANDOM)

    def seeded_step(self, state: Any, move: Any, random: Random) -> Any:
        if self.facts.sampled:
            return super().seeded_step(state, move, random)
        return self.step(state, move, random)

    def step(self, state: Any, move: Any, random: Random) -> Any:
        member = self._move
        if member.takes_random:
            after = member.call(state, move, random)
        elif member.function:
            after = member.function(state, move)
        else:
            after = state.apply(move) if self.in_place else state.play(move)
        if self.in_place:
            if type(after) is self._class and after is not state:
                self._check_moves_in_place()
            after = state
        elif type(after) is not self._class and not self._is_state(after):
            cause = (
                f"returned {after!r}: it must return the next state, or be called apply if it moves in place"
            )
            raise self.error("play", cause)
        self._cached_moves = _EMPTY_CACHE  # the move may have changed the cached state
        return after

    @property
    def has_own_generators(self) -> bool:
        """Whether a move draws from a generator other than one that it is given."""
        return bool(self._sources.held or self._sources.shared)

    def reseed(self, state: Any, random: Random) -> None:
        if self.has_own_generators:
            for generator in self._sources.generators_of(state):
                seeding.seed_from(random, generator)

    def preserving_generators(self) -> AbstractContextManager[None]:
        return self._sources.preserving_shared()

    def searching(self) -> AbstractContextManager[None]:
        return self._sources.checking_for_other_draws()

    def step_rewards(self, state: Any) -> Sequence[float]:
        if self._read_reward is None:
            return super().step_rewards(state)
        reward = self._read_reward(state)
        if type(reward) in (float, int) and len(self._valid_turns) == 2 and math.isfinite(reward):
            return (reward,)
        return returned_numbers.per_player(self, reward, "reward")

    def state_key(self, state: Any) -> int:
        return state_keys.key_of_state(state, self.ignored_attributes)

    @functools.cached_property
    def ignored_attributes(self) -> frozenset[str]:
        """The attributes that `state_key` leaves out."""
        return ignored_attributes(self)

    def _check_moves_in_place(self) -> None:
        """Raise an error if an `apply` that returned another state, perhaps for undoing, changes nothing itself."""
        if self._returns_states:
            return
        start = self.working_copy(self._start)
        before = contents(start)
        random = [Random(0)] if self._move.takes_random else []
        self._move.call(start, self.legal_moves(start)[0], *random)
        if contents(start) == before:
            raise self.error("apply", "returned a new state and did not change its own: call it play instead")
        self._returns_states = True

    def _is_state(self, value: Any) -> bool:
        lister = self.members.get("legal_moves") or self.members["sample_move"]
        if lister.function is None:
            return has_attribute(value, lister.attribute)
        # A state may be of any type, so only the results of a function that forgot to return one are refused.
        return value is not None

    def chances(self, state: Any, moves: Sequence[Any]) -> Sequence[float]:
        if "chances" not in self.given and not hasattr(state, "chances"):
            # Every entry of `legal_moves` is equally likely, so an outcome listed twice is twice as likely.
            options = self.legal_moves(state)
            if moves is options:
                return [1 / len(moves)] * len(moves)
            names = [naming.name_of(move) for move in moves]
            listed = Counter(map(naming.name_of, options))
            requested = Counter(names)
            return [listed[name] / requested[name] / listed.total() for name in names]
        return returned_numbers.probabilities(self, self._read_chances(state), moves)

    def weights(self, state: Any, moves: Sequence[Any]) -> Sequence[float]:
        if "weights" in self.missing_features:
            return super().weights(state, moves)
        weights = returned_numbers.weights(self, self.call("weights", state), state, moves)
        return weights if any(weights) else super().weights(state, moves)

    def rewards(self, state: Any) -> Sequence[float]:
        if "rewards" not in self.given and not has_attribute(state, "rewards"):
            if self.facts.stepwise:
                return [0.0] * len(self.facts.players)
            raise self.error("rewards", "is missing: a finished game needs one number for each player")
        return returned_numbers.per_player(self, self._read_rewards(state), "rewards")

    def evaluate(self, state: Any) -> Sequence[float]:
        if "evaluate" in self.missing_features:
            return super().evaluate(state)
        return returned_numbers.per_player(self, self.call("evaluate", state), "evaluate")

    def sample(self, state: Any, player: int, random: Random) -> Any:
        return self._checked_sample(state, player, self._sampler.sample(state, player, random))

    def resample(self, state: Any, player: int, random: Random) -> Any:
        return self._checked_sample(state, player, self.call("sample", state, player, random))

    def _checked_sample(self, state: Any, player: int, sampled: Any) -> Any:
        if not self._is_state(sampled):
            raise self.error("sample", f"returned {sampled!r}: it must return a state")
        if self.to_move(state) == player and (
            set(self.moves(state)) != set(self.moves(sampled)) or self.player(sampled) != player
        ):
            cause = "changed the turn or the moves of the player, although the player can see both"
            raise self.error("sample", cause)
        return self.working_copy(sampled)  # a sample may share data with the true state

    def key(self, state: Any) -> Hashable | None:
        return None if "key" in self.missing_features else self._keys.key(state)

    @functools.cached_property
    def _keys(self) -> StateKeys:
        return StateKeys(self)

    def equality_key(self, state: Any) -> Hashable | None:
        if "key" in self.missing_features:
            return None
        # Many an `__eq__` compares only the board, so the turn or the result is added.
        return state, self.player(state) if self.legal_moves(state) else tuple(self.rewards(state))

    def grid(self, state: Any) -> list[str]:
        return state_text.grid(self, state, self._empty_mark)

    @functools.cached_property
    def _empty_mark(self) -> str:
        return state_text.empty_mark(self)

    def text(self, state: Any, player: int | None = None) -> str:
        if player is not None:
            return str(self.call("view", state, player)) if self.has("view") else ""
        return state_text.text(self, state)

    def describe(self, state: Any) -> dict[str, Any]:
        return {"state": "\n".join(self.grid(state)) or self.text(state)}

    def audit(self, state: Any) -> None:
        audit(self, state)

    def check_progress(self, state: Any, length: int) -> None:
        # Only a game that is twice as long as any that was checked is checked, so the total cost is small.
        if length < self._next_progress_check or self.facts.sampled or self.facts.continuous:
            return
        if endless.cannot_end(self, state, length):
            cause = "still gives moves, but they only repeat a few states, so the game seems never to end"
            raise self.error("legal_moves", f"{cause}: {_HOW_TO_END}")
        self._next_progress_check = 2 * length

    def endless_game_error(self) -> Exception:
        cause = f"still gives moves after {self.facts.length:,} random ones, so the game seems never to end"
        return self.error("legal_moves", f"{cause}: {_HOW_TO_END}")

    def error(self, member: str, cause: str) -> UserGameError:
        """Return the error for a faulty member. `cause` is the rest of a sentence that starts with its name."""
        return error_in(self._class, self._all_members, member, cause)
