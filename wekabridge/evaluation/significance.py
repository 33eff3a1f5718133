"""Nadeau and Bengio's corrected resampled t-test between two schemes, and ranks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekabridge.support.types import Floats


@dataclass(frozen=True)
class PairedTest:
    """`difference` is the mean of first minus second over the `pairs` where both are defined.

    `low` and `high` are its 95% limits and `p` is two-sided. They are NaN with under two pairs.
    """

    difference: float
    low: float
    high: float
    p: float
    pairs: int


def corrected_t_test(first: Floats, second: Floats, test_ratio: float) -> PairedTest:
    """Compare two schemes' values on the same folds of one or more cross-validations.

    Training sets overlap, so the variance gains a term: `test_ratio`, test over training rows.
    """
    from scipy.special import stdtr, stdtrit

    differences = np.asarray(first, dtype=float) - np.asarray(second, dtype=float)
    differences = differences[~np.isnan(differences)]
    n = len(differences)
    mean = float(differences.mean()) if n else math.nan
    if n < 2:
        return PairedTest(mean, math.nan, math.nan, math.nan, n)
    error = math.sqrt((1 / n + test_ratio) * differences.var(ddof=1))
    p = float(2 * stdtr(n - 1, -abs(mean) / error)) if error else float(mean == 0)
    half = float(stdtrit(n - 1, 0.975)) * error
    return PairedTest(mean, mean - half, mean + half, p, n)


def holm(p_values: Sequence[float]) -> Floats:
    """Holm's adjustment for making several tests. A NaN is no test, and stays."""
    adjusted = np.array(p_values, dtype=float)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    scaled = adjusted[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted


def ranks(values: Floats) -> Floats:
    """1 for the largest. Ties share their mean rank, and NaN comes last."""
    _, level, tied = np.unique(
        -np.nan_to_num(values, nan=-np.inf), return_inverse=True, return_counts=True
    )
    return (np.cumsum(tied) - (tied - 1) / 2)[level]
