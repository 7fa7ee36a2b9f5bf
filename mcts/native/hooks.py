"""Where this package reaches into Numba's private parts, each for a gain that docs/measurements.md gives.

The search works without them. MCTS_LAB_HOOKS_OFF names those to leave out, with commas between, or is "all".
"""

import os

ALL = ("cache", "fragments", "pruning", "shortcuts", "uncounted")

_off = os.environ.get("MCTS_LAB_HOOKS_OFF", "").replace(",", " ").split()
if unknown := set(_off) - {*ALL, "all"}:
    raise ValueError(f"MCTS_LAB_HOOKS_OFF names {min(unknown)!r}; there are: all, {', '.join(ALL)}")

ON = frozenset() if "all" in _off else frozenset(ALL) - set(_off)
