"""AutoRouter beside other libraries' classifiers, on the same folds. Needs the `benchmark` extra.

Each figure is from stratified cross-validation with the predictions pooled: 5 folds of a small set,
and 2 of a large one. Finished runs are kept in the output folder and are not run again: delete a
method's folder there to measure it afresh.
"""

import argparse
import json
import sys
import time
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, log_loss, recall_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold

import wekabridge as wb
from wekabridge.support.files import atomic_write
from wekabridge.support.types import Ints

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from scripts import suite
from scripts.accuracy import tables
from scripts.accuracy.methods import AUTOML, OURS, REPORT, Method, methods

SUITES = {
    "small": suite.SUITE,
    "small-held-out": suite.HELD_OUT,
    "large": tuple(tables.LARGE),
    "large-held-out": tables.LARGE_HELD_OUT,
}
_LARGE = (*tables.LARGE, *tables.LARGE_HELD_OUT)


def measure(method: Method, X: pd.DataFrame, y: Ints, folds: int, seed: int) -> dict[str, float]:
    """`seconds` is for fitting and scoring one fold."""
    risks, decisions, start = np.zeros(len(y)), np.zeros(len(y), dtype=int), time.perf_counter()
    for train, test in StratifiedKFold(folds, shuffle=True, random_state=seed).split(y, y):
        risks[test], decisions[test] = method(X.iloc[train], y[train], X.iloc[test])
    seconds = (time.perf_counter() - start) / folds
    log_odds = logit(risks.clip(1e-9, 1 - 1e-9))[:, None]
    return {
        "auc": roc_auc_score(y, risks),
        "average_precision": average_precision_score(y, risks),
        "log_loss": log_loss(y, risks.clip(0, 1)),  # a peer can round past either end
        "g_mean": np.sqrt(recall_score(y, decisions, average=None).prod()),
        "predicted_over_observed": risks.mean() / y.mean(),
        "calibration_slope": LogisticRegression(C=1e6).fit(log_odds, y).coef_.item(),
        "events": int(y.sum()),
        "seconds": seconds,
    }


def results(
    chosen: Mapping[str, Method], sets: Sequence[str], repeats: int, out: Path
) -> pd.DataFrame:
    """The mean over repeats, by set and method."""
    rows = []
    for name in sets:
        X, y = tables.load(name)
        for label, method in chosen.items():
            (out / label).mkdir(parents=True, exist_ok=True)
            for seed in range(1, repeats + 1):
                path = out / label / f"{name}-{seed}.json"
                if not path.exists():
                    print(name, label, seed, file=sys.stderr)
                    figures = measure(method, X, y, 2 if name in _LARGE else 5, seed)
                    with atomic_write(path) as file:
                        file.write(json.dumps(figures).encode())
                rows.append({"set": name, "method": label, **json.loads(path.read_text())})
    return pd.DataFrame(rows).groupby(["set", "method"], sort=False).mean()


def by_set(table: pd.DataFrame) -> pd.DataFrame:
    """Ours against the rival that turned out best on each set."""
    auc = table["auc"].unstack().drop(columns=OURS)
    frame = table.xs(OURS, level="method").drop(columns=["log_loss", "g_mean"])
    frame = frame.assign(best_peer=auc.idxmax(axis=1), lead=frame["auc"] - auc.max(axis=1))
    frame.loc["mean"] = frame.mean(numeric_only=True)
    return frame


def main(arguments: Sequence[str] | None = None) -> None:
    known = methods()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the folder for finished runs")
    parser.add_argument("--repeats", type=int, default=1, help="with seeds 1, 2, 3 and so on")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--suite", choices=SUITES, default="small")
    which.add_argument("--sets", nargs="+", choices=sum(SUITES.values(), ()), metavar="SET")
    parser.add_argument(
        "--methods",
        nargs="+",
        choices=known,
        help="by default, AutoRouter and the peers that suit the sets; AutoGluon and CatBoost, "
        "which are the peers on large sets, need the automl extra",
    )
    options = parser.parse_args(arguments)
    warnings.simplefilter("ignore", wb.Notice)
    sets = options.sets or SUITES[options.suite]
    on_small = [name for name in known if name not in AUTOML + REPORT]
    names = options.methods or ([OURS, *AUTOML] if set(sets) & set(_LARGE) else on_small)
    table = results({name: known[name] for name in names}, sets, options.repeats, options.out)
    frames = [table.drop(columns="events").groupby("method").mean().sort_values("auc")[::-1]]
    for frame in frames + ([by_set(table)] if OURS in names and len(names) > 1 else []):
        print(frame.to_string(float_format="{:.4f}".format, na_rep=""), end="\n\n")


if __name__ == "__main__":
    main()
