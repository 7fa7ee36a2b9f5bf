"""The `mcts-lab` window, in five layers: features, shell, boards, ui and session. It holds no rules and no search."""

import PySide6  # noqa: F401 - pyqtgraph and QtAwesome take whichever Qt is loaded first

from mcts.moved import redirect

# Extensions may import these modules straight from `desktop`, as in `desktop.widgets`.
_SHORT_PATHS = {
    "shell": "tab window",
    "ui": "board cells editor formatting painting panels theme view widgets "
    "panels.chart panels.form panels.parameters panels.players",
    "session": "controller live preferences seats status tasks worker",
}
_BOARDS = ("", ".dungeon", ".generic", ".hex", ".isolation", ".shutthebox", ".tictactoe")
redirect(
    {
        f"desktop.{name}": f"desktop.{layer}.{name}"
        for layer, names in _SHORT_PATHS.items()
        for name in names.split()
    }
    | {f"desktop.tabs{name}": f"desktop.boards{name}" for name in _BOARDS}
)
