"""Child processes, files and folders, optional packages, and loading and trusting users' code."""
