"""95% intervals for sampling error in the test rows. They leave out the spread between fits.

Rows of one group are not independent. An estimate's error is a sum of one term for each row, its
influence, and adding those terms up by group first gives the variance that counts groups.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wekabridge.support.types import Floats, Ints, Mask

Z = 1.959963984540054
Interval = tuple[float, float]
UNKNOWN = (np.nan, np.nan)


@dataclass(frozen=True, eq=False)
class TestRows:
    """The rows that a measure rests on. Without `groups`, they are independent."""

    weights: Floats
    groups: Ints | None = None
    __test__ = False  # for pytest

    def among(self, rows: Mask) -> TestRows:
        return TestRows(self.weights[rows], None if self.groups is None else self.groups[rows])

    def mean(self, values: Floats | Mask) -> float:
        return float(np.average(values, weights=self.weights)) if self.weights.any() else np.nan

    def influence(self, values: Floats | Mask) -> Floats:
        """Each row's part in the error of the mean."""
        return self.weights * (values - self.mean(values)) / self.weights.sum()

    def by_group(self, amounts: Floats) -> Floats:
        return amounts if self.groups is None else np.bincount(self.groups, amounts).astype(float)

    def design_effect(self, influence: Floats) -> float:
        """The factor by which the groups widen a variance, from 1 to about their size.

        Few groups also say little about the variance itself, which Student's t allows for.
        """
        if self.groups is None:
            return 1.0
        from scipy.special import stdtrit

        sizes = self.by_group(self.weights)
        if (count := np.count_nonzero(sizes)) < 2:
            return np.inf
        most = effective_rows(self.weights) / effective_rows(sizes)
        by_row, by_group = (influence**2).sum(), (self.by_group(influence) ** 2).sum()
        seen = by_group / by_row * count / (count - 1) if by_row > 0 else most
        return float(np.clip(seen, 1, max(1, most)) * (stdtrit(count - 1, 0.975) / Z) ** 2)

    def effective_count(self, values: Floats | Mask) -> float:
        """How many independent rows of equal weight would tell the values' mean as well."""
        if not self.weights.any():
            return 0.0
        return effective_rows(self.weights) / self.design_effect(self.influence(values))

    def half_width(self, influence: Floats) -> float:
        """Of the normal interval. NaN with one group."""
        effect = self.design_effect(influence)
        return float(Z * np.sqrt((influence**2).sum() * effect)) if effect < np.inf else np.nan


def effective_rows(weights: Floats) -> float:
    """Kish's count: how many rows of equal weight would say as much."""
    return float(weights.sum() ** 2 / (weights**2).sum()) if weights.any() else 0.0


def wilson(share: float, rows: float) -> Interval:
    if not rows:
        return UNKNOWN
    centre = share + Z**2 / (2 * rows)
    half = Z * np.sqrt(max(0, share * (1 - share)) / rows + Z**2 / (4 * rows**2))
    scale = 1 + Z**2 / rows
    low, high = float((centre - half) / scale), float((centre + half) / scale)
    return (low if share > 0 else 0.0), (high if share < 1 else 1.0)


def share_interval(hits: Mask, among: Mask, rows: TestRows) -> Interval:
    chosen = rows.among(among)
    return wilson(chosen.mean(hits[among]), chosen.effective_count(hits[among]))


def mean_interval(values: Floats, rows: TestRows) -> Interval:
    """For values from 0 to 1."""
    return logit_interval(rows.mean(values), rows.half_width(rows.influence(values)))


def logit_interval(value: float, half_width: float) -> Interval:
    """A normal interval on the logit scale, so that the limits stay within 0 and 1."""
    if not 0 < value < 1:
        return UNKNOWN
    factor, odds = np.exp(min(half_width / (value * (1 - value)), 700)), value / (1 - value)
    return float(odds / (odds + factor)), float(odds / (odds + 1 / factor))


def g_mean_interval(right: Mask, classes: list[Mask], rows: TestRows) -> Interval:
    """On a log scale, the recalls' distances to their limits add as their errors do."""
    recalls = np.array([rows.among(side).mean(right[side]) for side in classes])
    limits = np.array([share_interval(right, side, rows) for side in classes])
    if np.isnan(limits).any():
        return UNKNOWN
    if not recalls.all():
        return 0.0, float(np.exp(np.log(limits[:, 1]).mean()))
    logs, correlations = np.log(recalls), _correlations(right, classes, rows)
    down, up = (np.sqrt(d @ correlations @ d) / len(logs) for d in np.abs(np.log(limits.T) - logs))
    return float(np.exp(logs.mean() - down)), float(np.exp(logs.mean() + up))


def auc_interval(auc: float, scores: Floats, event: Mask, rows: TestRows) -> Interval:
    """DeLong's variance and, with groups, Obuchowski's."""
    sides = {side: rows.among(event == side) for side in (True, False)}
    sizes = {side: effective_rows(own.weights) for side, own in sides.items()}
    if min(sizes.values()) <= 1:
        return UNKNOWN
    if not 0 < auc < 1:
        counts = (own.effective_count(np.zeros(len(own.weights))) for own in sides.values())
        return wilson(auc, min(counts))
    every = placements(np.unique(scores, return_inverse=True)[1], event, rows.weights)
    variance, influence = 0.0, np.empty(len(scores))
    for side, own in sides.items():
        placed = every[event == side]
        variance += own.mean((placed - own.mean(placed)) ** 2) / (sizes[side] - 1)
        influence[event == side] = own.influence(placed)
    effect = rows.design_effect(influence)
    return logit_interval(auc, Z * np.sqrt(variance * effect)) if effect < np.inf else UNKNOWN


def _correlations(right: Mask, classes: list[Mask], rows: TestRows) -> Floats:
    """Between the classes' recalls. They are independent unless a group holds several classes."""
    if rows.groups is None:
        return np.eye(len(classes))
    influences = np.zeros((len(classes), len(right)))
    for influence, side in zip(influences, classes, strict=True):
        influence[side] = rows.among(side).influence(right[side])
    sums = np.array([rows.by_group(influence) for influence in influences])
    directions = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-300)
    return np.where(np.eye(len(classes)), 1, directions @ directions.T)


def placements(level: Ints, event: Mask, weights: Floats) -> Floats:
    """DeLong's: the share of the other side's weight that each row is rightly ordered against."""
    others, events = (_share_below(level, weights * own) for own in (~event, event))
    return np.where(event, others, 1 - events)


def _share_below(level: Ints, weights: Floats) -> Floats:
    """For each row, the share of the weight at lower scores, with ties counted half."""
    at = np.bincount(level, weights)
    return ((np.cumsum(at) - at / 2) / at.sum())[level]
