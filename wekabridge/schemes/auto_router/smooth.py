"""The experts whose log-odds are smooth: a plane, and a sum of Gaussian bumps."""

from dataclasses import dataclass

import numpy as np

from wekabridge.data.table import Header
from wekabridge.learners.sample import Sample
from wekabridge.schemes.auto_router.base import ExpertFit, LogOddsModel, generator
from wekabridge.schemes.auto_router.ridge import fit_ridge
from wekabridge.support.text import counted
from wekabridge.support.types import Floats, Ints, Matrix

_MAX_AXES = 400
#: The fewest and the most landmarks. In between, there are as many as there are events.
_LANDMARKS = (256, 512)


@dataclass(eq=False, repr=False)
class Linear(LogOddsModel):
    kind = "linear-odds"
    coefficients: Floats
    intercept: float

    def log_odds(self, X: Matrix) -> Floats:
        return X @ self.coefficients + self.intercept

    def describe(self, header: Header) -> str:
        return f"ridge logistic regression on {counted(len(self.coefficients), 'input')}"


@dataclass(eq=False, repr=False)
class RadialBasis(LogOddsModel):
    """A bump at each landmark. Distances are measured along `axes`."""

    kind = "kernel-odds"
    axes: Floats
    landmarks: Floats
    heights: Floats
    intercept: float

    def log_odds(self, X: Floats) -> Floats:
        return _closeness(X @ self.axes, self.landmarks) @ self.heights + self.intercept

    def describe(self, header: Header) -> str:
        return f"Gaussian kernel logistic regression on {counted(len(self.heights), 'landmark')}"


def linear(sample: Sample) -> ExpertFit:
    axes = _axes(sample)
    fit = fit_ridge(sample.table.X @ axes, sample)
    return ExpertFit(Linear(axes @ fit.coefficients, fit.intercept), fit.held_out)


def kernel(sample: Sample) -> ExpertFit:
    """A Gaussian process classifier, in Nystroem's approximation on balanced landmarks."""
    axes, chosen = _axes(sample), _landmarks(sample)
    points = sample.table.X @ axes
    offset = points.mean(axis=0) - points[chosen].mean(axis=0)
    mean_square = points.var(axis=0).sum() + points[chosen].var(axis=0).sum() + offset @ offset
    # Wide bumps: the trees are there for the fine detail.
    width = np.sqrt(2 * mean_square)
    axes, points = axes / width, points / width
    landmarks = points[chosen]
    sizes, directions = np.linalg.eigh(_closeness(landmarks, landmarks))
    kept = sizes > 1e-7 * sizes[-1]
    basis = directions[:, kept] / np.sqrt(sizes[kept])
    fit = fit_ridge(_closeness(points, landmarks) @ basis, sample)
    return ExpertFit(
        RadialBasis(axes, landmarks, basis @ fit.coefficients, fit.intercept), fit.held_out
    )


def _axes(sample: Sample) -> Floats:
    """The principal axes, scaled half-way to equal variance.

    Among correlated columns the signal is often in a small difference, which plain distances
    would drown. Full whitening would magnify the noise as well.
    """
    centred = sample.table.X - sample.table.X.mean(axis=0)
    count = min(len(centred), _MAX_AXES)
    if centred.shape[1] <= count:
        span = np.eye(centred.shape[1])
    else:
        span = generator(sample).standard_normal((centred.shape[1], count))
        for _ in range(2):
            span = np.linalg.qr(centred.T @ (centred @ span)).Q
    points = centred @ span
    variances, directions = np.linalg.eigh(points.T @ points / len(points))
    return span @ directions / (variances + 0.02) ** 0.25


def _landmarks(sample: Sample) -> Ints:
    """Rows at random, of which up to half are events."""
    random = generator(sample)
    rest, events = (random.permutation(np.flatnonzero(sample.y == c)) for c in (0, 1))
    count = np.clip(len(events), *_LANDMARKS)
    return np.concatenate([events[: count // 2], rest])[:count]


def _closeness(points: Floats, landmarks: Floats) -> Floats:
    out = points @ (2 * landmarks.T)
    out -= (points**2).sum(axis=1, keepdims=True)
    out -= (landmarks**2).sum(axis=1)
    return np.exp(out, out=out)
