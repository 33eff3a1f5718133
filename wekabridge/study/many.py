"""The study on each of many data sets. One that fails leaves the others to finish."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from wekabridge.data.table import Table
from wekabridge.evaluation.across import Across
from wekabridge.evaluation.design import Design
from wekabridge.evaluation.runner import Progress
from wekabridge.evaluation.unit import Failure
from wekabridge.study import outputs
from wekabridge.study.cohort import Cohort
from wekabridge.study.pooled import PooledClaim, Studied
from wekabridge.study.study import Scope, Study
from wekabridge.study.suite import DataSet
from wekabridge.support.errors import Notice, kept_notices

#: Seconds on one thread for one fold of one scheme of the claims, at 1,000 rows of 10 inputs, and
#: the powers of the rows and of the inputs by which that grows, fitted to the suite's times.
_SECONDS, _BY_ROWS, _BY_INPUTS = 0.18, 0.6, 0.45
#: Past the suite's sizes, SMO takes most of the time, which then grows with the square of the rows.
_SUITE_ROWS = 5_500
#: The folder's own entries, which no data set may be named.
_RESERVED = ("cache", "figures")


@dataclass(frozen=True, eq=False)
class ManyStudies:
    """`cohorts`, `studied` and `failures` go by each data set's folder."""

    sets: dict[str, DataSet]
    scope: Scope
    design: Design
    cohorts: dict[str, Cohort] = field(default_factory=dict)
    studied: dict[str, Studied] = field(default_factory=dict)
    failures: dict[str, Failure] = field(default_factory=dict)

    @classmethod
    def read(cls, sets: Sequence[DataSet], scope: Scope, design: Design) -> ManyStudies:
        many = cls(_by_folder(sets), scope, design)
        for name, one in many.sets.items():
            try:
                with _notices_about(name, one):
                    many.cohorts[name] = Cohort.of(one.load(), one.name, design, public=one.public)
            except Exception as error:
                many.failures[name] = Failure.of(error)
        return many

    @cached_property
    def steps(self) -> dict[str, int]:
        """The folds of all the schemes, for each data set."""
        jobs = {name: self.scope.jobs(cohort) for name, cohort in self.cohorts.items()}
        return {name: sum(len(job.task.folds) for _, job in own) for name, own in jobs.items()}

    @cached_property
    def seconds(self) -> dict[str, float]:
        """About how long each data set takes on one thread, with nothing in the cache."""
        return {name: self.steps[name] * _seconds(c.table) for name, c in self.cohorts.items()}

    def run(self, name: str, folder: Path, scheduler: str | None, progress: Progress) -> None:
        """Study one data set, and write its own page."""
        one = self.sets[name]
        try:
            with _notices_about(name, one):
                study = Study.run(
                    self.cohorts[name], self.scope, folder / "cache", scheduler, progress
                )
                studied = Studied.of(study, name, one.about, medical=one.medical)
                outputs.write_outputs(study, folder / name)
        except Exception as error:
            self.failures[name] = Failure.of(error)
        else:
            self.studied[name] = studied

    @property
    def doubts(self) -> dict[str, list[str]]:
        """Each reason to doubt a data set, with the sets that it applies to."""
        found: dict[str, list[str]] = {}
        for name, one in self.studied.items():
            for doubt in one.doubts:
                found.setdefault(doubt, []).append(name)
        return found

    @cached_property
    def claims(self) -> list[PooledClaim]:
        return [PooledClaim.of(claim, list(self.studied.values())) for claim in self.scope.claims]

    @property
    def across(self) -> Across | None:
        """The schemes of the claims, by G-mean, if there are several of them and of data sets."""
        means = [one.g_means for one in self.studied.values()]
        if len(means) < 2 or len(means[0]) < 2:
            return None
        values = np.array([list(row.values()) for row in means])
        return Across("G-mean", list(self.studied), list(means[0]), values)


def _seconds(table: Table) -> float:
    rows, inputs = table.X.shape
    usual = (min(rows, _SUITE_ROWS) / 1000) ** _BY_ROWS * (inputs / 10) ** _BY_INPUTS
    return float(_SECONDS * usual * max(1, rows / _SUITE_ROWS) ** 2)


@contextmanager
def _notices_about(name: str, one: DataSet) -> Iterator[None]:
    """Those of a public set stand only on its page, since the user can change nothing in it."""
    with kept_notices(name), warnings.catch_warnings():
        if one.public:
            warnings.simplefilter("ignore", Notice)
        yield


def _by_folder(sets: Sequence[DataSet]) -> dict[str, DataSet]:
    """Each under its file's name, without the suffix and made safe for a folder and a link."""
    found: dict[str, DataSet] = {}
    for one in sets:
        stem = re.sub(r"[^\w-]+", "-", Path(one.name.removesuffix(".gz")).stem).strip("-") or "data"
        taken = {name.casefold() for name in (*found, *_RESERVED)}
        names = (stem if n == 1 else f"{stem}-{n}" for n in range(1, len(taken) + 2))
        found[next(name for name in names if name.casefold() not in taken)] = one
    return found
