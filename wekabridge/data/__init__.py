"""Data sets, and the files that hold them."""
