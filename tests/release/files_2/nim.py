"""A game as a plain class. Open it with Tools > Plug-ins, or search it with `mcts.from_state(Nim())`."""


class Nim:
    """Take one, two or three stones in turn. Whoever takes the last one wins."""

    def __init__(self, stones=15, to_move=0):
        self.stones, self.to_move = stones, to_move

    def legal_moves(self):
        return [take for take in (1, 2, 3) if take <= self.stones]

    def play(self, move):
        return Nim(self.stones - move, 1 - self.to_move)

    @property
    def rewards(self):
        return (0, 1) if self.to_move == 0 else (1, 0)

    def __str__(self):
        return f"{'● ' * self.stones}\n{self.stones} left"
