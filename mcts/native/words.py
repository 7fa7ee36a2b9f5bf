"""A short vector of 32-bit words that stays in the processor's registers. As plain Python it is an array."""

from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

from mcts.native.compiler import compiled_as

Words: TypeAlias = NDArray[np.int32]

WORDS = 32
_WORD = ir.IntType(32)
_VECTOR = ir.VectorType(_WORD, WORDS)


class _Words(types.Type):  # type: ignore[misc]
    pass


_WORDS = _Words("words")


@register_model(_Words)
class _InRegisters(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


@intrinsic  # type: ignore[untyped-decorator]
def _load(_: Any, array: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source = context.make_array(array)(context, builder, values[0])
        room = cgutils.alloca_once_value(builder, _VECTOR([-1] * WORDS))
        with cgutils.for_range(builder, source.nitems) as loop:
            word = builder.trunc(builder.load(builder.gep(source.data, [loop.index])), _WORD)
            builder.store(word, builder.gep(builder.bitcast(room, _WORD.as_pointer()), [loop.index]))
        return builder.load(room)

    return _WORDS(array), build


@compiled_as(lambda numbers: _load(numbers))
def as_words(numbers: NDArray[np.int64]) -> Words:
    """At most WORDS numbers. The words after them have every bit set."""
    return np.concatenate([numbers, np.full(WORDS - len(numbers), -1)]).astype(np.int32)


@intrinsic  # type: ignore[untyped-decorator]
def _following(_: Any, words: Any) -> Any:
    places = _VECTOR([*range(1, WORDS), WORDS - 1])
    return words(words), lambda _, builder, __, values: builder.shuffle_vector(values[0], values[0], places)


@compiled_as(lambda words: _following(words))
def following(words: Words) -> Words:
    """In each place, the word after it. The last stays."""
    return np.concatenate([words[1:], words[-1:]])


@intrinsic  # type: ignore[untyped-decorator]
def _first(_: Any, words: Any) -> Any:
    return types.int32(words), lambda _, builder, __, values: builder.extract_element(values[0], _WORD(0))


@compiled_as(lambda words: _first(words))
def first_word(words: Words) -> int:
    return int(words[0])


@intrinsic  # type: ignore[untyped-decorator]
def _halved(_: Any, words: Any) -> Any:
    return words(words), lambda _, builder, __, values: builder.ashr(values[0], _VECTOR([1] * WORDS))


@compiled_as(lambda words: _halved(words))
def halved(words: Words) -> Words:
    """In each bit's place, the bit above it."""
    return words >> 1


@intrinsic  # type: ignore[untyped-decorator]
def _majority(_: Any, a: Any, b: Any, c: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b, c = values
        return builder.or_(builder.and_(a, b), builder.and_(builder.or_(a, b), c))

    return _WORDS(a, b, c), build


@compiled_as(lambda a, b, c: _majority(a, b, c))
def majority(a: Words, b: Words, c: Words) -> Words:
    """The bits that are set in at least two of the three."""
    return a & b | (a | b) & c
