"""The class under which a plug-in's game is compiled: the game's own, with the plug-in's methods put in."""

import functools
import pkgutil
from typing import Any

from mcts.plugins.modules import module_of
from mcts.system.code import Code


def with_hooks(game: Any, code: Code, hooks: tuple[str, ...]) -> Any:
    """These hooks take the place of any that another plug-in has put in."""
    if not hasattr(game, "_fields"):
        return game  # an ordinary class, which is never compiled
    original: Any = getattr(game, "without_hooks", type(game))
    return _subclass(original, code, hooks)._make(game)


@functools.cache
def _subclass(original: Any, code: Code, hooks: tuple[str, ...]) -> Any:
    """Numba tells tuples apart by name, so an edited plug-in would run its old code under its old name."""
    module = module_of(code)
    name = f"{original.__module__}:{original.__qualname__}"
    members = {
        **{hook: getattr(module, hook) for hook in hooks},
        **({"without_hooks": original} if hooks else {}),
        "remake": (_remake, (original if "remake" in vars(original) else name, code, hooks)),
        "__module__": module.__name__,
        "__slots__": (),
    }
    return type(f"{original.__name__}_{module.__name__}", (original,), members)


def _remake(original: Any, code: Code, hooks: tuple[str, ...]) -> Any:
    """The same class in the process that compiles for this one."""
    module = module_of(code)
    if isinstance(original, str) and "<locals>" in original:  # made by a function, so it has no address
        original = type(module.SPEC.create(module.SPEC.options()))
    elif isinstance(original, str):
        original = pkgutil.resolve_name(original)
    return _subclass(original, code, hooks)
