"""Generated data of any size."""

import numpy as np
from scipy.sparse import coo_array

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.matrix import side_by_side

_CLASS = Attribute("class", "nominal", ("NO_EVENT", "EVENT"))


def generated(rows: int, rate: float, seed: int = 0, nominal: int = 4, width: int = 18) -> Dataset:
    """Five of the inputs say a little about the class."""
    random = np.random.default_rng(seed)
    y = random.permutation(rows) < round(rate * rows)
    X = random.normal(size=(rows, width))
    X[:, [0, 1, 2, 3, -1]] += 0.5 * y[:, None]
    numeric = width - nominal
    X[:, numeric:] = X[:, numeric:] > 0.5
    columns = (
        *(Attribute(f"x{j}") for j in range(numeric)),
        *(Attribute(f"x{j}", "nominal", ("no", "yes")) for j in range(numeric, width)),
        _CLASS,
    )
    return Dataset(columns, np.column_stack([X.round(3), y]), np.ones(rows), relation="generated")


def word_counts(rows: int, words: int, length: int = 140, rate: float = 0.05) -> Dataset:
    """Sparse counts by Zipf's law. One word in 30 of an event comes from a topic of 200 words."""
    random = np.random.default_rng(0)
    y, owners = random.permutation(rows) < round(rate * rows), np.repeat(np.arange(rows), length)
    shares = 1 / np.arange(3, words + 3)
    drawn = random.choice(words, len(owners), p=shares / shares.sum())
    topical = y[owners] & (random.random(len(owners)) < 1 / 30)
    drawn[topical] = random.choice(random.permutation(words)[:200], topical.sum())
    counts = coo_array((np.ones(len(owners)), (owners, drawn)), (rows, words))
    columns = (*(Attribute(f"w{j}") for j in range(words)), _CLASS)
    return Dataset(columns, side_by_side([counts, 1.0 * y]), np.ones(rows), relation="words")


def many_labels(rows: int, labels: int) -> Dataset:
    """Five columns of this many labels, beside five numbers."""
    data = generated(rows, 0.05, nominal=0, width=5)
    codes = np.random.default_rng(1).integers(labels, size=(rows, 5))
    names = tuple(f"label{k}" for k in range(labels))
    columns = (*(Attribute(f"kind{j}", "nominal", names) for j in range(5)), *data.columns)
    return Dataset(columns, np.column_stack([codes, data.matrix]), data.weights, relation="labels")


def followed_visits(rows: int) -> Dataset:
    """Four visits for each patient, with the days for which the patient was followed."""
    people, random = generated(rows // 4, 0.1), np.random.default_rng(1)
    days = random.integers(1, 1000, len(people))
    matrix = np.column_stack([np.arange(len(people)), days, people.matrix]).repeat(4, axis=0)
    matrix[:, 2:6] += random.normal(0, 0.1, (len(matrix), 4)).round(3)
    columns = (Attribute("patient_id"), Attribute("days"), *people.columns)
    return Dataset(columns, matrix, np.ones(len(matrix)), relation="visits")
