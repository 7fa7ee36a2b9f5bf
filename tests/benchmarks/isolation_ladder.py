"""Each level of Isolation against the one below it, and the random mover against Beginner."""

from itertools import pairwise

from mcts import arena

if __name__ == "__main__":
    ladder = [arena.Player(name, level=name) for name in ("Expert", "Novice", "Beginner")]
    for pair in pairwise([*ladder, arena.Player("Random", script="random")]):
        print(arena.table(arena.run(arena.Experiment("isolation", pair, games=200))), end="\n\n")
