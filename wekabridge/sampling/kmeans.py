"""k-means, giving the clusters of Weka's `SimpleKMeans -O` for the same seed."""

import numpy as np

from wekabridge.data.table import Header
from wekabridge.sampling.space import Space
from wekabridge.support.randomness import JavaRandom
from wekabridge.support.types import Floats, Ints, Mask, plain

_MAX_ROUNDS = 500


def k_means(
    header: Header, space: Space, X: Floats, weights: Floats, count: int, seed: int
) -> Floats:
    """The centres, in the data's units. There are fewer than `count` if some would be empty."""
    from wekabridge.sampling.distances import assign

    complete = space.complete(X)
    points, averages = (
        plain(space.scale(complete)),
        _Averages(complete, weights, header.label_counts),
    )
    centres = _distinct_rows(complete, count, seed)
    groups, lead, drift = np.zeros(len(X), dtype=np.uint32), np.zeros(len(X)), np.zeros(count)
    for _ in range(_MAX_ROUNDS):
        scaled = space.scale(centres)
        changed = assign(points, scaled, header.label_counts > 0, drift, lead, groups)
        centres, inhabited = averages.of(groups, len(centres))
        moves = np.sqrt(space.distances(space.scale(centres), scaled).diagonal())
        drift = moves + moves.max()
        if not inhabited.all():
            centres, lead[:] = centres[inhabited], 0
        if not changed:
            break
    return centres


class _Averages:
    """Each group's weighted means and modes.

    A group has a sum for each numeric column, one of its weight, and one for each label.
    """

    def __init__(self, X: Floats, weights: Floats, label_counts: Ints) -> None:
        self._nominal, self._weights = label_counts > 0, plain(weights)
        self._numbers = plain(X[:, ~self._nominal])
        self._starts = np.cumsum([self._numbers.shape[1], 1, *label_counts[self._nominal]])
        codes = np.column_stack([np.zeros(len(X)), X[:, self._nominal]])
        self._slots = plain(self._starts[:-1] + codes, np.uint32)

    def of(self, groups: Ints, count: int) -> tuple[Floats, Mask]:
        """The averages, and which groups have rows."""
        from wekabridge.sampling.distances import add_rows

        sums, averages = np.zeros((count, self._starts[-1])), np.empty((count, len(self._nominal)))
        add_rows(self._numbers, self._slots, self._weights, groups, sums)
        numbers, sizes, *by_label = np.hsplit(sums, self._starts[:-1])
        averages[:, ~self._nominal] = numbers / np.where(sizes > 0, sizes, 1)
        for j, weights in zip(np.flatnonzero(self._nominal), by_label, strict=True):
            averages[:, j] = weights.argmax(axis=1)
        return averages, sizes[:, 0] > 0


def _distinct_rows(X: Floats, count: int, seed: int) -> Floats:
    order = np.arange(len(X))
    chosen: dict[tuple[float, ...], None] = {}
    for j, drawn in zip(order[::-1].copy(), JavaRandom(seed).below(order[::-1] + 1), strict=True):
        chosen[tuple(X[order[drawn]].tolist())] = None
        order[drawn] = order[j]
        if len(chosen) == count:
            break
    return np.array(list(chosen))
