import numpy as np
import pandas as pd
import pytest

from scripts import benchmark_accuracy as benchmark
from scripts import suite
from scripts.accuracy import tables


def test_the_suite_has_a_rare_second_class_and_shares_no_set_with_the_check():
    rates = {name: data.y.mean() for name, data in suite.suite()}
    assert len(rates) == 12
    assert max(rates.values()) < 0.16
    assert not set(rates) & set(suite.HELD_OUT)
    assert suite.load("hypothyroid").y.sum() == 151


def test_a_large_table_has_its_labels_dates_and_events():
    X, y = tables.load("mpls_stops")
    assert (len(y), y.sum()) == (43_699, 5_237)
    assert X.date.dtype.kind == "M"
    assert len(X.neighborhood.cat.categories) == 87


def test_copies_are_removed_and_coincidences_are_not():
    assert len(tables.load("kc1")[1]) < 0.6 * len(suite.load("kc1"))
    assert len(tables.load("flaref")[1]) == len(suite.load("flaref"))


def test_measures_of_a_method_that_finds_every_event_and_overstates_the_risk():
    def method(X, y, unseen):
        return 0.15 + 0.5 * unseen.event, unseen.event

    y = np.repeat([0, 1], [90, 10])
    figures = benchmark.measure(method, pd.DataFrame({"event": y}), y, folds=5, seed=1)
    expected = {"auc": 1, "average_precision": 1, "g_mean": 1, "predicted_over_observed": 2}
    expected["log_loss"] = -0.9 * np.log(0.85) - 0.1 * np.log(0.65)
    assert {name: figures[name] for name in expected} == pytest.approx(expected)


def test_a_run_prints_every_method_and_is_not_repeated(tmp_path, capsys):
    words = ["--out", str(tmp_path), "--sets", "ecoli3"]
    benchmark.main(words)
    first = capsys.readouterr()
    rows = {line.split()[0]: line.split()[1:] for line in first.out.splitlines() if line.strip()}
    for name in set(benchmark.methods()) - {*benchmark.AUTOML, *benchmark.REPORT}:
        assert float(rows[name][0]) > 0.55
    benchmark.main(words)
    assert capsys.readouterr() == (first.out, "")
