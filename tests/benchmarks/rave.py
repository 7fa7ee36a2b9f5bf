"""`rave` against `uct` on 11×11 Hex, at 0.1 s a move."""

from mcts import arena

if __name__ == "__main__":
    players = (arena.Player("RAVE", "rave"), arena.Player("UCT"))
    print(arena.table(arena.run(arena.Experiment("hex", players, games=100, budget={"seconds": 0.1}))))
