"""Python's arithmetic operators. Each handles two ints inline, and leaves all other values to `arithmetic`."""

from mcts.adapters.compiler import primitives as p
from mcts.adapters.compiler import values as v
from mcts.adapters.compiler.library import core, mappings
from mcts.adapters.compiler.primitives import are_ints, fail, inline, item, length_of, set_item
from mcts.adapters.compiler.values import Value

ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, MODULO, POWER, AND, OR, XOR, SHIFT_LEFT, SHIFT_RIGHT = range(
    12
)
_INFINITY = float("inf")
_MINUS_INFINITY = float("-inf")
_DIVISION_BY_ZERO = "there is a division by zero"


@inline
def add(left: Value, right: Value) -> Value:
    if are_ints(left, right):
        return p.int_add(left, right)
    return arithmetic(ADD, left, right)


@inline
def add_term(total: Value, term: Value) -> Value:
    """Like `add`, for `sum`, whose terms are often bools."""
    if p.is_int(total) and (term is True or term is False):
        return p.int_add(total, core.scalar_number(term))
    return add(total, term)


@inline
def subtract(left: Value, right: Value) -> Value:
    if are_ints(left, right):
        return p.int_subtract(left, right)
    return arithmetic(SUBTRACT, left, right)


@inline
def multiply(left: Value, right: Value) -> Value:
    if are_ints(left, right):
        return p.int_multiply(left, right)
    return arithmetic(MULTIPLY, left, right)


@inline
def divide(left: Value, right: Value) -> Value:
    return arithmetic(DIVIDE, left, right)


@inline
def floor_divide(left: Value, right: Value) -> Value:
    if are_ints(left, right) and p.int_at_most(0, left) and p.int_less(0, right):
        return p.int_quotient(left, right)
    return arithmetic(FLOOR_DIVIDE, left, right)


@inline
def modulo(left: Value, right: Value) -> Value:
    if are_ints(left, right) and p.int_at_most(0, left) and p.int_less(0, right):
        return p.int_remainder(left, right)
    return arithmetic(MODULO, left, right)


@inline
def power(left: Value, right: Value) -> Value:
    return arithmetic(POWER, left, right)


@inline
def bit_and(left: Value, right: Value) -> Value:
    if are_ints(left, right):
        return p.int_and(left, right)
    return arithmetic(AND, left, right)


@inline
def bit_or(left: Value, right: Value) -> Value:
    if are_ints(left, right):
        return p.int_or(left, right)
    return arithmetic(OR, left, right)


@inline
def bit_xor(left: Value, right: Value) -> Value:
    if are_ints(left, right):
        return p.int_xor(left, right)
    return arithmetic(XOR, left, right)


@inline
def shift_left(left: Value, right: Value) -> Value:
    if are_ints(left, right) and p.is_index(right, 64):
        return p.int_shift_left(left, right)
    return arithmetic(SHIFT_LEFT, left, right)


@inline
def shift_right(left: Value, right: Value) -> Value:
    if are_ints(left, right) and p.is_index(right, 64):
        return p.int_shift_right(left, right)
    return arithmetic(SHIFT_RIGHT, left, right)


@inline
def negate(value: Value) -> Value:
    if p.is_int(value):
        return p.int_subtract(0, value)
    return _negate_other(value)


def _negate_other(value: Value) -> Value:
    if core.is_array(value):
        return core.converted([negate(element) for element in value], v.ARRAY)
    is_number = core.is_whole(value) or core.is_float(value)
    if not is_number or core.scalar_type(value) == v.NUMPY_BOOL:
        fail(core.NO_EXACT_FORM)
    return arithmetic(MULTIPLY, value, -1)


def invert(value: Value) -> Value:
    if core.scalar_type(value) == v.NUMPY_BOOL:
        return core.new_scalar(1 - core.scalar_number(value), v.NUMPY_BOOL)
    if core.is_array(value):
        return core.converted([invert(element) for element in value], v.ARRAY)
    return arithmetic(XOR, value, -1)


@inline
def repeated_item(value: Value, count: Value) -> Value:
    """`[value] * count`."""
    if p.is_int(count) and p.int_at_most(0, count):
        result = core.new_sequence(v.LIST, count)
        for index in range(count):
            set_item(result, index, value)
        return result
    return arithmetic(MULTIPLY, [value], count)


def update_in_place(operator: int, target: Value, operand: Value) -> Value:
    """An augmented assignment such as `+=` whose target is an object. A list or a set is changed, not replaced."""
    kind = core.kind_of(target)
    if kind in (v.LIST, v.DEQUE) and operator == ADD and not core.is_array(operand):
        # With an array as the operand, NumPy would add item by item and not extend the list.
        core.extend(target, operand)
    elif kind == v.SET:
        mappings.replace_contents(target, arithmetic(operator, target, operand))
    elif kind in (v.TUPLE, v.STRING, v.FLOAT, v.NUMPY_FLOAT, v.FROZENSET):
        return arithmetic(operator, target, operand)
    else:
        fail("this augmented assignment cannot be compiled: write it as a loop")
    return target


def arithmetic(operator: int, left: Value, right: Value) -> Value:
    """Apply an operator to any two values."""
    if core.has_kind(left, v.FLOAT) and core.has_kind(right, v.FLOAT):
        return _on_floats(operator, left, right)
    if operator is ADD and _is_signed_numpy_int(right) and core.scalar_type(left) is core.scalar_type(right):
        return core.numpy_scalar(core.scalar_number(left) + core.scalar_number(right), core.scalar_type(left))
    if operator == ADD and (core.is_short_string(left) or core.kind_of(left) in (v.LIST, v.TUPLE)):
        return _concatenated(left, right)
    if core.is_whole(left) and core.is_whole(right):
        return _on_whole_numbers(operator, left, right)
    if core.is_array(left) or core.is_array(right):
        return _on_arrays(operator, left, right)
    if core.is_float(left) or core.is_float(right):
        result = _on_floats(operator, core.to_float(left), core.to_float(right))
        is_numpy = core.is_numpy_number(left) or core.is_numpy_number(right)
        if is_numpy and operator == POWER:  # on some processors, NumPy rounds it differently from C's pow
            fail("a power of a NumPy number is a float: convert the number with float() first")
        return core.float_of_kind(result, v.NUMPY_FLOAT) if is_numpy else result
    if core.is_set(left) and core.is_set(right):
        return _on_sets(operator, left, right)
    if operator == ADD:
        return _concatenated(left, right)
    if operator == MULTIPLY and core.is_int_instance(right):
        return _repeated(left, core.whole_number(right))
    if operator == MULTIPLY and core.is_int_instance(left):
        return _repeated(right, core.whole_number(left))
    fail(core.NO_EXACT_FORM)


@inline
def _is_signed_numpy_int(value: Value) -> bool:
    return v.INT8 <= core.scalar_type(value) <= v.INT64


@inline
def _on_whole_numbers(operator: int, left: Value, right: Value) -> Value:
    """The result has the type that Python, or NumPy 2, gives it."""
    result = _on_ints(operator, core.whole_number(left), core.whole_number(right))
    narrower = min(core.scalar_type(left), core.scalar_type(right))  # -1 for an int
    wider = max(core.scalar_type(left), core.scalar_type(right))
    is_logical = AND <= operator <= XOR
    if wider <= v.BOOL:
        return result != 0 if narrower == v.BOOL and is_logical else result
    if operator == DIVIDE:
        return core.float_of_kind(result, v.NUMPY_FLOAT)
    if not p.is_int(result):
        fail(core.NO_EXACT_FORM)
    if wider == v.NUMPY_BOOL:
        if narrower < v.BOOL:
            return core.numpy_scalar(result, v.INT64)
        if not is_logical and operator not in (ADD, MULTIPLY):
            fail(core.NO_EXACT_FORM)
    elif wider == v.UINT8 and v.INT8 <= narrower < v.UINT8:
        fail("signed and unsigned arrays are mixed: use dtype=int")
    elif narrower < v.BOOL:  # NumPy converts the int to the other's type first, and raises if it does not fit
        core.numpy_scalar(left if p.is_int(left) else right, wider)
    return core.numpy_scalar(result, wider)


@inline
def _on_ints(operator: int, left: int, right: int) -> Value:
    if operator == ADD:
        return left + right
    if operator == SUBTRACT:
        return left - right
    if operator == MULTIPLY:
        return left * right
    if operator == AND:
        return left & right
    if operator == OR:
        return left | right
    if operator == XOR:
        return left ^ right
    if operator in (SHIFT_LEFT, SHIFT_RIGHT):
        if right < 0:
            fail("a shift is negative")
        return left << min(right, 63) if operator == SHIFT_LEFT else left >> min(right, 63)
    if operator == DIVIDE or (operator == POWER and right < 0):
        return _on_floats(operator, core.to_float(left), core.to_float(right))
    if operator == POWER:
        return _int_power(left, right)
    if right == 0:
        fail(_DIVISION_BY_ZERO)
    quotient = abs(left) // abs(right)
    if (left < 0) != (right < 0):  # Python rounds down, and not towards zero
        quotient = -quotient if quotient * abs(right) == abs(left) else -quotient - 1
    return quotient if operator == FLOOR_DIVIDE else left - quotient * right


def _int_power(base: int, exponent: int) -> int:
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def _on_floats(operator: int, left: Value, right: Value) -> Value:
    if operator == ADD:
        return p.float_add(left, right)
    if operator == SUBTRACT:
        return p.float_subtract(left, right)
    if operator == MULTIPLY:
        return p.float_multiply(left, right)
    if operator == DIVIDE:
        if not right:
            fail(_DIVISION_BY_ZERO)
        return p.float_divide(left, right)
    if operator == POWER:
        return finite(p.float_power(left, right))
    if operator == MODULO:
        remainder = finite(p.float_remainder(left, finite(right)))
        if not remainder:
            return p.float_multiply(0.0, right)
        # Python's result has the sign of the divisor, and C's that of the dividend.
        return remainder if (remainder < 0) == (right < 0) else p.float_add(remainder, right)
    fail("this operator cannot be compiled for floats: convert them with int()")


def finite(number: Value) -> Value:
    """Fail on an infinite result of a power, a logarithm or the like, for which Python raises an error."""
    if not p.float_less(number, _INFINITY) or not p.float_less(_MINUS_INFINITY, number):
        fail("a result is infinite")
    return number


def _on_arrays(operator: int, left: Value, right: Value) -> Value:
    if core.is_array(left) and core.is_array(right) and AND <= operator <= XOR:
        result = core.converted(core.items_of(left), v.ARRAY)
        others = core.unpackable(right, length_of(result))
        if length_of(result) and core.scalar_type(result[0]) == core.scalar_type(others[0]) == v.NUMPY_BOOL:
            for index, other in enumerate(others):  # the usual case: two rows of bools
                bit = _on_ints(operator, core.scalar_number(item(result, index)), core.scalar_number(other))
                set_item(result, index, core.new_scalar(bit, v.NUMPY_BOOL))
            return result
    pairs = core.broadcast(left, right)
    return core.converted([arithmetic(operator, first, second) for first, second in pairs], v.ARRAY)


def _on_sets(operator: int, left: Value, right: Value) -> Value:
    if operator == OR:
        return mappings.union(left, right)
    if operator == AND:
        return mappings.intersection(left, right)
    if operator == SUBTRACT:
        return mappings.difference(left, right)
    if operator == XOR:
        return mappings.union(mappings.difference(left, right), mappings.difference(right, left))
    fail(core.NO_EXACT_FORM)


def _concatenated(left: Value, right: Value) -> Value:
    kind = _kind_to_join(left)
    if kind != _kind_to_join(right):
        fail(core.NO_EXACT_FORM)
    if core.is_short_string(left) and core.is_short_string(right):
        bits = core.short_string_bits(left)
        if bits < 56 and p.payload_of(right) >> 56 - bits == 0:  # both fit in one short string
            return p.with_tag(p.payload_of(left) | p.payload_of(right) << bits, v.SHORT)
    first = core.items_of(left)
    second = core.items_of(right)
    result = core.new_sequence(kind, length_of(first) + length_of(second))
    core.copy_items(first, result, 0)
    core.copy_items(second, result, length_of(first))
    return core.string_of(result) if kind == v.STRING else result


def _repeated(sequence: Value, count: int) -> Value:
    kind = _kind_to_join(sequence)
    items = core.items_of(sequence)
    length = length_of(items)
    result = core.new_sequence(kind, length * max(count, 0))
    for index in range(length_of(result)):
        set_item(result, index, item(items, 0 if length == 1 else index % length))
    return core.string_of(result) if kind == v.STRING else result


@inline
def _kind_to_join(sequence: Value) -> int:
    kind = v.STRING if core.is_string(sequence) else core.kind_of(sequence)
    if kind not in (v.LIST, v.TUPLE, v.STRING):
        fail(core.NO_EXACT_FORM)
    return kind
