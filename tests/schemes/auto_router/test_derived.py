import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import wekabridge as wb
from wekabridge.data.table import Table
from wekabridge.learners.sample import Sample
from wekabridge.schemes.auto_router.derived import derive

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def labels(codes):
    return pd.Categorical([f"l{code}" for code in codes])


def events(log_odds, seed=0):
    return np.random.default_rng(seed).random(len(log_odds)) < expit(log_odds)


def derived(frame, y, **roles):
    """The model's keys by name, the training rows' added columns, and the wrapper."""
    sample = Sample.of(Table.of(wb.read_data(frame.assign(y=y), **roles)))
    wrapper, _, X = derive(sample, None)
    names = [*sample.header.names, "hour", "weekday", "season", "day"]
    keys = [" ".join(names[j] for j in key.columns) for keys in wrapper.keys for key in keys]
    return keys, X[:, len(sample.header.names) :], wrapper


def test_every_one_of_many_labels_is_told_apart_and_the_risks_are_calibrated(tmp_path):
    random = np.random.default_rng(0)
    codes, noise = random.integers(400, size=16_000), random.normal(size=16_000)
    truth = random.normal(-2.5, 1.2, 400)[codes]
    X, y = pd.DataFrame({"clinic": labels(codes), "noise": noise}), events(truth)
    model = wb.AutoRouter().fit(X[:6000], y[:6000])
    risks = model.predict_risk(X[6000:])[:, 1]
    assert roc_auc_score(y[6000:], risks) > roc_auc_score(y, truth) - 0.08 > 0.68
    slope = LogisticRegression(C=1e6).fit(logit(risks)[:, None], y[6000:]).coef_.item()
    assert slope == pytest.approx(1, abs=0.15)
    assert str(model).count("Each label has its own effect, in\n    clinic\n") == 1
    unknown = model.predict_risk(pd.DataFrame({"clinic": ["new", None], "noise": 0.0}))
    assert unknown[:, 1] == pytest.approx(y.mean(), rel=0.5)
    wb.save_model(model, tmp_path / "m.wbm")
    assert (wb.load_model(tmp_path / "m.wbm").predict_risk(X[6000:])[:, 1] == risks).all()


def test_random_events_give_chance_with_a_column_of_5000_labels():
    random = np.random.default_rng(0)
    codes, y = random.permutation(20_000) % 5000, random.random(20_000) < 0.1
    X = pd.DataFrame({"shop": labels(codes), "noise": random.normal(size=20_000)})
    assert derived(X, y)[0] == []
    risks = wb.AutoRouter().fit(X[:10_000], y[:10_000]).predict_risk(X[10_000:])[:, 1]
    assert roc_auc_score(y[10_000:], risks) == pytest.approx(0.5, abs=0.03)
    assert risks.std() < 0.02


def test_columns_that_matter_only_together_become_a_key():
    random = np.random.default_rng(0)
    month, day, other = (random.integers(1, top, 6000) for top in (13, 29, 6))
    y = events(random.normal(-2.5, 1.5, (13, 29))[month, day])
    assert derived(pd.DataFrame({"m": month, "d": day, "o": other}), y)[0] == ["m d"]


def test_rare_labels_that_are_risky_become_a_key_by_their_count():
    random = np.random.default_rng(0)
    rare = random.random(4000) < 0.2
    codes = np.where(rare, 30 + np.arange(4000), random.integers(30, size=4000))
    X = pd.DataFrame({"seller": labels(codes), "noise": random.normal(size=4000)})
    keys, added, _ = derived(X, events(2 * rare - 3), types={"seller": "nominal"})
    assert keys == ["seller"]
    assert ((added[:, 1] == 0) == rare).all()


@pytest.mark.parametrize("role", ["group", "time"])
def test_a_label_that_does_not_outlast_a_group_or_a_period_is_no_key(role):
    random = np.random.default_rng(0)
    units = np.repeat(np.arange(200), 10)
    X = pd.DataFrame({"unit": units, "tag": labels(units), "noise": random.normal(size=2000)})
    y = events(random.normal(-2, 2, 200)[units])
    types = {"tag": "nominal"}
    assert derived(X.drop(columns="unit"), y, types=types)[0] == ["tag"]
    assert derived(X, y, types=types, **{role: "unit"})[0] == []


def test_a_training_row_is_encoded_without_the_classes_and_the_rows_of_its_group():
    random = np.random.default_rng(0)
    people = np.repeat(np.arange(1000), 3)
    wards = random.integers(40, size=1000)[people]
    X = pd.DataFrame({"person": people, "ward": labels(wards), "x": random.normal(size=3000)})
    y = events(random.normal(-2, 1.5, 40)[wards])
    keys, added, _ = derived(X, y, group="person")
    assert keys == ["ward"]
    assert np.expm1(added[:, 1]) == pytest.approx(np.bincount(wards)[wards] - 3)
    person = people == people[~y & (np.bincount(people, y)[people] == 0)][0]
    moved = np.abs(derived(X, y | person, group="person")[1][:, 0] - added[:, 0])
    assert moved[person].max() < np.median(moved[(wards == wards[person][0]) & ~person]) / 3


def test_the_parts_of_a_date():
    times = pd.to_datetime(["1969-12-31 23:59", "2024-02-20 07:30", "2024-08-18 00:00", None])
    X = pd.DataFrame({"seen": times})
    added = derived(X, [0, 1, 0, 1], types={"seen": "date"})[1]
    assert added[:3, :3].tolist() == [[23, 2, 11], [7, 1, 1], [0, 6, 7]]
    assert np.isnan(added[3]).all()


def test_an_event_of_weekend_nights_is_foreseen_in_a_later_year():
    random = np.random.default_rng(0)
    times = pd.to_datetime(random.uniform(1.6e9, 1.7e9, 4000), unit="s").floor("s")
    truth = 3.0 * (times.hour < 5) + 2 * (times.day_of_week > 4) - 4
    X, y, past = pd.DataFrame({"seen": times}), events(truth), times.year < 2023
    risks = wb.AutoRouter().fit(X[past], y[past]).predict_risk(X[~past])[:, 1]
    assert roc_auc_score(y[~past], risks) > roc_auc_score(y[~past], truth[~past]) - 0.04 > 0.75


def test_each_of_several_classes_gets_its_own_effects():
    random = np.random.default_rng(0)
    codes = random.integers(60, size=3000)
    y = (random.normal(0, 1.5, (60, 3))[codes] + [2, 0, 0] + random.gumbel(size=(3000, 3))).argmax(
        1
    )
    X = pd.DataFrame({"town": labels(codes)})
    assert derived(X, y)[0] == ["town"] * 3
    risks = wb.AutoRouter().fit(X[:2000], y[:2000]).predict_risk(X[2000:])
    assert roc_auc_score(y[2000:], risks, multi_class="ovr") > 0.8


def test_many_columns_leave_the_effects_true_and_add_no_false_key():
    """Each of 40 numbers, and of 20 renamings of one column, could magnify the folds' noise."""
    random = np.random.default_rng(0)
    codes, truth = random.integers(50, size=8000), random.normal(0, 1, 50)
    X = pd.DataFrame({f"x{j}": random.normal(size=8000).round(1) for j in range(40)})
    X = X.assign(**{f"c{j}": labels((codes + j) % 50) for j in range(20)})
    keys, added, _ = derived(X, events(truth[codes] + 0.3 * X.x0.to_numpy() - 2))
    assert keys == ["c0"]
    assert np.corrcoef(added[:, 0], truth[codes])[0, 1] > 0.93
    assert added[:, 0].std() == pytest.approx(truth.std(), rel=0.25)
