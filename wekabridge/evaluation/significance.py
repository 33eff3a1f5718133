"""Measures fold by fold, and Nadeau and Bengio's corrected resampled t-test between them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekabridge.data.table import usable
from wekabridge.evaluation.runner import Run
from wekabridge.jvm.evaluation import weka_measures
from wekabridge.support.types import Floats, Mask

#: More is better in each. Recall, precision, F and AUC are the rare class's against the rest.
MEASURES = ("g_mean", "auc", "recall", "specificity", "precision", "f_measure", "accuracy")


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


def corrected_t_test(first: Floats, second: Floats, folds: int) -> PairedTest:
    """Compare two schemes' values on the same folds of one or more `folds`-fold cross-validations.

    Training sets overlap, so the variance gains a term in the ratio of test rows to training rows.
    """
    from scipy.special import stdtr, stdtrit

    differences = np.asarray(first, dtype=float) - np.asarray(second, dtype=float)
    differences = differences[~np.isnan(differences)]
    n = len(differences)
    mean = float(differences.mean()) if n else math.nan
    if n < 2:
        return PairedTest(mean, math.nan, math.nan, math.nan, n)
    error = math.sqrt((1 / n + 1 / (folds - 1)) * differences.var(ddof=1))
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


def fold_measures(*runs: Run) -> dict[str, Floats]:
    """Each of MEASURES for each fold, run after run. NaN is undefined.

    A fold without a rare row has no recall, F, G-mean or AUC, so a paired test leaves it out.
    """
    return _by_name([_of_rows(run, run.fold == j) for run in runs for j in range(run.job.folds)])


def pooled_measures(*runs: Run) -> dict[str, Floats]:
    """Each of MEASURES for each run, over all its rows at once, as `evaluate` measures."""
    return _by_name([_of_rows(run, run.fold >= 0) for run in runs])


def ranks(values: Floats) -> Floats:
    """1 for the largest. Ties share their mean rank, and NaN comes last."""
    _, level, tied = np.unique(
        -np.nan_to_num(values, nan=-np.inf), return_inverse=True, return_counts=True
    )
    return (np.cumsum(tied) - (tied - 1) / 2)[level]


def _by_name(rows: list[dict[str, float]]) -> dict[str, Floats]:
    return {name: np.array([row.get(name, math.nan) for row in rows]) for name in MEASURES}


def _of_rows(run: Run, among: Mask) -> dict[str, float]:
    table, rare = run.job.table, run.rare_class
    rows = among & usable(table.y, table.weights)
    if not rows.any():
        return {}
    scores = run.prediction.scores[rows]
    found = weka_measures(table.y[rows], table.weights[rows], scores, rare)
    confusion = found["confusion"]
    true, called, hits = confusion.sum(axis=1), confusion.sum(axis=0), confusion[rare, rare]
    others = np.arange(len(true)) != rare
    present = sorted(run.classes_by_rarity)
    with np.errstate(invalid="ignore"):
        recalls = confusion.diagonal() / true
        return {
            "g_mean": np.prod(recalls[present]) ** (1 / len(present)),
            "auc": found["auc"] if true[rare] and true[others].any() else math.nan,
            "recall": recalls[rare],
            "specificity": confusion[others][:, others].sum() / true[others].sum(),
            "precision": hits / called[rare],
            # Weka's F is undefined when every rare row is missed, which would drop the worst folds.
            "f_measure": 2 * hits / (true[rare] + called[rare]) if true[rare] else math.nan,
            "accuracy": confusion.trace() / true.sum(),
        }
