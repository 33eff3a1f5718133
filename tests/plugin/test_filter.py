"""Our samplers as a Weka filter."""

from dataclasses import replace

import numpy as np
import pytest

import wekabridge as wb
from tests.cohorts import cohort, mixed, with_column
from tests.plugin.hosts import confusion
from wekabridge.data.attribute import Attribute
from wekabridge.data.matrix import as_dense
from wekabridge.schemes.resampled import SAMPLERS

FILTER = "weka.filters.imbalance.Resample"


def assert_rows_of_resample(host, cli, path, options, folder):
    in_weka, ours = folder / "weka.arff", folder / "ours.arff"
    flags = " ".join(f"-{name.replace('seed', 'S')} {value}" for name, value in options.items())
    position = wb.read_arff(path).index("outcome") + 1
    printed = host.run(
        f"{FILTER} {flags}", "-i", path, "-o", in_weka, "-c", position, "-decimal", 12
    )
    words = [word for name, value in options.items() for word in (f"--{name}", value)]
    assert cli("resample", path, "--class", "outcome", "--out", ours, *words).status == 0
    assert in_weka.exists(), printed
    found, expected = wb.read_arff(in_weka), wb.read_arff(ours)
    assert len(expected) != len(wb.read_arff(path)) and found.sparse == expected.sparse
    np.testing.assert_allclose(found.weights, expected.weights, atol=1e-6)
    np.testing.assert_allclose(as_dense(found.matrix), as_dense(expected.matrix), 1e-12, 1e-6)


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_weka_run_gives_the_rows_of_resample(sampler, host, cli, arff, tmp_path):
    assert_rows_of_resample(host, cli, arff, {"sampler": sampler, "seed": 3}, tmp_path)


def test_sparse_rows_stay_sparse(host, cli, tmp_path):
    wb.write_arff(replace(mixed(), sparse=True), path := tmp_path / "sparse.arff")
    assert_rows_of_resample(host, cli, path, {"sampler": "smote", "ratio": 2}, tmp_path)


def test_strings_and_dates_in_another_time_zone(other_host, cli, tmp_path):
    data = with_column(cohort((60, 12)), np.arange(72) % 2, "note", ("seen", "unseen"), "string")
    data = with_column(data, np.round(data.matrix[:, 1] * 50) * 86_400_000)
    day = Attribute("day", "date", format="yyyy-MM-dd'T'HH:mm:ss.SSS")
    wb.write_arff(replace(data, columns=(day, *data.columns[1:])), path := tmp_path / "dated.arff")
    assert_rows_of_resample(other_host, cli, path, {"sampler": "smote"}, tmp_path)


def test_inside_filtered_classifier_it_changes_the_training_rows_only(host, tmp_path):
    data, path, saved = cohort(), tmp_path / "data.arff", tmp_path / "saved.model"
    wb.write_arff(data, path)
    scheme = f'weka.classifiers.meta.FilteredClassifier -F "{FILTER} -sampler smote" -W .J48'
    matrix = np.array(confusion(host.run(scheme, "-t", path, "-x", 3, "-v", "-d", saved)))
    assert matrix.sum(axis=1).tolist() == [180, 20]
    assert matrix[1, 1] > wb.evaluate("J48", data, 3).confusion[1, 1]
    np.testing.assert_array_equal(matrix, wb.evaluate(scheme, data, 3).confusion)
    host("load", saved)
    np.testing.assert_allclose(wb.load_model(saved).predict_proba(data), host.scores(path))


def test_help_and_a_bad_option(host, arff):
    assert "-sampler <one of under, over, smote" in host.run(FILTER, "-h")
    assert "-sampler must be one of" in host.run(
        f"{FILTER} -sampler best", "-i", arff, "-c", "last"
    )
