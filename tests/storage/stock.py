"""Every stock classifier of the installed scikit-learn. It imports nothing that only tests need."""

import json
import warnings
from dataclasses import replace

import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils import all_estimators

import wekabridge as wb
from tests.cohorts import cohort


def stock_scikit():
    inner = LogisticRegression()
    needs = {"estimator": inner, "estimators": [("inner", inner)]}
    small = {"n_estimators": 3, "max_iter": 3, "radius": 50}
    for name, cls in all_estimators("classifier"):
        if name in ("ClassifierChain", "MultiOutputClassifier"):
            continue  # they take several class columns
        names = cls._get_param_names()
        wanted = small | (
            needs if "ensemble" not in cls.__module__ else {"estimators": needs["estimators"]}
        )
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            estimator = cls(**{key: value for key, value in wanted.items() if key in names})
        yield estimator
    yield make_pipeline(StandardScaler(), SelectKBest(k=2), SVC())
    yield GridSearchCV(inner, {"C": [1, 2]}, cv=2, scoring="roc_auc")


def counts():
    """Rows that every one of them takes."""
    data = cohort((60, 30)).ignoring("colour")
    return replace(data, matrix=np.round(np.abs(data.matrix) * [2, 2, 2, 1, 1]))


def save_all(folder):
    data = counts()
    for estimator in stock_scikit():
        path = folder / f"{type(estimator).__name__}.wbm"
        with warnings.catch_warnings(action="ignore"):
            wb.save_model(model := wb.ScikitLearner(estimator).fit(data), path)
        path.with_suffix(".json").write_text(json.dumps(model.predict_scores(data).tolist()))


def refusals(folder):
    """By name, why a model does not open. One that opens must score and print as it did."""
    refused, data = {}, counts()
    for path in folder.glob("*.wbm"):
        try:
            model = wb.load_model(path)
        except wb.InputError as error:
            refused[path.stem] = str(error)
        else:
            expected = json.loads(path.with_suffix(".json").read_text())
            np.testing.assert_allclose(model.predict_scores(data), expected, atol=1e-6)
            assert path.stem in str(model)
    return refused
