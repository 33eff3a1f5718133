from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from scripts import benchmark_risk
from wekabridge.evaluation.forecast import Forecast
from wekabridge.evaluation.intervals import TestRows


@pytest.fixture(params=range(5))
def forecast(request):
    """Weighted, and with many ties."""
    random = np.random.default_rng(request.param)
    values, weights = random.beta(1, 4, 300).round(2), random.choice([0.5, 1, 3], 300)
    return Forecast(values, random.random(300) < values, TestRows(weights))


def test_curves_and_scores_are_scikit_learns(forecast):
    given, weighted = (forecast.event, forecast.values), {"sample_weight": forecast.weights}
    roc = metrics.roc_curve(*given, **weighted, drop_intermediate=False)
    np.testing.assert_allclose(forecast.roc(), roc[:2])
    precision, recall, _ = metrics.precision_recall_curve(*given, **weighted)
    np.testing.assert_allclose(forecast.precision_recall(), [recall[-2::-1], precision[-2::-1]])
    assert forecast.brier == pytest.approx(metrics.brier_score_loss(*given, **weighted))
    average = metrics.average_precision_score(*given, **weighted)
    assert forecast.average_precision == pytest.approx(average)


def test_the_calibration_slope_is_scikit_learns(forecast):
    risks = forecast.values.clip(0.01, 0.99)
    log_odds = np.log(risks / (1 - risks))[:, None]
    exact = LogisticRegression(C=1e12, tol=1e-10).fit(
        log_odds, forecast.event, forecast.rows.weights
    )
    assert replace(forecast, values=risks).calibration_slope[0] == pytest.approx(
        exact.coef_.item(), abs=1e-5
    )


@pytest.mark.parametrize("values", [[0.2] * 4, [0.1, 0.2, 0.3, 0.4]], ids=["equal", "apart"])
def test_risks_that_leave_the_slope_undefined(values):
    forecast = Forecast(np.array(values), np.arange(4) > 1, TestRows(np.ones(4)))
    assert np.isnan(forecast.calibration_slope[0])


def test_net_benefit_by_its_definition(forecast):
    thresholds = np.array([0.001, 0.1, 0.25, 0.99])
    for threshold, found in zip(thresholds, forecast.net_benefit(thresholds), strict=True):
        worth = np.where(forecast.event, 1, -threshold / (1 - threshold))
        assert found == pytest.approx(forecast.weights @ (worth * (forecast.values >= threshold)))


def test_calibration_never_parts_equal_values():
    values, event = np.repeat([0.1, 0.5], [90, 10]), np.arange(100) % 5 == 0
    points = Forecast(values, event, TestRows(np.full(100, 0.01))).calibration()
    np.testing.assert_allclose(points[:, :2], [[0.1, 0.2], [0.5, 0.2]])
    assert ((points[:, 2] < 0.2) & (points[:, 3] > 0.2)).all()


@pytest.mark.parametrize("cohort", benchmark_risk.COHORTS)
def test_mean_risk_is_near_the_event_rate_where_the_mean_score_is_not(cohort):
    schemes = ["BalancedBagging -I 5", "MinimumRisk -W NaiveBayes", "CSB -I 3 -W DecisionStump"]
    found = benchmark_risk.measure(cohort, schemes, 2, None)
    assert [ratios.risk for ratios in found] == pytest.approx([1] * 3, abs=0.1)
    assert found[0].score > 3


def test_risks_hold_when_the_final_model_scores_unlike_the_folds_models():
    # CSB's scores crowd near 1, so the map is steep, and a small drift is a large change in risk.
    (found,) = benchmark_risk.measure("framingham", ["CSB"], 1, None)
    assert found.halves == pytest.approx([1, 1], abs=0.05)
