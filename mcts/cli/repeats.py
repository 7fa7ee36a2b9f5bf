"""A flag that takes one value is refused a second, where Typer would keep the last and say nothing."""

import copy
from typing import Any

from typer.core import TyperCommand, TyperOption


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        single = [flag for flag in self.params if isinstance(flag, TyperOption) and not flag.multiple]
        collecting = copy.copy(self)
        collecting.params = [_collecting(each) if each in single else each for each in self.params]
        given = collecting.make_parser(ctx).parse_args(list(args))[0]
        for flag in single:
            values = given.get(flag.name or "")
            if isinstance(values, list) and len(different := list(dict.fromkeys(values))) > 1:
                if flag.is_flag:
                    raise ValueError(f"{flag.opts[0]} and {flag.secondary_opts[0]} contradict each other")
                raise ValueError(
                    f"{flag.opts[0]} is given twice, as {different[0]!r} and as {different[1]!r}; "
                    "it takes one value"
                )
        return super().parse_args(ctx, args)


def _collecting(flag: Any) -> Any:
    twin = copy.copy(flag)
    twin.multiple = True
    return twin
