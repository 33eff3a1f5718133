"""AutoRouter beside other libraries' classifiers, on the same folds. Needs the `benchmark` extra.

Each figure is from stratified 5-fold cross-validation with the predictions pooled, averaged over
repeats with seeds 1, 2, 3. Finished runs are kept in the output folder and are not run again:
delete a method's folder there to measure it afresh.
"""

import argparse
import json
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import average_precision_score, recall_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold

import wekabridge as wb
from wekabridge.data.dataset import Dataset
from wekabridge.data.table import Header, Table
from wekabridge.learners.encoding import filled, medians, one_hot
from wekabridge.learners.model import Model
from wekabridge.learners.sample import Sample
from wekabridge.sampling.held_out import out_of_fold, timeless_folds
from wekabridge.schemes.auto_router.base import Odds, Opinion, prior_log_odds
from wekabridge.support.files import atomic_write
from wekabridge.support.types import Floats

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from scripts import suite

#: From training and test rows to the test rows' probabilities of an event, and the decisions.
Method = Callable[[Dataset, Dataset], tuple[Floats, Any]]
OURS = "AutoRouter"
FOLDS = 5


def scheme(model: Any, train: Dataset, test: Dataset) -> tuple[Floats, Any]:
    model = clone(model).fit(train)
    return model.predict_proba(test)[:, 1], model.predict_scores(test).argmax(axis=1)


def weka_reweighted(learner: str, train: Dataset, test: Dataset) -> tuple[Floats, Any]:
    cost = 1 / train.y.mean() - 1
    text = f'CostSensitiveClassifier -cost-matrix "[0 1; {cost} 0]" -W weka.classifiers.{learner}'
    return scheme(wb.WekaClassifier(text), train, test)


def library(
    model: Any, train: Dataset, test: Dataset, *, at_prevalence: bool = False
) -> tuple[Floats, Any]:
    """Nominal columns are one-hot, and missing values take the training median."""
    header = Table.of(train).header
    X, unseen = one_hot(header, train.X), one_hot(header, test.X)
    fill = medians(X)
    probabilities = clone(model).fit(filled(X, fill), train.y).predict_proba(filled(unseen, fill))
    return probabilities[:, 1], probabilities[:, 1] > (train.y.mean() if at_prevalence else 0.5)


def peers() -> dict[str, Method]:
    """At their defaults, but for rebalancing. RUSBoost is left out: it refuses some folds."""
    from imblearn import ensemble
    from lightgbm import LGBMClassifier
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    logistic = LogisticRegression(class_weight="balanced", max_iter=1000)
    models = {
        "BalancedRandomForest": ensemble.BalancedRandomForestClassifier(random_state=1),
        "BalancedBagging30": ensemble.BalancedBaggingClassifier(n_estimators=30, random_state=1),
        "EasyEnsemble": ensemble.EasyEnsembleClassifier(random_state=1),
        "LightGBM": LGBMClassifier(class_weight="balanced", verbose=-1, n_jobs=1, random_state=1),
        "LogisticRegression": make_pipeline(StandardScaler(), logistic),
    }
    forest = RandomForestClassifier(random_state=1)
    return {
        **{name: partial(library, model) for name, model in models.items()},
        "RandomForest": partial(library, forest, at_prevalence=True),
        "Weka-J48": partial(weka_reweighted, "trees.J48"),
        "Weka-Logistic": partial(weka_reweighted, "functions.Logistic"),
        "Weka-RandomForest": partial(weka_reweighted, "trees.RandomForest"),
    }


def report_schemes() -> dict[str, Method]:
    names = ("BalancedBagging", "MarginBoost", "ClusteredSampling", "Router")
    return {name: partial(scheme, wb.from_scheme(name)) for name in names}


def leads() -> dict[str, Method]:
    """AutoRouter with one of the report's other ideas as a sixth expert."""
    bagging = "BalancedBagging -I 10 -W"
    ideas = {
        "clusters": "ClusteredSampling -I 10",
        "barycentres": "Resampled -sampler barycentres -W BalancedBagging -- -I 10",
        "bagged-SMO": f"{bagging} SMO",
        "bagged-NaiveBayes": f"{bagging} NaiveBayes",
        "bagged-IBk": f"{bagging} IBk -- -K 5",
    }
    return {f"{OURS}+{name}": partial(scheme, with_expert(text)) for name, text in ideas.items()}


@dataclass(eq=False, repr=False)
class SchemeOdds(Odds):
    model: Model
    header: Header
    prior: float

    def log_odds(self, X: Floats) -> Floats:
        return self.from_scores(self.model.scores(self.header, X))

    def from_scores(self, scores: Floats) -> Floats:
        return np.log((scores[:, 1] + 0.05) / (scores[:, 0] + 0.05)) + self.prior


def with_expert(text: str) -> Any:
    learner = wb.from_scheme(text)

    def expert(sample: Sample) -> Opinion:
        odds = SchemeOdds(learner.train(sample), sample.header, prior_log_odds(sample))
        folds = timeless_folds(sample, 4)
        return Opinion(odds, odds.from_scores(out_of_fold(learner, sample, folds)))

    return type(OURS, (wb.AutoRouter,), {"panel": {**wb.AutoRouter.panel, "lead": expert}})()


def measure(method: Method, data: Dataset, seed: int) -> dict[str, float]:
    y = data.y
    probabilities, decisions = np.zeros(len(y)), np.zeros(len(y), dtype=int)
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(y, y):
        probabilities[test], decisions[test] = method(data.take(train), data.take(test))
    return {
        "auc": roc_auc_score(y, probabilities),
        "average_precision": average_precision_score(y, probabilities),
        "g_mean": np.sqrt(recall_score(y, decisions, average=None).prod()),
        "predicted_over_observed": probabilities.mean() / y.mean(),
    }


def results(
    methods: Mapping[str, Method], sets: Sequence[str], repeats: int, out: Path
) -> pd.DataFrame:
    """The mean over repeats, by set and method."""
    rows = []
    for name in sets:
        data = suite.load(name)
        for label, method in methods.items():
            (out / label).mkdir(parents=True, exist_ok=True)
            for seed in range(1, repeats + 1):
                path = out / label / f"{name}-{seed}.json"
                if not path.exists():
                    print(name, label, seed, file=sys.stderr)
                    figures = json.dumps(measure(method, data, seed))
                    with atomic_write(path) as file:
                        file.write(figures.encode())
                rows.append({"set": name, "method": label, **json.loads(path.read_text())})
    return pd.DataFrame(rows).groupby(["set", "method"], sort=False).mean()


def by_set(table: pd.DataFrame, rivals: Sequence[str]) -> pd.DataFrame:
    """Ours against the rival that turned out best on each set."""
    ours, auc = table.xs(OURS, level="method"), table["auc"].unstack()[list(rivals)]
    columns = {"auc": ours["auc"], "best_peer": auc.idxmax(axis=1), "its_auc": auc.max(axis=1)}
    frame = pd.DataFrame(columns)
    frame["lead"] = frame["auc"] - frame["its_auc"]
    frame["predicted_over_observed"] = ours["predicted_over_observed"]
    frame.loc["mean"] = frame.mean(numeric_only=True)
    return frame


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the folder for finished runs")
    parser.add_argument("--repeats", type=int, default=3)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--sets", nargs="+", choices=suite.SUITE + suite.HELD_OUT, metavar="SET")
    which.add_argument("--held-out", action="store_true", help="the sets not developed on")
    parser.add_argument("--report", action="store_true", help="add the report's four schemes")
    parser.add_argument("--leads", action="store_true", help="add AutoRouter with a sixth expert")
    options = parser.parse_args(arguments)
    warnings.simplefilter("ignore", wb.Notice)
    rivals = peers()
    methods: dict[str, Method] = {OURS: partial(scheme, wb.AutoRouter()), **rivals}
    methods |= report_schemes() if options.report else {}
    methods |= leads() if options.leads else {}
    sets = options.sets or (suite.HELD_OUT if options.held_out else suite.SUITE)
    table = results(methods, sets, options.repeats, options.out)
    means = table.groupby("method").mean().sort_values("auc", ascending=False)
    for frame in (means, by_set(table, list(rivals))):
        print(frame.to_string(float_format="{:.4f}".format, na_rep=""), end="\n\n")


if __name__ == "__main__":
    main()
