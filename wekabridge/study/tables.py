"""The report's tables, with our figures beside its own."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wekabridge.evaluation.intervals import Interval, TestRows, share_interval
from wekabridge.evaluation.result import Result
from wekabridge.study import published
from wekabridge.study.cohort import Cohort

_FIELDS = {"recall": "recall", "precision": "precision", "f": "f_measure"}


@dataclass(frozen=True)
class Cell:
    """`published` differs from `printed` where that is a misprint."""

    printed: float
    published: float
    ours: float
    low: float
    high: float

    @property
    def inside(self) -> bool:
        # The report has three decimals, so its 1 is anything from 0.9995.
        return round(self.low, 3) <= self.published <= round(self.high, 3)


@dataclass(frozen=True, eq=False)
class Rerun:
    """One of the 70 columns."""

    cohort: Cohort
    column: published.Column
    run: Result

    @cached_property
    def cells(self) -> dict[str, Cell]:
        return {measure: self._cell(measure) for measure in published.MEASURES}

    @property
    def recalls(self) -> list[Cell]:
        return [self.cells["recall_0"], self.cells["recall_1"]]

    @property
    def published_g_mean(self) -> float:
        return math.sqrt(math.prod(cell.published for cell in self.recalls))

    @property
    def value(self) -> float:
        """The column's parameter as we ran it."""
        column = self.column
        return (
            self.cohort.recipes.cost(column.value) if column.parameter == "cost" else column.value
        )

    def _cell(self, measure: str) -> Cell:
        kind, _, side = measure.partition("_")
        field, code, result = _FIELDS[kind], self.cohort.sides[int(side)], self.run
        ours, (low, high) = float(getattr(result, field)[code]), result.intervals[field][code]
        return Cell(self.column.printed[measure], self.column.published(measure), ours, low, high)


@dataclass(frozen=True)
class Tally:
    """One class's errors in one band of confidence: how many, and their share of its errors."""

    published: int
    published_share: float
    ours: int
    share: float
    limits: Interval


def inside_counts(reruns: list[Rerun]) -> list[int]:
    """For each class, how many published recalls lie inside our intervals."""
    return [sum(rerun.recalls[side].inside for rerun in reruns) for side in (0, 1)]


def margins(cohort: Cohort, number: int, run: Result) -> dict[published.Band, list[Tally]]:
    """Table 6 or 9. Confidence is the score of the wrong answer; a tie is in the lowest band."""
    table, scores, bands = cohort.table, run.scores, published.bands(number)
    wrong = (scores.argmax(axis=1) != table.y) & run.counted
    # Rounded, or 27 votes of 30 could fall on either side of 90%.
    confidence = scores.max(axis=1).round(9)
    places = sum(confidence <= band.above for band in bands[:-1])

    def tally(place: int, side: int) -> Tally:
        errors, here = wrong & (table.y == cohort.sides[side]), np.equal(places, place)
        share = np.average(here[errors], weights=table.weights[errors]) if errors.any() else np.nan
        theirs = bands[place].errors[side]
        return Tally(
            theirs,
            theirs / sum(band.errors[side] for band in bands),
            int((errors & here).sum()),
            float(share),
            share_interval(here, errors, TestRows(run.weights, run.groups)),
        )

    return {band: [tally(place, 0), tally(place, 1)] for place, band in enumerate(bands)}
