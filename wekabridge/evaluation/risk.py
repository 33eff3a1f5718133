"""Risks: how to get them from any scheme, and how good they are."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wekabridge.data.table import usable
from wekabridge.evaluation.intervals import share_interval
from wekabridge.evaluation.result import Result
from wekabridge.learners.base import Learner
from wekabridge.schemes.auto_router.scheme import AutoRouter
from wekabridge.schemes.calibrated import Calibrated
from wekabridge.support.types import Floats, Mask


def with_risks(learner: Learner) -> Learner:
    """The learner itself if it gives risks, and otherwise calibrated."""
    return learner if isinstance(learner, Calibrated | AutoRouter) else Calibrated(learner)


@dataclass(frozen=True, eq=False)
class Forecast:
    """A number for each row that has a class and a weight, beside whether the event came.

    The event is the rare class. `weights` sum to 1. An undefined figure is NaN.
    """

    values: Floats
    event: Mask
    weights: Floats

    @classmethod
    def of(cls, result: Result, by_class: Floats) -> Forecast:
        """`by_class` is the result's scores or its risks."""
        rare = result.classes.index(result.rare_class)
        rows = usable(result.y, result.weights)
        weights = result.weights[rows]
        return cls(by_class[rows, rare], result.y[rows] == rare, weights / weights.sum())

    @property
    def event_rate(self) -> float:
        return float(self.weights @ self.event)

    @property
    def mean(self) -> float:
        return float(self.weights @ self.values)

    @property
    def brier(self) -> float:
        return float(self.weights @ (self.values - self.event) ** 2)

    def roc(self) -> tuple[Floats, Floats]:
        """The false alarm rate and the recall, from (0, 0) to (1, 1)."""
        _, hits, alarms = self._at_each_cut()
        return _over(alarms, alarms[-1]), _over(hits, hits[-1])

    def precision_recall(self) -> tuple[Floats, Floats]:
        """The recall and the precision, from the highest cut down."""
        _, hits, alarms = self._at_each_cut()
        return _over(hits[1:], hits[-1]), hits[1:] / (hits + alarms)[1:]

    @property
    def average_precision(self) -> float:
        recall, precision = self.precision_recall()
        return float(np.diff(recall, prepend=0) @ precision)

    def net_benefit(self, thresholds: Floats) -> Floats:
        """Vickers and Elkin's: hits less false alarms at the threshold's odds, for each row."""
        cuts, hits, alarms = self._at_each_cut()
        passed = np.searchsorted(-cuts, -thresholds, side="right")
        return hits[passed] - alarms[passed] * thresholds / (1 - thresholds)

    def calibration(self, groups: int = 10) -> Floats:
        """A row for each group: its mean value, its event rate, and that rate's 95% limits.

        The groups are of about equal weight, but equal values are never parted.
        """
        _, level = np.unique(self.values, return_inverse=True)
        at = np.bincount(level, self.weights)
        group = np.minimum((np.cumsum(at) - at / 2) * groups, groups - 1).astype(int)[level]
        return np.array([self._point(group == number) for number in np.unique(group)])

    def _point(self, rows: Mask) -> list[float]:
        means = [np.average(a[rows], weights=self.weights[rows]) for a in (self.values, self.event)]
        return [*means, *share_interval(self.event, rows, self.weights)]

    def _at_each_cut(self) -> tuple[Floats, Floats, Floats]:
        """The distinct values, falling, and the weight of events and of others at or above each.

        The two sums start with a 0, for a cut above them all.
        """
        cuts, level = np.unique(-self.values, return_inverse=True)
        hits, alarms = (
            np.cumsum(np.bincount(level + 1, self.weights * side), dtype=np.float64)
            for side in (self.event, ~self.event)
        )
        return -cuts, hits, alarms


def _over(parts: Floats, whole: float) -> Floats:
    return parts / (whole or np.nan)
