"""Our schemes and other libraries' classifiers, behind one signature."""

import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from sklearn.base import clone

import wekabridge as wb
from wekabridge.support.types import Floats, Ints

#: From training rows, their events and test rows to the probabilities of an event, and decisions.
Method = Callable[[pd.DataFrame, Ints, pd.DataFrame], tuple[Floats, Any]]
OURS = "AutoRouter"
#: These need the `automl` extra.
AUTOML = ("AutoGluon", "CatBoost")
REPORT = ("BalancedBagging", "MarginBoost", "ClusteredSampling", "Router")


def scheme(text: str, X: pd.DataFrame, y: Ints, unseen: pd.DataFrame) -> tuple[Floats, Any]:
    model = wb.from_scheme(text).fit(X, y)
    scores, risks = model._prediction(unseen)
    return (scores if risks is None else risks)[:, 1], scores.argmax(axis=1)


def weka_reweighted(
    learner: str, X: pd.DataFrame, y: Ints, unseen: pd.DataFrame
) -> tuple[Floats, Any]:
    costs = f'-cost-matrix "[0 1; {1 / y.mean() - 1} 0]"'
    return scheme(f"CostSensitiveClassifier {costs} -W weka.classifiers.{learner}", X, y, unseen)


def library(
    model: Any, X: pd.DataFrame, y: Ints, unseen: pd.DataFrame, *, at_event_rate: bool = False
) -> tuple[Floats, Any]:
    probabilities = clone(model).fit(X, y).predict_proba(unseen)[:, 1]
    return probabilities, probabilities > (y.mean() if at_event_rate else 0.5)


def catboost(X: pd.DataFrame, y: Ints, unseen: pd.DataFrame) -> tuple[Floats, Any]:
    """At its defaults, with its own handling of labels."""
    from catboost import CatBoostClassifier

    labels = list(X.select_dtypes("category"))

    def as_text(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.assign(**{n: frame[n].astype(object).fillna("").astype(str) for n in labels})

    model = CatBoostClassifier(verbose=0, allow_writing_files=False, cat_features=labels)
    risks = model.fit(as_text(X), y).predict_proba(as_text(unseen))[:, 1]
    return risks, risks > y.mean()


def autogluon(X: pd.DataFrame, y: Ints, unseen: pd.DataFrame) -> tuple[Floats, Any]:
    """Up to 60 s on log loss, with 5 bagged folds, no stacking and no pretrained model."""
    from autogluon.tabular import TabularPredictor

    models: dict[str, Any] = {name: {} for name in ("CAT", "XGB", "RF", "XT", "LR", "NN_TORCH")}
    with tempfile.TemporaryDirectory() as folder:
        predictor = TabularPredictor("event_", eval_metric="log_loss", path=folder, verbosity=0)
        predictor.fit(
            X.assign(event_=y),
            hyperparameters={"GBM": [{"extra_trees": True}, {}], **models},
            time_limit=60,
            num_bag_folds=5,
            num_stack_levels=0,
            ag_args_ensemble={"fold_fitting_strategy": "sequential_local"},
        )
        risks = predictor.predict_proba(unseen)[1].to_numpy()
    return risks, risks > y.mean()


def methods() -> dict[str, Method]:
    """The peers are at their defaults, but for rebalancing. RUSBoost refuses some folds."""
    from imblearn import ensemble
    from lightgbm import LGBMClassifier
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    def encoded(*steps: Any, at_event_rate: bool = False) -> Method:
        """Labels are one-hot, and missing values take the training median."""
        one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        columns = make_column_transformer(
            (one_hot, make_column_selector(dtype_include="category")),
            remainder=SimpleImputer(strategy="median"),
        )
        return partial(library, make_pipeline(columns, *steps), at_event_rate=at_event_rate)

    seeded = {"random_state": 1}
    return {
        **{name: partial(scheme, name) for name in (OURS, *REPORT)},
        "AutoGluon": autogluon,
        "CatBoost": catboost,
        "BalancedRandomForest": encoded(ensemble.BalancedRandomForestClassifier(**seeded)),
        "BalancedBagging30": encoded(ensemble.BalancedBaggingClassifier(n_estimators=30, **seeded)),
        "EasyEnsemble": encoded(ensemble.EasyEnsembleClassifier(**seeded)),
        "LightGBM": encoded(LGBMClassifier(class_weight="balanced", verbose=-1, random_state=1)),
        "LogisticRegression": encoded(
            StandardScaler(), LogisticRegression(class_weight="balanced", max_iter=1000)
        ),
        "RandomForest": encoded(RandomForestClassifier(**seeded), at_event_rate=True),
        "Weka-J48": partial(weka_reweighted, "trees.J48"),
        "Weka-Logistic": partial(weka_reweighted, "functions.Logistic"),
        "Weka-RandomForest": partial(weka_reweighted, "trees.RandomForest"),
    }
