"""Decorators that turn plain Python into native code."""

import inspect
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

import numba
from numba.extending import overload, overload_method, register_jitable

from mcts.native.cache import KernelCache
from mcts.native.pipeline import SUBROUTINES, Pipeline
from mcts.native.references import Reference

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

# Without reference counts (_nrt) and Python's division checks, array code compiles to what C would.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": Pipeline}


def jitable(function: F) -> F:
    """Let compiled code call `function`, inlined. Called from Python, it is still plain Python."""
    register_jitable(**_OPTIONS)(function)
    return function


def subroutine(function: F) -> F:
    """Like `jitable`, for a large function that should not be copied into each caller."""
    SUBROUTINES.add(function)
    return jitable(function)


def compiled_as(native: Callable[..., Any]) -> Callable[[F], F]:
    """Give the decorated Python function a second body, which compiled code runs in its place."""

    def decorate(function: F) -> F:
        overload(function, jit_options=_OPTIONS, strict=False)(lambda *_: native)
        return function

    return decorate


def compile_method(template: Callable[..., Any]) -> None:
    """Let compiled code call the method of this name and signature on any `by_reference` class that has it.

    The class is known at compile time, so the call is inlined and one generic loop is specialised per class.
    """

    def choose(self: Any, *_: Any) -> Any:
        return getattr(self.instance_class, template.__name__, None)

    choose.__signature__ = inspect.signature(template)  # type: ignore[attr-defined]
    overload_method(Reference, template.__name__, jit_options=_OPTIONS, strict=False)(choose)


class Kernel(Generic[P, R]):
    """An entry point to native code. It releases the GIL, cannot allocate, and compiles on first call."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.python = function
        self.__doc__ = function.__doc__
        self._native = numba.njit(nogil=True, **_OPTIONS)(function)
        self._native._cache = KernelCache(function)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._native(*args, **kwargs)


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Make `function` a `Kernel`."""
    return Kernel(function)
