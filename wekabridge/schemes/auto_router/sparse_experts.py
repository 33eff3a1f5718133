"""The linear experts of a wide, sparse table, such as counts of words.

There are too many inputs for the one fit with leave-one-out scores that `ridge` makes. So each fold
has a fit of its own, and the model is their average.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from wekabridge.data.matrix import as_sparse, with_stored
from wekabridge.data.table import Header
from wekabridge.learners.sample import Sample
from wekabridge.sampling.held_out import timeless_folds
from wekabridge.schemes.auto_router.base import (
    SPARSE,
    ExpertFit,
    inputs_of_kind,
    log_loss,
    prior_log_odds,
    sigmoid,
)
from wekabridge.schemes.auto_router.smooth import Linear
from wekabridge.support.parallel import pmap
from wekabridge.support.types import Floats, Ints, Matrix

_FOLDS = 5
#: Prior variances of the log-odds that the sparse inputs add to a row, from faint to decisive.
_VARIANCES = (0.3, 3, 30, 300)
#: The same for the ordinary inputs together.
_ORDINARY_VARIANCE = 3
_NEWTON_STEPS = 20
_CONJUGATE_STEPS = 30
#: Of the loss, for one more step to be worth its time.
_TOLERANCE = 0.01
_MOST_TELLING = 300


@dataclass(eq=False, repr=False)
class UnitLinear(Linear):
    """A plane in tf-idf: the inputs with `rarities` are multiplied by those, then to length 1."""

    kind = "unit-linear-odds"
    rarities: Floats

    def log_odds(self, X: Matrix) -> Floats:
        return super().log_odds(_to_unit_length(X, self.rarities))

    def describe(self, header: Header) -> str:
        return f"{super().describe(header)}, in tf-idf"


def tf_idf_linear(sample: Sample) -> ExpertFit:
    """Ridge logistic regression on tf-idf, for evidence that is spread over many inputs."""
    X, sparse = as_sparse(sample.table.X), inputs_of_kind(sample, SPARSE)
    rows = np.bincount(X.indices, minlength=X.shape[1])
    rarities = sparse * (1 + np.log((1 + len(sample)) / (1 + rows)))
    plane, held_out = _ridge(_to_unit_length(X, rarities), sample, lambda _: np.ones(len(sparse)))
    return ExpertFit(UnitLinear(plane.coefficients, plane.intercept, rarities), held_out)


def naive_bayes_linear(sample: Sample) -> ExpertFit:
    """After Wang and Manning: the penalty spares the inputs that naive Bayes finds telling."""

    def log_ratios(rows: Sample) -> Floats:
        rest, events = _class_sums(rows)
        # An input's rate among the events is drawn towards its rate in all the rows.
        share = events.sum() / max(rest.sum() + events.sum(), 1e-300) or 0.5
        return np.abs(
            np.log((events / share + 1 / share) / (rest / (1 - share + 1e-9) + 1 / share))
        )

    return ExpertFit(*_ridge(as_sparse(sample.table.X), sample, log_ratios))


def telling_columns(sample: Sample) -> Ints:
    """The ordinary inputs, and the sparse ones that gain the most log-likelihood alone."""
    from scipy.special import xlogy

    sums, shares = _class_sums(sample), sample.class_weights[:, None] / sample.w.sum()
    gains = xlogy(sums, sums / np.maximum(sums.sum(axis=0) * shares, 1e-300)).sum(axis=0)
    sparse = inputs_of_kind(sample, SPARSE)
    ranked = np.argsort(np.where(sparse, -gains, -np.inf), kind="stable")
    return np.sort(ranked[: np.count_nonzero(~sparse) + _MOST_TELLING])


def _class_sums(sample: Sample) -> Floats:
    """Classes by inputs: the weight of the rows in which a sparse input is not zero."""
    X = as_sparse(sample.table.X)
    by_class = [np.bincount(sample.rows, sample.w * (sample.y == c), X.shape[0]) for c in (0, 1)]
    return np.asarray(np.array(by_class) @ with_stored(X, np.ones(X.size))) * inputs_of_kind(
        sample, SPARSE
    )


def _to_unit_length(X: Any, rarities: Floats) -> Any:
    X = as_sparse(X)
    weighted, rows = (
        X.data * rarities[X.indices],
        np.repeat(np.arange(X.shape[0]), np.diff(X.indptr)),
    )
    lengths = np.sqrt(np.bincount(rows, weighted**2, X.shape[0]))
    return with_stored(
        X, np.divide(weighted, lengths[rows], out=X.data.copy(), where=weighted != 0)
    )


def _ridge(X: Any, sample: Sample, spreads: Callable[[Sample], Floats]) -> tuple[Linear, Floats]:
    """Ever weaker penalties, while the held-out loss falls.

    `spreads` gives each sparse input's prior deviation, up to a factor, from a fold's rows.
    """
    prior, folds = prior_log_odds(sample), timeless_folds(sample, _FOLDS)
    # The fold that holds out a lone event has nothing to learn from, and stays at the prior.
    folds = [fold for fold in folds if sample.take(fold.train).class_counts.all()]
    fits = [_Fit(X, sample, fold.train, spreads(sample.take(fold.train))) for fold in folds]
    best = Linear(np.zeros(X.shape[1]), prior), np.full(len(sample), prior)
    least = np.inf
    for variance in _VARIANCES if folds else ():
        planes, held_out = pmap(partial(_Fit.at, variance=variance), fits), best[1].copy()
        for fold, plane in zip(folds, planes, strict=True):
            held_out[fold.test] = plane.log_odds(X)[fold.test]
        if (loss := log_loss(held_out, sample.y, sample.w)) >= least:
            break
        coefficients = np.mean([plane.coefficients for plane in planes], axis=0)
        intercept = float(np.mean([plane.intercept for plane in planes]))
        best, least = (Linear(coefficients, intercept), held_out), loss
    return best


class _Fit:
    """Logistic regression by Newton's method with conjugate gradients. Each fit starts the next."""

    def __init__(self, X: Any, sample: Sample, train: Ints, spreads: Floats) -> None:
        """The rows outside `train` get no weight, so that the folds can share X."""
        self._X, self._y, self._w = X, sample.y, np.isin(sample.rows, train) * sample.w
        self._sparse = sparse = inputs_of_kind(sample, SPARSE)
        squares = np.bincount(X.indices, X.data**2, X.shape[1]) / len(sample)
        shares = np.where(sparse, spreads**2, 1.0)
        for kind in (sparse, ~sparse):
            shares[kind] /= shares[kind] @ squares[kind] or 1
        self._shares, self._plane = shares, Linear(np.zeros(X.shape[1]), prior_log_odds(sample))

    def at(self, variance: float) -> Linear:
        from scipy.sparse.linalg import LinearOperator, cg

        X, y, w = self._X, self._y, self._w
        # In these units, the prior on every parameter is a standard normal.
        scales = np.sqrt(self._shares * np.where(self._sparse, variance, _ORDINARY_VARIANCE))
        scales = np.append(np.maximum(scales, 1e-9), 100)

        def forward(theta: Floats) -> Floats:
            return np.asarray(X @ (scales * theta)[:-1] + scales[-1] * theta[-1])

        def back(by_row: Floats) -> Floats:
            return scales * np.append(by_row @ X, by_row.sum())

        theta = np.append(self._plane.coefficients, self._plane.intercept) / scales
        log_odds = forward(theta)
        for _ in range(_NEWTON_STEPS):
            risks, loss = sigmoid(log_odds), log_loss(log_odds, y, w) + theta @ theta / 2
            gradient, curvature = back(w * (risks - y)) + theta, w * risks * (1 - risks)
            hessian = LinearOperator(
                (len(theta),) * 2, lambda v, c=curvature: back(c * forward(v)) + v, dtype=float
            )
            step = cg(hessian, -gradient, rtol=0.1, maxiter=_CONJUGATE_STEPS)[0]
            change = forward(step)
            for size in 0.5 ** np.arange(20):
                moved = theta + size * step
                lower = log_loss(log_odds + size * change, y, w) + moved @ moved / 2
                if lower <= loss:
                    break
            theta, log_odds = moved, log_odds + size * change
            if loss - lower < _TOLERANCE * loss:
                break
        self._plane = Linear((scales * theta)[:-1], float(scales[-1] * theta[-1]))
        return self._plane
