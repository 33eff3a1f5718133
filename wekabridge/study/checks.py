"""One comparison, fixed in advance, and its verdict."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from wekabridge.evaluation.experiment import Measured
from wekabridge.evaluation.intervals import Interval, wilson
from wekabridge.evaluation.result import Result
from wekabridge.evaluation.significance import corrected_t_test
from wekabridge.support.types import Floats

Verdict = Literal["holds", "fails", "no practical difference", "within noise"]
#: The runs of each member of `Recipes.cast`.
Cast = Mapping[str, Sequence[Result]]

#: The top row of the report's Tables 6 and 9.
CERTAIN = 0.99
#: A difference in G-mean that is surely smaller than this is of no use, whatever its sign.
NEGLIGIBLE = 0.01


@dataclass(frozen=True)
class Check:
    """The claim puts first minus second inside `wanted`. `sides` gives both, fold by fold."""

    words: str
    names: tuple[str, ...]
    sides: Callable[..., tuple[Floats, Floats]]
    wanted: Interval = (0, math.inf)
    #: The first side is a recall, and the second a bound.
    on_recall: bool = False
    #: The claim is of a lead, which must not be negligible.
    of_a_lead: bool = False

    def judge(self, cast: Cast) -> Finding:
        runs = [cast[name] for name in self.names]
        first, second = self.sides(*runs)
        test = corrected_t_test(first, second, Measured.of(runs[0]).test_ratio)
        both = ~np.isnan(first - second)
        means = [float(side[both].mean()) if both.any() else math.nan for side in (first, second)]
        low, high = test.low, test.high
        if self.on_recall:
            # No event found in any fold has no variance, but proves little if there are few events.
            least, most = wilson(means[0], _events(runs[0][0]))
            low, high = min(low, least - means[1]), max(high, most - means[1])
        return Finding(self, means[0], means[1], low, high)


@dataclass(frozen=True)
class Finding:
    """The two sides' means, and the 95% limits of their difference."""

    check: Check
    first: float
    second: float
    low: float
    high: float

    @property
    def difference(self) -> float:
        return self.first - self.second

    @property
    def verdict(self) -> Verdict:
        least, most = self.check.wanted
        if self.check.of_a_lead and self.low >= -NEGLIGIBLE and self.high <= NEGLIGIBLE:
            return "no practical difference"
        if least < self.low and self.high < most:
            return "holds"
        return "fails" if self.high <= least or self.low >= most else "within noise"


def beats(first: str, second: str, words: str) -> Check:
    return Check(f"G-mean, {words}", (first, second), _g_means, of_a_lead=True)


def matches(first: str, second: str, within: float) -> Check:
    return Check(f"G-mean, within {within:g}", (first, second), _g_means, (-within, within))


def recall_under(name: str, bound: float, words: str) -> Check:
    def sides(runs: Sequence[Result]) -> tuple[Floats, Floats]:
        recalls = Measured.of(runs).by_fold["recall"]
        return recalls, np.full_like(recalls, bound)

    return Check(f"Recall of {words}, under {bound:g}", (name,), sides, (-math.inf, 0), True)


def surer_when_wrong(first: str, second: str) -> Check:
    def sides(*both: Sequence[Result]) -> tuple[Floats, Floats]:
        sure, other = (_by_fold(runs, _sure_errors, _errors) for runs in both)
        return sure, other

    return Check(f"Errors at over {CERTAIN:.0%} confidence", (first, second), sides)


def share_errors(first: str, second: str, bound: float | None) -> Check:
    """More of their errors are shared than `bound` or, with None, than by chance."""

    def sides(one: Sequence[Result], other: Sequence[Result]) -> tuple[Floats, Floats]:
        pairs = [_overlaps(a, b) for a, b in zip(one, other, strict=True)]
        shared, chance = np.concatenate(pairs, axis=1)
        return shared, chance if bound is None else np.full_like(shared, bound)

    than = "chance" if bound is None else f"{bound:g}"
    return Check(f"Errors in common, over {than}", (first, second), sides)


def _g_means(first: Sequence[Result], second: Sequence[Result]) -> tuple[Floats, Floats]:
    return Measured.of(first).by_fold["g_mean"], Measured.of(second).by_fold["g_mean"]


def _events(run: Result) -> float:
    outcomes = run.outcomes
    return outcomes.rows.among(outcomes.events).effective_count(outcomes.right[outcomes.events])


def _errors(run: Result) -> Floats:
    """1 for each row that is misclassified."""
    return 1.0 * (run.scores.argmax(axis=1) != run.y)


def _sure_errors(run: Result) -> Floats:
    return _errors(run) * (run.scores.max(axis=1) > CERTAIN)


def _by_fold(
    runs: Sequence[Result], part: Callable[[Result], Floats], whole: Callable[[Result], Floats]
) -> Floats:
    return np.concatenate(
        [_ratio(_totals(run, part(run)), _totals(run, whole(run))) for run in runs]
    )


def _overlaps(one: Result, other: Result) -> Floats:
    """For each fold, the errors in common over the mean of the two models' errors.

    Below it is the same for models that err independently, each at its own rate in each class.
    """
    a, b, event = _errors(one), _errors(other), one.y == one.event_code
    chance = sum(
        np.nan_to_num(
            _ratio(_totals(one, a * side) * _totals(one, b * side), _totals(one, 1.0 * side))
        )
        for side in (~event, event)
    )
    return _ratio(np.array([_totals(one, a * b), chance]), _totals(one, (a + b) / 2))


def _totals(run: Result, amounts: Floats) -> Floats:
    weighted = (amounts * run.weights)[run.counted]
    return np.bincount(run.fold[run.counted], weighted, run.n_folds).astype(float)


def _ratio(part: Floats, whole: Floats) -> Floats:
    return part / np.where(whole > 0, whole, np.nan)
