"""95% intervals for sampling error in the test rows. They leave out the spread between fits."""

import numpy as np

from wekabridge.support.types import Floats, Ints, Mask

Z = 1.959963984540054
Interval = tuple[float, float]
UNKNOWN = (np.nan, np.nan)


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


def share_interval(hits: Mask, among: Mask, weights: Floats) -> Interval:
    rows = effective_rows(weights[among])
    return wilson(float(np.average(hits[among], weights=weights[among])) if rows else 0, rows)


def f_interval(hits: Mask, among: Mask, weights: Floats) -> Interval:
    """F is 2J / (1 + J), where J is the share of hits among the true or predicted rows."""
    low, high = share_interval(hits, among, weights)
    return 2 * low / (1 + low), 2 * high / (1 + high)


def g_mean_interval(recalls: Floats, limits: Floats) -> Interval:
    """The recalls are independent, so on a log scale their distances to a limit add in squares."""
    if not recalls.all():
        return 0.0, float(np.exp(np.log(limits[:, 1]).mean()))
    logs = np.log(recalls)
    down, up = np.sqrt(((np.log(limits) - logs[:, None]) ** 2).sum(axis=0)) / len(logs)
    return float(np.exp(logs.mean() - down)), float(np.exp(logs.mean() + up))


def auc_interval(auc: float, scores: Floats, event: Mask, weights: Floats) -> Interval:
    """DeLong's variance, on the logit scale so that the limits stay within 0 and 1."""
    sizes = [effective_rows(weights[side]) for side in (event, ~event)]
    if min(sizes) <= 1:
        return UNKNOWN
    if not 0 < auc < 1:
        return wilson(auc, min(sizes))
    _, level = np.unique(scores, return_inverse=True)
    variance = 0.0
    for side, size in zip((event, ~event), sizes, strict=True):
        placed = _share_below(level, np.where(side, 0, weights))[side]
        spread = (placed - np.average(placed, weights=weights[side])) ** 2
        variance += np.average(spread, weights=weights[side]) / (size - 1)
    factor, odds = np.exp(Z * np.sqrt(variance) / (auc * (1 - auc))), auc / (1 - auc)
    return float(odds / (odds + factor)), float(odds / (odds + 1 / factor))


def _share_below(level: Ints, weights: Floats) -> Floats:
    """For each row, the share of the weight at lower scores, with ties counted half."""
    at = np.bincount(level, weights)
    return ((np.cumsum(at) - at / 2) / at.sum())[level]
