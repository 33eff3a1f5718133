"""Many schemes, files or rows at a time."""
