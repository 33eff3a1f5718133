"""Seeded, invented data for tests."""

from dataclasses import replace

import numpy as np
import pandas as pd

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


def mixed(rows=150, width=520, seed=0):
    """Sparse: counts, negative numbers, gaps, labels and weights. The class is second."""
    random = np.random.default_rng(seed)
    y = random.permutation(rows) < rows / 5
    cells = random.poisson(0.04, (rows, width)).astype(float)
    cells[:, 5:15] += random.poisson(0.6, (rows, 10)) * y[:, None]
    cells[:, 0], cells[:, 1] = random.normal(y).round(2) + 0.0, y  # a sparse row cannot hold -0
    cells[:, 2], cells[:, 3] = random.integers(3, size=rows), cells[:, 3] > 0
    cells[:, 20:30] = 0 - 1.5 * cells[:, 20:30]
    cells[:, 2:][random.random((rows, width - 2)) < 0.003] = np.nan
    columns = [Attribute(f"w{j}") for j in range(width)]
    columns[1] = Attribute("outcome", "nominal", ("well", "ill"))
    columns[2] = Attribute("colour", "nominal", ("red", "green", "blue"))
    columns[3] = Attribute("flag", "nominal", ("no", "yes"))
    return Dataset(tuple(columns), cells, random.choice([1, 1, 2.0], rows), 1)


def notes(rows=200, seed=0, telling=True):
    random = np.random.default_rng(seed)
    ill, words = random.permutation(rows) < rows / 5, [f"word{j}" for j in range(800)]
    texts = [
        " ".join([*random.choice(words, 10), "Fièvre," * bool(own and telling), f"Name{seed}x{j}"])
        for j, own in enumerate(ill)
    ]
    texts[3] = None
    outcome = np.where(ill, "ill", "well")
    return pd.DataFrame({"age": random.normal(size=rows), "notes": texts, "outcome": outcome})
