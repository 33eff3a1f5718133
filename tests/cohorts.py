"""Seeded, invented data for tests."""

import numpy as np

from wekabridge.data.dataset import Attribute, Dataset


def cohort(counts=(180, 20), *, seed=0, gaps=0.0, weighted=False, unlabelled=0, shift=1.5):
    """Three numeric columns and a nominal one, with `counts` rows of each class."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.repeat(np.arange(len(counts)), counts))
    numbers = random.normal(size=(len(y), 3))
    numbers[:, 0] += shift * (y % 2)
    numbers[:, 1] += shift * (y // 2)
    colour = np.where(random.random(len(y)) < 0.2 * shift, y % 3, random.integers(0, 3, len(y)))
    matrix = np.column_stack([numbers.round(3), colour, y])
    matrix[:, :-1][random.random((len(y), 4)) < gaps] = np.nan
    matrix[:unlabelled, -1] = np.nan
    columns = (
        *map(Attribute, ("dose", "age", "noise")),
        Attribute("colour", "nominal", ("red", "green", "blue")),
        Attribute("outcome", "nominal", ("well", "ill", "worse", "gone")[: len(counts)]),
    )
    weights = random.choice([0.5, 1, 1, 2.25], len(y)) if weighted else np.ones(len(y))
    return Dataset(columns, matrix, weights, relation="invented")


def awkward(seed=0):
    """Three classes, missing values, rows without a class, and row weights."""
    return cohort((170, 45, 25), seed=seed, gaps=0.06, weighted=True, unlabelled=5)
