"""The router: a weighted sum of the experts' log-odds, which stays steady on a few events."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wekabridge.data.table import Header
from wekabridge.learners.model import Model, normalised, softmax
from wekabridge.learners.sample import Sample
from wekabridge.support.newton import minimise
from wekabridge.support.text import grid
from wekabridge.support.types import Floats, Ints

#: Precisions of the prior: that the experts deserve equal trust, and that the trust sums to 1.
_EQUAL = 8
_WHOLE = 10
_TOLERANCE = 1e-9


@dataclass(eq=False, repr=False)
class Blend(Model):
    """For the `classes` that had rows, risk = softmax(sum of trust x log(score) + intercepts).

    Its inputs are a `Routed` model's: each expert's score for each class.
    """

    kind = "blend"
    trust: Floats
    classes: Ints
    intercepts: Floats

    def _scores(self, header: Header, X: Floats) -> Floats:
        logs = _logs(X, self.classes, header)
        risks = np.zeros((len(X), header.n_classes))
        risks[:, self.classes] = softmax(logs @ self.trust + self.intercepts)
        return risks

    def describe(self, header: Header) -> str:
        names = [name.partition(":")[0] for name in header.names[:: header.n_classes]]
        rows = [
            [name, f"{share:.0%}", f"{weight:.3f}"]
            for name, share, weight in zip(names, normalised(self.trust), self.trust, strict=True)
        ]
        return grid([["expert", "trust", "weight on its log-odds"], *rows])


def fit_blend(opinions: Floats, sample: Sample, class_weights: Floats) -> Blend:
    """From held-out opinions. Their mean risk for each class is its share of `class_weights`."""
    classes = np.array(sample.classes_by_rarity)
    logs = _logs(opinions, classes, sample.header)
    targets = (sample.y[:, None] == classes) * sample.w[:, None]
    count = logs.shape[2]
    equal = np.full(count, 1 / count)
    precision = _EQUAL * (np.eye(count) - equal) + _WHOLE
    trust, intercepts = np.split(_fit(logs, targets, 0.0, equal, precision), [count])
    # The experts saw each class at its number of rows. Now it gets its true weight back.
    factors = normalised(class_weights[classes]) / normalised(targets.sum(axis=0))
    intercepts += np.log(factors)
    known, nothing = logs @ trust + intercepts, np.zeros((0, 0))
    intercepts += _fit(logs[..., :0], targets * factors, known, np.zeros(0), nothing)
    return Blend(trust, classes, intercepts)


def _logs(opinions: Floats, classes: Ints, header: Header) -> Floats:
    """Rows by classes by experts."""
    by_expert = opinions.reshape(len(opinions), -1, header.n_classes)
    return np.log(by_expert.transpose(0, 2, 1).take(classes, axis=1))


def _fit(
    logs: Floats, targets: Floats, known: Floats | float, usual: Floats, precision: Floats
) -> Floats:
    """The weights, none negative and drawn towards `usual`, and then the intercepts."""
    count, sizes = len(usual), targets.sum(axis=1, keepdims=True)
    start = np.append(usual, np.zeros(targets.shape[1]))
    # Adding the same to every intercept changes nothing, so they need a slight prior too.
    prior = 1e-6 * np.eye(len(start))
    prior[:count, :count] = precision

    def risks(theta: Floats) -> Floats:
        return softmax(known + logs @ theta[:count] + theta[count:])

    def loss(theta: Floats) -> float:
        penalty = (theta - start) @ prior @ (theta - start) / 2
        return float(penalty - (targets * np.log(risks(theta) + 1e-300)).sum())

    def derivatives(theta: Floats) -> tuple[Floats, Floats]:
        shares = risks(theta)
        expected = sizes * shares
        centred = logs - np.einsum("ic,ice->ie", shares, logs)[:, None]
        weighted, excess = centred * expected[..., None], expected - targets
        gradient = np.append(np.tensordot(excess, logs), excess.sum(axis=0))
        across = weighted.sum(axis=0)
        among_experts = np.tensordot(weighted, centred, ((0, 1), (0, 1)))
        among_classes = np.diag(expected.sum(axis=0)) - expected.T @ shares
        hessian = np.block([[among_experts, across.T], [across, among_classes]])
        return gradient + prior @ (theta - start), hessian + prior

    floor = np.where(np.arange(len(start)) < count, 0, -np.inf)
    return minimise(loss, derivatives, start, _TOLERANCE, floor)[0]
