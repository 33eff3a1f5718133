"""Target encoding: how far each label moves the log-odds, beyond what is already explained.

There is an additive model for each fold, fitted to the other folds, and a last one of all the rows.
A training row gets its effects from its fold's model, which never saw its class or its group's. One
model with out-of-fold offsets would be quicker, but each further effect would magnify its noise.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wekabridge.learners.sample import Sample
from wekabridge.schemes.auto_router.base import generator, prior_log_odds, sigmoid
from wekabridge.support.types import Floats, Ints, plain

_FOLDS = 10
#: Precisions of the prior on an effect, from labels that differ widely to labels that hardly do.
_PRECISIONS = np.array([0.3, 1, 3, 10, 30, 100])
_PRECISION_OF_A_FEW_LABELS = 3
_NEWTON_STEPS = 3


@dataclass(eq=False)
class Effect:
    """`labels` has each row's, from 0. `values` is labels by models.

    `gain` is about the log-likelihood that it would add on held-out rows.
    """

    labels: Ints
    precision: float
    gain: float
    values: Floats


class Additive:
    """Sums of shrunken effects on the log-odds of class 1, from the given start."""

    def __init__(self, sample: Sample, log_odds: Floats) -> None:
        self._rows = plain(sample.y), plain(sample.w), plain(_folds(sample), np.intp)
        self._odds = np.repeat(np.exp(log_odds.clip(-30, 30))[:, None], _FOLDS + 1, axis=1)

    def proposed(self, labels: Ints) -> Effect:
        """An effect that is still zero, with the prior that does best on held-out rows."""
        labels = plain(labels, np.intp)
        seen, unseen = self._derivatives(labels)
        met = unseen[1] > 0
        steps = _damped(seen[0][met] / (seen[1][met] + _PRECISIONS[:, None]))
        gains = steps @ unseen[0][met] - steps**2 @ unseen[1][met] / 2
        return Effect(labels, _PRECISIONS[gains.argmax()], gains.max(), np.zeros(met.shape))

    def fit(self, effects: Iterable[Effect], steps: int = _NEWTON_STEPS) -> None:
        """Brings each effect in turn nearer to its best, given all the others."""
        from wekabridge.schemes.auto_router.loops import scale_odds

        for effect in effects:
            for _ in range(steps):
                (slope, curvature), _ = self._derivatives(effect.labels)
                slope -= effect.precision * effect.values
                step = _damped(slope / (curvature + effect.precision))
                effect.values += step
                scale_odds(self._odds, effect.labels, np.exp(step))

    def held_out(self, effect: Effect) -> Floats:
        return effect.values[effect.labels, self._rows[2]]

    def _derivatives(self, labels: Ints) -> Floats:
        from wekabridge.schemes.auto_router.loops import add_derivatives

        sums = np.zeros((2, 2, labels.max() + 1, _FOLDS + 1))
        add_derivatives(self._odds, labels, *self._rows, sums)
        return sums


def main_effects(sample: Sample, columns: list[Ints]) -> tuple[Floats, Floats]:
    """The log-odds from columns of a few labels, which need no folds, and what each gained."""
    log_odds, gains = np.full(len(sample), prior_log_odds(sample)), np.zeros(len(columns))
    y, w = sample.y, sample.w
    for j, labels in 2 * [*enumerate(columns)]:
        risks = sigmoid(log_odds)
        slope = np.bincount(labels, w * (y - risks))
        curvature = np.bincount(labels, w * risks * (1 - risks)) + _PRECISION_OF_A_FEW_LABELS
        step = _damped(slope / curvature)
        log_odds += step[labels]
        gains[j] += step @ slope / 2
    return log_odds, gains


def _damped(step: Floats) -> Floats:
    """Newton's step overshoots where a label has many times its expected events."""
    return np.sign(step) * np.log1p(np.abs(step))


def _folds(sample: Sample) -> Ints:
    """Whole groups or else whole periods, so that a label counts only if it outlasts them."""
    groups, times = sample.roles.groups, sample.roles.times
    if groups is None and times is not None and np.ptp(times) > 0:
        return np.searchsorted(np.sort(times), times) * _FOLDS // len(times)
    groups = np.arange(len(sample)) if groups is None else groups
    return (generator(sample).permutation(groups.max() + 1) % _FOLDS)[groups]
