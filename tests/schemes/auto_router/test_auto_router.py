import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import wekabridge as wb
from tests.cohorts import awkward, cohort
from wekabridge.schemes.auto_router import scheme as auto_router

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(scope="module")
def data():
    return cohort((460, 40), gaps=0.05)


@pytest.fixture(scope="module")
def new():
    return cohort((2760, 240), gaps=0.05, seed=1)


@pytest.fixture(scope="module")
def model(data):
    return wb.AutoRouter().fit(data)


def test_risks_rank_new_rows_and_sum_to_their_events(model, new):
    risks = model.predict_risk(new)[:, 1]
    assert roc_auc_score(new.y, risks) > 0.8
    assert risks.sum() == pytest.approx(240, rel=0.25)


def test_without_costs_it_decides_at_the_event_rate(model, new):
    assert ((model.predict(new) == "ill") == (model.predict_risk(new)[:, 1] > 0.08)).all()


@pytest.mark.parametrize("costs", ["-cost 3", '-cost-matrix "[0 2; 6 0]"'])
def test_costs_move_the_decision_and_leave_the_risk(model, data, new, costs):
    other = wb.from_scheme(f"AutoRouter {costs}").fit(data)
    risks = other.predict_risk(new)
    assert (risks == model.predict_risk(new)).all()
    assert ((other.predict(new) == "ill") == (risks[:, 1] > 1 / 4)).all()


def test_threads_change_nothing_and_the_seed_does(model, data, new):
    risks = model.predict_risk(new)
    assert (wb.AutoRouter(n_jobs=1).fit(data).predict_risk(new) == risks).all()
    assert (wb.AutoRouter(random_state=2).fit(data).predict_risk(new) != risks).any()


def test_a_row_alone_has_the_risk_it_has_among_others(model, new):
    alone = [model.predict_risk(new.take([row]))[0] for row in range(0, 3000, 100)]
    assert np.array(alone) == pytest.approx(model.predict_risk(new)[::100], abs=1e-9)


def test_each_expert_answers_for_itself(model, data, new):
    assert len(model.estimators_) == 5
    for expert, rows in zip(model.estimators_, model.estimators_samples_, strict=True):
        assert roc_auc_score(new.y, expert.predict_proba(new)[:, 1]) > 0.75
        assert rows.tolist() == list(range(len(data)))


def printed_trust(model):
    return {n: int(t) for n, t in re.findall(r"^ +([a-z ]+?) +(\d+)%", str(model), re.MULTILINE)}


def test_it_prints_its_trust_which_follows_the_data():
    random = np.random.default_rng(0)
    X = random.normal(size=(800, 6))
    plane = printed_trust(wb.AutoRouter().fit(X, X.sum(axis=1) + random.normal(size=800) > 3))
    box = printed_trust(wb.AutoRouter().fit(X, (np.abs(X[:, :2] - 0.5) < 0.5).all(axis=1)))
    assert list(plane) == list(wb.AutoRouter.panel)
    assert sum(plane.values()) == pytest.approx(100, abs=2)
    assert plane["linear"] > 2 * plane["boosted trees"]
    assert box["boosted trees"] > 2 * box["linear"]


def test_several_weighted_classes_each_get_their_share_of_risk():
    train, test = awkward(), cohort((1700, 450, 250), seed=1, gaps=0.06)
    known = train.take(~np.isnan(train.y))
    shares = np.bincount(known.y, known.weights) / known.weights.sum()
    risks = wb.AutoRouter().fit(train).predict_risk(test)
    assert risks.mean(axis=0) == pytest.approx(shares, rel=0.2)
    assert roc_auc_score(test.y, risks, multi_class="ovr") > 0.78


def test_weighting_a_class_multiplies_its_odds(model, data, new):
    """As in a case-control study, where each control stands for many."""
    weighted = replace(data, weights=np.where(data.y == 0, 50.0, 1.0))
    risks, plain = wb.AutoRouter().fit(weighted).predict_risk(new), model.predict_risk(new)
    factors = (plain[:, 1] / plain[:, 0]) / (risks[:, 1] / risks[:, 0])
    assert np.ptp(factors) < 1e-6
    assert factors[0] == pytest.approx(50, rel=0.35)


def test_thinning_a_large_class_leaves_the_risk_and_boosting_sees_every_row(monkeypatch):
    panel = auto_router.AutoRouter.panel
    for name, most in zip(panel, (1500, 400, 400, 800), strict=False):
        monkeypatch.setitem(panel, name, panel[name]._replace(most_rows=most))
    data = cohort((3900, 100))
    model = wb.AutoRouter().fit(data)
    counts = np.array([np.bincount(data.y[rows]) for rows in model.estimators_samples_])
    assert counts[:, 0] == pytest.approx([1500, 400, 400, 800, 3900], rel=0.15)
    assert (counts[:, 1] == 100).all()
    assert model.predict_risk(data)[:, 1].mean() == pytest.approx(0.025, rel=0.2)


@pytest.mark.parametrize("counts", [(1, 1), (2, 1), (60, 1), (398, 2), (0, 30, 0, 5), (9, 1, 1)])
def test_scarce_and_empty_classes_get_sound_risks(counts):
    data = cohort(counts)
    risks = wb.AutoRouter().fit(data).predict_risk(cohort(counts, seed=1))
    assert risks.sum(axis=1) == pytest.approx(1)
    assert ((risks > 0) == (np.array(counts) > 0)).all()


def test_columns_that_never_vary_give_the_event_rate():
    model = wb.AutoRouter().fit(np.ones((20, 2)), np.arange(20) < 5)
    assert model.predict_risk([[0, 7]]).tolist() == [[0.75, 0.25]]


def test_more_columns_than_rows():
    X, y = np.random.default_rng(0).normal(size=(400, 500)), np.arange(400) % 5 == 0
    X[y, :40] += 1
    risks = wb.AutoRouter().fit(X[:80], y[:80]).predict_risk(X[80:])
    assert roc_auc_score(y[80:], risks[:, 1]) > 0.95


def test_a_saved_model_predicts_the_same_without_the_libraries_that_grew_it(
    model, new, tmp_path, python
):
    path = tmp_path / "m.wbm"
    wb.save_model(model, path)
    loaded = wb.load_model(path)
    assert (loaded.predict_risk(new) == model.predict_risk(new)).all()
    assert str(loaded) == str(model)
    ran = python(f"""
import sys, numpy
from wekabridge.storage.files import read_model
fitted = read_model({str(path)!r})
print(fitted.model.predict(fitted.header, numpy.zeros((1, 4))).risks[0, 1])
print({{"sklearn", "lightgbm"}} & set(sys.modules))
""")
    risk, imported = ran.out.split()
    assert float(risk) == pytest.approx(model.predict_risk(np.zeros((1, 4)))[0, 1])
    assert imported == "set()"


def test_no_thread_prints_anything(python):
    ran = python("import wekabridge as wb; wb.AutoRouter(n_jobs=6).fit(wb.read_data('smart'))")
    assert (ran.status, ran.out, ran.err) == (0, "", "")
