"""A claim over many data sets.

The rule was fixed before any result was seen. Each data set counts once, whatever its size. The
pooled difference is the mean of theirs, and its interval is Student's over the data sets, or the
one that the sets' own errors give if that is wider. The verdict then follows as on one data set.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wekabridge.evaluation.across import SignedRanks, Trend
from wekabridge.study.checks import Finding
from wekabridge.study.claims import Claim, Judged
from wekabridge.study.study import Study


class Studied(NamedTuple):
    """What is kept of one data set's study. `findings` is by claim, and `g_means` by scheme."""

    name: str
    about: str
    medical: bool
    counts: tuple[int, int]
    class_ratio: float
    doubts: list[str]
    findings: dict[Claim, list[Finding]]
    g_means: dict[str, float]

    @classmethod
    def of(cls, study: Study, name: str, about: str, *, medical: bool) -> Studied:
        cohort = study.cohort
        doubts = [cohort.kind] * (cohort.origin == "synthetic")
        doubts += ["a column may give the outcome away"] * bool(cohort.leaks)
        findings = {judged.claim: judged.findings for judged in study.judged}
        g_means = {scheme: means["g_mean"] for scheme, means in study.means.items()}
        ratio = cohort.recipes.class_ratio
        return cls(name, about, medical, cohort.counts, ratio, doubts, findings, g_means)


def pool(findings: Sequence[Finding]) -> Finding:
    """One comparison's findings, a data set each. One without a difference has no say."""
    from scipy.special import stdtrit

    known = [finding for finding in findings if not math.isnan(finding.difference)]
    check, count = findings[0].check, len(known)
    if count < 2:
        return known[0] if known else findings[0]
    first, second = np.mean([(finding.first, finding.second) for finding in known], axis=0).tolist()
    spread = np.std([finding.difference for finding in known], ddof=1)
    between = stdtrit(count - 1, 0.975) * spread / math.sqrt(count)
    within = math.sqrt(np.nansum([((f.high - f.low) / 2) ** 2 for f in known])) / count
    half = float(max(between, within))
    return Finding(check, first, second, first - second - half, first - second + half)


@dataclass(frozen=True)
class Comparison:
    """One comparison of a claim: `findings` go with the data sets."""

    findings: list[Finding]
    pooled: Finding
    medical: Finding | None
    test: SignedRanks
    with_ratio: Trend
    with_events: Trend

    @classmethod
    def of(cls, sets: Sequence[Studied], findings: list[Finding]) -> Comparison:
        differences = np.array([finding.difference for finding in findings])
        medical = [finding for one, finding in zip(sets, findings, strict=True) if one.medical]
        return cls(
            findings,
            pool(findings),
            pool(medical) if 1 < len(medical) < len(sets) else None,
            SignedRanks.of(differences),
            Trend.of([one.class_ratio for one in sets], differences),
            Trend.of([one.counts[1] for one in sets], differences),
        )


@dataclass(frozen=True)
class PooledClaim:
    claim: Claim
    comparisons: list[Comparison]

    @classmethod
    def of(cls, claim: Claim, sets: Sequence[Studied]) -> PooledClaim:
        by_check = zip(*(one.findings[claim] for one in sets), strict=True)
        return cls(claim, [Comparison.of(sets, list(findings)) for findings in by_check])

    @property
    def judged(self) -> Judged:
        return Judged(self.claim, [comparison.pooled for comparison in self.comparisons])

    @property
    def medical(self) -> Judged | None:
        """On the medical cohorts alone, if they are several and there are other data sets."""
        findings = [comparison.medical for comparison in self.comparisons if comparison.medical]
        return Judged(self.claim, findings) if findings else None
