"""Records, and writes to a field of one that other threads may be using.

With `shared` false they are ordinary writes. Uncompiled searches have one thread, so the Python bodies are too.
"""

from collections.abc import Callable
from operator import itemgetter, setitem
from typing import Any, TypeAlias

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import lower_builtin
from numpy.typing import NDArray

Records: TypeAlias = NDArray[Any]


def record(**fields: str) -> np.dtype[Any]:
    """The type of an array whose items have these fields, read as attributes."""
    # As plain Python, NumPy's own `record` takes five times as long to find an attribute.
    item = type("Record", (np.void,), {name: _attribute(name) for name in fields})
    return np.dtype((item, np.dtype(list(fields.items()), align=True)))


def _attribute(field: str) -> property:
    return property(itemgetter(field), lambda record, value: setitem(record, field, value))


def add(record: Any, field: str, amount: int, shared: bool) -> int:
    """Add to a field and return what it held before."""
    before = int(record[field])
    record[field] = before + amount
    return before


def replace(record: Any, field: str, expected: int, value: int, shared: bool) -> int:
    """Write `value` only if the field holds `expected`; return what it held before."""
    before = int(record[field])
    if before == expected:
        record[field] = value
    return before


def publish(record: Any, field: str, value: int) -> None:
    """Write a field so that a thread that sees it also sees all that was written before."""
    record[field] = value


def observe(record: Any, field: str) -> int:
    """Read a field that is written with `publish`."""
    return int(record[field])


def _native_form(function: Callable[..., Any]) -> Callable[[Callable[..., Any]], None]:
    """Register the machine code of `function`, given the field's address and the remaining arguments."""

    class Typing(templates.AbstractTemplate):  # type: ignore[misc]
        key = function
        prefer_literal = True

        def generic(self, args: Any, _keywords: Any) -> Any:
            record, field, *rest = args
            kind = record.typeof(field.literal_value)
            flags = [isinstance(arg, types.Boolean) for arg in rest]
            return kind(record, field, *(types.boolean if flag else kind for flag in flags))

    def register(generate: Callable[..., Any]) -> None:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            offset = signature.args[0].offset(signature.args[1].literal_value)
            kind = context.get_data_type(signature.return_type)
            address = cgutils.get_record_member(builder, args[0], offset, kind)
            return generate(builder, address, *args[2:])

        templates.infer_global(function)(Typing)
        lower_builtin(function, types.Record, types.StringLiteral, types.VarArg(types.Any))(lower)

    return register


@_native_form(add)
def _(builder: Any, address: Any, amount: Any, shared: Any) -> Any:
    before = cgutils.alloca_once(builder, amount.type)
    with builder.if_else(shared) as (atomically, plainly):
        with atomically:
            builder.store(builder.atomic_rmw("add", address, amount, "monotonic"), before)
        with plainly:
            builder.store(builder.load(address), before)
            builder.store(builder.add(builder.load(before), amount), address)
    return builder.load(before)


@_native_form(replace)
def _(builder: Any, address: Any, expected: Any, value: Any, shared: Any) -> Any:
    before = cgutils.alloca_once(builder, value.type)
    with builder.if_else(shared) as (atomically, plainly):
        with atomically:
            result = builder.cmpxchg(address, expected, value, "acq_rel", "acquire")
            builder.store(builder.extract_value(result, 0), before)
        with plainly:
            held = builder.load(address)
            builder.store(held, before)
            builder.store(builder.select(builder.icmp_signed("==", held, expected), value, held), address)
    return builder.load(before)


@_native_form(publish)
def _(builder: Any, address: Any, value: Any) -> Any:
    builder.store_atomic(value, address, "release", value.type.width // 8)
    return value


@_native_form(observe)
def _(builder: Any, address: Any) -> Any:
    return builder.load_atomic(address, "acquire", address.type.pointee.width // 8)
