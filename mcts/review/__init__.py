"""Reviews a game: how it stood after each move, what each move cost, and what the dice gave."""
