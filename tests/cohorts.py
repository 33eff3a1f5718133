"""Seeded, invented data for tests."""

from dataclasses import replace

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset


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


def with_column(data, cells, name="extra", labels=(), kind="nominal"):
    """With one more column, in front."""
    column = Attribute(name, kind, tuple(labels)) if len(labels) else Attribute(name)
    matrix = np.column_stack([cells, data.matrix])
    return Dataset((column, *data.columns), matrix, data.weights, relation=data.relation)


def repeated(data, times=2):
    return replace(
        data, matrix=np.tile(data.matrix, (times, 1)), weights=np.tile(data.weights, times)
    )


def visits(counts=(150, 30), times=4, *, seed=0, shift=0.0, name="patient_id", text=False):
    """Each person's visits in a run, under their number. They differ by a little noise."""
    people, random = cohort(counts, seed=seed, shift=shift), np.random.default_rng(seed + 1000)
    matrix = np.repeat(people.matrix, times, axis=0)
    matrix[:, :3] += random.normal(0, 0.05, (len(matrix), 3)).round(3)
    data = Dataset(people.columns, matrix, np.ones(len(matrix)), relation="visits")
    labels = [f"P{j}" for j in range(len(people))] if text else ()
    return with_column(data, np.repeat(np.arange(len(people)), times), name, labels)
