"""A selection rule and a final-move rule, for any game. A file may have either one alone."""

from math import sqrt


def selection_score(mean, visits, parent_visits, c):
    """UCB1 with a root in place of the logarithm, so it goes on exploring for longer."""
    return mean + c * sqrt(sqrt(parent_visits) / visits) / 2


def final_score(mean, visits):
    """Play the move whose mean is best even if it has been lucky."""
    return mean - 1 / sqrt(visits)
