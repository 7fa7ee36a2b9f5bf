"""Translates some functions, and all that they use, into one LLVM module."""

import ast
import dataclasses
import dis
import inspect
from collections.abc import Callable, Mapping
from enum import Enum
from types import FunctionType, MethodType
from typing import Any

from llvmlite import ir

from mcts.adapters.compiler import library, values
from mcts.adapters.compiler.arguments import Arguments
from mcts.adapters.compiler.classes import Classes, class_attribute, is_named_tuple
from mcts.adapters.compiler.conversion import register_classes_in
from mcts.adapters.compiler.dispatch import Dispatch
from mcts.adapters.compiler.emitter import BIT, DOUBLE, WORD, Emitter, IRValue, function_type, integer
from mcts.adapters.compiler.library import core
from mcts.adapters.compiler.obstacles import Obstacle, Site, UnsupportedError
from mcts.adapters.compiler.scope import NestedFunctions, Scope
from mcts.adapters.compiler.source import is_generated_init, parameter_names, syntax_tree
from mcts.adapters.compiler.translator import Translator
from mcts.adapters.members import Member

_SHORT_FUNCTION_INSTRUCTIONS = 50
ENTRY_ARGUMENTS = 3
FAILED = -(2**62)
"""What an entry point returns after a failure."""


class Program:
    """Builds one LLVM module, and then keeps what is needed to interpret its values and its failures.

    Args:
        members: The members of the user's class that `driver.py` calls.
        defines_library: Whether this module defines the library's functions. Otherwise it is linked with one that
            does, and contains only the inline ones.
    """

    def __init__(self, members: Mapping[str, Member], *, defines_library: bool = False) -> None:
        self.members = members
        self.module = ir.Module()
        self.classes = Classes()
        self.dispatch = Dispatch(self)
        self.constants: list[object] = []
        """The objects that the code refers to. Each heap has a copy of them."""
        self.sites: list[Site | None] = [None]
        self.obstacles: list[Obstacle] = []
        self._defines_library = defines_library
        self._functions: dict[FunctionType, Any] = {}
        self._waiting: list[Callable[[], None]] = []
        self._dependencies: list[tuple[Callable[[], object], object]] = []
        self._slot_count = ir.GlobalVariable(self.module, WORD, "slot count")
        self._slot_count.linkage = "private"
        self._slot_count.global_constant = True

    def add_entry_point(self, function: Any) -> None:
        """Export a function under its own name, as a C function of the heap's address and three integers."""
        entry = ir.Function(
            self.module, ir.FunctionType(WORD, [WORD] * (1 + ENTRY_ARGUMENTS)), function.__name__
        )
        builder = ir.IRBuilder(entry.append_basic_block())
        heap, *numbers = entry.args
        count = function.__code__.co_argcount
        arguments = [builder.shl(number, WORD(values.TAG_BITS)) for number in numbers[:count]]
        failed = builder.alloca(BIT)
        builder.store(BIT(0), failed)
        result = builder.call(self.function(function), [heap, WORD(0), *arguments, failed])
        builder.ret(
            builder.select(builder.load(failed), WORD(FAILED), builder.ashr(result, WORD(values.TAG_BITS)))
        )

    def translate(self) -> None:
        """Translate every function that has been asked for, and those that they need in turn."""
        while self._waiting or self.dispatch.add_missing_cases():
            while self._waiting:
                self._waiting.pop()()
        self.dispatch.report_unknown_methods()
        self.classes.is_complete = True
        self._slot_count.initializer = integer(len(self.classes.slots))

    def release_module(self) -> None:
        """Free the LLVM IR, which is large and is not needed once the machine code exists."""
        del self.module, self.dispatch, self._functions, self._slot_count

    # Obstacles and dependencies

    def site_index(self, site: Site) -> int:
        if site not in self.sites:
            self.sites.append(site)
        return self.sites.index(site)

    def add_obstacle(self, site_index: int, reason: str) -> None:
        obstacle = Obstacle(self.sites[site_index], reason)
        if obstacle not in self.obstacles:
            self.obstacles.append(obstacle)

    def depend_on(self, read: Callable[[], Any], used_by: FunctionType | None = None) -> Any:
        """Return a global value that is about to be compiled in, and remember how to read it again.

        Args:
            read: Returns the value.
            used_by: The function that uses it. The values of the compiler's own functions never change, and are so
                many that checking them would take longer than a small search.
        """
        value = read()
        if used_by is None or not str(used_by.__module__).startswith(f"{__package__}."):
            self._dependencies.append((read, value))
        return value

    def is_current(self) -> bool:
        """Whether no global name or class attribute has been given another value since the translation."""
        return all(_is_same(read(), value) for read, value in self._dependencies)

    # Functions

    def declare(
        self,
        name: str,
        parameter_count: int,
        *,
        inline: bool = False,
        shared: bool = False,
        returns_bit: bool = False,
    ) -> Any:
        signature = function_type(parameter_count, shared=shared, returns_bit=returns_bit)
        function = ir.Function(self.module, signature, self.module.get_unique_name(name))
        function.linkage = "" if shared else "internal"
        function.attributes.add("nounwind")
        if inline:
            function.attributes.add("alwaysinline")
        return function

    def function(self, function: Any) -> Any:
        """Return the LLVM function for a Python function, which `translate` will define."""
        if function in self._functions:
            return self._functions[function]
        code = function.__code__
        is_inline = getattr(function, "is_inline", False)
        is_shared = str(function.__module__).startswith(library.__name__) and not is_inline
        name = f"{function.__module__}.{function.__qualname__}"
        declared = self.declare(
            name,
            code.co_argcount + code.co_kwonlyargcount,
            inline=is_inline or (not is_shared and _is_short(function)),
            shared=is_shared,
            returns_bit=is_inline and function.__annotations__.get("return") is bool,
        )
        self._functions[function] = declared
        if function is library.copying.free_from:
            declared.attributes.add("noinline")
        if self._defines_library or not is_shared:
            self._waiting.append(lambda: self._define(function, declared))
        return declared

    def _define(self, function: FunctionType, declared: Any) -> None:
        code = Emitter(declared)
        try:
            node = syntax_tree(function)
        except UnsupportedError as error:
            self.add_obstacle(0, str(error))
            code.finish()
            return
        self.depend_on(lambda: function.__code__, function)
        Translator(self, function, code, NestedFunctions()).translate(node)

    def nested_function(self, outer: Scope, definition: ast.FunctionDef) -> Any:
        """Return the LLVM function for a function that is defined inside the one that `outer` translates."""
        nested = outer.nested
        if definition.name not in nested.compiled:
            declared = self.declare(definition.name, len(parameter_names(definition)) + len(nested.captured))
            nested.compiled[definition.name] = declared
            translator = Translator(self, outer.function, Emitter(declared), nested)
            self._waiting.append(lambda: translator.translate(definition, is_nested=True))
        return nested.compiled[definition.name]

    def bind(
        self, code: Emitter, signature: inspect.Signature, arguments: Arguments, name: str
    ) -> dict[str, IRValue]:
        """Return the argument for each parameter, in their order. The dataclass fields' factories are left out."""

        def unpack(sequence: IRValue, count: int) -> list[IRValue]:
            sequence = code.call(self.function(core.unpackable), [sequence, integer(count)])
            return [code.item(sequence, index) for index in range(count)]

        given = arguments.bind(signature, name, unpack)
        bound = {}
        for parameter in signature.parameters.values():
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                raise UnsupportedError(
                    f"the *args or **kwargs of {name} cannot be compiled: name each parameter"
                )
            if parameter.name in given:
                bound[parameter.name] = given[parameter.name]
            elif repr(parameter.default) != "<factory>":
                bound[parameter.name] = self.constant(code, parameter.default)
        return bound

    def call(self, code: Emitter, function: Any, arguments: Arguments, name: str) -> IRValue:
        if not isinstance(function, FunctionType):
            raise UnsupportedError(f"{name} cannot be compiled: write it as an ordinary function")
        bound = self.bind(code, inspect.signature(function, follow_wrapped=False), arguments, name)
        return code.call(self.function(function), list(bound.values()))

    # Objects

    def constant(self, code: Emitter, value: object) -> IRValue:
        """Return the IR value of a Python value."""
        word = values.immediate_word(value)
        if word is not None:
            return WORD(word)
        if type(value) is float:
            return code.new_float(DOUBLE(value))
        if isinstance(value, type):
            return WORD(values.scalar_word(self.classes.id_of(value), values.CLASS))
        index = next((i for i, known in enumerate(self.constants) if known is value), len(self.constants))
        if index == len(self.constants):
            register_classes_in(value, self.classes)
            self.constants.append(value)
        return code.register(values.REGISTER_COUNT + index)

    def new_instance(self, code: Emitter, cls: type) -> IRValue:
        """Create an instance that has no attributes yet."""
        arguments = [integer(self.classes.id_of(cls)), code.builder.load(self._slot_count)]
        return code.call(self.function(core.new_instance), arguments)

    def construct(self, code: Emitter, cls: Any, arguments: Arguments) -> IRValue:
        """Call a class of the user's."""
        class_id = self.classes.id_of(cls)
        if issubclass(cls, Enum):
            raise UnsupportedError(f"{cls.__name__}(value) cannot be compiled: look the member up in a dict")
        if is_named_tuple(cls):
            fields = self.bind(code, inspect.signature(cls), arguments, cls.__name__)
            instance = code.new_object(values.TUPLE, list(fields.values()))
            code.set_header(instance, values.CAPACITY, integer(class_id))
            return instance
        instance = self.new_instance(code, cls)
        initialiser = self.depend_on(lambda: class_attribute(cls, "__init__"))
        if is_generated_init(cls):
            self._initialise_dataclass(code, cls, instance, arguments)
        elif initialiser is not object.__init__:
            self.call(code, initialiser, arguments.after(instance), cls.__name__)
        elif arguments.words:
            raise UnsupportedError(f"{cls.__name__} takes no arguments: give it an __init__")
        return instance

    def _initialise_dataclass(self, code: Emitter, cls: Any, instance: IRValue, arguments: Arguments) -> None:
        given = self.bind(code, inspect.signature(cls), arguments, cls.__name__)
        for field in dataclasses.fields(cls):
            if field.name in given:
                value = given.pop(field.name)
            elif field.default_factory is not dataclasses.MISSING:
                factory: Any = field.default_factory
                if isinstance(factory, type) and self.classes.is_users(factory):
                    value = self.construct(code, factory, Arguments())
                else:
                    value = self.call(code, library.FUNCTIONS.get(factory, factory), Arguments(), field.name)
            elif field.default is not dataclasses.MISSING:
                value = self.constant(code, field.default)
            else:
                continue
            self.dispatch.set_slot(code, instance, field.name, value)
        if hasattr(cls, "__post_init__"):  # what is left of the arguments are its InitVars
            self.call(code, cls.__post_init__, Arguments([instance, *given.values()]), "__post_init__")


def _is_short(function: FunctionType) -> bool:
    """Whether a user's function is worth inlining. LLVM would misjudge that, as most of its code never runs."""
    return sum(1 for _ in dis.get_instructions(function)) <= _SHORT_FUNCTION_INSTRUCTIONS


def _is_same(first: object, second: object) -> bool:
    """Whether a global name still has its value. A class method is a new object each time that it is read."""
    if first is second:
        return True
    return (
        type(first) is type(second) and isinstance(first, int | float | str | MethodType) and first == second
    )
