"""Subgroups, an existing score, and the measures that a clinical report adds."""

import json

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import norm
from sklearn.metrics import precision_score, recall_score, roc_auc_score

import wekabridge as wb
from tests.browser import opened
from tests.cohorts import cohort, with_column
from wekabridge.evaluation.against import Against
from wekabridge.evaluation.intervals import TestRows
from wekabridge.evaluation.measures import MEASURES
from wekabridge.evaluation.outcomes import Outcomes
from wekabridge.learners.model import Prediction
from wekabridge.reports.risk import _thresholds


def outcomes(y, risks, groups=None, weights=None):
    both = np.column_stack([1 - risks, risks])
    rows = TestRows(np.ones(len(y)) if weights is None else weights, groups)
    return Outcomes(y.astype(np.int32), Prediction(both, both), rows, 1, [0, 1])


def simulated(seed, people=600, visits=1):
    """Right risks, and a score with the same AUC. A person's visits share their outcome."""
    random = np.random.default_rng(seed)
    y = np.repeat(random.random(people) < 0.25, visits)
    own = np.repeat(random.normal(size=(2, people)), visits, axis=1)
    ours, score = y + 0.8 * own + 0.6 * random.normal(size=own.shape)
    risks = 1 / (1 + 3 * np.exp(0.5 - ours))
    return outcomes(y, risks, np.repeat(np.arange(people), visits) if visits > 1 else None), score


def test_the_paired_test_is_delongs():
    found, score = simulated(0, 200)
    score, y = score.round(), found.events
    wins = [np.sign(v[y][:, None] - v[~y]) / 2 + 0.5 for v in (found.scores.values, score)]
    gaps = wins[0] - wins[1]
    variance = sum(gaps.mean(axis).var(ddof=1) / gaps.shape[1 - axis] for axis in (0, 1))
    against = Against.of("score", score, found)
    assert against.auc == pytest.approx(roc_auc_score(y, score))
    assert against.difference == pytest.approx(gaps.mean())
    assert against.p == pytest.approx(2 * norm.sf(abs(gaps.mean()) / np.sqrt(variance)))


def test_the_calibration_intercept_is_that_of_a_regression_with_an_offset():
    found, _ = simulated(0)
    risks = found.risks.values / 2
    found, offset = outcomes(found.y, risks), np.log(risks / (1 - risks))
    model = sm.GLM(found.y, np.ones(len(risks)), sm.families.Binomial(), offset=offset)
    fit, measure = model.fit(cov_type="HC0"), MEASURES["calibration_intercept"]
    assert measure.of(found) == pytest.approx(fit.params[0])
    assert measure.limits(found) == pytest.approx(fit.conf_int()[0])
    assert MEASURES["observed_over_expected"].of(found) == pytest.approx(
        found.y.sum() / risks.sum()
    )


@pytest.mark.parametrize("visits", [1, 3])
def test_the_intervals_cover_the_truth(visits):
    cleared = norm.cdf(0.5 + np.log(3) - np.array([0, 1])) * [0.75, 0.25]
    truths = {"calibration_intercept": 0, "observed_over_expected": 1}
    truths["negative_predictive_value"] = cleared[0] / cleared.sum()
    covered = []
    for seed in range(600):
        found, score = simulated(seed, visits=visits)
        limits = [MEASURES[name].limits(found) for name in truths]
        limits.append(Against.of("score", score, found).interval)
        pairs = zip([*truths.values(), 0], limits, strict=True)
        covered.append([low <= truth <= high for truth, (low, high) in pairs])
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.03)


def test_subgroups_and_a_score_in_the_result_and_on_the_page(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data, random = cohort((340, 60), shift=1), np.random.default_rng(0)
    score, centres = data.y + random.normal(size=400), random.integers(0, 3 - data.y)
    data = with_column(with_column(data, score, "score"), centres, "centre", ["A", "B", "<i>C"])
    wb.write_data(data, "a.csv")
    words = "a.csv", "--scheme", "Logistic", "--by", "centre", "--against", "score", "--json"
    found = json.loads(cli("evaluate", *words, "--report", "r").out)
    assert found == json.loads(cli("evaluate", *words).out) and "score" not in found["inputs"]
    assert found["against"]["auc"] == pytest.approx(roc_auc_score(data.y, score))
    assert found["against"]["difference"] == pytest.approx(found["auc"] - found["against"]["auc"])
    scores, first = wb.evaluate("Logistic", "a.csv", against="score").scores[:, 1], centres == 0
    expected = roc_auc_score(data.y[first], scores[first])
    assert found["subgroups"]["A"]["auc"] == pytest.approx(expected)
    assert found["subgroups"]["<i>C"]["auc"] is None
    with opened("r/index.html") as seen:
        text = seen.page.locator("main").inner_text()
        assert "centre = <i>C has no event" in text and "60 events are few" in text
        assert "DeLong" in text and not seen.overflows(375)
        seen.page.emulate_media(media="print")
        assert not seen.overflows(700)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"by": "dose"}, "bands"),
        ({"by": "class"}, "class column"),
        ({"against": "colour"}, "not numeric"),
    ],
)
def test_refusals(options, cause):
    data = cohort()
    options = {key: data.target.name if name == "class" else name for key, name in options.items()}
    with pytest.raises(wb.InputError, match=cause):
        wb.evaluate("Logistic", data, **options)


def test_a_result_in_a_notebook():
    result = wb.evaluate("Calibrated -W Logistic", cohort(), 3)
    expected = [result.auc, *result.intervals["auc"]]
    assert result.to_frame().loc["auc"].tolist() == expected
    assert f"<td>{result.auc:.3f}</td>" in result._repr_html_()
    assert [axes.get_title() for axes in result.plot().axes][::3] == ["ROC curve", "Decision curve"]


def test_the_table_of_thresholds_and_the_negative_predictive_value():
    found, _ = simulated(0)
    y, risks = found.y, found.risks.values
    expected = precision_score(y, risks > 0.5, pos_label=0)
    assert MEASURES["negative_predictive_value"].of(found) == pytest.approx(expected)
    rows = _thresholds(found.risks)
    assert len(rows) == 8
    for cut, _, *cells in rows:
        scores = [(f, label) for f in (recall_score, precision_score) for label in (1, 0)]
        expected = [f"{f(y, risks >= float(cut), pos_label=label):.3f}" for f, label in scores]
        assert [cell.split()[0] for cell in cells] == expected
