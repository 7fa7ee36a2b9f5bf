"""The state of the translation of one function: its variables, and what its other names refer to."""

import ast
import builtins
import itertools
import pkgutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from mcts.adapters.compiler import values
from mcts.adapters.compiler.emitter import BIT, WORD, Emitter, IRValue
from mcts.adapters.compiler.obstacles import Site, UnsupportedError

if TYPE_CHECKING:
    from mcts.adapters.compiler.program import Program

DYNAMIC: Any = object()
"""What `Scope.static_value` returns for an expression whose value is known only when the code runs."""


class _Variable(NamedTuple):
    value: IRValue
    is_assigned: IRValue


class Loop(NamedTuple):
    """The blocks to which `continue` and `break` jump."""

    next_item: Any
    end: Any


@dataclass
class NestedFunctions:
    """The functions that are defined inside one function. Each gets the variables `captured` as extra arguments."""

    captured: list[str] = field(default_factory=list)
    definitions: dict[str, ast.FunctionDef] = field(default_factory=dict)
    compiled: dict[str, Any] = field(default_factory=dict)
    imports: dict[str, str] = field(default_factory=dict)
    """For each name that an import inside the function binds, its path for `pkgutil.resolve_name`."""


class Scope:
    """The names of one function."""

    def __init__(
        self, program: "Program", function: FunctionType, code: Emitter, nested: NestedFunctions
    ) -> None:
        """`function` supplies the global names. For a nested function it is the outer one."""
        self.program = program
        self.function = function
        self.code = code
        self.nested = nested
        self.is_users = not str(function.__module__).startswith(__package__)
        self.loops: list[Loop] = []
        self._variables: dict[str, _Variable] = {}
        self.function_variables: dict[str, _Variable] = {}
        """The variables of the outermost function, which nested functions may read."""

    # Local variables

    def declare(self, names: Iterable[str]) -> None:
        for name in sorted(names):
            self._variables[name] = _Variable(self.code.new_variable(), self.code.new_variable(BIT(0)))

    @contextmanager
    def inner_scope(self, names: Iterable[str]) -> Iterator[None]:
        """Temporarily give these names new variables, as a comprehension or a lambda does."""
        outer = self._variables
        self._variables = dict(outer)
        self.declare(names)
        try:
            yield
        finally:
            self._variables = outer

    def variables(self) -> dict[str, _Variable]:
        return self._variables

    @contextmanager
    def using(self, variables: dict[str, _Variable]) -> Iterator[None]:
        """Temporarily return to the variables of an outer scope."""
        inner = self._variables
        self._variables = variables
        try:
            yield
        finally:
            self._variables = inner

    def store(self, name: str, value: IRValue, is_assigned: IRValue = None) -> None:
        variable = self._variables[name]
        self.code.builder.store(self.code.as_word(value), variable.value)
        self.code.builder.store(BIT(1) if is_assigned is None else is_assigned, variable.is_assigned)

    def load(self, name: str) -> IRValue:
        variable = self._variables[name]
        self.code.require(
            self.code.builder.load(variable.is_assigned), f"{name} is used before it has a value"
        )
        return self.code.builder.load(variable.value)

    def captured_value(self, name: str) -> IRValue:
        """Return the value of a variable of the outermost function, or UNSET_WORD if it has none yet."""
        builder = self.code.builder
        variable = self.function_variables[name]
        return builder.select(
            builder.load(variable.is_assigned), builder.load(variable.value), WORD(values.UNSET_WORD)
        )

    # Other names

    def static_value(self, node: ast.expr) -> Any:
        """Return the value of a global name, or of an attribute of a module or a class. Otherwise return DYNAMIC."""
        if (
            isinstance(node, ast.Name)
            and node.id not in self._variables
            and node.id not in self.nested.definitions
        ):
            return self.program.depend_on(self._global_reader(node.id), self.function)
        if isinstance(node, ast.Attribute):
            owner = self.static_value(node.value)
            if isinstance(owner, ModuleType | type):
                if not hasattr(owner, node.attr):
                    raise UnsupportedError(f"{ast.unparse(node)} does not exist")
                return self.program.depend_on(lambda: getattr(owner, node.attr, DYNAMIC), self.function)
        return DYNAMIC

    def _global_reader(self, name: str) -> Callable[[], Any]:
        function = self.function
        if name in self.nested.imports:
            path = self.nested.imports[name]
            return lambda: pkgutil.resolve_name(path)
        if name in function.__code__.co_freevars and function.__closure__:
            cell = function.__closure__[function.__code__.co_freevars.index(name)]
            return lambda: cell.cell_contents
        if name not in function.__globals__ and not hasattr(builtins, name):
            raise UnsupportedError(f"the name {name} is not defined")
        return lambda: function.__globals__.get(name, getattr(builtins, name, DYNAMIC))

    def attribute_name(self, node: ast.Attribute) -> str:
        """Return the attribute's name as it is stored. Python adds the class's name to one such as `__board`."""
        parts = self.function.__code__.co_qualname.split(".")  # "<locals>" follows the name of a function
        classes = [
            part for part, following in itertools.pairwise(parts) if "<locals>" not in (part, following)
        ]
        if node.attr.startswith("__") and not node.attr.endswith("__") and classes:
            return f"_{classes[-1].lstrip('_')}{node.attr}"
        return node.attr

    def call(self, function: Any, *arguments: IRValue) -> IRValue:
        """Call a function of the library with all its arguments."""
        return self.code.call(self.program.function(function), arguments)

    @contextmanager
    def at(self, node: ast.AST) -> Iterator[None]:
        """Report failures and obstacles at this node's line. After an obstacle, the translation continues."""
        outer = self.code.site
        if self.is_users and hasattr(node, "lineno"):
            self.code.site = self.program.site_index(Site(self.function.__code__.co_filename, node.lineno))
        try:
            yield
        except UnsupportedError as error:
            self.program.add_obstacle(self.code.site, str(error))
        except Exception as error:  # such as a built-in function with the wrong number of arguments
            if not self.is_users:
                raise
            self.program.add_obstacle(
                self.code.site, f"this line cannot be compiled ({error!r}): write it in a simpler way"
            )
        finally:
            self.code.site = outer
