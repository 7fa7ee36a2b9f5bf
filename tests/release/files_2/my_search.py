from helper import search  # noqa: F401
