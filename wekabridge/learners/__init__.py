"""The `Learner` interface, and the two libraries that serve it."""
