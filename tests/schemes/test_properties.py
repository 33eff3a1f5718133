"""What each algorithm promises."""

import re
from dataclasses import replace

import numpy as np
import pytest

import wekabridge as wb
from tests.cohorts import awkward, cohort

BAYES = wb.WekaClassifier("NaiveBayes")


@pytest.mark.parametrize(("ratio", "others"), [(1, 21), (0.5, 11), (3, 63), (0.001, 1)])
def test_bags_hold_the_classes_in_proportion(ratio, others):
    data = cohort((150, 21, 60))
    for rows in wb.BalancedBagging(n_estimators=4, ratio=ratio).fit(data).estimators_samples_:
        assert np.bincount(data.y[rows]).tolist() == [others, 21, others]


def test_bags_follow_row_weights():
    data = cohort()
    heavy, weightless = np.flatnonzero(data.y == 0)[:2]
    data.weights[[heavy, weightless]] = 178, 0
    drawn = np.concatenate(wb.BalancedBagging().fit(data).estimators_samples_)
    assert np.mean(drawn == heavy) == pytest.approx(0.25, abs=0.04)
    assert weightless not in drawn


def test_neighbouring_seeds_share_no_bag():
    models = [wb.BalancedBagging(random_state=seed).fit(cohort()) for seed in (1, 2)]
    assert len({tuple(rows) for model in models for rows in model.estimators_samples_}) == 60


@pytest.mark.parametrize(
    "scheme", [wb.MarginBoost, wb.MetaCost, wb.MinimumRisk, wb.AdaCost, wb.CSB]
)
def test_a_dearer_class_gains_recall(scheme):
    data = cohort((300, 40), shift=1)
    cheap, dear = (wb.evaluate(scheme(BAYES, cost=cost), data, 3).recall for cost in (1, 20))
    assert dear[1] > cheap[1] + 0.2
    assert dear[0] < cheap[0]
    assert (wb.evaluate(scheme(BAYES, cost_matrix="[0 1; 20 0]"), data, 3).recall == dear).all()


@pytest.mark.parametrize("name", ["BalancedBagging", "MarginBoost", "ClusteredSampling", "Router"])
def test_defaults_find_both_classes_in_framingham(name):
    folds, least = (10, 0.6) if name == "BalancedBagging" else (2, 0.55)
    assert wb.evaluate(name, wb.read_data("framingham"), folds).recall.min() >= least


@pytest.mark.parametrize("loss", ["exponential", "logistic", "sigmoid"])
@pytest.mark.parametrize("linear", [False, True])
def test_each_line_search_lowers_the_loss(loss, linear):
    data = cohort(shift=1)
    stump = wb.WekaClassifier("DecisionStump")
    model = wb.MarginBoost(stump, 6, loss=loss, step=0, linear=linear, cost=9).fit(data)
    votes = np.array(model.fitted_.model.votes)
    right = np.array(
        [member.predict(data) == model.classes_[data.y] for member in model.estimators_]
    )
    z = np.cumsum(votes[:, None] * (2 * right - 1), axis=0)
    z = z if linear else z / np.cumsum(votes)[:, None]
    c = {"exponential": np.exp(-z), "logistic": np.logaddexp(0, -z), "sigmoid": 1 - np.tanh(z)}[
        loss
    ]
    losses = c @ np.where(data.y == 1, 9, 1)
    assert (np.diff(losses) < 1e-9).all()
    assert len(losses) > 1 or loss == "sigmoid"


def test_rows_without_a_class_join_from_round_two_only_when_asked():
    data = cohort(unlabelled=60, shift=1)
    first, second = wb.MarginBoost(BAYES, 2, unlabelled=True).fit(data).estimators_samples_
    assert (first.min(), second.min()) == (60, 0)
    assert wb.MarginBoost(BAYES, 2).fit(data).estimators_samples_[1].min() == 60


def test_boosting_that_ends_after_one_member_says_why():
    text = str(wb.AdaCost().fit(cohort(shift=0.3)))
    assert "1 member. Boosting stopped because member 1 would have had a negative vote" in text
    assert ["ill", "9", "0"] in [line.split() for line in text.splitlines()]
    separable = cohort(shift=30)
    assert "member 2 could not lower the loss" in str(wb.MarginBoost(wb.J48()).fit(separable))
    assert "made no weighted error" in str(wb.CSB(wb.J48()).fit(separable))


def test_costs_by_row():
    data = cohort()
    data.matrix[:, 2] = np.resize([0, 3, 50, np.nan], len(data))
    scores = wb.MinimumRisk(BAYES, cost_column="noise", cost=7).fit(data).predict_proba(data)
    expected = BAYES.fit(data).predict_proba(data)
    expected[:, 1] *= np.resize([0, 3, 50, 7], len(data))
    np.testing.assert_allclose(scores, expected / expected.sum(axis=1, keepdims=True))
    data.matrix[0, 2] = -1
    with pytest.raises(wb.InputError, match="'noise' has a negative"):
        wb.MinimumRisk(BAYES, cost_column="noise").fit(data)


def test_clusters_learn_rules_that_no_single_linear_model_can():
    data = cohort((400, 100), shift=3)
    far = np.arange(len(data)) % 2 == 1
    data.matrix[:, 0] = np.where(far, 3 - data.matrix[:, 0], data.matrix[:, 0])
    data.matrix[:, 3] = far
    local = wb.ClusteredSampling(n_estimators=3, clusters=2)
    assert wb.evaluate(local, data, 3).g_mean > 0.85
    assert wb.evaluate(wb.BalancedBagging(wb.SMO(), 3), data, 3).g_mean < 0.7
    assert local.fit(data).fitted_.model.counts.sum(axis=0).tolist() == [400, 100]
    assert "rows of ill" in str(local)


def test_the_router_heeds_row_weights():
    data = cohort()
    data.weights[data.y == 1] = 27
    model = wb.Router([BAYES], wb.WekaClassifier("ZeroR")).fit(data)
    assert model.predict_proba(data)[0, 1] == pytest.approx(0.75, abs=0.01)


def test_the_routers_rules_name_its_experts():
    text = str(wb.Router([BAYES, wb.J48(), wb.J48(min_leaf=9)], wb.J48()).fit(cohort(shift=3)))
    assert re.search(r"(NaiveBayes|J48#[23]):(well|ill) <= ", text)
    assert "Expert J48#3" in text


@pytest.mark.parametrize("data", [cohort((900, 60), shift=1), awkward()], ids=["two", "three"])
def test_calibration_keeps_decisions_and_gives_the_event_rate(data):
    bagging = wb.BalancedBagging(n_estimators=10)
    model = wb.Calibrated(bagging).fit(data)
    assert (model.predict_scores(data) == bagging.fit(data).predict_proba(data)).all()
    result = wb.evaluate(model, data, 5)
    known = result.y >= 0
    rates = np.bincount(result.y[known], result.weights[known]) / result.weights[known].sum()
    mean = np.average(result.risks[known], axis=0, weights=result.weights[known])
    np.testing.assert_allclose(mean, rates, rtol=0.15)


def test_risk_never_falls_as_the_score_rises():
    for seed in range(6):
        data = cohort(seed=seed, shift=seed % 2 * 8)
        model = wb.Calibrated(BAYES).fit(data)
        risks = model.predict_risk(data)[np.argsort(model.predict_scores(data)[:, 1]), 1]
        assert (np.diff(risks) > -1e-12).all()


def test_weights_that_sum_to_one_do_not_flatten_the_trees():
    data = cohort(shift=3)
    light = replace(data, weights=data.weights / 256)
    for model in (wb.MarginBoost(wb.J48(), 3), wb.MetaCost(n_estimators=3), wb.Resampled()):
        assert (model.fit(light).predict_proba(data) == model.fit(data).predict_proba(data)).all()
