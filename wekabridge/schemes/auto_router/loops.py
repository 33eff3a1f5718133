"""The compiled loops of `Trees` and of `Additive`."""

import numpy as np
from numpy.typing import NDArray

from wekabridge.support.compiled import compiled
from wekabridge.support.types import Floats, Ints

#: Rows go down a tree in step, so that the processor need not wait for one before the next.
_ABREAST = 16


@compiled
def leaf_sums(
    X: NDArray[np.float32],
    roots: Ints,
    tested: Ints,
    thresholds: NDArray[np.float32],
    children: Ints,
    values: NDArray[np.float32],
) -> Floats:
    """The indices are unsigned, and are not checked here."""
    sums, nodes = np.zeros(len(X)), np.empty(_ABREAST, np.uint32)
    for root in roots:
        for start in range(0, len(X), _ABREAST):
            rows = X[start : start + _ABREAST]
            nodes[:] = root
            moved = True
            while moved:
                moved = False
                for i in range(len(rows)):
                    at = nodes[i]
                    nodes[i] = children[at, np.uint32(rows[i, tested[at]] > thresholds[at])]
                    moved |= nodes[i] != at
            for i in range(len(rows)):
                sums[start + i] += values[nodes[i]]
    return sums


@compiled
def add_derivatives(
    odds: Floats, labels: Ints, y: Floats, weights: Floats, folds: Ints, sums: Floats
) -> None:
    """The log-likelihood's slope and curvature, by label and model. `odds` is rows by models.

    `sums[0]` gets those of the rows that a model trains on, and `sums[1]` those of its own fold.
    """
    for row, label in enumerate(labels):
        for model in range(odds.shape[1]):
            risk, unseen = odds[row, model] / (1 + odds[row, model]), int(folds[row] == model)
            sums[unseen, 0, label, model] += weights[row] * (y[row] - risk)
            sums[unseen, 1, label, model] += weights[row] * risk * (1 - risk)


@compiled
def scale_odds(odds: Floats, labels: Ints, factors: Floats) -> None:
    for row, label in enumerate(labels):
        for model in range(odds.shape[1]):
            odds[row, model] *= factors[label, model]
