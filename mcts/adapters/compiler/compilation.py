"""Compiles a user's class once for all its searches, and remembers why it cannot be compiled."""

import copy
import threading
import warnings
from dataclasses import dataclass, field
from types import FunctionType

from mcts.adapters.compiler import driver
from mcts.adapters.compiler.conversion import register_classes_in
from mcts.adapters.compiler.heap import CompiledClass
from mcts.adapters.compiler.obstacles import CompiledCodeError, Obstacle, UnsupportedError
from mcts.adapters.compiler.program import Program
from mcts.adapters.compiler.verification import verify
from mcts.adapters.plain import PlainRules
from mcts.system.garbage import collector_paused

VERIFICATION_GAMES = 100
VERIFICATION_SECONDS = 0.3
_REMEMBERED_CLASSES = 16


@dataclass
class Outcome:
    """The result of compiling a class: its machine code, or else the obstacles."""

    program: Program | None = None
    compiled: CompiledClass | None = None
    obstacles: list[Obstacle] = field(default_factory=list)

    def give_up(self, obstacle: Obstacle, game_title: str) -> None:
        """Record that the compiled class has failed in a search, so that it is not used again, and warn of that."""
        self.compiled = None
        self.obstacles.append(obstacle)
        warnings.warn(f"{game_title} continues as Python, which is slower: {obstacle}", stacklevel=1)


_outcomes: dict[object, Outcome] = {}
_lock = threading.Lock()


def known_outcome(rules: PlainRules) -> Outcome | None:
    """Return the outcome for this class if that needs no compiling, and otherwise None."""
    if not rules.may_compile:
        return Outcome(obstacles=[Obstacle(None, "compile=False is given")])
    if rules.facts.hides:
        return Outcome(
            obstacles=[Obstacle(None, "a game with hidden information (`sample`) cannot be compiled")]
        )
    outcome = _outcomes.get(_key(rules))
    return outcome if outcome and (outcome.program is None or outcome.program.is_current()) else None


def compile_class(rules: PlainRules) -> Outcome:
    """Compile a class and compare it with the original, unless that has been done. It takes a second or two."""
    with _lock:
        outcome = known_outcome(rules)
        if outcome is None:
            # A search in another thread may be using the rules, and their caches.
            outcome = _outcomes[_key(rules)] = _compile(copy.copy(rules))
            if len(_outcomes) > _REMEMBERED_CLASSES:
                del _outcomes[next(iter(_outcomes))]
        return outcome


def obstacles_of(rules: PlainRules) -> list[Obstacle]:
    """Return every reason that is known why a class runs as Python. The list is empty if it is compiled."""
    return list(compile_class(rules).obstacles)


def _key(rules: PlainRules) -> object:
    """Two searches share compiled code if their states have one class, and their members are the same functions."""
    members = tuple(
        (name, member.attribute, member.is_method, _identity(member.function))
        for name, member in rules.members.items()
    )
    return type(rules.start()), members


def _identity(function: object) -> object:
    """A lambda in a call of `from_state` is a new function each time, but it has the same code."""
    if not isinstance(function, FunctionType):
        return function
    if function.__closure__ or function.__defaults__ or function.__kwdefaults__:
        return function  # these values are compiled in, and may differ although the code is the same
    return function.__code__, id(function.__globals__)


def _compile(rules: PlainRules) -> Outcome:
    program = Program(rules.members)
    try:
        register_classes_in(rules.start(), program.classes)
    except UnsupportedError as error:
        program.add_obstacle(0, str(error))
    for entry_point in driver.ENTRY_POINTS:
        program.add_entry_point(entry_point)
    with collector_paused():
        program.translate()
    outcome = Outcome(
        program, obstacles=sorted(program.obstacles, key=lambda obstacle: obstacle.site or ("", 0))
    )
    if not outcome.obstacles:
        with collector_paused():
            compiled = CompiledClass(program)
        try:
            rules.audit(rules.start())
            outcome.obstacles = verify(compiled, rules, VERIFICATION_GAMES, VERIFICATION_SECONDS)
        except (UnsupportedError, CompiledCodeError) as error:
            outcome.obstacles = [Obstacle(None, str(error) or "a constant cannot be compiled")]
        except Exception as error:  # the search of the Python class will report this, with its line
            outcome.obstacles = [Obstacle(None, f"the Python class raised {type(error).__name__}: {error}")]
        if not outcome.obstacles:
            outcome.compiled = compiled
    program.release_module()
    return outcome
