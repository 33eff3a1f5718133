"""A package, so that no installed library that ships a `tests` folder takes its place."""
