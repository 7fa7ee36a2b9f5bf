"""NamedTuples that compiled code passes by reference, and whose methods it can call.

Numba passes a tuple by value: a hundred words at each call for one that holds a dozen arrays, which makes
compiling several times slower.
"""

from typing import Any, TypeVar

import numba.experimental.function_type  # noqa: F401  (or it adds to the table of types later)
from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import NativeValue, lower_getattr_generic, models, register_model, typeof_impl, unbox

C = TypeVar("C", bound=type)


class Reference(types.Type):  # type: ignore[misc]
    """Numba's type for a pointer to a NamedTuple."""

    def __init__(self, cls: Any, field_types: list[Any]) -> None:
        self.instance_class = cls
        self.contents = types.Tuple.from_types(field_types)
        super().__init__(f"{cls.__name__}({', '.join(map(str, field_types))})")

    def field_type(self, name: str) -> Any:
        fields = self.instance_class._fields
        return self.contents[fields.index(name)] if name in fields else None

    @property
    def key(self) -> Any:
        return self.instance_class, self.contents

    @property
    def mangling_args(self) -> Any:
        return self.instance_class.__name__, ()


class Rules(Reference):
    """A game, or any other tuple without methods of its own."""


class Structure(Reference):
    """One of the engine's. It is a type apart, so that its methods' names are free for a game's fields."""


def by_reference(cls: C, kind: type[Reference] = Rules) -> C:
    """Mark a NamedTuple class. Compiled code can then read its fields by name, but not make or unpack one."""
    cls._reference = kind  # type: ignore[attr-defined]
    return cls


_typeof_plain_tuple = typeof_impl.dispatch(tuple)


@typeof_impl.register(tuple)  # type: ignore[untyped-decorator]
def _typeof_tuple(value: tuple[Any, ...], context: Any) -> Any:
    """One entry for all classes: Numba's table of types must not grow while another thread reads it."""
    kind = getattr(value, "_reference", None)
    return (
        kind(type(value), [typeof(field) for field in value]) if kind else _typeof_plain_tuple(value, context)
    )


for _kind in (Rules, Structure):
    register_model(_kind)(models.OpaqueModel)


@unbox(Reference)  # type: ignore[untyped-decorator]
def _unbox(kind: Reference, value: Any, c: Any) -> Any:
    contents = c.unbox(kind.contents, value)
    pointer = c.builder.bitcast(cgutils.alloca_once_value(c.builder, contents.value), cgutils.voidptr_t)

    def release() -> None:
        if contents.cleanup:
            contents.cleanup()
        if c.context.enable_nrt:
            c.context.nrt.decref(c.builder, kind.contents, contents.value)

    return NativeValue(pointer, is_error=contents.is_error, cleanup=release)


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, kind: Reference, name: str) -> Any:
        return kind.field_type(name)


@lower_getattr_generic(Reference)  # type: ignore[untyped-decorator]
def _read_field(context: Any, builder: Any, kind: Reference, pointer: Any, name: str) -> Any:
    contents = builder.bitcast(pointer, context.get_value_type(kind.contents).as_pointer())
    field = builder.load(cgutils.gep_inbounds(builder, contents, 0, kind.instance_class._fields.index(name)))
    # Tuples never change, so LLVM may keep a field in a register whatever is written elsewhere.
    field.set_metadata("invariant.load", ir.Module.add_metadata(builder.module, []))
    if context.enable_nrt:
        context.nrt.incref(builder, kind.field_type(name), field)
    return field
