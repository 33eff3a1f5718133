"""Folds keep to the roles, outside a scheme and inside it."""

import json
import re
import subprocess
from dataclasses import dataclass, replace

import numpy as np
import pytest
from sklearn import model_selection
from sklearn.metrics import roc_auc_score

import wekabridge as wb
from scripts import suite
from tests.cohorts import cohort, repeated, visits, with_column
from wekabridge.data.table import Table
from wekabridge.jvm import runtime
from wekabridge.learners.sample import Sample
from wekabridge.sampling.splits import Fold, Split, split_for

BAYES = wb.WekaClassifier("NaiveBayes")


def folds_of(data, count, seed=1):
    sample = Sample.of(Table.of(data))
    return split_for(sample, count, seed).folds(sample)


def uneven(seed):
    """Groups of very different sizes, three classes, rows without one, and a time with ties."""
    random = np.random.default_rng(seed)
    data = cohort((200, 40, 20), seed=seed, unlabelled=3)
    sites = random.zipf(1.2 + seed % 3 / 4, len(data)) % random.integers(2, 90)
    return with_column(
        with_column(data, sites, "site"), random.integers(0, 2 + seed, len(data)), "t"
    )


@pytest.mark.parametrize("seed", range(30))
def test_group_folds_test_every_row_once_and_part_no_group(seed):
    data, count = uneven(seed).with_roles(group="site"), 2 + seed % 9
    sites, folds = data.matrix[:, 1], folds_of(data, count, seed)
    assert len(folds) == min(count, len(set(sites)))
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(len(data)))
    for train, test in folds:
        assert len(test) and len(train) + len(test) == len(data)
        assert not set(sites[train]) & set(sites[test])


def test_group_folds_share_the_events_out_and_follow_the_seed():
    data = visits((170, 30))
    assert [(len(f.test), data.y[f.test].sum()) for f in folds_of(data, 10)] == [(80, 12)] * 10
    assert set(folds_of(data, 10, 1)[0].test) != set(folds_of(data, 10, 2)[0].test)


@pytest.mark.parametrize("group", [None, "site"])
@pytest.mark.parametrize("seed", range(15))
def test_forward_folds_train_on_earlier_rows_of_other_groups(seed, group):
    data = uneven(seed).with_roles(time="t", group=group)
    (times, sites), folds = data.matrix.T[:2], folds_of(data, 5)
    tested = np.concatenate([fold.test for fold in folds])
    assert len(set(tested)) == len(tested) > len(data) / 3
    for train, test in folds:
        assert times[train].max() < times[test].min()
        assert group is None or not set(sites[train]) & set(sites[test])


def test_a_drift_in_time_is_not_foreseen():
    data = with_column(cohort((500, 100), shift=3), np.arange(600) // 5, "day")
    data.matrix[300:, 1] *= -1
    result = wb.evaluate(wb.J48(), data.with_roles(time="day"), 5)
    assert (result.split, "day" in result.inputs) == ("forward in time by day", False)
    assert np.isnan(result.scores[:100]).all() and result.confusion.sum() == 500
    assert result.by_fold["recall"][1] > 0.7 > 0.2 > result.by_fold["recall"][2]


@pytest.mark.parametrize(
    ("cells", "role", "cause"),
    [
        (np.ones(200), "group", "has one value"),
        (np.ones(200), "time", "has one value"),
        (np.r_[1, np.nan, :198], "time", "empty in 1 row, first in row 2"),
    ],
)
def test_a_role_that_cannot_split_is_refused(cells, role, cause):
    with pytest.raises(wb.InputError, match=cause):
        wb.evaluate(BAYES, with_column(cohort(), cells).with_roles(**{role: "extra"}))


def test_few_groups_are_each_left_out_and_only_once(cli, tmp_path):
    wb.write_data(with_column(cohort(), np.arange(200) % 2, "site"), tmp_path / "a.csv")
    schemes = "--scheme", "AutoRouter", "--scheme", "Calibrated -W J48"
    ran = cli(
        "compare",
        tmp_path / "a.csv",
        *schemes,
        "--group",
        "site",
        "--repeats",
        5,
        "--out",
        tmp_path,
    )
    assert (ran.status, "each group of site left out in turn" in ran.out) == (0, True)
    assert len((tmp_path / "folds.csv").read_text().splitlines()) == 1 + 2 * 2


@pytest.mark.parametrize("role", [["--time", "day"], []], ids=["time", "group"])
def test_the_error_study_keeps_to_the_roles(cli, tmp_path, role):
    data = with_column(visits((60, 25), 2, shift=1), np.arange(170) // 7, "day")
    wb.write_data(data, tmp_path / "a.csv")
    ran = cli("errors", tmp_path / "a.csv", *role, "--folds", 2, "--repeats", 1, "--out", tmp_path)
    assert ran.status == 0, ran.err
    assert ("forward in time" if role else "grouped by patient_id") in ran.out


@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize("scheme", ["AutoRouter", "BalancedBagging -I 10"])
def test_noise_with_four_visits_is_at_chance(scheme, text, tmp_path):
    wb.write_data(visits((240, 60), text=text), tmp_path / "noise.csv")
    assert wb.evaluate(scheme, wb.read_data(tmp_path / "noise.csv"), 3).auc < 0.58
    assert wb.evaluate(scheme, wb.read_data(tmp_path / "noise.csv", like_weka=True), 3).auc > 0.75


def test_like_weka_gives_wekas_matrix_where_there_are_copies(cli, tmp_path):
    wb.write_arff(suite.load("kc1"), tmp_path / "kc1.arff")
    command = [*runtime.java_command(), "weka.classifiers.trees.J48", "-t", tmp_path / "kc1.arff"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    wekas = [list(map(int, row)) for row in re.findall(r"(?m)^ *(\d+) +(\d+) \|", printed)[-2:]]
    words = "evaluate", tmp_path / "kc1.arff", "--scheme", "J48", "--json"
    assert json.loads(cli(*words, "--like-weka").out)["confusion"] == wekas
    honest = json.loads(cli(*words).out)
    assert honest["confusion"] != wekas and "897 of the 2,109 rows" in honest["notices"][0]


def test_any_scikit_learn_splitter():
    data, splitter = cohort(), model_selection.StratifiedKFold(4, shuffle=True, random_state=0)
    expected = model_selection.cross_val_predict(
        wb.J48(), data.X, data.y, cv=splitter, method="predict_proba"
    )
    data = replace(data, columns=(*data.columns[:3], wb.Attribute("colour"), data.target))
    np.testing.assert_array_equal(wb.evaluate(wb.J48(), data, cv=splitter).scores, expected)
    pairs = list(splitter.split(data.X, data.y))
    np.testing.assert_array_equal(wb.evaluate(wb.J48(), data, cv=pairs).scores, expected)


def test_testing_a_row_again_is_not_more_evidence():
    data = cohort((400, 60))
    splitter = model_selection.RepeatedStratifiedKFold(n_splits=3, n_repeats=4, random_state=0)
    once, again = wb.evaluate(BAYES, data, 3), wb.evaluate(BAYES, data, cv=splitter)
    assert again.auc == pytest.approx(roc_auc_score(data.y[again.rows], again.scores[:, 1]))
    assert np.ptp(again.intervals["auc"]) == pytest.approx(np.ptp(once.intervals["auc"]), rel=0.2)


def test_a_splitter_is_given_the_groups_and_one_that_parts_them_is_pointed_out():
    assert "both sides" not in str(wb.evaluate(BAYES, visits(), cv=model_selection.GroupKFold(3)))
    assert "both sides" in str(
        wb.evaluate(BAYES, repeated(cohort()), cv=model_selection.KFold(3)).notices
    )
    with pytest.raises(wb.InputError, match="groups"):
        wb.evaluate(BAYES, cohort(), cv=model_selection.GroupKFold(3))


def test_patients_in_both_the_training_and_the_test_file_are_pointed_out():
    data = visits()
    result = wb.evaluate(BAYES, data.take(slice(402)), test=data.take(slice(402, None)))
    assert "share 1 value of 'patient_id'" in str(result.notices)
    assert len(set(result.groups)) == 80


def test_a_new_kind_of_split_is_one_definition():
    @dataclass
    class Halves(Split):
        name = "the first half against the second"

        def folds(self, sample):
            return [Fold(*np.array_split(np.arange(len(sample)), 2))]

    data = cohort()
    result = wb.evaluate(BAYES, data, cv=Halves())
    expected = wb.evaluate(BAYES, data.take(slice(100)), test=data.take(slice(100, None)))
    assert (result.auc, result.to_dict()["split"]) == (expected.auc, Halves.name)
