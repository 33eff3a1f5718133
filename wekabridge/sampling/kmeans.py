"""k-means, giving the clusters of Weka's `SimpleKMeans -O` for the same seed."""

import numpy as np

from wekabridge.data.dataset import Floats
from wekabridge.data.table import Header
from wekabridge.randomness import JavaRandom
from wekabridge.sampling.space import Space, typical

_MAX_ROUNDS = 500


def k_means(
    header: Header, space: Space, X: Floats, weights: Floats, count: int, seed: int
) -> Floats:
    """The centres, in the data's units. There are fewer than `count` if some would be empty."""
    complete = np.asfortranarray(space.complete(X))
    points = np.asfortranarray(space.scale(complete))
    centres = _distinct_rows(complete, count, seed)
    groups = np.zeros(len(X), dtype=np.intp)
    for _ in range(_MAX_ROUNDS):
        previous, groups = groups, space.distances(points, space.scale(centres)).argmin(axis=0)
        columns = [
            typical(column, weights, groups, len(centres), labels)
            for column, labels in zip(complete.T, header.label_counts.tolist(), strict=True)
        ]
        centres = np.column_stack(columns)[np.bincount(groups, minlength=len(centres)) > 0]
        if np.array_equal(groups, previous):
            break
    return centres


def _distinct_rows(X: Floats, count: int, seed: int) -> Floats:
    order = np.arange(len(X))
    chosen: dict[tuple[float, ...], None] = {}
    for j, drawn in zip(order[::-1].copy(), JavaRandom(seed).below(order[::-1] + 1), strict=True):
        chosen[tuple(X[order[drawn]].tolist())] = None
        order[drawn] = order[j]
        if len(chosen) == count:
            break
    return np.array(list(chosen))
