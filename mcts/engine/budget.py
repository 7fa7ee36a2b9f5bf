"""How long a search may run. The window, the arena and the command line all use this one model."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from mcts.engine.parameters import Parameters


class Budget(NamedTuple):
    """None is no limit. Of several limits, the first to be reached ends the search."""

    iterations: int | None = None
    seconds: float | None = None
    total_playouts: int | None = None

    @classmethod
    def of(cls, parameters: Parameters) -> "Budget":
        return cls(parameters.iterations, parameters.seconds, parameters.total_playouts)

    @property
    def limits(self) -> dict[str, Any]:
        """The limits that are set, by name."""
        return {name: limit for name, limit in self._asdict().items() if limit is not None}

    def given_to(self, parameters: Parameters) -> Parameters:
        """The same parameters with this budget in place of theirs. A halving stays spread over theirs."""
        if parameters.selection == "gumbel" and not self.iterations:
            parameters = msgspec.structs.replace(
                parameters, horizon=parameters.horizon or parameters.iterations
            )
        return msgspec.structs.replace(parameters, **self._asdict())

    def share_spent(self, iterations: int, seconds: float, playouts: int) -> float | None:
        """How far this much work has come towards the nearest limit: 1 or more ends the search."""
        done = zip((iterations, seconds, playouts), self, strict=True)
        return max((used / limit for used, limit in done if limit), default=None)


BUDGETS = Budget._fields
NO_BUDGET = Budget()


def overlay(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """Both sets of parameters. The later wins, and a later budget replaces an earlier one of any kind."""
    replaced = BUDGETS if any(later.get(name) is not None for name in BUDGETS) else ()
    return {**{name: value for name, value in earlier.items() if name not in replaced}, **later}
