"""Dynamic dispatch: the small functions that choose what to do by the class of an object.

Each is a `switch` on the class's id. It gets a case for a class whenever that class becomes known.
"""

import dataclasses
import functools
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from enum import Enum
from types import FunctionType, MemberDescriptorType
from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir

from mcts.adapters.compiler import values
from mcts.adapters.compiler.arguments import Arguments, CallShape
from mcts.adapters.compiler.classes import class_attribute, is_named_tuple
from mcts.adapters.compiler.emitter import BIT, WORD, Emitter, IRValue, integer
from mcts.adapters.compiler.library import ATTRIBUTES, GENERATOR_METHODS, METHODS, containers, core
from mcts.adapters.compiler.obstacles import UnsupportedError

if TYPE_CHECKING:
    from mcts.adapters.compiler.program import Program

_MISSING: Any = object()
_TYPES_BY_KIND: dict[int, type] = {
    values.INT: int,
    values.SHORT: str,
    values.SCALAR: np.int64,
    values.LIST: list,
    values.DEQUE: deque,
    values.TUPLE: tuple,
    values.RANGE: range,
    values.STRING: str,
    values.ARRAY: np.ndarray,
    values.ARRAY_VIEW: np.ndarray,
    values.FLOAT: float,
    values.NUMPY_FLOAT: np.float64,
    values.DICT: dict,
    values.SET: set,
    values.FROZENSET: frozenset,
}

Case = Callable[[Emitter, type], IRValue]
"""Writes the code for one class, and returns the result. It returns None if the class needs no case."""


class _Dispatcher:
    def __init__(self, code: Emitter, switch: Any, case: Case) -> None:
        self.code = code
        self.switch = switch
        self.case = case
        self.handled: set[type] = set()


class Dispatch:
    """Creates the dispatching functions of one program. The first argument of each is the object, or the class."""

    def __init__(self, program: "Program") -> None:
        self._program = program
        self._dispatchers: dict[Hashable, _Dispatcher] = {}
        self._method_sites: dict[str, set[int]] = {}
        self._method_slots: dict[str, Any] = {}
        """For each method's name, an LLVM constant with the slot of the attribute of that name, or -1."""

    def add_missing_cases(self) -> bool:
        """Give each dispatcher a case for each known class. Return whether any was added."""
        added = False
        for dispatcher in list(self._dispatchers.values()):
            for cls, class_id in list(self._program.classes.ids.items()):
                if cls not in dispatcher.handled:
                    dispatcher.handled.add(cls)
                    self._add_case(dispatcher, cls, class_id)
                    added = True
        for name, constant in self._method_slots.items():
            constant.initializer = WORD(self._program.classes.slots.get(name, -1))
        return added

    def report_unknown_methods(self) -> None:
        for name, sites in self._method_sites.items():
            is_built_in = name in METHODS or name in GENERATOR_METHODS
            if not is_built_in and not any(hasattr(cls, name) for cls in self._program.classes.ids):
                for site in sites:
                    self._program.add_obstacle(
                        site, f"the method {name} cannot be compiled: write it as a loop"
                    )

    def _add_case(self, dispatcher: _Dispatcher, cls: type, class_id: int) -> None:
        code = dispatcher.code
        block = code.new_block()
        code.builder.position_at_end(block)
        try:
            result = dispatcher.case(code, cls)
        except UnsupportedError as error:  # no obstacle yet, since no object of this class may ever come here
            result = code.fail(str(error))
        if result is not None:
            dispatcher.switch.add_case(integer(class_id), block)
            code.return_value(result)
        code.finish()

    def _dispatcher(
        self,
        key: tuple[Any, ...],
        arity: int,
        case: Case,
        default: Callable[[Emitter], IRValue],
        on_class: bool = False,
    ) -> Any:
        if key not in self._dispatchers:
            program = self._program
            name = " ".join(str(getattr(part, "__name__", part)) for part in key)
            code = Emitter(program.declare(name, arity, inline=True))
            class_id = code.call(
                program.function(core.id_of_class if on_class else core.class_id), code.arguments[:1]
            )
            otherwise = code.new_block()
            self._dispatchers[key] = _Dispatcher(code, code.builder.switch(class_id, otherwise), case)
            code.builder.position_at_end(otherwise)
            try:
                code.return_value(default(code))
            except UnsupportedError as error:
                code.fail(str(error))
            code.finish()
        return self._dispatchers[key].code.function

    # Attributes

    def getter(self, name: str) -> Any:
        """Return the function for `object.name`."""

        def default(code: Emitter) -> IRValue:
            if name in ATTRIBUTES:
                return code.call(self._program.function(ATTRIBUTES[name]), code.arguments)
            return code.fail(f"this value has no attribute {name} in compiled code")

        return self._dispatcher(
            ("get", name), 1, lambda code, cls: self.get(code, cls, code.arguments[0], name), default
        )

    def get(self, code: Emitter, cls: Any, instance: IRValue, name: str) -> IRValue:
        """Read an attribute of an instance of a known class."""
        program = self._program
        if is_named_tuple(cls) and name in cls._fields:
            return code.item(instance, cls._fields.index(name))
        attribute = program.depend_on(lambda: class_attribute(cls, name, _MISSING))
        if type(attribute) is property:
            return program.call(code, attribute.fget, Arguments([instance]), name)
        if _is_data_descriptor(attribute) and not issubclass(cls, Enum):
            return code.fail(f"the descriptor {name} cannot be compiled: make it a property")

        def from_class() -> IRValue:
            if isinstance(attribute, functools.cached_property):
                value = program.call(code, attribute.func, Arguments([instance]), name)
                self.set_slot(code, instance, name, value)
                return value
            if attribute is _MISSING or isinstance(attribute, MemberDescriptorType):
                return code.fail(f"the attribute {name} has no value here")
            if hasattr(attribute, "__get__"):
                return code.fail(f"{name} is used as a value: call it, or make it a property")
            try:
                return program.constant(code, attribute)
            except UnsupportedError as error:
                return code.fail(str(error))

        if is_named_tuple(cls):
            return from_class()
        stored = code.attribute(instance, program.classes.slot(name))
        return code.choose(
            code.builder.icmp_signed("!=", stored, WORD(values.UNSET_WORD)), lambda: stored, from_class
        )

    def setter(self, name: str) -> Any:
        """Return the function for `object.name = value`."""

        def case(code: Emitter, cls: Any) -> IRValue:
            attribute = self._program.depend_on(lambda: class_attribute(cls, name))
            if type(attribute) is property and attribute.fset:
                return self._program.call(code, attribute.fset, Arguments(list(code.arguments)), name)
            is_frozen = dataclasses.is_dataclass(cls) and cls.__dataclass_params__.frozen  # type: ignore[union-attr]
            # An instance of a class with __slots__ can store only the attributes that are listed there.
            has_place = cls.__dictoffset__ != 0 or isinstance(attribute, MemberDescriptorType)
            if is_frozen or not has_place or _is_data_descriptor(attribute) or is_named_tuple(cls):
                return None
            self.set_slot(code, code.arguments[0], name, code.arguments[1])
            return WORD(values.NONE_WORD)

        return self._dispatcher(
            ("set", name), 2, case, lambda code: code.fail(f"{name} cannot be assigned here")
        )

    def set_slot(self, code: Emitter, instance: IRValue, name: str, value: IRValue) -> None:
        code.call(self._program.function(core.require_changeable), [instance])
        code.set_item(instance, self._program.classes.slot(name), value)

    # Calls

    def method(self, name: str, shape: CallShape, site: int = 0) -> Any:
        """Return the function for `object.name(...)`. The shape includes the object."""
        program = self._program
        self._method_sites.setdefault(name, set()).add(site)

        def case(code: Emitter, cls: Any) -> IRValue:
            attribute = program.depend_on(lambda: class_attribute(cls, name))
            arguments = Arguments.of(shape, code.arguments)
            if not is_named_tuple(cls):
                self._require_not_hidden(code, code.arguments[0], name)
            elif name == "_replace" and not program.classes.is_users(attribute) and shape.positional == 1:
                return self._replaced(code, cls, cls._fields, arguments)
            if isinstance(attribute, staticmethod | classmethod):
                starred = None if shape.starred is None else shape.starred - 1
                arguments = Arguments(arguments.positional[1:], arguments.keywords, starred)
                if isinstance(attribute, classmethod):
                    arguments = arguments.after(program.constant(code, cls))
                attribute = attribute.__func__
            if hasattr(attribute, "cache_info"):
                raise UnsupportedError(f"the cache of {name} cannot be compiled: remove its decorator")
            return (
                program.call(code, attribute, arguments, name)
                if isinstance(attribute, FunctionType)
                else None
            )

        def default(code: Emitter) -> IRValue:
            if name in GENERATOR_METHODS:
                return program.call(code, GENERATOR_METHODS[name], Arguments.of(shape, code.arguments), name)
            if name not in METHODS:
                return code.fail(f"this value has no method {name} in compiled code")
            if name != "append":  # the most frequent method, whose own check is exact
                kinds = sum(1 << kind for kind, cls in _TYPES_BY_KIND.items() if hasattr(cls, name))
                code.call(program.function(containers.require_kind), [code.arguments[0], integer(kinds)])
            return program.call(code, METHODS[name], Arguments.of(shape, code.arguments), name)

        return self._dispatcher(("call", name, shape), shape.positional + len(shape.keywords), case, default)

    def _require_not_hidden(self, code: Emitter, instance: IRValue, name: str) -> None:
        """Fail if an attribute of the instance hides its method. The slots are known only after the translation."""
        if name not in self._method_slots:
            constant = self._method_slots[name] = ir.GlobalVariable(
                self._program.module, WORD, f"slot of {name}"
            )
            constant.linkage = "private"
            constant.global_constant = True
        builder = code.builder
        slot = builder.load(self._method_slots[name])
        end = code.new_block()
        code.continue_if(builder.icmp_signed(">=", slot, WORD(0)), end)
        is_unset = builder.icmp_signed("==", code.item(instance, slot), WORD(values.UNSET_WORD))
        code.require(is_unset, f"the attribute {name} is called: call only methods")
        code.continue_at(end)

    def constructor(self, shape: CallShape) -> Any:
        """Return the function for `cls(...)`."""
        return self._dispatcher(
            ("construct", shape),
            1 + shape.positional + len(shape.keywords),
            lambda code, cls: self._program.construct(code, cls, Arguments.of(shape, code.arguments[1:])),
            lambda code: code.fail(
                "a function that is stored in a variable cannot be compiled: call it by its name"
            ),
            on_class=True,
        )

    def allocator(self) -> Any:
        """Return the function for `object.__new__(cls)`."""
        return self._dispatcher(
            ("new",),
            1,
            lambda code, cls: None if is_named_tuple(cls) else self._program.new_instance(code, cls),
            lambda code: code.fail("this __new__ cannot be compiled: call the class"),
            on_class=True,
        )

    def replacer(self, shape: CallShape) -> Any:
        """Return the function for `dataclasses.replace(object, ...)`."""

        def case(code: Emitter, cls: Any) -> IRValue:
            if not dataclasses.is_dataclass(cls):
                return None
            names = [field.name for field in dataclasses.fields(cls) if field.init]
            return self._replaced(code, cls, names, Arguments.of(shape, code.arguments))

        arity = 1 + len(shape.keywords)
        return self._dispatcher(
            ("replace", shape), arity, case, lambda code: code.fail("this is not a dataclass")
        )

    def _replaced(self, code: Emitter, cls: Any, names: Iterable[str], arguments: Arguments) -> IRValue:
        """Construct a copy of the first argument, in which the keyword arguments replace fields."""
        fields = dict(arguments.keywords)
        for name in names:
            if name not in fields:
                fields[name] = self.get(code, cls, arguments.positional[0], name)
        return self._program.construct(code, cls, Arguments(keywords=fields))

    def instance_test(self, wanted: type) -> Any:
        """Return the function for `isinstance(object, wanted)`."""
        key = ("isinstance", wanted)
        return self._dispatcher(key, 1, lambda code, cls: BIT(issubclass(cls, wanted)), lambda code: BIT(0))


def _is_data_descriptor(attribute: object) -> bool:
    """Whether a class's attribute takes over reading and writing an instance's. Those of `__slots__` only store."""
    return hasattr(attribute, "__set__") and not isinstance(attribute, MemberDescriptorType)
