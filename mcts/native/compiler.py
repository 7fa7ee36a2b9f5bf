"""The decorators that compile Python functions to machine code with Numba."""

import contextlib
import functools
import inspect
import os
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, Generic, ParamSpec, TypeVar

import numba
import numpy as np
from numba.extending import overload, overload_method, register_jitable

from mcts.native import compiling, patches
from mcts.native.cache import KernelCache
from mcts.native.pipeline import SUBROUTINES, Pipeline
from mcts.native.references import GameReference, Reference, Structure, by_reference

P = ParamSpec("P")
R = TypeVar("R")
C = TypeVar("C", bound=type)
F = TypeVar("F", bound=Callable[..., Any])

# Without reference counting (_nrt) and checks for division by zero, array code compiles as it would in C.
JIT_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
if "uncounted" in patches.ON:
    JIT_OPTIONS["_nrt"] = False
if patches.ON - {"cache"}:
    JIT_OPTIONS["pipeline_class"] = Pipeline


def jitable(function: F) -> F:
    """Allow compiled code to call `function`, which is inlined. When Python calls it, it is interpreted."""
    register_jitable(**JIT_OPTIONS)(function)
    return function


def subroutine(function: F) -> F:
    """Allow compiled code to call `function`, without forcing it to be inlined. Use this for large functions."""
    SUBROUTINES.add(function)
    return jitable(function)


def compiled_as(native: Callable[..., Any]) -> Callable[[F], F]:
    """Return a decorator that gives a function a second body, `native`, which compiled code runs in its place."""

    def decorate(function: F) -> F:
        overload(function, jit_options=JIT_OPTIONS, strict=False)(lambda *_: native)
        function.native = native  # type: ignore[attr-defined]  # read by `Kernel` and `fingerprint`
        return function

    return decorate


def compile_method(template: Callable[..., Any], reference_type: type[Reference] = GameReference) -> None:
    """Allow compiled code to call a method on any `by_reference` class that defines it.

    The class is known at compile time, so the call is inlined, and a generic kernel is specialised for each class.

    Args:
        template: A function with the method's name and signature.
        reference_type: The Numba type of the classes that may have the method.
    """

    def find_method(self: Any, *_: Any) -> Any:
        return getattr(self.instance_class, template.__name__, None)

    find_method.__signature__ = inspect.signature(template)  # type: ignore[attr-defined]
    overload_method(reference_type, template.__name__, jit_options=JIT_OPTIONS, strict=False)(find_method)


def with_methods(cls: C) -> C:
    """Mark a NamedTuple class as `by_reference`, and allow compiled code to call its public methods.

    No two such classes may have a method of the same name.
    """
    for name, member in vars(cls).items():
        if inspect.isfunction(member) and not name.startswith("_"):
            compile_method(member, Structure)
    return by_reference(cls, Structure)


def switch(functions: Sequence[Callable[..., None]]) -> Callable[..., None]:
    """Return a jitable function `f(index, *arguments)` that calls `functions[index](*arguments)`."""
    first = functions[0]
    if len(functions) == 1:
        return jitable(lambda index, *arguments: first(*arguments))
    rest = switch(functions[1:])
    return jitable(lambda index, *arguments: rest(index - 1, *arguments) if index else first(*arguments))


_interpreted_calls: ContextVar[list[Any] | None] = ContextVar("interpreted_calls", default=None)
"""Inside `interpreted`, the list that records calls to kernels. None elsewhere."""


@contextlib.contextmanager
def interpreted() -> Iterator[list[tuple["Kernel[..., Any]", tuple[Any, ...]]]]:
    """Interpret the kernels that this thread calls inside the `with` block, so that nothing is compiled.

    Yields:
        A list to which (kernel, arguments) is appended at each such call.
    """
    calls: list[Any] = []
    token = _interpreted_calls.set(calls)
    try:
        yield calls
    finally:
        _interpreted_calls.reset(token)


class Kernel(Generic[P, R]):
    """A compiled function that Python can call.

    It is compiled when it is first called with each combination of argument types. It releases the GIL while it
    runs, and it cannot allocate memory.

    Attributes:
        python: The original Python function.
    """

    def __init__(self, function: Callable[P, R], *, holds_gil: bool = False) -> None:
        self.python = function
        self.__doc__ = function.__doc__
        self._name = f"{function.__module__}:{function.__qualname__}"
        if holds_gil:
            self._name += ".holding_gil"
        self._native = numba.njit(nogil=not holds_gil, **JIT_OPTIONS)(getattr(function, "native", function))
        self._entry_points: dict[object, Callable[..., R]] = {}
        self._cache = KernelCache(function) if "cache" in patches.ON else None
        if self._cache:
            self._native._cache = self._cache
            self._native._compile_for_args = self._compile_on_first_call

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        calls = _interpreted_calls.get()
        if calls is None:
            return self._native(*args, **kwargs)
        calls.append((self, args))
        return self.compiled_if(False)(*args, **kwargs)

    @functools.cached_property
    def holding_gil(self) -> "Kernel[P, R]":
        """A version of this kernel that keeps the GIL, for arguments whose methods use `call_back`.

        The two versions share their cache entries, so they must never be called with the same argument types.
        """
        return Kernel(self.python, holds_gil=True)

    def compiled_if(self, compiled: bool) -> Callable[P, R]:
        """Return this kernel if `compiled` is true, and otherwise its interpreted version.

        The interpreted version ignores NumPy's warnings, such as overflow, since compiled code gives none.
        """
        return self if compiled else np.errstate(all="ignore")(self.python)

    def call(self, *args: Any) -> compiling.Call:
        """Return a `Call` with the types of these arguments, so that the kernel can be compiled in advance."""
        return compiling.Call(self, tuple(map(self._native.typeof_pyval, args)))

    def is_compiled(self, types: tuple[Any, ...]) -> bool:
        """Return whether the code for these argument types is loaded, or is in the disk cache."""
        if types in self._native.overloads:
            return True
        return bool(self._cache and os.path.exists(self._cache.path(types, self._native.targetctx.codegen())))

    def load(self, types: tuple[Any, ...]) -> Any:
        """Return the compiled function for these argument types. It is compiled only if it is not cached."""
        return self._native.compile(types)

    def entry_point(self, *args: Any) -> Callable[..., R]:
        """Return the compiled function for arguments of exactly these types, which it does not check.

        Calling it saves Numba's dispatch, which can take longer than a small kernel.
        """
        key = _type_key(args)
        if key not in self._entry_points:
            self._entry_points[key] = self.load(self.call(*args).types)
        return self._entry_points[key]

    def _compile_on_first_call(self, *args: Any) -> Any:
        """Replace the method that Numba calls for new argument types, so that the compile server can be used."""
        if compiling.always_use_server:
            compiling.compile_now([self.call(*args)])
        return type(self._native)._compile_for_args(self._native, *args)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle a kernel by its name, so that the compile server imports it."""
        return pkgutil.resolve_name, (self._name,)


def _type_key(value: Any) -> object:
    """Return a key that differs whenever Numba's type does. Finding that type takes milliseconds for a tree."""
    if isinstance(value, np.ndarray):
        return type(value), value.dtype, value.ndim, value.flags.num
    if isinstance(value, tuple):
        return type(value), *map(_type_key, value)
    if value is None or isinstance(value, bool | float):
        return type(value)
    return numba.typeof(value)


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Decorate a function so that it is compiled, as a `Kernel`."""
    return Kernel(function)
