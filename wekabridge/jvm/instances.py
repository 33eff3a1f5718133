"""Arrays as Weka's `Instances`."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from wekabridge.jvm.runtime import java_array, java_class
from wekabridge.support.types import Floats, Ints

_CELLS_PER_CALL = 1 << 20


class Column(NamedTuple):
    """`labels` is None for a numeric column."""

    name: str
    labels: tuple[str, ...] | None = None
    weight: float = 1.0


def empty_instances(columns: Iterable[Column]) -> Any:
    """The last column is the class."""
    java = java_class("wekabridge.batch.Columns")()
    for name, labels, weight in columns:
        java.add(name, None if labels is None else list(labels), weight)
    return java.header()


def shared_rows(header: Any, X: Floats, y: Ints) -> Any:
    """The rows, held once in Java for every member to select from."""
    rows = java_class("wekabridge.batch.Table")(header, len(y))
    step = max(1, _CELLS_PER_CALL // (X.shape[1] + 1))
    for start in range(0, len(y), step):
        block = slice(start, start + step)
        rows.append(java_array(X[block].ravel(), np.float64), java_array(y[block], np.int32))
    return rows
