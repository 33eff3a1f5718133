"""The router: a weighted sum of the experts' log-odds, which stays steady on a few events."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wekabridge.data.table import Header
from wekabridge.learners.model import Model, normalised, softmax
from wekabridge.learners.sample import Sample
from wekabridge.schemes.logistic import Prior, fit_intercepts, fit_logistic
from wekabridge.support.text import grid
from wekabridge.support.types import Floats, Ints

#: Precisions of the prior: that the experts deserve equal trust, and that the trust sums to 1.
_EQUAL = 20
_WHOLE = 10
#: With more events than this the experts really differ, and the pull to equal trust fades.
_FEW_EVENTS = 100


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


def fit_blend(expert_scores: Floats, sample: Sample, class_weights: Floats) -> Blend:
    """From held-out scores. Their mean risk for each class is its share of `class_weights`."""
    classes = np.array(sample.classes_by_rarity)
    logs = _logs(expert_scores, classes, sample.header)
    targets = (sample.y[:, None] == classes) * sample.w[:, None]
    count = logs.shape[2]
    equal = np.full(count, 1 / count)
    fading = min(1, _FEW_EVENTS / sample.class_counts[classes[0]])
    precision = fading * _EQUAL * (np.eye(count) - equal) + _WHOLE
    trust, intercepts, _ = fit_logistic(logs, targets, Prior(equal, precision))
    # The experts saw each class at its number of rows. Now it gets its true weight back.
    factors = normalised(class_weights[classes]) / normalised(targets.sum(axis=0))
    intercepts += np.log(factors)
    intercepts += fit_intercepts(logs @ trust + intercepts, targets * factors)
    return Blend(trust, classes, intercepts)


def _logs(expert_scores: Floats, classes: Ints, header: Header) -> Floats:
    """Rows by classes by experts."""
    by_expert = expert_scores.reshape(len(expert_scores), -1, header.n_classes)
    return np.log(by_expert.transpose(0, 2, 1).take(classes, axis=1))
