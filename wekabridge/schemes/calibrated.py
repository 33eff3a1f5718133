"""From scores to risks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from wekabridge.data.table import Header, usable
from wekabridge.learners.base import Learner
from wekabridge.learners.model import (
    Constant,
    Model,
    Prediction,
    Wrapping,
    normalised,
    section,
    softmax,
)
from wekabridge.learners.sample import Sample
from wekabridge.sampling.held_out import pooled
from wekabridge.sampling.splits import Fold
from wekabridge.schemes.balanced_bagging import BalancedBagging
from wekabridge.schemes.base import Ensemble, folds_option, learner_option
from wekabridge.schemes.logistic import Prior, fit_logistic
from wekabridge.schemes.router import folds_with_notice
from wekabridge.support.parallel import pmap
from wekabridge.support.text import grid
from wekabridge.support.types import Floats, Ints, Matrix

#: A small offset suits scores that are already odds; a large one suits vote shares of 0 and 1.
_OFFSETS = (1e-4, 1e-3, 1e-2, 1e-1, 1.0)
#: The log-likelihood that one more parameter gains by chance, 19 times in 20.
_EVIDENCE = 1.92
_DRIFT_STEPS = 30
_SEEN_ROWS = 1000


@dataclass(eq=False, repr=False)
class WithRisks(Wrapping):
    """risk = softmax(slope x log(score + offset) + intercepts), with a slope of at least 0."""

    kind = "with-risks"
    offset: float
    slope: float
    intercepts: Floats

    def predict(self, header: Header, X: Matrix) -> Prediction:
        scores = self.scores(header, X)
        return Prediction(scores, self._risks(scores))

    def _risks(self, scores: Floats) -> Floats:
        return softmax(self.slope * np.log(scores + self.offset) + self.intercepts)

    def describe(self, header: Header) -> str:
        levels, own = np.array([0, 0.25, 0.5, 0.75, 1]), np.eye(header.n_classes)
        rows: list[list[object]] = [["at a score of", *levels]]
        for c, label in enumerate(header.classes):
            scores = np.outer(levels, own[c]) + np.outer(1 - levels, normalised(1 - own[c]))
            rows.append([f"risk of {label}", *(f"{r:.4f}" for r in self._risks(scores)[:, c])])
        return f"{grid(rows)}\n\n{section('The model', self.model, header)}"


@dataclass(eq=False, repr=False)
class Recalibrated(WithRisks):
    """The same map, from the risks of a model that has them."""

    kind = "recalibrated"

    def predict(self, header: Header, X: Matrix) -> Prediction:
        scores, risks = self.model.predict(header, X)
        assert risks is not None
        return Prediction(scores, self._risks(risks))

    def describe(self, header: Header) -> str:
        title = f"Its risks are refitted to other rows, with a slope of {self.slope:.3f}"
        return section(title, self.model, header)


@dataclass(eq=False, repr=False)
class Calibrated(Ensemble):
    """Adds risks to a classifier: a monotone map from its out-of-fold scores to probabilities.

    Its decisions stay as they are. Inside Weka it outputs the risks, and Weka then picks the
    likeliest class: to decide by costs there, put it inside MinimumRisk.
    """

    name = "Calibrated"
    estimator: Any = learner_option(BalancedBagging())
    folds: int = folds_option(5, "The folds that give the out-of-fold scores.")

    def gives_risks(self) -> bool:
        return True

    def _training_rows(self, sample: Sample) -> Sample:
        return sample

    def _constant(self, sample: Sample) -> Model:
        return WithRisks(
            Constant.of(sample), _OFFSETS[0] ** 4, 1.0, np.zeros(sample.header.n_classes)
        )

    def _fit(self, sample: Sample) -> Model:
        learner, folds = self.base_learner, folds_with_notice(sample, self.folds)
        held_out, seen = zip(*pmap(partial(_fold_scores, learner, sample), folds), strict=True)
        scores = pooled(sample, folds, list(held_out))
        known = usable(sample.y, sample.w) & ~np.isnan(scores[:, 0])
        model = WithRisks(learner.train(sample), *risk_map(scores[known], sample.take(known)))
        rows = np.concatenate([fold.train[:_SEEN_ROWS] for fold in folds])
        return _without_drift(model, sample.take(rows), np.concatenate(seen))


def risk_map(
    scores: Floats, sample: Sample, offsets: Sequence[float] = _OFFSETS, prior: Prior | None = None
) -> tuple[float, float, Floats]:
    """The offset, slope and intercepts of `WithRisks`, from rows that the model has not seen."""
    distinct, targets = _targets(scores, sample.y, sample.w / sample.w.mean())
    fits = {
        offset: fit_logistic(np.log(distinct + offset)[..., None], targets, prior or Prior.flat(1))
        for offset in offsets
    }
    # A small offset sends extreme scores to risks of 0 and 1, so the data must call for it.
    best = min(fit.loss for fit in fits.values())
    offset = max(offset for offset, fit in fits.items() if fit.loss <= best + _EVIDENCE)
    (slope,), intercepts, _ = fits[offset]
    return offset, float(slope), intercepts


def with_risks(learner: Learner) -> Learner:
    """The learner itself if it gives risks, and otherwise calibrated."""
    return learner if learner.gives_risks() else Calibrated(learner, n_jobs=learner.n_jobs)


def _fold_scores(learner: Learner, sample: Sample, fold: Fold) -> tuple[Floats, Floats]:
    """A fold's model's scores for the rows held out, and for some that it was trained on."""
    model = learner.train(sample.take(fold.train))
    rows = sample.take(np.concatenate([fold.test, fold.train[:_SEEN_ROWS]]))
    held_out, seen = np.split(model.scores(sample.header, rows.X), [len(fold.test)])
    return held_out, seen


def _without_drift(model: WithRisks, seen: Sample, fold_scores: Floats) -> WithRisks:
    """The map suits the folds' models, but the final one may score every row higher or lower.

    On rows that both were trained on, they are equally flattered: make their mean risks agree.
    """
    wanted, scores = seen.w @ model._risks(fold_scores), model.scores(seen.header, seen.X)
    for _ in range(_DRIFT_STEPS):
        shift = np.log((wanted + 1e-300) / (seen.w @ model._risks(scores) + 1e-300))
        model.intercepts += shift
        if np.abs(shift).max() < 1e-6:
            break
    return model


def _targets(scores: Floats, y: Ints, weights: Floats) -> tuple[Floats, Floats]:
    """The distinct scores, and the weight of each class at each.

    One row's worth of weight is spread at the class shares. That keeps the slope finite when the
    classes separate and, unlike Platt's targets, leaves the mean risk at the event rate.
    """
    distinct, group = np.unique(scores.astype(np.float32), axis=0, return_inverse=True)
    targets = np.zeros(distinct.shape)
    np.add.at(targets, (group.ravel(), y), weights)
    prior = np.outer(targets.sum(axis=1), targets.sum(axis=0) + 1e-9) / len(y) ** 2
    return distinct.astype(np.float64), targets + prior
