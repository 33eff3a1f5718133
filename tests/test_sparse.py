"""Sparse and wide data through every interface: the same results, and no dense copy."""

import json
import tracemalloc
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

import wekabridge as wb
from scripts.timing.inputs import many_labels, word_counts
from tests.cohorts import mixed
from tests.estimators import name, small_estimators
from wekabridge.data import limits
from wekabridge.data.table import Table
from wekabridge.evaluation.validation import validate
from wekabridge.jvm.runtime import java_class
from wekabridge.learners.instances import java_table
from wekabridge.schemes.resampled import SAMPLERS


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    """One table as a dense file and as a sparse one."""
    folder = tmp_path_factory.mktemp("forms")
    for form in ("dense", "sparse"):
        wb.write_arff(replace(mixed(), sparse=form == "sparse"), folder / f"{form}.arff")
    return folder / "dense.arff", folder / "sparse.arff"


@contextmanager
def under(megabytes):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < megabytes * 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "model",
    [
        *small_estimators(),
        wb.Resampled(wb.WekaClassifier("NaiveBayes"), "one-sided"),
        wb.Resampled(sampler="barycentres"),
        wb.ScikitLearner(GaussianNB()),
        wb.ScikitLearner(SVC()),
        wb.ScikitLearner("KNeighborsClassifier"),
    ],
    ids=name,
)
def test_both_forms_give_one_model_and_it_takes_either(model, forms, tmp_path):
    dense, stored = (wb.read_data(path, "outcome") for path in forms)
    assert sparse.issparse(stored.X) and isinstance(dense.X, np.ndarray)
    expected = model.fit(stored).predict_proba(stored)
    assert expected[stored.y == 1, 1].mean() >= expected[stored.y == 0, 1].mean()
    wb.save_model(model, tmp_path / "m.wbm")
    np.testing.assert_array_equal(model.fit(dense).predict_proba(stored), expected)
    for rows in (dense, dense.X, stored.X.tocsc()):
        found = wb.load_model(tmp_path / "m.wbm").predict_proba(rows)
        np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize(
    "scheme",
    ["C45", "BalancedBagging -I 3 -W SMO", "ClusteredSampling -I 2 -W J48", "MetaCost -I 2"],
)
def test_sparse_rows_give_the_results_of_java(scheme):
    assert validate(scheme, mixed(), folds=2).agrees


def test_every_command_gives_one_answer_for_both_forms(cli, forms, tmp_path):
    scheme, model = ["--scheme", "BalancedBagging -I 3"], tmp_path / "m.wbm"

    def answers(path):
        data, out = [path, "--class", "outcome"], tmp_path / "out"
        commands = [
            ["inspect", *data],
            ["evaluate", *data, *scheme, "--folds", "2", "--by", "colour", "--report", out],
            ["train", *data, *scheme, "--model", model],
            ["evaluate", *data, "--model", model],
            ["recalibrate", model, *data, "--out", out / "again.wbm"],
            ["predict", model, path, "--out", out / "scored.csv"],
            *(["convert", *data, out / f"copy.{kind}"] for kind in ("csv", "xlsx", "parquet")),
            *(["resample", *data, "--sampler", s, "--out", out / f"{s}.csv"] for s in SAMPLERS),
        ]
        ran = [cli(*words) for words in commands]
        assert [one.status for one in ran] == [0] * len(ran), [one.err for one in ran]
        return [*(one.out for one in ran), *(p.read_text() for p in sorted(out.glob("*.csv")))]

    for dense, stored in zip(*map(answers, forms), strict=True):
        assert dense == stored


def test_a_sparse_file_is_written_back_as_it_was(forms, tmp_path):
    data = wb.read_arff(forms[1])
    np.testing.assert_array_equal(data.matrix.toarray(), mixed().matrix)
    wb.write_arff(data, tmp_path / "copy.arff")
    assert (tmp_path / "copy.arff").read_text() == forms[1].read_text()
    wb.write_arff(replace(data, weights=np.ones(len(data))), path := tmp_path / "even.arff")
    np.testing.assert_array_equal(wb.read_arff(path, "liac").matrix.toarray(), mixed().matrix)


def test_weka_gets_sparse_instances_and_scikit_learn_gets_csr():
    data, seen = word_counts(200, 500, 20), []

    class Spy(LogisticRegression):
        def fit(self, X, y, sample_weight=None):
            seen.append(X.format)
            return super().fit(X, y, sample_weight)

    wb.BalancedBagging(Spy(), 2).fit(sparse.coo_matrix(data.X), data.y)
    assert seen == ["csr", "csr"]
    rows = java_table(Table.of(data)).select(None, None, None)
    assert isinstance(rows.get(0), java_class("weka.core.SparseInstance"))


@pytest.mark.parametrize(
    "scheme",
    [
        "BalancedBagging -I 3 -W NaiveBayesMultinomial",
        "ClusteredSampling -I 2 -W NaiveBayesMultinomial",
        "Resampled -sampler smote -W NaiveBayesMultinomial",
        "ScikitLearner -estimator MultinomialNB",
        "AutoRouter",
    ],
)
def test_a_table_too_large_to_be_dense_is_learned_from(cli, scheme, tmp_path):
    """Its dense form would take 160 MB."""
    wb.write_arff(word_counts(4000, 5000, 80, rate=0.2), path := tmp_path / "words.arff")
    wb.from_scheme(scheme).fit(word_counts(60, 600, 20, rate=0.3))  # imports take memory too
    with under(60):
        ran = cli("evaluate", path, "--scheme", scheme, "--folds", "2", "--json", "--jobs", "1")
    assert json.loads(ran.out)["auc"] > 0.6


def test_words_that_name_roles_are_only_words():
    data = word_counts(400, 300, 30)
    names = ["patient", "id", "code", "user", "case"]
    data = replace(data, columns=(*map(wb.Attribute, names), *data.columns[len(names) :]))
    assert {data.role(column) for column in data.columns[:-1]} == {"input"}
    assert not data.column_roles.notices


def test_a_patient_and_a_leak_are_found_among_the_words():
    data = word_counts(300, 300, 20, rate=0.2).take(np.repeat(np.arange(300), 2))
    data = replace(data, inherited=None).with_column(
        0, wb.Attribute("patient_id"), np.arange(600.0) // 2
    )
    result = wb.evaluate(
        "NaiveBayesMultinomial", data.with_column(9, wb.Attribute("died"), data.y), 2
    )
    assert result.split == "grouped by patient_id"
    assert any("'died' may give the outcome away" in line for line in result.notices)


@pytest.mark.parametrize("scheme", ["C45", "ScikitLearner -estimator GaussianNB"])
def test_a_learner_that_stores_zeros_takes_bags_and_refuses_the_whole(scheme, monkeypatch):
    data = word_counts(1000, 400, 20)
    monkeypatch.setattr(limits, "MAX_CELLS", 100_000)
    monkeypatch.setattr("wekabridge.learners.c45.learner._MOST_SHARED_CELLS", 0)
    with pytest.raises(wb.InputError, match="stores every zero, and 1,000 rows of 400 columns"):
        wb.from_scheme(scheme).fit(data)
    assert len(wb.BalancedBagging(wb.from_scheme(scheme), 2).fit(data).estimators_) == 2


def test_limits_count_stored_cells(cli, monkeypatch, tmp_path):
    wb.write_arff(word_counts(1000, 400, 20), path := tmp_path / "words.arff")
    monkeypatch.setattr(limits, "MAX_CELLS", 30_000)
    assert cli("convert", path, tmp_path / "copy.arff").status == 0
    assert "unlike .arff, it stores every zero" in cli("convert", path, tmp_path / "copy.csv").err
    monkeypatch.setattr(limits, "MAX_CELLS", 10_000)
    assert "stored cells are over the limit of 10,000" in cli("inspect", path).err


@pytest.mark.parametrize(
    "scheme",
    [
        "Resampled -sampler smote -W NaiveBayes",
        "Resampled -sampler one-sided -W NaiveBayes",
        "ScikitLearner -estimator LogisticRegression",
    ],
)
def test_many_labels_make_no_dense_one_hot(scheme):
    """It would take 240 MB."""
    data, model = many_labels(6000, 1000), wb.from_scheme(scheme).fit(many_labels(300, 50))
    with under(60):
        assert model.fit(data).predict_proba(data)[data.y == 1, 1].mean() > 0.05


def test_a_category_for_every_other_row_takes_memory_in_proportion():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=10_000), "street": np.arange(10_000) // 3})
    frame["street"] = random.permutation(frame["street"].map("street {}".format))
    model, y = wb.BalancedBagging(LogisticRegression(), 2), frame["x"] > 1.5
    with under(40):
        assert model.fit(frame, y).score(frame, y) > 0.9
