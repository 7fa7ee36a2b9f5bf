"""A game in progress: its document, what happens next, and the search. No widgets, so it needs no screen."""
