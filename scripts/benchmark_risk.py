"""Mean risk against the event rate on held-out rows, for every scheme as `train` calibrates it.

Each repeat splits a cohort in stratified halves, trains on each and predicts the other. This prints
the table of docs/risk.md, and exits 1 if a mean risk is more than 10% from the event rate.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wekabridge.data.sources import read_data
from wekabridge.data.table import Table
from wekabridge.evaluation.design import Design
from wekabridge.evaluation.result import Result
from wekabridge.evaluation.runner import Job, run_or_raise
from wekabridge.schemes.calibrated import with_risks
from wekabridge.schemes.registry import SCHEMES, parse_scheme

COHORTS = ("smart", "framingham")
#: Calibrated is what wraps the others, and Cutoff has the risks of its learner.
_WRAPPERS = ("Calibrated", "Cutoff")
EVERY_SCHEME = (*(scheme.name for scheme in SCHEMES if scheme.name not in _WRAPPERS), "J48", "SMO")
TOLERANCE = 0.1


class Ratios(NamedTuple):
    """Means over the event rate: of all the risks, of each half's, and of all the scores."""

    risk: float
    halves: list[float]
    score: float

    def __str__(self) -> str:
        return f"{self.score:.2f} | {self.risk:.3f} | {min(self.halves):.2f}-{max(self.halves):.2f}"


def measure(cohort: str, schemes: Sequence[str], repeats: int, cache: Path | None) -> list[Ratios]:
    tasks = Design(folds=2, repeats=repeats).tasks(Table.of(read_data(cohort)))
    jobs = [Job(task, with_risks(parse_scheme(scheme))) for scheme in schemes for task in tasks]
    runs = run_or_raise(jobs, cache)
    return [_ratios(runs[start : start + repeats]) for start in range(0, len(runs), repeats)]


def _ratios(runs: list[Result]) -> Ratios:
    halves, risks, scores = [], [], []
    for run in runs:
        risk, score = run.outcomes.risks, run.outcomes.scores
        halves += [risk.values[run.fold == j].mean() / risk.event_rate for j in range(2)]
        risks.append(risk.mean / risk.event_rate)
        scores.append(score.mean / score.event_rate)
    return Ratios(float(np.mean(risks)), halves, float(np.mean(scores)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scheme", action="append", metavar="S", help="(default: every scheme)")
    parser.add_argument("--repeats", type=int, default=3, metavar="N", help="(default: 3)")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep finished work here")
    args = parser.parse_args()
    schemes = args.scheme or EVERY_SCHEME
    columns = [measure(cohort, schemes, args.repeats, args.cache) for cohort in COHORTS]
    print("| Scheme |", " | ".join(f"`{name}`: score | risk | halves" for name in COHORTS), "|")
    print("|---" + "|--:" * 3 * len(COHORTS) + "|")
    for scheme, *found in zip(schemes, *columns, strict=True):
        print(f"| `{scheme}` |", " | ".join(map(str, found)), "|")
    return any(abs(ratios.risk - 1) > TOLERANCE for column in columns for ratios in column)


if __name__ == "__main__":
    sys.exit(main())
