import warnings
import zipfile

import numpy as np
import pytest

import wekabridge as wb
from tests.cohorts import awkward, cohort, visits
from tests.results import jobs
from wekabridge.data.table import Table
from wekabridge.evaluation import runner
from wekabridge.evaluation.runner import Failure, run_all
from wekabridge.jvm.packages import versions_for
from wekabridge.learners import base
from wekabridge.learners.memo import shared_fits
from wekabridge.support import libraries, parallel
from wekabridge.support.errors import Notice

TABLE = Table.of(cohort())
#: It passes every check, and fails only when it meets a nominal column.
FAILS_IN_FIT = "NaiveBayesMultinomial"


@pytest.fixture
def fitted(monkeypatch):
    """The scheme of each fold that is really fitted."""
    seen, fit = [], runner.fit_fold
    monkeypatch.setattr(runner, "fit_fold", lambda *a: seen.append(a[-1].to_scheme()) or fit(*a))
    return seen


@pytest.mark.parametrize(
    "data", [cohort(), awkward(), visits()], ids=["plain", "awkward", "visits"]
)
def test_numbers_are_those_of_evaluate_fresh_and_from_the_cache(data, tmp_path):
    schemes = ["J48", "BalancedBagging -I 3", "BalancedBagging -I 5", "Calibrated -X 2 -W J48"]
    work = jobs(Table.of(data), schemes, 3, seed=6, repeats=2)
    expected = [wb.evaluate(scheme, data, 3, seed) for scheme in schemes for seed in (6, 7)]
    for _ in range(2):
        for job, found, result in zip(work, run_all(work, tmp_path), expected, strict=True):
            np.testing.assert_array_equal(found.scores, result.scores)
            np.testing.assert_array_equal(found.risks, result.risks)
            assert found.g_mean == result.g_mean
            for number, fold in enumerate(job.task.folds):
                assert set(np.flatnonzero(found.fold == number)) == set(fold.test)


def test_members_are_shared_between_schemes():
    with shared_fits() as memo:
        run_all(jobs(TABLE, [f"BalancedBagging -I {n}" for n in (2, 4, 6)], 2))
    assert (memo.misses, memo.hits) == (2 * 6, 2 * (2 + 4))


def test_the_key_is_content_scheme_folds_seed_and_version(tmp_path, fitted, monkeypatch):
    def fits(table=TABLE, scheme="BalancedBagging -I 2", folds=2, seed=1):
        fitted.clear()
        run_all(jobs(table, [scheme], folds, seed), tmp_path)
        return len(fitted)

    edited = cohort()
    edited.matrix[5, 0] += 1e-9
    assert fits() == 2
    assert fits(Table.of(cohort()), "BalancedBagging -ratio 1.0 -I 2 -W C45") == 0
    assert fits(Table.of(edited)) == fits(seed=2) == fits(scheme="BalancedBagging -I 3") == 2
    assert fits(folds=3) == 3
    assert fits(Table.of(cohort().with_roles(event="well"))) == 2
    monkeypatch.setattr(base, "__version__", "99")
    assert fits() == 2
    assert fits(scheme="ScikitLearner") == 2
    own = libraries._version
    monkeypatch.setattr(libraries, "_version", lambda name: own(name) + "1" * ("learn" in name))
    assert (fits(), fits(scheme="ScikitLearner")) == (0, 2)


def test_a_weka_package_counts_for_the_schemes_that_use_it(tmp_path, monkeypatch):
    monkeypatch.setenv("WEKA_HOME", str(tmp_path))
    (folder := tmp_path / "packages" / "toy").mkdir(parents=True)
    (folder / "Description.props").touch()
    found = []
    for name, content in (("first.jar", "old"), ("second.jar", "new")):
        with zipfile.ZipFile(folder / name, "w") as jar:
            jar.writestr("toy/Tree.class", content)
        found.append([versions_for(f"Bagging -W {inner}") for inner in ("toy.Tree", "trees.J48")])
    assert found[0][0] != found[1][0] and found[0][1] == found[1][1]


def test_an_edited_cost_file_is_another_scheme(tmp_path, fitted, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for cost in (2, 9):
        (tmp_path / "a.cost").write_text(f"2 2\n0 1\n{cost} 0\n")
        run_all(jobs(TABLE, ["MinimumRisk -cost-matrix a.cost"], 2), tmp_path / "cache")
    assert len(fitted) == 4


def test_a_damaged_entry_is_fitted_again(tmp_path, fitted):
    work = jobs(TABLE, ["J48"], 5)
    (first,) = run_all(work, tmp_path)
    cut, flipped, emptied, swapped, whole = sorted(tmp_path.iterdir())
    cut.write_bytes(cut.read_bytes()[:-9])
    flipped.write_bytes(bytes(b ^ (j == 200) for j, b in enumerate(flipped.read_bytes())))
    emptied.write_bytes(b"")
    swapped.write_bytes(whole.read_bytes())
    for _ in range(2):
        (again,) = run_all(work, tmp_path)
        np.testing.assert_array_equal(again.scores, first.scores)
    assert len(fitted) == 5 + 4


def test_failures_leave_the_rest_and_every_fold_is_counted(tmp_path, fitted):
    work = jobs(
        TABLE, [FAILS_IN_FIT, 'CSB -cost-matrix "[0 1 1; 1 0 1; 1 1 0]"', "J48", "J48 -C 0.25"], 3
    )
    for _ in range(2):
        steps = []
        with parallel.using(1):
            answers = run_all(work, tmp_path, progress=lambda s=steps: s.append(1))
        assert [type(answer) for answer in answers] == [Failure] * 2 + [wb.Result] * 2
        assert len(steps) == 12
    for answer, cause in zip(answers, [FAILS_IN_FIT, "3 by 3"], strict=False):
        assert cause in answer.message
    assert (fitted.count(FAILS_IN_FIT), fitted.count("J48")) == (2, 3)


def test_notices_name_the_data_and_come_again_on_resume(tmp_path, fitted):
    for _ in range(2):
        with warnings.catch_warnings(record=True, action="always", category=Notice) as seen:
            run_all(
                jobs(TABLE, ["Calibrated -X 12 -W ZeroR"], 2, name="a.csv"),
                tmp_path,
                name_the_data=True,
            )
        assert {str(one.message) for one in seen} == {
            "a.csv: there are fewer rare rows than the 12 inner folds, so some folds have none"
        }
    assert len(fitted) == 2
