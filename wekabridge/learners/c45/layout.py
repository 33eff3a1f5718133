"""The arrays that hold a tree and its training rows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wekabridge.support.types import Floats, Ints

#: J48 takes weights and gains that differ by less than this as equal.
SLACK = 1e-6
#: No cut lies between values that are closer than this.
LEAST_GAP = 1e-5

#: What a node asks: nothing, whether a number exceeds `value`, which label a row has, or whether
#: it has the label `value`.
LEAF, THRESHOLD, EACH_LABEL, ONE_LABEL = range(4)
#: A node's children are the `branches` nodes from `first` on, and they come after it. `share` is
#: the part that it gets of a row whose value is missing at its parent.
NODE = np.dtype(
    [(name, np.int32) for name in ("kind", "column", "first", "branches")]
    + [("value", np.float64), ("share", np.float64)]
)
Nodes = NDArray[Any]


class TrainingRows(NamedTuple):
    """Distinct rows. `cells` is columns by rows, and `y` is negative where the class is missing.

    `order` lists the rows by each numeric column in turn, with missing values last. A row that was
    drawn several times has that many `copies`, and their total weight.
    """

    cells: Floats
    order: Ints
    y: Ints
    weights: Floats
    copies: Ints


class Rules(NamedTuple):
    """The shape of the data, and the options. `deviate` is the normal quantile of `confidence`."""

    label_counts: Ints
    classes: int
    min_leaf: int
    binary: bool
    mdl_correction: bool
    collapse: bool
    prune: bool
    raise_subtrees: bool
    confidence: float
    deviate: float
    laplace: bool
