"""The main window, its menus and commands, and the tab that serves every game. Features plug into it."""
