"""The algorithms. They choose rows, weights and labels, and never know what a member is."""
