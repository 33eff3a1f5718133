"""One number for each row, a score or a risk, beside whether the event came."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wekabridge.evaluation.intervals import (
    TestRows,
    effective_rows,
    placements,
    share_interval,
)
from wekabridge.learners.model import softmax
from wekabridge.schemes.logistic import Prior, fit_logistic
from wekabridge.support.types import Floats, Ints, Mask

#: Nearer to 0 or 1 than this, a risk's log-odds would outweigh all the other rows'.
_LEAST_RISK = 1e-9


@dataclass(frozen=True, eq=False)
class Forecast:
    """An undefined figure is NaN."""

    values: Floats
    event: Mask
    rows: TestRows

    @cached_property
    def weights(self) -> Floats:
        """They sum to 1."""
        return self.rows.weights / self.rows.weights.sum()

    @property
    def event_rate(self) -> float:
        return self.rows.mean(self.event)

    @property
    def mean(self) -> float:
        return self.rows.mean(self.values)

    @property
    def squared_errors(self) -> Floats:
        return (self.values - self.event) ** 2

    @property
    def brier(self) -> float:
        return self.rows.mean(self.squared_errors)

    def regressed_on(self, predictor: Floats) -> tuple[float, Floats]:
        """The slope and the fitted risks of a logistic regression of the event."""
        logs = np.column_stack([np.zeros(len(predictor)), predictor])[..., None]
        targets = np.column_stack([~self.event, self.event]) * self.weights[:, None] * len(logs)
        slopes, intercepts, _ = fit_logistic(logs, targets, Prior.flat(1, least=-np.inf))
        return float(slopes[0]), softmax(logs @ slopes + intercepts)[:, 1]

    @cached_property
    def calibration_slope(self) -> tuple[float, Floats]:
        """The slope of the event's log-odds on the values', and each row's influence on it."""
        log_odds, weights = self._log_odds, self.weights * len(self.values)
        others, events = log_odds[~self.event], log_odds[self.event]
        # Unless the two overlap, no finite slope is best.
        if not (len(events) and len(others)) or not (
            others.max() > events.min() and events.max() > others.min()
        ):
            return np.nan, np.full(len(weights), np.nan)
        slope, fitted = self.regressed_on(log_odds)
        curvatures = weights * fitted * (1 - fitted)
        centred = log_odds - np.average(log_odds, weights=curvatures)
        return slope, weights * (self.event - fitted) * centred / (curvatures @ centred**2)

    @cached_property
    def calibration_intercept(self) -> tuple[float, Floats]:
        """The shift of log-odds that brings the mean to the event rate; each row's influence."""
        from scipy.optimize import brentq
        from scipy.special import expit

        if not 0 < (rate := self.event_rate) < 1:
            return np.nan, np.full(len(self.values), np.nan)
        shift = brentq(lambda a: self.weights @ expit(self._log_odds + a) - rate, -100, 100)
        fitted = expit(self._log_odds + shift)
        return shift, self.weights * (self.event - fitted) / (
            self.weights @ (fitted * (1 - fitted))
        )

    @property
    def log_observed_over_expected(self) -> tuple[float, Floats]:
        """With each row's influence."""
        rate, mean = self.event_rate, self.mean
        if not (rate and mean):
            return np.nan, np.full(len(self.values), np.nan)
        return float(np.log(rate / mean)), self.weights * (self.event / rate - self.values / mean)

    @property
    def auc(self) -> tuple[float, Floats]:
        """With each row's influence, from DeLong's placements."""
        level, influence = self._levels[1].max() - self._levels[1], np.empty(len(self.values))
        every = placements(level, self.event, self.weights)
        for side in (False, True):
            own, rows = self.event == side, self.rows.among(self.event == side)
            placed, count = every[own], effective_rows(rows.weights)
            influence[own] = rows.influence(placed) * np.sqrt(count / (count - 1))
        return rows.mean(placed), influence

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

    @property
    def average_precision_influence(self) -> Floats:
        """A row counts through its own precision, and through that at each cut which it passes."""
        _, hits, alarms = self._at_each_cut()
        recall, precision = self.precision_recall()
        pull, level = np.diff(recall, prepend=0) / (hits + alarms)[1:], self._levels[1]
        passed, baseline = (np.cumsum(each[::-1])[::-1][level] for each in (pull, pull * precision))
        own = _over(precision[level] - self.average_precision, hits[-1])
        return self.weights * (self.event * (own + passed) - baseline)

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
        return [*means, *share_interval(self.event, rows, self.rows)]

    @cached_property
    def _log_odds(self) -> Floats:
        risks = np.clip(self.values, _LEAST_RISK, 1 - _LEAST_RISK)
        return np.log(risks / (1 - risks))

    @cached_property
    def _levels(self) -> tuple[Floats, Ints]:
        return np.unique(-self.values, return_inverse=True)

    def _at_each_cut(self) -> tuple[Floats, Floats, Floats]:
        """The distinct values, falling, and the weight of events and of others at or above each.

        The two sums start with a 0, for a cut above them all.
        """
        cuts, level = self._levels
        hits, alarms = (
            np.cumsum(np.bincount(level + 1, self.weights * side), dtype=np.float64)
            for side in (self.event, ~self.event)
        )
        return -cuts, hits, alarms


def _over(parts: Floats, whole: float) -> Floats:
    return parts / (whole or np.nan)
