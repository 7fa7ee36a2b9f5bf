"""What boards, the shell and features are built from: the theme, painting, widgets, charts and the tree."""
