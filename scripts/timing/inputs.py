"""Generated data of any size."""

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset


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
        Attribute("class", "nominal", ("NO_EVENT", "EVENT")),
    )
    return Dataset(columns, np.column_stack([X.round(3), y]), np.ones(rows), relation="generated")
