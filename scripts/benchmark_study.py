"""Time the study beside the Java reference: `python -m scripts.benchmark_study [DATA]`.

Run it on a quiet machine. Ours is Table 1 alone and then all the columns, with shared fits, every
core and no cache. The reference runs the same columns one after another under Weka's own
cross-validation. Ours goes first, so any warming of the JVM favours the reference. The exit
status is 1 if their predictions differ.
"""

import argparse
import sys
import warnings
from time import perf_counter

import numpy as np

from wekabridge.data.sources import read_data
from wekabridge.evaluation.design import Design
from wekabridge.evaluation.result import Result
from wekabridge.evaluation.runner import Job, run_or_raise
from wekabridge.evaluation.validation import TOLERANCE, cross_validate_in_weka, twin_of
from wekabridge.jvm import native
from wekabridge.schemes.registry import parse_scheme
from wekabridge.study import published
from wekabridge.study.cohort import STAND_IN, Cohort
from wekabridge.support.errors import Notice


def ours(cohort: Cohort, schemes: list[str]) -> tuple[float, dict[str, Result]]:
    start = perf_counter()
    results = run_or_raise([Job(cohort.tasks[0], parse_scheme(scheme)) for scheme in schemes])
    return perf_counter() - start, dict(zip(schemes, results, strict=True))


def reference(cohort: Cohort, scheme: str, folds: int) -> native.NativeRun:
    return cross_validate_in_weka(twin_of(parse_scheme(scheme)), cohort.table, folds)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", default=STAND_IN, metavar="DATA")
    parser.add_argument("--folds", type=int, default=10)
    args = parser.parse_args(argv)
    cohort = Cohort.of(read_data(args.data, like_weka=True), args.data, Design(args.folds))
    every = [cohort.recipes.of(column) for column in published.columns()]
    first = [cohort.recipes.of(column) for column in published.columns() if column.table == 1]
    parts = {"Table 1": first, f"All {len(every)} columns": every}

    # Uncounted: starting Java, and compiling J48.
    reference(cohort, first[0], args.folds)
    timed = {name: ours(cohort, schemes) for name, schemes in parts.items()}
    theirs = {scheme: reference(cohort, scheme, args.folds) for scheme in every}

    print("| Part | Ours | Java reference | Ratio | Largest gap in a score | Other decisions |")
    print("|---|--:|--:|--:|--:|--:|")
    agreed = True
    for name, (seconds, trials) in timed.items():
        mine = np.array([result.scores for result in trials.values()])
        other = np.array([theirs[scheme].scores for scheme in trials])
        total = sum(theirs[scheme].seconds for scheme in trials)
        gap, changed = np.abs(mine - other).max(), (mine.argmax(2) != other.argmax(2)).sum()
        agreed &= bool(gap <= TOLERANCE and not changed)
        times = f"{seconds:.1f} s | {total:.1f} s | {total / seconds:.1f}"
        print(f"| {name} | {times} | {gap:.1g} | {changed} |")
    return 0 if agreed else 1


if __name__ == "__main__":
    warnings.simplefilter("ignore", Notice)
    sys.exit(main(sys.argv[1:]))
