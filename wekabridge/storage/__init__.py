"""The model format: a versioned archive, independent of our module names, with no pickle."""
