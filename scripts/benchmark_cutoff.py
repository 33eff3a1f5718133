"""How well Cutoff meets its targets on unseen rows, over repeated splits of the cohorts in halves.

This prints the table of docs/decisions.md.
"""

import argparse

import numpy as np

from wekabridge.data.sources import read_data
from wekabridge.data.table import Table
from wekabridge.evaluation.design import Design
from wekabridge.evaluation.result import Result
from wekabridge.evaluation.runner import Job, run_or_raise
from wekabridge.schemes.registry import parse_scheme

COHORTS = ("smart", "framingham")
#: The last five give many rows the same score.
SCHEMES = ("AutoRouter", "Logistic", "RandomForest", "BalancedBagging", "J48", "IBk", "SMO")
TARGETS = {"recall": 0.9, "top": 0.05}


def reached(run: Result, target: str) -> float:
    flagged, events = run.scores.argmax(axis=1) == run.event_code, run.y == run.event_code
    return float((flagged[events] if target == "recall" else flagged).mean())


def measure(cohort: str, scheme: str, repeats: int) -> dict[str, float]:
    tasks = Design(folds=2, repeats=repeats).tasks(Table.of(read_data(cohort)))
    learners = [
        parse_scheme(f"Cutoff -{target} {share} -W {scheme}") for target, share in TARGETS.items()
    ]
    runs = iter(run_or_raise([Job(task, one) for one in learners for task in tasks], None))
    return {name: float(np.mean([reached(next(runs), name) for _ in tasks])) for name in TARGETS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scheme", action="append", metavar="S", help="(default: seven kinds)")
    parser.add_argument("--repeats", type=int, default=10, metavar="N", help="(default: 10)")
    args = parser.parse_args()
    print("| Scheme |", " | ".join(f"`{name}`: {' | '.join(TARGETS)}" for name in COHORTS), "|")
    print("|---" + "|--:" * len(TARGETS) * len(COHORTS) + "|")
    for scheme in args.scheme or SCHEMES:
        means = [pair for name in COHORTS for pair in measure(name, scheme, args.repeats).items()]
        print(f"| `{scheme}` |", " | ".join(f"{mean:.3f}" for _, mean in means), "|", flush=True)


if __name__ == "__main__":
    main()
