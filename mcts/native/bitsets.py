"""Sets of small numbers that are wider than a machine word.

In Python a set is an `int`. In compiled code it is one LLVM integer, as wide as the items of the array that
it was loaded from, so `a & ~b` reads the same in both and costs an instruction or two per word. Compiled
code supports `&`, `|`, `~`, truth tests and the functions below.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

Bitsets = NDArray[np.void]


def new_bitsets(length: int, words: int) -> Bitsets:
    """An array of empty sets of `words` × 64 bits. Code is compiled once for each width."""
    return np.zeros(length, np.dtype([("words", "<u8", (words,))]))


def load(sets: Bitsets, index: int) -> int:
    return int.from_bytes(sets[index].tobytes(), "little")


def store(sets: Bitsets, index: int, members: int) -> None:
    sets[index] = np.frombuffer(members.to_bytes(sets.itemsize, "little"), sets.dtype)[0]


def size_of(members: int) -> int:
    return members.bit_count()


def first_of(members: int) -> int:
    """The least member of a set that is not empty."""
    return (members & -members).bit_length() - 1


class _Bitset(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(f"Bitset{bits}")


@register_model(_Bitset)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Bitset) -> None:
        super().__init__(manager, kind, ir.IntType(kind.bits))


def _unary(function: Callable[..., Any], result: Any, emit: Callable[..., Any]) -> None:
    def typer(a: Any) -> Any:
        return (result or a) if isinstance(a, _Bitset) else None

    type_callable(function)(lambda context: typer)
    lower_builtin(function, _Bitset)(lambda context, builder, signature, args: emit(builder, *args))


def _binary(function: Callable[..., Any], emit: Callable[..., Any]) -> None:
    def typer(a: Any, b: Any) -> Any:
        return a if isinstance(a, _Bitset) and a == b else None

    type_callable(function)(lambda context: typer)
    lower_builtin(function, _Bitset, _Bitset)(lambda context, builder, signature, args: emit(builder, *args))


_WORD = ir.IntType(64)
_binary(operator.and_, ir.IRBuilder.and_)
_binary(operator.iand, ir.IRBuilder.and_)
_binary(operator.or_, ir.IRBuilder.or_)
_binary(operator.ior, ir.IRBuilder.or_)
_unary(operator.invert, None, ir.IRBuilder.not_)
_unary(bool, types.boolean, lambda builder, a: builder.icmp_unsigned("!=", a, a.type(0)))
_unary(operator.not_, types.boolean, lambda builder, a: builder.icmp_unsigned("==", a, a.type(0)))
_unary(size_of, types.int64, lambda builder, a: builder.trunc(builder.ctpop(a), _WORD))
_unary(first_of, types.int64, lambda builder, a: builder.trunc(builder.cttz(a, ir.IntType(1)(0)), _WORD))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array, index = signature.args[:2]
    data = context.make_array(array)(context, builder, args[0]).data
    item = builder.gep(data, [context.cast(builder, args[1], index, types.intp)])
    return builder.bitcast(item, ir.IntType(8 * array.dtype.size).as_pointer())


def _type_load(sets: Any, index: Any) -> Any:
    return _Bitset(8 * sets.dtype.size)


def _lower_load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(_address(context, builder, signature, args), align=8)


def _type_store(sets: Any, index: Any, members: Any) -> Any:
    return types.none if members == _type_load(sets, index) else None


def _lower_store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[2], _address(context, builder, signature, args), align=8)
    return context.get_dummy_value()


type_callable(load)(lambda context: _type_load)
lower_builtin(load, types.Array, types.Integer)(_lower_load)
type_callable(store)(lambda context: _type_store)
lower_builtin(store, types.Array, types.Integer, _Bitset)(_lower_store)
