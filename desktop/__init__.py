"""The `mcts-lab` window. It holds no rules and no search."""

import PySide6.QtWidgets  # noqa: F401 - pyqtgraph and QtAwesome take whichever Qt is loaded first
