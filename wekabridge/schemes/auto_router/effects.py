"""Target encoding: how far each label moves the log-odds, beyond what is already explained.

A training row gets the effect that the other folds give its label, so it never sees its own class,
nor that of its group.
"""

from typing import NamedTuple

import numpy as np

from wekabridge.learners.sample import Sample
from wekabridge.schemes.auto_router.base import generator, prior_log_odds, sigmoid
from wekabridge.support.types import Floats, Ints

_FOLDS = 10
#: Precisions of the prior on an effect, from labels that differ widely to labels that hardly do.
_PRECISIONS = np.array([0.3, 1, 3, 10, 30])

#: The columns whose values together are a row's label.
Columns = tuple[int, ...]


class Effect(NamedTuple):
    """`by_label` is from all the rows. `gain` is the log-likelihood that `held_out` adds."""

    by_label: Floats
    held_out: Floats
    gain: float


class Additive:
    """A sum of effects on the log-odds of class 1, fitted one at a time."""

    def __init__(self, sample: Sample) -> None:
        self.effects: dict[Columns, Effect] = {}
        self._y, self._w, self._folds = sample.y, sample.w, _folds(sample)
        self._log_odds = np.zeros(len(sample))
        self._move(prior_log_odds(sample))

    def fit(self, labels: dict[Columns, Ints]) -> None:
        """Add each of these effects in turn, or fit it again given all the others."""
        for columns, codes in labels.items():
            if columns in self.effects:
                self._move(-self.effects[columns].held_out)
            self.effects[columns] = self.effect_of(codes)
            self._move(self.effects[columns].held_out)

    def effect_of(self, labels: Ints) -> Effect:
        """Under the prior that does best on held-out rows. `labels` is each row's, from 0."""
        cells, size = labels * _FOLDS + self._folds, (labels.max() + 1) * _FOLDS
        own = np.array([np.bincount(cells, part, size) for part in self._derivatives])
        whole = own.reshape(2, -1, _FOLDS).sum(axis=2)
        filled = np.flatnonzero(own[1])
        slope, curvature = own[:, filled]
        steps = _step(whole[:, filled // _FOLDS] - own[:, filled], _PRECISIONS[:, None])
        gains = steps @ slope - (np.expm1(steps) - steps) @ curvature
        held_out = np.zeros(size)
        held_out[filled] = steps[gains.argmax()]
        return Effect(_step(whole, _PRECISIONS[gains.argmax()]), held_out[cells], gains.max())

    def _move(self, step: Floats | float) -> None:
        self._log_odds += step
        risks = sigmoid(self._log_odds.clip(-30, 30))
        self._derivatives = self._w * (self._y - risks), self._w * risks * (1 - risks)


def _step(derivatives: Floats, precision: Floats) -> Floats:
    """Newton's step, damped: it overshoots where a label has many times its expected events."""
    step = derivatives[0] / (derivatives[1] + precision)
    return np.sign(step) * np.log1p(np.abs(step))


def _folds(sample: Sample) -> Ints:
    """Whole groups or else whole periods, so that a label counts only if it outlasts them."""
    groups, times = sample.roles.groups, sample.roles.times
    if groups is None and times is not None and np.ptp(times) > 0:
        return np.searchsorted(np.sort(times), times) * _FOLDS // len(times)
    groups = np.arange(len(sample)) if groups is None else groups
    return (generator(sample).permutation(groups.max() + 1) % _FOLDS)[groups]
