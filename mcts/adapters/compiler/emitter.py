"""Writes the LLVM IR of one function: branches, memory accesses, calls and failures.

An IR value is either a 64-bit word, or a single bit that stands for a bool.

Every function takes the address of the heap and the depth of calls before its own arguments. One that may be inlined
reports a failure through a pointer to a flag, its last argument, because LLVM optimises that best. One that is shared
between modules returns the flag with its value, which is faster in a real call.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from llvmlite import ir

from mcts.adapters.compiler import values

IRValue: TypeAlias = Any

WORD = ir.IntType(64)
BIT = ir.IntType(1)
DOUBLE = ir.DoubleType()
RESULT = ir.LiteralStructType([WORD, BIT])

_MAX_CALL_DEPTH = 400  # small enough for the stack of any thread


def function_type(parameter_count: int, *, shared: bool, returns_bit: bool) -> Any:
    parameters = [WORD] * (2 + parameter_count)
    if shared:
        return ir.FunctionType(RESULT, parameters)
    return ir.FunctionType(BIT if returns_bit else WORD, [*parameters, BIT.as_pointer()])


def integer(number: int) -> IRValue:
    """Return a constant as a tagged integer."""
    return WORD(values.tagged(number, values.INT))


class Emitter:
    """Appends instructions to one function."""

    def __init__(self, function: Any) -> None:
        self.function = function
        self.heap, self._depth, *self.arguments = function.args
        self.return_type = function.function_type.return_type
        self._failed = None if self.return_type == RESULT else self.arguments.pop()
        self._variables = ir.IRBuilder(function.append_basic_block())
        first_block = function.append_basic_block()
        self._variables.position_before(self._variables.branch(first_block))
        self.builder = ir.IRBuilder(first_block)
        self.site = 0
        """The line that a failure is reported at, as an index into `Program.sites`. 0 is no line."""
        self._failure_blocks: dict[tuple[int, str], Any] = {}
        self._alias_classes: dict[str, Any] = {}

    # Control flow

    def new_block(self) -> Any:
        return self.function.append_basic_block()

    def continue_at(self, block: Any) -> None:
        """Jump to `block`, and append further instructions there."""
        self.builder.branch(block)
        self.builder.position_at_end(block)

    def jump(self, block: Any) -> None:
        """Jump to `block`. Instructions that are appended next can never run."""
        self.builder.branch(block)
        self.builder.position_at_end(self.new_block())

    def continue_if(self, condition: IRValue, otherwise: Any, *, likely: bool = False) -> None:
        """Jump to the block `otherwise` unless the condition holds."""
        following = self.new_block()
        branch = self.builder.cbranch(condition, following, otherwise)
        if likely:
            branch.set_metadata("prof", self._likely)
        self.builder.position_at_end(following)

    @cached_property
    def _likely(self) -> Any:
        """The weights of a branch that is nearly always taken. Making metadata is slow, so it is done once."""
        weight = ir.IntType(32)
        return self.function.module.add_metadata(["branch_weights", weight(2000), weight(1)])

    def choose(
        self,
        condition: IRValue,
        if_true: Callable[[], IRValue],
        if_false: Callable[[], IRValue],
        kind: Any = WORD,
    ) -> IRValue:
        """Return the value of a conditional expression, as a WORD or a BIT. Only one of the two branches runs."""
        result = self.new_variable(kind(0))
        otherwise = self.new_block()
        end = self.new_block()
        self.continue_if(condition, otherwise)
        for branch, following in ((if_true, otherwise), (if_false, end)):
            value = branch()
            self.builder.store(value if kind == BIT else self.as_word(value), result)
            self.builder.branch(end)
            self.builder.position_at_end(following)
        return self.builder.load(result)

    def new_variable(self, initial: IRValue = None) -> IRValue:
        """Return the address of a local variable, which holds the constant `initial` when the function starts."""
        initial = WORD(0) if initial is None else initial
        variable = self._variables.alloca(initial.type)
        self._variables.store(initial, variable)
        return variable

    def return_value(self, value: IRValue) -> None:
        if self.return_type == RESULT:
            self.builder.ret(self.builder.insert_value(RESULT([WORD(0), BIT(0)]), self.as_word(value), 0))
        else:
            self.builder.ret(value if self.return_type == BIT else self.as_word(value))
        self.builder.position_at_end(self.new_block())

    def finish(self) -> None:
        """End the function as Python does, by returning None."""
        self.return_value(BIT(0) if self.return_type == BIT else WORD(values.NONE_WORD))
        self.builder.unreachable()

    def call(self, function: Any, arguments: Sequence[IRValue]) -> IRValue:
        """Call a compiled function and return its value. If it fails, so does this one."""
        builder = self.builder
        words = [self.heap, builder.add(self._depth, WORD(1)), *map(self.as_word, arguments)]
        if function.function_type.return_type == RESULT:
            result = builder.call(function, words)
            value = builder.extract_value(result, 0)
            failed = builder.extract_value(result, 1)
        else:
            flag = self.new_variable(BIT(0))
            value = builder.call(function, [*words, flag])
            failed = builder.load(flag)
        self.require(builder.not_(failed), "")
        return value

    # Failures

    def require(self, condition: IRValue, reason: str) -> None:
        """Fail unless the condition holds. An empty reason passes on that of a function that has just failed."""
        self.continue_if(condition, self._failure_block(reason), likely=True)

    def fail(self, reason: str) -> IRValue:
        """Fail, and return a placeholder for the value that is never computed."""
        self.jump(self._failure_block(reason))
        return WORD(values.NONE_WORD)

    def limit_call_depth(self) -> None:
        reason = f"calls are nested more than {_MAX_CALL_DEPTH} deep: use a loop with a stack"
        self.require(self.builder.icmp_signed("<", self._depth, WORD(_MAX_CALL_DEPTH)), reason)

    def _failure_block(self, reason: str) -> Any:
        key = self.site, reason
        if key not in self._failure_blocks:
            outer = self.builder
            self._failure_blocks[key] = self.new_block()
            self.builder = ir.IRBuilder(self._failure_blocks[key])
            if reason:
                self.set_register(values.FAILURE_REASON, self._c_string(reason))
            if self.site:  # the innermost line of the user's code is kept
                earlier = self.register(values.FAILURE_SITE)
                is_first = self.builder.icmp_signed("==", earlier, WORD(0))
                self.set_register(
                    values.FAILURE_SITE, self.builder.select(is_first, WORD(self.site), earlier)
                )
            if self._failed is None:
                self.builder.ret(RESULT([WORD(0), BIT(1)]))
            else:
                self.builder.store(BIT(1), self._failed)
                self.builder.ret(self.return_type(0))
            self.builder = outer
        return self._failure_blocks[key]

    def _c_string(self, text: str) -> IRValue:
        module = self.function.module
        name = f"reason {text}"
        if name not in module.globals:
            data = bytearray(text.encode() + b"\0")
            string = ir.GlobalVariable(module, ir.ArrayType(ir.IntType(8), len(data)), name)
            string.initializer = string.value_type(data)
            string.linkage = "private"
            string.global_constant = True
        return self.builder.ptrtoint(module.globals[name], WORD)

    # Values

    def as_word(self, value: IRValue) -> IRValue:
        if value.type == BIT:
            return self.builder.select(value, WORD(values.TRUE_WORD), WORD(values.FALSE_WORD))
        return value

    def tag(self, number: IRValue) -> IRValue:
        """Turn a machine integer into a tagged one."""
        return self.builder.shl(number, WORD(values.TAG_BITS))

    def untag(self, value: IRValue) -> IRValue:
        return self.builder.ashr(value, WORD(values.TAG_BITS))

    def has_bits(self, value: IRValue, mask: int, bits: int) -> IRValue:
        return self.builder.icmp_unsigned("==", self.builder.and_(value, WORD(mask)), WORD(bits))

    # Memory

    def word_at(self, address: IRValue, index: IRValue | int) -> IRValue:
        """Return a pointer to the word at `index`, an untagged integer, in the array that starts at `address`."""
        start = self.builder.inttoptr(address, WORD.as_pointer())
        return self.builder.gep(start, [WORD(index) if isinstance(index, int) else index])

    def register(self, index: int) -> IRValue:
        return self._load(self.word_at(self.heap, index), f"register {index}")

    def set_register(self, index: int, word: IRValue) -> None:
        self._store(word, self.word_at(self.heap, index), f"register {index}")

    def address_of(self, pointer: IRValue) -> IRValue:
        return self.builder.and_(pointer, WORD(~values.POINTER_MASK))

    def header(self, pointer: IRValue, field: int) -> IRValue:
        return self._load(self.word_at(self.address_of(pointer), field), f"header {field}")

    def set_header(self, pointer: IRValue, field: int, word: IRValue) -> None:
        self._store(word, self.word_at(self.address_of(pointer), field), f"header {field}")

    def item(self, pointer: IRValue, index: IRValue | int) -> IRValue:
        """Load an object's item, with no check. `index` is untagged."""
        return self._load(self.word_at(self.header(pointer, values.ITEMS), index), "item")

    def set_item(self, pointer: IRValue, index: IRValue | int, value: IRValue) -> None:
        self._store(self.as_word(value), self.word_at(self.header(pointer, values.ITEMS), index), "item")

    def attribute(self, instance: IRValue, slot: int) -> IRValue:
        """Like `item`, but faster: an instance never grows, so its items always follow its header."""
        return self._load(self.word_at(self.address_of(instance), values.HEADER_WORDS + slot), "item")

    def allocate(self, kind: IRValue, length: IRValue, capacity: IRValue) -> IRValue:
        """Return a pointer to a new object, whose items are not initialised. The arguments are tagged integers."""
        builder = self.builder
        too_long = "a sequence has millions of items: make it shorter"
        self.require(builder.icmp_unsigned("<=", capacity, integer(values.MAX_LENGTH)), too_long)
        address = self.register(values.TOP)
        items = builder.add(address, WORD(values.HEADER_WORDS * values.WORD_BYTES))
        top = builder.add(items, builder.mul(self.untag(capacity), WORD(values.WORD_BYTES)))
        no_memory = "one iteration needs too much memory: create fewer lists and copies"
        self.require(builder.icmp_unsigned("<=", top, self.register(values.LIMIT)), no_memory)
        self.set_register(values.TOP, top)
        is_sequence = builder.icmp_signed("<=", kind, integer(values.ARRAY))
        tag = builder.select(is_sequence, WORD(values.SEQUENCE_POINTER), WORD(values.OTHER_POINTER))
        # The address is aligned already. Masking it tells LLVM so, which can then see the tag.
        pointer = builder.or_(self.address_of(address), tag)
        for field, word in enumerate((kind, length, items, capacity)):
            self.set_header(pointer, field, word)
        return pointer

    def new_object(self, kind: int, items: Sequence[IRValue], capacity: int = 0) -> IRValue:
        pointer = self.allocate(integer(kind), integer(len(items)), integer(max(capacity, len(items))))
        for index, value in enumerate(items):
            self.set_item(pointer, index, value)
        return pointer

    def new_float(self, double: IRValue) -> IRValue:
        self.require(self.builder.fcmp_ordered("ord", double, double), "a float is NaN")
        return self.new_object(values.FLOAT, [self.builder.bitcast(double, WORD)])

    def double_of(self, pointer: IRValue) -> IRValue:
        return self.builder.bitcast(self.item(pointer, 0), DOUBLE)

    def _load(self, pointer: IRValue, role: str) -> IRValue:
        load = self.builder.load(pointer)
        load.set_metadata("tbaa", self._alias_class(role))
        return load

    def _store(self, word: IRValue, pointer: IRValue, role: str) -> None:
        self.builder.store(word, pointer).set_metadata("tbaa", self._alias_class(role))

    def _alias_class(self, role: str) -> Any:
        """Tell LLVM that words of different roles never overlap, so that it can keep a length in a register.

        Memory changes its role only when the driver frees it, in a function that is never inlined.
        """
        if role not in self._alias_classes:
            module = self.function.module
            word_type = module.add_metadata([role, module.add_metadata(["heap"]), WORD(0)])
            self._alias_classes[role] = module.add_metadata([word_type, word_type, WORD(0)])
        return self._alias_classes[role]
