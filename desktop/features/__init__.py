"""Each module or package here has an `install(window)`, which the main window finds and calls at start-up."""
