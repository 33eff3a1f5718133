from dataclasses import replace

import numpy as np
import pytest

from tests.cohorts import awkward, cohort
from wekabridge.data.dataset import Dataset
from wekabridge.data.sources import COHORTS, read_data
from wekabridge.data.table import Table
from wekabridge.evaluation import validation
from wekabridge.evaluation.validation import (
    DEFAULT_SCHEMES,
    TWINS,
    cross_validate_in_weka,
    twin_of,
    validate,
)
from wekabridge.jvm import native
from wekabridge.jvm.runtime import java_class
from wekabridge.learners.fitted import fit
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::wekabridge.support.errors.Notice")

MATRIX = '-cost-matrix "[0 1 2; 5 0.5 3; 9 4 0]"'
RANDOMISED = "weka.classifiers.trees.RandomTree"
WEIGHTLESS = "weka.classifiers.rules.OneR"


def all_seven(learner, members=3):
    return [
        f'Router -X 3 -B {learner} -B "MarginBoost -I 2 -W {learner}" -M {learner}'
        if name == "Router"
        else f"{name} -I {members} {'-variant 2' * (name == 'AdaCost')} -W {learner}"
        for name in TWINS
    ]


def weighted(data, weights):
    return Dataset((*data.attributes, data.target), data.matrix, np.resize(weights, len(data.X)))


def disagreeing(schemes, data, folds=3, seed=1):
    return [scheme for scheme in schemes if not validate(scheme, data, folds, seed).agrees]


@pytest.fixture
def small(tmp_path):
    data = cohort((80, 25))
    path = tmp_path / "small.csv"
    rows = [f"{x[0]},{x[1]},{data.target.values[int(x[-1])]}" for x in data.matrix]
    path.write_text("\n".join(["dose,age,outcome", *rows]))
    return path


@pytest.mark.parametrize("scheme", DEFAULT_SCHEMES)
def test_three_classes_gaps_and_weights(scheme):
    found = validate(scheme, awkward())
    assert found.agrees
    np.testing.assert_array_equal(found.python.confusion, found.java.confusion)
    assert len(np.unique(found.java.scores.argmax(axis=1))) > 1


@pytest.mark.parametrize("tree", ["C45", "J48"])
@pytest.mark.parametrize("name", COHORTS)
def test_the_cohorts(name, tree):
    assert disagreeing(all_seven(tree, 2), read_data(name), folds=2) == []


@pytest.mark.parametrize("scheme", [s for s in DEFAULT_SCHEMES if " -I 4 " in s or "Boost" in s])
def test_the_default_boosters_go_past_their_first_member(scheme):
    learner = parse_scheme(scheme)
    assert len(fit(learner, Table.of(read_data("indana-synthetic"))).model.members) >= 4


@pytest.mark.parametrize("loss", ["exponential", "logistic", "sigmoid"])
def test_margin_boost_options(loss):
    options = [
        "-step 0",
        "-step 0.05 -cost 4",
        "-linear",
        "-linear -step 0",
        "-linear -step 0.3 -Q",
        "-linear -step 500",  # its slopes overflow a double
        "-unlabelled",
        "-unlabelled -step 0 -Q",
        MATRIX,
    ]
    schemes = [f"MarginBoost -I 5 -loss {loss} {option} -W J48" for option in options]
    assert disagreeing(schemes, awkward()) == []


@pytest.mark.parametrize("name", ["AdaCost", "CSB"])
def test_cost_booster_options(name):
    schemes = [
        f"{name} -I 5 -variant {variant} {option} -W J48"
        for variant in range(3)
        for option in ("", "-cost 1.5 -Q", MATRIX)
    ]
    assert disagreeing(schemes, awkward()) == []


def test_other_options_and_nesting():
    schemes = [
        "BalancedBagging -I 3 -plain",
        f"BalancedBagging -I 3 -plain -W {RANDOMISED}",
        "BalancedBagging -I 3 -ratio 0.5 -S -7",
        "BalancedBagging -I 3 -ratio 12",
        "BalancedBagging -I 3 -ratio 0.001",
        "ClusteredSampling -I 2 -clusters 7 -nearest 2 -ratio 1.5 -S 3 -W J48",
        "ClusteredSampling -I 2 -clusters 1 -W J48",
        "MetaCost -I 3 -cost 3",
        f"MetaCost -I 3 {MATRIX} -W J48 -- -U -A",
        "BalancedBagging -I 2 -W MarginBoost -- -I 3 -W MetaCost -- -I 2",
        "MarginBoost -I 3 -W ClusteredSampling -- -I 2 -W J48",
        "CSB -I 2 -W Router -- -X 2 -B J48 -M J48",
        "J48 -U",
        "C45 -B -S -C 0.1",
    ]
    assert disagreeing(schemes, awkward(1), seed=5) == []


@pytest.mark.parametrize("learner", [RANDOMISED, WEIGHTLESS])
@pytest.mark.parametrize("weights", [[2.0], [0, 1, 0.3, 2.7]], ids=["equal", "some zero"])
def test_other_kinds_of_learner(learner, weights):
    assert disagreeing(all_seven(learner), weighted(awkward(), weights)) == []


@pytest.mark.parametrize("learner", ["C45", "J48", "SMO"])
@pytest.mark.parametrize(
    "counts",
    [(100, 0, 20), (100, 2), (60, 1), (30, 30, 30, 30)],
    ids=["an empty class", "two rare rows", "a fold of one class", "no class is rarer"],
)
def test_awkward_classes(counts, learner):
    differing = set(disagreeing(all_seven(learner, 2), cohort(counts, gaps=0.05)))
    # Here two trees give some rows with gaps exactly the risk at which MetaCost's costs tie, and
    # the last digit decides (docs/c45.md).
    assert differing <= ({"MetaCost -I 2  -W C45"} if counts == (100, 2) else set())


@pytest.mark.parametrize("weights", [[1.0], [0.3, 0.7, 1.1]])
def test_a_constant_column_with_gaps_changes_no_cluster(weights):
    def with_constant(gaps):
        data = cohort()
        matrix = data.matrix.copy()
        matrix[:, 2] = np.where(np.arange(len(matrix)) < gaps, np.nan, 0.1)
        return weighted(Dataset((*data.attributes, data.target), matrix, data.weights), weights)

    whole, gappy = (
        validate("ClusteredSampling -I 2 -W J48", with_constant(gaps), 3) for gaps in (0, 30)
    )
    assert gappy.agrees
    np.testing.assert_array_equal(gappy.python.scores, whole.python.scores)


def test_attribute_weights_reach_the_learner():
    data = awkward()
    columns = (replace(data.attributes[0], weight=3.0), *data.attributes[1:], data.target)
    schemes = all_seven("weka.classifiers.bayes.NaiveBayes")
    assert disagreeing(schemes, Dataset(columns, data.matrix, data.weights)) == []


def test_more_inner_folds_than_rows():
    assert disagreeing(["Router -X 20 -B J48 -M J48"], cohort((9, 6))) == []


def test_votes_too_large_to_count_stop_both_sides():
    learner = parse_scheme("MarginBoost -I 9 -step 1e60 -W DecisionStump")
    assert "too large" in fit(learner, Table.of(cohort())).model.stopped
    assert validate(learner, cohort(), 2).agrees


@pytest.mark.parametrize("name", TWINS)
def test_the_defaults_are_the_same(name):
    make = java_class("weka.core.Utils")
    bare = java_class(f"{validation.REFERENCE_PACKAGE}.{name}")()
    options = make.splitOptions(twin_of(parse_scheme(name)))[1:]
    spelt_out = bare.forName(bare.getClass().getName(), list(options))
    assert make.toCommandLine(bare) == make.toCommandLine(spelt_out)
    bare.setOptions([])
    assert make.toCommandLine(bare) == make.toCommandLine(spelt_out)


def test_either_a_label_or_a_probability_is_a_disagreement():
    found = validate("J48", cohort(), 2)

    def against(python, java):
        sides = {"python": python, "java": java}
        return replace(
            found, **{n: replace(found.java, scores=np.array([row])) for n, row in sides.items()}
        )

    assert against([0.2, 0.8], [0.2, 0.8 + 5e-10]).agrees
    assert not against([0.2, 0.8], [0.2, 0.8 + 2e-9]).agrees
    assert not against([0.5, 0.5], [0.5, 0.5 + 1e-12]).agrees
    assert not against([0.2, 0.8], [0.2, np.nan]).agrees


def test_native_scores_are_in_the_order_of_the_rows():
    table = Table.of(cohort((40, 25, 15), shift=50, unlabelled=4))
    known = table.y >= 0
    scores = cross_validate_in_weka("J48", table, 7, 3).scores
    assert (scores.argmax(axis=1) == table.y)[known].mean() > 0.9


def test_native_refuses_what_weka_refuses():
    with pytest.raises(InputError, match="WeightedInstancesHandler"):
        cross_validate_in_weka(WEIGHTLESS, Table.of(awkward()))


def test_the_command(cli, small):
    ran = cli("validate", small, "--folds", 2, "--jobs", 1)
    assert ran.status == 0
    assert "2-fold cross-validation, seed 1; Python on 1 thread," in ran.out
    assert all(f"  yes  {scheme}\n" in ran.out for scheme in DEFAULT_SCHEMES)


@pytest.mark.parametrize(
    "scheme",
    [
        "BalancedBagging -I 3",
        "MarginBoost -I 3 -Q -W J48",
        "ClusteredSampling -I 2 -W J48",
        "Router -X 3 -B J48",
        "MetaCost -I 3",
        "AdaCost -I 3 -Q -W J48",
        "CSB -I 3 -Q -W J48",
    ],
)
def test_another_seed_on_one_side_fails(cli, small, monkeypatch, scheme):
    words = ("validate", small, "--folds", 3, "--scheme", "J48", "--scheme", scheme)
    assert cli(*words).status == 0
    monkeypatch.setattr(validation, "twin_of", lambda x: twin_of(x).replace("-S 1", "-S 2"))
    ran = cli(*words)
    assert ran.status == 1
    assert "  yes  J48\n" in ran.out and f"  NO  {scheme}\n" in ran.out
    assert "DISAGREE on 1 of 2 schemes" in ran.out


@pytest.mark.parametrize(
    ("scheme", "cause"),
    [
        ("AutoRouter", "AutoRouter has no twin"),
        ("MarginBoost -W Resampled", "Resampled has no twin"),
        ("Router -B J48 -M MinimumRisk", "MinimumRisk has no twin"),
        (f"CSB {MATRIX}", "is 3 by 3"),
    ],
)
def test_a_bad_scheme_is_refused_before_any_runs(cli, small, monkeypatch, scheme, cause):
    monkeypatch.delattr(native, "cross_validate")
    ran = cli("validate", small, "--scheme", "J48", "--scheme", scheme)
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err
