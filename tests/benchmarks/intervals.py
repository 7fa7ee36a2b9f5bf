"""How often the 95% interval covers the true win rate, in simulated matches. It should be about 95%."""

from random import Random

from mcts.arena.statistics import win_rate

MATCHES = 4000
LENGTHS = (20, 100, 400)

# A player's chance in a decisive game; the share of draws; the share of openings that win for one seat,
# whoever sits there; and the share that give both games to the same player.
CASES = {
    "even": (0.5, 0, 0, 0),
    "65%": (0.65, 0, 0, 0),
    "90%": (0.9, 0, 0, 0),
    "98%": (0.98, 0, 0, 0),
    "half are draws": (0.6, 0.5, 0, 0),
    "half the openings decide": (0.6, 0, 0.5, 0),
    "half the pairs go one way": (0.6, 0, 0, 0.5),
}


def coverage(games, chance, draws, decided, together):
    random, truth = Random(1), 0.5 + (chance - 0.5) * (1 - draws) * (1 - decided)

    def game():
        return 0.5 if random.random() < draws else float(random.random() < chance)

    def pair():
        if random.random() < decided:
            return 1.0, 0.0
        return (game(),) * 2 if random.random() < together else (game(), game())

    rates = (win_rate([pair() for _ in range(games // 2)]) for _ in range(MATCHES))
    return sum(rate.low <= truth <= rate.high for rate in rates) / MATCHES


def main():
    print(f"{MATCHES:,} matches each".ljust(28), *(f"{games:4} games" for games in LENGTHS))
    everything = []
    for name, case in CASES.items():
        covered = [coverage(games, *case) for games in LENGTHS]
        print(name.ljust(28), *(f"{share:10.1%}" for share in covered))
        everything += covered
    print(
        f"Mean {sum(everything) / len(everything):.1%}, from {min(everything):.1%} to {max(everything):.1%}"
    )


if __name__ == "__main__":
    main()
