"""Finds every reason why a plug-in's game, in the compiled protocol, cannot be compiled.

Numba stops at its first error. So if the whole game does not compile, its syntax is examined, and each of its
functions is compiled separately.
"""

import copy
import linecache
import re
import sys
from collections.abc import Iterator
from types import FrameType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from mcts.adapters.compiler.obstacles import Obstacle
from mcts.native import kernel
from mcts.plugins.constant_lists import as_arrays, contains_list
from mcts.plugins.errors import PluginError, line_in, line_of
from mcts.plugins.methods import compiled_functions, compiled_version, global_lists, user_methods
from mcts.plugins.obstacle_syntax import (
    CONSTANT_FIX,
    NEW_ARRAY_FIX,
    FunctionSyntax,
    obstacle_at,
    unusable_kind,
)
from mcts.plugins.probe import probe
from mcts.position import Position
from mcts.system.code import Code

_RECORDED_GAMES = 3
_GENERAL_FIX = "use only numbers, tuples, loops, math and arrays that already exist"
_COMPILER_ERRORS = (
    (r"NRT required|_allocate|NRT not enabled", "it creates a new array or list", NEW_ARRAY_FIX),
    (r"setitem\(readonly", "it changes a constant", "keep all that changes in the state"),
    (r"Cannot unify|Can't unify", "a variable or result has two types", "give it one type in all branches"),
    (r"getitem\(Tuple", "it indexes a tuple whose items have different types", "use a list of numbers"),
    (r"Untyped global name '(\w+)'", "compiled code cannot use {0}", _GENERAL_FIX),
    (r"Unknown attribute '(\w+)'", "compiled code cannot use .{0} here", _GENERAL_FIX),
    (r"unicode_type|_empty_string", "it builds a string", "use numbers in place of text"),
)
"""For each kind of error: a pattern in Numba's message, the reason, and the fix. The first match is used."""


class ConstantLists:
    """Remembers the lists that a game's compiled functions would read, to find out whether they stay constant."""

    def __init__(self, module: ModuleType) -> None:
        """Copy the module's global lists. This must be done before the game is created."""
        self._module = module
        self._before = {
            name: copy.deepcopy(value)
            for name, value in vars(module).items()
            if contains_list(value) and as_arrays(value) is not None
        }

    def changed(self, played: Position, code: Code) -> Iterator[Obstacle]:
        """Yield an obstacle for each list that has changed, now that games have been played from `played`."""
        game: Any = played.game
        functions = compiled_functions(user_methods(type(game)))
        names = [
            name
            for name, value in global_lists(functions, self._module).items()
            if as_arrays(value) is not None and self._before.get(name) != value
        ]
        for index, name in enumerate(getattr(game, "_fields", ())):
            stored, value = game[index], getattr(game, name)
            if contains_list(value) and stored is not None and not _same_arrays(stored, as_arrays(value)):
                names.append(name)
        for name in names:
            fix = "keep all that changes in the state, and pass what depends on the options as a field"
            yield obstacle_at(
                code.path, _definition_line(name, code), f"the list {name} is changed later", fix
            )


def find_obstacles(start: Position, code: Code) -> list[Obstacle]:
    """Compile a game that has already run interpreted. Return its obstacles, which are none if it compiles."""
    game: Any = start.game
    name = type(game).__name__
    if not hasattr(game, "_fields"):
        fix = f"write class {name}(NamedTuple), with its constants as fields"
        return [obstacle_at(code.path, _definition_line(name, code), f"{name} is not a NamedTuple", fix)]
    methods = user_methods(type(game))
    functions = compiled_functions(methods)
    syntax = [FunctionSyntax(function, game) for function in functions]
    obstacles = [obstacle for function in syntax for obstacle in function.truth_tests()]
    try:
        probe(start, 0, compiled=True)
        return obstacles
    except PluginError:
        raise
    except Exception as error:  # it has just run interpreted, so this is a compile error
        first_error = error

    obstacles += [obstacle for function in syntax for obstacle in function.obstacles()]
    bad_fields = [field for field, value in zip(game._fields, game, strict=True) if not _is_passable(value)]
    for field in bad_fields:
        value = getattr(game, field)
        reason = f"the field {field} is {unusable_kind(value) or f'of the type {type(value).__name__}'}"
        obstacles.append(obstacle_at(code.path, _definition_line(field, code), reason, CONSTANT_FIX))

    # With such a field, every method would fail for that one reason.
    usable_game = game._replace(**dict.fromkeys(bad_fields))
    errors: list[tuple[Exception, FunctionType | None]] = [*_separate_errors(start, functions, usable_game)]
    if not bad_fields:
        errors.append((first_error, None))
    for failure, function in errors:
        obstacle = _explain(failure, function, code)
        source = linecache.getline(*obstacle.site) if obstacle.site else ""
        reads_bad_field = any(f".{field}" in source for field in bad_fields)
        is_new = all(known.site != obstacle.site for known in obstacles)
        if is_new and not reads_bad_field and (obstacle.site or not obstacles):
            obstacles.append(obstacle)
    return obstacles


def compile_error_line(error: Exception, path: str) -> int | None:
    """Return the innermost line of the file `path` that a Numba error mentions."""
    return line_in(_without_colours(error), path)


def _separate_errors(
    start: Position, functions: list[FunctionType], game: Any
) -> Iterator[tuple[Exception, FunctionType]]:
    """Compile each function by itself, with `game` in place of the start's game. Yield those that fail."""
    for function, arguments in _example_arguments(start, functions).items():
        arguments = [as_arrays(value) if contains_list(value) else value for value in arguments]
        arguments = [game if value is start.game else value for value in arguments]
        if all(_is_passable(value) and value is not None for value in arguments):
            try:
                kernel(compiled_version(type(game), function)).entry_point(*arguments)
            except Exception as error:
                if compile_error_line(error, function.__code__.co_filename):
                    yield error, function


def _example_arguments(start: Position, functions: list[FunctionType]) -> dict[FunctionType, list[Any]]:
    """Play a few interpreted games, and return the arguments with which each function was first called."""
    by_code = {function.__code__: function for function in functions}
    examples: dict[FunctionType, list[Any]] = {}

    def record(frame: FrameType, event: str, _result: Any) -> None:
        if event == "call" and (function := by_code.pop(frame.f_code, None)):
            names = frame.f_code.co_varnames[: frame.f_code.co_argcount]
            examples[function] = [frame.f_locals[name] for name in names]
            if not by_code:
                sys.setprofile(None)

    sys.setprofile(record)
    try:
        for seed in range(_RECORDED_GAMES):
            probe(start, seed, compiled=False)
    finally:
        sys.setprofile(None)
    return examples


def _explain(error: Exception, function: FunctionType | None, code: Code) -> Obstacle:
    """Convert a Numba error, from compiling `function` or else the whole game, to an obstacle."""
    path = function.__code__.co_filename if function else code.path
    line = compile_error_line(error, path)
    for pattern, reason, fix in _COMPILER_ERRORS:
        if match := re.search(pattern, _without_colours(error)):
            return obstacle_at(path, line, reason.format(*match.groups()), fix)
    source = linecache.getline(path, line or 0).strip()
    reason = f"Numba cannot compile `{source}`" if source else "Numba cannot compile it"
    return obstacle_at(path, line, reason, _GENERAL_FIX)


def _is_passable(value: Any) -> bool:
    """Return whether a value can be an argument of compiled code."""
    if isinstance(value, tuple):
        return all(map(_is_passable, value))
    if isinstance(value, list | dict | set):
        return False
    try:
        numba.typeof(value)
    except Exception:
        return False
    return not isinstance(value, int) or -(2**63) <= value < 2**64


def _same_arrays(first: Any, second: Any) -> bool:
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(_same_arrays, first, second))
    return type(first) is type(second) and np.array_equal(first, second, equal_nan=True)


def _definition_line(name: str, code: Code) -> int | None:
    """Return the line that defines a global variable, a class or a field."""
    match = re.search(rf"^(?:[ \t]*class {name}\b|[ \t]+{name}[ \t]*:)", code.source, re.MULTILINE)
    return code.source.count("\n", 0, match.start()) + 1 if match else line_of(name, code.source)


def _without_colours(error: Exception) -> str:
    return re.sub(r"\x1b\[\d*m", "", str(error))
