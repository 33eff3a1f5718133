"""Arrays as Weka's `Instances`."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from wekabridge.jvm.runtime import java_array, java_class
from wekabridge.support.types import Ints, Matrix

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


def shared_rows(header: Any, X: Matrix, y: Ints) -> Any:
    """The rows, held once in Java for every member to select from. Sparse rows stay sparse."""
    rows = java_class("wekabridge.batch.Table")(header, len(y))
    step = max(1, _CELLS_PER_CALL * len(y) // (X.size + len(y) + 1))
    for start in range(0, len(y), step):
        block, labels = X[start : start + step], java_array(y[start : start + step], np.int32)
        if isinstance(block, np.ndarray):
            rows.append(java_array(block.ravel(), np.float64), labels)
        else:
            places = (java_array(part, np.int32) for part in (block.indices, block.indptr))
            rows.appendSparse(java_array(block.data, np.float64), *places, labels)
    return rows
