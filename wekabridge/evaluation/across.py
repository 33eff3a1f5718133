"""Schemes compared over many data sets, after Demšar (2006) and Benavoli and others (2016).

Each data set is one observation, so these tests say whether a lead would hold on other data.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from wekabridge.evaluation.significance import holm, ranks
from wekabridge.support.types import Floats

LEVEL = 0.05
#: Values that agree to this many places differ only by rounding.
_PLACES = 12


class SignedRanks(NamedTuple):
    """The differences above, at and below zero, and the two-sided p of Wilcoxon's test."""

    wins: int
    ties: int
    losses: int
    p: float

    @classmethod
    def of(cls, differences: Floats) -> SignedRanks:
        """NaN is left out. Ties are ranked with the others and then dropped, as Pratt advises."""
        from scipy.stats import wilcoxon

        known = differences[~np.isnan(differences)].round(_PLACES)
        wins, ties, losses = (int(np.count_nonzero(np.sign(known) == sign)) for sign in (1, 0, -1))
        if len(known) < 2 or not known.any():
            return cls(wins, ties, losses, 1.0 if len(known) else math.nan)
        return cls(wins, ties, losses, float(wilcoxon(known, zero_method="pratt").pvalue))

    def __str__(self) -> str:
        return f"{self.wins}/{self.ties}/{self.losses}"


class Trend(NamedTuple):
    """Spearman's rank correlation and its two-sided p. Both are NaN for too few data sets."""

    rho: float
    p: float

    @classmethod
    def of(cls, along: Sequence[float], values: Floats) -> Trend:
        from scipy.stats import spearmanr

        known = ~np.isnan(values)
        if known.sum() < 5:
            return cls(math.nan, math.nan)
        with warnings.catch_warnings(action="ignore"):  # a constant has no correlation
            return cls(*map(float, spearmanr(np.array(along)[known], values[known])))


class SchemePair(NamedTuple):
    """Positions of two schemes. `first` is ranked no lower than `second`."""

    first: int
    second: int
    test: SignedRanks
    adjusted_p: float


@dataclass(frozen=True, eq=False)
class Across:
    """`values` is data sets by schemes. `merit` makes the better of two values the greater."""

    measure: str
    sets: list[str]
    schemes: list[str]
    values: Floats
    merit: Callable[[Floats], Floats] = np.asarray

    @cached_property
    def ranks(self) -> Floats:
        """In each data set: 1 for the best, and the last for an undefined value."""
        return np.array([ranks(row) for row in self.merit(self.values).round(_PLACES)])

    @property
    def mean_ranks(self) -> Floats:
        return np.asarray(self.ranks.mean(axis=0))

    @property
    def order(self) -> list[int]:
        """The schemes' positions, best first."""
        return list(np.argsort(self.mean_ranks, kind="stable").tolist())

    @cached_property
    def friedman(self) -> tuple[float, float]:
        """The statistic and p for "all rank alike". It takes three schemes, or both are NaN."""
        from scipy.stats import friedmanchisquare

        if len(self.schemes) < 3:
            return math.nan, math.nan
        if not np.ptp(self.ranks):
            return 0.0, 1.0
        statistic, p = friedmanchisquare(*self.ranks.T)
        return float(statistic), float(p)

    @cached_property
    def pairs(self) -> list[SchemePair]:
        """Every pair, the leader's first."""
        merits, couples = self.merit(self.values), list(combinations(self.order, 2))
        tests = [SignedRanks.of(merits[:, a] - merits[:, b]) for a, b in couples]
        adjusted = holm([test.p for test in tests]).tolist()
        return [SchemePair(*c, t, p) for c, t, p in zip(couples, tests, adjusted, strict=True)]

    @property
    def cliques(self) -> list[tuple[int, int]]:
        """The longest runs of `order` in which no pair differs, by their first and last places."""
        place, found = {scheme: j for j, scheme in enumerate(self.order)}, list[tuple[int, int]]()
        apart = [(place[p.first], place[p.second]) for p in self.pairs if p.adjusted_p < LEVEL]
        for start in range(len(place)):
            end = min((b for a, b in apart if a >= start), default=len(place)) - 1
            if end > start and (not found or end > found[-1][1]):
                found.append((start, end))
        return found
