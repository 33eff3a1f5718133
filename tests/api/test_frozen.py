"""A model that was fitted elsewhere, inside our schemes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import wekabridge as wb


def patients(seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame({"age": random.normal(size=600), "ward": random.choice(list("abc"), 600)})
    ill = X.age + (X.ward == "b") + random.normal(size=600) > 2
    return X, np.where(ill, "ill", "well")


def pipeline():
    columns = make_column_transformer((OneHotEncoder(), ["ward"]), remainder="passthrough")
    return make_pipeline(columns, LogisticRegression())


@pytest.mark.parametrize("make", [pipeline, wb.J48, wb.AutoRouter])
def test_it_is_not_refitted_and_its_columns_and_labels_match_by_name(make, tmp_path):
    model, (X, y) = make().fit(*patients(0)), patients(1)
    data = wb.read_data(X[["ward", "age"]].assign(y=y).sort_values("ward", ascending=False))
    assert data.classes == ["well", "ill"] != list(model.classes_)
    wb.save_model(wb.Calibrated(FrozenEstimator(model)).fit(data), tmp_path / "m.wbm")
    scores = wb.load_model(tmp_path / "m.wbm").predict_scores(X)
    np.testing.assert_allclose(scores[:, ::-1], model.predict_proba(X))
    cut = wb.Cutoff(FrozenEstimator(model), top=0.1).fit(data)
    assert (cut.predict(X) == "ill").mean() == pytest.approx(0.1, abs=0.02)


def test_an_array_and_labels_that_are_no_positions():
    X, y = patients(0)
    X, y = X[["age"]].to_numpy(), np.where(y == "ill", 1, 2)
    model = LogisticRegression().fit(X, y)
    scores = wb.Calibrated(FrozenEstimator(model)).fit(X, y).predict_scores(X)
    np.testing.assert_allclose(scores, model.predict_proba(X))
    with pytest.raises(wb.InputError, match="frozen model's classes"):
        wb.Calibrated(FrozenEstimator(model)).fit(X, y + 5)
