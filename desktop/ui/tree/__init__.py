"""The search tree, drawn. The Tree page, stepping, Compare and export all use this one drawing."""
