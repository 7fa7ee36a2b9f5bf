"""How far past a budget of 0.1 s the slowest kinds of search run, on 19×19 Hex."""

import time

import mcts

SEARCHES = [
    ("uct", {}),
    ("biased", {"playouts": 500}),
    ("biased", {"playouts": 1000, "expansion": "all_simulated", "temperature": 0.5}),
    ("strongest", {}),
    ("strongest", {"playouts": 1000, "examine_after": 1}),
    ("biased", {"playouts": 500, "threads": 2}),
    ("biased", {"playouts": 500, "threads": 64}),
    ("strongest", {"threads": 8, "parallel": "independent"}),
    ("strongest", {"threads": 64, "parallel": "independent"}),
]

if __name__ == "__main__":
    position = mcts.new_game("hex", size=19).play("j10", "k8", "h9", "g12", "m7", "l11")
    for variant, features in SEARCHES:
        late = []
        for seed in range(8):
            started = time.perf_counter()
            mcts.search(position, variant, seconds=0.1, seed=seed, **features)
            late.append(time.perf_counter() - started - 0.1)
        print(f"{max(late[1:]) * 1000:5.0f} ms at worst: {variant} {features}")
