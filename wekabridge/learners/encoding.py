"""Cells as the plain numbers that scikit-learn takes."""

import numpy as np

from wekabridge.data.table import Header
from wekabridge.support.types import Floats


def one_hot(header: Header, X: Floats) -> Floats:
    """Each nominal column becomes one column for each label, all 0 where it is missing."""
    if not header.label_counts.any():
        return X
    source = np.repeat(np.arange(X.shape[1]), np.maximum(header.label_counts, 1))
    label = np.arange(len(source)) - np.searchsorted(source, source)
    wide = X.take(source, axis=1)
    return np.where(header.label_counts[source] > 0, wide == label, wide)


def medians(X: Floats) -> Floats:
    """Of each column's present values; 0 for a column that has none."""
    ordered = np.sort(X, axis=0)
    present = len(X) - np.isnan(X).sum(axis=0)
    columns = np.arange(X.shape[1])
    middle = (ordered[(present - 1) // 2, columns] + ordered[present // 2, columns]) / 2
    return np.where(present > 0, middle, 0)


def filled(X: Floats, fill: Floats | None) -> Floats:
    return X if fill is None else np.where(np.isnan(X), fill, X)
