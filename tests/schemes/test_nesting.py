"""What must hold for every scheme inside every rebalancer."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import wekabridge as wb
from tests.cohorts import cohort, repeated, visits
from wekabridge.data.table import Table
from wekabridge.evaluation.validation import validate
from wekabridge.sampling import splits
from wekabridge.schemes.resampled import SAMPLERS

#: Each takes the nested scheme's name, then its options.
REBALANCERS = {
    "alone": "{} {}",
    "BalancedBagging": "BalancedBagging -I 2 -W {} -- {}",
    "more events than others": "BalancedBagging -I 2 -ratio 0.6 -W {} -- {}",
    "ClusteredSampling": "ClusteredSampling -I 1 -clusters 2 -W {} -- {}",
    **{name: f"Resampled -sampler {name} -ratio 1 -W {{}} -- {{}}" for name in SAMPLERS},
}
WITH_COSTS = {
    "MinimumRisk": "-W NaiveBayes",
    "MetaCost": "-I 2 -W NaiveBayes",
    "MarginBoost": "-I 3 -W NaiveBayes",
    "AdaCost": "-I 3 -W NaiveBayes",
    "CSB": "-I 3 -W NaiveBayes",
    "AutoRouter": "",
}
WITH_FOLDS = {
    "Router": "-X 3 -B NaiveBayes -M Calibrated",
    "Calibrated": "-X 3 -W NaiveBayes",
    "Cutoff": "-X 3 -W NaiveBayes",
    "Resampled": "-sampler barycentres -W NaiveBayes",
    "AutoRouter": "",
}
rebalancers = pytest.mark.parametrize("outer", REBALANCERS)


def nested(outer, name, options):
    return wb.from_scheme(REBALANCERS[outer].format(name, options))


@rebalancers
@pytest.mark.parametrize("name", WITH_COSTS)
def test_a_dearer_event_is_found_more_often_and_the_unit_changes_nothing(outer, name):
    # The event is first in half of the cases, so that no tie between classes can hide a fault.
    event = len(outer + name) % 2
    data, new = cohort(np.roll((20, 80), event), shift=1), cohort((300, 300), seed=1, shift=1)

    def flagged(costs):
        model = nested(outer, name, f"{costs} {WITH_COSTS[name]}").fit(data)
        return model.predict_scores(new).argmax(axis=1) == event

    cheap, dear = flagged("-cost 1"), flagged("-cost 10")
    assert dear[new.y == event].mean() > cheap[new.y == event].mean()
    matrix = "[0 100; 1000 0]" if event else "[0 0.625; 0.0625 0]"
    assert (flagged(f'-cost-matrix "{matrix}"') == dear).all()


@pytest.fixture
def every_fold(monkeypatch):
    """Each sample that is split, with its folds."""
    made = []
    for kind in splits.Split.__subclasses__():

        def folds(self, sample, own=kind.folds):
            made.append((sample, own(self, sample)))
            return made[-1][1]

        monkeypatch.setattr(kind, "folds", folds)
    return made


@rebalancers
@pytest.mark.parametrize("name", WITH_FOLDS)
@pytest.mark.parametrize("times", [1, 3], ids=["rows", "patients"])
def test_no_group_and_no_repeated_row_is_on_both_sides_of_any_fold(outer, name, times, every_fold):
    data = visits((45, 15), times, shift=1)
    wb.evaluate(nested(outer, name, WITH_FOLDS[name]), data, 2)
    assert len(every_fold) > 2
    for sample, folds in every_fold:
        patients = np.where(sample.origin < 0, np.nan, data.matrix[sample.origin, 0])
        for train, test in folds:
            assert not np.isin(patients[test], patients[train]).any()


def test_costs_inside_a_rebalancer_on_framingham():
    data = wb.read_data("framingham")
    schemes = (f"Resampled -W MinimumRisk -- -cost {cost}" for cost in (1, 3, 10))
    first, second, third = (wb.evaluate(scheme, data, 3).recall[1] for scheme in schemes)
    assert 0.7 < first < second < third


@pytest.mark.parametrize("outer", ["more events than others", "ClusteredSampling"])
@pytest.mark.parametrize("name", ["MetaCost", "MarginBoost", "CSB"])
@pytest.mark.parametrize("event", ["ill", "well"])
def test_the_java_reference_keeps_the_event_too(outer, name, event):
    data = cohort((80, 30), shift=1).with_roles(event=event)
    cheap, dear = (
        validate(nested(outer, name, f"-cost {c} {WITH_COSTS[name]}"), data, 2) for c in (1, 6)
    )
    assert cheap.agrees and dear.agrees
    assert dear.java.recall[data.event_code] > cheap.java.recall[data.event_code]


def test_validate_infers_no_role():
    assert validate("BalancedBagging -I 2 -W Router -- -X 2 -B J48 -M J48", visits(), 2).agrees


@pytest.mark.parametrize(
    "inner", [wb.AutoRouter(), wb.Calibrated()], ids=["AutoRouter", "Calibrated"]
)
def test_minimum_risk_applies_its_cost_once_to_the_learners_risks(inner, tmp_path):
    data = cohort((400, 40), shift=1)
    wb.save_model(wb.MinimumRisk(inner, cost=4).fit(data), tmp_path / "m.wbm")
    model, risks = wb.load_model(tmp_path / "m.wbm"), inner.fit(data).predict_risk(data)
    np.testing.assert_array_equal(model.predict_proba(data), risks)
    assert ((model.predict(data) == "ill") == (risks[:, 1] > 1 / 5)).all()


@pytest.mark.parametrize("scheme", ["AutoRouter", "Calibrated -W BalancedBagging -- -I 10"])
@pytest.mark.parametrize("kind", ["once", "twice", "visits"])
def test_risks_discriminate_and_are_calibrated_on_unseen_rows(scheme, kind):
    people = cohort((900, 100), shift=1)
    data = {"once": people, "twice": repeated(people), "visits": visits((900, 100), 3, shift=1)}[
        kind
    ]
    new = cohort((5400, 600), seed=1, shift=1)
    result = wb.evaluate(scheme, data, test=new)
    assert roc_auc_score(new.y, result.risks[:, 1]) > 0.65
    assert result.brier < 0.97 * 0.1 * 0.9
    assert 0.75 < result.calibration_slope < 1.3
    assert result.mean_risk == pytest.approx(0.1, rel=0.15)


def test_copies_leave_auto_router_as_it_was():
    data = cohort()
    risks = wb.AutoRouter().fit(repeated(data, 3)).predict_proba(data)
    np.testing.assert_allclose(risks, wb.AutoRouter().fit(data).predict_proba(data), atol=1e-9)


def test_groups_given_to_fit_reach_the_inner_folds():
    data = visits((240, 60))
    X, patients = data.X, [f"P{j}" for j in data.matrix[:, 0]]
    memoriser = wb.Calibrated(wb.WekaClassifier("IBk"))
    assert memoriser.fit(X, data.y).predict_proba(X)[:, 1].std() > 0.3
    assert memoriser.fit(X, data.y, groups=patients).predict_proba(X)[:, 1].std() < 0.05


@pytest.mark.parametrize("name", WITH_FOLDS)
@pytest.mark.parametrize("role", ["group", "time"])
def test_roles_that_leave_each_class_on_one_side_still_give_a_model(name, role):
    data = visits((30, 10), 2)
    data.matrix[:, 0] = data.y
    data = data.with_roles(**{role: "patient_id"})
    assert getattr(Table.of(data).roles, role) == "patient_id"
    scores = nested("alone", name, WITH_FOLDS[name]).fit(data).predict_proba(data)
    np.testing.assert_allclose(scores.sum(axis=1), 1)
