"""The `mcts-lab` window, in five layers: features, shell, boards, ui and session. It holds no rules and no search."""

import PySide6  # noqa: F401 - pyqtgraph and QtAwesome take whichever Qt is loaded first
