"""How `mcts train` learns the policy's networks. Start reading at `selfplay.py`."""
