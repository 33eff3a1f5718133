"""Which parts of the study are run, and what follows from their cross-validations."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from wekabridge.evaluation.experiment import Measured
from wekabridge.evaluation.result import Result
from wekabridge.evaluation.runner import Job, Progress, run_or_raise
from wekabridge.schemes.registry import parse_scheme
from wekabridge.study import claims, published
from wekabridge.study.claims import BAGGING, BOOSTING, Claim, Judged
from wekabridge.study.cohort import Cohort
from wekabridge.study.missed import Missed
from wekabridge.study.rules import Rules
from wekabridge.study.tables import Rerun, Tally, margins

#: The report does not say which runs Tables 6 and 9 come from, and they match none of its columns.
MARGIN_TABLES = {6: BAGGING, 9: BOOSTING}


@dataclass(frozen=True)
class Scope:
    tables: frozenset[int]
    claims: tuple[Claim, ...]
    missed_rows: bool = False
    figures: bool = False

    @classmethod
    def of_tables(cls, numbers: Iterable[int]) -> Scope:
        """These tables, and the claims that rest on them alone."""
        tables = frozenset(numbers)
        judged = [c for c in claims.CLAIMS if c.tables and tables.issuperset(c.tables)]
        return cls(tables, tuple(judged))

    @property
    def columns(self) -> list[published.Column]:
        return [column for column in published.columns() if column.table in self.tables]

    def cast(self, cohort: Cohort) -> dict[str, str]:
        """The schemes that are repeated, by name."""
        names = {name for claim in self.claims for check in claim.checks for name in check.names}
        return {name: scheme for name, scheme in cohort.recipes.cast().items() if name in names}

    def jobs(self, cohort: Cohort) -> list[tuple[str, Job]]:
        """Each with its recipe. The cast is run on every repeat, and the rest on the first."""
        recipes = cohort.recipes
        once = [recipes.of(column) for column in self.columns]
        once += [recipes.cast()[name] for n, name in MARGIN_TABLES.items() if n in self.tables]
        once += recipes.trees_by_share().values() if self.figures else []
        tasks = dict.fromkeys(once, cohort.tasks[:1])
        tasks |= dict.fromkeys(self.cast(cohort).values(), cohort.tasks)
        return [(s, Job(task, parse_scheme(s))) for s, own in tasks.items() for task in own]


WHOLE = Scope(frozenset(published.TITLES), (*claims.CLAIMS, claims.BASELINE), True, True)
#: For each of many data sets: the published figures are about the report's own.
CLAIMS_ALONE = Scope(frozenset(), WHOLE.claims)
ERRORS = Scope(
    frozenset(MARGIN_TABLES),
    (claims.OVERCONFIDENT, claims.SAME_ROWS, claims.BARYCENTRES_HELP),
    missed_rows=True,
)


@dataclass(frozen=True, eq=False)
class Study:
    """Tables and figures are of the first cross-validation, and the rest is of all."""

    cohort: Cohort
    scope: Scope
    #: Each recipe's results, in the order of their seeds.
    trials: dict[str, list[Result]]

    @classmethod
    def run(
        cls,
        cohort: Cohort,
        scope: Scope,
        cache: Path | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> Study:
        recipes, jobs = zip(*scope.jobs(cohort), strict=True)
        trials: dict[str, list[Result]] = {}
        results = run_or_raise(jobs, cache, scheduler, progress)
        for recipe, result in zip(recipes, results, strict=True):
            trials.setdefault(recipe, []).append(result)
        return cls(cohort, scope, trials)

    def first(self, name: str) -> Result:
        return self.trials[self.cohort.recipes.cast()[name]][0]

    @cached_property
    def cast(self) -> dict[str, list[Result]]:
        return {name: self.trials[s] for name, s in self.scope.cast(self.cohort).items()}

    @cached_property
    def reruns(self) -> list[Rerun]:
        scheme = self.cohort.recipes.of
        return [Rerun(self.cohort, c, self.trials[scheme(c)][0]) for c in self.scope.columns]

    @property
    def margin_runs(self) -> dict[int, Result]:
        return {n: self.first(name) for n, name in MARGIN_TABLES.items() if n in self.scope.tables}

    @cached_property
    def margins(self) -> dict[int, dict[published.Band, list[Tally]]]:
        return {n: margins(self.cohort, n, run) for n, run in self.margin_runs.items()}

    @cached_property
    def judged(self) -> list[Judged]:
        return [claim.judge(self.cast) for claim in self.scope.claims]

    @cached_property
    def means(self) -> dict[str, dict[str, float]]:
        """Each repeated scheme's measures, as means over the folds where they are defined."""
        return {
            name: {
                measure: float(np.nanmean(values)) if np.isfinite(values).any() else np.nan
                for measure, values in Measured.of(runs).by_fold.items()
            }
            for name, runs in self.cast.items()
        }

    @cached_property
    def missed(self) -> Missed:
        runs = [*self.cast[BAGGING], *self.cast[BOOSTING]]
        answers = np.array([run.scores.argmax(axis=1) for run in runs])
        return Missed.of(self.cohort, answers, runs[0].counted)

    @cached_property
    def rules(self) -> Rules:
        return Rules.of(self.cohort)
