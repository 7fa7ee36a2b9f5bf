"""Users' code and the files that it reads: knowing it, trusting it and loading it."""
