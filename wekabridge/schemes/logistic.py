"""The regression from log scores to risks, which calibrates one model and blends several.

risk = softmax(offsets + logs @ slopes + intercepts), where `logs` is rows by classes by models.
"""

from typing import NamedTuple

import numpy as np

from wekabridge.learners.model import softmax
from wekabridge.support.newton import minimise
from wekabridge.support.types import Floats

_TOLERANCE = 1e-9
#: Adding the same to every intercept changes nothing, so each parameter needs a slight prior.
_SLIGHT_PRECISION = 1e-6


class Prior(NamedTuple):
    """A normal prior on the slopes, and the least that a slope may be."""

    mean: Floats
    precision: Floats
    least: float = 0.0

    @classmethod
    def flat(cls, count: int, least: float = 0.0) -> "Prior":
        return cls(np.zeros(count), _SLIGHT_PRECISION * np.eye(count), least)


class Regression(NamedTuple):
    """`loss` is the negative log posterior."""

    slopes: Floats
    intercepts: Floats
    loss: float


def fit_logistic(
    logs: Floats, targets: Floats, prior: Prior, offsets: Floats | float = 0.0
) -> Regression:
    """By Newton's method. `targets` is the weight of each class in each row."""
    count, sizes = len(prior.mean), targets.sum(axis=1, keepdims=True)
    centre = np.append(prior.mean, np.zeros(targets.shape[1]))
    precision = _SLIGHT_PRECISION * np.eye(len(centre))
    precision[:count, :count] = prior.precision

    def risks(theta: Floats) -> Floats:
        return softmax(offsets + logs @ theta[:count] + theta[count:])

    def loss(theta: Floats) -> float:
        penalty = (theta - centre) @ precision @ (theta - centre) / 2
        return float(penalty - (targets * np.log(risks(theta) + 1e-300)).sum())

    def derivatives(theta: Floats) -> tuple[Floats, Floats]:
        shares = risks(theta)
        expected = sizes * shares
        centred = logs - np.einsum("ic,ice->ie", shares, logs)[:, None]
        weighted, excess = centred * expected[..., None], expected - targets
        gradient = np.append(np.tensordot(excess, logs), excess.sum(axis=0))
        across = weighted.sum(axis=0)
        among_slopes = np.tensordot(weighted, centred, ((0, 1), (0, 1)))
        among_classes = np.diag(expected.sum(axis=0)) - expected.T @ shares
        hessian = np.block([[among_slopes, across.T], [across, among_classes]])
        return gradient + precision @ (theta - centre), hessian + precision

    floor = np.where(np.arange(len(centre)) < count, prior.least, -np.inf)
    theta, _ = minimise(loss, derivatives, centre, _TOLERANCE, floor)
    return Regression(theta[:count], theta[count:], loss(theta))


def fit_intercepts(logits: Floats, targets: Floats) -> Floats:
    """What to add to each class's logits, for its mean risk to be its share of the targets."""
    no_models = np.zeros((*logits.shape, 0))
    return fit_logistic(no_models, targets, Prior.flat(0), logits).intercepts
