"""Generated data of any size."""

import numpy as np

from wekabridge.data.dataset import Attribute, Dataset


def generated(rows: int, rate: float, seed: int = 0, nominal: int = 4) -> Dataset:
    """18 inputs, of which five say a little about the class."""
    random = np.random.default_rng(seed)
    y = random.permutation(rows) < round(rate * rows)
    X = random.normal(size=(rows, 18))
    X[:, [0, 1, 2, 3, 17]] += 0.5 * y[:, None]
    numeric = 18 - nominal
    X[:, numeric:] = X[:, numeric:] > 0.5
    columns = (
        *(Attribute(f"x{j}") for j in range(numeric)),
        *(Attribute(f"x{j}", "nominal", ("no", "yes")) for j in range(numeric, 18)),
        Attribute("class", "nominal", ("NO_EVENT", "EVENT")),
    )
    return Dataset(columns, np.column_stack([X.round(3), y]), np.ones(rows), relation="generated")
