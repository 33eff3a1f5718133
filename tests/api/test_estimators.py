"""The faults that users of similar tools report, over every estimator."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import wekabridge as wb
from tests.cohorts import awkward, cohort
from tests.estimators import name, small_ensembles, small_estimators

every = pytest.mark.parametrize("model", small_estimators(), ids=name)


def assert_distributions(scores, shape):
    assert scores.shape == shape
    assert (scores >= 0).all()
    np.testing.assert_allclose(scores.sum(axis=1), 1)


@every
def test_a_declared_class_with_no_rows_keeps_its_column(model):
    data = cohort((100, 0, 25), shift=3)
    model = clone(model).fit(data)
    assert model.classes_.tolist() == ["well", "ill", "worse"]
    assert_distributions(model.predict_proba(data), (125, 3))
    assert set(model.predict(data)) == {"well", "worse"}


@every
def test_two_rare_rows_in_400_train_with_a_notice(model):
    with pytest.warns(wb.Notice, match="'ill' has only 2 rows"):
        result = wb.evaluate(model, cohort((398, 2)), folds=2)
    assert_distributions(result.scores, (400, 2))


@every
def test_one_rare_row_leaves_a_fold_with_one_class(model):
    assert_distributions(wb.evaluate(model, cohort((11, 1)), folds=2).scores, (12, 2))


@every
def test_labels_come_back_as_given(model):
    data = cohort()
    expected = clone(model).fit(data.X, data.y)
    for labels in (np.array([3, 7]), np.array([False, True]), np.array(["no", "yes"])):
        fitted = clone(model).fit(data.X, labels[data.y])
        assert (fitted.predict_proba(data.X) == expected.predict_proba(data.X)).all()
        assert (fitted.predict(data.X) == labels[expected.predict(data.X)]).all()
        assert fitted.predict(data.X).dtype == labels.dtype


@pytest.mark.parametrize("model", small_ensembles(wb.WekaClassifier("NaiveBayes")), ids=name)
def test_listing_the_rare_class_first_gives_the_same_model(model):
    data = cohort()
    last = clone(model).fit(data.X, data.y).predict_proba(data.X)
    first = clone(model).fit(data.X, 1 - data.y).predict_proba(data.X)
    np.testing.assert_allclose(first[:, ::-1], last, atol=1e-6)


@every
def test_no_one_or_many_rows_to_predict(model):
    data = awkward()
    model = clone(model).fit(data)
    whole = model.predict_proba(data)
    assert_distributions(whole, (len(data), 3))
    for count in (0, 1, 7):
        np.testing.assert_allclose(model.predict_proba(data.X[:count]), whole[:count], atol=1e-9)
        assert model.predict(data.take(slice(count))).shape == (count,)


@every
def test_results_do_not_depend_on_n_jobs_or_on_pickling(model):
    data = awkward()
    alone = clone(model).set_params(n_jobs=1).fit(data).predict_proba(data)
    together = pickle.loads(pickle.dumps(clone(model).set_params(n_jobs=4).fit(data)))
    assert (together.predict_proba(data) == alone).all()
    assert str(together).startswith(wb.to_scheme(model))


@every
def test_random_labels_give_an_auc_near_a_half(model):
    assert abs(wb.evaluate(model, cohort((500, 120), shift=0), folds=3).auc - 0.5) < 0.1


@pytest.mark.parametrize(
    "learner",
    [DecisionTreeClassifier(max_depth=2), RidgeClassifier(), wb.MarginBoost(wb.J48(), 2)],
    ids=name,
)
def test_every_ensemble_takes_any_learner_and_nests(learner):
    data = cohort(gaps=0.05, weighted=True, shift=3)
    for model in small_ensembles(learner):
        assert wb.evaluate(model, data, folds=2).auc > 0.7, model


@pytest.mark.parametrize("learner", [KNeighborsClassifier(9), wb.WekaClassifier("OneR")], ids=name)
def test_a_learner_without_weights_gets_a_resample(learner):
    data = cohort(shift=0.5)
    model = wb.MarginBoost(learner, 1, cost=9).fit(data)
    (rows,) = model.estimators_samples_
    assert 0.35 < data.y[rows].mean() < 0.65


@pytest.mark.parametrize("model", small_ensembles(), ids=name)
def test_members_rows_index_the_original_data(model):
    data = cohort(unlabelled=40)
    for rows in clone(model).fit(data).estimators_samples_:
        assert rows.max() >= 160
        assert rows.min() >= 40 or isinstance(model, wb.Calibrated)


def test_a_data_frame_gives_the_model_of_its_data_set():
    data = cohort(gaps=0.1)
    frame = pd.DataFrame(data.X, columns=[a.name for a in data.attributes])
    codes = frame["colour"].fillna(-1).astype(int)
    frame["colour"] = pd.Categorical.from_codes(codes, ["red", "green", "blue"])
    expected = wb.BalancedBagging().fit(data)
    model = wb.BalancedBagging().fit(frame, data.y)
    as_text = frame.astype({"colour": object})
    for scores in (model.predict_proba(as_text), expected.predict_proba(as_text.iloc[:, ::-1])):
        assert scores == pytest.approx(expected.predict_proba(data), abs=1e-12)
    with pytest.raises(wb.InputError, match="fitted as a category"), pytest.warns(UserWarning):
        model.predict(data.X)


def test_string_and_ignored_columns_are_not_learned_from():
    data = cohort()
    answer = wb.Attribute("answer", "string", data.target.values)
    leaky = replace(
        data,
        columns=(answer, wb.Attribute("hint"), *data.columns),
        matrix=np.column_stack([data.y, data.y, data.matrix]),
        class_index=-1,
    )
    expected = wb.evaluate(wb.J48(), data).scores
    assert (wb.evaluate(wb.J48(), leaky.ignoring(["hint"])).scores == expected).all()


def test_grid_search_in_two_processes_over_j48():
    data = cohort()
    grid = {"ratio": [0.5, 2], "estimator__min_leaf": [2, 9]}
    search = GridSearchCV(wb.BalancedBagging(wb.J48(), 3), grid, cv=2, scoring="roc_auc")
    alone = clone(search).fit(data.X, data.y).cv_results_["mean_test_score"]
    together = search.set_params(n_jobs=2).fit(data.X, data.y).cv_results_["mean_test_score"]
    assert together.tolist() == alone.tolist()
    assert len(set(alone)) == 4


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (wb.MetaCost(cost_matrix=np.ones((3, 3)) - np.eye(3)), "3 by 3, but the data has 2"),
        (wb.BalancedBagging(wb.CSB(cost_matrix=[[0]])), "1 by 1"),
        (wb.Router([wb.J48(), wb.AdaCost(cost=-1)]), "AdaCost: -cost must be"),
        (wb.Router([]), "non-empty list"),
        (wb.Resampled(ratio=0), "-ratio must be"),
        (wb.MinimumRisk(cost_column="colour"), "must be a numeric column"),
        (wb.BalancedBagging("J48"), "must be a classifier"),
        (wb.BalancedBagging(LinearRegression()), "not a scikit-learn classifier"),
        (wb.BalancedBagging(wb.SMO(kernel="Nonsense")), "SMO.*Nonsense"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_parameters_are_refused_before_any_training(model, cause):
    with wb.shared_fits() as memo, pytest.raises(wb.InputError, match=cause):
        model.fit(cohort())
    assert memo.misses == 0


def test_a_learner_that_cannot_take_the_data_says_why():
    with pytest.raises(wb.InputError, match=r"LinearRegression.*binary class"):
        wb.BalancedBagging(wb.WekaClassifier("LinearRegression")).fit(cohort())


@every
def test_a_notebook_can_show_it(model):
    assert "fit" in dir(model)
    assert type(model).__name__ in clone(model).fit(cohort())._repr_html_()


@pytest.mark.parametrize("model", [wb.AutoRouter(), wb.Calibrated()], ids=name)
def test_predict_proba_is_the_risk_and_predict_is_the_decision(model):
    data = cohort((540, 60), shift=1)
    model = clone(model).fit(data)
    assert model.predict_proba(data)[:, 1].mean() == pytest.approx(0.1, rel=0.25)
    assert (model.predict(data) == model.event_).mean() > 0.2
    assert not hasattr(wb.BalancedBagging(model), "predict_risk")


@pytest.mark.parametrize("counts", [(540, 60), (300, 200, 60)])
def test_a_decision_function_ranks_the_rows(counts):
    data = cohort(counts, shift=1)
    X, last = data.X[:, :3], data.y == len(counts) - 1
    ours, theirs = (
        wb.ScikitLearner("RidgeClassifier").fit(X, data.y),
        RidgeClassifier().fit(X, data.y),
    )
    margins = theirs.decision_function(X).reshape(len(X), -1)[:, -1]
    assert (ours.predict(X) == theirs.predict(X)).all()
    assert roc_auc_score(last, ours.predict_proba(X)[:, -1]) == pytest.approx(
        roc_auc_score(last, margins), abs=0.01
    )


@pytest.mark.parametrize("labels", [(1, 0), (3, 7), ("well", "ill"), (1, 2), (False, True)])
def test_class_weight_goes_by_the_users_labels(labels):
    data = cohort()
    X, y = data.X, np.array(labels)[data.y]
    pipeline = make_pipeline(LogisticRegression(class_weight={labels[1]: 9}))
    ours = wb.ScikitLearner(pipeline).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(ours, pipeline.fit(X, y).predict_proba(X))
    with pytest.raises(wb.InputError, match="class_weight has the key 'other'"):
        wb.ScikitLearner(LogisticRegression(class_weight={"other": 9})).fit(X, y)


def test_a_row_that_gets_no_score_is_refused_by_its_cell():
    data = cohort()
    model = wb.MinimumRisk().fit(data)
    data.matrix[4, :2] = 0.5, np.inf
    data.matrix[5, :2] = 0.5, -np.inf
    with pytest.raises(wb.InputError, match=r"row [56], in which 'age' is -?inf"):
        model.predict(data)


def test_a_column_too_fine_for_j48_is_named_and_does_not_matter_to_auto_router():
    data = cohort()
    tiny = replace(data, matrix=data.matrix * [2.0**-27, 1, 1, 1, 1])
    assert "'dose' are within 1e-05" in str(wb.evaluate("BalancedBagging -I 2", tiny, 2).notices)
    found, expected = (wb.evaluate("AutoRouter", each, 2) for each in (tiny, data))
    assert (found.auc, found.notices) == (pytest.approx(expected.auc), [])
