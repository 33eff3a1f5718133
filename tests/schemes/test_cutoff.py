"""Cutoff meets its target on rows that it has not seen."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import wekabridge as wb
from tests.cohorts import cohort, repeated

NEW = cohort((2700, 300), seed=99, shift=1)


def flagged(model, data=NEW):
    return model.predict(data) == model.event_


@pytest.mark.parametrize("learner", ["NaiveBayes", "DecisionStump", "ZeroR", "IBk"])
@pytest.mark.parametrize(
    ("target", "share", "rows", "margin"),
    [
        ("recall", 0.8, NEW.y == 1, 0.05),
        ("specificity", 0.9, NEW.y == 0, 0.02),
        ("top", 0.05, NEW.y >= 0, 0.015),
    ],
    ids=["recall", "specificity", "top"],
)
def test_the_target_is_met_even_with_tied_scores(learner, target, share, rows, margin):
    scheme = wb.from_scheme(f"Cutoff -{target} {share} -W {learner}")
    trainings = (cohort((720, 80), seed=seed, shift=1) for seed in range(6))
    mean = np.mean([flagged(scheme.fit(data))[rows].mean() for data in trainings])
    assert (1 - mean if target == "specificity" else mean) == pytest.approx(share, abs=margin)


def test_copies_do_not_flatter_the_threshold():
    trainings = (repeated(cohort((360, 40), seed=seed, shift=1)) for seed in range(6))
    scheme = wb.from_scheme("Cutoff -recall 0.8 -W IBk")
    recalls = [flagged(scheme.fit(data))[NEW.y == 1].mean() for data in trainings]
    assert np.mean(recalls) == pytest.approx(0.8, abs=0.07)


def test_the_ranking_stays_and_ties_go_to_the_likelier_event():
    data, bayes = cohort((720, 80), shift=1), wb.WekaClassifier("NaiveBayes")
    cut, plain = (model.fit(data).predict_scores(NEW)[:, 1] for model in (wb.Cutoff(bayes), bayes))
    assert (np.diff(cut[np.argsort(plain)]) >= 0).all()
    all_tied = wb.Cutoff(wb.WekaClassifier("ZeroR")).fit(data).predict_scores(NEW)[:, 1]
    assert roc_auc_score(NEW.y, all_tied) > 0.7


@pytest.mark.parametrize("learner", ["AutoRouter", "NaiveBayes"])
@pytest.mark.parametrize("sizes", [(360, 40), (200, 160, 40)])
def test_a_risk_is_the_threshold_itself_and_is_saved(learner, sizes, tmp_path):
    data = cohort(sizes, shift=1)
    wb.save_model(wb.from_scheme(f"Cutoff -risk 0.15 -W {learner}").fit(data), tmp_path / "m.wbm")
    model = wb.load_model(tmp_path / "m.wbm")
    risks, chosen = model.predict_risk(data), flagged(model, data)
    assert 0 < chosen.mean() < 1 and (chosen == (risks[:, -1] >= 0.15)).all()
    others = model.predict_scores(data)[~chosen].argmax(axis=1)
    assert (others == risks[~chosen, :-1].argmax(axis=1)).all()
    assert "from a risk of 0.15" in str(model)


def test_weights_count_in_the_share():
    data = cohort((900, 100), shift=2)
    weights = np.where(data.y == 1, 5.0, 1.0)
    model = wb.from_scheme("Cutoff -top 0.2 -W NaiveBayes").fit(replace(data, weights=weights))
    assert np.average(flagged(model, data), weights=weights) == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-recall 0.99", "cannot be reached with 20 events: it takes at least 99"),
        ("-top 0.001", "cannot be reached with 200 rows"),
        ("-risk 0.999", "above every risk"),
    ],
)
def test_a_target_out_of_reach_is_told(options, message):
    with pytest.warns(wb.Notice, match=message):
        wb.from_scheme(f"Cutoff {options} -W NaiveBayes").fit(cohort((180, 20), shift=0.5))


@pytest.mark.parametrize(
    ("options", "message"),
    [("-recall 90", "above 0 and below 1"), ("-recall 0.9 -top 0.1", "one target")],
)
def test_bad_targets_are_refused(options, message):
    with pytest.raises(wb.InputError, match=message):
        wb.from_scheme(f"Cutoff {options}")
