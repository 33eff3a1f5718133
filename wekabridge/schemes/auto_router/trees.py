"""Trees that a library grows, kept as plain arrays so that a stored model needs no library."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wekabridge.data.matrix import as_dense, columns_of, is_sparse
from wekabridge.data.table import Header
from wekabridge.learners.sample import Sample
from wekabridge.sampling.bags import balanced_bags
from wekabridge.schemes.auto_router.base import LogOddsModel
from wekabridge.support.text import counted
from wekabridge.support.types import Floats, Ints, Matrix, plain

Singles = NDArray[np.float32]

#: More rows than this make a tree slower and larger, and the ensemble hardly better.
_MAX_BAG_ROWS = 10_000
#: Rows walked at a time, few enough for the processor's cache.
ROWS_AT_ONCE = 512


class TreeArrays(NamedTuple):
    """One tree. `children` is the left and the right child of each node, or negative at a leaf."""

    tested: Ints
    thresholds: Floats
    children: Ints
    values: Floats


@dataclass(eq=False, repr=False)
class Trees(LogOddsModel):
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
    def of(cls, grown: Sequence[TreeArrays], offset: float) -> Trees:
        sizes = [len(part.values) for part in grown]
        roots = np.cumsum([0, *sizes[:-1]])
        tested, thresholds, below, values = (np.hstack(parts) for parts in zip(*grown, strict=True))
        children = np.where(below < 0, np.arange(len(tested)), below + np.repeat(roots, sizes))
        return cls(
            roots,
            np.where(below[0] < 0, 0, tested).astype(np.int32),
            _rounded_down(thresholds),
            np.ascontiguousarray(children.T, dtype=np.int32),
            values.astype(np.float32),
            offset,
        )

    def log_odds(self, X: Matrix) -> Floats:
        from wekabridge.schemes.auto_router.loops import leaf_sums

        (roots, tested, *arrays), inputs = self._checked
        if X.shape[1] < inputs:
            raise IndexError("a tree tests an input that the model does not have")
        if is_sparse(X):
            used, places = np.unique(tested, return_inverse=True)
            X, tested = columns_of(X, used), plain(places, np.uint32)
        blocks = (as_dense(X[i : i + ROWS_AT_ONCE]) for i in range(0, X.shape[0], ROWS_AT_ONCE))
        sums = [leaf_sums(plain(block, np.float32), roots, tested, *arrays) for block in blocks]
        return np.concatenate(sums) + self.offset

    @cached_property
    def _checked(self) -> tuple[Any, int]:
        """The arrays for the walk, and the number of inputs. No file can make the walk stray."""
        roots, tested, children = (
            plain(part, np.int32).view(np.uint32)
            for part in (self.roots, self.tested, self.children)
        )
        thresholds, values = plain(self.thresholds, np.float32), plain(self.values, np.float32)
        count, own = len(values), np.arange(len(values))[:, None]
        shaped = children.shape == (count, 2) and tested.shape == thresholds.shape == (count,)
        if not (shaped and (own <= children).all() and max(children.max(), roots.max()) < count):
            raise IndexError("the nodes of a tree do not fit together")
        return (roots, tested, thresholds, children, values), int(tested.max()) + 1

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
