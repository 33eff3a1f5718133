import pytest

from scripts import benchmark_accuracy as benchmark
from scripts import suite
from tests.cohorts import cohort


def test_the_suite_has_a_rare_second_class_and_shares_no_set_with_the_check():
    rates = {name: data.y.mean() for name, data in suite.suite()}
    assert len(rates) == 12
    assert max(rates.values()) < 0.16
    assert not set(rates) & set(suite.HELD_OUT)
    assert suite.load("hypothyroid").y.sum() == 151


def test_measures_of_a_method_that_finds_every_event_and_doubles_the_risk():
    def method(train, test):
        return 0.1 + test.y, test.y

    figures = benchmark.measure(method, cohort((90, 10)), seed=1)
    assert figures == pytest.approx(
        {"auc": 1, "average_precision": 1, "g_mean": 1, "predicted_over_observed": 2}
    )


def test_a_run_prints_every_method_and_is_not_repeated(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(benchmark, "FOLDS", 2)
    words = ["--out", str(tmp_path), "--sets", "ecoli3", "--repeats", "1", "--leads"]
    benchmark.main(words)
    first = capsys.readouterr()
    rows = {line.split()[0]: line.split()[1:] for line in first.out.splitlines() if line.strip()}
    for name in ("AutoRouter", *benchmark.peers(), *benchmark.leads()):
        assert float(rows[name][0]) > 0.55
    benchmark.main(words)
    assert capsys.readouterr() == (first.out, "")
