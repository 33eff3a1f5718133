"""Trees that scikit-learn grows, kept as plain arrays and walked all at once.

A stored model then needs no scikit-learn, and one row costs a few dozen array operations rather
than a call for each tree.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wekabridge.data.table import Header
from wekabridge.learners.sample import Sample
from wekabridge.sampling.bags import balanced_bags
from wekabridge.schemes.auto_router.base import Odds
from wekabridge.support.text import counted
from wekabridge.support.types import Floats, Ints

Singles = NDArray[np.float32]

#: More rows than this make a tree slower and larger, and the ensemble hardly better.
_MAX_BAG_ROWS = 10_000
#: Rows walked at a time, few enough for the processor's cache.
ROWS_AT_ONCE = 128
_STEPS_BETWEEN_SWEEPS = 5


class Grown(NamedTuple):
    """A scikit-learn `tree_`, what each of its nodes says, and the place of its first input."""

    tree: Any
    values: Floats
    first_input: int = 0


@dataclass(eq=False, repr=False)
class Trees(Odds):
    """The log-odds are `offset` plus the sum of the leaves.

    A row goes from node i to `children[i, 1]` if its input `tested[i]` exceeds `thresholds[i]`,
    and otherwise to `children[i, 0]`. A leaf is its own child.
    """

    kind = "trees"
    roots: Ints
    tested: Ints
    thresholds: Singles
    children: Ints
    values: Singles
    offset: float

    @classmethod
    def of(cls, grown: Sequence[Grown], offset: float) -> Trees:
        sizes = [len(part.values) for part in grown]
        roots = np.cumsum([0, *sizes[:-1]])
        tested = np.concatenate([np.maximum(g.tree.feature, 0) + g.first_input for g in grown])
        below = np.hstack([(g.tree.children_left, g.tree.children_right) for g in grown])
        children = np.where(below < 0, np.arange(len(tested)), below + np.repeat(roots, sizes))
        return cls(
            roots,
            tested.astype(np.int32),
            _rounded_down(np.concatenate([part.tree.threshold for part in grown])),
            np.ascontiguousarray(children.T, dtype=np.int32),
            np.concatenate([part.values for part in grown]).astype(np.float32),
            offset,
        )

    def log_odds(self, X: Floats) -> Floats:
        starts = range(0, len(X), ROWS_AT_ONCE)
        leaves = (self._leaves(X[i : i + ROWS_AT_ONCE].astype(np.float32)) for i in starts)
        sums = [self.values.take(part).sum(axis=1, dtype=np.float64) for part in leaves]
        return np.concatenate(sums) + self.offset

    def _leaves(self, X: Singles) -> Ints:
        """Rows by trees. Walks that have ended are swept out every few steps."""
        nodes = np.tile(self.roots, len(X))
        leaves, walking = np.empty_like(nodes), np.arange(len(nodes))
        starts = np.repeat(np.arange(len(X)) * X.shape[1], len(self.roots))
        while len(nodes):
            before = nodes
            for _ in range(_STEPS_BETWEEN_SWEEPS):
                above = X.take(starts + self.tested.take(nodes)) > self.thresholds.take(nodes)
                nodes = self.children.take(2 * nodes + above).astype(np.intp)
            leaves[walking] = nodes
            # Children follow their parent. Insisting on it ends every walk, even in a damaged file.
            going = np.flatnonzero((self.children.take(2 * nodes) > nodes) & (nodes > before))
            nodes, starts, walking = nodes.take(going), starts.take(going), walking.take(going)
        return leaves.reshape(len(X), -1)

    def describe(self, header: Header) -> str:
        return counted(len(self.roots), "tree")


def bag_ratio(sample: Sample, most: float) -> float:
    """Other rows for each event in a bag: `most`, if the data and the bag's size allow."""
    rest, events = sample.class_counts
    return float(max(1, min(most, rest / events, _MAX_BAG_ROWS / events - 1)))


def bags(sample: Sample, count: int, ratio: float) -> list[tuple[Ints, Floats]]:
    """Each bag's distinct rows, and how often each was drawn."""
    drawn = [bag.rows for bag in balanced_bags(sample, count, ratio)]
    stride = max(1, round(len(drawn[0]) / _MAX_BAG_ROWS))
    distinct = [np.unique(rows[::stride], return_counts=True) for rows in drawn]
    return [(rows, counts.astype(np.float64)) for rows, counts in distinct]


def grow(estimator: Any, X: Singles, y: NDArray[Any], weights: Floats) -> Any:
    """The estimator's `tree_`. On a small bag, checking arguments would take most of the time."""
    from sklearn import config_context

    with config_context(assume_finite=True, skip_parameter_validation=True):
        return estimator.fit(X, y, weights, check_input=False).tree_


def _rounded_down(thresholds: Floats) -> Singles:
    """A single-precision input exceeds the result exactly when it exceeds the threshold."""
    near = thresholds.astype(np.float32)
    return np.where(near > thresholds, np.nextafter(near, np.float32(-np.inf)), near)
