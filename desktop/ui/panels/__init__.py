"""Charts, tables and controls that every game shares. They know no game."""
