"""Logistic regression that chooses its own penalty, with leave-one-out scores from the one fit."""

from typing import NamedTuple

import numpy as np

from wekabridge.learners.sample import Sample
from wekabridge.schemes.auto_router.base import log_loss, prior_log_odds, sigmoid
from wekabridge.support.newton import minimise
from wekabridge.support.types import Floats, Ints

#: Prior variances of the log-odds, from a faint signal to classes that separate.
_VARIANCES = (0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 10_000)
#: A penalty whose log evidence is this far below the best has no say, nor have weaker ones.
_HOPELESS = 4
_BLOCK = 4096
#: Of a group's curvature is taken away, in case the group alone holds up some coefficient.
_NOT_QUITE_ALL = 0.999


class Ridge(NamedTuple):
    coefficients: Floats
    intercept: float
    held_out: Floats


class _Fit(NamedTuple):
    theta: Floats
    hessian: Floats
    log_evidence: float


def fit_ridge(features: Floats, sample: Sample) -> Ridge:
    """The fits at each penalty, averaged by their evidence (Laplace's approximation).

    With few events, a search for the one best penalty would jump from sample to sample.
    """
    centre, size = features.mean(axis=0), np.sqrt(features.var(axis=0).sum()) or 1.0
    design = np.column_stack([(features - centre) / size, np.ones(len(features))])
    fits = _path(design, sample)
    log_evidence = np.array([fit.log_evidence for fit in fits])
    likely = np.flatnonzero(log_evidence > log_evidence.max() - _HOPELESS)
    shares = np.exp(log_evidence[likely] - log_evidence.max())
    theta = np.average([fits[j].theta for j in likely], axis=0, weights=shares)
    held_out = np.average([_left_out(design, sample, fits[j]) for j in likely], 0, shares)
    coefficients = theta[:-1] / size
    return Ridge(coefficients, float(theta[-1] - centre @ coefficients), held_out)


def _path(design: Floats, sample: Sample) -> list[_Fit]:
    """Ever weaker penalties, each fit starting from the one before."""
    theta, fits = np.append(np.zeros(design.shape[1] - 1), prior_log_odds(sample)), []
    for variance in _VARIANCES:
        fits.append(_fit(design, sample, variance, theta))
        theta = fits[-1].theta
        if fits[-1].log_evidence < max(fit.log_evidence for fit in fits) - _HOPELESS:
            break
    return fits


def _fit(design: Floats, sample: Sample, variance: float, start: Floats) -> _Fit:
    y, w = sample.y, sample.w
    penalties = np.append(np.full(len(start) - 1, 1 / variance), 1e-4)

    def loss(theta: Floats) -> float:
        return log_loss(design @ theta, y, w) + float(penalties @ theta**2) / 2

    def derivatives(theta: Floats) -> tuple[Floats, Floats]:
        risks = sigmoid(design @ theta)
        roots, hessian = np.sqrt(w * risks * (1 - risks)), np.diag(penalties)
        for i in range(0, len(design), _BLOCK):
            scaled = design[i : i + _BLOCK] * roots[i : i + _BLOCK, None]
            hessian += scaled.T @ scaled
        return (w * (risks - y)) @ design + penalties * theta, hessian

    theta, hessian = minimise(loss, derivatives, start, tolerance=0.05)
    occam = (np.log(penalties).sum() - np.linalg.slogdet(hessian).logabsdet) / 2
    return _Fit(theta, hessian, occam - loss(theta))


def _left_out(design: Floats, sample: Sample, fit: _Fit) -> Floats:
    """Each row's log-odds after one Newton step on the loss without that row, or its group."""
    log_odds = design @ fit.theta
    risks = sigmoid(log_odds)
    if sample.roles.groups is not None:
        return log_odds + _group_steps(design, sample, sample.roles.groups, fit.hessian, risks)
    pull = sample.w * np.einsum("ij,ij->i", design @ np.linalg.inv(fit.hessian), design)
    return log_odds + pull * (risks - sample.y) / np.maximum(1 - pull * risks * (1 - risks), 1e-3)


def _group_steps(
    design: Floats, sample: Sample, groups: Ints, hessian: Floats, risks: Floats
) -> Floats:
    """How each row's log-odds move when its group is left out. Groups of one size go together."""
    gradients, curvatures = sample.w * (risks - sample.y), sample.w * risks * (1 - risks)
    sizes, inverse, steps = (
        np.bincount(groups)[groups],
        np.linalg.inv(hessian),
        np.empty(len(risks)),
    )
    by_group = np.argsort(groups, kind="stable")
    for size in np.unique(sizes).tolist():
        alike = by_group[sizes[by_group] == size].reshape(-1, size)
        for rows in np.array_split(alike, min(len(alike), alike.size // _BLOCK + 1)):
            Z, gradient = design[rows], gradients[rows][..., None]
            curved = Z.mT * (_NOT_QUITE_ALL * curvatures[rows])[:, None, :]
            if size > len(hessian):
                moved = Z @ np.linalg.solve(hessian - curved @ Z, Z.mT @ gradient)
            else:  # the same by Woodbury's identity, in the size of the group
                reach = (design[rows.ravel()] @ inverse).reshape(Z.shape)
                moved = np.linalg.solve(np.eye(size) - reach @ curved, reach @ (Z.mT @ gradient))
            steps[rows] = moved[..., 0]
    return steps
