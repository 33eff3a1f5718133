from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from tests.cohorts import cohort, visits, with_column
from wekabridge.data.table import Table
from wekabridge.learners.sample import Sample
from wekabridge.schemes.auto_router import boosted
from wekabridge.schemes.auto_router.base import sigmoid
from wekabridge.schemes.auto_router.blas import single_threaded
from wekabridge.schemes.auto_router.ridge import fit_ridge
from wekabridge.schemes.auto_router.scheme import AutoRouter
from wekabridge.schemes.auto_router.trees import TreeArrays, Trees, bag_ratio, bags, grow

EXPERTS = [seat.expert for seat in AutoRouter.panel.values()]


@pytest.fixture(autouse=True)
def one_blas_thread():
    with single_threaded():
        yield


def sample_of(counts, **settings):
    return Sample.of(Table.of(cohort(counts, **settings)))


@pytest.mark.parametrize("expert", EXPERTS, ids=list(AutoRouter.panel))
def test_held_out_log_odds_foretell_those_of_new_rows(expert):
    sample, new = sample_of((540, 60)), sample_of((2700, 300), seed=1)
    model, held_out = expert(sample)
    unseen = model.log_odds(new.X)
    assert roc_auc_score(new.y, unseen) > 0.8
    assert roc_auc_score(sample.y, held_out) == pytest.approx(
        roc_auc_score(new.y, unseen), abs=0.06
    )
    assert held_out.mean() == pytest.approx(unseen.mean(), abs=0.25)
    assert 0.06 < sigmoid(unseen).mean() < 0.14


@pytest.mark.parametrize("expert", EXPERTS, ids=list(AutoRouter.panel))
def test_held_out_log_odds_know_nothing_of_random_labels(expert):
    sample = sample_of((320, 80), shift=0)
    model, held_out = expert(sample)
    assert roc_auc_score(sample.y, held_out) < 0.58
    assert roc_auc_score(sample.y, held_out) < roc_auc_score(sample.y, model.log_odds(sample.X))


def test_ridge_gives_what_refitting_without_the_row_gives():
    sample = sample_of((85, 15))
    fit = fit_ridge(sample.X, sample)
    refitted = []
    for row, x in enumerate(sample.X):
        others = sample.take(np.arange(len(sample)) != row)
        again = fit_ridge(others.X, others)
        refitted.append(x @ again.coefficients + again.intercept)
    seen = sample.X @ fit.coefficients + fit.intercept
    assert np.abs(fit.held_out - refitted).mean() < np.abs(seen - refitted).mean() / 2


def test_ridge_nears_maximum_likelihood_on_many_weighted_rows():
    from sklearn.linear_model import LogisticRegression

    sample = sample_of((4500, 500), weighted=True)
    exact = LogisticRegression(C=1e9, tol=1e-8).fit(sample.X, sample.y, sample.w)
    fit = fit_ridge(sample.X, sample)
    assert fit.coefficients == pytest.approx(exact.coef_[0], abs=0.02)
    assert fit.intercept == pytest.approx(exact.intercept_[0], abs=0.03)


@pytest.fixture
def grown():
    from sklearn.tree import DecisionTreeRegressor, ExtraTreeRegressor

    random = np.random.default_rng(0)
    X, y = random.normal(size=(300, 3)).astype(np.float32), random.normal(size=300)
    estimators = [
        DecisionTreeRegressor(random_state=0),
        ExtraTreeRegressor(random_state=0),
        DecisionTreeRegressor(min_samples_split=1000),
    ]
    return [grow(estimator, X, y, np.ones(300)) for estimator in estimators]


def as_arrays(trees, offset):
    children = [np.stack([tree.children_left, tree.children_right]) for tree in trees]
    pairs = zip(trees, children, strict=True)
    return Trees.of(
        [TreeArrays(t.feature, t.threshold, c, t.value.ravel()) for t, c in pairs], offset
    )


def test_trees_agree_with_scikit_learn_even_on_their_thresholds(grown):
    cuts = np.concatenate([part.threshold for part in grown])
    X = np.random.default_rng(1).choice(cuts, (5000, 3))
    expected = sum(part.predict(X.astype(np.float32)).ravel() for part in grown)
    assert as_arrays(grown, 2).log_odds(X) == pytest.approx(expected + 2, abs=1e-5)


@pytest.mark.parametrize(
    ("field", "damage"),
    [
        ("children", lambda children: children * [1, 0]),
        ("children", lambda children: children + 1),
        ("roots", lambda roots: -roots),
        ("tested", lambda tested: tested + 1),
        ("thresholds", lambda thresholds: thresholds[1:]),
    ],
)
def test_a_damaged_tree_is_not_walked(grown, field, damage):
    trees = as_arrays(grown, 0)
    with pytest.raises(IndexError):
        replace(trees, **{field: damage(getattr(trees, field))}).log_odds(np.full((2, 3), 9.0))


def test_boosted_trees_agree_with_lightgbm():
    import lightgbm

    data = cohort((450, 150))
    X = data.X.astype(np.float32)
    settings = {"objective": "binary", "verbosity": -1, "min_gain_to_split": 2, "num_threads": 1}
    booster = lightgbm.train(settings, lightgbm.Dataset(X, data.y), 30)
    ours = Trees.of(boosted._trees(booster, np.arange(X.shape[1])), 0).log_odds(X)
    assert ours == pytest.approx(booster.predict(X, raw_score=True), abs=1e-5)


@pytest.mark.parametrize(
    ("counts", "rows"),
    [((900, 20), (60, 20)), ((30, 20), (30, 20)), ((40_000, 20_000), (5000, 5000))],
)
def test_bags_are_rebalanced_and_bounded(counts, rows):
    sample = sample_of(counts)
    for drawn, times in bags(sample, 2, bag_ratio(sample, 3)):
        assert tuple(np.bincount(sample.y[drawn], times)) == rows


@pytest.mark.parametrize("expert", EXPERTS, ids=list(AutoRouter.panel))
def test_held_out_log_odds_do_not_recognise_a_patient(expert):
    data = visits((240, 60))
    assert roc_auc_score(data.y, expert(Sample.of(Table.of(data))).held_out) < 0.58


@pytest.mark.parametrize("size", [3, 20], ids=["fewer rows than inputs", "more"])
def test_ridge_gives_what_refitting_without_the_group_gives(size):
    data = with_column(cohort((200, 40)), np.arange(240) // size).with_roles(group="extra")
    sample = Sample.of(Table.of(data))
    fit, refitted = fit_ridge(sample.X, sample), np.empty(240)
    for group in range(240 // size):
        inside = sample.roles.groups == group
        again = fit_ridge(sample.X[~inside], sample.take(~inside))
        refitted[inside] = sample.X[inside] @ again.coefficients + again.intercept
    seen = sample.X @ fit.coefficients + fit.intercept
    assert np.abs(fit.held_out - refitted).mean() < np.abs(seen - refitted).mean() / 2
