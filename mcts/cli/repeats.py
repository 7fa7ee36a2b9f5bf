"""A second value for a setting that takes one, of which Typer would keep the last and say nothing."""

import copy
import sys
from typing import Any

from typer.core import TyperCommand, TyperOption

_NEVER_MEANT_TO_REPLACE = ("--plugin",)
ORDER = "mcts.order"
"""Its key in the context's `meta`: the names of the arguments, as often and in the order that they were given."""


def tell(name: str, values: list[str]) -> None:
    """Scripts append a flag to override an earlier one, so the last counts, unless both were surely wanted."""
    repeated = f"{name} is given as {' and as '.join(map(repr, values))}"
    if name in _NEVER_MEANT_TO_REPLACE:
        raise ValueError(f"{repeated}, but it takes one value")
    print(f"mcts: {repeated}; only the last counts", file=sys.stderr)


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        single = [flag for flag in self.params if isinstance(flag, TyperOption) and not flag.multiple]
        collecting = copy.copy(self)
        collecting.params = [_collecting(each) if each in single else each for each in self.params]
        given, _, order = collecting.make_parser(ctx).parse_args(list(args))
        ctx.meta[ORDER] = [each.name for each in order]
        for flag in single:
            values = given.get(flag.name or "")
            if isinstance(values, list) and len(set(values)) > 1:
                if flag.is_flag:
                    values = [flag.opts[0] if value else flag.secondary_opts[0] for value in values]
                tell(flag.opts[0], values)
        return super().parse_args(ctx, args)


def _collecting(flag: Any) -> Any:
    twin = copy.copy(flag)
    twin.multiple = True
    return twin
