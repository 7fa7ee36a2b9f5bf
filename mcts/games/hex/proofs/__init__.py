"""What can be proven about a position: virtual connections by H-search, inferior cells, and a solver."""
