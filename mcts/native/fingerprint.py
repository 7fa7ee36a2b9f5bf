"""A hash of all that goes into a kernel, taken from the code in memory. So it holds however the files change."""

import hashlib
import sys
from collections.abc import Iterator
from enum import Enum
from operator import itemgetter
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import numpy as np

# What this package teaches Numba is reached by no name, so its source counts as a whole, as it was imported.
_NATIVE = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_FIXED = {*sys.stdlib_module_names, "numba", "numpy", "scipy", "llvmlite", "msgspec"}


def fingerprint(*roots: object) -> str:
    """Of these functions and classes, and of every function and constant that they name, however indirectly."""
    digest, seen = hashlib.sha256(_NATIVE), dict[int, object]()
    waiting = list(roots)
    while waiting:
        value = waiting.pop()
        if isinstance(value, FunctionType | type):
            if id(value) in seen:
                digest.update(value.__qualname__.encode())
                continue
            seen[id(value)] = value
        text, parts = _describe(value)
        digest.update(text)
        waiting += parts
    return digest.hexdigest()


def _describe(value: object) -> tuple[bytes, list[object]]:
    """What identifies a value itself, and the values that it holds."""
    match value:
        case FunctionType() | type() if str(value.__module__).partition(".")[0] in _FIXED:
            return f"{value.__module__}.{value.__qualname__}".encode(), []
        case FunctionType():
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            named = _named(value.__globals__, sorted(_names(value.__code__)), set())
            return b"def", [value.__code__, value.__defaults__, vars(value).get("native"), *cells, *named]
        case CodeType():
            names = value.co_names, value.co_varnames, value.co_argcount
            return value.co_code + repr(names).encode(), list(value.co_consts)
        case type():
            members = [item for cls in value.__mro__[:-1] for item in vars(cls).items()]
            public = [item for item in members if not item[0].startswith("_")]
            return repr(getattr(value, "_fields", ())).encode(), [*sorted(public, key=itemgetter(0))]
        case Enum():
            return b"enum", [value.value]
        case tuple():
            return repr((len(value), getattr(value, "_fields", ()))).encode(), list(value)
        case frozenset():
            return repr(sorted(map(repr, value))).encode(), []
        case np.ndarray():
            return repr((value.dtype, value.shape)).encode() + value.tobytes(), []
        case int() | float() | complex() | str() | bytes() | np.generic() | np.dtype() | np.ufunc() | range():
            return repr(value).encode(), []
    # A function under a decorator, such as Numba's own. Nothing else can be compiled in.
    wrapped = getattr(value, "__wrapped__", None)
    return str(getattr(value, "__name__", type(value).__name__)).encode(), [wrapped] if wrapped else []


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def _named(scope: dict[str, object], names: list[str], entered: set[str]) -> Iterator[object]:
    """What these names stand for in a module, and in the modules that they name."""
    for name in names:
        value = scope.get(name)
        if not isinstance(value, ModuleType):
            yield from () if value is None else (value,)
        elif value.__name__.partition(".")[0] in _FIXED:
            yield value.__name__
        elif value.__name__ not in entered:
            entered.add(value.__name__)
            yield from _named(vars(value), names, entered)
