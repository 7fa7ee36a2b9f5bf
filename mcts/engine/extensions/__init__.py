"""What the search can do beyond plain UCT: a file each, called by name from a phase, and off unless asked for."""
